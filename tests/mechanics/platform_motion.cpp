// Paths, targets and riders.
#include "platform_scenes.hpp"

using namespace ledge;
using namespace ledge::test;

namespace {

const Box deck{.size = {4, 0.5f}};

}  // namespace

TEST_CASE("riders keep their place through starts, corners and reversals") {
  for_seeds(30, [](Random& random) {
    Level level;
    PlatformDef def{.path = {{0, 0}},
                    .speed = random.uniform(1, 8),
                    .mode = random.pick({PathMode::ping_pong, PathMode::loop}),
                    .easing = random.pick({Easing::linear, Easing::linear, Easing::smooth}),
                    .delay = random.pick({0.f, 0.2f, 2.f}),
                    .wait = random.pick({0.f, 1.f})};
    for (int i = random.integer(1, 3); i > 0; --i) def.path.push_back(polar(4, random.angle()));
    const BodyId lift = level.add_platform(deck, def);
    BodyId top;
    for (int count = random.integer(1, 3), i = 0; i < count; ++i)
      top = level.add_box({0, 0.75f + static_cast<float>(i)});
    const Vec2 seat = level.at(top);
    float travel = 0;
    CHECK(level.most(500, [&] {
      travel = std::max(travel, length(level.at(lift)));
      return length(level.at(top) - level.at(lift) - seat);
    }) < 0.03f);
    CHECK(travel > 3.99f);
    CHECK(level.begins == 0);
  });
}

TEST_CASE("a platform lands exactly on its points, and keeps its timetable at any step length") {
  const float rate = GENERATE(30.f, 60.f, 144.f);
  const Easing easing = GENERATE(Easing::linear, Easing::smooth);
  Level level;
  const std::vector<Vec2> path{{1, 1}, {4.1f, 1}, {4.1f, 3.9f}};
  const BodyId lift = level.add_platform(deck, {.path = path, .speed = 1.7f, .easing = easing, .wait = 0.25f});
  const float lap = 2 * (6 / 1.7f + 0.25f);
  std::vector<std::uint32_t> order;
  for (int step = 1; order.size() < 40; ++step) {
    level.step(1 / rate);
    for (const PlatformArrival& arrival : level.platforms.events().arrivals) {
      order.push_back(arrival.point);
      CHECK(level.at(lift) == near(path[arrival.point], 1e-5));
      if (arrival.point != 0) continue;
      const float due = lap * static_cast<float>(order.size()) / 4 - 0.25f;
      CHECK(static_cast<float>(step) / rate == near(due, 1.01 / rate));
    }
  }
  order.resize(5);
  CHECK(order == std::vector<std::uint32_t>{1, 2, 1, 0, 1});
}

TEST_CASE("a path of close or repeated points is run at an even speed") {
  Level level;
  PlatformDef def{.speed = 5, .mode = PathMode::loop};
  for (int i = 0; i <= 600; ++i) def.path.push_back(polar(3, 2 * pi * std::floor(static_cast<float>(i) / 2) / 300));
  const BodyId lift = level.add_platform(deck, def);
  CHECK(level.most(500, [&] { return std::abs(level.speed(lift) - 5); }) < 0.02f);
}

TEST_CASE("a platform can be paused, sped up and turned back") {
  Level level;
  const BodyId lift = level.add_platform(deck, {.path = {{0, 0}, {10, 0}}, .mode = PathMode::once, .delay = 1});
  const BodyId crate = level.add_box({0, 0.75f});
  level.run(30);
  CHECK(level.platforms.state(lift).waiting);
  level.run(90);
  level.platforms.set_paused(lift, true);
  level.run(90);
  CHECK(level.at(lift) == near({1, 0}, 1e-4));
  CHECK_FALSE(level.body(crate).is_awake());
  level.platforms.set_paused(lift, false);
  level.platforms.set_speed(lift, 3);
  level.run(60);
  CHECK(level.at(lift) == near({4, 0}, 1e-4));
  level.platforms.reverse(lift);
  level.run(120);
  CHECK(level.platforms.state(lift).finished);
  CHECK(level.at(lift) == near({0, 0}, 1e-5));
  CHECK(level.at(crate) == near({0, 0.75f}, 0.01));
}

