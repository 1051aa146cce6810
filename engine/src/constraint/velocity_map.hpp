// How an image's motion follows from its source's during a step.
#pragma once

#include "model/images.hpp"

namespace ledge {

struct VelocityMap {
  Rotation rotation;
  Vec2 drift{0, 0};
  float spin = 0;
  bool identity = true;  // The body is no image.

  static VelocityMap of(const Bodies& bodies, u32 body) {
    const BodyInfo& info = bodies.info[body];
    if (info.source == 0) return {};
    const Motion::Speed& image = bodies.motion[body].speed;
    const Motion::Speed& source = bodies.motion[info.source].speed;
    const Rotation rotation = Rotation::of(turn_of(bodies.images[info.image_index].map));
    return {rotation, image.velocity - rotation * source.velocity, image.spin - source.spin, false};
  }

  // A velocity, or with `seconds` a displacement, as the image has it.
  Record operator()(Record value, float seconds = 1) const {
    if (identity) return value;
    const Vec2 linear = rotation * Vec2{value.x, value.y} + seconds * drift;
    return {linear.x, linear.y, value.z + seconds * spin, value.w};
  }
};

}  // namespace ledge
