#include "scenes/scene.hpp"

namespace ledge::bench {

Handle add_ground(Engine& engine, Vec2 position) {
  return engine.add({.type = BodyType::static_, .position = position});
}

void add_floor(Engine& engine, float width) {
  engine.create_shape(add_ground(engine, {0, -1}), Box{.size = {width, 2}}, {});
}

void add_bin(Engine& engine, int half_width, int height) {
  const Handle bin = add_ground(engine);
  for (int x = -half_width; x <= half_width; ++x)
    engine.create_shape(bin, Box{.size = {1.1f, 1}, .center = {x, 0}}, {});
  for (const int x : {-half_width, half_width}) {
    for (int y = 1; y <= height; ++y) engine.create_shape(bin, Box{.size = {1, 1.1f}, .center = {x, y}}, {});
  }
}

void add_pyramid(Engine& engine, int base, Vec2 corner, bool awake) {
  for (int row = 0; row < base; ++row) {
    for (int column = 0; column < base - row; ++column) {
      engine.add({.position = corner + Vec2{column + 0.5 * (row + 1), row + 0.5}, .awake = awake}, Box{});
    }
  }
}

void add_pyramid_grid(Engine& engine, int columns, int rows) {
  const Handle shelves = add_ground(engine);
  const double half = 5.5 * columns;
  for (int row = 0; row < rows; ++row) engine.create_shape(shelves, Segment{{-half, 11 * row}, {half, 11 * row}}, {});
  for (int i = 0; i < rows * columns; ++i)
    add_pyramid(engine, 10, {11 * (i % columns) + 0.5 - half, 11 * (i / columns)});
}

void add_sleepers(Engine& engine, int rows) {
  const Handle shelves = add_ground(engine, {0, 18});
  for (int row = 0; row < rows; ++row) engine.create_shape(shelves, Segment{{-501, 6 * row}, {501, 6 * row}}, {});
  for (int i = 0; i < 200 * rows; ++i) add_pyramid(engine, 3, {5 * (i % 200) - 500, 18 + 6 * (i / 200)}, false);
}

void add_ragdoll(Engine& engine, Vec2 feet, int group, std::vector<Handle>& bones) {
  struct Bone {
    float height, half_length, radius;
    float pivot = 0, lower = 0, upper = 0;  // The hinge's height, and its range in half turns.
  };
  const auto add = [&](const Bone& bone, std::optional<Handle> parent) {
    const Handle body = engine.add({.position = feet + Vec2{0, bone.height}},
                                   Capsule{{0, -bone.half_length}, {0, bone.half_length}, bone.radius},
                                   {.friction = 0.2f, .filter = {.category = 2, .group = -group}});
    if (parent) {
      engine.create_joint(*parent, body,
                          Revolute{.anchor = feet + Vec2{0, bone.pivot},
                                   .limits = {pi * bone.lower, pi * bone.upper},
                                   .motor = {.max_force = 0.025f},
                                   .spring = {.hertz = 5, .damping = 0.5f}});
    }
    return bones.emplace_back(body);
  };
  const Handle hip = add({0.95f, 0.02f, 0.095f}, {});
  const Handle chest = add({1.2f, 0.135f, 0.09f, 1, -0.25f, 0}, hip);
  add({1.48f, 0.04f, 0.075f, 1.4f, -0.3f, 0.1f}, chest);
  for (int side = 0; side < 2; ++side) {
    const Handle thigh = add({0.78f, 0.125f, 0.06f, 0.9f, -0.05f, 0.4f}, hip);
    const Handle shin = add({0.47f, 0.14f, 0.045f, 0.63f, -0.5f, 0}, thigh);
    engine.create_shape(shin, Box{.size = {0.14f, 0.03f}, .center = {0.04f, -0.17f}, .radius = 0.015f},
                        {.friction = 0.05f, .filter = {.category = 2, .mask = 1}});
    const Handle arm = add({1.22f, 0.125f, 0.035f, 1.35f, -0.1f, 0.8f}, chest);
    add({0.97f, 0.125f, 0.03f, 1.1f, 0, 0.5f}, arm);
  }
}

Script add_runners(Engine& engine, int count, float width, int last_step) {
  std::vector<Handle> runners;
  runners.reserve(count);
  for (int i = 0; i < count; ++i) {
    runners.push_back(engine.add({.position = {width * ((i + 0.5) / count - 0.5), 3}, .locks = {.rotation = true}},
                                 Capsule{{0, -0.4f}, {0, 0.4f}, 0.35f}, {.friction = 0.1f}));
  }
  return [&engine, runners, count, last_step, random = Random(1)](int step) mutable {
    for (int i = 0; i < count && step < last_step; ++i) {
      if ((step + 7 * i) % 90 == 0) engine.set_velocity(runners[i], {random.uniform(-6, 6), random.uniform(0, 7)});
    }
  };
}

}  // namespace ledge::bench
