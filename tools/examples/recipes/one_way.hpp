// A level ledge that bodies jump up through, on the engine's hooks alone.
// `ledge::OneWays` does this for any shape and direction, and does not snag at the ends.
#pragma once

#include <ledge/engine.hpp>

namespace recipes {

/// Makes `ledge_shape` solid only for what reaches no more than `tolerance` below its top.
inline void make_one_way(ledge::World& world, ledge::ShapeId ledge_shape, float tolerance) {
  const auto holds = [tolerance](const ledge::Convex& shelf, const ledge::Convex& visitor) {
    return visitor.bounds().lower.y >= shelf.bounds().upper.y - tolerance;
  };
  world.shape(ledge_shape).set_pre_solve(true);
  world.on_pre_solve([=](ledge::Contact& contact) {
    if (contact.shape_a() == ledge_shape && !holds(contact.piece_a(), contact.piece_b())) contact.disable();
    if (contact.shape_b() == ledge_shape && !holds(contact.piece_b(), contact.piece_a())) contact.disable();
  });
  // Continuous collision asks separately. It would stop a fast jump from below.
  world.on_accept_hit([=](const ledge::PendingHit& hit) {
    return hit.obstacle != ledge_shape || holds(hit.obstacle_piece, hit.mover_piece);
  });
}

}  // namespace recipes
