// A character's settings, and the thresholds that several of its stages share.
#pragma once

#include <ledge/mechanics/character.hpp>

#include <cstdint>
#include <string_view>

namespace ledge::character {

/// Metres per second. Leaving the ground faster than this is a throw: contacts that settle move a body more slowly.
inline constexpr float launch_speed_in_meters = 0.5f;
/// Slops. The engine keeps calling a contact touching up to this gap.
inline constexpr float touch_slops = 2;
/// Slops. A smaller move or difference in height is rounding.
inline constexpr float rounding_slops = 0.2f;
/// The sine within which a wall is upright or a floor is level. It is well above the noise in a normal.
inline constexpr float square_sine = 0.01f;
/// The sine of 30 degrees. A surface that overhangs by more is a ceiling, and no longer a wall to slide or jump on.
inline constexpr float ceiling_sine = 0.5f;
/// Keeps a slope of exactly `max_slope` walkable, whichever way its normal was rounded.
inline constexpr float slope_rounding = 1e-4f;
/// A vector any shorter has no direction: its square would be lost in a float.
inline constexpr float shortest_direction = 1e-12f;
/// Metres per second: the default `speed`, a run.
inline constexpr float default_speed = 6;

/// A `CharacterDef` with its defaults filled in.
struct Tuning {
  float speed, acceleration_time, air_control, max_slope, step_height;
  float jump_height, jump_cut, coyote_time, jump_buffer, max_fall_speed, wall_slide_speed;
  std::int32_t air_jumps;
  std::uint32_t wall_jump;
  std::uint32_t has_up;
  Vec2 up, right;
  Rotation steepest;  ///< Of `max_slope`.
  float corner_slip, ledge_nudge, wall_jump_reach, platform_memory, climb_speed, swim_speed, max_push_force;
  std::uint32_t pushes_characters;

  static Tuning of(const CharacterDef& def, float meter);
  CharacterDef def() const;
  /// What is wrong with it, or nothing.
  std::string_view fault(float meter) const;

  /// A character of no speed must still hold its place, so it brakes as one of the default speed does.
  float acceleration(float meter) const { return (speed > 0 ? speed : default_speed * meter) / acceleration_time; }
  /// The rise of the steepest ground over a run of one.
  float max_rise() const { return steepest.sin / steepest.cos; }
};

}  // namespace ledge::character
