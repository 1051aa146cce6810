// What the programs that try saved worlds share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

#include "playground.hpp"
#include "snapshot/digest.hpp"

namespace ledge::test {

/// The header ends with the digest of what follows it.
inline void reseal(std::span<std::byte> file) {
  constexpr std::size_t header = 24;
  const std::uint64_t digest = digest_of(file.subspan(header));
  std::memcpy(&file[header - sizeof digest], &digest, sizeof digest);
}

/// As if a build with other constants had written it: its stamp differs, so its caches are of no use.
inline std::vector<std::byte> from_another_build(std::vector<std::byte> file) {
  const auto name = std::as_bytes(std::span(std::string_view("cache.build")));
  const auto found = std::search(file.begin(), file.end(), name.begin(), name.end());
  require(found != file.end(), "a file has a stamp");
  found[std::ssize(name) - 1] ^= std::byte{1};
  reseal(file);
  return file;
}

/// Puts flowing water at the bottom of the room.
inline void add_pool(World& world) {
  const BodyId pool = world.create_body({.type = BodyType::static_, .position = {0, -6}});
  world.add<Areas>().add(world.create_shape(pool, Box{.size = {12, 4}}, {.sensor = true}),
                         {.density = 2, .flow = {1, 0}});
}

}  // namespace ledge::test
