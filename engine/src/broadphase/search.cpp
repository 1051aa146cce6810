#include "broadphase/search.hpp"

#include "base/bits.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "broadphase/search.cpp"
#include <hwy/foreach_target.h>

#include "broadphase/node-inl.hpp"
#include "simd/words-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ledge::HWY_NAMESPACE {
namespace {

// Appends `16 * node + i` for each set bit i, without a branch: a loop over the bits would be mispredicted each time.
// It may write sixteen entries whatever the bits.
HWY_INLINE u32* append_children(u32* out, u32 node, u32 bits) {
  for (u32 half = 0; half < fanout; half += 8) {
    const u32 byte = bits >> half & 0xff;
    for (u32 i = 0; i < 8; i += word_lanes) {
      const FewWords positions = widened(bit_tables.positions[byte].data() + i);
      store_words(hn::Add(positions, hn::Set(few_words, node * fanout + half)), out + i);
    }
    out += hwy::PopCount(byte);
  }
  return out;
}

HWY_INLINE u32 changed_bits(const Node& now, const Node& before) {
  u32 bits = 0;
  for (u32 i = 0; i < fanout; i += lane_count) {
    const Boxes a = boxes_at(now, i);
    const Boxes b = boxes_at(before, i);
    bits |= bits_of(!(equal(a.lower.x, b.lower.x) & equal(a.lower.y, b.lower.y) & equal(a.upper.x, b.upper.x) &
                      equal(a.upper.y, b.upper.y)))
            << i;
  }
  return bits;
}

// A bit for each box that overlaps `box` now, and did not overlap `box_before` before.
HWY_INLINE u32 arrival_bits(const Node& now, const Boxes& box, const Node& before, const Boxes& box_before) {
  u32 bits = 0;
  for (u32 i = 0; i < fanout; i += lane_count) {
    bits |= bits_of(overlap(boxes_at(now, i), box) & !overlap(boxes_at(before, i), box_before)) << i;
  }
  return bits;
}

// The search for one leaf: down the other tree breadth-first, then leaf against leaf, then piece against leaf.
struct LeafSearch {
  static constexpr u32 batch = 16;  // Nodes opened at a time, which bounds the work lists.

  const Tree& tree;
  const Tree& other;
  Array<PiecePair>& out;
  u32 leaf = 0;
  u32 changed = 0;
  u32 tests = 0;

  void descend(u32 level, const u32* nodes, const u32* end) {
    const Boxes box = spread(tree.levels[1][leaf / fanout], leaf % fanout);
    tests += static_cast<u32>(end - nodes);
    u32 children[(batch + 1) * fanout];
    while (nodes < end) {
      u32* last = children;
      for (const u32* stop = std::min(nodes + batch, end); nodes < stop; ++nodes) {
        last = append_children(last, *nodes, overlap_bits(other.levels[level][*nodes], box));
      }
      if (level > 1) {
        descend(level - 1, children, last);
      } else {
        for (u32* at = children; at < last; at += batch) meet_leaves(at, std::min(at + batch, last));
      }
    }
  }

  HWY_INLINE void meet_leaves(const u32* leaves, const u32* end) {
    const Node& now = tree.levels[0][leaf];
    const Node& before = tree.searched[leaf];
    const bool same_tree = &tree == &other;
    const u32 first_ours = same_tree ? leaf : &tree < &other ? 0 : absent;

    const u32 own_leaf = same_tree ? leaf : absent;

    u32 meetings[(batch + 1) * fanout];  // 16 * their leaf + our piece.
    u32* last = meetings;
    tests += static_cast<u32>(end - leaves);
    for (; leaves < end; ++leaves) {
      const u32 theirs = *leaves;
      const u32 moved = (other.marks[theirs] & Tree::is_moved) != 0 ? ~u32{0} : 0;
      const u32 wanted = theirs == own_leaf ? changed : (changed & ~moved) | (theirs >= first_ours ? moved : 0);
      last = append_children(last, theirs,
                             wanted & overlap_bits(now, spread(other.levels[1][theirs / fanout], theirs % fanout)));
    }

    tests += static_cast<u32>(last - meetings);

    const Node* const their_now = other.levels[0].data();
    const Node* const their_before = other.searched.data();
    const auto count = static_cast<u32>(last - meetings);
    u32 arrivals[batch * fanout];
    for (u32 i = 0; i < count; ++i) {
      const u32 theirs = meetings[i] / fanout;
      const u32 ours = meetings[i] % fanout;
      arrivals[i] = arrival_bits(their_now[theirs], spread(now, ours), their_before[theirs], spread(before, ours));
    }
    u32 fruitful[batch * fanout];
    u32* found = fruitful;
    for (u32 i = 0; i < count; ++i) {
      *found = i;
      found += arrivals[i] != 0 ? 1 : 0;
    }
    for (const u32 i : std::span(fruitful, found)) {
      const u32 theirs = meetings[i] / fanout;
      const u32 ours = meetings[i] % fanout;
      // Two pieces of this leaf that both changed have each found the other.
      const u32 repeats = theirs == own_leaf ? changed & ((2 << ours) - 1) : 0;
      for (const u32 bit : SetBits{arrivals[i] & ~repeats})
        out.push({tree.pieces[leaf * fanout + ours], other.pieces[theirs * fanout + bit]});
    }
  }
};

}  // namespace

u32 search(const Tree& tree, std::span<const u32> leaves, const Tree& other, Array<PiecePair>& out) {
  LeafSearch state{tree, other, out};
  for (const u32 leaf : leaves) {
    state.leaf = leaf;
    state.changed = changed_bits(tree.levels[0][leaf], tree.searched[leaf]);
    const u32 root[] = {0};
    state.descend(other.depth - 1, root, root + 1);
  }
  return state.tests;
}

}  // namespace ledge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ledge {

HWY_EXPORT(search);

u32 search_leaves(Target target, const Tree& tree, std::span<const u32> leaves, const Tree& other,
                  Array<PiecePair>& out) {
  return LEDGE_KERNEL(target, search)(tree, leaves, other, out);
}

}  // namespace ledge
#endif
