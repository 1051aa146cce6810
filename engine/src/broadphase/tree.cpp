#include "broadphase/tree.hpp"

#include "base/sort.hpp"
#include "broadphase/tree_kernels.hpp"

namespace ledge {
namespace {

Node empty_node() {
  Node node;
  for (u32 i = 0; i < fanout; ++i) node.set(i, no_box);
  return node;
}

}  // namespace

Tree::Tree(Memory* memory)
    : levels(array_of<Array<Node>, max_depth>(memory)),
      searched(memory),
      pieces(memory),
      marks(memory),
      unfit(memory),
      moved(memory) {}

// Adds the empty nodes that so many slots need.
void Tree::reshape(u32 slots) {
  const Node blank = empty_node();
  u32 nodes = blocks_of(slots, fanout);
  searched.extend(nodes, blank);
  marks.extend(nodes, 0);
  for (u32 level = 0; level < depth; ++level) {
    levels[level].extend(nodes, blank);
    if (level + 1 == depth && nodes > 1) {
      Aabb all = no_box;
      for (u32 i = 0; i < fanout; ++i) all = all.merged(levels[level][0].box(i));
      levels[depth].assign(1, blank);
      levels[depth++][0].set(0, all);
    }
    nodes = blocks_of(nodes, fanout);
  }
}

u32 Tree::append(u32 piece) {
  const u32 slot = pieces.push(piece);
  if (slot % fanout == 0) reshape(slot + 1);
  ++live;
  ++unsorted;
  return slot;
}

void Tree::remove(u32 slot) {
  move(slot, no_box);
  searched[slot / fanout].set(slot % fanout, no_box);
  pieces[slot] = 0;
  --live;
  ++unsorted;
}

void Tree::move_now(u32 slot, const Aabb& box) {
  move(slot, box);
  for (u32 level = 1, child = slot / fanout; level < depth; ++level, child /= fanout) {
    Node& node = levels[level][child / fanout];
    node.set(child % fanout, node.box(child % fanout).merged(box));
  }
}

void Tree::refit(Target target, TreeScratch& scratch) {
  if (unfit.empty()) return;
  for (const u32 leaf : unfit) marks[leaf] &= ~is_unfit;
  for (u32 level = 0;; ++level) {
    fit_nodes(target, levels[level].data(), unfit.span(), levels[level + 1].data());
    if (level + 2 == depth) break;
    // The leaves' marks are free again, and there are enough of them to tell which parents are listed.
    scratch.parents.clear();
    for (const u32 node : unfit) {
      if ((marks[node / fanout] & is_unfit) == 0) scratch.parents.push(node / fanout);
      marks[node / fanout] |= is_unfit;
    }
    unfit.clear();
    for (const u32 parent : scratch.parents) {
      marks[parent] &= ~is_unfit;
      unfit.push(parent);
    }
  }
  unfit.clear();
}

void Tree::rebuild(Target target, TreeScratch& scratch) {
  scratch.keys.resize(leaf_count() * fanout);
  hilbert_keys(target, levels[0].span(), scratch.keys.data());
  scratch.order.clear();
  for (u32 slot = 0; slot < pieces.size(); ++slot) {
    if (pieces[slot] != 0) scratch.order.push(keyed(scratch.keys[slot], slot));
  }
  sort_keyed(scratch.order, scratch.spare);

  const auto old_slot = [&](u32 slot) { return static_cast<u32>(scratch.order[slot]); };
  const u32 leaves = blocks_of(live, fanout);
  const auto permute = [&](Array<Node>& nodes) {
    scratch.boxes.resize(live);
    for (u32 slot = 0; slot < live; ++slot) {
      scratch.boxes[slot] = nodes[old_slot(slot) / fanout].box(old_slot(slot) % fanout);
    }
    scratch.boxes.extend(leaves * fanout, no_box);
    nodes.resize(leaves);
    pack_nodes(target, scratch.boxes.span(), nodes.data());
  };
  permute(levels[0]);
  permute(searched);
  for (u32 slot = 0; slot < live; ++slot) scratch.keys[slot] = pieces[old_slot(slot)];
  pieces.resize(live);
  std::copy_n(scratch.keys.begin(), live, pieces.begin());

  for (u32 level = 1; level < depth; ++level) levels[level].clear();
  depth = 2;
  marks.clear();
  unfit.clear();
  moved.clear();
  reshape(live);
  for (u32 leaf = 0; leaf < leaves; ++leaf) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference only costs a search.
    if (std::memcmp(&levels[0][leaf], &searched[leaf], sizeof(Node)) != 0) {
      mark_moved(leaf * fanout);
    } else {
      unfit.push(leaf);
    }
  }
  refit(target, scratch);
  unsorted = 0;
  debt = 0;
  best_rate = 0;
}

}  // namespace ledge
