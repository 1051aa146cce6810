// What can be read back from platforms and one-way shapes, now and after a restore.
#include "platform_scenes.hpp"

using namespace ledge;
using namespace ledge::test;

TEST_CASE("a platform that is made from another's def carries on as that one does") {
  for_seeds(60, [](Random& random) {
    Level level;
    const BodyId first = level.add_platform(Box{}, {.path = {{0, 0}, {2, 0}, {2, 1}},
                                                    .speed = 2,
                                                    .mode = static_cast<PathMode>(random.integer(0, 2)),
                                                    .easing = static_cast<Easing>(random.integer(0, 1)),
                                                    .spin = 1,
                                                    .delay = 0.25f,
                                                    .wait = 0.5f});
    level.run(random.integer(0, 300));
    if (random.chance()) level.platforms.reverse(first);
    if (random.chance()) level.body(first).set_position(level.at(first) + Vec2{5, 5});
    const BodyId second = level.add_platform(Box{}, level.platforms.def(first));
    CHECK(level.at(second) == near(level.at(first), 1e-4));
    CHECK(level.platforms.state(second).finished == level.platforms.state(first).finished);
    CHECK(level.most(200, [&] { return glm::distance(level.at(first), level.at(second)); }) < 0.05f);
    CHECK(level.body(second).angular_velocity() == level.body(first).angular_velocity());
  });
}

TEST_CASE("a driven platform gives its target, and a start on no leg is refused") {
  Level level;
  const BodyId lift = level.add_platform(Box{}, {.driven = true});
  CHECK(!level.platforms.def(lift).speed);
  CHECK(!level.platforms.target(lift));
  level.platforms.set_target(lift, {{1, 2}});
  CHECK(level.platforms.target(lift)->position == Vec2{1, 2});
  std::vector<BodyId> all;
  level.platforms.platforms(all);
  CHECK(all == std::vector{lift});
  CHECK(level.refuses(ErrorKind::bad_value, "next_point", [&] {
    level.platforms.add(lift, {.path = {{0, 0}, {1, 0}}, .start = PlatformStart{.next_point = 0}});
  }));
}

TEST_CASE("a restore or a load brings back the last step's pinches and arrivals") {
  Level level;
  level.add_static({0, 3}, Box{});
  const BodyId crate = level.add_box({0, 1});
  level.add_platform(Box{}, {.path = {{0, 0}, {0, 6}}, .speed = 4, .on_crush = OnCrush::reverse});
  Snapshot snapshot;
  std::size_t seen = 0;
  level.run(40, [&] {
    const auto sizes = [](const PlatformEvents& events) {
      return std::vector{events.pinch_begin.size(), events.pinch_end.size(), events.arrivals.size()};
    };
    level.save(snapshot);
    Level loaded;
    REQUIRE(loaded.load(snapshot.bytes()));
    const PlatformEvents events = loaded.platforms.events();
    CHECK(sizes(events) == sizes(level.platforms.events()));
    for (const Pinch& pinch : events.pinch_end) CHECK(std::ranges::equal(pinch.bodies, std::vector{crate}));
    seen += events.pinch_begin.size() + events.pinch_end.size() + events.arrivals.size();
  });
  CHECK(seen == 3);
}

TEST_CASE("a platform pushes aside what a weld's spring holds, and stops for what is rigid") {
  const auto [linear, angular, passes] =
      GENERATE(table<float, float, bool>({{0, 1, true}, {1, 0, true}, {0, 0, false}}));
  Level level({.gravity = {0, 0}});
  const BodyId flap = level.add_box({2, 2}, {0.2f, 3});
  level.create_joint({}, flap, Weld{.anchor = {2, 3.5f}, .linear_spring = {linear}, .angular_spring = {angular}});
  const BodyId ram = level.add_lift({1, 1}, {0, 1}, {6, 1}, 2);
  level.run(240);
  CHECK(level.at(ram).x == near(passes ? 6 : 1.38, 0.01));
}

TEST_CASE("a one-way shape gives its def, and up is that of the world that was loaded") {
  TestWorld pixels({.units_per_meter = 32, .gravity = {0, 320}});
  const ShapeId shelf = pixels.shape_of(pixels.add_static({0, 0}, Box{}));
  Snapshot snapshot;
  pixels.save(snapshot);
  TestWorld world;
  OneWays& one_ways = world.add<OneWays>();
  REQUIRE(world.load(snapshot.bytes()));
  one_ways.add(shelf, {.fixed_in_world = true, .tolerance = 3});
  const OneWayDef def = one_ways.def(shelf);
  CHECK((def.direction == Vec2{0, -1} && def.fixed_in_world && def.tolerance == 3));
}
