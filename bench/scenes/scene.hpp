// The scenes that are timed, and the parts that they share.
#pragma once

#include "engines/engine.hpp"
#include "support/random.hpp"

namespace ledge::bench {

using test::Random;

/// What a scene does before each step. It may be empty, and is not timed.
using Script = std::function<void(int step)>;

/// A world, and how long to run it.
struct Scene {
  std::string name;
  int steps;
  std::function<Script(Engine& engine)> build;
  Settings settings{};
};

/// Stress tests, with the sizes and settings of the benchmark that ships with Box2D 3.2.
std::vector<Scene> classic_scenes();
/// What games mostly look like.
std::vector<Scene> game_scenes();

/// The vector of that length and angle.
inline Vec2 polar(float length, float angle) { return Rotation::of(angle) * Vec2{length, 0}; }

/// A static body without shapes.
Handle add_ground(Engine& engine, Vec2 position = {0, 0});
/// A slab whose top is y = 0.
void add_floor(Engine& engine, float width = 200);
/// A floor and two walls of separate, slightly overlapping boxes.
void add_bin(Engine& engine, int half_width, int height);
/// A pyramid of unit boxes, `base` wide, from its bottom left corner.
void add_pyramid(Engine& engine, int base, Vec2 corner, bool awake = true);
/// A grid of pyramids, 10 wide, on shelves.
void add_pyramid_grid(Engine& engine, int columns, int rows);
/// Rows of 200 sleeping pyramids of six boxes, on shelves above y = 18.
void add_sleepers(Engine& engine, int rows);
/// Eleven capsules on limited, sprung hinges. Appends its bodies to `bones`.
void add_ragdoll(Engine& engine, Vec2 feet, int group, std::vector<Handle>& bones);
/// Upright capsules, spread over `width`, that run and jump at random until `last_step`.
Script add_runners(Engine& engine, int count, float width, int last_step);

}  // namespace ledge::bench
