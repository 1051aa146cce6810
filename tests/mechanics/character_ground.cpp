// A character does what the player asked, on any ground.
#include "portal_rig.hpp"

using namespace ledge;
using namespace ledge::test;

TEST_CASE("A character runs over tiles at its speed, stops when told to, and sleeps") {
  for_seeds(16, [](Random& random) {
    HeroWorld world;
    const float speed = random.uniform(2, 14);
    const float way = random.sign();
    world.add_static({-50, -1}, Tiles{{std::string(100, '#')}}, {.friction = random.pick({0.f, 0.6f})});
    world.spawn(random.chance(), {0, 0}, {.speed = speed});
    world.run(10);
    world.move(way);
    world.run(15);
    CHECK(world.velocity() == near({way * speed, 0}, 0.01));
    const float start = world.feet().x;
    CHECK(world.steps_in_air(60) == 0);
    CHECK(world.feet() == near({start + way * speed, 0}, 0.005));
    world.move(0);
    world.run(15);
    const Vec2 rest = world.feet();
    world.run(60);
    CHECK(world.feet() == near(rest, 0.001));
    CHECK_FALSE(world.body(world.hero).is_awake());
    CHECK(world.state().grounded);
  });
}

TEST_CASE("A character keeps to the ground over a hill, and stands still on its side") {
  for_seeds(40, [](Random& random) {
    HeroWorld world;
    const float slope = random.uniform(0.1f, 0.85f);
    const float speed = random.uniform(3, 12);
    const float top = 6 * std::tan(slope);
    if (random.chance()) {
      world.add_static({0, 0}, Chain{{{90, 0}, {15, 0}, {9, top}, {3, 0}, {-5, 0}}});
    } else {
      world.add_static({0, 0}, Polygon{{{90, -1}, {90, 0}, {15, 0}, {9, top}, {3, 0}, {-5, 0}, {-5, -1}}});
    }
    world.spawn(random.chance(), {0, 0}, {.speed = speed});
    world.run(10);
    world.move(1);
    CHECK(world.steps_in_air(steps_in(6 / speed)) == 0);
    world.move(0);
    world.run(20);
    const Vec2 rest = world.feet();
    world.run(100);
    CHECK(world.feet() == near(rest, 0.003));
    CHECK(world.state().ground_normal == near(polar(1, pi / 2 + slope), 0.01));
    world.move(1);
    CHECK(world.steps_in_air(steps_in(19 / speed)) == 0);
    CHECK(world.feet().x > 16);
  });
}

TEST_CASE("A character walks up a low step without a hop or a stop") {
  for_seeds(40, [](Random& random) {
    HeroWorld world;
    const float rise = random.uniform(0.02f, 0.3f);
    const float speed = random.uniform(0.5f, 12);
    const float way = random.sign();
    world.add_floor();
    world.add_static({way * 23, rise / 2}, Box{.size = {40, rise}});
    world.spawn(random.chance(), {0, 0}, {.speed = speed});
    world.move(way);
    CHECK(world.peak(steps_in(6 / speed + 0.075f)) < rise + 0.01f);
    CHECK(world.feet().y == near(rise, 0.005));
    CHECK(way * world.feet().x == near(6, 0.3));
  });
}

TEST_CASE("A high step or a steep slope stops a character, which then does not shake") {
  for_seeds(40, [](Random& random) {
    HeroWorld world;
    const float rise = random.uniform(0.33f, 3);
    const float run_up = rise > 1 && random.chance() ? rise / std::tan(random.uniform(0.9f, 1.5f)) : 0;
    world.add_floor();
    if (random.chance()) {
      world.add_static({3, 0}, Polygon{{{0, 0}, {40, 0}, {40, rise}, {run_up, rise}}});
    } else {
      world.add_static({3, 0}, Chain{{{0, 0}, {run_up, rise}, {40, rise}}});
    }
    const float speed = random.uniform(2, 12);
    world.spawn(random.chance(), {0, 0}, {.speed = speed});
    world.move(1);
    CHECK(world.peak(120) < 0.02f);
    const Vec2 rest = world.feet();
    float shake = 0;
    world.run(30, [&] { shake = std::max(shake, glm::distance(world.feet(), rest)); });
    CHECK(shake < 0.001f);
    CHECK(world.state().wall_right);
    CHECK(world.state().grounded);
  });
}

