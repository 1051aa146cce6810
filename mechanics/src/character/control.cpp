// Before the step: what the player's input and a launch do to a character's velocity.
#include "character/controller.hpp"

#include <algorithm>

namespace ledge::character {
namespace {

// Steers across `up`. Letting go brakes only the speed that it ran up itself, so a throw or a fling carries on.
void steer_in_air(Walker& walker, Vec2& velocity, float most) {
  const float speed = glm::dot(velocity - walker.carried, walker.right);
  const float own = glm::clamp(walker.own_speed, std::min(speed, 0.f), std::max(speed, 0.f));
  const float wanted = walker.stride.wanted;
  const bool is_ahead = wanted * (speed - wanted) >= 0;
  const float braking = glm::abs(own) > glm::abs(wanted) ? wanted - own : 0;
  float change = glm::clamp(is_ahead ? braking : wanted - speed, -most, most);
  // Pushing into a steep slope would climb it.
  if (glm::dot(walker.wall_ahead().normal, walker.up) > square_sine && change * wanted > 0) change = 0;
  velocity += change * walker.right;
  walker.own_speed = walker.is_walking() ? own + change : 0;
}

// Keeps the speed of its fall, relative to `frame`, within `limit` at the end of the step.
void limit_fall(const Walker& walker, Vec2& velocity, Vec2 frame, float limit, float gained) {
  if (limit >= unlimited) return;
  const float excess = gained - glm::dot(velocity - frame, walker.up) - limit;
  // Start the step no higher than level, or a slow slide would climb.
  if (excess > 0) velocity += (excess - std::max(gained / 2 - limit, 0.f)) * walker.up;
}

// Takes the velocity of its ground, and leaves that ground if something has thrown it since the last step.
void read_ground(const Controller& controller, Walker& walker, Vec2 velocity) {
  walker.carried = controller.velocity_of(walker, walker.ground);
  const Vec2 relative = velocity - walker.carried;
  // A slide on ice is not its own doing, so a hop does not brake it.
  walker.own_speed = controller.surface_of(walker.ground.shape).grip * glm::dot(relative, walker.right);
  if (glm::dot(relative, walker.ground.normal) <= controller.launch_speed()) return;
  walker.ground = {};
  walker.own_speed = walker.stick().x * walker.tuning.speed;
}

// Keeps the velocity of a launch: along the ground if it walks on any. Returns the acceleration that it cancels.
Vec2 dash(Walker& walker, Vec2& velocity, Vec2 gravity) {
  const Launched& launched = walker.launched;
  const float across = glm::dot(launched.velocity, walker.right);
  walker.stride.heading = glm::abs(across) > square_sine * glm::length(launched.velocity) ? glm::sign(across) : 0;
  walker.stride.wanted = across;
  walker.own_speed = launched.brakes ? across : 0;
  if (walker.ground && walker.has_feet() && glm::dot(launched.velocity, walker.up) <= square_sine * glm::abs(across)) {
    velocity = walker.carried + across * walker.rightwards(walker.ground.normal);
    return {0, 0};
  }
  velocity = walker.carried + launched.velocity;
  return gravity;
}

void fall(const Controller& controller, Walker& walker, Vec2& velocity, Vec2 gravity, float dt) {
  const Tuning& tuning = walker.tuning;
  steer_in_air(walker, velocity, tuning.air_control * tuning.acceleration(controller.meter()) * dt);
  if (!walker.is_walking()) return;
  const float gained = -glm::dot(gravity, walker.up) * dt;
  limit_fall(walker, velocity, {0, 0}, tuning.max_fall_speed, gained);
  const Wall wall = walker.wall_ahead();
  if (!wall || tuning.wall_slide_speed == unlimited) return;
  const float grip = controller.surface_of(wall.shape).grip;
  if (grip > 0) limit_fall(walker, velocity, wall.velocity, tuning.wall_slide_speed / grip, gained);
}

// A wall that leans away from its ground turns the push of its feet into lift. Half its weight must stay on them.
void limit_lift(const Controller& controller, Walker& walker, Vec2 gravity) {
  const Vec2 wall = walker.wall_ahead().normal;
  const Vec2 ground = walker.ground.normal;
  const float lift = glm::dot(wall, ground);
  if (lift <= square_sine) return;
  const float load = controller.world.body(walker.id).mass().mass * glm::abs(glm::dot(gravity, ground));
  if (load > 0) walker.stride.max_force = load / 2 * glm::abs(cross(wall, ground)) / lift;
}

// Takes it round the corners in its way: those of ceilings, and without feet those on the axis that it mostly moves on.
void slip_round_corners(Controller& controller, const Walker& walker, Vec2 velocity, float dt) {
  const Vec2 own = velocity - walker.carried;
  const float rise = glm::dot(own, walker.up);
  const float run = glm::dot(own, walker.right);
  // Even with no forgiveness, a corner that it only grazes must not stop it.
  float reach = std::max(walker.tuning.corner_slip, controller.touch_gap());
  Vec2 ahead = walker.up;
  if (walker.has_feet() && (walker.ground || !walker.is_dashing())) {
    if (walker.ground || (rise <= 0 && glm::dot(velocity, walker.up) <= 0)) return;
  } else {
    if (glm::length(own) * dt < controller.rounding()) return;
    // A diagonal counts as upright, whichever way it was rounded.
    ahead = glm::abs(rise) >= (1 - square_sine) * glm::abs(run) ? glm::sign(rise) * walker.up
                                                                : glm::sign(run) * walker.right;
    // It holds a ladder by its middle, so half of it may be beside the hatch that the ladder goes through.
    if (walker.mode() == CharacterMode::climb && !walker.mode_is_set && glm::abs(rise) >= glm::abs(run))
      reach = std::max(reach, extent(controller.piece_of(walker), walker.right) / 2 + controller.touch_gap());
  }
  controller.slip(walker, ahead, dt * velocity, reach);
}

}  // namespace

bool Controller::is_in_place(const Ground& ground) const {
  const Aabb bounds = world.body(ground.body).bounds().grown(2 * touch_gap());
  return bounds.overlaps({ground.point, ground.point});
}

Vec2 Controller::velocity_of(const Walker& walker, const Ground& ground) const {
  if (!world.contains(ground.body) || (ground.image && !world.contains(ground.image))) return ground.velocity;
  const ConstBody body = world.body(ground.body);
  const Transform map = ground.image ? to_image(walker, ground.image) : Transform{};
  const Vec2 point = map * ground.point;
  // Far from a spinning body, its velocity at a point is huge and means nothing.
  if (body.angular_velocity() != 0 && !is_in_place({.body = ground.body, .point = point})) return ground.velocity;
  const Vec2 belt = ground.belt * along(ground.normal);
  if (!ground.image) return body.velocity_at(point) + belt;
  const Vec2 relative = body.velocity_at(point) - world.body(ground.image).velocity();
  return world.body(walker.id).velocity() + map.rotation.inverse() * relative + belt;
}

void Controller::launch(Walker& walker, const Launch& launch) {
  if (walker.mode() == CharacterMode::climb) walker.enter(CharacterMode::walk);
  walker.carried = walker.ground ? velocity_of(walker, walker.ground) : Vec2{0, 0};
  walker.launched = {launch.velocity, launch.hold_time, launch.end_share, launch.stun_time, launch.brakes ? 1U : 0U};
  walker.own_speed = launch.brakes ? glm::dot(launch.velocity, walker.right) : 0;
  walker.jumping.rising = launch.cuttable ? 1 : 0;
  walker.jumping.rise = walker.jumping.since_press = unlimited;
  walker.jumping.forced = 0;
  Vec2 velocity = launch.velocity;
  if (glm::dot(velocity, walker.up) > square_sine * glm::length(velocity)) {
    walker.take_off();
  } else if (walker.ground && walker.has_feet()) {
    velocity = glm::dot(velocity, walker.right) * walker.rightwards(walker.ground.normal);
  }
  world.body(walker.id).set_velocity(walker.carried + velocity);
  world.body(walker.id).wake();
}

void Controller::begin_stride(Walker& walker) const {
  const ConstBody body = world.body(walker.id);
  Stride& stride = walker.stride;
  stride.begun = 1;
  stride.start = body.pose();
  stride.velocity = body.velocity();
  stride.gravity = body.gravity();
  stride.mass = body.mass().mass;
  const Vec2 forward = walker.ground ? walker.rightwards(walker.ground.normal) : walker.right;
  stride.pace = glm::dot(stride.velocity - walker.carried, forward);
}

void Controller::steer(Walker& walker, float dt) {
  if (!find_shape(walker)) return;
  const Body body = world.body(walker.id);
  orient(walker);
  if (is_passive(walker)) {
    walker.jumping.since_press = unlimited;
    walker.jumping.forced = 0;
    return begin_stride(walker);
  }
  // A top-down game turns its character to face where it likes.
  if (walker.mode() != CharacterMode::fly && body.angle() != walker.upright) straighten(walker, dt);

  const Vec2 gravity = body.gravity();
  const Vec2 initial = body.velocity();
  Vec2 velocity = initial;
  if (walker.ground && walker.mode() != CharacterMode::climb) read_ground(*this, walker, velocity);
  remember_platform(walker, dt);
  choose_mode(walker, velocity);
  jump(walker, velocity, dt);

  Stride& stride = walker.stride;
  stride.heading = walker.stick().x;
  stride.wanted = stride.heading * walker.tuning.speed;
  stride.coasts = walker.launched.stun_time > 0 && !walker.launched.brakes && !walker.is_dashing() ? 1 : 0;
  Vec2 cancelled{0, 0};
  if (walker.is_dashing()) {
    cancelled = dash(walker, velocity, gravity);
  } else if (!walker.has_feet()) {
    cancelled = steer_freely(walker, velocity, dt);
  } else if (!walker.ground) {
    fall(*this, walker, velocity, gravity, dt);
  } else {
    limit_lift(*this, walker, gravity);
  }
  limit_push(walker, velocity, dt);
  slip_round_corners(*this, walker, velocity, dt);

  if (velocity != initial) {
    body.set_velocity(velocity);
  } else if (stride.heading != 0) {
    body.wake();
  }
  begin_stride(walker);
  if (cancelled != Vec2{0, 0}) {
    body.apply_force(-stride.mass * cancelled);
    stride.gravity = {0, 0};
  }
}

}  // namespace ledge::character
