#include "platform/squeeze.hpp"

#include <algorithm>
#include <cmath>

namespace ledge::platform {
namespace {

// The drive's force, over the force that moves every body along with it. A lone body that could only get out at more
// than the square root of this times the drive's speed counts as trapped, and is not shot out.
constexpr double drive_strength = 32;
constexpr std::size_t row_budget = 400'000;   // Rows times sweeps, which bounds the time spent on a large pile.
constexpr std::size_t longest_descent = 300;  // Sweeps.
constexpr std::size_t sweeps_per_body = 6;    // With momentum, enough for a force to go down a stack and back.
constexpr std::size_t min_rounds = 2;         // Of friction: one to find the normal forces, and one to use them.
constexpr std::size_t max_rounds = 40;        // A wedge that has not settled by then is creeping, not jammed.
constexpr double least_yield = 1e-9;          // A row with less moves nothing, as one along a locked axis.
constexpr double fine = 0.1;                  // Of the tolerance: an error that adds up over rows must be this small.
// A round is calm if it moves the drive by less than these shares of the tolerance and of the room that it has to
// spare.
constexpr double calm_tolerance = 0.3;
constexpr double calm_margin = 0.02;

}  // namespace

void Squeeze::reset(float length) {
  length_ = length;
  bodies_.assign(1, {});
  rows_.clear();
}

std::uint32_t Squeeze::add_body(glm::dvec3 yield, glm::dvec3 guess) {
  bodies_.push_back({yield, guess * glm::dvec3(glm::greaterThan(yield, glm::dvec3(0)))});
  return static_cast<std::uint32_t>(bodies_.size() - 1);
}

std::uint32_t Squeeze::add_row(const Row& row) {
  rows_.push_back(row);
  return static_cast<std::uint32_t>(rows_.size() - 1);
}

void Squeeze::describe(Digest& digest) const {
  digest.add(length_);
  for (const Mover& body : bodies_) {
    digest.add(body.yield);
    digest.add(body.move);
  }
  for (const Row& row : rows_) {
    digest.add({static_cast<int>(row.kind), row.a, row.b});
    digest.add(row.along_a);
    digest.add(row.along_b);
    digest.add({row.gap, row.drive, row.friction});
  }
}

double Squeeze::value(const Row& row) const {
  return row.gap + dot(row.along_a, bodies_[row.a].move) + dot(row.along_b, bodies_[row.b].move) + row.drive * share_;
}

// A displacement that presses on nothing meets no friction either.
bool Squeeze::guess_fits(double tolerance) const {
  return std::ranges::all_of(rows_, [&](const Row& row) {
    if (row.kind == Kind::friction) return true;
    return (row.kind == Kind::push ? -value(row) : std::abs(value(row))) <= tolerance;
  });
}

void Squeeze::add_force(std::size_t index, double force) {
  const Row& row = rows_[index];
  loads_[index].force += force;
  bodies_[row.a].move += force * bodies_[row.a].yield * row.along_a;
  bodies_[row.b].move += force * bodies_[row.b].yield * row.along_b;
  share_ += force * drive_yield_ * row.drive;
}

// Solves one row alone, and returns the length by which that moved it.
double Squeeze::relax(std::size_t index, bool regrip) {
  const Row& row = rows_[index];
  Load& load = loads_[index];
  if (load.mass == 0) return 0;
  if (row.kind == Kind::friction) {
    if (regrip) load.grip = row.friction * std::max(loads_[index - 1].force, 0.0);
    if (load.grip == 0 && load.force == 0) return 0;
  }
  double force = load.force - load.mass * value(row);
  if (row.kind == Kind::push) force = std::max(force, 0.0);
  if (row.kind == Kind::friction) force = std::clamp(force, -load.grip, load.grip);
  const double change = force - load.force;
  if (change == 0) return 0;
  add_force(index, change);
  return std::abs(change) / load.mass;
}

void Squeeze::prepare() {
  drive_yield_ = 1 / (static_cast<double>(bodies_.size() - 1) * length_ * length_);
  for (Mover& body : bodies_) body.move = glm::dvec3(0);
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const Row& row = rows_[i];
    const double yield = dot(row.along_a * row.along_a, bodies_[row.a].yield) +
                         dot(row.along_b * row.along_b, bodies_[row.b].yield) + row.drive * row.drive * drive_yield_;
    loads_[i].mass = yield > least_yield ? 1 / yield : 0;
  }
}

// Symmetric Gauss-Seidel with Nesterov's momentum, restarted whenever it points uphill (O'Donoghue and Candes).
// Plain sweeps would need the square of a stack's height to feel its far end. Momentum is stable only on a convex
// problem, so the limits of friction follow the normal forces in the first sweep alone.
void Squeeze::descend(std::size_t sweeps, bool regrip, double still) {
  double run = 0;
  for (std::size_t sweep = 1;; ++sweep) {
    double largest = 0;
    for (std::size_t i = 0; i < rows_.size(); ++i) largest = std::max(largest, relax(i, regrip && sweep == 1));
    for (std::size_t i = rows_.size(); i-- > 0;) largest = std::max(largest, relax(i, false));
    if (largest < still || sweep == sweeps) return;

    double downhill = 0;
    for (const Load& load : loads_) downhill += (load.force - load.start) * (load.force - load.previous);
    run = sweep > 1 && downhill > 0 ? run + 1 : 0;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      Load& load = loads_[i];
      const double momentum = run / (run + 3) * (load.force - load.previous);
      load.previous = load.force;
      if (momentum != 0) add_force(i, momentum);
      load.start = load.force;
    }
  }
}

float Squeeze::solve(float tolerance) {
  share_ = 1;
  loads_.assign(rows_.size(), {});
  if (guess_fits(fine * tolerance)) return 1;
  prepare();

  // The drive starts far ahead, and the rows force it back. If they leave it beyond 1, its own move is safe.
  share_ = 1 + drive_strength;
  const std::size_t sweeps = std::min(sweeps_per_body * bodies_.size(), longest_descent);
  const std::size_t rounds = std::clamp(row_budget / (rows_.size() * sweeps), min_rounds, max_rounds);
  const double still = fine * tolerance / static_cast<double>(bodies_.size());
  // The first round has no friction, which would lock in the large errors of the start. Forces in a stack can shift
  // for ever without moving anything, so it is the drive that must come to rest.
  descend(2 * sweeps, false, still);
  for (std::size_t round = 0, calm = 0; round < rounds && calm < 2; ++round) {
    const double before = share_;
    descend(sweeps, true, still);
    const double margin = std::max(share_ - 1, 0.0) * length_;
    calm = std::abs(share_ - before) * length_ < calm_tolerance * tolerance + calm_margin * margin ? calm + 1 : 0;
  }
  return static_cast<float>(share_);
}

}  // namespace ledge::platform
