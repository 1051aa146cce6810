// A body that the game moves itself slides along the level.
#include <limits>

#include "support/fixture.hpp"

using namespace ledge;
using namespace ledge::test;

namespace {

struct SlideWorld : TestWorld {
  SlideWorld(bool round, Vec2 at_feet) {
    const Geometry shape = round ? Geometry(Capsule{{0, 0.4f}, {0, 1.4f}, 0.4f}) : Box{{0.8f, 1.8f}, {0, 0.9f}};
    mover = add_body({.type = BodyType::kinematic, .position = at_feet}, shape);
  }
  SlideResult go(const Slide& wanted) {
    const SlideResult result = slide(mover, wanted, met);
    body(mover).set_position(feet() + result.move);
    return result;
  }
  Vec2 feet() const { return body(mover).position(); }

  BodyId mover;
  std::vector<Hit> met;
};

}  // namespace

TEST_CASE("A slide lands, runs over tiles and stops at a wall, and reports each") {
  SlideWorld world(GENERATE(false, true), {0, 1});
  const BodyId floor = world.add_static({-5, -1}, Tiles{{std::string(20, '#')}});
  const BodyId wall = world.add_static({6.5f, 2}, Box{.size = {1, 4}});
  const SlideResult result = world.go({.move = {10, -5}, .up = {0, 1}});
  CHECK(world.feet() == near({5.6f, 0}, 0.002));
  CHECK(result.grounded);
  CHECK(result.unblocked == near({0, 0}, 1e-4));
  REQUIRE(world.met.size() >= 2);
  CHECK(world.met[0].body == floor);
  CHECK(world.met[0].fraction == near(0.2, 0.001));
  CHECK(world.met[1].body == wall);
  CHECK(world.met[1].normal == near({-1, 0}, 1e-3));
}

TEST_CASE("A slide stands on a slope, keeps its pace over a hill, and does not climb a steep one") {
  for_seeds(30, [](Random& random) {
    SlideWorld world(random.chance(), {0, 0});
    const float top = 4 * std::tan(random.uniform(0.1f, 0.8f));
    world.add_static({0, 0}, Chain{{{-2, 0}, {2, 0}, {6, top}, {10, 0}, {14, 0}, {16, random.uniform(3, 9)}}});
    const auto walk = [&](float pace, int steps) {
      for (int i = 0; i < steps; ++i) CHECK(world.go({.move = {pace, -0.01f}, .up = {0, 1}, .snap = 0.2f}).grounded);
    };
    walk(0.1f, 40);
    const Vec2 rest = world.feet();
    CHECK(rest.x == near(4, 0.01));
    walk(0, 50);
    CHECK(world.feet() == near(rest, 0.001));
    walk(0.1f, 150);
    CHECK(world.feet().x > 13.5f);
    CHECK(world.feet().y == near(0, 0.01));
  });
}

TEST_CASE("Without an up a slide follows any wall, and it leaves an overlap first") {
  SlideWorld world(true, {0, 0});
  world.add_static({0, 0}, Segment{{1, -10}, {1, 10}});
  SECTION("wall") {
    const SlideResult result = world.go({.move = {2, 2}});
    CHECK(result.move == near({0.6f, 2}, 0.002));
    CHECK(result.unblocked == near({0, 2}, 1e-3));
    CHECK_FALSE(result.grounded);
  }
  SECTION("overlap") {
    world.body(world.mover).set_position({0.8f, 0});
    CHECK(world.go({.move = {0, 1}}).move == near({-0.2f, 1}, 0.002));
    CHECK(world.met.at(0).started_inside);
  }
  SECTION("bad input") {
    const float nan = std::numeric_limits<float>::quiet_NaN();
    CHECK(world.refuses(ErrorKind::bad_value, "move", [&] {
      world.slide(world.mover, {.move = {nan, 0}}, world.met);
    }));
    CHECK(world.refuses(ErrorKind::bad_value, "max_slope", [&] { world.go({.max_slope = 45}); }));
    CHECK(world.refuses(ErrorKind::bad_id, "body", [&] { world.slide({}, {}, world.met); }));
  }
}
