// A character's jumps, wall moves and settings.
#include <limits>

#include "portal_rig.hpp"

using namespace ledge;
using namespace ledge::test;

TEST_CASE("A jump is as high as asked, at any step length and gravity") {
  for_seeds(24, [](Random& random) {
    const float height = random.uniform(0.3f, 5);
    const float dt = random.pick({1 / 30.f, 1 / 60.f, 1 / 144.f});
    HeroWorld world({.gravity = {0, -random.uniform(10, 50)}});
    world.add_floor();
    world.spawn(random.chance(), {0, 0}, {.jump_height = height});
    world.run(steps_in(1, dt), dt);
    world.jump();
    world.step(dt);
    CHECK(world.state().jumped);
    CHECK_FALSE(world.state().grounded);
    CHECK(world.peak(steps_in(2.5f, dt), dt) == near(height, 0.015));
  });
}

TEST_CASE("Letting go cuts a jump short, and only while it rises") {
  HeroWorld world;
  world.add_floor();
  world.spawn(true);
  world.run(5);
  world.jump();
  world.characters.release_jump(world.hero);
  CHECK(world.peak(60) == near(0.5, 0.01));
  world.jump();
  world.run(45);
  const float falling = world.velocity().y;
  world.characters.release_jump(world.hero);
  world.step(tick);
  CHECK(world.velocity().y == near(falling - 10 * tick, 1e-4));
  int landings = 0;
  world.run(90, [&] { landings += world.state().landed ? 1 : 0; });
  CHECK(landings == 1);
}

TEST_CASE("A jump counts just after the ground has gone or just before landing, and not in mid-air") {
  const int steps = GENERATE(1, 5, 8, 20);
  const bool round = GENERATE(false, true);
  HeroWorld world;
  const BodyId floor = world.add_floor();
  SECTION("late") {
    world.spawn(round);
    world.run(60);
    world.destroy(floor);
    world.run(steps);
    world.jump();
    CHECK((world.peak(90) > 1.5f) == (steps <= 5));
  }
  SECTION("early") {
    world.spawn(round, {0, 5});
    world.run(60 - steps);
    world.jump();
    world.run(steps);
    CHECK((world.peak(90) > 1.5f) == (steps <= 5));
  }
}

TEST_CASE("Air jumps are counted, and come back on landing") {
  const int air_jumps = GENERATE(0, 1, 2);
  HeroWorld world;
  world.add_floor();
  world.spawn(true, {0, 0}, {.air_jumps = air_jumps});
  for (int flight = 0; flight < 2; ++flight) {
    world.run(200);
    int jumps = 0;
    for (int press = 0; press < 4; ++press) {
      world.jump();
      world.run(4, [&] { jumps += world.state().jumped ? 1 : 0; });
    }
    CHECK(jumps == 1 + air_jumps);
  }
}

TEST_CASE("A jump at 3 m/s from a lift rises 0.45 m relative to it, and lands on the same spot") {
  const Vec2 velocity = GENERATE(Vec2{0, -3}, Vec2{0, 3}, Vec2{4, 0});
  HeroWorld world;
  const BodyId lift = world.add_body({.type = BodyType::kinematic}, Box{.size = {4, 0.5f}, .center = {0, -0.25f}});
  world.add<Platforms>().add(lift, {.path = {{0, 0}, 20.f * velocity}, .speed = glm::length(velocity), .delay = 0.2f});
  world.spawn(GENERATE(false, true), {0, 0}, {.jump_height = 0.45f});
  world.run(60);
  world.jump();
  float highest = 0;
  world.run(60, [&] { highest = std::max(highest, world.feet().y - world.body(lift).position().y); });
  CHECK(highest == near(0.45, 0.005));
  CHECK(world.feet() == near(world.body(lift).position(), 0.01));
}

