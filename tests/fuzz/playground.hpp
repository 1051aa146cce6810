// What the fuzz targets and the soak share.
#pragma once

#include <ledge/ledge.hpp>

#include <cstddef>
#include <cstdint>

#include "support/churn.hpp"

/// Each target defines it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace ledge::test {

/// Aborts, and says that `claim` is false, unless it `holds`.
void require(bool holds, const char* claim);
/// Aborts unless every body's pose and velocity are finite.
void require_finite(const World& world);

/// A definition whose worlds say nothing about errors, and have the same ids on every run.
WorldDef quiet_world();
/// Adds all four mechanics.
void add_mechanics(World& world);
/// Makes one call on one of the mechanics. It may be refused.
void use_mechanics_at_random(World& world, Random& random, const Arena& arena);
/// Makes one call with extreme numbers or a doubtful id. It may be refused.
void call_wildly(World& world, Random& random, const Arena& arena);

/// A closed room, 24 by 16 about the origin, with portals in its walls, a lift, a ledge, a sensor and a character.
/// It needs the mechanics.
void add_room(World& world);

}  // namespace ledge::test
