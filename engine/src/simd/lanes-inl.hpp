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

#include <bit>

HWY_BEFORE_NAMESPACE();
namespace ledge::HWY_NAMESPACE::inline LEDGE_WIDTH {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, max_lanes>;
using Words = hn::RebindToUnsigned<Floats>;

inline constexpr u32 vector_lanes = hn::MaxLanes(Floats());

#undef LEDGE_PAIRED
#undef LEDGE_APPLY1
#undef LEDGE_APPLY2
#undef LEDGE_APPLY3
#if defined(LEDGE_PAIRED_VECTORS) && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128 && HWY_MAX_BYTES < 64
#define LEDGE_PAIRED 1
#define LEDGE_APPLY1(op, a) op((a).low), op((a).high)
#define LEDGE_APPLY2(op, a, b) op((a).low, (b).low), op((a).high, (b).high)
#define LEDGE_APPLY3(op, a, b, c) op((a).low, (b).low, (c).low), op((a).high, (b).high, (c).high)

struct Lanes {
  hn::Vec<Floats> low, high;

  Lanes() = default;
  HWY_INLINE Lanes(hn::Vec<Floats> first, hn::Vec<Floats> second) : low(first), high(second) {}
  HWY_INLINE Lanes(float value) : low(hn::Set(Floats(), value)), high(low) {}  // NOLINT(google-explicit-constructor)
};

struct Mask {
  hn::Mask<Floats> low, high;
};
#else
#define LEDGE_PAIRED 0
#define LEDGE_APPLY1(op, a) op((a).low)
#define LEDGE_APPLY2(op, a, b) op((a).low, (b).low)
#define LEDGE_APPLY3(op, a, b, c) op((a).low, (b).low, (c).low)

// One float for each lane.
struct Lanes {
  hn::Vec<Floats> low;

