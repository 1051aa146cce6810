// The engine's own trigonometry: the C library's differs between platforms.
#if defined(LEDGE_SIMD_ANGLES) == defined(HWY_TARGET_TOGGLE)
#ifdef LEDGE_SIMD_ANGLES
#undef LEDGE_SIMD_ANGLES
#else
#define LEDGE_SIMD_ANGLES
#endif

#include <ledge/math.hpp>

#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ledge::HWY_NAMESPACE {

// `angle - quarters * pi / 2`. The constant is split (Cody and Waite) so that the first product is exact.
HWY_INLINE Lanes less_quarter_turns(Lanes angle, Lanes quarters) {
  return (angle - quarters * 1.5703125f) - quarters * 4.8382679e-4f;
}

// Into [-pi, pi].
HWY_INLINE Lanes wrap(Lanes angle) {
  const Lanes wrapped = less_quarter_turns(angle, 4.f * nearest_whole(angle * (0.5f / pi)));
  return select(abs(angle) <= pi, angle, clamp(wrapped, -pi, pi));
}

// The cosine and sine of an angle within [-pi, pi], by Taylor series about the nearest quarter turn.
HWY_INLINE Vectors turn_by(Lanes angle) {
  const Lanes quarters = nearest_whole(angle * (2 / pi));
  const Lanes x = less_quarter_turns(angle, quarters);
  const Lanes xx = x * x;
  const Lanes sine = x + x * xx * (-1.f / 6 + xx * (1.f / 120 + xx * (-1.f / 5040 + xx * (1.f / 362880))));
  const Lanes cosine = 1.f + xx * (-0.5f + xx * (1.f / 24 + xx * (-1.f / 720 + xx * (1.f / 40320))));
  const Lanes count = abs(quarters);
  return rotate({1.f - count, quarters * (2.f - count)}, {cosine, sine});
}

// The same for the angle that a body turns within one step, for a third of the work. The result has unit length;
// its angle is off by 1e-4 at 0.8 radians.
HWY_INLINE Vectors small_turn_by(Lanes angle) {
  const Lanes xx = angle * angle;
  const Lanes tan_half = angle * (0.5f + xx * (1.f / 24 + xx * (1.f / 240)));
  const Lanes scale = 2.f / (1.f + tan_half * tan_half);
  return {scale - 1.f, scale * tan_half};
}

}  // namespace ledge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
