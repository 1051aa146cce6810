// How hard a character pushes. A cap on its feet is not enough: it would still shove things with its momentum.
#include "character/controller.hpp"

#include <algorithm>

namespace ledge::character {
namespace {

// A surface that faces its way by less than this cosine is one that it brushes past.
constexpr float head_on_cosine = 0.1f;

}  // namespace

void Controller::limit_push(Walker& walker, Vec2& velocity, float dt) {
  const Tuning& tuning = walker.tuning;
  Stride& stride = walker.stride;
  const bool spares_characters = !tuning.pushes_characters && walkers.rows().size() > 1;
  if (tuning.max_push_force == unlimited && !spares_characters) return;
  const float speed = glm::length(velocity - walker.carried);
  if (stride.heading == 0 && speed * dt < rounding()) return;

  const bool is_driven = walker.ground && walker.has_feet();
  const Vec2 forward = is_driven ? walker.rightwards(walker.ground.normal) : walker.right;
  const float reach = (speed + tuning.acceleration(meter()) * dt) * dt + touch_gap();
  world.manifolds(piece_of(walker), reach, nearby, {.as = walker.shape, .statics = false, .kinematics = false});
  for (const Proximity& near : nearby) {
    const ConstBody other = world.body(near.body);
    const float force = spares_characters && walkers.find(other.source()) ? 0 : tuning.max_push_force;
    const Vec2 towards = near.manifold.normal;
    if (force == unlimited || (walker.has_feet() && (walker.is_walkable(-towards) || walker.is_ceiling(-towards))))
      continue;
    const Vec2 way = walker.has_feet() ? glm::sign(glm::dot(forward, towards)) * forward : towards;
    const float facing = glm::dot(way, towards);
    if (facing < head_on_cosine) continue;

    // These speeds are along `way`, relative to its ground.
    const float gap = std::max(near.manifold.separation(), 0.f);
    const float retreat = glm::dot(other.velocity_at(near.manifold.points[0].position) - walker.carried, towards);
    const float free = (std::max(retreat, 0.f) + gap / dt) / facing;
    const float pressing = free + force * dt / world.body(walker.id).mass().mass;
    const float excess = glm::dot(velocity - walker.carried, towards) / facing - (is_driven ? free : pressing);
    // It gives up only its own speed that way: a fall on to a slanting side must not turn it round.
    velocity -= std::max(std::min(excess, glm::dot(velocity - walker.carried, way)), 0.f) * way;
    const float side = glm::sign(glm::dot(way, forward));
    if (!is_driven || side * stride.wanted <= free) continue;
    stride.wanted = side * std::min(side * stride.wanted, pressing);
    if (force > 0) stride.max_force = std::min(stride.max_force, force);
  }
}

}  // namespace ledge::character
