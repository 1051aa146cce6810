#include "platform/squeeze.hpp"

#include <algorithm>
#include <cmath>

namespace ledge::platform {
namespace {

// The drive's force, over the force that moves every body along with it. A lone body that could only get out at more
// than the square root of this times the drive's speed counts as trapped, and is not shot out.
constexpr double drive_strength = 32;
constexpr std::size_t row_budget = 400'000;  // Rows times sweeps, which bounds the time spent on a large pile.
constexpr std::size_t min_sweeps = 32;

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

double Squeeze::value(const Row& row) const {
  return row.gap + dot(row.along_a, bodies_[row.a].move) + dot(row.along_b, bodies_[row.b].move) +
         row.drive * share_;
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
double Squeeze::relax(std::size_t index) {
  const Row& row = rows_[index];
  const Load& load = loads_[index];
  if (load.mass == 0) return 0;
  if (row.kind == Kind::friction && load.force == 0 && loads_[index - 1].force <= 0) return 0;
  double force = load.force - load.mass * value(row);
  if (row.kind == Kind::push) force = std::max(force, 0.0);
  if (row.kind == Kind::friction) {
    const double limit = row.friction * std::max(loads_[index - 1].force, 0.0);
    force = std::clamp(force, -limit, limit);
  }
  const double change = force - load.force;
  if (change == 0) return 0;
  add_force(index, change);
  return std::abs(change) / load.mass;
}

// Symmetric Gauss-Seidel with Nesterov's momentum, restarted whenever it points uphill (O'Donoghue and Candes).
// Plain sweeps would need the square of a stack's height to feel its far end.
float Squeeze::solve(float tolerance) {
  const auto count = static_cast<double>(bodies_.size() - 1);
  share_ = 1;
  loads_.assign(rows_.size(), {});
  if (guess_fits(0.1 * tolerance)) return 1;

  // The drive starts far ahead, and the rows force it back. If they leave it beyond 1, its own move is safe.
  share_ = 1 + drive_strength;
  drive_yield_ = 1 / (count * length_ * length_);
  for (Mover& body : bodies_) body.move = glm::dvec3(0);
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const Row& row = rows_[i];
    const double yield = dot(row.along_a * row.along_a, bodies_[row.a].yield) +
                         dot(row.along_b * row.along_b, bodies_[row.b].yield) + row.drive * row.drive * drive_yield_;
    loads_[i].mass = yield > 1e-9 ? 1 / yield : 0;
  }

  const std::size_t sweeps = std::max(row_budget / rows_.size(), min_sweeps);
  double run = 0;
  for (std::size_t sweep = 1;; ++sweep) {
    double largest = 0;
    for (std::size_t i = 0; i < rows_.size(); ++i) largest = std::max(largest, relax(i));
    for (std::size_t i = rows_.size(); i-- > 0;) largest = std::max(largest, relax(i));
    const double margin = std::max(share_ - 1, 0.0) * length_;
    if (largest * count < 0.3 * tolerance + 0.03 * margin || sweep == sweeps) break;

    double downhill = 0;
    for (const Load& load : loads_) downhill += (load.force - load.start) * (load.force - load.previous);
    run = downhill > 0 ? run + 1 : 0;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      Load& load = loads_[i];
      const double momentum = run / (run + 3) * (load.force - load.previous);
      load.previous = load.force;
      if (momentum != 0) add_force(i, momentum);
      load.start = load.force;
    }
  }
  return static_cast<float>(std::clamp(share_, 0.0, 1.0));
}

}  // namespace ledge::platform
