#include <deque>

#include "scenes/scene.hpp"

namespace ledge::bench {
namespace {

Script small_room(Engine& engine) {
  add_bin(engine, 12, 14);
  add_pyramid(engine, 6, {5, 0.5f});
  return add_runners(engine, 6, 8, 19400);
}

Script level(Engine& engine) {
  add_bin(engine, 400, 30);
  const Handle ledges = add_ground(engine);
  for (const int y : {6, 10, 14, 18}) {
    for (int x = -395; x < 395; ++x) {
      if ((x + 396) % 11 < 6) engine.create_shape(ledges, Box{.center = {x, y}}, {});
    }
  }
  Random random(2);
  for (int i = 0; i < 600; ++i)
    engine.add({.position = {1.3 * i - 390, 1.1}}, random.pick<Geometry>({Box{}, Circle{.radius = 0.4f}}));
  return add_runners(engine, 200, 780, 3000);
}

Script mostly_asleep(Engine& engine) {
  add_floor(engine, 1000);
  add_sleepers(engine, 40);
  return add_runners(engine, 100, 300, 5000);
}

Script ball_pit(Engine& engine) {
  add_bin(engine, 38, 60);
  Random random(4);
  for (int i = 0; i < 10000; ++i) {
    const Vec2 position = Vec2{random.uniform(-35.04f, -34.96f), 2} + 0.7f * Vec2{i % 100, i / 100};
    engine.add({.position = position}, Circle{.radius = random.uniform(0.15f, 0.3f)}, {.restitution = 0.3f});
  }
  return {};
}

// Hills inside a frame, so that nothing drives off.
void add_road(Engine& engine, Vec2 start, int length, int phase) {
  Chain hills{.points = {{0, 12}, {length, 12}}, .loop = true};
  for (int x = length; x >= 0; --x)
    hills.points.emplace_back(x, 0.6f * Rotation::of(0.3f * static_cast<float>(x + phase)).sin);
  engine.create_shape(add_ground(engine, start), hills, {});
}

void add_car(Engine& engine, Vec2 at) {
  const Handle chassis =
      engine.add({.position = at}, Polygon{{{-1.5f, -0.3f}, {1.5f, -0.3f}, {1.6f, 0}, {1.2f, 0.3f}, {-1.5f, 0.3f}}});
  for (const float x : {-1.1f, 1.1f}) {
    const Vec2 hub = at + Vec2{x, -0.5f};
    const Handle wheel = engine.add({.position = hub}, Circle{.radius = 0.45f}, {.density = 2, .friction = 1.2f});
    engine.create_joint(chassis, wheel, Wheel{.anchor = hub, .limits = {-0.25f, 0.25f}, .motor = {-12, 5}});
  }
}

Script one_car(Engine& engine) {
  add_road(engine, {0, 0}, 1000, 0);
  add_car(engine, {10, 2});
  return {};
}

// 400 driven cars with loose cargo, on 20 hilly roads.
Script vehicles(Engine& engine) {
  for (int road = 0; road < 20; ++road) {
    const Vec2 start{0, 20 * road};
    add_road(engine, start, 600, road);
    for (int car = 0; car < 20; ++car) {
      const Vec2 at = start + Vec2{10 + 15 * car, 2};
      add_car(engine, at);
      engine.add({.position = at + Vec2{-0.5f, 0.6f}}, Box{.size = {0.5f, 0.5f}});
    }
  }
  return {};
}

// 100 ropes of 40 links that swing into each other, on hinges and on rods by turns.
Script ropes(Engine& engine) {
  const Handle beam = add_ground(engine);
  for (int rope = 0; rope < 100; ++rope) {
    const Vec2 link = polar(0.5f, -1 + 0.004f * static_cast<float>(rope));
    Vec2 at{3 * rope, 0};
    Handle last = beam;
    for (int i = 0; i < 40; ++i, at += link) {
      const bool hinged = rope % 2 == 0;
      const Handle next =
          engine.add({.position = at + link}, hinged ? Geometry(Capsule{-link, {0, 0}, 0.1f}) : Circle{.radius = 0.2f});
      engine.create_joint(
          last, next,
          hinged ? JointGeometry(Revolute{.anchor = at}) : DistanceJoint{.anchor = at, .anchor_b = at + link});
      last = next;
    }
  }
  return {};
}

// Every kind of shape, from gravel to boulders.
Script rubble(Engine& engine) {
  add_bin(engine, 50, 80);
  Random random(5);
  for (int i = 0; i < 16 * 14; ++i) {
    const Vec2 cell = Vec2{-45, 4} + 6.f * Vec2{i % 16, i / 16};
    const int across = random.pick({1, 2, 4, 8});
    const float pitch = 6 / static_cast<float>(across);
    for (int k = 0; k < across * across; ++k) {
      const BodyDef def{.position = cell - 3.f + pitch * (Vec2{k % across, k / across} + 0.5f),
                        .angle = random.angle()};
      engine.add(def, random.loose_shape(pitch * random.uniform(0.25f, 0.49f)));
    }
  }
  return {};
}

// 3,000 small, fast bodies among pegs, which seldom meet each other. One in ten is a bullet.
Script fast_sparse(Engine& engine) {
  const Handle arena = add_ground(engine);
  engine.create_shape(arena, Chain{{{-300, -300}, {-300, 300}, {300, 300}, {300, -300}}, true}, {});
  for (int i = 0; i < 900; ++i) {
    engine.create_shape(
        arena, Box{.size = {4, 0.2f}, .center = 20.f * Vec2{i % 30, i / 30} - 290.f, .angle = static_cast<float>(i)},
        {});
  }
  Random random(6);
  for (int i = 0; i < 3000; ++i) {
    const BodyDef def{.position = Vec2{-295, -245} + 10.f * Vec2{i % 60, i / 60},
                      .velocity = 80.f * random.direction(),
                      .bullet = i % 10 == 0};
    engine.add(def, random.loose_shape(0.2f), {.friction = 0, .restitution = 0.9f});
  }
  return {};
}

// The cost of a step with next to nothing in it.
Script one_ragdoll(Engine& engine) {
  add_bin(engine, 10, 20);
  std::vector<Handle> bones;
  add_ragdoll(engine, {0, 2}, 1, bones);
  return [&engine, chest = bones[1], random = Random(7)](int step) mutable {
    if (step % 120 == 0) engine.set_velocity(chest, {random.uniform(-15, 15), 25});
  };
}

// Twenty bodies come and twenty go in every step.
Script fountain(Engine& engine) {
  add_bin(engine, 40, 30);
  return [&engine, alive = std::deque<Handle>(), random = Random(8)](int) mutable {
    for (int i = 0; i < 20; ++i) {
      const BodyDef def{.position = {3 * i - 30 + random.uniform(0, 2.5f), 20},
                        .velocity = {random.uniform(-3, 3), -15}};
      alive.push_back(engine.add(def, random.loose_shape(0.25f)));
    }
    for (; alive.size() > 4000; alive.pop_front()) engine.destroy_body(alive.front());
  };
}

// Runners among 4,000 sensors.
Script pickups(Engine& engine) {
  const Handle coins = add_ground(engine);
  for (int i = 0; i < 4000; ++i) {
    engine.create_shape(coins, Circle{.radius = 0.3f, .center = Vec2{-399.5f, 1.5f} + Vec2{i % 800, i / 800}},
                        {.sensor = true});
  }
  add_bin(engine, 402, 30);
  return add_runners(engine, 400, 780, 1000);
}

}  // namespace

std::vector<Scene> game_scenes() {
  return {{"small_room", 20000, small_room},
          {"level", 3000, level},
          {"mostly_asleep", 5000, mostly_asleep},
          {"ball_pit", 500, ball_pit},
          {"vehicles", 900, vehicles},
          {"ropes", 600, ropes},
          {"rubble", 600, rubble},
          {"fast_sparse", 600, fast_sparse, {.gravity = {0, 0}}},
          {"one_ragdoll", 20000, one_ragdoll},
          {"one_car", 10000, one_car},
          {"fountain", 800, fountain},
          {"pickups", 1000, pickups}};
}

}  // namespace ledge::bench
