#include "broadphase/tree_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "broadphase/tree_kernels.cpp"
#include <hwy/foreach_target.h>

#include "broadphase/node-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ledge::HWY_NAMESPACE {

HWY_INLINE Boxes fold(const Node& node) {
  Boxes all = boxes_at(node, 0);
  for (u32 i = lane_count; i < fanout; i += lane_count) all = merged(all, boxes_at(node, i));
  return all;
}

void fit(const Node* nodes, std::span<const u32> listed, Node* parents) {
  for (const u32 node : listed) parents[node / fanout].set(node % fanout, enclosing(fold(nodes[node])));
}

HWY_INLINE hn::Vec<Words> cell_of(Lanes coordinate) {
  return hn::BitCast(Words(), hn::ConvertTo(hn::RebindToSigned<Floats>(), clamp(coordinate, 0.f, 65535.f).raw));
}

void hilbert(std::span<const Node> leaves, u32* keys) {
  Boxes all = spread(no_box);
  for (const Node& leaf : leaves) all = merged(all, fold(leaf));
  const Aabb bounds = enclosing(all);
  const Vec2 size = bounds.upper - bounds.lower;
  constexpr float last_cell = 65535;   // Each axis has half of a 32-bit key.
  constexpr float least_size = 1e-9f;  // For pieces that are all in one place.
  const float cells_per_length = last_cell / std::max({size.x, size.y, least_size});

  const auto one = hn::Set(Words(), 1);
  for (const Node& leaf : leaves) {
    for (u32 i = 0; i < fanout; i += lane_count, keys += lane_count) {
      const Boxes box = boxes_at(leaf, i);
      const Vectors cell = cells_per_length * (0.5f * (box.lower + box.upper) - spread(bounds.lower));
      auto x = cell_of(cell.x);
      auto y = cell_of(cell.y);
      auto key = hn::Zero(Words());
      for (int bit = 15; bit >= 0; --bit) {
        const auto right = hn::And(hn::ShiftRightSame(x, bit), one);
        const auto up = hn::And(hn::ShiftRightSame(y, bit), one);
        key = hn::Or3(hn::ShiftLeft<2>(key), hn::ShiftLeft<1>(right), hn::Xor(right, up));
        // The curve enters the two lower quadrants mirrored about one diagonal or the other.
        const auto lower = hn::Sub(up, one);
        const auto change = hn::And(lower, hn::Xor(hn::Xor(x, y), hn::Sub(hn::Zero(Words()), right)));
        x = hn::Xor(x, change);
        y = hn::Xor(y, change);
      }
      hn::StoreU(key, Words(), keys);
    }
  }
}

void pack(std::span<const Aabb> boxes, Node* nodes) {
  for (u32 at = 0; at < boxes.size(); at += lane_count) {
    const Quad box = gather_at([&](u32 lane) { return &boxes[at + lane]; });
    Node& node = nodes[at / fanout];
    store(box.x, node.lower_x + at % fanout);
    store(box.y, node.lower_y + at % fanout);
    store(box.z, node.upper_x + at % fanout);
    store(box.w, node.upper_y + at % fanout);
  }
}

}  // namespace ledge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ledge {

HWY_EXPORT(fit);
HWY_EXPORT(hilbert);
HWY_EXPORT(pack);

void fit_nodes(Target target, const Node* nodes, std::span<const u32> listed, Node* parents) {
  LEDGE_KERNEL(target, fit)(nodes, listed, parents);
}

void hilbert_keys(Target target, std::span<const Node> leaves, u32* keys) {
  LEDGE_KERNEL(target, hilbert)(leaves, keys);
}

void pack_nodes(Target target, std::span<const Aabb> boxes, Node* nodes) { LEDGE_KERNEL(target, pack)(boxes, nodes); }

}  // namespace ledge
#endif
