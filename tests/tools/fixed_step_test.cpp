#include "scene_fixture.hpp"

namespace ledge::test {
namespace {

TEST_CASE("a fixed step draws steady motion at any frame rate") {
  const int rate = GENERATE(24, 60, 75, 144, 1000);
  TestWorld world({.gravity = {0, 0}});
  const BodyId body = world.add_body({.velocity = {3, 0}, .angular_velocity = 10}, Circle{});
  FixedStep clock(world);
  int steps = 0;
  for (int frame = 1; frame <= rate; ++frame) {
    steps += clock.advance(1.f / static_cast<float>(rate));
    const float shown = std::max(static_cast<float>(frame) / static_cast<float>(rate) - tick, 0.f);
    REQUIRE(clock.pose(body).position == near({3 * shown, 0}, 1e-3));
    REQUIRE(wrap_angle(clock.pose(body).angle - 10 * shown) == near(0, 1e-2));
  }
  CHECK(steps == near(60, 1));
  CHECK(world.step_count() == static_cast<std::uint64_t>(steps));
}

TEST_CASE("a spinning body is drawn turning about its centre of mass") {
  TestWorld world({.gravity = {0, 0}});
  const BodyId body = world.add_body({}, Circle{.center = {5, 0}});
  world.body(body).set_angular_velocity(40);
  FixedStep clock(world);
  clock.advance(1.5f * tick);
  CHECK(clock.pose(body).transform() * Vec2(5, 0) == near({5, 0}, 1e-3));
}

TEST_CASE("a teleport is not smeared") {
  TestWorld world;
  const BodyId body = world.add_ball({0, 0});
  FixedStep clock(world);
  clock.advance(1.5f * tick);
  world.body(body).set_position({50, 0});
  CHECK(clock.pose(body).position == near({50, 0}, 1e-5));
  clock.advance(tick);
  CHECK(clock.pose(body).position == near({50, 0}, 0.02));
}

TEST_CASE("a portal crossing is not smeared") {
  TestWorld world({.gravity = {0, 0}});
  const BodyId body = world.add_body({.position = {2, 0}, .velocity = {-5, 0}}, Circle{.radius = 0.3f});
  world.add<Portals>().add({.a = {{0, 0}, 0}, .b = {{100, 0}, 0}, .width = 2});
  FixedStep clock(world);
  for (int frame = 0; frame < 144; ++frame) {
    clock.advance(1 / 144.f);
    const float x = clock.pose(body).position.x;
    REQUIRE((x < 2.1f || x > 99.9f));
  }
  CHECK(clock.pose(body).position.x > 102);
}

TEST_CASE("a stall is not followed by a flood of steps") {
  TestWorld world;
  FixedStep clock(world, 0.01f, 0.055f);
  int calls = 0;
  CHECK(clock.advance(3600, [&](float dt) { calls += dt == 0.01f ? 1 : 0; }) == 5);
  CHECK(calls == 5);
  CHECK(clock.fraction() == near(0.5, 1e-4));
}

TEST_CASE("a fixed step refuses bad times and ids") {
  TestWorld world;
  FixedStep clock(world);
  for (const float bad : {-1.f, NAN, INFINITY}) {
    CHECK(world.refuses(ErrorKind::bad_value, "seconds", [&] { CHECK(clock.advance(bad) == 0); }));
    CHECK(world.refuses(ErrorKind::bad_value, "time_step", [&] { CHECK(FixedStep(world, bad).advance(tick) == 1); }));
    CHECK(
        world.refuses(ErrorKind::bad_value, "longest", [&] { CHECK(FixedStep(world, tick, bad).advance(tick) == 1); }));
  }
  CHECK(clock.fraction() == 0);
  CHECK(world.refuses(ErrorKind::bad_id, "FixedStep::pose", [&] { clock.pose({}); }));
}

}  // namespace
}  // namespace ledge::test
