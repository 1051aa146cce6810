// Where two pieces of a level meet in an inside corner, a body that is pushed into it is still held by both.
#include "support/fixture.hpp"

using namespace ledge;
using namespace ledge::test;

TEST_CASE("A box that is cast down flush with a wall of a chain meets the floor") {
  const float slope = GENERATE(0.f, 0.1f, 0.5f);
  const float gap = GENERATE(-0.0001f, 0.f, 0.004f);
  CAPTURE(slope, gap);
  TestWorld world;
  world.add_static({0, 0}, Chain{{{-3, -3 * slope}, {0, 0}, {0, 5}}});
  const std::optional<Hit> hit = world.cast_shape({Convex::of(Box{.center = {-0.5f - gap, 1}}), {0, -1}});
  REQUIRE(hit);
  CHECK(hit->fraction == near(0.5, 0.005));
}

TEST_CASE("A box that is pushed into the foot of a chain's steep ramp does not shake") {
  TestWorld world;
  world.add_floor({.friction = 0});
  world.add_static({0, 0}, Chain{{{0, 0}, {0.5f, 2}, {5, 2}}});
  const BodyId box = world.add_body({.position = {-0.6f, 0.5f}, .locks = {.rotation = true}}, Box{});
  float fastest = 0;
  for (int step = 0; step < 120; ++step) {
    world.body(box).apply_force({30, 0});
    world.step(tick);
    if (step > 60) fastest = std::max(fastest, glm::length(world.body(box).velocity()));
  }
  CHECK(fastest < 0.01f);
}
