// What a game builds its moves from: launches, modes, size, loads and the limit on pushing.
#include <limits>

#include "portal_rig.hpp"

using namespace ledge;
using namespace ledge::test;

namespace {

// A floor, and a ladder at x = 0 through a hatch in a deck whose top is y = 5.
struct LadderWorld : HeroWorld {
  explicit LadderWorld(bool has_lid) {
    add_floor();
    for (const float x : {-5.5f, 5.5f}) add_static({x, 4.5f}, Box{.size = {10, 1}});
    ladder = add_static({-0.5f, 0}, Tiles{std::vector<std::string>(5, "#")}, {.sensor = true});
    characters.set_surface(shape_of(ladder), {.ladder = true});
    if (has_lid) add<OneWays>().add(shape_of(add_static({0, 4.9f}, Box{.size = {1, 0.2f}})));
  }
  BodyId ladder;
};

void steer(HeroWorld& world, Vec2 input, int steps) {
  world.characters.move(world.hero, input);
  world.run(steps);
}

}  // namespace

TEST_CASE("A dash keeps its velocity for its time, whatever gravity and input do") {
  const float dt = GENERATE(1 / 30.f, 1 / 60.f, 1 / 120.f);
  const Vec2 way = GENERATE(Vec2{1, 0}, Vec2{-0.6f, 0.8f}, Vec2{0, 1});
  const float height = GENERATE(0.f, 20.f);
  HeroWorld world({.gravity = {0, -50}});
  world.add_floor();
  world.spawn(GENERATE(false, true), {0, height});
  world.run(5, dt);
  const Vec2 start = world.feet();
  world.move(-1);
  world.characters.launch(world.hero, {.velocity = 15.f * way, .hold_time = 0.2f, .end_share = 0.4f});
  world.run(steps_in(0.2f, dt), dt);
  CHECK(world.feet() == near(start + 3.f * way, 0.01));
  CHECK(world.velocity() == near(6.f * way, 0.01));
  CHECK(world.state().hold_time == 0);
}

TEST_CASE("A launch says whether it is braked and whether it is cut") {
  const bool brakes = GENERATE(false, true);
  const bool cuttable = GENERATE(false, true);
  HeroWorld world;
  world.add_floor();
  world.spawn(true);
  world.run(5);
  world.jump();
  world.run(3);
  world.characters.launch(world.hero, {.velocity = {5, 12}, .brakes = brakes, .cuttable = cuttable});
  world.characters.release_jump(world.hero);
  world.run(30);
  CHECK(world.velocity() == near({brakes ? 0 : 5, cuttable ? 1 : 7}, 0.01));
}

TEST_CASE("Letting go of jump does not cut a spring that set the velocity") {
  HeroWorld world;
  world.add_floor();
  world.spawn(true);
  world.run(5);
  world.jump();
  world.run(4);
  world.body(world.hero).set_velocity({0, 15});
  world.run(GENERATE(0, 1));
  world.characters.release_jump(world.hero);
  world.run(1);
  CHECK(world.velocity().y > 14.6f);
}

TEST_CASE("A stunned character slides, and ignores input until it is over") {
  HeroWorld world;
  world.add_floor();
  world.spawn(false);
  world.run(5);
  world.move(1);
  world.characters.launch(world.hero, {.velocity = {-4, 0}, .stun_time = 0.5f});
  world.jump();
  CHECK(world.steps_in_air(30) == 0);
  CHECK(world.feet().x == near(-2, 0.02));
  world.run(30);
  CHECK(world.velocity().x == near(6, 0.01));
}

TEST_CASE("A jump can be forced in mid-air, and air jumps refilled") {
  HeroWorld world;
  world.spawn(true, {0, 0}, {.air_jumps = 1});
  world.run(30);
  const float start = world.feet().y;
  world.characters.force_jump(world.hero, 1.f);
  CHECK(world.peak(40) == near(start + 1, 0.01));
  CHECK(world.state().air_jumps_left == 1);
  world.jump();
  world.run(1);
  CHECK(world.state().air_jumps_left == 0);
  world.characters.refill_air_jumps(world.hero);
  world.jump();
  world.run(1);
  CHECK(world.state().jumped);
}

