// A character at the corners and slopes that every platform game has, and what it forgives.
#include "portal_rig.hpp"

using namespace ledge;
using namespace ledge::test;

namespace {

WorldDef heavy(Random& random) { return {.gravity = {0, -random.uniform(10, 110)}}; }

}  // namespace

TEST_CASE("A character keeps its speed from a ramp on to the block that it leans on") {
  for_seeds(40, [](Random& random) {
    HeroWorld world(heavy(random));
    const float rise = 2 * std::tan(random.uniform(0.3f, 0.8f));
    const float speed = random.uniform(4, 12);
    world.add_floor();
    world.add_static({0, 0}, Polygon{{{0, 0}, {2, 0}, {2, rise}}});
    world.add_static({22, rise / 2}, Box{.size = {40, rise}});
    world.spawn(random.chance(), {-random.uniform(3, 5), 0}, {.speed = speed});
    world.move(1);
    world.run(150, [&] {
      if (world.feet().x > -1) CHECK(glm::length(world.velocity()) == near(speed, 0.3 * speed));
    });
    CHECK(world.feet().x > 3);
  });
}

TEST_CASE("A jump on the spot on a slope ends on the spot, in one landing of the right speed") {
  for_seeds(30, [](Random& random) {
    HeroWorld world(heavy(random));
    const float slope = std::tan(random.uniform(0, 0.8f));
    world.add_static({0, 0}, Polygon{{{-20, -20 * slope}, {-20, -30}, {20, -30}, {20, 20 * slope}}});
    world.spawn(random.chance(), {0, 0.45f}, {.jump_height = 3});
    world.run(60);
    const Vec2 start = world.feet();
    world.jump();
    int landings = 0;
    world.run(120, [&] {
      const CharacterState state = world.state();
      landings += state.landed ? 1 : 0;
      const float speed = std::sqrt(-6 * world.gravity().y) * state.ground_normal.y;
      CHECK(state.landing_speed == near(state.landed ? speed : 0, 0.02 * speed));
    });
    CHECK(landings == 1);
    CHECK(world.feet() == near(start, 0.03));
  });
}

TEST_CASE("A character slips round a ceiling's corner that it clips, and no corner throws it") {
  for_seeds(60, [](Random& random) {
    HeroWorld world(heavy(random));
    const float overlap = random.pick({random.uniform(0, 0.24f), random.uniform(0.27f, 0.6f)});
    const bool forgives = random.chance(0.7f);
    const float side = random.sign();
    CAPTURE(overlap, forgives);
    world.add_floor();
    const BodyId corner = world.add_static({side * (0.9f - overlap), 3}, Box{.size = {1, 1}});
    world.spawn(random.chance(), {0, 0}, {.jump_height = 3, .corner_slip = forgives ? 0.25f : 0});
    world.run(10);
    world.jump();
    bool bumped = false;
    float highest = 0;
    world.run(120, [&] {
      bumped = bumped || world.state().touch_above.body == corner;
      highest = std::max(highest, world.feet().y);
    });
    if (forgives && overlap < 0.25f) {
      CHECK(highest == near(3, 0.03));
      CHECK(world.feet().x == near(-side * overlap, 0.02));
    } else if (overlap > 0.25f) {
      CHECK(bumped);
      CHECK(world.feet().x == near(0, 0.05));
    }
    CHECK(std::abs(world.feet().x) < overlap + 0.15f);
  });
}

TEST_CASE("A character that hugs a wall jumps past a block in line with it") {
  for_seeds(20, [](Random& random) {
    HeroWorld world(heavy(random));
    world.add_floor();
    world.add_static({2, -1}, Tiles{{"#", "#", "#", ".", ".", "#", "#"}});
    world.spawn(random.chance(), {0, 0}, {.jump_height = 3});
    world.move(1);
    world.run(60);
    world.move(0);
    world.jump();
    CHECK(world.peak(80) == near(3, 0.05));
  });
}

