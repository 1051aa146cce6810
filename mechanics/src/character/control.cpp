// Before the step: what the player's input does to a character's velocity.
#include "character/walker.hpp"

#include <algorithm>
#include <cmath>

namespace ledge::character {
namespace {

// Whether a timer is within its allowance, whatever rounding the steps added up to.
bool in_time(float elapsed, float allowance, float dt) { return elapsed <= allowance + dt / 100; }

// Makes the jump that was asked for, if it may. `pull` is the gravity that the jump must overcome.
void try_jump(World& world, Walker& walker, Vec2& velocity, float pull, float dt) {
  const Tuning& tuning = walker.tuning;
  const bool from_ground = in_time(walker.since_ground, tuning.coyote_time, dt);
  const bool from_wall = !from_ground && tuning.wall_jump && in_time(walker.since_wall, tuning.coyote_time, dt);
  if (from_wall) {
    walker.carried = walker.last_wall.velocity;
    walker.own_speed = glm::dot(walker.last_wall.normal, walker.right) > 0 ? tuning.speed : -tuning.speed;
    velocity += (walker.own_speed - glm::dot(velocity - walker.carried, walker.right)) * walker.right;
  } else if (!from_ground) {
    if (walker.air_jumps_used >= tuning.air_jumps) return;
    ++walker.air_jumps_used;
    walker.carried -= glm::dot(walker.carried, walker.up) * walker.up;
  }
  const float gain = std::sqrt(2 * pull * tuning.jump_height) - glm::dot(velocity - walker.carried, walker.up);
  const Vec2 kick = std::max(gain, 0.f) * walker.up;
  velocity += kick;
  if (world.contains(walker.ground.body) && world.body(walker.ground.body).type() == BodyType::dynamic) {
    // The ground recoils, but never faster than the jump: a pebble is not shot through the floor.
    const Body ground = world.body(walker.ground.body);
    const float mass = std::min(ground.mass().mass, world.body(walker.id).mass().mass);
    if (ground.source() == ground.id() && !walker.ground.image) ground.apply_impulse(-mass * kick, walker.ground.point);
  }
  walker.ground = {};
  walker.since_press = walker.since_ground = walker.since_wall = unlimited;
  walker.jumped = walker.rising = 1;
}

// Steers across `up`. Letting go brakes only the speed that it ran up itself, so a throw or a fling carries on.
void steer_in_air(Walker& walker, Vec2& velocity, float dt) {
  const Tuning& tuning = walker.tuning;
  const float speed = glm::dot(velocity - walker.carried, walker.right);
  const float own = glm::clamp(walker.own_speed, std::min(speed, 0.f), std::max(speed, 0.f));
  const float wanted = walker.input * tuning.speed;
  const bool is_ahead = wanted * (speed - wanted) >= 0;
  const float braking = glm::abs(own) > glm::abs(wanted) ? wanted - own : 0;
  const float most = tuning.air_control * tuning.acceleration() * dt;
  float change = glm::clamp(is_ahead ? braking : wanted - speed, -most, most);
  // Pushing into a steep slope would climb it.
  const Wall wall = walker.wall_ahead();
  if (glm::dot(wall.normal, walker.up) > 0.01f && change * walker.input > 0) change = 0;
  velocity += change * walker.right;
  walker.own_speed = own + change;
}

// Keeps the speed of its fall, relative to `frame`, within `limit` at the end of the step.
void limit_fall(const Walker& walker, Vec2& velocity, Vec2 frame, float limit, float gained) {
  if (limit == unlimited) return;
  const float excess = gained - glm::dot(velocity - frame, walker.up) - limit;
  // Start the step no higher than level, or a slow slide would climb.
  if (excess > 0) velocity += (excess - std::max(gained / 2 - limit, 0.f)) * walker.up;
}

}  // namespace

void Crowd::orient(Walker& walker) const {
  const Tuning& tuning = walker.tuning;
  const Vec2 wanted = tuning.has_up ? tuning.up : -world.body(walker.id).gravity_scale() * world.gravity();
  const float length = glm::length(wanted);
  if (length > 1e-12f && is_finite(length) && wanted / length != walker.up) {
    const Vec2 up = wanted / length;
    walker.upright = wrap_angle(walker.upright + angle_of({glm::dot(walker.up, up), cross(walker.up, up)}));
    walker.up = up;
  }
  const Vec2 across = along(walker.up);
  walker.right = glm::dot(across, tuning.right) < -1e-4f * glm::length(tuning.right) ? -across : across;
}

Vec2 Crowd::velocity_of(const Walker& walker, const Ground& ground) const {
  if (!world.contains(ground.body) || (ground.image && !world.contains(ground.image))) return ground.velocity;
  const ConstBody body = world.body(ground.body);
  const Vec2 belt = ground.belt * along(ground.normal);
  if (!ground.image) return body.velocity_at(ground.point) + belt;
  const Transform map = to_image(walker, ground.image);
  const Vec2 relative = body.velocity_at(map * ground.point) - world.body(ground.image).velocity();
  return world.body(walker.id).velocity() + map.rotation.inverse() * relative + belt;
}

void Crowd::steer(Walker& walker, float dt) {
  const Body body = world.body(walker.id);
  const Tuning& tuning = walker.tuning;
  if (!world.contains(walker.shape)) {
    // The game has swapped its shape, as for a crouch.
    walker.shape = solid_shape(walker.id);
    if (!walker.shape) return;
    world.shape(walker.shape).set_hooked(module, true);
  }
  orient(walker);
  if (body.angle() != walker.upright) straighten(walker, dt);

  const Vec2 gravity = body.gravity_scale() * world.gravity();
  const float pull = -glm::dot(gravity, walker.up);
  const Vec2 initial = body.velocity();
  Vec2 velocity = initial;
  if (walker.ground) {
    walker.carried = velocity_of(walker, walker.ground);
    const Vec2 relative = velocity - walker.carried;
    walker.own_speed = glm::dot(relative, walker.right);
    walker.pace = glm::dot(relative, walker.rightwards(walker.ground.normal));
    if (glm::dot(relative, walker.ground.normal) > launch_speed()) {
      walker.ground = {};
      walker.own_speed = walker.input * tuning.speed;
    }
  }
  if (in_time(walker.since_press, tuning.jump_buffer, dt)) {
    // Without gravity it leaves at the speed that it would on Earth.
    try_jump(world, walker, velocity, pull > 0 ? pull : 10 * world.units_per_meter(), dt);
  } else {
    walker.since_press = unlimited;
  }
  if (walker.rising) {
    const float rise = glm::dot(velocity - walker.carried, walker.up);
    if (rise > 0 && walker.released) velocity -= (1 - tuning.jump_cut) * rise * walker.up;
    if (rise <= 0 || walker.released) walker.rising = 0;
  }
  if (!walker.ground) {
    steer_in_air(walker, velocity, dt);
    limit_fall(walker, velocity, {0, 0}, tuning.max_fall_speed, pull * dt);
    if (const Wall wall = walker.wall_ahead())
      limit_fall(walker, velocity, wall.velocity, tuning.wall_slide_speed, pull * dt);
  }
  if (velocity != initial) {
    body.set_velocity(velocity);
  } else if (walker.input != 0) {
    body.wake();
  }

  const float mass = body.mass().mass;
  walker.start = body.pose();
  walker.grip = mass * tuning.acceleration();
  walker.weight = mass * gravity;
  walker.stepping = 1;
}

}  // namespace ledge::character