TEST_CASE("A character stays on stairs, up and down") {
  for_seeds(40, [](Random& random) {
    const Vec2 stair{random.uniform(0.3f, 0.8f), random.uniform(0.1f, 0.28f)};
    const float speed = random.uniform(1, 8);
    const bool round = random.chance();
    CAPTURE(stair, speed, round);
    HeroWorld world;
    world.add_floor();
    for (float i = 0; i < 10; ++i)
      world.add_static({22 + i * stair.x, (i + 0.5f) * stair.y}, Box{.size = {40, stair.y}});
    world.spawn(round, {0, 0}, {.speed = speed});
    world.run(2);
    const int steps = steps_in((4 + 10 * glm::length(stair)) / speed);
    world.move(1);
    CHECK(world.steps_in_air(steps) == 0);
    CHECK(world.feet().y == near(10 * stair.y, 0.005));
    world.move(-1);
    CHECK(world.steps_in_air(steps * 3 / 2) == 0);
    CHECK(world.feet().y == near(0, 0.005));
  });
}

TEST_CASE("A character takes a step under a low ceiling only if it fits") {
  const bool round = GENERATE(false, true);
  const float headroom = GENERATE(0.1f, 0.22f);
  HeroWorld world;
  world.add_floor();
  world.add_static({13, 0.075f}, Box{.size = {20, 0.15f}});
  world.add_static({0, 2.3f + headroom}, Box{.size = {60, 1}});
  world.spawn(round);
  world.move(1);
  world.run(90);
  CHECK((world.feet().x > 4) == (headroom > 0.15f));
  CHECK(world.feet().y < headroom + 0.01f);
}

TEST_CASE("A character runs off a cliff level") {
  const bool round = GENERATE(false, true);
  const float speed = GENERATE(3.f, 6.f, 10.f);
  CAPTURE(round, speed);
  HeroWorld world;
  world.add_static({-7, -10}, Box{.size = {20, 20}});
  world.spawn(round, {0, 0}, {.speed = speed});
  world.move(1);
  while (world.feet().x < 3.8f) world.step(tick);
  CHECK_FALSE(world.state().grounded);
  CHECK(world.velocity().x == near(speed, 0.01));
  CHECK(world.velocity().y > -10 * (0.8f / speed + 2 * tick));
}

TEST_CASE("A character does not shake under a sloping ceiling") {
  HeroWorld world;
  world.add_floor();
  world.add_static({0, 0}, Polygon{{{0, 3}, {10, 0}, {10, 3}}});
  world.spawn(GENERATE(false, true), {-2, 0});
  world.move(1);
  world.run(120);
  const Vec2 rest = world.feet();
  world.run(31);
  CHECK(world.feet() == near(rest, 0.001));
  CHECK(rest.y > -0.01f);
  CHECK(world.state().wall_right);
  world.move(-1);
  world.run(30);
  CHECK(world.feet().x < rest.x - 2);
}

TEST_CASE("A character moves relative to a conveyor") {
  HeroWorld world;
  const BodyId belt = world.add_floor({.surface_speed = 2});
  world.spawn(GENERATE(false, true));
  world.run(30);
  CHECK(world.velocity() == near({2, 0}, 0.01));
  CHECK(world.state().ground == belt);
  CHECK(world.state().ground_velocity == near({2, 0}, 0.001));
  world.jump();
  world.run(100);
  CHECK(world.velocity().x == near(2, 0.01));
  world.move(-1);
  world.run(30);
  CHECK(world.velocity() == near({-4, 0}, 0.01));
}

TEST_CASE("A character rides a platform, and is not crushed by it") {
  for_seeds(16, [](Random& random) {
    HeroWorld world;
    const BodyId deck = world.add_body({.type = BodyType::kinematic, .position = {0, -0.25f}}, Box{.size = {4, 0.5f}});
    const Vec2 end = random.pick<Vec2>({{8, 0}, {0, -8}, {5, -5}, {0, 8}});
    world.add<Platforms>().add(deck, {.path = {{0, -0.25f}, end}, .speed = random.uniform(1, 6), .delay = 0.5f});
    world.add_static({0, 5.5f}, Box{.size = {6, 1}});
    world.spawn(random.chance());
    float drift = 0;
    float head = 0;
    world.run(600, [&] {
      drift = std::max(drift, glm::distance(world.feet() - world.body(deck).position(), {0, 0.25f}));
      head = std::max(head, world.feet().y + 2 * half_height);
      CHECK(world.state().ground == deck);
    });
    CHECK(drift < 0.02f);
    CHECK(head < 5.01f);
  });
}

TEST_CASE("A character pushes a crate, and weighs a see-saw down") {
  HeroWorld world;
  const BodyId floor = world.add_floor();
  const bool round = GENERATE(false, true);
  SECTION("crate") {
    const BodyId crate = world.add_box({2, 0.5f});
    world.spawn(round, {0, 0}, {.speed = 3});
    world.move(1);
    world.run(240);
    CHECK(world.body(crate).position() == near({12.5f, 0.5f}, 0.4));
  }
  SECTION("see-saw") {
    const BodyId plank = world.add_box({0, 1}, {8, 0.2f});
    world.create_joint(floor, plank, Revolute{.anchor = {0, 1}}, {.collide = true});
    world.spawn(round, {2.5f, 1.1f});
    world.run(240);
    CHECK(world.body(plank).angle() == near(-0.228, 0.01));
    CHECK(world.state().ground == plank);
  }
}

