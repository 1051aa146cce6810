// What a platform does at a pinch: the policies and their events.
#include "platform_scenes.hpp"

using namespace ledge;
using namespace ledge::test;

namespace {

// A platform drives one body, or a row of boxes, at a wall or at a second platform.
struct Press {
  Press(Random& random, OnCrush policy)
      : way(random.pick<Vec2>({{0, 1}, {0, 1}, {0, -1}, {1, 0}, {-1, 0}})), speed(random.uniform(0.5f, 8)) {
    const auto slab = [&](float thickness, float breadth) { return glm::abs(thickness * way + breadth * perp(way)); };
    const float room = random.uniform(0.5f, 2);
    const float start = way.y < 0 ? room : 0;
    for (int count = random.pick({1, 1, 2, 3, 6}), i = 0; i < count; ++i) {
      const float size = random.uniform(0.4f, 1);
      const Vec2 place = way * (start + length + size / 2);
      const ShapeDef shape{.density = random.pick({1.f, 1.f, 5.f})};
      const bool ball = count == 1 && way.y != 0 && random.chance(0.4f);
      victims.push_back(ball ? level.add_ball(place, size / 2, shape) : level.add_box(place, slab(size, 1), shape));
      length += size;
    }
    const float span = length + room;
    end = span + 1;
    lift = level.add_lift(slab(0.5f, 0.96f), -0.25f * way, end * way, speed, policy);
    const Vec2 far = (span + 0.25f) * way;
    const bool two = policy == OnCrush::halt && way.y >= 0 && random.chance(0.3f);
    wall = two ? level.add_lift(slab(0.5f, 0.96f), far, -way, random.uniform(0.5f, 4))
               : level.add_static(far, Box{.size = slab(0.5f, 8)});
    if (way.y == 0) level.add_static({0, -1}, Box{.size = {40, 1}});
    steps = 90 + steps_in((span + 1.25f) / speed);
  }

  void run() {
    level.run(steps, [&] {
      least_room = std::min(least_room, dot(level.at(wall) - level.at(lift), way) - 0.5f - length);
      depth = std::max(depth, -level.gap(victims.back(), wall));
      farthest = std::max(farthest, place());
      for (const BodyId victim : victims) top_speed = std::max(top_speed, level.speed(victim));
    });
  }
  float place() const { return dot(level.at(lift), way); }

  Level level;
  Vec2 way;
  float speed;
  float length = 0;
  float end = 0;
  int steps = 0;
  BodyId lift;
  BodyId wall;
  std::vector<BodyId> victims;

  float least_room = unlimited;
  float depth = 0;
  float farthest = -unlimited;
  float top_speed = 0;
};

// A lift that takes a crate up to a ceiling, whose underside is at y = 3.
struct Shaft : Level {
  explicit Shaft(OnCrush policy)
      : lift(add_lift({4, 0.5f}, {0, 0}, {0, 6}, 2, policy)),
        crate(add_box({0, 0.75f})),
        ceiling(add_static({0, 3.5f}, Box{.size = {1.2f, 1}})) {}

  BodyId lift;
  BodyId crate;
  BodyId ceiling;
};

}  // namespace

TEST_CASE("halt stops short of a pinch, stays still, and goes on when the way is clear") {
  for_seeds(40, [](Random& random) {
    Press press(random, OnCrush::halt);
    Level& level = press.level;
    CAPTURE(press.way, press.speed, press.victims.size());
    press.run();
    CHECK(press.depth < 0.01f);
    CHECK(press.least_room > 0);
    CHECK(press.least_room < 0.06f);
    CHECK(press.top_speed < 1.8f * std::max(press.speed, 4.f) + 0.5f);
    CHECK(level.platforms.state(press.lift).pinched);
    CHECK(level.trapped.size() == press.victims.size());
    const float halted = press.place();
    level.run(20);
    CHECK(press.place() == near(halted, 1e-4));

    for (const BodyId victim : press.victims) level.destroy(victim);
    level.run(press.steps);
    CHECK(press.place() == near(press.end, 1e-4));
    CHECK(level.ends == level.begins);
  });
}

