// A character's shape and its up: turning upright after a portal or a change of gravity, and changing size.
#include "character/controller.hpp"

#include <algorithm>

namespace ledge::character {
namespace {

constexpr float turn_speed = 12;  // Radians per second: a quarter turn in eight frames, which the eye can follow.
// Radians. A smaller lean is the rounding of an angle near half a turn, and is taken as upright.
constexpr float angle_rounding = 1e-5f;
// Radians. A smaller turn moves no point of a character by a slop, so it needs no room.
constexpr float free_turn = 1e-3f;
// Up that turns by less than 45 degrees in a step is following a planet. More is a new gravity.
constexpr float gradual_cosine = 0.7f;
// With up along `CharacterDef::right`, neither side is the right one. Within this, rounding must not choose.
constexpr float side_rounding = 1e-4f;
constexpr int max_pushes = 16;  // Enough to work out of a narrow corner, where each push frees only part of the depth.

// The shift that frees a piece from what is around it, if a few pushes find one.
std::optional<Vec2> way_out(Controller& controller, const QueryFilter& filter, const Convex& piece, int pushes) {
  std::vector<Proximity>& nearby = controller.nearby;
  Vec2 shift{0, 0};
  for (int i = 0;; ++i) {
    controller.world.manifolds(piece.transformed({shift}), 0, nearby, filter);
    const auto deepest =
        std::ranges::min_element(nearby, {}, [](const Proximity& near) { return near.manifold.separation(); });
    if (deepest == nearby.end() || deepest->manifold.separation() > -controller.world.slop()) return shift;
    if (i == pushes) return std::nullopt;
    shift += deepest->manifold.separation() * deepest->manifold.normal;
  }
}

std::optional<Vec2> direction_of(Vec2 vector) {
  const float length = glm::length(vector);
  return length > shortest_direction && is_finite(length) ? std::optional(vector / length) : std::nullopt;
}

// 1 if `right` is on the side of `along(up)`, and -1 if not.
float side_of(Vec2 up, Vec2 right) { return glm::dot(along(up), right) < -side_rounding * glm::length(right) ? -1 : 1; }

// A capsule, box or circle of a size, with `up` as the direction of its height.
Geometry figure(ShapeKind kind, float rounding, Vec2 center, Vec2 up, Vec2 size) {
  const float radius = std::min(size.x, size.y) / 2;
  if (kind == ShapeKind::circle) return Circle{radius, center};
  if (kind == ShapeKind::box) {
    rounding = std::min(rounding, radius / 2);
    return Box{size - 2 * rounding, center, angle_of(along(up)), rounding};
  }
  // As wide as high, a capsule would have no length, so it keeps a trace of one.
  const float half = std::max(size.x, size.y) / 2;
  const float thickness = std::min(radius, half * (1 - square_sine));
  const Vec2 axis = (half - thickness) * (size.y >= size.x ? up : along(up));
  return Capsule{center - axis, center + axis, thickness};
}

Convex piece_from(const Geometry& geometry) {
  if (const auto* box = std::get_if<Box>(&geometry)) return Convex::of(*box);
  if (const auto* capsule = std::get_if<Capsule>(&geometry)) return Convex::of(*capsule);
  return Convex::of(*std::get_if<Circle>(&geometry));
}

}  // namespace

void Controller::orient(Walker& walker) const {
  const Tuning& tuning = walker.tuning;
  const ConstBody body = world.body(walker.id);
  const Vec2 general = -body.gravity_scale() * world.gravity();
  const Vec2 wanted = tuning.has_up ? tuning.up : -body.gravity();
  const Vec2 up = direction_of(wanted).value_or(walker.up);
  const bool is_local = !tuning.has_up && wanted != general;
  float side = side_of(up, tuning.right);
  if (is_local && up == walker.up) {
    side = side_of(up, walker.right);
  } else if (is_local && glm::dot(up, walker.up) > gradual_cosine) {
    // All the way round a planet, right is the way that it is on top.
    side = side_of(direction_of(general).value_or(Vec2{0, 1}), tuning.right);
  }
  if (up != walker.up) {
    walker.upright = wrap_angle(walker.upright + angle_of({glm::dot(walker.up, up), cross(walker.up, up)}));
    walker.up = up;
  }
  walker.right = side * along(up);
}

ShapeId Controller::solid_shape(BodyId body) {
  world.body(body).shapes(shapes);
  std::erase_if(shapes, [&](ShapeId shape) { return world.shape(shape).is_sensor(); });
  if (shapes.size() != 1) return {};
  const ShapeKind kind = world.shape(shapes[0]).kind();
  return kind == ShapeKind::capsule || kind == ShapeKind::box || kind == ShapeKind::circle ? shapes[0] : ShapeId{};
}

Convex Controller::piece_of(const Walker& walker) {
  world.shape(walker.shape).pieces(pieces);
  return pieces.empty() ? Convex{{world.body(walker.id).position()}} : pieces.front();
}

bool Controller::find_shape(Walker& walker) {
  if (world.contains(walker.shape)) return true;
  walker.shape = solid_shape(walker.id);
  if (walker.shape) world.shape(walker.shape).set_hooked(module, true);
  return static_cast<bool>(walker.shape);
}

void Controller::straighten(Walker& walker, float dt) {
  const Body body = world.body(walker.id);
  const float error = wrap_angle(walker.upright - body.angle());
  if (glm::abs(error) < angle_rounding) {
    walker.upright = body.angle();
    return;
  }
  const Convex piece = piece_of(walker);
  const Vec2 middle = center_of(piece);
  const auto turned_by = [&](float angle) {
    const Rotation turn = Rotation::of(angle);
    return Transform{middle - turn * middle, turn};
  };

  // Its shape looks the same after half a turn, so that much is free. So is any turn of a circle.
  const float flip = glm::abs(error) > pi / 2 + free_turn ? glm::sign(error) * pi : 0;
  const float rest = error - flip;
  float tilt = piece.count == 1 ? rest : glm::clamp(rest, -turn_speed * dt, turn_speed * dt);
  std::optional<Vec2> shift = Vec2{0, 0};
  if (piece.count > 1 && glm::abs(rest) > free_turn) {
    const QueryFilter level{.as = walker.shape, .dynamics = false};
    if (walker.ground || tilt == rest || glm::length(body.velocity()) < 2 * launch_speed()) {
      shift = way_out(*this, level, piece.transformed(turned_by(tilt)), max_pushes);
    } else {
      // In flight it waits for room to turn all the way, or it would catch on the rims of the mouth that it is leaving.
      const float radius = glm::distance(piece.points[0], middle) + piece.radius;
      shift = way_out(*this, level, Convex::of(Circle{radius, middle}), 0);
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

bool Controller::resize(Walker& walker, Vec2 size) {
  const Body body = world.body(walker.id);
  const Shape shape = world.shape(walker.shape);
  const Vec2 up = local_up(walker);
  shape.local_pieces(pieces);
  const Convex old = pieces.front();
  const Vec2 growth = size - Vec2{extent(old, along(up)), extent(old, up)};
  const Vec2 center = center_of(old) + growth.y / 2 * up;
  const Geometry geometry = figure(shape.kind(), old.radius, center, up, size);
  const Convex piece = piece_from(geometry).transformed(body.transform());

  // It may shift by as much as it grows, which keeps its old place within its new one: it cannot hop a wall.
  Vec2 shift{0, 0};
  if (growth.x > rounding() || growth.y > rounding()) {
    const std::optional<Vec2> found = way_out(*this, {.as = walker.shape}, piece, max_pushes);
    if (!found) return false;
    const Vec2 local = body.transform().rotation.inverse() * *found;
    const float spare = std::max(growth.x, 0.f) / 2 + touch_gap();
    const float rise = glm::dot(local, up);
    if (glm::abs(glm::dot(local, along(up))) > spare || -rise > std::max(growth.y, 0.f) + touch_gap() ||
        rise > spare * std::max(walker.tuning.max_rise(), 1.f))
      return false;
    shift = *found;
  }
  Mass mass = body.mass();
  mass.center += growth.y / 2 * up;
  shape.set_geometry(geometry);
  body.set_mass(mass);
  if (shift != Vec2{0, 0}) body.nudge({body.position() + shift, body.angle()});
  return true;
}

}  // namespace ledge::character