TEST_CASE("A character climbs a ladder through a hatch, stands on top and climbs down") {
  const bool has_lid = GENERATE(true, false);
  const bool round = GENERATE(false, true);
  const float x = GENERATE(0.f, 0.45f);
  CAPTURE(has_lid, round, x);
  LadderWorld world(has_lid);
  world.spawn(round, {x, 0});
  steer(world, {0, -1}, 10);
  CHECK(world.state().mode == CharacterMode::walk);
  steer(world, {0, 1}, 30);
  CHECK(world.state().mode == CharacterMode::climb);
  CHECK(world.state().hold == world.ladder);
  CHECK(world.velocity() == near({0, 3}, 0.01));
  steer(world, {0, 0}, 10);
  const Vec2 rest = world.feet();
  world.run(60);
  CHECK(world.feet() == near(rest, 0.001));
  steer(world, {0, 1}, 90);
  world.run(30, [&] { CHECK(world.feet().y == near(5, 0.01)); });
  CHECK(world.state().grounded == has_lid);
  SECTION("off") {
    steer(world, {1, 0}, 40);
    CHECK(world.feet().y == near(5, 0.01));
    CHECK(world.velocity().x == near(6, 0.01));
  }
  SECTION("down") {
    steer(world, {0, -1}, 30);
    CHECK(world.velocity() == near({0, -3}, 0.01));
    world.run(90);
    CHECK(world.feet().y == near(0, 0.01));
    CHECK(world.state().mode == CharacterMode::walk);
  }
}

TEST_CASE("A jump lets go of a ladder, even while up is held") {
  LadderWorld world(true);
  world.spawn(true);
  steer(world, {0, 1}, 20);
  const float start = world.feet().y;
  world.jump();
  world.run(15, [&] { CHECK(world.state().mode == CharacterMode::walk); });
  steer(world, {0, 0}, 0);
  CHECK(world.peak(40) == near(start + 2, 0.02));
}

TEST_CASE("A climber moves with what it holds, and falls when that has gone") {
  HeroWorld world;
  const BodyId wall =
      world.add_body({.type = BodyType::kinematic, .position = {0.9f, 0}, .velocity = {2, 1}}, Box{.size = {1, 20}});
  world.spawn(false);
  world.characters.set_mode(world.hero, CharacterMode::climb, wall);
  world.run(60);
  CHECK(world.feet() == near({2, 1}, 0.01));
  world.destroy(wall);
  world.run(2);
  CHECK(world.state().mode == CharacterMode::walk);
}

TEST_CASE("A climber keeps its place on a platform that starts and stops at once") {
  const Vec2 way = GENERATE(Vec2{12, 0}, Vec2{-12, 0}, Vec2{0, 12});
  HeroWorld world;
  const BodyId wall = world.add_body({.type = BodyType::kinematic, .position = {0.9f, 0}}, Box{.size = {1, 6}});
  world.add<Platforms>().add(wall, {.path = {{0.9f, 0}, way}, .speed = 12, .delay = 0.2f, .wait = 0.2f});
  world.spawn(GENERATE(false, true));
  world.characters.set_mode(world.hero, CharacterMode::climb, wall);
  world.run(180, [&] { CHECK(world.feet() - world.body(wall).position() == near({-0.9f, 0}, 0.02)); });
}

TEST_CASE("A dash slips under a corner, a jump out of it keeps its speed, and it cancels an earlier jump") {
  HeroWorld world;
  world.add_floor();
  const Launch dash{.velocity = {15, 0}, .hold_time = 0.2f, .brakes = true};
  SECTION("corner") {
    world.add_static({6, 7.2f}, Box{.size = {10, 1}});
    world.spawn(GENERATE(false, true), {0, 5});
    world.characters.launch(world.hero, dash);
    world.run(12);
    CHECK(world.feet() == near({3, 4.9f}, 0.03));
  }
  SECTION("jump") {
    world.spawn(false);
    world.run(5);
    world.jump();
    world.characters.launch(world.hero, dash);
    CHECK(world.steps_in_air(3) == 0);
    world.jump();
    steer(world, {1, 0}, 30);
    CHECK(world.velocity().x == near(15, 0.01));
  }
}

