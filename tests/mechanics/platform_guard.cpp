// What counts as a pinch, and what does not.
#include "platform_scenes.hpp"

using namespace ledge;
using namespace ledge::test;

TEST_CASE("a ball under a sloping ceiling is neither crushed nor shot out") {
  for_seeds(30, [](Random& random) {
    Level level;
    const float tilt = random.uniform(-0.9f, 0.9f);
    const float radius = random.uniform(0.3f, 0.8f);
    const float speed = random.uniform(0.5f, 5);
    const BodyId roof = level.add_body({.type = BodyType::static_, .position = {0, 4}, .angle = tilt},
                                       Box{.size = {30, 1}, .center = {0, 0.5f}});
    const BodyId lift = level.add_lift({6, 0.5f}, {0, 0}, {0, 6}, speed);
    const BodyId ball = level.add_ball({0, 0.25f + radius}, radius);
    float depth = 0;
    CHECK(level.most(90 + steps_in(4 / speed), [&] {
      depth = std::max({depth, -level.gap(ball, roof), -level.gap(ball, lift)});
      return level.speed(ball);
    }) < 1.2f * speed + 0.5f);
    CHECK(depth < 0.005f);
    CHECK(level.gap(ball, roof) < 0.03f);
  });
}

TEST_CASE("a slippery ball is steered aside by a steep ceiling") {
  Level level;
  level.add_static({0, 3}, Segment{{-1, -1}, {1.5f, 1.5f}}, {.friction = 0});
  const BodyId lift = level.add_lift({40, 0.5f}, {0, 0}, {0, 4}, 1);
  level.add_ball({0, 0.75f}, 0.5f, {.friction = 0});
  level.run(271);
  CHECK(level.at(lift).y == near(4, 1e-4));
  CHECK(level.begins == 0);
}

TEST_CASE("a platform keeps its timetable when the load can move, however heavy it is or close the walls are") {
  for_seeds(30, [](Random& random) {
    Level level;
    const Vec2 way = random.pick<Vec2>({{1, 0}, {0, 1}});
    const Vec2 side{way.y, way.x};
    const float speed = random.uniform(0.5f, 4);
    const float density = random.pick({1.f, 30.f, 1000.f});
    for (int i = random.integer(1, 6); i-- > 0;) {
      level.add_box(way * (0.75f + static_cast<float>(i)), {1, 1}, {.density = density});
    }
    for (const float offset : {-1.f, 1 + random.pick({0.002f, 0.05f})}) {
      level.add_static(offset * side, Box{.size = 60.f * way + side});
    }
    const BodyId pusher = level.add_lift(0.5f * way + 0.96f * side, {0, 0}, 5.f * way, speed);
    level.run(32 + steps_in(5 / speed));
    CHECK(level.at(pusher) == near(5.f * way, 1e-4));
    CHECK(level.begins == 0);
  });
}

TEST_CASE("a rider passes a lip that it clears, and stops at one that it does not") {
  for_seeds(30, [](Random& random) {
    Level level;
    const float lip = random.pick({-0.03f, -0.002f, 0.03f, 0.2f});
    const float speed = random.uniform(1, 8);
    const BodyId ledge =
        level.add_static({1.5f - lip, 3.5f}, random.pick<Geometry>({Box{.size = {2, 1}}, Segment{{-1, 0}, {1, 0}}}));
    const BodyId lift = level.add_lift({3, 0.5f}, {0, 0}, {0, 6}, speed);
    const BodyId crate = level.add_upright({0, 0.75f}, Box{});
    CHECK(level.most(32 + steps_in(6 / speed), [&] { return -level.gap(crate, ledge); }) < 0.005f);
    CHECK(level.at(crate).x == near(0, 0.002));
    CHECK(level.begins == (lip > 0 ? 1 : 0));
    if (lip < 0) CHECK(level.at(lift).y == near(6, 1e-4));
  });
}

