// Makes the checksum of an edited saved world right again.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>

#include "snapshot/digest.hpp"

namespace ledge::test {

/// The header ends with the digest of what follows it.
inline void reseal(std::span<std::byte> file) {
  constexpr std::size_t header = 24;
  const std::uint64_t digest = digest_of(file.subspan(header));
  std::memcpy(&file[header - sizeof digest], &digest, sizeof digest);
}

}  // namespace ledge::test
