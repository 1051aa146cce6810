// Jumps: from the ground, a ladder, a wall or the air, and cutting them short.
#include "character/controller.hpp"

#include <algorithm>
#include <cmath>

namespace ledge::character {
namespace {

constexpr float earth_gravity = 10;  // Metres per second squared: for a jump by one that has never felt any gravity.
// A platform that loses more than this share of its speed in one step has stopped. Easing takes far less.
constexpr float sudden_stop = 0.5f;

// The gravity that a jump must overcome. One without weight now, as in a dash, will have it back for most of the jump.
float pull_on(const Controller& controller, Walker& walker) {
  const float pull = -glm::dot(controller.world.body(walker.id).gravity(), walker.up);
  if (pull > 0) walker.jumping.pull = std::min(pull, unlimited);
  if (walker.jumping.pull > 0) return walker.jumping.pull;
  const float general = glm::length(controller.world.gravity());
  return general > 0 ? general : earth_gravity * controller.meter();
}

void push_off_wall(Walker& walker, const Wall& wall, Vec2& velocity) {
  walker.carried = wall.velocity;
  walker.own_speed = glm::dot(wall.normal, walker.right) > 0 ? walker.tuning.speed : -walker.tuning.speed;
  velocity += (walker.own_speed - glm::dot(velocity - walker.carried, walker.right)) * walker.right;
}

// Takes the speed of a platform that has just stopped, but none that would lower the jump.
void take_boost(Walker& walker, Vec2& velocity) {
  if (walker.jumping.since_boost == 0) return;
  Vec2 extra = walker.jumping.boost - walker.carried;
  extra -= std::min(glm::dot(extra, walker.up), 0.f) * walker.up;
  walker.carried += extra;
  velocity += extra;
}

// Finds what a jump can start from, and takes its velocity. False if there is nothing.
bool push_off(Controller& controller, Walker& walker, Vec2& velocity, float dt) {
  const Tuning& tuning = walker.tuning;
  Jumping& jumping = walker.jumping;
  if (in_time(jumping.since_ground, tuning.coyote_time, dt)) {
    take_boost(walker, velocity);
    return true;
  }
  if (!jumping.forced) {
    if (!walker.is_walking()) return false;
    if (tuning.wall_jump) {
      const bool has_touched = in_time(jumping.since_wall, tuning.coyote_time, dt);
      if (const Wall wall = has_touched ? walker.last_wall : controller.wall_in_reach(walker, velocity)) {
        push_off_wall(walker, wall, velocity);
        return true;
      }
    }
    if (jumping.air_jumps_used >= tuning.air_jumps) return false;
    ++jumping.air_jumps_used;
  }
  walker.carried -= glm::dot(walker.carried, walker.up) * walker.up;
  return true;
}

// The ground recoils, but never faster than the jump: a pebble is not shot through the floor.
void kick_ground(Controller& controller, const Walker& walker, Vec2 kick) {
  if (!controller.is_loose(walker.ground.body) || walker.ground.image) return;
  const Body ground = controller.world.body(walker.ground.body);
  if (ground.source() != ground.id() || !controller.is_in_place(walker.ground)) return;
  const float mass = std::min(ground.mass().mass, controller.world.body(walker.id).mass().mass);
  ground.apply_impulse(-mass * kick, walker.ground.point);
}

void leap(Controller& controller, Walker& walker, Vec2& velocity, float pull) {
  Jumping& jumping = walker.jumping;
  const float height = jumping.forced ? jumping.forced_height : walker.tuning.jump_height;
  // The strongest gravities overflow, and what a character keeps must stay finite.
  const float speed = std::min(std::sqrt(2 * (pull * height)), limits::magnitude);
  const float gain = speed - glm::dot(velocity - walker.carried, walker.up);
  // One that already rises faster was thrown, and a throw is not cut short.
  jumping.rising = gain >= 0 ? 1 : 0;
  jumping.rise = speed;
  const Vec2 kick = std::max(gain, 0.f) * walker.up;
  velocity += kick;
  kick_ground(controller, walker, kick);
  // It brakes no more of a dash than a run's worth, so holding on keeps the rest.
  if (walker.is_dashing()) walker.own_speed = glm::clamp(walker.own_speed, -walker.tuning.speed, walker.tuning.speed);
  walker.launched.hold_time = 0;
  const CharacterMode mode = walker.mode();
  // A swimmer that stands is on the bed of deep water, and only kicks off.
  const bool leaves_water = mode == CharacterMode::swim && !walker.mode_is_set && !walker.ground;
  if (mode == CharacterMode::climb || mode == CharacterMode::hang || leaves_water) {
    if (mode == CharacterMode::climb) walker.own_speed = glm::dot(velocity - walker.carried, walker.right);
    walker.enter(CharacterMode::walk);
  }
  walker.take_off();
  jumping.since_press = unlimited;
  walker.jumped = 1;
}

void cut_short(const Controller& controller, Walker& walker, Vec2& velocity) {
  Jumping& jumping = walker.jumping;
  const float rise = glm::dot(velocity - walker.carried, walker.up);
  // A jump only slows. If it has sped up, a spring or a blast has taken over.
  const bool is_over = rise <= 0 || rise - controller.launch_speed() > jumping.rise;
  if (!is_over && jumping.released) velocity -= (1 - walker.tuning.jump_cut) * rise * walker.up;
  if (is_over || jumping.released) jumping.rising = 0;
  jumping.rise = std::max(rise, 0.f);
}

}  // namespace

void Controller::remember_platform(Walker& walker, float dt) const {
  Jumping& jumping = walker.jumping;
  const BodyId under = walker.ground ? walker.ground.body : walker.hold;
  const bool is_platform = world.contains(under) && world.body(under).type() == BodyType::kinematic;
  const bool has_stopped = glm::length(walker.carried) < sudden_stop * glm::length(jumping.boost);
  const bool remembers = under ? is_platform && has_stopped : jumping.since_boost > 0;
  if (remembers && in_time(jumping.since_boost + dt, walker.tuning.platform_memory, dt)) {
    jumping.since_boost += dt;
  } else {
    jumping.boost = is_platform ? walker.carried : Vec2{0, 0};
    jumping.since_boost = 0;
  }
}

void Controller::jump(Walker& walker, Vec2& velocity, float dt) {
  Jumping& jumping = walker.jumping;
  const float pull = pull_on(*this, walker);
  if (!in_time(jumping.since_press, walker.tuning.jump_buffer, dt)) jumping.since_press = unlimited;
  const bool is_asked =
      jumping.since_press != unlimited && walker.launched.stun_time == 0 && walker.mode() != CharacterMode::fly;
  if ((is_asked || jumping.forced) && push_off(*this, walker, velocity, dt)) leap(*this, walker, velocity, pull);
  jumping.forced = 0;
  if (jumping.rising && !walker.is_dashing()) cut_short(*this, walker, velocity);
}

}  // namespace ledge::character