TEST_CASE("a driven platform goes where the game says, with its riders") {
  Level level;
  const BodyId lift = level.add_platform(deck, {.driven = true});
  const BodyId crate = level.add_box({0, 0.75f});
  Random random(1);
  for (int i = 0; i < 200; ++i) {
    const Pose target{level.at(lift) + random.point(0.1f), 0.1f * std::sin(0.05f * static_cast<float>(i))};
    level.platforms.set_target(lift, target);
    level.step(tick);
    REQUIRE(level.at(lift) == near(target.position, 1e-5));
    REQUIRE(level.body(lift).angle() == near(target.angle, 1e-4));
  }
  CHECK(level.body(lift).transform().inverse() * level.at(crate) == near({0, 0.75f}, 0.03));

  level.platforms.add(lift, {.speed = 2, .driven = true});
  const Vec2 start = level.at(lift);
  level.platforms.set_target(lift, {start + Vec2{3, 0}});
  level.run(60);
  CHECK(level.at(lift) == near(start + Vec2{2, 0}, 1e-4));
  level.run(60);
  CHECK(level.at(lift) == near(start + Vec2{3, 0}, 1e-4));
  CHECK(level.speed(lift) == 0);
}

TEST_CASE("a jump at 3 m/s from a lift that descends at 3 m/s rises 0.45 m above it") {
  Level level;
  const BodyId lift = level.add_lift({4, 0.5f}, {0, 0}, {0, -50}, 3);
  const BodyId jumper = level.add_box({0, 0.75f});
  level.run(60);
  level.body(jumper).apply_impulse({0, 3});
  CHECK(level.most(60, [&] { return level.at(jumper).y - level.at(lift).y - 0.75f; }) == near(0.45, 0.005));
}

TEST_CASE("a rider that has left keeps the platform's velocity") {
  Level level;
  level.add_lift({4, 0.5f}, {0, 0}, {2, 0}, 4);
  const BodyId jumper = level.add_box({0, 0.75f});
  level.run(50);
  level.body(jumper).apply_impulse({0, 5});
  level.run(30);
  CHECK(level.body(jumper).velocity().x == near(4, 0.01));
}

TEST_CASE("a teleported platform takes its path along, and no riders") {
  Level level;
  const BodyId lift = level.add_lift({4, 0.5f}, {0, 0}, {0, 4}, 2);
  const BodyId crate = level.add_box({0, 0.75f});
  level.run(60);
  level.body(lift).set_position(level.at(lift) + Vec2{20, 0});
  level.run(120);
  CHECK(level.at(lift) == near({20, 4}, 1e-4));
  CHECK(level.at(crate).x == near(0, 0.01));
  CHECK(level.at(crate).y < -5);
}

TEST_CASE("without carry, only friction moves a rider") {
  Level level;
  const BodyId lift = level.add_platform(deck, {.path = {{0, 0}, {50, 0}}, .speed = 3, .delay = 0.5f, .carry = false});
  const BodyId crate = level.add_box({0, 0.75f});
  level.run(120);
  CHECK(level.at(lift).x - level.at(crate).x == near(3 * 3 / (2 * 6.0), 0.03));
}

TEST_CASE("a cart rides as one") {
  Level level;
  const BodyId lift = level.add_platform(deck, {.path = {{0, 0}, {3, -3}}, .speed = 6, .delay = 1});
  const BodyId chassis = level.add_box({0, 1}, {2, 0.4f});
  for (const float x : {-0.8f, 0.8f}) {
    level.create_joint(chassis, level.add_ball({x, 0.55f}, 0.3f), Revolute{.anchor = {x, 0.55f}});
  }
  CHECK(level.most(300, [&] { return length(level.at(chassis) - level.at(lift) - Vec2{0, 1}); }) < 0.02f);
}

TEST_CASE("a plank rides on two platforms that move together") {
  Level level;
  const BodyId left = level.add_lift({1, 0.5f}, {-2, 0}, {1, -4}, 5);
  level.add_lift({1, 0.5f}, {2, 0}, {5, -4}, 5);
  const BodyId plank = level.add_box({0, 0.35f}, {5, 0.2f});
  CHECK(level.most(150, [&] { return length(level.at(plank) - level.at(left) - Vec2{2, 0.35f}); }) < 0.01f);
}

TEST_CASE("a crate with its weight on the floor stays when a platform leaves from under its edge") {
  Level level;
  level.add_static({7.01f, 0}, Box{.size = {10, 0.5f}});
  level.add_lift({4, 0.5f}, {0, 0}, {-4, -3}, 5);
  const BodyId crate = level.add_box({2.3f, 0.75f});
  CHECK(level.most(90, [&] { return length(level.at(crate) - Vec2{2.3f, 0.75f}); }) < 0.01f);
}

TEST_CASE("a rider that a wall holds back is not flung when the deck stops") {
  Level level;
  level.add_static({2, 1.3f}, Box{.size = {1, 2}});
  level.add_lift({12, 0.5f}, {0, 0}, {3, 0}, 3);
  const BodyId crate = level.add_box({0, 0.75f});
  level.run(150);
  CHECK(level.at(crate).x == near(1, 0.03));
  CHECK(level.begins == 0);
}

