// A quick 64-bit digest, to notice accidents. It is no defence against forgery.
#pragma once

#include <array>
#include <bit>
#include <cstring>
#include <span>

#include "base/types.hpp"

namespace ledge {

inline u64 stir(u64 state, u64 word) { return std::rotl((state ^ word) * 0x9e37'79b9'7f4a'7c15, 29); }

inline u64 digest_of(std::span<const std::byte> bytes) {
  // Four chains, so that their multiplications overlap.
  std::array<u64, 4> chains{1, 2, 3, bytes.size()};
  for (std::array<u64, 4> words{}; !bytes.empty();) {
    const std::size_t size = std::min(bytes.size(), sizeof words);
    if (size == sizeof words) {
      std::memcpy(words.data(), bytes.data(), sizeof words);
    } else {
      std::memcpy(words.data(), bytes.data(), size);
    }
    for (std::size_t i = 0; i < chains.size(); ++i) chains[i] = stir(chains[i], words[i]);
    bytes = bytes.subspan(size);
  }
  return stir(stir(stir(stir(0, chains[0]), chains[1]), chains[2]), chains[3]);
}

}  // namespace ledge