TEST_CASE("a platform passes close by a crate that it does not touch") {
  Level level;
  level.add_floor();
  const BodyId crate = level.add_box({1.502f, 0.5f});
  const BodyId lift = level.add_lift({2, 0.5f}, {0, 4}, {0, -2}, 6);
  level.run(92);
  CHECK(level.at(lift).y == near(-2, 1e-4));
  CHECK(level.at(crate).x == near(1.502, 1e-3));
}

TEST_CASE("a path that ends with its load flush against a wall is no pinch") {
  Level level;
  level.add_floor();
  level.add_static({4.5f, 1}, Box{.size = {1, 2}});
  const BodyId pusher = level.add_lift({1, 0.9f}, {0, 0.5f}, {2.5f, 0.5f}, 1);
  level.add_box({1, 0.5f});
  level.run(182);
  CHECK(level.at(pusher).x == near(2.5, 1e-4));
  CHECK(level.begins == 0);
}

TEST_CASE("sensors, filtered shapes and the open side of a one-way shape block nothing") {
  Level level;
  level.add_static({0, 2}, Box{.size = {4, 0.3f}}, {.sensor = true});
  level.add_static({0, 3}, Box{.size = {4, 0.3f}}, {.filter = {.mask = 2}});
  level.one_way(level.add_static({0, 4}, Box{.size = {4, 0.3f}}));
  level.one_way(level.add_static({0, 5}, Segment{{-2, 0}, {2, 0}}));
  const BodyId lift = level.add_lift({3, 0.5f}, {0, 0}, {0, 7}, 3.5f);
  const BodyId crate = level.add_box({0, 0.75f});
  CHECK(level.most(152, [&] { return std::abs(level.gap(lift, crate)); }) < 0.003f);
  CHECK(level.at(lift).y == near(7, 1e-4));
}

TEST_CASE("one-way shapes pinch with their solid side only") {
  Level level;
  SECTION("a one-way lift halts under a ceiling") {
    const BodyId ceiling = level.add_static({0, 3.5f}, Box{.size = {8, 1}});
    const BodyId lift = level.one_way(level.add_lift({3, 0.2f}, {0, 0}, {0, 6}, 4));
    const BodyId crate = level.add_box({0, 0.6f});
    level.run(150);
    CHECK(level.gap(crate, ceiling) == near(0.02, 0.003));
    CHECK(level.feet(crate) - level.at(lift).y == near(0.1, 0.003));
  }
  SECTION("a one-way lift comes down through a crate") {
    level.add_floor();
    const BodyId lift = level.one_way(level.add_lift({3, 0.2f}, {0, 3}, {0, -1}, 4));
    const BodyId crate = level.add_box({0, 0.5f});
    CHECK(level.most(92, [&] { return std::abs(level.feet(crate)); }) < 0.003f);
    CHECK(level.at(lift).y == near(-1, 1e-4));
  }
  SECTION("a press halts above a crate on a one-way floor") {
    level.one_way(level.add_static({0, 0}, Segment{{-4, 0}, {4, 0}}));
    const BodyId lift = level.add_lift({3, 0.2f}, {0, 3}, {0, -1}, 4);
    const BodyId crate = level.add_box({0, 0.5f});
    level.run(120);
    CHECK(level.gap(lift, crate) == near(0.02, 0.003));
  }
}

TEST_CASE("a spinning door stops short of what it closes on") {
  for_seeds(20, [](Random& random) {
    Level level;
    const BodyId floor = level.add_floor();
    const float spin = random.uniform(0.3f, 3);
    const BodyId door =
        level.add_body({.type = BodyType::kinematic, .position = {0, 0.3f}}, Box{.size = {0.3f, 4}, .center = {0, 2}});
    level.platforms.add(door, {.spin = -spin});
    const float x = random.uniform(2, 3.3f);
    const BodyId victim = random.chance() ? level.add_ball({x, 0.5f}) : level.add_box({x, 0.5f});
    CHECK(level.most(60 + steps_in(1.6f / spin),
                     [&] { return -std::min(level.gap(door, victim), level.gap(floor, victim)); }) < 0.005f);
    CHECK(level.gap(door, victim) == near(0.02, 0.01));
    CHECK(level.at(victim).x == near(x, 0.02));
    CHECK(level.begins == 1);
  });
}

