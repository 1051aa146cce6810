// Walks the trees for one box or one cast.
#include "base/bits.hpp"
#include "broadphase/broadphase.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "broadphase/traverse.cpp"
#include <hwy/foreach_target.h>

#include "broadphase/node-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ledge::HWY_NAMESPACE {

// A height in a tree and an index there, in one word.
constexpr u32 place_at(u32 height, u32 index) { return height << 28 | index; }
constexpr u32 height_of(u32 place) { return place >> 28; }
constexpr u32 index_of(u32 place) { return place & 0x0fff'ffff; }

void query_trees(const Tree* trees, u32 wanted, const Aabb& bounds, const Callback<void(u32)>& visit) {
  u32 stack[max_depth * fanout];
  for (const u32 layer : SetBits{wanted}) {
    const Tree& tree = trees[layer];
    if (tree.empty()) continue;
    stack[0] = place_at(tree.depth - 1, 0);
    for (u32 size = 1; size > 0;) {
      const u32 level = height_of(stack[--size]);
      const u32 node = index_of(stack[size]);
      const SetBits children{overlap_bits(tree.levels[level][node], spread(bounds))};
      if (level == 0) {
        for (const u32 i : children) visit(tree.pieces[node * fanout + i]);
      } else {
        for (const u32 i : children) stack[size++] = place_at(level - 1, node * fanout + i);
      }
    }
  }
}

namespace {

constexpr float least_move = 1e-20f;  // Stands for none, and keeps the inverse finite.

// The slab test along one axis, for a box that starts at `lower` to `upper` and travels by `move`.
struct Slab {
  Slab(float lower, float upper, float move)
      : backwards(move < 0),
        leading(backwards ? lower : upper),
        trailing(backwards ? upper : lower),
        pace((backwards ? -1.f : 1.f) / std::max(std::abs(move), least_move)) {}

  HWY_INLINE Lanes enters(const float* lowers, const float* uppers) const {
    return (load(backwards ? uppers : lowers) - leading) * pace;
  }
  HWY_INLINE Lanes leaves(const float* lowers, const float* uppers) const {
    return (load(backwards ? lowers : uppers) - trailing) * pace;
  }

  bool backwards;
  float leading, trailing, pace;
};

}  // namespace

void cast_through_trees(const Tree* trees, u32 wanted, const Probe& probe, const Callback<float(u32)>& visit) {
  const Slab x(probe.box.lower.x, probe.box.upper.x, probe.move.x);
  const Slab y(probe.box.lower.y, probe.box.upper.y, probe.move.y);
  struct Entry {
    float fraction;
    u32 place;  // Its height counts from the pieces.
  };
  Entry stack[(max_depth + 1) * fanout];
  float limit = 1;
  for (const u32 layer : SetBits{wanted}) {
    const Tree& tree = trees[layer];
    if (tree.empty()) continue;
    stack[0] = {0, place_at(tree.depth, 0)};
    for (u32 size = 1; size > 0;) {
      const Entry entry = stack[--size];
      if (entry.fraction > limit) continue;
      const u32 height = height_of(entry.place);
      const u32 index = index_of(entry.place);
      if (height == 0) {
        limit = visit(tree.pieces[index]);
        continue;
      }

      const Node& node = tree.levels[height - 1][index];
      float fractions[fanout];
      u32 bits = 0;
      for (u32 i = 0; i < fanout; i += lane_count) {
        const Lanes enter =
            max(x.enters(node.lower_x + i, node.upper_x + i), y.enters(node.lower_y + i, node.upper_y + i));
        const Lanes leave =
            min(x.leaves(node.lower_x + i, node.upper_x + i), y.leaves(node.lower_y + i, node.upper_y + i));
        store(max(enter, 0.f), fractions + i);
        bits |= bits_of(max(enter, 0.f) <= min(leave, limit)) << i;
      }
      const u32 base = size;
      for (const u32 i : SetBits{bits}) {  // Sorted as they are pushed, so that the nearest is on top.
        u32 at = size++;
        for (; at > base && stack[at - 1].fraction < fractions[i]; --at) stack[at] = stack[at - 1];
        stack[at] = {fractions[i], place_at(height - 1, index * fanout + i)};
      }
    }
  }
}

}  // namespace ledge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ledge {

HWY_EXPORT(query_trees);
HWY_EXPORT(cast_through_trees);

void Broadphase::query(u32 wanted, const Aabb& box, Callback<void(u32)> visit) const {
  LEDGE_KERNEL(target_, query_trees)(trees.data(), wanted, box, visit);
}

void Broadphase::cast(u32 wanted, const Probe& probe, Callback<float(u32)> visit) const {
  LEDGE_KERNEL(target_, cast_through_trees)(trees.data(), wanted, probe, visit);
}

}  // namespace ledge
#endif
