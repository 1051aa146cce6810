#include "broadphase/broadphase.hpp"

#include "base/bits.hpp"
#include "broadphase/search.hpp"

namespace ledge {
namespace {

constexpr float rebuild_cost = 12;  // In node tests, for each piece.
constexpr u32 leaves_per_block = 32;

// Charges a tree for the tests that a search made beyond the fewest that it has ever needed.
void charge(Tree& tree, u32 tests) {
  const auto leaves = static_cast<float>(tree.moved.size());
  const float rate = static_cast<float>(tests) / leaves;
  tree.best_rate = tree.best_rate == 0 ? rate : std::min(tree.best_rate, rate);
  tree.debt += (rate - tree.best_rate) * leaves;
}

}  // namespace

Broadphase::Broadphase(Memory* memory, Target target)
    : trees(array_of<Tree, layer_count>(memory)), proxies(memory), target_(target), scratch_{memory}, pairs_(memory) {}

u32 Broadphase::occupied(u32 wanted) const {
  for (const u32 layer : SetBits{wanted}) {
    if (trees[layer].empty()) wanted &= ~(u32{1} << layer);
  }
  return wanted;
}

void Broadphase::insert(u32 piece, Layer layer) {
  proxies.extend(piece + 1, {});
  proxies[piece] = Proxy::at(layer, tree(layer).append(piece));
}

void Broadphase::forget_pairs(u32 piece) {
  const Proxy at = proxy(piece);
  tree(at.layer()).searched[at.slot() / fanout].set(at.slot() % fanout, no_box);
  tree(at.layer()).mark_moved(at.slot());
}

void Broadphase::refit() {
  for (Tree& each : trees) each.refit(target_, scratch_);
}

void Broadphase::rebuild(Layer layer) {
  Tree& rebuilt = tree(layer);
  rebuilt.rebuild(target_, scratch_);
  for (u32 slot = 0; slot < rebuilt.live; ++slot) proxies[rebuilt.pieces[slot]] = Proxy::at(layer, slot);
}

void Broadphase::tidy() {
  for (u32 layer = 0; layer < layer_count; ++layer) {
    const Tree& each = trees[layer];
    if (each.unsorted > fanout * fanout + each.pieces.size() * 3 / 4) rebuild(static_cast<Layer>(layer));
  }
}

void Broadphase::find_new_pairs(Crew& crew, Callback<void(const Findings<PiecePair>&)> found) {
  for (u32 layer = 0; layer < layer_count; ++layer) {
    const Tree& each = trees[layer];
    if (each.unsorted > fanout + each.live / 8 || each.debt > rebuild_cost * static_cast<float>(each.live + fanout)) {
      rebuild(static_cast<Layer>(layer));
    }
  }
  refit();

  for (u32 layer = 0; layer < layer_count; ++layer) {
    Tree& each = trees[layer];
    if (each.moved.empty()) continue;
    const bool sees_own = static_cast<Layer>(layer) == Layer::sensor && sensor_seers > 0;
    const u32 partners = occupied(layers::partners[layer] | (sees_own ? layers::sensor : 0));
    std::atomic<u32> tests = 0;
    pairs_.collect(crew, each.moved.size(), leaves_per_block, [&](Block block, Array<PiecePair>& out) {
      const auto leaves = each.moved.span().subspan(block.begin, block.end - block.begin);
      u32 made = 0;
      for (const u32 other : SetBits{partners}) made += search_leaves(target_, each, leaves, trees[other], out);
      tests.fetch_add(made, std::memory_order_relaxed);
    });
    charge(each, tests);
    found(pairs_);
  }

  for (Tree& each : trees) {
    for (const u32 leaf : each.moved) {
      each.searched[leaf] = each.levels[0][leaf];
      each.marks[leaf] = 0;
    }
    each.moved.clear();
  }
}

}  // namespace ledge
