// A character's shape, and turning it upright after a portal or a change of gravity.
#include "character/walker.hpp"

#include <algorithm>

namespace ledge::character {
namespace {

constexpr float turn_speed = 12;  // Radians per second.

// The shift that frees a piece from the level around it, if a few pushes find one.
std::optional<Vec2> way_out(Crowd& crowd, const Walker& walker, const Convex& piece, int pushes) {
  Vec2 shift{0, 0};
  for (int i = 0;; ++i) {
    crowd.world.manifolds(piece.transformed({shift}), 0, crowd.nearby, {.as = walker.shape, .dynamics = false});
    const auto deepest =
        std::ranges::min_element(crowd.nearby, {}, [](const Proximity& near) { return near.manifold.separation(); });
    if (deepest == crowd.nearby.end() || deepest->manifold.separation() > -crowd.world.slop()) return shift;
    if (i == pushes) return std::nullopt;
    shift += deepest->manifold.separation() * deepest->manifold.normal;
  }
}

}  // namespace

ShapeId Crowd::solid_shape(BodyId body) {
  world.body(body).shapes(shapes);
  std::erase_if(shapes, [&](ShapeId shape) { return world.shape(shape).is_sensor(); });
  if (shapes.size() != 1) return {};
  const ShapeKind kind = world.shape(shapes[0]).kind();
  return kind == ShapeKind::capsule || kind == ShapeKind::box || kind == ShapeKind::circle ? shapes[0] : ShapeId{};
}

Convex Crowd::piece_of(const Walker& walker) {
  world.shape(walker.shape).pieces(pieces);
  return pieces.front();
}

void Crowd::straighten(Walker& walker, float dt) {
  const Body body = world.body(walker.id);
  const float error = wrap_angle(walker.upright - body.angle());
  if (glm::abs(error) < 1e-5f) {
    walker.upright = body.angle();
    return;
  }
  const Convex piece = piece_of(walker);
  const Aabb bounds = piece.bounds();
  const Vec2 middle = (bounds.lower + bounds.upper) / 2.f;
  const auto turned_by = [&](float angle) {
    const Rotation turn = Rotation::of(angle);
    return Transform{middle - turn * middle, turn};
  };

  // Its shape looks the same after half a turn, so that much is free.
  const float flip = piece.count == 1 ? error : glm::abs(error) > pi / 2 + 1e-3f ? glm::sign(error) * pi : 0;
  const float rest = error - flip;
  float tilt = glm::clamp(rest, -turn_speed * dt, turn_speed * dt);
  std::optional<Vec2> shift = Vec2{0, 0};
  if (glm::abs(rest) > 1e-3f) {
    if (walker.ground || glm::length(body.velocity()) < 2 * launch_speed()) {
      shift = way_out(*this, walker, piece.transformed(turned_by(tilt)), 16);
    } else {
      // In flight it waits for room to turn all the way, or it would catch on the rims of the mouth that it is leaving.
      const float radius = glm::distance(piece.points[0], middle) + piece.radius;
      shift = way_out(*this, walker, Convex::of(Circle{radius, middle}), 0);
    }
  }
  if (!shift) tilt = 0;
  if (tilt == 0 && flip == 0) return;
  const Pose pose{turned_by(flip + tilt) * body.position() + shift.value_or(Vec2{0, 0}),
                  tilt == rest ? walker.upright : wrap_angle(body.angle() + flip + tilt)};
  if (flip == 0) {
    body.nudge(pose);
  } else {
    body.set_pose(pose);
  }
}

}  // namespace ledge::character
