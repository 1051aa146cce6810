// Walking the set bits of a mask.
#pragma once

#include <bit>

#include "base/types.hpp"

namespace ledge {

// `for (const u32 index : SetBits{mask})`, lowest first.
struct SetBits {
  u64 mask;

  SetBits begin() const { return *this; }
  static SetBits end() { return {0}; }
  u32 operator*() const { return static_cast<u32>(std::countr_zero(mask)); }
  void operator++() { mask &= mask - 1; }
  bool operator==(const SetBits&) const = default;
};

}  // namespace ledge
