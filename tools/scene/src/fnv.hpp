// The 64-bit FNV-1a hash of Fowler, Noll and Vo. Saved scenes hold its values, so it never changes.
#pragma once

#include <cstdint>
#include <string_view>

namespace ledge::scene {

/// Pass an earlier result to carry on from it.
constexpr std::uint64_t fnv(std::string_view text, std::uint64_t hash = 0xcbf2'9ce4'8422'2325) {
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100'0000'01b3;
  return hash;
}

}  // namespace ledge::scene
