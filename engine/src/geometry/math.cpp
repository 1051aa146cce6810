// One lane is all that this file needs, and plain code cannot inline a kernel that was built for NEON.
#undef HWY_COMPILE_ONLY_STATIC
#define HWY_COMPILE_ONLY_SCALAR

#include <ledge/float_mode.hpp>
#include <ledge/math.hpp>

#include <cmath>

#include "simd/angles-inl.hpp"

namespace ledge {

namespace lanes = HWY_NAMESPACE;

bool is_finite(float value) { return std::isfinite(value); }
bool is_finite(Vec2 v) { return std::isfinite(v.x) && std::isfinite(v.y); }

float wrap_angle(float angle) {
  if (std::abs(angle) <= pi) return angle;
  // The remainder is exact, so it is the same everywhere. Within three half turns it is one subtraction.
  constexpr double turn = 6.283185307179586;
  if (std::abs(angle) < 9) return static_cast<float>(angle - std::copysign(turn, angle));
  return static_cast<float>(std::remainder(double{angle}, turn));
}

Rotation Rotation::of(float angle) {
  const FloatMode mode(FloatMode::quick);
  const lanes::Vectors turn = lanes::turn_by(wrap_angle(angle));
  return {lanes::first_lane(turn.x), lanes::first_lane(turn.y)};
}

// Folds the direction to within a sixteenth of a turn of an axis or a diagonal, where a short series is enough.
float angle_of(Vec2 direction) {
  const Vec2 size = glm::abs(direction);
  const float longer = glm::max(size.x, size.y);
  if (longer == 0) return 0;
  const float slope = glm::min(size.x, size.y) / longer;
  const bool diagonal = slope > 0.41421356f;
  const float t = diagonal ? (slope - 1) / (slope + 1) : slope;
  float series = 0;
  for (const float term : {1.f / 15, 1.f / 13, 1.f / 11, 1.f / 9, 1.f / 7, 1.f / 5, 1.f / 3, 1.f}) {
    series = term - t * t * series;
  }
  float angle = t * series + (diagonal ? pi / 4 : 0);
  if (size.y > size.x) angle = pi / 2 - angle;
  if (direction.x < 0) angle = pi - angle;
  return direction.y < 0 ? -angle : angle;
}

}  // namespace ledge
