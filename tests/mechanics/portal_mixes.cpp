// Portals in awkward places, and with the other mechanics.
#include "portal_rig.hpp"

using namespace ledge;
using namespace ledge::test;

TEST_CASE("Mouths on the two faces of a thin wall let a long body through, and it does not meet itself") {
  for_seeds(20, [](Random& random) {
    PortalWorld world;
    const float thickness = random.uniform(0.1f, 1);
    const float speed = random.uniform(1, 20);
    world.add_floor({.friction = 0});
    world.add_static({thickness / 2, 3}, Box{.size = {thickness, 6}});
    world.portals.add({.a = {{0, 1.5f}, pi}, .b = {{thickness, 1.5f}, 0}, .width = 3});
    const Geometry shape = random.pick<Geometry>({Box{.size = {3, 1}}, Capsule{{-1, 0}, {1, 0}, 0.5f}, Circle{}});
    const BodyId first = world.add_body({.position = {-2, 0.5f}, .velocity = {speed, 0}}, shape, {.friction = 0});
    const BodyId second =
        world.add_body({.position = {-5.1f, 0.5f}, .velocity = {speed, 0}}, Box{.size = {3, 1}}, {.friction = 0});
    CHECK(world.count_crossings(steps_in(8 / speed)) == 2);
    for (const BodyId body : {first, second}) CHECK(world.body(body).velocity() == near({speed, 0}, 0.01));
  });
}

TEST_CASE("A body that is as long as the way between two mouths meets its own far end") {
  PortalWorld world({.gravity = {0, 0}});
  world.portals.add({.a = {{0, 0}, 0}, .b = {{3, 0}, pi}, .width = 2});
  std::vector<BodyId> row;
  for (const float x : {0.5f, 1.5f, 2.5f}) row.push_back(world.add_box({x, 0}, {1, 1}, {.friction = 0}));
  world.body(row[0]).set_velocity({-3, 0});
  CHECK(world.count_crossings(180) == 3);
  for (const BodyId body : row) CHECK(world.body(body).velocity() == near({-1, 0}, 0.1));
}

TEST_CASE("A ball leaves a spinning mouth with the mouth's velocity added") {
  PortalWorld world({.gravity = {0, 0}});
  const BodyId wheel =
      world.add_body({.type = BodyType::kinematic, .position = {30, 0}, .angular_velocity = 1}, Box{.size = {6, 6}});
  world.add_static({-1, 0}, Box{.size = {2, 8}});
  const PortalId id = world.portals.add({.a = {{0, 0}, 0}, .b = {{33, 0}, 0, wheel}, .width = 3});
  const BodyId ball = world.add_body({.position = {2, 0}, .velocity = {-8, 0}}, Circle{0.3f});
  for (int i = 0; i < 30 && world.portals.crossings().empty(); ++i) world.step(tick);
  const Body body = world.body(ball);
  const Vec2 relative = body.velocity() - world.body(wheel).velocity_at(body.center());
  CHECK(relative == near(8.f * world.portals.def(id).b.normal(), 0.01));
  CHECK(body.angular_velocity() == near(1, 0.001));
  const Vec2 velocity = body.velocity();
  CHECK(world.count_crossings(30) == 0);
  CHECK(body.velocity() == near(velocity, 0.001));
}

TEST_CASE("A crate drops through a mouth in the deck of a moving platform, which does not stop for it") {
  const Vec2 way = GENERATE(Vec2{0, 1}, Vec2{0, -1}, Vec2{0.2f, 0});
  CAPTURE(way);
  PortalWorld world;
  auto& platforms = world.add<Platforms>();
  const BodyId deck = world.add_body({.type = BodyType::kinematic}, Box{.size = {8, 0.5f}, .center = {0, -0.25f}});
  platforms.add(deck, {.path = {{0, 0}, 20.f * way}, .speed = 3 * glm::length(way)});
  world.add_static({50, 10.5f}, Box{.size = {8, 1}});
  world.portals.add({.a = {{0, 0}, pi / 2, deck}, .b = {{50, 10}, -pi / 2}, .width = 3});
  const BodyId crate = world.add_box({0, 2});
  const BodyId rider = world.add_box({3, 0.5f});
  CHECK(world.count_crossings(120) == 1);
  CHECK(world.body(deck).position() == near(6.f * way, 0.001));
  CHECK(world.body(crate).position().x > 45);
  CHECK(world.body(rider).position() == near(6.f * way + Vec2{3, 0.5f}, 0.02));
}

