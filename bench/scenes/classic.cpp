#include <algorithm>
#include <cmath>

#include "scenes/scene.hpp"

namespace ledge::bench {
namespace {

constexpr float degree = pi / 180;

// A square of loose boxes around (0, 10).
void add_load(Engine& engine, int count, float pitch, float side) {
  for (int i = 0; i < count * count; ++i) {
    const int row = i / count;
    const Vec2 cell{i % count - 0.5 * count, row - 0.5 * count};
    engine.add({.position = Vec2{0, 10} + pitch * cell}, Box{.size = {side, side}});
  }
}

Script large_pyramid(Engine& engine) {
  add_floor(engine);
  add_pyramid(engine, 100, {-50, 0});
  return {};
}

Script many_pyramids(Engine& engine) {
  add_pyramid_grid(engine, 20, 20);
  return {};
}

Script joint_grid(Engine& engine) {
  constexpr int side = 100;
  const auto is_pinned = [](int x, int y) { return y == 0 && x >= 47 && x <= 53; };
  const std::vector<Handle>& knots = engine.added();
  for (int x = 0; x < side; ++x) {
    for (int y = 0; y < side; ++y) {
      const Handle knot =
          engine.add({.type = is_pinned(x, y) ? BodyType::static_ : BodyType::dynamic, .position = {x, -y}},
                     Circle{.radius = 0.4f}, {.filter = {.group = -1}});
      if (y > 0) engine.create_joint(knots[x * side + y - 1], knot, Revolute{.anchor = {x, 0.5 - y}});
      if (x > 0 && !(is_pinned(x, y) && is_pinned(x - 1, y))) {
        engine.create_joint(knots[(x - 1) * side + y], knot, Revolute{.anchor = {x - 0.5, -y}});
      }
    }
  }
  return {};
}

Script tumbler(Engine& engine) {
  const Handle ground = add_ground(engine), drum = engine.add({.position = {0, 10}});
  for (const int offset : {-10, 10}) {
    engine.create_shape(drum, Box{.size = {1, 20}, .center = {offset, 0}}, {.density = 50});
    engine.create_shape(drum, Box{.size = {20, 1}, .center = {0, offset}}, {.density = 50});
  }
  engine.create_joint(ground, drum, Revolute{.anchor = {0, 10}, .motor = {25 * degree, 1e8f}});
  add_load(engine, 45, 0.4f, 0.25f);
  return {};
}

Script washer(Engine& engine) {
  const Handle drum = engine.add({.type = BodyType::kinematic, .position = {0, 10}, .angular_velocity = 25 * degree});
  const auto add_wedge = [&](float inner, int from_degrees, int to_degrees) {
    const float from = degree * static_cast<float>(from_degrees), to = degree * static_cast<float>(to_degrees);
    engine.create_shape(
        drum, Polygon{{polar(inner, from), polar(inner + 2, from), polar(inner + 2, to), polar(inner, to)}}, {});
  };
  for (int at = 0; at < 360; at += 10) add_wedge(16, at - 1, at + 11);
  for (int at = 0; at < 360; at += 90) add_wedge(14, at, at + 10);
  add_load(engine, 90, 0.21f, 0.2f);
  return {};
}

Script junkyard(Engine& engine) {
  add_bin(engine, 80, 50);
  // Five corners, each a golden section of a turn after the last.
  Polygon scrap;
  for (const float i : {0.f, 2.f, 4.f, 1.f, 3.f}) scrap.points.push_back(polar(0.25f, i * pi * (std::sqrt(5.f) - 1)));
  for (int x = 0; x < 200; ++x) {
    for (int y = 0; y < 40; ++y) engine.add({.position = {0.75 * x - 75 + (y % 2 != 0 ? 0.1 : -0.1), 15 + y}}, scrap);
  }
  const Handle pusher = engine.add({.type = BodyType::kinematic}, Box{.size = {4, 8}, .center = {0, 4}});
  return [&engine, pusher](int step) {
    engine.set_velocity(pusher, {12 * Rotation::of(0.2f * tick * static_cast<float>(step)).cos, 0});
  };
}

Script compounds(Engine& engine) {
  add_bin(engine, 40, 100);
  engine.create_shape(add_ground(engine, {0, -80}), Segment{{-800, 0}, {800, 0}}, {});
  for (int x = 0; x < 20; ++x) {
    for (int y = 0; y < 150; ++y) {
      const Handle body = engine.add({.position = {2 * x - 19 + (y % 2 != 0 ? -0.25 : 0.25), 5.575 + 2.25 * y}});
      for (const float side : {-1.f, 1.f}) {
        engine.create_shape(body, Polygon{{{side, 0}, {-side / 2, 1}, {0, 2}}}, {.friction = 0.5f});
      }
    }
  }
  return {};
}

Script smash(Engine& engine) {
  engine.add({.position = {-20, 0}, .velocity = {40, 0}}, Box{.size = {8, 8}}, {.density = 8});
  for (int x = 0; x < 120; ++x) {
    for (int y = -40; y < 40; ++y)
      engine.add({.position = {30 + 0.4 * x, 0.4 * y}, .awake = false}, Box{.size = {0.4f, 0.4f}});
  }
  return {};
}

Script spinner(Engine& engine) {
  Chain rim{.loop = true};
  for (int i = 0; i < 360; ++i) rim.points.push_back(polar(40, -degree * static_cast<float>(i)));
  const Handle bowl = add_ground(engine, {0, 32});
  engine.create_shape(bowl, rim, {.friction = 0.1f});
  const Handle paddle = engine.add({.position = {0, 12}}, Box{.size = {0.8f, 40}, .radius = 0.2f}, {.friction = 0});
  engine.create_joint(bowl, paddle, Revolute{.anchor = {0, 12}, .motor = {5, 1e12f}});
  const std::array<Geometry, 3> kinds{Capsule{{-0.25f, 0}, {0.25f, 0}, 0.25f}, Circle{.radius = 0.35f},
                                      Box{.size = {0.7f, 0.7f}}};
  for (int i = 0; i < 6076; ++i) {
    engine.add({.position = Vec2{-23, 2} + 0.5f * Vec2{i % 92, i / 92}}, kinds[i % 3],
               {.density = 0.25f, .friction = 0.1f, .restitution = 0.1f});
  }
  return {};
}

Script rain(Engine& engine) {
  constexpr int floors = 5, columns = 40;
  const Handle ground = add_ground(engine);
  for (int floor = 0; floor < floors; ++floor) {
    for (int x = -250; x <= 250; ++x)
      engine.create_shape(ground, Box{.size = {0.5f, 0.5f}, .center = {0.5 * x, 45 * floor}}, {});
  }
  return [&engine, waves = std::vector<std::vector<Handle>>(columns)](int step) mutable {
    if (step % 8 != 0) return;
    const int column = step / 8 % columns;
    for (const Handle bone : waves[column]) engine.destroy_body(bone);
    waves[column].clear();
    for (int floor = 0; floor < floors; ++floor) {
      for (int i = 0; i < 5; ++i)
        add_ragdoll(engine, {6.25 * (column + 0.5) - 125 + 0.5 * i, 40 + 45 * floor}, i + 1, waves[column]);
    }
  };
}

}  // namespace

std::vector<Scene> classic_scenes() {
  return {{"large_pyramid", 500, large_pyramid, {.sleep = false}},
          {"many_pyramids", 200, many_pyramids, {.sleep = false}},
          {"joint_grid", 500, joint_grid, {.sleep = false}},
          {"tumbler", 750, tumbler},
          {"washer", 500, washer},
          {"junkyard", 800, junkyard},
          {"compounds", 500, compounds},
          {"smash", 300, smash, {.gravity = {0, 0}}},
          {"spinner", 500, spinner},
          {"rain", 1000, rain}};
}

}  // namespace ledge::bench
