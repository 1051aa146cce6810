// Short names for what every part of the engine uses.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ledge {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

// Index 0 of every table is a null entry, so 0 ends a list. `absent` marks a missing position in a dense list.
inline constexpr u32 absent = ~u32{0};

// Stands for "no limit" in kernels: far past any real value, yet safe to multiply by a mass.
inline constexpr float vast = 1e12f;

// Four floats: the unit in which kernels gather and scatter.
struct alignas(16) Record {
  float x, y, z, w;
};

constexpr u32 blocks_of(u32 count, u32 size) { return (count + size - 1) / size; }
constexpr u32 round_up(u32 count, u32 size) { return blocks_of(count, size) * size; }

}  // namespace ledge