TEST_CASE("A platform does not crush a crate against what is beyond a portal") {
  PortalWorld world;
  world.add_rooms(GENERATE(false, true));
  const float room = GENERATE(0.4f, 1.6f);
  CAPTURE(room);
  world.add_static({50.5f + room, 1}, Box{.size = {1, 2}});
  auto& platforms = world.add<Platforms>();
  const BodyId ram = world.add_body({.type = BodyType::kinematic, .position = {-5, 1}}, Box{.size = {1, 1.8f}});
  platforms.add(ram, {.path = {{-5, 1}, {-0.5f, 1}}, .speed = 2, .mode = PathMode::once});
  world.add_box({-2, 0.5f}, {2, 1});
  world.run(200);
  CHECK(platforms.state(ram).pinched);
  CHECK(world.body(ram).position().x == near(room - 2.5f, 0.04));
}

TEST_CASE("A character bobs between two floor mouths, upright, and can steer out") {
  HeroWorld world;
  world.add_holes(GENERATE(false, true));
  world.spawn(GENERATE(false, true), {0, 2});
  CHECK(world.count_crossings(600) == 7);
  CHECK(world.peak(100) == near(2, 0.02));
  while (world.feet().y < 0.2f || world.velocity().y < 0) world.step(tick);
  CHECK(world.body(world.hero).angle() == 0);
  world.move(-1);
  world.run(90);
  CHECK(world.state().grounded);
}

TEST_CASE("A character falls endlessly, and jumps up into a ceiling") {
  HeroWorld world;
  world.add_floor();
  const bool round = GENERATE(false, true);
  SECTION("fall") {
    world.add_static({0, 4.5f}, Box{.size = {20, 1}});
    world.portals.add({.a = {{0, 0}, pi / 2}, .b = {{0, 4}, -pi / 2}, .width = 2});
    world.spawn(round, {0, 1});
    CHECK(world.steps_in_air(1800) == 1800);
    CHECK(world.velocity() == near({0, -300}, 0.1));
  }
  SECTION("jump") {
    world.add_static({0, 2.4f}, Box{.size = {6, 1}});
    world.portals.add({.a = {{0, 1.9f}, -pi / 2}, .b = {{20, 0}, pi / 2}, .width = 2});
    world.spawn(round);
    world.run(60);
    world.jump();
    CHECK(world.count_crossings(38) == 1);
    CHECK(world.feet() == near({20, 0.1f}, 0.02));
  }
}

TEST_CASE("A character pushes crates through a doorway, on to a one-way bridge") {
  HeroWorld world;
  world.add_floor();
  world.add_static({0.5f, 3}, Box{.size = {1, 6}});
  world.add_static({49.5f, 10}, Box{.size = {1, 20}});
  world.add<OneWays>().add(world.shape_of(world.add_static({60, 9.9f}, Box{.size = {20, 0.2f}})));
  world.portals.add({.a = {{0, 1.5f}, pi}, .b = {{50, 11.5f}, 0}, .width = 3});
  const std::array crates{world.add_box({-1, 0.5f}), world.add_box({-2.5f, 0.5f})};
  const float speed = GENERATE(1.f, 4.f);
  world.spawn(GENERATE(false, true), {-4, 0}, {.speed = speed, .acceleration_time = speed / 40});
  world.move(1);
  CHECK(world.steps_in_air(steps_in(8 / speed)) == 0);
  CHECK(world.feet() == near({53.7f, 10}, 0.4));
  for (const BodyId crate : crates) CHECK(world.body(crate).position().y == near(10.5, 0.01));
}

TEST_CASE("A character who walks between two walls that face the same way comes out upright") {
  HeroWorld world;
  world.add_floor();
  for (const float x : {0.5f, 20.5f}) world.add_static({x, 3}, Box{.size = {1, 6}});
  const float width = GENERATE(1.8f, 2.f, 3.f);
  CAPTURE(width);
  world.portals.add({.a = {{0, width / 2}, pi}, .b = {{20, width / 2}, pi}, .width = width});
  world.spawn(GENERATE(false, true), {-3, 0});
  world.move(1);
  for (int i = 0; i < 60 && world.portals.crossings().empty(); ++i) world.step(tick);
  world.move(0);
  world.run(90);
  CHECK(world.feet().x == near(18, 2));
  CHECK(world.feet().y == near(0, 0.005));
  CHECK(world.body(world.hero).angle() == 0);
}
