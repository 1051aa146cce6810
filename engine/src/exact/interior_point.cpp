// Mehrotra's predictor and corrector. Each bound keeps a positive slack and excess, whose product is driven to zero.
#include <cmath>

#include "exact/problem.hpp"

namespace ledge {
namespace {

constexpr u32 max_rounds = 24;
constexpr u32 shifting_rounds =
    12;  // After these the cones' shifts stay, so that the problem is one fixed, convex one.
constexpr double boundary_share = 0.99;  // How near to a bound a step may go.
constexpr double accuracy = 10;          // In tolerances.

}  // namespace

void InteriorPoint::make_room(u32 rows, u32 nodes) {
  ends_.reserve(2 * rows);
  step_.resize(nodes);
}

// From impulses that would stop all the bodies at the fastest speed that any row lacks. Returns that speed.
double InteriorPoint::start(Problem& problem) {
  double speed = accuracy * problem.tolerance;
  for (ExactRow<2>& row : problem.rows) row.speed = 0;
  for (Cone& cone : problem.cones) problem.shift(cone);
  double mass = 0, heaviest = 0;
  for (const ExactRow<2>& row : problem.rows) {
    speed = std::max(speed, (row.upper == 0 ? -1 : 1) * row.target);
    heaviest = std::max(heaviest, std::abs(row.before));
  }
  for (u32 node = 0; node < problem.pattern->nodes(); ++node) {
    const Triple& own = problem.mass[node];
    const double movable = std::min(own.x, own.y);
    if (movable >= ExactRow<2>::unbounded) continue;
    mass += movable;
    speed = std::max({speed, std::abs(problem.owed[node].x), std::abs(problem.owed[node].y)});
  }
  ends_.clear();
  for (u32 index = 0; index < problem.rows.size(); ++index) {
    ExactRow<2>& row = problem.rows[index];
    if (row.lower == row.upper) continue;
    const double impulse = std::max(std::max(mass, row.mass) * speed, heaviest);
    const double room = std::min(impulse, 0.5 * (row.upper - row.lower));
    row.impulse = std::clamp(0.0, row.lower + room, std::max(row.upper - room, row.lower + room));
    const auto add = [&](double sign, double slack) {
      ends_.push(
          {index, sign, slack, speed * std::min(impulse / slack, 1.0) + std::max(-sign * row.target, 0.0), 0, 0, 0});
    };
    if (row.has_lower()) add(1, row.impulse - row.lower);
    if (row.has_upper()) add(-1, row.upper - row.impulse);
  }
  std::ranges::fill(step_, Triple{});
  return speed;
}

// Solves for the ends' `product`s, and returns the share of that step at which the first end would reach zero.
double InteriorPoint::aim(Problem& problem) {
  // These two hold sums at first.
  for (ExactRow<2>& row : problem.rows) row.gain = 1 / row.weight, row.base = row.target;
  for (const End& end : ends_) {
    ExactRow<2>& row = problem.rows[end.row];
    const double per_slack = 1 / end.slack;
    row.gain += end.excess * per_slack;
    row.base += (end.excess * row.impulse + end.sign * end.product) * per_slack;
  }
  for (ExactRow<2>& row : problem.rows) {
    row.gain = row.lower == row.upper ? 0 : 1 / row.gain;
    row.base = row.lower == row.upper ? row.lower : row.base * row.gain;
  }
  problem.solve_linear();
  double steepest = 0;
  for (End& end : ends_) {
    const ExactRow<2>& row = problem.rows[end.row];
    end.slack_change = end.sign * (row.base - row.gain * row.speed - row.impulse);
    end.excess_change = (end.product - end.excess * end.slack_change) / end.slack - end.excess;
    steepest = std::max({steepest, -end.slack_change / end.slack, -end.excess_change / end.excess});
  }
  return 1 / std::max(steepest, boundary_share);
}

void InteriorPoint::finish(Problem& problem) {
  std::ranges::copy(step_, problem.step.begin());
  for (ExactRow<2>& row : problem.rows) row.gain = row.lower == row.upper ? 0 : row.weight;
  for (const End& end : ends_) {
    ExactRow<2>& row = problem.rows[end.row];
    if (end.slack > row.mass * end.excess) continue;
    row.gain = 0;
    row.impulse = end.sign > 0 ? row.lower : row.upper;
  }
  problem.stale = true;
}

void InteriorPoint::solve(Problem& problem) {
  const double goal = accuracy * problem.tolerance;
  double unmet = start(problem);  // About the speed by which the equations are still off.
  for (u32 round = 0; round < max_rounds; ++round) {
    double total = 0;
    bool settled = unmet < goal && round > 0;
    for (End& end : ends_) {
      end.product = 0;
      total += end.slack * end.excess;
      settled = settled && (end.excess < goal || end.slack < goal * problem.rows[end.row].mass);
    }
    if (settled) break;

    problem.stale = true;
    const double reach = std::min(aim(problem), 1.0);
    double left = 0;
    for (const End& end : ends_)
      left += (end.slack + reach * end.slack_change) * (end.excess + reach * end.excess_change);
    const double ratio = left / total;
    const double product = ratio * ratio * ratio * total / ends_.size();
    for (End& end : ends_) end.product = product - reach * reach * end.slack_change * end.excess_change;
    const double share = std::min(boundary_share * aim(problem), 1.0);

    for (End& end : ends_) {
      end.slack += share * end.slack_change;
      end.excess += share * end.excess_change;
    }
    for (u32 node = 0; node < step_.size(); ++node) step_[node] += share * (problem.step[node] - step_[node]);
    problem.for_each_row([&](auto& row) {
      row.impulse += share * (row.base - row.gain * row.speed - row.impulse);
      row.speed = row.along(step_.data());
    });
    unmet *= 1 - share;
    for (Cone& cone : std::span(problem.cones.data(), round < shifting_rounds ? problem.cones.size() : 0)) {
      const double change = problem.shift(cone);
      const ExactRow<2>* edges = &problem.rows[cone.edge];
      if (edges[0].impulse + edges[1].impulse > goal * edges[0].mass) unmet = std::max(unmet, change);
    }
  }
  finish(problem);
}

}  // namespace ledge
