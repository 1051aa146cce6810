// Tests all sixteen boxes of a node at once.
#if defined(LEDGE_BROADPHASE_NODE) == defined(HWY_TARGET_TOGGLE)
#ifdef LEDGE_BROADPHASE_NODE
#undef LEDGE_BROADPHASE_NODE
#else
#define LEDGE_BROADPHASE_NODE
#endif

#include "broadphase/tree.hpp"
#include "simd/boxes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ledge::HWY_NAMESPACE {

HWY_INLINE Boxes boxes_at(const Node& node, u32 i) {
  return {{load(node.lower_x + i), load(node.lower_y + i)}, {load(node.upper_x + i), load(node.upper_y + i)}};
}

// One box of a node, in every lane.
HWY_INLINE Boxes spread(const Node& node, u32 i) {
  return {{node.lower_x[i], node.lower_y[i]}, {node.upper_x[i], node.upper_y[i]}};
}

// A bit for each of the node's boxes that overlaps `box`.
HWY_INLINE u32 overlap_bits(const Node& node, const Boxes& box) {
  u32 bits = 0;
  for (u32 i = 0; i < fanout; i += lane_count) bits |= bits_of(overlap(boxes_at(node, i), box)) << i;
  return bits;
}

}  // namespace ledge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
