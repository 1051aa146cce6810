// Casts that keep a character on the ground: over crests, down stairs, and up steps and ledges.
#include "character/controller.hpp"

#include <algorithm>

namespace ledge::character {
namespace {

// A dynamic body whose normal rises by less than this is beside the character, not under it.
constexpr float beside_sine = 0.1f;
// The least slope assumed when looking for the top of an edge, so that a `max_slope` of zero gives a finite ray.
constexpr float least_rise = 0.1f;

/// A place where the character could stand.
struct Landing {
  Find hit;
  Vec2 shift;  ///< From where it is.
};

/// One character's search for a place to stand.
struct Probe {
  Controller& controller;
  Walker& walker;
  const Ground& before;
  float height;       ///< The most that it may be lifted.
  bool skips_crates;  ///< A dynamic body that it is pressed against must not hide the floor.
  Convex piece = controller.piece_of(walker);
  float slop = controller.world.slop();
  float gap = controller.touch_gap();

  std::optional<Find> cast(const Convex& cast_piece, Vec2 move) const {
    return controller.cast(walker, cast_piece, move, skips_crates);
  }

  /// Its piece with the head lowered by `cut`, as far as its kind allows.
  Convex beheaded(float cut) const {
    Convex low = piece;
    const float base = -piece.reach(-walker.up) + piece.radius + slop;
    for (Vec2& point : std::span(low.points).first(piece.corners().size()))
      point -= glm::clamp(glm::dot(point, walker.up) - base, 0.f, cut) * walker.up;
    return low;
  }

  /// Lowers the character from `height` above a place `aside` from it, to at most `drop` below that place.
  std::optional<Landing> lower_from_above(Vec2 aside, float drop) const {
    float raise = height + gap;
    const auto lower = [&](const Convex& lowered) {
      return cast(lowered.transformed({aside + raise * walker.up}), -(raise + drop) * walker.up);
    };
    std::optional<Find> hit = lower(piece);
    const bool is_cramped = hit && hit->started_inside;
    if (is_cramped) {
      // A ceiling is in the way of the search, but may not be in the way of the step.
      const std::optional<Find> roof = cast(piece, raise * walker.up);
      if (roof && !roof->started_inside) raise *= roof->fraction;
      hit = lower(beheaded(raise));
    }
    if (!hit || hit->started_inside) return std::nullopt;
    const Vec2 shift = aside + (raise - hit->fraction * (raise + drop)) * walker.up;
    if (is_cramped) {
      const std::optional<Find> roof = cast(piece.transformed({shift}), controller.rounding() * walker.up);
      if (roof && roof->started_inside) return std::nullopt;
    }
    return Landing{*hit, shift};
  }

  /// Whether a steep hit is on the edge of something whose top can be walked on, rather than on a steep face.
  bool is_edge(const Hit& hit) const {
    if (glm::dot(hit.normal, walker.up) <= 0) return false;
    const Vec2 inwards = glm::dot(hit.normal, walker.right) > 0 ? -walker.right : walker.right;
    const Vec2 above = hit.point + gap * walker.up;
    const float run = gap / std::max(walker.tuning.max_rise(), least_rise);
    return !cast({{above - slop * inwards}}, (slop + run) * inwards);
  }

  /// Whether it is running off an edge with no ground within a step below. It should then fly off level.
  bool is_over_cliff(const Hit& hit) const {
    const float facing = glm::dot(hit.normal, walker.right);
    if (facing * walker.stride.pace <= 0 || glm::abs(facing) < square_sine) return false;
    const float out = glm::dot(center_of(piece) - hit.point, walker.right);
    const Vec2 start = hit.point + out * walker.right + gap * walker.up;
    const float depth = height + glm::abs(out) * walker.tuning.max_rise() + 2 * gap;
    const std::optional<Find> below = cast({{start}}, -depth * walker.up);
    return !below || !walker.is_walkable(below->normal);
  }

  /// Whether a hit is no more than `height` above what bore it before.
  bool is_within_step(const Hit& hit) const {
    const float feet = -piece.reach(-walker.up);
    const float risen = glm::dot(controller.world.body(walker.id).position() - walker.stride.start.position, walker.up);
    const float support = before.body ? std::max(feet, glm::dot(before.point, walker.up) + risen) : feet;
    return glm::dot(hit.point, walker.up) - support <= height + slop;
  }

  /// The ground at a hit, if it is any.
  std::optional<Ground> ground_at(const Find& hit) const {
    const bool is_steep = !walker.is_walkable(hit.normal);
    if (is_steep && (!is_edge(hit) || !is_within_step(hit))) return std::nullopt;
    Ground ground{.body = hit.body,
                  .shape = hit.shape,
                  .image = hit.image,
                  .normal = is_steep ? walker.up : hit.normal,
                  .point = hit.point,
                  .belt = hit.shape == before.shape ? before.belt : 0,
                  .edge = is_steep ? hit.normal : Vec2{0, 0}};
    ground.velocity = controller.velocity_of(walker, ground);
    return ground;
  }

  /// Moves it on to ground.
  void settle(const Ground& ground, Vec2 shift) const {
    const Body body = controller.world.body(walker.id);
    if (glm::length(shift) > slop / 2) body.nudge({body.position() + shift, body.angle()});
    walker.ground = ground;
  }

