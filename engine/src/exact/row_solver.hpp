// Solves any rows together. It knows nothing of joints or contacts but what their `RowRecord`s say.
//
// Each row is a very stiff spring whose impulse is clamped to its bounds. Given which rows are *free*, that is inside
// their bounds, the bodies' velocities follow from one linear system, (M + J' W J) v = b, with W the rows' stiffness.
// It has a block for each body, so a tree factors in linear time, and redundant rows do no harm.
// The free rows are found by block pivoting from the last pass's. Should that not settle, Newton's method with a line
// search takes over. It can only lower the problem's energy, so a solve that is cut short is still safe.
#pragma once

#include "constraint/row.hpp"
#include "constraint/substep.hpp"
#include "exact/factor.hpp"

namespace ledge {

class RowSolver {
 public:
  // The nodes of a pattern come first, and then those of fixed bodies.
  struct Node {
    Triple velocity;
    Triple inverse_mass;  // Zero on a locked axis.
  };
  // The size of what the rows hold, which decides how stiff they need be.
  struct Scale {
    double mass, length;
  };

  explicit RowSolver(Memory* memory);

  // Forgets the rows, and makes room for this many on two bodies and on four.
  void make_room(const Pattern& pattern, u32 node_count, u32 pairs, u32 quads);

  // Each step: fill in `nodes`, begin, add the rows of the sheet, and warm start.
  void begin(const Pattern& pattern, const Substep& step, RowSheet sheet, Scale scale);
  // Joints' rows come first. Any row whose bounds are equal is left out.
  void add_joint_row(u32 row, u32 node_a, u32 node_b);
  // A row across four bodies, whose halves are `stride` apart in the sheet.
  void add_gear(u32 row, u32 stride, const std::array<u32, 4>& ends);
  // Two points and two rows of friction, `stride` apart.
  void add_contact(u32 row, u32 stride, u32 node_a, u32 node_b);
  void warm_start();

  // After the sheet has followed the bodies.
  void follow();
  // Changes the velocities of `nodes`, and the sheet's impulses.
  void solve(Pass pass);

  Array<Node> nodes;

 private:
  template <u32 N>
  struct Row {
    std::array<Triple, N> jacobian;
    std::array<u32, N> node;
    std::array<u32, N*(N - 1) / 2> block;  // For each two of its nodes, or absent.
    std::array<u32, N / 2> source;         // In the sheet.
    Range points;                          // Whose impulses bound its friction.
    bool free;
    double mass;     // Its own, as if there were no other row.
    double weight;   // Impulse for each unit of speed.
    double wish;     // Its impulse, were it free and the velocities as they are.
    double slope;    // How much less that is at the end of `step_`.
    double impulse;  // While it is not free, the bound that it is held at.
    double before;   // The part of its impulse that the velocities already have, and that this pass does not replace.
    double lower, upper;

    double along(const Triple* by_node) const;
    void apply(Triple* by_node, double amount) const;
  };
  enum class Change : u8 { none, bounds, rows };

  template <class Visit>
  void for_each_row(const Visit& visit);
  std::span<Row<2>> joint_rows() { return {pairs_.data(), joint_rows_}; }
  void add_pair(u32 row, u32 node_a, u32 node_b, Range points);
  template <u32 N>
  void add(Array<Row<N>>& rows, Row<N> row);
  template <u32 N>
  void read(Row<N>& row) const;

  bool bear_tension(double margin);
  void aim(Pass pass);
  void refactor();
  void find_step();
  void bound_friction(Row<2>& row) const;
  template <u32 N>
  Change pivot(Row<N>& row) const;
  Change pivot();
  void free_near_rows();
  double search_line();
  void descend();
  void settle();

  const Pattern* pattern_ = nullptr;
  RowSheet sheet_{};
  Scale scale_{};
  double h_ = 0;
  double meter_ = 1;

  Array<Row<2>> pairs_;
  Array<Row<4>> quads_;
  u32 joint_rows_ = 0;  // The first of `pairs_`. Only these turn during a step.

  Factor factor_;
  bool stale_ = true;  // The factor is not that of the free rows.
  // By node.
  Array<Triple> own_mass_;
  Array<Triple> mass_;     // With what tension adds.
  Array<Triple> applied_;  // The change of velocity that the rows have made in this substep.
  Array<Triple> owed_;     // The part of that which this pass has to account for.
  Array<Triple> change_;   // Of velocity, so far in this pass.
  Array<Triple> step_;     // From there to the solution for the present free rows.
};

}  // namespace ledge
