// Solves any rows together. It knows nothing of joints or contacts but what their `RowRecord`s say, and turns those
// into a `Problem` for each pass. Every rigid row becomes a very stiff spring.
#pragma once

#include "constraint/row.hpp"
#include "constraint/substep.hpp"
#include "exact/problem.hpp"

namespace ledge {

class RowSolver {
 public:
  // The nodes of a pattern come first, and then those of fixed bodies and images.
  struct Node {
    Triple velocity;
    Triple inverse_mass;  // Zero on a locked axis.
    // An image's rows act on the node `source`, turned by `undo`. Its `velocity` is what it has besides the source's.
    u32 source = absent;
    Rotation undo{};
  };
  // The size of what the rows hold, which decides how stiff they need be.
  struct Scale {
    double mass, length;
  };
  // The most that a system has.
  struct Sizes {
    u32 nodes, joint_rows, gears, contacts;
  };

  explicit RowSolver(Memory* memory);

  void make_room(const Pattern& pattern, Sizes sizes);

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
  using Row = ExactRow<2>;
  // A row of friction, and the rows of its contact's points.
  struct Friction {
    u32 source;
    u32 row;  // Absent if the points are cones, and so have it within them.
    Range points;
  };

  bool is_used(u32 row) const { return sheet_.rows[row].bounds.lower != sheet_.rows[row].bounds.upper; }
  template <u32 N>
  void read(ExactRow<N>& row) const;
  Row row_of(u32 source, u32 node_a, u32 node_b) const;
  template <u32 N>
  bool weigh(ExactRow<N>& row) const;
  template <u32 N>
  void add(Array<ExactRow<N>>& rows, ExactRow<N>& row, double impulse);
  void add_cone(const Row& point, const Row& sliding, double friction, double lean);
  std::span<Row> joint_rows() { return {problem_.rows.data(), joint_rows_}; }

  void bound_frictions();
  bool bear_tension(double margin);
  void damp_ringing();
  void aim(Pass pass, double gentleness);
  double safe_share_of_push() const;
  void write_impulses();

  RowSheet sheet_{};
  Scale scale_{};
  double h_ = 0, slop_ = 0, max_push_ = 0;
  bool overlapping_ = false;  // The pass in hand pushes some contact out from deeper than any load would press it.

  Problem problem_;
  InteriorPoint interior_point_;
  u32 joint_rows_ = 0;  // The first of the problem's. Only these turn during a step.
  Array<Friction> frictions_;
  // By node.
  Array<Triple> own_mass_;  // Without what tension adds.
  Array<double> swing_;     // The inertia that its tension would swing by a radian a substep.
  Array<Triple> applied_;   // The change of velocity that the rows have made in this substep.
};

}  // namespace ledge