TEST_CASE("A jump that falls just short of a ledge is nudged on, if it pushes towards it") {
  for_seeds(60, [](Random& random) {
    HeroWorld world(heavy(random));
    const float short_by = random.pick({random.uniform(0.02f, 0.22f), random.uniform(0.42f, 0.8f)});
    const bool forgives = random.chance(0.7f);
    const bool round = random.chance() && forgives;
    CAPTURE(short_by, forgives, round);
    world.add_floor();
    world.add_static({20.4f, (2 + short_by) / 2}, Box{.size = {40, 2 + short_by}});
    world.spawn(round, {0, 0}, {.ledge_nudge = forgives ? 0.25f : 0});
    world.run(10);
    world.move(1);
    world.jump();
    world.run(120);
    CHECK(world.feet().y == near(forgives && short_by < 0.25f ? 2 + short_by : 0, 0.01));
  });
}

TEST_CASE("A wall jump works from a little way off, and not off a surface that forbids it") {
  const float gap = GENERATE(0.f, 0.15f, 0.3f);
  const bool allowed = GENERATE(true, false);
  HeroWorld world;
  const BodyId wall = world.add_static({0.9f + gap, 0}, Box{.size = {1, 200}});
  world.characters.set_surface(world.shape_of(wall), {.wall_jump = allowed});
  world.spawn(GENERATE(false, true), {0, 0}, {.wall_jump = true});
  world.run(30);
  CHECK(world.state().touch_right.body == (gap == 0 ? wall : BodyId{}));
  world.jump();
  world.run(1);
  CHECK(world.velocity().x == near(allowed && gap < 0.2f ? -6 : 0, 0.4));
}

TEST_CASE("A jump just after a platform stops takes its speed, and a later one does not") {
  const int delay = GENERATE(1, 4, 12);
  const Vec2 velocity = GENERATE(Vec2{5, 0}, Vec2{0, 4}, Vec2{0, -4});
  HeroWorld world;
  const BodyId lift = world.add_body({.type = BodyType::kinematic}, Box{.size = {4, 0.5f}, .center = {0, -0.25f}});
  world.add<Platforms>().add(
      lift, {.path = {{0, 0}, velocity}, .speed = glm::length(velocity), .mode = PathMode::once, .delay = 0.5f});
  world.spawn(GENERATE(false, true));
  world.run(90 + delay);
  world.jump();
  world.run(1);
  const Vec2 extra = delay < 6 && velocity.y >= 0 ? velocity : Vec2{0, 0};
  CHECK(world.velocity() == near(Vec2{0, std::sqrt(40.f) - 10 * tick} + extra, 0.05));
}

TEST_CASE("A character takes its acceleration time to stop, and longer on ice") {
  for_seeds(16, [](Random& random) {
    HeroWorld world(heavy(random));
    const float seconds = random.uniform(0.3f, 2);
    const float grip = random.pick({1.f, random.uniform(0.1f, 0.5f)});
    world.characters.set_surface(world.shape_of(world.add_floor()), {.grip = grip});
    world.spawn(random.chance(), {0, 0}, {.acceleration_time = seconds * grip});
    world.move(1);
    world.run(150);
    world.move(0);
    int sliding = 0;
    world.run(150, [&] { sliding += world.velocity().x > 0.01f ? 1 : 0; });
    CHECK(static_cast<float>(sliding) * tick == near(seconds, 0.05 * seconds + tick));
  });
}

TEST_CASE("A character slides down a slope that turns to ice") {
  HeroWorld world;
  const BodyId hill = world.add_static({0, 0}, Polygon{{{-40, -30}, {20, -30}, {20, 15}}});
  world.spawn(GENERATE(false, true), {0, 0.4f});
  world.run(120);
  const Vec2 rest = world.feet();
  world.characters.set_surface(world.shape_of(hill), {.grip = 0.05f});
  CHECK(world.steps_in_air(60) == 0);
  CHECK(world.feet().x < rest.x - 1);
}

TEST_CASE("A character takes any step that it fits on") {
  for_seeds(30, [](Random& random) {
    HeroWorld world(heavy(random));
    const float rise = random.uniform(0.08f, 0.28f);
    const float start = random.pick({-5.f, 3.f});  // Of the ceiling: a corridor, or a doorway over the step.
    world.add_floor();
    world.add_static({13, rise / 2}, Box{.size = {20, rise}});
    world.add_static({start + 15, rise + 2.3f + random.uniform(0.02f, 0.1f)}, Box{.size = {30, 1}});
    world.spawn(random.chance());
    world.move(1);
    world.run(120);
    CHECK(world.feet().x > 10);
  });
}