TEST_CASE("A hop does not stop a slide on ice") {
  HeroWorld world;
  world.characters.set_surface(world.shape_of(world.add_floor()), {.grip = 0.1f});
  world.spawn(false);
  steer(world, {1, 0}, 120);
  world.jump();
  steer(world, {0, 0}, 40);
  CHECK(world.velocity().x == near(5.4, 0.01));
}

TEST_CASE("A swimmer kicks off the bed of a lake, and is still swimming") {
  HeroWorld world;
  world.add_floor();
  world.add<Areas>().add(world.shape_of(world.add_static({0, 10}, Box{.size = {20, 22}}, {.sensor = true})),
                         {.density = 0.8f});
  world.spawn(true);
  world.run(10);
  world.jump();
  world.run(20, [&] { CHECK(world.state().mode == CharacterMode::swim); });
  CHECK(world.feet().y > 1);
}

TEST_CASE("A character swims in water, treads at the surface and jumps out") {
  const float density = GENERATE(0.8f, 1.f, 2.f);
  CAPTURE(density);
  HeroWorld world({.gravity = {0, -30}});
  world.add_static({0, -9}, Box{.size = {40, 2}});
  world.add_static({15, -3.9f}, Box{.size = {20, 8.2f}});
  world.add<Areas>().add(world.shape_of(world.add_static({-5, -4}, Box{.size = {20, 8}}, {.sensor = true})),
                         {.density = density});
  world.spawn(GENERATE(false, true), {-5, 0});
  steer(world, {0, -1}, 90);
  CHECK(world.state().mode == CharacterMode::swim);
  CHECK(world.velocity().y == near(-3, 0.25));  // The water drags it during each step.
  steer(world, {0, 1}, 240);
  const float treading = world.feet().y;
  CHECK(treading == near(-1, 0.15));
  world.run(30, [&] { CHECK(world.feet().y == near(treading, 0.03)); });
  steer(world, {1, 1}, 220);
  world.jump();
  world.run(90);
  CHECK(world.feet().y == near(0.2, 0.01));
  CHECK(world.state().mode == CharacterMode::walk);
}

TEST_CASE("A hanging character swings freely, and jumps off with its speed") {
  HeroWorld world;
  world.spawn(true, {-3, 0});
  const JointId rope =
      world.create_joint({}, world.hero, DistanceJoint{.anchor = {0, 4.9f}, .anchor_b = Vec2{-3, 0.9f}});
  world.characters.set_mode(world.hero, CharacterMode::hang);
  while (world.feet().x < 0) world.step(tick);
  const float speed = world.velocity().x;
  CHECK(speed == near(std::sqrt(20.f), 0.1));
  world.destroy(rope);
  world.jump();
  world.run(30);
  CHECK(world.state().mode == CharacterMode::walk);
  CHECK(world.velocity() == near({speed, std::sqrt(40.f) - 5}, 0.01));
}

TEST_CASE("A flier steers on both axes at one speed, and slips through a doorway") {
  HeroWorld world({.gravity = GENERATE(Vec2{0, 0}, Vec2{0, -10})});
  world.spawn(GENERATE(false, true));
  world.characters.set_mode(world.hero, CharacterMode::fly);
  steer(world, {1, -1}, 30);
  CHECK(world.velocity() == near(polar(6, -pi / 4), 0.01));
  steer(world, {0, 0}, 30);
  const Vec2 rest = world.feet();
  for (const float x : {-5.3f, 5.7f}) world.add_static(rest + Vec2{x, -2}, Box{.size = {10, 1}});
  steer(world, {0, -1}, 60);
  CHECK(world.feet().y < rest.y - 5);
}

