// A character's settings: their defaults and their ranges.
#include "character/walker.hpp"
#include "common/check.hpp"

namespace ledge::character {

Tuning Tuning::of(const CharacterDef& def, float meter) {
  return {.speed = def.speed.value_or(6 * meter),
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
          .steepest = within(def.max_slope, 0, pi) ? Rotation::of(def.max_slope) : Rotation{}};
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
          .right = right};
}

std::string_view Tuning::fault(float meter) const {
  const auto is_direction = [](Vec2 v) { return within(v, limits::magnitude) && glm::length(v) > 1e-12f; };
  const float far = limits::coordinate * meter;
  if (!within(speed, 0, limits::speed * meter)) return "speed is negative, not finite or past the limit";
  if (!within(acceleration_time, 1e-3f, limits::magnitude)) return "acceleration_time is under 1 ms or not finite";
  if (!within(air_control, 0, 1)) return "air_control is not from 0 to 1";
  if (!within(max_slope, 0, 1.5f) || !within(steepest.cos, 0.07f, 1.01f) || !within(steepest.sin, 0, 1)) {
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
  return {};
}

}  // namespace ledge::character