TEST_CASE("a row of crates takes a sudden start without being squeezed") {
  Level level;
  level.add_floor();
  level.add_lift({0.5f, 0.96f}, {-0.25f, 0.5f}, {20, 0.5f}, 8);
  std::vector<BodyId> crates;
  for (float x = 0.5f; x < 8; ++x) crates.push_back(level.add_box({x, 0.5f}));
  CHECK(level.most(90, [&] { return level.overlap(crates); }) < 0.005f);
}

TEST_CASE("riders are carried in any gravity") {
  for_seeds(8, [](Random& random) {
    const float angle = random.angle();
    const Rotation turn = Rotation::of(angle);
    Level level({.gravity = turn * Vec2{0, -10}});
    const BodyId lift = level.add_platform(Box{.size = {4, 0.5f}, .angle = angle},
                                           {.path = {{0, 0}, 3.f * random.direction()}, .speed = 6, .delay = 1});
    const Vec2 seat = turn * Vec2{0, 0.75f};
    const BodyId crate = level.add_body({.position = seat, .angle = angle}, Box{});
    CHECK(level.most(240, [&] { return length(level.at(crate) - level.at(lift) - seat); }) < 0.01f);
  });
}

TEST_CASE("a path follows a shift of the origin") {
  Level level;
  const BodyId lift = level.add_lift({4, 0.5f}, {5000, 0}, {5003, 4}, 2);
  const BodyId crate = level.add_box({5000, 0.75f});
  level.run(60);
  level.shift_origin({5000, 0});
  level.run(150);
  CHECK(level.at(lift) == near({3, 4}, 1e-4));
  CHECK(level.at(crate) == near({3, 4.75f}, 0.02));
}

TEST_CASE("a bad platform is refused with its cause, and changes nothing") {
  Level level;
  const BodyId lift = level.add_lift({4, 0.5f}, {0, 0}, {0, 2}, 2);
  const BodyId crate = level.add_box({9, 0});
  const std::vector<Vec2> path{{7, 7}, {8, 8}};
  const std::pair<const char*, PlatformDef> cases[] = {
      {"path is empty", {}},
      {"path has a point", {.path = {{0, 0}, {NAN, 0}}}},
      {"speed", {.path = path, .speed = 0}},
      {"speed", {.path = path, .speed = INFINITY}},
      {"spin", {.spin = NAN}},
      {"delay", {.path = path, .delay = -1}},
      {"wait", {.path = path, .wait = NAN}},
      {"clearance", {.path = path, .clearance = -1}},
      {"driven", {.path = path, .driven = true}},
      {"mode", {.path = path, .mode = PathMode{9}}},
  };
  const std::uint64_t hash = level.hash();
  for (const auto& bad : cases) {
    CHECK(level.refuses(ErrorKind::bad_value, bad.first, [&] { CHECK_FALSE(level.platforms.add(lift, bad.second)); }));
  }
  CHECK(level.refuses(ErrorKind::bad_value, "not kinematic", [&] { level.platforms.add(crate, {.path = path}); }));
  CHECK(level.refuses(ErrorKind::bad_id, "stale", [&] { level.platforms.add({}, {.path = path}); }));
  CHECK(level.refuses(ErrorKind::bad_id, "not a platform", [&] { level.platforms.remove(crate); }));
  CHECK(level.refuses(ErrorKind::bad_id, "not a platform", [&] { level.platforms.set_paused(crate, true); }));
  CHECK(level.refuses(ErrorKind::bad_value, "not driven", [&] { level.platforms.set_target(lift, {}); }));
  CHECK(level.refuses(ErrorKind::bad_value, "speed", [&] { level.platforms.set_speed(lift, -1); }));
  CHECK(level.hash() == hash);
  level.run(120);
  CHECK(level.at(lift) == near({0, 2}, 1e-5));
}

TEST_CASE("platforms come and go without disturbing the others") {
  Level level;
  const BodyId first = level.add_lift({1, 1}, {-9, 0}, {-9, 9}, 1);
  const BodyId lift = level.add_lift({4, 0.5f}, {0, 0}, {3, 4}, 5);
  level.run(40);
  level.platforms.remove(first);
  CHECK(level.speed(first) == 0);
  for (int i = 0; i < 60; ++i) {
    const BodyId passing = level.add_lift({1, 1}, {20, 0}, {20, 9}, 1);
    level.step(tick);
    level.destroy(passing);
    CHECK_FALSE(level.platforms.contains(passing));
  }
  CHECK(level.at(lift) == near({3, 4}, 1e-5));
}
