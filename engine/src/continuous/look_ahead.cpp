#include "continuous/continuous.hpp"

namespace ledge {
namespace {

constexpr u32 pieces_per_block = 1024;

// If a leaf's reach meets more obstacles, testing each piece against each costs more than stretching them all.
constexpr u32 max_obstacles = 24;
// Sixteen pieces in a pile make a leaf about five times as wide and high as one of them. At this, they are scattered.
constexpr float scattered_ratio = 9;

bool stands_apart(const Broadphase& broadphase, Broadphase::Proxy proxy, const Aabb& reach) {
  const auto girth = [](const Aabb& box) { return box.upper.x - box.lower.x + box.upper.y - box.lower.y; };
  return girth(broadphase.tree(Layer::dynamic).leaf_box(proxy.slot() / fanout)) > scattered_ratio * girth(reach);
}

void stretch(Model& model, const Reach& reach) {
  Aabb& box = model.pieces.placed[reach.piece].box;
  box = box.merged(reach.box);
  model.broadphase.move(reach.piece, box);
}

}  // namespace

void LookAhead::run(Model& model, Crew& crew) {
  Broadphase& broadphase = model.broadphase;
  const u32 obstacle_layers = broadphase.occupied(layers::level | layers::sensor | layers::of(Layer::bullet));
  // Boxes always have this much room, so a world in which everything is slow needs no look.
  const float fastest = std::max(model.settings.top_speed, model.settings.top_kinematic_speed);
  const bool slow =
      fastest * model.settings.time_step < 0.5f * model.tuning().speculative && model.bodies.images.empty();
  if (obstacle_layers == 0 || slow) return;
  const std::span<const u32> awake = model.pieces.awake.span();
  found_.collect(crew, model.pieces.awake.size(), pieces_per_block, [&](Block block, Array<Reach>& out) {
    find_fast_pieces(model, awake.subspan(block.begin, block.end - block.begin), out);
  });

  // Stretching every fast piece in a pile would multiply its pairs. Few of them are near an obstacle,
  // and a whole leaf can be ruled out at once.
  leaf_of_.extend(broadphase.tree(Layer::dynamic).leaf_count(), absent);
  waiting_.clear();
  leaves_.clear();
  found_.for_each([&](const Reach& reach) {
    const Broadphase::Proxy proxy = broadphase.proxy(reach.piece);
    if (proxy.layer() != Layer::dynamic || stands_apart(broadphase, proxy, reach.box)) return stretch(model, reach);
    u32& place = leaf_of_[proxy.slot() / fanout];
    if (place == absent) place = leaves_.push({no_box, proxy.slot() / fanout, absent});
    Leaf& leaf = leaves_[place];
    leaf.reach = leaf.reach.merged(reach.box);
    leaf.first = waiting_.push({&reach, leaf.first});
  });
  if (!leaves_.empty()) cull(model, obstacle_layers);
}

void LookAhead::cull(Model& model, u32 obstacle_layers) {
  model.broadphase.refit();
  for (const Leaf& leaf : leaves_) {
    leaf_of_[leaf.index] = absent;
    obstacles_.clear();
    model.broadphase.query(obstacle_layers, leaf.reach,
                           [&](u32 piece) { obstacles_.push(model.pieces.placed[piece].box); });
    for (u32 at = obstacles_.empty() ? absent : leaf.first; at != absent; at = waiting_[at].next) {
      const Reach& reach = *waiting_[at].reach;
      const bool too_many = obstacles_.size() > max_obstacles;
      if (too_many || std::ranges::any_of(obstacles_, [&](const Aabb& box) { return box.overlaps(reach.box); }))
        stretch(model, reach);
    }
  }
}

}  // namespace ledge
