// Random worlds, and random changes to them. Nothing here raises an error.
#pragma once

#include <ledge/engine.hpp>

#include "support/random.hpp"

namespace ledge::test {

/// What random changes may make.
struct Arena {
  float reach = 12;          ///< Of positions, from the origin.
  std::size_t bodies = 120;  ///< The number that creation and removal tend towards.
  bool compound = true;      ///< Whether shapes may have several pieces.
  bool joints = true;
  BodyId spared{};  ///< A body that is never changed.
};

/// Any kind of shape, about a unit across.
Geometry random_geometry(Random& random, bool compound);
/// A piece of any kind, about a unit across, at `position`.
Convex random_piece(Random& random, Vec2 position);
/// Any body that is not an image or spared, or null if that is what it picked.
BodyId random_body(const World& world, Random& random, const Arena& arena);

/// Adds a body of any type, with one or two shapes.
BodyId add_random_body(World& world, Random& random, const Arena& arena);
/// Creates, destroys or changes one thing. It keeps no state, so a restored world and a copy of `random` repeat it.
void change_at_random(World& world, Random& random, const Arena& arena);

/// Tiles, hills, a paddle, sensors, every kind of joint, bullets, and `count` loose bodies that fall on them.
/// Returns the ground.
BodyId add_busy_scene(World& world, int count);

}  // namespace ledge::test