TEST_CASE("In manual mode a character is a plain body, until it is taken back") {
  HeroWorld world;
  world.add_floor();
  world.spawn(false);
  world.move(1);
  world.run(30);
  world.characters.set_mode(world.hero, CharacterMode::manual);
  world.jump();
  CHECK(world.steps_in_air(30) == 0);
  CHECK(world.velocity().x == near(3, 0.05));
  world.characters.set_mode(world.hero, CharacterMode::walk);
  CHECK(world.steps_in_air(30) == 0);
  CHECK(world.velocity().x == near(6, 0.01));
}

TEST_CASE("A character runs all the way round a planet, and jumps from its underside") {
  const float way = GENERATE(-1.f, 1.f);
  HeroWorld world({.gravity = GENERATE(Vec2{0, 0}, Vec2{0, -10})});
  const BodyId planet = world.add_static({0, -5}, Circle{.radius = 5});
  world.add<Areas>().add(world.create_shape(planet, Circle{.radius = 15}, {.sensor = true}),
                         {.attractor = Attractor{.strength = 20}});
  world.spawn(GENERATE(false, true));
  world.run(5);
  const auto offset = [&] { return world.body(world.hero).position() - Vec2{0, -5}; };
  float turned = 0;
  world.move(way);
  for (int step = 0; step < 560; ++step) {
    const float before = angle_of(offset());
    world.step(tick);
    turned += wrap_angle(angle_of(offset()) - before);
    CHECK(world.state().grounded);
  }
  CHECK(-way * turned == near(3 * pi, 0.5));
  CHECK(world.state().up == near(glm::normalize(offset()), 0.03));
  steer(world, {0, 0}, 30);
  const Vec2 rest = offset();
  world.jump();
  float highest = 0;
  world.run(90, [&] { highest = std::max(highest, glm::length(offset())); });
  CHECK(highest == near(7.9, 0.03));
  CHECK(offset() == near(rest, 0.02));
}

TEST_CASE("A character crouches, keeping its shape, mass and feet, and stands only where there is room") {
  HeroWorld world;
  world.add_floor();
  world.add_static({4, 1.6f}, Box{.size = {4, 1}});
  world.spawn(GENERATE(false, true));
  world.run(5);
  const ShapeId shape = world.shape_of(world.hero);
  const float mass = world.body(world.hero).mass().mass;
  CHECK(world.characters.resize(world.hero, {0.8f, GENERATE(0.5f, 0.8f, 1.f)}));
  CHECK(world.shape(shape).bounds().lower.y == near(0, 0.005));
  world.move(1);
  CHECK(world.steps_in_air(45) == 0);
  const Vec2 crouched = world.characters.size(world.hero);
  CHECK_FALSE(world.characters.resize(world.hero, {0.8f, 1.8f}));
  CHECK(world.characters.size(world.hero) == crouched);
  world.run(45);
  CHECK(world.characters.resize(world.hero, {0.8f, 1.8f}));
  CHECK(world.characters.size(world.hero) == near({0.8f, 1.8f}, 1e-5));
  CHECK(world.feet().y == near(0, 0.005));
  CHECK(world.shape_of(world.hero) == shape);
  CHECK(world.body(world.hero).mass().mass == mass);
}

TEST_CASE("A character carries a heavy crate at full speed and height, and throws it") {
  HeroWorld world;
  world.add_floor();
  world.add<OneWays>().add(world.shape_of(world.add_static({0, 3.5f}, Box{.size = {40, 0.2f}})));
  const BodyId crate = world.add_box({1, 0.4f}, {0.8f, 0.8f}, {.density = 20});
  world.spawn(GENERATE(false, true));
  const Vec2 offset = GENERATE(Vec2{0, 1.35f}, Vec2{0.5f, 0});
  REQUIRE(world.characters.carry(world.hero, crate, offset));
  steer(world, {1, 0}, 20);
  CHECK(world.velocity().x == near(6, 0.01));
  world.jump();
  float highest = 0;
  world.run(90, [&] {
    highest = std::max(highest, world.feet().y);
    CHECK(world.body(crate).position() == near(world.body(world.hero).position() + offset, 0.001));
  });
  CHECK(highest == near(2, 0.01));
  CHECK(world.characters.throw_load(world.hero, {5, 0}) == crate);
  CHECK(world.body(crate).velocity() == near({11, 0}, 0.01));
  CHECK_FALSE(world.body(crate).locks().rotation);
  steer(world, {0, 0}, 60);
  CHECK_FALSE(world.state().load);
  CHECK(world.body(crate).position().x > world.feet().x + 2);
}