TEST_CASE("One character stands and rides on another") {
  HeroWorld world;
  world.add_floor();
  world.spawn(false);
  const BodyId carrier = world.hero;
  world.spawn(GENERATE(false, true), {0, 1.8f});
  world.run(10);
  world.characters.move(carrier, 0.5f);
  world.run(90);
  CHECK(world.state().ground == carrier);
  CHECK(world.velocity() == near({3, 0}, 0.01));
}

TEST_CASE("A character jumps up through one-way ledges, walks along them and drops through") {
  HeroWorld world;
  auto& one_ways = world.add<OneWays>();
  world.add_floor();
  one_ways.add(world.shape_of(world.add_static({-5, 1.25f}, Tiles{{std::string(40, '#')}, 0.25f})));
  world.spawn(GENERATE(false, true), {-7, 0});
  world.move(1);
  CHECK(world.peak(40) < 0.01f);
  CHECK(world.velocity().x == near(6, 0.01));
  world.move(0);
  world.jump();
  CHECK(world.peak(90) == near(2, 0.02));
  CHECK(world.feet().y == near(1.5, 0.01));
  world.move(0.5f);
  CHECK(world.steps_in_air(40) == 0);
  CHECK(one_ways.drop(world.hero));
  world.run(60);
  CHECK(world.feet().y == near(0, 0.01));
}

TEST_CASE("A character runs through a doorway without losing speed or ground") {
  for_seeds(24, [](Random& random) {
    HeroWorld world;
    const float speed = random.uniform(1, 14);
    world.add_rooms(random.chance(), 4);
    world.spawn(random.chance(), {-4, 0}, {.speed = speed});
    world.move(1);
    world.run(12);
    world.run(steps_in(7 / speed), [&] {
      CHECK(world.state().grounded);
      CHECK(world.velocity() == near({speed, 0}, 0.05));
    });
    CHECK(world.feet().x > 52);
    CHECK(world.feet().y == near(4, 0.005));
  });
}

TEST_CASE("A character steps over the sill of a mouth") {
  HeroWorld world;
  const PortalId door = world.add_rooms(GENERATE(false, true));
  const float sill = GENERATE(-0.2f, 0.2f);
  const bool at_entry = GENERATE(false, true);
  world.portals.place(door, at_entry ? PortalEnd::a : PortalEnd::b,
                      {{at_entry ? 0 : 50, 1.5f + sill}, at_entry ? pi : 0});
  const bool round = GENERATE(false, true);
  CAPTURE(sill, at_entry, round);
  world.spawn(round, {-3, 0});
  world.move(1);
  world.run(90);
  CHECK(world.feet().x > 54);
  CHECK(world.feet().y == near(0, 0.005));
}

TEST_CASE("A character falls into a floor, is flung out at any angle and comes upright") {
  for_seeds(24, [](Random& random) {
    HeroWorld world;
    world.add_static({-10, -3}, Tiles{std::vector(3, std::string(90, '#'))});
    const Mouth exit{{40, 6}, random.pick({0.f, pi, -pi / 2, 0.7f, random.uniform(-pi, 0)})};
    world.add_body({.type = BodyType::static_, .position = exit.position, .angle = exit.angle},
                   Box{.size = {1, 4}, .center = {-0.5f, 0}});
    world.portals.add({.a = {{0, 0}, pi / 2}, .b = exit, .width = random.uniform(1, 3)});
    world.spawn(random.chance(), {0, 4.1f});
    CHECK(world.count_crossings(85) == 1);
    CHECK(world.velocity().x == near(10 * exit.normal().x, 0.1));
    world.run(180);
    CHECK(world.body(world.hero).angle() == 0);
    CHECK(world.feet().y == near(0, 0.005));
    CHECK(world.state().grounded);
  });
}

TEST_CASE("A character that comes out of a wall lying down stands up") {
  HeroWorld world;
  world.add_floor();
  world.add_static({19, 5}, Box{.size = {2, 10}});
  world.portals.add({.a = {{0, 0}, pi / 2}, .b = {{20, 0.75f}, 0}, .width = 1.5f});
  world.spawn(GENERATE(false, true), {GENERATE(-0.3f, 0.3f), 0});
  world.run(180);
  CHECK(world.body(world.hero).angle() == 0);
  CHECK(world.feet().y == near(0, 0.005));
  CHECK(world.feet().x > 20.39f);
}
