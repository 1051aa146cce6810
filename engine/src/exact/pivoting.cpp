#include <cmath>

#include "exact/problem.hpp"

namespace ledge {
namespace {

constexpr u32 max_pivots = 6;
constexpr double near_speed = 0.1;     // Metres per second: a contact that parts more slowly may soon be loaded.
constexpr double lift_tolerance = 20;  // In tolerances: a smaller change of lift is not worth a solve.

using Row = ExactRow<2>;

// Takes a row's impulse from the solution, and frees or holds it as that calls for. Returns whether it did.
bool pivot(Row& row, double tolerance) {
  const double lack = row.target - row.speed;
  const double wanted = row.weight * lack;
  if (row.gain > 0) {
    row.impulse = std::clamp(wanted, row.lower, row.upper);
    if (std::abs(wanted - row.impulse) <= tolerance * row.mass) return false;
    row.gain = 0;
    return true;
  }
  // It never goes straight to the opposite bound, which would soon cycle.
  const double inwards = row.impulse == row.lower ? wanted - row.impulse : row.impulse - wanted;
  if (row.lower == row.upper || inwards <= tolerance * row.weight) return false;
  row.gain = row.weight;
  return true;
}

// Otherwise a load would take a pivot for each contact that it passes through.
void free_near_rows(Problem& problem) {
  for (Row& row : problem.rows) {
    const bool unloaded = row.gain == 0 && row.lower == 0 && !row.has_upper() && row.before == 0;
    if (unloaded && std::abs(row.target) < near_speed * problem.meter &&
        row.target - row.speed > -near_speed * problem.meter)
      row.gain = row.weight;
  }
}

}  // namespace

bool solve_by_pivoting(Problem& problem) {
  for (u32 pivots = 1; pivots <= max_pivots; ++pivots) {
    problem.for_each_row([](auto& row) { row.base = row.gain > 0 ? row.gain * row.target : row.impulse; });
    problem.solve_linear();
    bool changed = false, loaded = false;
    for (Row& row : problem.rows) {
      if (!pivot(row, problem.tolerance)) continue;
      changed = true;
      loaded = loaded || row.gain > 0;
    }
    for (ExactRow<4>& row : problem.gears) row.impulse = row.base - row.gain * row.speed;

    bool lifted = false;
    for (Cone& cone : problem.cones) {
      const double change = problem.shift(cone);
      const Row* edges = &problem.rows[cone.edge];
      const auto is_met = [](const Row& edge) { return edge.gain > 0 || edge.target > edge.speed; };
      lifted = lifted || (change > lift_tolerance * problem.tolerance && (is_met(edges[0]) || is_met(edges[1])));
    }
    if (!changed && (!lifted || pivots == max_pivots)) return true;
    if (loaded && pivots == 1) free_near_rows(problem);
    problem.stale = changed;
  }
  return false;
}

}  // namespace ledge