TEST_CASE("A load never enters the level, is dropped when it is held back, and follows through a portal") {
  HeroWorld world;
  world.add_rooms(false, 4);
  const BodyId crate = world.add_box({-6, 0.3f}, {0.6f, 0.6f});
  world.spawn(true, {-7, 0});
  SECTION("lintel") {
    world.add_static({-3, 3.5f}, Box{.size = {1, 3}});
    world.characters.carry(world.hero, crate, {0, 1.3f});
    steer(world, {1, 0}, 65);
    CHECK_FALSE(world.state().load);
    CHECK(world.body(crate).position().x < -3.79f);
  }
  SECTION("portal") {
    const Vec2 offset = GENERATE(Vec2{0.8f, 0}, Vec2{-0.8f, 0}, Vec2{0, 1.3f});
    world.characters.carry(world.hero, crate, offset);
    steer(world, {1, 0}, 120);
    CHECK(world.state().load == crate);
    CHECK(world.feet().x > 53);
    CHECK(world.body(crate).position() == near(world.body(world.hero).position() + offset, 0.001));
  }
}

TEST_CASE("A character stops at another, unless it may push characters") {
  const bool pushes = GENERATE(false, true);
  HeroWorld world;
  world.add_floor();
  world.spawn(GENERATE(false, true), {3, 0});
  const BodyId other = world.hero;
  world.spawn(GENERATE(false, true), {0, 0}, {.speed = 9, .pushes_characters = pushes});
  steer(world, {1, 0}, 120);
  CHECK((world.body(other).position().x > 4) == pushes);
  if (!pushes) CHECK(world.body(other).position().x == near(3, 0.005));
  CHECK(world.state().touch_right.body == other);
}

TEST_CASE("A character pushes no harder than its limit") {
  const float limit = GENERATE(4.f, 8.f);  // The crate's friction holds 6.
  HeroWorld world;
  world.add_floor();
  const BodyId crate = world.add_box({3, 0.25f}, {2, 0.5f});
  world.spawn(false, {0, 0}, {.max_push_force = limit});
  steer(world, {1, 0}, 140);
  const float speed = world.body(crate).velocity().x;
  world.run(30);
  const float acceleration = std::max(limit - 6, 0.f) / (1 + world.body(world.hero).mass().mass);
  CHECK(world.body(crate).velocity().x - speed == near(0.5f * acceleration, 0.05));
  if (limit < 6) CHECK(world.body(crate).position().x == near(3, 0.02));
}

TEST_CASE("Every move goes on bit for bit from a saved file") {
  struct Play : LadderWorld {
    Play() : LadderWorld(true) {
      crate = add_box({2, 0.3f}, {0.6f, 0.6f});
      spawn(true, {0, 0}, {.air_jumps = 1, .wall_jump = true});
    }
    void play(Random random) {
      characters.move(hero, Vec2{random.integer(-1, 1), random.integer(-1, 1)});
      const int choice = random.integer(0, 9);
      if (choice == 0) jump();
      if (choice == 1) characters.release_jump(hero);
      if (choice == 2)
        characters.launch(hero, {.velocity = polar(8, random.angle()), .hold_time = 0.2f, .end_share = 0.5f});
      if (choice == 3) characters.resize(hero, {0.8f, random.uniform(0.9f, 1.8f)});
      if (choice == 4) characters.carry(hero, crate, {0.3f, 0});
      if (choice == 5) characters.throw_load(hero, {1, 1});
      if (choice == 6) characters.set_mode(hero, static_cast<CharacterMode>(random.integer(0, 5)));
      if (choice == 7) characters.set_mode(hero, CharacterMode::walk);
      run(5);
      if (choice == 8) characters.force_jump(hero, 1.f);
    }
    BodyId crate;
  };
  Play steady;
  Snapshot snapshot;
  for (std::uint64_t turn = 0; turn < 120; ++turn) {
    Play loaded;
    steady.save(snapshot);
    REQUIRE(loaded.load(snapshot.bytes()));
    loaded.hero = steady.hero;
    loaded.crate = steady.crate;
    CHECK(loaded.state().landed == steady.state().landed);
    CHECK(loaded.state().jumped == steady.state().jumped);
    for (Play* world : {&steady, &loaded}) world->play(Random(turn));
    REQUIRE(loaded.hash() == steady.hash());
  }
}