TEST_CASE("a heavy crate does not crush a light one in a pinch") {
  const bool heavy_on_top = GENERATE(true, false);
  Level level;
  const BodyId ceiling = level.add_static({0, 5.5f}, Box{.size = {8, 1}});
  const BodyId lift = level.add_lift({3, 0.5f}, {0, 0}, {0, 8}, 8);
  const BodyId lower = level.add_box({0, 0.75f}, {1, 1}, {.density = heavy_on_top ? 1.f : 30.f});
  const BodyId upper = level.add_box({0, 1.75f}, {1, 1}, {.density = heavy_on_top ? 30.f : 1.f});
  CHECK(level.most(150, [&] { return -level.gap(upper, ceiling); }) < 0);
  CHECK(level.at(lift).y == near(2.73, 0.02));
  CHECK(level.trapped == std::vector{lower, upper});
}

TEST_CASE("a long row is felt to its far end") {
  Level level;
  level.add_floor();
  level.add_static({16.5f, 1}, Box{.size = {1, 2}});
  level.add_lift({1, 0.46f}, {-0.5f, 0.25f}, {9, 0.25f}, 3);
  BodyId last;
  for (float x = 0.25f; x < 15; x += 0.5f) last = level.add_box({x, 0.25f}, {0.5f, 0.5f});
  CHECK(level.most(80, [&] { return level.at(last).x + 0.25f; }) == near(15.99, 0.015));
  CHECK(level.trapped.size() == 30);
}

TEST_CASE("a pile is packed, and not crushed") {
  for_seeds(4, [](Random& random) {
    Level level;
    level.add_static({0, 0}, Chain{{{-2, 9}, {-2, 0}, {2, 0}, {2, 9}}});
    std::vector<BodyId> pile;
    for (int i = 0; i < 20; ++i) {
      const Vec2 place{-1.5f + static_cast<float>(i % 4) + random.uniform(-0.05f, 0.05f),
                       0.5f + std::floor(static_cast<float>(i) / 4) * 0.9f};
      pile.push_back(level.add_body({.position = place}, random.loose_shape(0.42f)));
    }
    level.run(120);
    const BodyId press = level.add_lift({3.98f, 0.5f}, {0, 5}, {0, 0}, random.uniform(1, 4));
    // Contacts are soft, so a body that is being worked out of a gap is pressed for a moment.
    CHECK(level.most(240, [&] { return level.overlap(pile); }) < 0.04f);
    CHECK(level.platforms.state(press).pinched);
  });
}

TEST_CASE("a press stops on a large heap, and goes on when the heap is gone") {
  Level level;
  level.add_static({0, 0}, Chain{{{0, 9}, {0, 0}, {4, 0}, {4, 9}}});
  std::vector<BodyId> heap;
  for (int i = 0; i < 49; ++i)
    heap.push_back(level.add_ball(0.55f * Vec2(i % 7, i / 7) + 0.3f + 0.003f * Vec2(i * 7 % 11, 0), 0.25f));
  level.run(150);
  const BodyId press = level.add_lift({3.98f, 0.2f}, {2, 4}, {2, 0.2f}, 1);
  CHECK(level.most(150, [&] { return level.overlap(heap); }) < 0.04f);
  CHECK(level.platforms.state(press).pinched);
  const float held = level.at(press).y;
  for (const BodyId ball : std::span(heap).first(7)) level.destroy(ball);
  level.run(90);
  CHECK(level.at(press).y < held - 0.3f);
}

