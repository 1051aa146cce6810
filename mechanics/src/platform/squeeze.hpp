// The crush guard's scratch problem: how far can a drive go before the bodies that it pushes have nowhere to move?
//
// Bodies have unit mass and no weight, so that heavy is never stuck. Contacts have Coulomb friction, so that wedges
// jam as they do in the step. The drive pushes with a bounded force, many times what it takes to move every body, so
// the problem always has a solution, and how far the drive gets in it is the answer.
#pragma once

#include <ledge/math.hpp>

#include <glm/vec3.hpp>

#include <bit>
#include <cstdint>
#include <vector>

namespace ledge::platform {

/// Tells lists of numbers apart.
struct Digest {
  std::uint64_t bits = 1;

  void add(double value) {
    bits = (bits ^ std::bit_cast<std::uint64_t>(value)) * 0x9e3779b97f4a7c15;
    bits ^= bits >> 29;
  }
  void add(glm::dvec3 values) {
    for (const double value : {values.x, values.y, values.z}) add(value);
  }
};

/// A linear problem in the small displacements `{x, y, angle}` of some bodies.
class Squeeze {
 public:
  /// Stands for everything that the problem does not move.
  static constexpr std::uint32_t fixed = 0;

  enum class Kind : std::uint8_t {
    push,      ///< The row's value may not be negative.
    hold,      ///< It must be zero.
    friction,  ///< It should be zero, with at most `friction` times the force of the row before.
  };

  /// A constraint on `gap + dot(along_a, displacement of a) + dot(along_b, displacement of b) + drive * share`,
  /// where `share` is how much of its whole move the drive makes.
  struct Row {
    Kind kind = Kind::push;
    std::uint32_t a = fixed;
    std::uint32_t b = fixed;
    glm::dvec3 along_a{0};
    glm::dvec3 along_b{0};
    double gap = 0;
    double drive = 0;
    double friction = 0;
  };

  /// Starts a problem whose drive would move by `length`.
  void reset(float length);
  /// Adds a body that yields along `{x, y, angle}` with these inverse masses. `guess` is a likely displacement.
  std::uint32_t add_body(glm::dvec3 yield, glm::dvec3 guess);
  /// Adds a row, and returns its index.
  std::uint32_t add_row(const Row& row);

  /// Mixes the whole problem into `digest`.
  void describe(Digest& digest) const;

  /// The share of its move that the drive can make, with errors in length near `tolerance`. It may be more than 1.
  float solve(float tolerance);
  /// After `solve`: what a row carries.
  double force(std::uint32_t row) const { return loads_[row].force; }
  /// After `solve`: the work that a row's force does against the drive.
  double resistance(std::uint32_t row) const { return -loads_[row].force * rows_[row].drive; }
  /// After `solve`: how far a body moves.
  Vec2 displacement(std::uint32_t body) const { return {bodies_[body].move.x, bodies_[body].move.y}; }

 private:
  struct Mover {
    glm::dvec3 yield{0};
    glm::dvec3 move{0};
  };
  struct Load {
    double mass = 0;
    double force = 0;
    double grip = 0;      // The most that a row of friction may carry.
    double start = 0;     // At the start of the sweep.
    double previous = 0;  // At the end of the sweep before.
  };

  double value(const Row& row) const;
  bool guess_fits(double tolerance) const;
  void add_force(std::size_t index, double force);
  double relax(std::size_t index, bool regrip);
  void prepare();
  void descend(std::size_t sweeps, bool regrip, double still);

  std::vector<Mover> bodies_;
  std::vector<Row> rows_;
  std::vector<Load> loads_;
  double length_ = 0;
  double drive_yield_ = 0;
  double share_ = 0;  // Of the drive's move.
};

}  // namespace ledge::platform
