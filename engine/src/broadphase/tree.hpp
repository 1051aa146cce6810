// A 16-wide bounding box tree without pointers: the children of node i are nodes 16i to 16i + 15 of the level below.
#pragma once

#include <ledge/math.hpp>

#include <tuple>

#include "base/array.hpp"
#include "base/crew.hpp"
#include "simd/target.hpp"

namespace ledge {

inline constexpr u32 fanout = 16;
inline constexpr u32 max_depth = 7;
inline const Aabb no_box{{vast, vast}, {-vast, -vast}};  // Overlaps nothing.

struct alignas(64) Node {
  float lower_x[fanout], lower_y[fanout], upper_x[fanout], upper_y[fanout];

  Aabb box(u32 i) const { return {{lower_x[i], lower_y[i]}, {upper_x[i], upper_y[i]}}; }
  void set(u32 i, const Aabb& box) {
    lower_x[i] = box.lower.x;
    lower_y[i] = box.lower.y;
    upper_x[i] = box.upper.x;
    upper_y[i] = box.upper.y;
  }
};

// Buffers for refits and rebuilds, which all the trees share.
struct TreeScratch {
  Memory* memory;
  Array<u32> parents{memory};
  Array<u32> keys{memory};
  Array<u64> order{memory}, spare{memory};
  Array<Aabb> boxes{memory};
};

// Boxes are moved in place and new ones appended, so the tree decays until it is rebuilt. A slot is 16 * leaf + i.
struct Tree {
  enum Mark : u8 { is_unfit = 1, is_moved = 2 };

  explicit Tree(Memory* memory);

  bool empty() const { return live == 0; }
  u32 leaf_count() const { return levels[0].size(); }

  Aabb leaf_box(u32 leaf) const { return levels[1][leaf / fanout].box(leaf % fanout); }

  // Returns a slot, whose box is empty.
  u32 append(u32 piece);
  void remove(u32 slot);
  // Follow with `refit`.
  void move(u32 slot, const Aabb& box) {
    levels[0][slot / fanout].set(slot % fanout, box);
    mark_moved(slot);
  }
  void mark_moved(u32 slot) {
    const u32 leaf = slot / fanout;
    const u8 had = std::exchange(marks[leaf], is_unfit | is_moved);
    if (had == (is_unfit | is_moved)) return;
    if ((had & is_unfit) == 0) unfit.push(leaf);
    if ((had & is_moved) == 0) moved.push(leaf);
  }
  // Also widens the boxes above it, so that queries see it at once.
  void move_now(u32 slot, const Aabb& box);
  // Shrinks the boxes above every changed leaf.
  void refit(Target target, TreeScratch& scratch);
  // Sorts the pieces along a Hilbert curve. Their slots change.
  void rebuild(Target target, TreeScratch& scratch);

  auto fields() {
    return std::tie(levels, searched, pieces, marks, unfit, moved, depth, live, unsorted, debt, best_rate);
  }

  std::array<Array<Node>, max_depth> levels;  // The leaves, which hold the pieces' boxes, come first.
  Array<Node> searched;                       // The leaves as of the last search for pairs.
  Array<u32> pieces;                          // By slot; 0 in a hole.
  Array<u8> marks;                            // By leaf.
  Array<u32> unfit;                           // Leaves that changed since the last refit.
  Array<u32> moved;                           // Leaves that changed since the last search.
  u32 depth = 2;
  u32 live = 0;
  u32 unsorted = 0;     // Appends and removals since the last rebuild.
  float debt = 0;       // Box tests since then that a fresh tree would have saved.
  float best_rate = 0;  // The fewest tests for each searched leaf since then; 0 before the first search.

 private:
  void reshape(u32 slots);
};

}  // namespace ledge