  /// Turns its velocity along its ground. Unless it is at a wall, it has lost no speed to the bump.
  void follow(bool is_walled) const {
    const Body body = controller.world.body(walker.id);
    const Ground& ground = walker.ground;
    const Vec2 relative = body.velocity() - ground.velocity;
    const Vec2 forward = walker.rightwards(ground.normal);
    float pace = glm::dot(relative, forward);
    const bool is_same_frame = glm::distance(ground.velocity, walker.carried) < controller.launch_speed();
    if (is_walled || !before) pace = glm::dot(relative, walker.right) / glm::dot(forward, walker.right);
    if (!is_walled && is_same_frame && (walker.stride.pace - pace) * walker.stride.heading > 0)
      pace = walker.stride.pace;
    body.set_velocity(ground.velocity + pace * forward);
  }
};

}  // namespace

std::optional<Find> Controller::cast(const Walker& walker, const Convex& piece, Vec2 move, bool skips_crates) {
  const auto cast_as = [&](ShapeId shape, const Transform& map) {
    const Vec2 start = map * piece.points[0];
    const Vec2 way = map.rotation * move;
    if (piece.count == 1 && piece.radius == 0) return world.cast_ray({start, start + way}, {.as = shape});
    const ShapeCast slide{piece.transformed(map), way};
    const auto is_crate = [&](const Hit& hit) {
      return glm::dot(hit.normal, map.rotation * walker.up) < beside_sine && is_loose(hit.body);
    };
    const std::optional<Hit> nearest = world.cast_shape(slide, {.as = shape});
    if (!nearest || !skips_crates || !is_crate(*nearest)) return nearest;
    world.cast_shape_all(slide, hits, {.as = shape});
    const auto next = std::ranges::find_if_not(hits, is_crate);
    return next == hits.end() ? std::nullopt : std::optional(*next);
  };
  std::optional<Find> first;
  if (const std::optional<Hit> hit = cast_as(walker.shape, {})) first = Find{*hit};
  const ShapeId image_shape = world.contains(walker.image) ? solid_shape(walker.image) : ShapeId{};
  if (!image_shape) return first;
  const Transform map = to_image(walker, walker.image);
  std::optional<Hit> hit = cast_as(image_shape, map);
  if (!hit || (first && (first->started_inside || (first->fraction <= hit->fraction && !hit->started_inside))))
    return first;
  hit->point = map.inverse() * hit->point;
  hit->normal = map.rotation.inverse() * hit->normal;
  return Find{*hit, walker.image};
}

bool Controller::keep_to_ground(Walker& walker, const Ground& before, float drop) {
  const Probe probe{*this, walker, before, walker.tuning.step_height, true};
  const bool is_on_edge = before.edge != Vec2{0, 0};
  const std::optional<Find> hit = is_on_edge ? std::nullopt : probe.cast(probe.piece, -drop * walker.up);
  std::optional<Landing> landing;
  if (is_on_edge || (hit && hit->started_inside)) {
    // It has walked level into the edge that it is on, or sped up into a step.
    landing = probe.lower_from_above({0, 0}, drop);
  } else if (hit) {
    landing = {*hit, -hit->fraction * drop * walker.up};
  }
  if (!landing || (glm::dot(landing->shift, walker.up) < -world.slop() && probe.is_over_cliff(landing->hit)))
    return false;
  const std::optional<Ground> ground = probe.ground_at(landing->hit);
  if (!ground) return false;
  // A landing that bounced is left to bounce.
  const float lift = glm::dot(world.body(walker.id).velocity() - ground->velocity, ground->normal);
  if (before.normal == Vec2{0, 0} && lift > launch_speed()) return false;
  probe.settle(*ground, landing->shift);
  if (before) probe.follow(walker.walls[0] || walker.walls[1]);
  return true;
}

bool Controller::step_up(Walker& walker, const Ground& before, float forward, float height) {
  const Probe probe{*this, walker, before, height, false};
  // No farther than its own half width, so that it cannot skip a thin wall.
  const float half_width = extent(probe.piece, walker.right) / 2;
  const Vec2 ahead = glm::sign(walker.stride.heading) * walker.right;
  Vec2 aside = std::min(forward, half_width) * ahead;
  // A wall at the top of a ramp leaves it the ramp's rising speed, so the step may be below it by now.
  const float risen = glm::dot(world.body(walker.id).position() - walker.stride.start.position, walker.up);
  const float drop = std::max(risen, 0.f) + touch_gap();
  std::optional<Landing> landing = probe.lower_from_above(aside, drop);
  if (!landing || !probe.is_within_step(landing->hit)) return false;
  // A corner that its toe only skims makes no contact, so it goes a little further if the step does.
  if (probe.piece.reach(ahead) + glm::dot(aside - landing->hit.point, ahead) < touch_gap()) {
    const std::optional<Landing> further = probe.lower_from_above(aside + touch_gap() * ahead, drop);
    if (further && probe.is_within_step(further->hit)) {
      landing = further;
      aside += touch_gap() * ahead;
    }
  }
  // The way there must be free just above it. The step may be level, as where a ramp meets the block that it leans on.
  const float rise = std::max(glm::dot(landing->shift, walker.up), 0.f) + world.slop();
  const std::optional<Find> wall = probe.cast(probe.piece.transformed({rise * walker.up}), aside);
  // Beyond a portal, a sill's top is found only once its middle is over it, so it must go on without seeing that.
  if (wall && !wall->image) return false;
  const std::optional<Ground> ground = probe.ground_at(landing->hit);
  if (!ground) return false;
  probe.settle(*ground, landing->shift);
  probe.follow(false);
  walker.walls = {};
  return true;
}

}  // namespace ledge::character