TEST_CASE("reverse turns back at a pinch") {
  for_seeds(20, [](Random& random) {
    Press press(random, OnCrush::reverse);
    press.run();
    CHECK(press.depth < 0.01f);
    CHECK(press.least_room > 0);
    CHECK(press.least_room < 0.1f);
    CHECK(press.farthest - press.place() > 0.2f);
    CHECK(press.level.begins == 1);
    CHECK(press.level.ends == 1);
  });
}

TEST_CASE("reverse stops what it was pushing before it turns") {
  Level level;
  level.add_floor();
  const BodyId wall = level.add_static({4.5f, 1}, Box{.size = {1, 2}});
  level.add_lift({1, 0.9f}, {0, 0.5f}, {9, 0.5f}, 8, OnCrush::reverse);
  level.add_box({1, 0.5f}, {1, 1}, {.density = 10});
  const BodyId light = level.add_box({2, 0.5f});
  CHECK(level.most(90, [&] { return -level.gap(light, wall); }) < -0.01f);
}

TEST_CASE("phase passes through what it would have crushed") {
  for_seeds(20, [](Random& random) {
    Press press(random, OnCrush::phase);
    press.run();
    CHECK(press.depth < 0.02f);
    CHECK(press.place() == near(press.end, 1e-4));
    CHECK(press.level.begins > 0);
    CHECK(press.level.ends == press.level.begins);
  });
}

TEST_CASE("a pinch is reported once, with its bodies and obstacle, under every policy") {
  const OnCrush policy = GENERATE(OnCrush::halt, OnCrush::reverse, OnCrush::phase, OnCrush::ignore);
  Shaft shaft(policy);
  while (shaft.begins == 0 && shaft.step_count() < 200) shaft.step(tick);
  REQUIRE(shaft.begins == 1);
  CHECK(shaft.trapped == std::vector{shaft.crate});
  CHECK(shaft.obstacle == shaft.ceiling);
  CHECK(shaft.platforms.events().pinch_begin[0].point.y == near(3, 0.05));
  CHECK(shaft.gap(shaft.crate, shaft.ceiling) == near(0.01, 0.025));

  SECTION("the game kills the victim") { shaft.destroy(shaft.crate); }
  SECTION("the platform is destroyed") { shaft.destroy(shaft.lift); }
  SECTION("the platform is removed") { shaft.platforms.remove(shaft.lift); }
  SECTION("the platform is disabled") { shaft.body(shaft.lift).set_enabled(false); }
  shaft.step(tick);
  REQUIRE(shaft.platforms.events().pinch_end.size() == 1);
  const Pinch& end = shaft.platforms.events().pinch_end[0];
  CHECK(end.platform == shaft.lift);
  CHECK(std::vector(end.bodies.begin(), end.bodies.end()) == std::vector{shaft.crate});
  shaft.run(60);
  CHECK(shaft.begins == 1);
  CHECK(shaft.ends == 1);
}

TEST_CASE("ignore keeps its timetable") {
  Shaft shaft(OnCrush::ignore);
  shaft.run(210);
  CHECK(shaft.at(shaft.lift).y == near(6, 1e-4));
}

TEST_CASE("phase lets go of the trapped body alone, and is solid to it again afterwards") {
  Shaft shaft(OnCrush::phase);
  const BodyId other = shaft.add_box({1.4f, 0.75f});
  shaft.run(220);
  CHECK(shaft.at(other) == near({1.4f, 6.75f}, 0.01));
  CHECK(shaft.at(shaft.crate).y < 0);
  shaft.body(shaft.crate).set_position({0, 8});
  shaft.body(shaft.crate).set_velocity({0, 0});
  shaft.run(90);
  CHECK(shaft.at(shaft.crate).y == near(6.75, 0.01));
}

TEST_CASE("a halted platform leaves its clearance, and lets its victim sleep") {
  const float clearance = GENERATE(0.f, 0.02f, 0.5f);
  const float speed = GENERATE(0.3f, 12.f);
  Shaft shaft(OnCrush::halt);
  shaft.platforms.add(shaft.lift, {.path = {{0, 0}, {0, 6}}, .speed = speed, .clearance = clearance});
  shaft.run(120 + steps_in(2 / speed));
  CHECK(shaft.gap(shaft.crate, shaft.ceiling) == near(clearance, 0.004));
  CHECK_FALSE(shaft.body(shaft.crate).is_awake());
  CHECK(shaft.begins == 1);
  CHECK(shaft.ends == 0);
}