TEST_CASE("a platform ploughs through a loose pile") {
  for_seeds(4, [](Random& random) {
    Level level;
    level.add_floor();
    for (int i = 0; i < 24; ++i) {
      level.add_body(
          {.position = {2 + static_cast<float>(i % 6) * 0.8f, 0.4f + std::floor(static_cast<float>(i) / 6) * 0.8f}},
          random.loose_shape(0.38f));
    }
    const BodyId plough = level.add_lift({0.5f, 4}, {0, 2.01f}, {9, 2.01f}, 3);
    level.run(212);
    CHECK(level.at(plough).x == near(9, 1e-4));
  });
}

TEST_CASE("compound and jointed bodies are felt through") {
  Level level;
  const BodyId ceiling = level.add_static({2, 4.5f}, Box{.size = {1, 1}});
  const BodyId lift = level.add_lift({6, 0.5f}, {0, 0}, {0, 8}, 4);
  const BodyId base = level.add_box({1.5f, 0.5f}, {2.4f, 0.5f});
  BodyId top = base;
  SECTION("compound") { level.create_shape(base, Circle{0.3f, {0.5f, 1.2f}}); }
  SECTION("welded") {
    top = level.add_ball({2, 1.7f}, 0.3f);
    level.create_joint(base, top, Weld{.anchor = {2, 1}});
  }
  SECTION("at the limit of a slider") {
    top = level.add_ball({2, 1.7f}, 0.3f);
    level.create_joint(base, top, Prismatic{.anchor = {2, 1.7f}, .axis = {0, 1}, .limits = {0, 1}});
  }
  CHECK(level.most(120, [&] { return -level.gap(top, ceiling); }) < 0);
  CHECK(level.at(lift).y == near(1.98, 0.005));
}

TEST_CASE("joints and locks are obstacles too") {
  Level level;
  const BodyId lift = level.add_lift({3, 0.5f}, {0, 0}, {0, 8}, 4);
  float stop = 0;
  SECTION("a rope") {
    const BodyId crate = level.add_box({0, 0.75f});
    level.create_joint({}, crate, DistanceJoint{.anchor = {0, -1}, .anchor_b = {0, 0.75f}, .limits = {0, 4}});
    stop = 2.25f;
  }
  SECTION("a lock") {
    level.add_body({.position = {0, 3}, .locks = {.y = true}}, Box{});
    stop = 2.25f;
  }
  SECTION("a load that is welded on") {
    level.create_joint(lift, level.add_box({3, 0}), Weld{.anchor = {1.5f, 0}});
    level.add_static({3, 3.5f}, Box{});
    stop = 2.5f;
  }
  level.run(150);
  CHECK(level.at(lift).y == near(stop - 0.02, 0.006));
  CHECK(level.begins == 1);
}

TEST_CASE("a hinged flap is pushed out of the way") {
  Level level;
  level.add_floor();
  level.create_joint({}, level.add_box({2, 2}, {0.2f, 3}), Revolute{.anchor = {2, 3.5f}});
  const BodyId pusher = level.add_lift({1, 1}, {0, 1}, {6, 1}, 2);
  level.run(212);
  CHECK(level.at(pusher).x == near(6, 1e-4));
}

TEST_CASE("two platforms in file keep a crate between them safe") {
  const bool leader_first = GENERATE(true, false);
  Level level;
  level.add_floor();
  level.add_static({7.5f, 1}, Box{.size = {1, 2}});
  BodyId leader;
  if (leader_first) leader = level.add_lift({1, 0.9f}, {2.05f, 0.5f}, {22.05f, 0.5f}, 6);
  const BodyId follower = level.add_lift({1, 0.9f}, {0, 0.5f}, {20, 0.5f}, 6);
  if (!leader_first) leader = level.add_lift({1, 0.9f}, {2.05f, 0.5f}, {22.05f, 0.5f}, 6);
  level.add_box({1, 0.5f});
  level.add_box({3.05f, 0.5f});
  CHECK(level.most(120, [&] { return level.at(follower).x - level.at(leader).x; }) < -2);
  CHECK(level.at(leader).x == near(5.48, 0.005));
  CHECK(level.at(follower).x == near(3.46, 0.01));
}
