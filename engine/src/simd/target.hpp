// Chooses the instruction sets of one world. Include it before any Highway header.
#pragma once

// Scalable vectors cannot be members of a struct, and the other two would add compile time for few machines.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif

#include <algorithm>
#include <array>
#include <bit>

#include "base/types.hpp"

namespace ledge {

enum class Simd : u8;

// The most lanes of any instruction set.
inline constexpr u32 max_lanes = 16;

struct Target {
  u32 index = 0;  // Into Highway's dispatch tables.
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

}  // namespace ledge

// The version of an exported kernel for a target. Highway's own dispatch keeps one choice for the whole process.
#define LEDGE_KERNEL(target, name) \
  (HWY_DISPATCH_TABLE(name)[sizeof(HWY_DISPATCH_TABLE(name)) > sizeof(void*) ? (target).index : 0])
