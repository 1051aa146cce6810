// Numbers and vectors in lanes, compiled once for each instruction set.
// Only exactly rounded operations are offered, so every instruction set computes the same values.
#if defined(LEDGE_SIMD_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef LEDGE_SIMD_LANES
#undef LEDGE_SIMD_LANES
#else
#define LEDGE_SIMD_LANES
#endif

#include "simd/target.hpp"

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <array>
#include <bit>

HWY_BEFORE_NAMESPACE();
namespace ledge::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, max_lanes>;
using Words = hn::RebindToUnsigned<Floats>;

inline constexpr u32 lane_count = hn::MaxLanes(Floats());

// One float for each lane.
struct Lanes {
  hn::Vec<Floats> raw;

  Lanes() = default;
  HWY_INLINE Lanes(hn::Vec<Floats> value) : raw(value) {}           // NOLINT(google-explicit-constructor)
  HWY_INLINE Lanes(float value) : raw(hn::Set(Floats(), value)) {}  // NOLINT(google-explicit-constructor)
};

// One truth for each lane.
struct Mask {
  hn::Mask<Floats> raw;

  Mask() = default;  // Declared here so that it has this target's instructions, which NEON's mask needs.
  HWY_INLINE Mask(hn::Mask<Floats> value) : raw(value) {}  // NOLINT(google-explicit-constructor)
};

HWY_INLINE Lanes operator+(Lanes a, Lanes b) { return hn::Add(a.raw, b.raw); }
HWY_INLINE Lanes operator-(Lanes a, Lanes b) { return hn::Sub(a.raw, b.raw); }
HWY_INLINE Lanes operator*(Lanes a, Lanes b) { return hn::Mul(a.raw, b.raw); }
HWY_INLINE Lanes operator/(Lanes a, Lanes b) { return hn::Div(a.raw, b.raw); }
HWY_INLINE Lanes operator-(Lanes a) { return hn::Neg(a.raw); }
HWY_INLINE void operator+=(Lanes& a, Lanes b) { a = a + b; }
HWY_INLINE void operator-=(Lanes& a, Lanes b) { a = a - b; }
HWY_INLINE Lanes min(Lanes a, Lanes b) { return hn::Min(a.raw, b.raw); }
HWY_INLINE Lanes max(Lanes a, Lanes b) { return hn::Max(a.raw, b.raw); }
HWY_INLINE Lanes clamp(Lanes value, Lanes lower, Lanes upper) { return min(max(value, lower), upper); }
HWY_INLINE Lanes abs(Lanes a) { return hn::Abs(a.raw); }
HWY_INLINE Lanes sqrt(Lanes a) { return hn::Sqrt(a.raw); }

HWY_INLINE Mask operator<(Lanes a, Lanes b) { return {hn::Lt(a.raw, b.raw)}; }
HWY_INLINE Mask operator>(Lanes a, Lanes b) { return b < a; }
HWY_INLINE Mask operator<=(Lanes a, Lanes b) { return {hn::Le(a.raw, b.raw)}; }
HWY_INLINE Mask operator>=(Lanes a, Lanes b) { return b <= a; }
HWY_INLINE Mask equal(Lanes a, Lanes b) { return {hn::Eq(a.raw, b.raw)}; }
HWY_INLINE Mask operator&(Mask a, Mask b) { return {hn::And(a.raw, b.raw)}; }
HWY_INLINE Mask operator|(Mask a, Mask b) { return {hn::Or(a.raw, b.raw)}; }
HWY_INLINE Mask operator^(Mask a, Mask b) { return {hn::Xor(a.raw, b.raw)}; }
HWY_INLINE Mask operator!(Mask a) { return {hn::Not(a.raw)}; }
HWY_INLINE Lanes select(Mask mask, Lanes yes, Lanes no) { return hn::IfThenElse(mask.raw, yes.raw, no.raw); }
HWY_INLINE Lanes only_if(Mask mask, Lanes yes) { return hn::IfThenElseZero(mask.raw, yes.raw); }