TEST_CASE("A character keeps its place on a deck that rocks") {
  for_seeds(6, [](Random& random) {
    HeroWorld world;
    const BodyId deck = world.add_body({.type = BodyType::kinematic}, Box{.size = {12, 0.4f}, .center = {0, -0.2f}});
    auto& platforms = world.add<Platforms>();
    platforms.add(deck, {.spin = random.uniform(0.2f, 0.6f)});
    const float out = random.uniform(1, 5);
    world.spawn(random.chance(), {out, 0});
    for (int step = 0; step < 1200; ++step) {
      if (step % 60 == 30) platforms.reverse(deck);
      world.step(tick);
    }
    CHECK(world.feet().x == near(out, 0.02));
  });
}

TEST_CASE("Pushing into any corner is still") {
  for_seeds(150, [](Random& random) {
    HeroWorld world(heavy(random));
    const float slope = random.uniform(-0.8f, 0.8f);
    const float wall = random.uniform(0.95f, std::min(2.85f + slope, 2.9f));
    const bool round = random.chance();
    const float speed = random.uniform(2, 12);
    CAPTURE(slope, wall, round, speed, world.gravity());
    const std::vector<Vec2> points{polar(-30, slope), {0, 0}, polar(30, wall)};
    if (random.chance()) {
      world.add_static({0, 0}, Chain{points});
    } else {
      world.add_static({0, 0}, Polygon{{points[0], {0, 0}, polar(5, slope - pi / 2)}});
      world.add_static({0, 0}, Polygon{{points[2], {0, 0}, polar(5, wall - pi / 2)}});
    }
    world.spawn(round, polar(-9, slope) + Vec2{0, 0.45f}, {.speed = speed});
    world.move(1);
    world.run(steps_in(1 + 10 / speed));
    const Vec2 rest = world.feet();
    float shake = 0;
    int landings = 0;
    world.run(40, [&] {
      shake = std::max(shake, glm::distance(world.feet(), rest));
      landings += world.state().landed || !world.state().grounded ? 1 : 0;
    });
    CHECK(shake < 0.002f);
    CHECK(landings == 0);
  });
}

TEST_CASE("Falling on a ledge's corner does not throw a character") {
  for_seeds(30, [](Random& random) {
    HeroWorld world(heavy(random));
    world.add_floor();
    world.add_static({-5, 1.5f}, Box{.size = {10, 3}});
    world.spawn(true, {random.uniform(0.05f, 0.39f), random.uniform(4, 12)});
    world.run(180);
    CHECK(world.feet().x < 1);
  });
}

TEST_CASE("Falling on the steep side of a loose body does not throw a character") {
  HeroWorld world({.gravity = {0, -50}});
  world.add_floor();
  world.add_body({}, Polygon{{{-2, 0}, {2, 0}, {0, 3}}}, {.density = 100});
  world.spawn(GENERATE(false, true), {1, 10}, {.max_push_force = GENERATE(unlimited, 10.f)});
  world.run(90, [&] { CHECK(world.velocity().x < 10); });  // Sliding down from rest gives under 9.
}

TEST_CASE("A jump has its height without weight, and off ground that was teleported") {
  HeroWorld world({.gravity = {0, -100}});
  world.add_floor();
  SECTION("weightless for a step") {
    world.spawn(false);
    world.run(5);
    world.body(world.hero).set_gravity_scale(0);
    world.jump();
    world.run(1);
    world.body(world.hero).set_gravity_scale(1);
    CHECK(world.peak(60) == near(2 + 20 * tick, 0.03));
  }
  SECTION("teleported barrel") {
    const BodyId barrel = world.add_body({.position = {0, 0.6f}, .velocity = {1, 0}, .angular_velocity = -1 / 0.6f},
                                         Circle{.radius = 0.6f}, {.density = 20});
    world.spawn(true, {0.1f, 1.2f});
    world.run(5);
    world.body(barrel).set_position({50, 0.6f});
    world.run(2);
    world.jump();
    world.run(1);
    CHECK(world.velocity().y == near(20 - 100 * tick, 1));
  }
}