TEST_CASE("A bad move is refused with its cause, and adding again replaces the settings") {
  HeroWorld world;
  Characters& characters = world.characters;
  const BodyId floor = world.add_floor();
  world.spawn(true);
  const BodyId hero = world.hero;
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const auto refuses = [&](std::string_view words, auto call) {
    return world.refuses(ErrorKind::bad_value, words, call);
  };
  CHECK(refuses("velocity", [&] { characters.launch(hero, {.velocity = {nan, 0}}); }));
  CHECK(refuses("hold_time", [&] { characters.launch(hero, {.hold_time = -1}); }));
  CHECK(refuses("height", [&] { characters.force_jump(hero, nan); }));
  CHECK(refuses("climber", [&] { characters.set_mode(hero, CharacterMode::fly, floor); }));
  CHECK(refuses("size", [&] { characters.resize(hero, {0, 1}); }));
  CHECK(refuses("not dynamic", [&] { characters.carry(hero, floor, {0, 1}); }));
  CHECK(refuses("itself", [&] { characters.carry(hero, hero, {0, 1}); }));
  CHECK(refuses("grip", [&] { characters.set_surface(world.shape_of(floor), {.grip = 2}); }));
  CHECK(refuses("sensor", [&] { characters.set_surface(world.shape_of(floor), {.ladder = true}); }));
  CHECK(refuses("corner_slip", [&] { characters.add(hero, {.corner_slip = -1}); }));
  CHECK(characters.add(hero, {.speed = 9}));
  CHECK(characters.def(hero).speed == 9);
  characters.remove(hero);
  CHECK_FALSE(world.body(hero).locks().rotation);
}

TEST_CASE("A slide passes up through a one-way ledge, and lands on it") {
  HeroWorld world;
  world.add<OneWays>().add(world.shape_of(world.add_static({0, 2.9f}, Box{.size = {10, 0.2f}})));
  const BodyId mover = world.add_body({.type = BodyType::kinematic, .position = {0, 1}}, figure(GENERATE(false, true)));
  std::vector<Hit> met;
  CHECK(world.slide(mover, {.move = {0, 5}, .up = {0, 1}}, met).move == near({0, 5}, 1e-5));
  world.body(mover).set_position({0, 3});
  CHECK(world.slide(mover, {.move = {0, -1}, .up = {0, 1}}, met).move == near({0, -1}, 1e-5));
  world.body(mover).set_position({0, 6});
  const SlideResult fall = world.slide(mover, {.move = {1, -5}, .up = {0, 1}}, met);
  CHECK(fall.move == near({1, -2.1f}, 0.002));
  CHECK(fall.grounded);
}

TEST_CASE("A world in pixels with a character goes on alike when it is loaded into a default one") {
  HeroWorld world({.units_per_meter = 32, .gravity = {0, -640}});
  world.add_static({0, -32}, Box{.size = {6400, 64}});
  for (float i = 0; i < 10; ++i) world.add_box({64 + 35 * i, 3.2f}, {29, 6.4f});
  world.hero = world.add_body({.position = {0, 32}}, figure(true, 32));
  world.characters.add(world.hero);
  world.move(1);
  world.run(10);
  Snapshot snapshot;
  world.save(snapshot);
  HeroWorld other;
  REQUIRE(other.load(snapshot.bytes()));
  world.run(150);
  other.run(150);
  CHECK(other.hash() == world.hash());
}