// Bit i is lane i.
HWY_INLINE u32 bits_of(Mask mask) {
  u8 bytes[8] = {};
  hn::StoreMaskBits(Floats(), mask.raw, bytes);
  return lane_count > 8 ? std::bit_cast<u16>(std::array{bytes[0], bytes[1]}) : bytes[0];
}

HWY_INLINE Lanes load(const float* from) { return hn::LoadU(Floats(), from); }
HWY_INLINE void store(Lanes value, float* to) { hn::StoreU(value.raw, Floats(), to); }

HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(Floats(), mask.raw); }
HWY_INLINE float first_lane(Lanes value) { return hn::GetLane(value.raw); }
HWY_INLINE float least(Lanes value) { return hn::GetLane(hn::MinOfLanes(Floats(), value.raw)); }
HWY_INLINE float greatest(Lanes value) { return hn::GetLane(hn::MaxOfLanes(Floats(), value.raw)); }

// The bits of the first `count` lanes.
HWY_INLINE u32 first_bits(u32 count) { return (u32{1} << (count < lane_count ? count : lane_count)) - 1; }

// For lanes that hold integer flags: whether any of `flags` is set.
HWY_INLINE Mask has_flag(Lanes words, u32 flags) {
  const auto shared = hn::And(hn::BitCast(Words(), words.raw), hn::Set(Words(), flags));
  return !Mask{hn::RebindMask(Floats(), hn::Eq(shared, hn::Zero(Words())))};
}

// 1 / value, or zero for zero: the effective mass of a row that nothing can move.
HWY_INLINE Lanes inverse_or_zero(Lanes value) { return only_if(value > 1e-30f, 1.f / value); }

// The power of two that scales a positive value to between 1 and 2, which multiplying by it does exactly.
HWY_INLINE Lanes rough_inverse(Lanes value) {
  const auto exponent = hn::And(hn::BitCast(Words(), value.raw), hn::Set(Words(), 0x7f80'0000));
  return hn::BitCast(Floats(), hn::Sub(hn::Set(Words(), 0x7f00'0000), exponent));
}

// To the nearest whole number, for magnitudes below 2^22: at 1.5 * 2^23 a float has no fraction left.
HWY_INLINE Lanes nearest_whole(Lanes value) { return (value + 12582912.f) - 12582912.f; }

// One 2D vector for each lane.
struct Vectors {
  Lanes x, y;
};

HWY_INLINE Vectors operator+(Vectors a, Vectors b) { return {a.x + b.x, a.y + b.y}; }
HWY_INLINE Vectors operator-(Vectors a, Vectors b) { return {a.x - b.x, a.y - b.y}; }
HWY_INLINE Vectors operator-(Vectors a) { return {-a.x, -a.y}; }
HWY_INLINE Vectors operator*(Lanes scale, Vectors v) { return {scale * v.x, scale * v.y}; }
HWY_INLINE void operator+=(Vectors& a, Vectors b) { a = a + b; }
HWY_INLINE void operator-=(Vectors& a, Vectors b) { a = a - b; }
HWY_INLINE Lanes dot(Vectors a, Vectors b) { return a.x * b.x + a.y * b.y; }
HWY_INLINE Lanes cross(Vectors a, Vectors b) { return a.x * b.y - a.y * b.x; }
HWY_INLINE Lanes length(Vectors v) { return sqrt(dot(v, v)); }
HWY_INLINE Vectors perp(Vectors v) { return {-v.y, v.x}; }
HWY_INLINE Vectors min(Vectors a, Vectors b) { return {min(a.x, b.x), min(a.y, b.y)}; }
HWY_INLINE Vectors max(Vectors a, Vectors b) { return {max(a.x, b.x), max(a.y, b.y)}; }
HWY_INLINE Vectors select(Mask mask, Vectors yes, Vectors no) {
  return {select(mask, yes.x, no.x), select(mask, yes.y, no.y)};
}
// `turn` holds a cosine and a sine.
HWY_INLINE Vectors rotate(Vectors turn, Vectors v) {
  return {turn.x * v.x - turn.y * v.y, turn.y * v.x + turn.x * v.y};
}

}  // namespace ledge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