TEST_CASE("Walls and ceilings do not hold a character") {
  HeroWorld world;
  const bool round = GENERATE(false, true);
  SECTION("falling") {
    world.add_static({0.4f, -60}, Tiles{std::vector<std::string>(70, "#")});
    world.spawn(round);
    world.move(1);
    world.run(120);
    CHECK(world.feet().y == near(-20, 0.02));
    CHECK(world.state().wall_right);
    CHECK_FALSE(world.state().wall_left);
  }
  SECTION("jumping") {
    world.add_floor();
    world.add_static({-10, 2.3f}, Tiles{{std::string(40, '#')}});
    world.spawn(round);
    world.move(1);
    world.run(20);
    world.jump();
    bool bumped = false;
    CHECK(world.steps_in_air(5) == 5);
    world.run(25, [&] { bumped = bumped || world.state().ceiling; });
    CHECK(bumped);
    CHECK(world.state().grounded);
    CHECK(world.velocity().x == near(6, 0.01));
  }
}

TEST_CASE("Jumping at a steep slope does not climb it") {
  HeroWorld world;
  world.add_floor();
  world.add_static({3, 0}, Polygon{{{0, 0}, {20, 0}, {20, 28}}});
  world.spawn(GENERATE(false, true), {0, 0}, {.speed = 10});
  world.move(1);
  float highest = 0;
  for (int press = 0; press < 40; ++press) {
    world.jump();
    highest = std::max(highest, world.peak(10));
  }
  CHECK(highest < 2.2f);
}

TEST_CASE("A character can jump out of a pit with steep sides") {
  HeroWorld world;
  world.add_static({0, 0}, Chain{{{-3, 9}, {0, 0}, {3, 9}}});
  world.spawn(GENERATE(false, true), {0, 2});
  world.run(120);
  const float rest = world.feet().y;
  CHECK(world.state().grounded);
  world.jump();
  CHECK(world.peak(60) == near(rest + 2, 0.02));
}

TEST_CASE("Wall slide, wall jump and the cap on falling work when asked for") {
  HeroWorld world;
  world.add_static({0.9f, 0}, Box{.size = {1, 200}});
  world.spawn(GENERATE(false, true), {0, 0}, {.max_fall_speed = 8, .wall_slide_speed = 2, .wall_jump = true});
  world.run(90);
  CHECK(world.velocity().y == near(-8, 0.01));
  world.move(1);
  world.run(30);
  CHECK(world.velocity().y == near(-2, 0.01));
  const float start = world.feet().y;
  world.move(-1);
  world.jump();
  CHECK(world.peak(50) == near(start + 2, 0.02));
  CHECK(world.velocity().x == near(-6, 0.01));
}

TEST_CASE("In the air a character steers and brakes its own run, but keeps a throw") {
  HeroWorld world;
  world.add_floor();
  world.spawn(true);
  world.run(5);
  SECTION("run") {
    world.jump();
    world.move(1);
    world.run(25);
    CHECK(world.velocity().x == near(6, 0.01));
    world.move(0);
    world.run(25);
    CHECK(world.velocity().x == near(0, 0.01));
  }
  SECTION("throw") {
    world.body(world.hero).set_velocity({15, 8});
    world.run(60);
    CHECK(world.velocity() == near({15, -2}, 0.01));
  }
  SECTION("jet") {
    world.move(1);
    world.run(20);
    for (int i = 0; i < 60; ++i) {
      world.body(world.hero).apply_force({0, 14 * world.body(world.hero).mass().mass});
      world.step(tick);
    }
    CHECK(world.feet().y == near(2, 0.1));
  }
}

