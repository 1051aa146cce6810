// Casts that keep a character on the ground: over crests, down stairs and up steps.
#include "character/walker.hpp"

#include <algorithm>

namespace ledge::character {
namespace {

/// A hit in the character's frame.
struct Find : Hit {
  BodyId image{};  ///< Its image, if the hit is on the far side of a portal.
};

/// A place where the character could stand.
struct Landing {
  Find hit;
  Vec2 shift;  ///< From where it is.
};

/// One character's search for a place to stand.
struct Probe {
  Crowd& crowd;
  Walker& walker;
  const Ground& before;
  bool skips_crates;  ///< A dynamic body that it is pressed against must not hide the floor.
  Convex piece = crowd.piece_of(walker);
  float slop = crowd.world.slop();

  /// Casts a piece for the character, and for its image if it has one.
  std::optional<Find> cast(const Convex& cast_piece, Vec2 move) const {
    const World& world = crowd.world;
    const auto cast_as = [&](ShapeId shape, const Transform& map) {
      const Vec2 start = map * cast_piece.points[0];
      const Vec2 way = map.rotation * move;
      if (cast_piece.count == 1 && cast_piece.radius == 0) return world.cast_ray({start, start + way}, {.as = shape});
      const ShapeCast slide{cast_piece.transformed(map), way};
      const auto is_crate = [&](const Hit& hit) {
        return glm::dot(hit.normal, map.rotation * walker.up) < 0.1f &&
               world.body(hit.body).type() == BodyType::dynamic;
      };
      const std::optional<Hit> nearest = world.cast_shape(slide, {.as = shape});
      if (!nearest || !skips_crates || !is_crate(*nearest)) return nearest;
      world.cast_shape_all(slide, crowd.hits, {.as = shape});
      const auto next = std::ranges::find_if_not(crowd.hits, is_crate);
      return next == crowd.hits.end() ? std::nullopt : std::optional(*next);
    };
    std::optional<Find> first;
    if (const std::optional<Hit> hit = cast_as(walker.shape, {})) first = Find{*hit};
    const ShapeId image_shape = world.contains(walker.image) ? crowd.solid_shape(walker.image) : ShapeId{};
    if (!image_shape) return first;
    const Transform map = crowd.to_image(walker, walker.image);
    std::optional<Hit> hit = cast_as(image_shape, map);
    if (!hit || (first && (first->started_inside || (first->fraction <= hit->fraction && !hit->started_inside))))
      return first;
    hit->point = map.inverse() * hit->point;
    hit->normal = map.rotation.inverse() * hit->normal;
    return Find{*hit, walker.image};
  }

  /// Lowers the character from `raise` above a place `aside` from it to `drop` below.
  std::optional<Find> lower(Vec2 aside, float raise, float drop) const {
    return cast(piece.transformed({aside + raise * walker.up}), -(raise + drop) * walker.up);
  }

  /// Likewise from step height, or from less under a low ceiling.
  std::optional<Landing> lower_from_above(Vec2 aside, float drop) const {
    for (const float share : {1.f, 0.6f, 0.3f}) {
      const float raise = share * walker.tuning.step_height + 2 * slop;
      const std::optional<Find> hit = lower(aside, raise, drop);
      if (!hit) break;
      if (!hit->started_inside) return Landing{*hit, aside + (raise - hit->fraction * (raise + drop)) * walker.up};
    }
    return std::nullopt;
  }

  /// Whether a steep hit is on the edge of something whose top can be walked on, rather than on a steep face.
  bool is_edge(const Hit& hit) const {
    if (glm::dot(hit.normal, walker.up) <= 0) return false;
    const Vec2 inwards = glm::dot(hit.normal, walker.right) > 0 ? -walker.right : walker.right;
    const float height = 2 * slop;
    const Vec2 above = hit.point + height * walker.up;
    const float run = height / std::max(walker.tuning.max_rise(), 0.1f);
    return !cast({{above - slop * inwards}}, (slop + run) * inwards);
  }

