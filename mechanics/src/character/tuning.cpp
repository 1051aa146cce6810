// A character's settings: their defaults and their ranges.
#include "character/tuning.hpp"

#include "common/check.hpp"

namespace ledge::character {
namespace {

constexpr float shortest_acceleration = 1e-3f;  // Seconds. It is instant at any usual step, and keeps forces finite.
constexpr float steepest_slope = 1.5f;          // Radians. Nearer to upright, the rise of a run grows without bound.
constexpr float steepest_cosine = 0.07f;        // Of that, rounded down.

}  // namespace

Tuning Tuning::of(const CharacterDef& def, float meter) {
  const float run = def.speed.value_or(default_speed * meter);
  return {.speed = run,
          .acceleration_time = def.acceleration_time,
          .air_control = def.air_control,
          .max_slope = def.max_slope,
          .step_height = def.step_height.value_or(0.3f * meter),
          .jump_height = def.jump_height.value_or(2 * meter),
          .jump_cut = def.jump_cut,
          .coyote_time = def.coyote_time,
          .jump_buffer = def.jump_buffer,
          .max_fall_speed = def.max_fall_speed,
          .wall_slide_speed = def.wall_slide_speed,
          .air_jumps = def.air_jumps,
          .wall_jump = def.wall_jump ? 1U : 0U,
          .has_up = def.up ? 1U : 0U,
          .up = def.up.value_or(Vec2{0, 1}),
          .right = def.right,
          .steepest = within(def.max_slope, 0, pi) ? Rotation::of(def.max_slope) : Rotation{},
          .corner_slip = def.corner_slip.value_or(0.25f * meter),
          .ledge_nudge = def.ledge_nudge.value_or(0.25f * meter),
          .wall_jump_reach = def.wall_jump_reach.value_or(0.2f * meter),
          .platform_memory = def.platform_memory,
          .climb_speed = def.climb_speed.value_or(run / 2),
          .swim_speed = def.swim_speed.value_or(run / 2),
          .max_push_force = def.max_push_force,
          .pushes_characters = def.pushes_characters ? 1U : 0U};
}

CharacterDef Tuning::def() const {
  return {.speed = speed,
          .acceleration_time = acceleration_time,
          .air_control = air_control,
          .max_slope = max_slope,
          .step_height = step_height,
          .jump_height = jump_height,
          .jump_cut = jump_cut,
          .coyote_time = coyote_time,
          .jump_buffer = jump_buffer,
          .air_jumps = air_jumps,
          .max_fall_speed = max_fall_speed,
          .wall_slide_speed = wall_slide_speed,
          .wall_jump = wall_jump != 0,
          .up = has_up ? std::optional(up) : std::nullopt,
          .right = right,
          .corner_slip = corner_slip,
          .ledge_nudge = ledge_nudge,
          .wall_jump_reach = wall_jump_reach,
          .platform_memory = platform_memory,
          .climb_speed = climb_speed,
          .swim_speed = swim_speed,
          .max_push_force = max_push_force,
          .pushes_characters = pushes_characters != 0};
}

std::string_view Tuning::fault(float meter) const {
  const auto is_direction = [](Vec2 v) { return within(v, limits::magnitude) && glm::length(v) > shortest_direction; };
  const float far = limits::coordinate * meter;
  const float fast = limits::speed * meter;
  if (!within(speed, 0, fast)) return "speed is negative, not finite or past the limit";
  if (!within(acceleration_time, shortest_acceleration, limits::magnitude))
    return "acceleration_time is under 1 ms or not finite";
  if (!within(air_control, 0, 1)) return "air_control is not from 0 to 1";
  if (!within(max_slope, 0, steepest_slope) || !within(steepest.cos, steepest_cosine, 1) ||
      !within(steepest.sin, 0, 1)) {
    return "max_slope is not from 0 to 1.5 radians";
  }
  if (!within(step_height, 0, far)) return "step_height is negative, not finite or past the limit";
  if (!within(jump_height, 0, far)) return "jump_height is negative, not finite or past the limit";
  if (!within(jump_cut, 0, 1)) return "jump_cut is not from 0 to 1";
  if (!within(coyote_time, 0, limits::magnitude)) return "coyote_time is negative or not finite";
  if (!within(jump_buffer, 0, limits::magnitude)) return "jump_buffer is negative or not finite";
  if (air_jumps < 0) return "air_jumps is negative";
  if (!within(max_fall_speed, 0, unlimited)) return "max_fall_speed is negative or not finite";
  if (!within(wall_slide_speed, 0, unlimited)) return "wall_slide_speed is negative or not finite";
  if (!is_direction(up)) return "up is zero or not finite";
  if (!is_direction(right)) return "right is zero or not finite";
  if (!within(corner_slip, 0, far)) return "corner_slip is negative, not finite or past the limit";
  if (!within(ledge_nudge, 0, far)) return "ledge_nudge is negative, not finite or past the limit";
  if (!within(wall_jump_reach, 0, far)) return "wall_jump_reach is negative, not finite or past the limit";
  if (!within(platform_memory, 0, limits::magnitude)) return "platform_memory is negative or not finite";
  if (!within(climb_speed, 0, fast)) return "climb_speed is negative, not finite or past the limit";
  if (!within(swim_speed, 0, fast)) return "swim_speed is negative, not finite or past the limit";
  if (!within(max_push_force, 0, unlimited)) return "max_push_force is negative or not finite";
  return {};
}

}  // namespace ledge::character
