// One pass's problem: the change of the bodies' velocities, `step`, at which every row has
//     impulse = clamp(weight * (target - J step), lower, upper).
//
// Given a linear law for each row, `step` follows from one linear system, (M + J' W J) step = b. That has a block for
// each body, so a tree factors in linear time, and redundant rows do no harm.
#pragma once

#include "exact/factor.hpp"

namespace ledge {

template <u32 N>
struct ExactRow {
  std::array<Triple, N> jacobian;
  std::array<u32, N> node;
  std::array<u32, N*(N - 1) / 2> block;  // For each two of its nodes, or absent.
  std::array<u32, N / 2> source;         // In the sheet.
  double drift;                          // The part of its speed that no node gives it.
  double mass;                           // Its own, as if there were no other row.

  double weight;  // Impulse for each unit of speed.
  double target;  // A speed.
  double lower, upper;
  double before;  // The part of its impulse that the velocities already have, and that this pass does not replace.

  // The linear law: impulse = base - gain * speed. A row without gain is *held* at a bound, and the others are *free*.
  double gain, base;
  double speed;  // J step.
  double impulse;

  double along(const Triple* by_node) const {
    double sum = dot(jacobian[0], by_node[node[0]]);
    for (u32 i = 1; i < N; ++i) sum += dot(jacobian[i], by_node[node[i]]);
    return sum;
  }
  void apply(Triple* by_node, double amount) const {
    for (u32 i = 0; i < N; ++i) by_node[node[i]] += amount * jacobian[i];
  }
  bool has_lower() const { return lower > -unbounded; }
  bool has_upper() const { return upper < unbounded; }

  static constexpr double unbounded = 1e24;
};

// A point with friction is two rows in a row, the edges of its cone, that can only push. That makes the problem convex
// (Anitescu), but would lift a sliding point off its surface. Lowering both targets by that lift, as it was at the last
// estimate, restores Coulomb's law (De Saxcé).
struct Cone {
  u32 edge;      // The first.
  double slip;   // Times the coefficient of friction, at a `step` of zero.
  double shift;  // By which the targets have been lowered.
};

struct Problem {
  Memory* memory;
  const Pattern* pattern = nullptr;
  double tolerance = 0;  // A speed too small to matter in this pass.
  double meter = 1;

  Array<ExactRow<2>> rows{memory};
  Array<ExactRow<4>> gears{memory};  // These have no bounds.
  Array<Cone> cones{memory};

  // By node. The pattern's nodes come first, and then those that nothing moves.
  Array<Triple> mass{memory};
  Array<Triple> owed{memory};  // A change of velocity that has been made already, and that the impulses must explain.
  Array<Triple> step{memory};

  Factor factor{memory};
  bool stale = true;  // The factor is not that of the masses, Jacobians and gains.

  template <class Visit>
  void for_each_row(const Visit& visit) {
    for (ExactRow<2>& row : rows) visit(row);
    for (ExactRow<4>& row : gears) visit(row);
  }

  // Finds `step`, and each row's `speed`, by the rows' linear laws.
  void solve_linear();
  // Brings a cone's shift up to date with its rows' speeds, and returns by how much it changed.
  double shift(Cone& cone);

 private:
  void refactor();
};

// Block pivoting, from the rows that were free in the last pass. It usually takes one solve, but may never settle.
bool solve_by_pivoting(Problem& problem);

// An interior-point method, which takes about a dozen factorings whatever the masses.
class InteriorPoint {
 public:
  explicit InteriorPoint(Memory* memory) : ends_(memory), step_(memory) {}

  void make_room(u32 rows, u32 nodes);
  void solve(Problem& problem);

 private:
  // One bound of one row. In the solution, `slack` or `excess` is zero.
  struct End {
    u32 row;
    double sign;     // 1 for a lower bound.
    double slack;    // From the bound to the impulse.
    double excess;   // The speed at which the row leaves its target.
    double product;  // What the next step aims to make the product of those two.
    double slack_change, excess_change;
  };

  double start(Problem& problem);
  double aim(Problem& problem);
  void finish(Problem& problem);

  Array<End> ends_;
  Array<Triple> step_;
};

}  // namespace ledge