  /// Whether it is running off an edge with no ground within a step below. It should then fly off level.
  bool is_over_cliff(const Hit& hit) const {
    const float facing = glm::dot(hit.normal, walker.right);
    if (facing * walker.pace <= 0 || glm::abs(facing) < 0.01f) return false;
    const Aabb bounds = piece.bounds();
    const float out = glm::dot((bounds.lower + bounds.upper) / 2.f - hit.point, walker.right);
    const Vec2 start = hit.point + out * walker.right + 2 * slop * walker.up;
    const float depth = walker.tuning.step_height + glm::abs(out) * walker.tuning.max_rise() + 4 * slop;
    const std::optional<Find> below = cast({{start}}, -depth * walker.up);
    return !below || !walker.is_walkable(below->normal);
  }

  /// Whether a hit is no more than a step above what bore it before.
  bool is_within_step(const Hit& hit) const {
    const float feet = -piece.reach(-walker.up);
    const float risen = glm::dot(crowd.world.body(walker.id).position() - walker.start.position, walker.up);
    const float support = before ? std::max(feet, glm::dot(before.point, walker.up) + risen) : feet;
    return glm::dot(hit.point, walker.up) - support <= walker.tuning.step_height + slop;
  }

  /// Moves it there if it is ground, and turns its velocity along that ground.
  bool settle(const Landing& landing, bool is_walled) const {
    const Find& hit = landing.hit;
    const bool is_steep = !walker.is_walkable(hit.normal);
    if (is_steep && (!is_edge(hit) || !is_within_step(hit))) return false;
    const Body body = crowd.world.body(walker.id);
    Ground ground{.body = hit.body,
                  .shape = hit.shape,
                  .image = hit.image,
                  .normal = is_steep ? walker.up : hit.normal,
                  .point = hit.point,
                  .belt = hit.shape == before.shape ? before.belt : 0,
                  .edge = is_steep ? hit.normal : Vec2{0, 0}};
    ground.velocity = crowd.velocity_of(walker, ground);
    const Vec2 relative = body.velocity() - ground.velocity;
    // A landing that bounced is left to bounce.
    if (before.normal == Vec2{0, 0} && glm::dot(relative, ground.normal) > crowd.launch_speed()) return false;

    const Vec2 forward = walker.rightwards(ground.normal);
    if (glm::length(landing.shift) > slop / 2) body.nudge({body.position() + landing.shift, body.angle()});
    if (before) {
      float pace = glm::dot(relative, forward);
      const bool is_same_frame = glm::distance(ground.velocity, before.velocity) < crowd.launch_speed();
      if (is_walled) {
        // Leave the speed across up as the wall made it.
        pace = glm::dot(relative, walker.right) / glm::dot(forward, walker.right);
      } else if (is_same_frame && (walker.pace - pace) * walker.input > 0) {
        pace = walker.pace;
      }
      body.set_velocity(ground.velocity + pace * forward);
    }
    walker.ground = ground;
    return true;
  }
};

}  // namespace

bool Crowd::keep_to_ground(Walker& walker, const Ground& before, float drop) {
  const Probe probe{*this, walker, before, true};
  const bool is_on_edge = before.edge != Vec2{0, 0};
  const std::optional<Find> hit = is_on_edge ? std::nullopt : probe.lower({0, 0}, 0, drop);
  std::optional<Landing> landing;
  if (is_on_edge || (hit && hit->started_inside)) {
    // It has walked level into the edge that it is on, or sped up into a step.
    landing = probe.lower_from_above({0, 0}, drop);
  } else if (hit) {
    landing = {*hit, -hit->fraction * drop * walker.up};
  }
  if (!landing || (glm::dot(landing->shift, walker.up) < -world.slop() && probe.is_over_cliff(landing->hit)))
    return false;
  return probe.settle(*landing, walker.walls[0] || walker.walls[1]);
}

bool Crowd::step_up(Walker& walker, const Ground& before, float forward) {
  const Probe probe{*this, walker, before, false};
  // No farther than its own half width, so that it cannot skip a thin wall.
  const float half_width = (probe.piece.reach(walker.right) + probe.piece.reach(-walker.right)) / 2;
  const Vec2 aside = glm::sign(walker.input) * std::min(forward, half_width) * walker.right;
  const std::optional<Landing> landing = probe.lower_from_above(aside, 0);
  if (!landing || glm::dot(landing->shift, walker.up) <= 0 || !probe.is_within_step(landing->hit)) return false;
  if (!probe.settle(*landing, false)) return false;
  walker.walls = {};
  return true;
}

}  // namespace ledge::character
