// Chooses the instruction set of one world. Include it before any Highway header.
#pragma once

// Scalable vectors cannot be members of a struct, and the other two would add compile time for few machines.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif

#include "base/types.hpp"

namespace ledge {

enum class Simd : u8;

// The most lanes of any instruction set.
inline constexpr u32 max_lanes = 16;

struct Target {
  u32 index = 0;  // Into Highway's dispatch tables.
  u32 lanes = 1;
  Simd simd{};
  u32 narrowest = 0;  // The index of the target with the fewest lanes.

  // For so few items that filling wide lanes would take longer than the work.
  Target narrow() const { return {.index = narrowest}; }

  // The best that this processor has, up to `widest`.
  static Target choose(Simd widest);
};

}  // namespace ledge

// The version of an exported kernel for a target. Highway's own dispatch keeps one choice for the whole process.
#define LEDGE_KERNEL(target, name) \
  (HWY_DISPATCH_TABLE(name)[sizeof(HWY_DISPATCH_TABLE(name)) > sizeof(void*) ? (target).index : 0])
