// Chooses the instruction sets of one world. Include it before any Highway header.
#pragma once

// One target of each width. Highway's others would add compile time for few machines, or cannot serve: scalable
// vectors cannot be members of a struct, and 32-bit Arm's NEON only approximates division and square roots.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (~(HWY_SCALAR | HWY_SSE4 | HWY_AVX2 | HWY_AVX3 | HWY_WASM | LEDGE_NEON))
#endif
#define LEDGE_NEON (HWY_ARCH_ARM_A64 ? (HWY_NEON_WITHOUT_AES ? HWY_NEON_WITHOUT_AES : HWY_NEON) : 0)
// The portable target has one lane, not four emulated ones.
#ifndef HWY_BROKEN_EMU128
#define HWY_BROKEN_EMU128 1
#endif
// It is built even where every processor has vectors, except in WebAssembly, which is validated whole.
#if !defined(__wasm__) && !defined(HWY_COMPILE_ALL_ATTAINABLE)
#define HWY_COMPILE_ALL_ATTAINABLE
#endif

#include <hwy/detect_targets.h>

// Highway 1.0.3 has a single NEON target.
#ifndef HWY_NEON_WITHOUT_AES
#define HWY_NEON_WITHOUT_AES 0
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <cfloat>

#include "base/types.hpp"

static_assert(FLT_EVAL_METHOD == 0, "Ledge needs floats without excess precision: on x86, -msse2 -mfpmath=sse");
#if defined(__FAST_MATH__) || defined(_M_FP_FAST)
#error "Ledge's own sources cannot be built with fast math, which would change their results."
#endif

namespace ledge {

enum class Simd : u8;

// The most lanes of any instruction set.
inline constexpr u32 max_lanes = 16;

struct Target {
  u32 index = 0;  // Its `Simd`, as a number.
  u32 lanes = 1;
};

// Every target gives the same results, so each loop may take whichever suits its length.
struct Targets {
  std::array<Target, 5> by_power;  // The narrowest with at least 1, 2, 4, 8 and 16 lanes, or else the widest.
  Simd simd{};                     // Of the widest.

  // The best that this processor has, up to `limit`.
  static Targets choose(Simd limit);

  Target widest() const { return by_power.back(); }
  // Empty lanes cost as much to gather and scatter as full ones.
  Target for_items(std::size_t count) const {
    return by_power[std::bit_width(std::clamp<std::size_t>(count, 1, max_lanes) - 1)];
  }
};

// A kernel's version for each `Simd`, or null where that is not built.
template <class Kernel, Kernel... versions>
inline constexpr std::array<Kernel, sizeof...(versions)> kernel_table{versions...};

}  // namespace ledge

#if HWY_TARGETS & HWY_SCALAR
#define LEDGE_CHOOSE_SCALAR(name) &N_SCALAR::name
#else
#define LEDGE_CHOOSE_SCALAR(name) nullptr
#endif

#if HWY_TARGETS & HWY_NEON_WITHOUT_AES
#define LEDGE_CHOOSE_128 HWY_CHOOSE_NEON_WITHOUT_AES
#elif HWY_TARGETS & HWY_NEON
#define LEDGE_CHOOSE_128 HWY_CHOOSE_NEON
#elif HWY_TARGETS & HWY_WASM
#define LEDGE_CHOOSE_128 HWY_CHOOSE_WASM
#else
#define LEDGE_CHOOSE_128 HWY_CHOOSE_SSE4
#endif

// The version of a kernel for a target. Highway's own dispatch keeps one choice for the whole process, and would
// make every program load Highway's library.
#define LEDGE_KERNEL(target, name)                                                                                \
  (::ledge::kernel_table<decltype(&HWY_STATIC_DISPATCH(name)), LEDGE_CHOOSE_SCALAR(name), LEDGE_CHOOSE_128(name), \
                         HWY_CHOOSE_AVX2(name), HWY_CHOOSE_AVX3(name)>[(target).index])