  Lanes() = default;
  HWY_INLINE Lanes(hn::Vec<Floats> value) : low(value) {}           // NOLINT(google-explicit-constructor)
  HWY_INLINE Lanes(float value) : low(hn::Set(Floats(), value)) {}  // NOLINT(google-explicit-constructor)
};

// One truth for each lane.
struct Mask {
  hn::Mask<Floats> low;
};
#endif

inline constexpr u32 lane_count = sizeof(Lanes) / sizeof(float);

HWY_INLINE Lanes operator+(Lanes a, Lanes b) { return {LEDGE_APPLY2(hn::Add, a, b)}; }
HWY_INLINE Lanes operator-(Lanes a, Lanes b) { return {LEDGE_APPLY2(hn::Sub, a, b)}; }
HWY_INLINE Lanes operator*(Lanes a, Lanes b) { return {LEDGE_APPLY2(hn::Mul, a, b)}; }
HWY_INLINE Lanes operator/(Lanes a, Lanes b) { return {LEDGE_APPLY2(hn::Div, a, b)}; }
HWY_INLINE Lanes operator-(Lanes a) { return {LEDGE_APPLY1(hn::Neg, a)}; }
HWY_INLINE void operator+=(Lanes& a, Lanes b) { a = a + b; }
HWY_INLINE void operator-=(Lanes& a, Lanes b) { a = a - b; }
HWY_INLINE Lanes min(Lanes a, Lanes b) { return {LEDGE_APPLY2(hn::Min, a, b)}; }
HWY_INLINE Lanes max(Lanes a, Lanes b) { return {LEDGE_APPLY2(hn::Max, a, b)}; }
HWY_INLINE Lanes clamp(Lanes value, Lanes lower, Lanes upper) { return min(max(value, lower), upper); }
HWY_INLINE Lanes abs(Lanes a) { return {LEDGE_APPLY1(hn::Abs, a)}; }
HWY_INLINE Lanes sqrt(Lanes a) { return {LEDGE_APPLY1(hn::Sqrt, a)}; }

HWY_INLINE Mask operator<(Lanes a, Lanes b) { return {LEDGE_APPLY2(hn::Lt, a, b)}; }
HWY_INLINE Mask operator>(Lanes a, Lanes b) { return b < a; }
HWY_INLINE Mask operator<=(Lanes a, Lanes b) { return {LEDGE_APPLY2(hn::Le, a, b)}; }
HWY_INLINE Mask operator>=(Lanes a, Lanes b) { return b <= a; }
HWY_INLINE Mask equal(Lanes a, Lanes b) { return {LEDGE_APPLY2(hn::Eq, a, b)}; }
HWY_INLINE Mask operator&(Mask a, Mask b) { return {LEDGE_APPLY2(hn::And, a, b)}; }
HWY_INLINE Mask operator|(Mask a, Mask b) { return {LEDGE_APPLY2(hn::Or, a, b)}; }
HWY_INLINE Mask operator^(Mask a, Mask b) { return {LEDGE_APPLY2(hn::Xor, a, b)}; }
HWY_INLINE Mask operator!(Mask a) { return {LEDGE_APPLY1(hn::Not, a)}; }
HWY_INLINE Lanes select(Mask mask, Lanes yes, Lanes no) { return {LEDGE_APPLY3(hn::IfThenElse, mask, yes, no)}; }
HWY_INLINE Lanes only_if(Mask mask, Lanes yes) { return {LEDGE_APPLY2(hn::IfThenElseZero, mask, yes)}; }

HWY_INLINE u32 vector_bits(hn::Mask<Floats> mask) {
  u8 bytes[8] = {};
  hn::StoreMaskBits(Floats(), mask, bytes);
  return vector_lanes > 8 ? bytes[0] | u32{bytes[1]} << 8 : bytes[0];
}

HWY_INLINE hn::Mask<Floats> share_no_bit(hn::Vec<Floats> a, hn::Vec<Floats> b) {
  return hn::RebindMask(Floats(), hn::Eq(hn::BitCast(Words(), hn::And(a, b)), hn::Zero(Words())));
}

// In `bits_of`, bit i is lane i.
#if LEDGE_PAIRED
HWY_INLINE Lanes load(const float* from) {
  return {hn::LoadU(Floats(), from), hn::LoadU(Floats(), from + vector_lanes)};
}
HWY_INLINE void store(Lanes value, float* to) {
  hn::StoreU(value.low, Floats(), to);
  hn::StoreU(value.high, Floats(), to + vector_lanes);
}
HWY_INLINE u32 bits_of(Mask mask) { return vector_bits(mask.low) | vector_bits(mask.high) << vector_lanes; }
HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(Floats(), hn::Or(mask.low, mask.high)); }
#else
HWY_INLINE Lanes load(const float* from) { return hn::LoadU(Floats(), from); }
HWY_INLINE void store(Lanes value, float* to) { hn::StoreU(value.low, Floats(), to); }
HWY_INLINE u32 bits_of(Mask mask) { return vector_bits(mask.low); }
HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(Floats(), mask.low); }
HWY_INLINE float first_lane(Lanes value) { return hn::GetLane(value.low); }
HWY_INLINE float least(Lanes value) { return hn::GetLane(hn::MinOfLanes(Floats(), value.low)); }
HWY_INLINE float greatest(Lanes value) { return hn::GetLane(hn::MaxOfLanes(Floats(), value.low)); }
#endif

// The bits of the first `count` lanes.
HWY_INLINE u32 first_bits(u32 count) { return (u32{1} << (count < lane_count ? count : lane_count)) - 1; }

// For lanes that hold integer flags: whether any of `flags` is set.
HWY_INLINE Mask has_flag(Lanes words, u32 flags) {
  const Lanes wanted = std::bit_cast<float>(flags);
  return !Mask{LEDGE_APPLY2(share_no_bit, words, wanted)};
}

// 1 / value, or zero for zero: the effective mass of a row that nothing can move.
HWY_INLINE Lanes inverse_or_zero(Lanes value) { return only_if(value > 1e-30f, 1.f / value); }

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

}  // namespace ledge::HWY_NAMESPACE::inline LEDGE_WIDTH
HWY_AFTER_NAMESPACE();
#endif