TEST_CASE("A course is run alike at any step length, unit, direction of gravity and order of modules") {
  const float dt = GENERATE(1 / 30.f, 1 / 60.f, 1 / 144.f);
  const auto [meter, up, right] = GENERATE(table<float, Vec2, Vec2>(
      {{1, {0, 1}, {1, 0}}, {32, {0, -1}, {1, 0}}, {1, {-1, 0}, {0, 1}}, {0.1f, {0.6f, 0.8f}, {0.8f, -0.6f}}}));
  const bool round = GENERATE(false, true);
  CAPTURE(dt, meter, up, round);
  const auto at = [&, meter = meter, up = up, right = right](float x, float y) { return meter * (x * right + y * up); };
  TestWorld world({.units_per_meter = meter, .gravity = at(0, -10)});
  if (round) world.add<Portals>();
  auto& characters = world.add<Characters>();
  world.add_static({0, 0}, Polygon{{at(-2, -1), at(-2, 0), at(2, 0), at(2, 0.25f), at(4, 0.25f), at(6, 1), at(8, 1),
                                    at(8, 5), at(9, 5), at(9, -1)}});
  world.add_static({0, 0}, Polygon{{at(29, 9), at(29, 15), at(30, 15), at(30, 10), at(60, 10), at(60, 9)}});
  world.add<Portals>().add(
      {.a = {at(8, 2.5f), angle_of(-right)}, .b = {at(30, 11.5f), angle_of(right)}, .width = 3 * meter});
  const BodyId hero =
      world.add_body({.position = at(0, half_height), .angle = angle_of(up) - pi / 2}, figure(round, meter));
  characters.add(hero);
  characters.move(hero, 1);
  world.run(steps_in(2, dt), dt);
  characters.jump(hero);
  world.run(steps_in(2 / 3.f, dt), dt);
  const Vec2 end = world.body(hero).position() / meter;
  CHECK(glm::dot(end, right) == near(37.3, 0.25));
  CHECK(glm::dot(end, up) == near(12.9, 0.02));
}

TEST_CASE("A character turns with gravity") {
  HeroWorld world;
  world.add_floor();
  world.add_static({5.5f, 10}, Box{.size = {1, 20}});
  world.spawn(GENERATE(false, true));
  world.run(60);
  world.set_gravity({10, 0});
  world.run(120);
  CHECK(world.body(world.hero).angle() == near(pi / 2, 1e-4));
  CHECK(world.body(world.hero).position().x == near(5 - half_height, 0.005));
  CHECK(world.state().ground_normal == near({-1, 0}, 1e-4));
}

TEST_CASE("A character's shape can be swapped, and it can be made a plain body again") {
  HeroWorld world;
  world.add_floor();
  world.spawn(true);
  world.run(5);
  world.destroy(world.shape_of(world.hero));
  world.create_shape(world.hero, Box{.size = {0.8f, 0.9f}, .center = {0, -0.45f}});
  world.move(1);
  world.run(30);
  CHECK(world.velocity() == near({6, 0}, 0.01));
  world.characters.remove(world.hero);
  CHECK_FALSE(world.characters.contains(world.hero));
  CHECK_FALSE(world.body(world.hero).locks().rotation);
  world.run(120);
  CHECK(world.velocity() == near({0, 0}, 0.01));
}

TEST_CASE("A bad character call is refused with its cause") {
  HeroWorld world;
  Characters& characters = world.characters;
  const BodyId floor = world.add_floor();
  const BodyId crate = world.add_box({5, 0.5f});
  const BodyId bare = world.create_body();
  world.spawn(true);
  const float nan = std::numeric_limits<float>::quiet_NaN();
  CHECK(world.refuses(ErrorKind::bad_value, "not dynamic", [&] { characters.add(floor); }));
  CHECK(world.refuses(ErrorKind::bad_value, "one solid shape", [&] { characters.add(bare); }));
  for (const auto& [def, word] :
       std::vector<std::pair<CharacterDef, std::string>>{{{.speed = -1}, "speed"},
                                                         {{.acceleration_time = 0}, "acceleration_time"},
                                                         {{.max_slope = 45}, "max_slope"},
                                                         {{.jump_height = nan}, "jump_height"},
                                                         {{.air_jumps = -1}, "air_jumps"},
                                                         {{.up = Vec2{0, 0}}, "up"}}) {
    CHECK(world.refuses(ErrorKind::bad_value, word, [&, def = def] { characters.add(crate, def); }));
    CHECK(world.refuses(ErrorKind::bad_value, word, [&, def = def] { characters.set_def(world.hero, def); }));
  }
  CHECK_FALSE(world.body(crate).locks().rotation);
  CHECK(characters.def(world.hero).speed == 6);
  CHECK(world.refuses(ErrorKind::bad_value, "input", [&] { world.move(nan); }));
  CHECK(world.refuses(ErrorKind::bad_id, "not a character", [&] { characters.jump(crate); }));
  world.destroy(world.hero);
  CHECK(world.refuses(ErrorKind::bad_id, "stale", [&] { world.state(); }));
}
