// A character as release 0.1 saved it, byte for byte. These structs never change.
#pragma once

#include "character/walker.hpp"

#include <array>
#include <cstdint>

namespace ledge::character::version_1 {

using Pair = std::array<float, 2>;
using Handle = std::array<std::uint32_t, 2>;  ///< An index and a generation.

struct Walker {
  Handle id, shape;
  float speed, acceleration_time, air_control, max_slope, step_height;
  float jump_height, jump_cut, coyote_time, jump_buffer, max_fall_speed, wall_slide_speed;
  std::int32_t air_jumps;
  std::uint32_t wall_jump, has_up;
  Pair given_up, given_right, steepest;
  Pair up, right;
  float upright;
  std::uint32_t was_locked;

  float input, since_press, since_ground, since_wall;
  std::int32_t air_jumps_used;
  std::uint32_t released, rising;
  Pair carried;
  float own_speed;

  Handle ground_body, ground_shape, ground_image;
  Pair ground_normal, ground_point, ground_velocity;
  float ground_belt;
  Pair ground_edge;
  std::uint32_t ground_contacts;
  std::array<std::array<Pair, 2>, 3> walls;  ///< The normal and velocity of the left, the right and the last.
  std::uint32_t ceiling, jumped, landed;
  float step_wait;

  std::array<std::uint32_t, 32> scratch;  ///< What the last step worked out, which the next does not need.
};
static_assert(sizeof(Walker) == 416);

/// The same character today. It moves as it did: what it did not have, such as forgiveness, is off.
character::Walker upgrade(const Walker& old);

}  // namespace ledge::character::version_1
