// Fast bodies.

#include "support/fixture.hpp"

namespace ledge::test {
namespace {

TEST_CASE("Nothing passes through a thin static or kinematic wall, nor a bullet through a dynamic one") {
  for_seeds(200, [](Random& random) {
    const BodyType type = random.pick({BodyType::static_, BodyType::kinematic, BodyType::dynamic});
    TestWorld world({.gravity = {0, 0}});
    const Vec2 drift{type == BodyType::static_ ? 0 : random.uniform(-3, 3), 0};
    const Body wall =
        world.body(world.add_body({.type = type, .position = {10, 0}, .velocity = drift, .locks = {.rotation = true}},
                                  Box{.size = {0.05f, 400}}, {.density = 1000}));
    const float speed = random.uniform(20, 300);
    const BodyDef def{.velocity = polar(speed, random.uniform(-0.6f, 0.6f)),
                      .angular_velocity = random.uniform(-20, 20),
                      .bullet = type == BodyType::dynamic};
    const Body shot = world.body(world.add_body(def, random.loose_shape(random.uniform(0.05f, 0.5f))));
    world.run(45, [&] { REQUIRE(shot.position().x < wall.position().x); });
  });
}

TEST_CASE("A crowd that is flung round a loop of chain is never squeezed through it") {
  TestWorld world;
  Chain bowl{.loop = true};
  for (int i = 0; i < 72; ++i) bowl.points.push_back(polar(8, static_cast<float>(i) * pi / 36));
  world.add_static({0, 0}, bowl, {.friction = 0.1f});
  world.add_body({.type = BodyType::kinematic, .angular_velocity = 14}, Box{.size = {15.6f, 0.8f}}, {.friction = 0});
  std::vector<BodyId> balls;
  for (int row = 0; row < 8; ++row) {
    for (int column = -8; column <= 8; ++column) balls.push_back(world.add_ball(0.6f * Vec2{column, row + 2}, 0.3f));
  }
  float furthest = 0;
  world.run(120, [&] {
    for (const BodyId ball : balls) furthest = std::max(furthest, glm::length(world.body(ball).position()));
  });
  CHECK(furthest < 8);
}

TEST_CASE("A flipper never passes through a ball, from the step in which it starts") {
  for_seeds(200, [](Random& random) {
    TestWorld world;
    const bool motor = random.chance();
    const int steps = random.integer(2, 6);
    const float spin = 60 / static_cast<float>(steps), radius = random.uniform(0.05f, 0.25f);
    const Body flipper =
        world.body(world.add_body({.type = motor ? BodyType::dynamic : BodyType::kinematic, .angle = -0.5f},
                                  Capsule{{0, 0}, {2, 0}, 0.1f}, {.density = 5}));
    const Vec2 start{random.uniform(0.5f, 1.5f), 0.1f + radius + random.pick({0.f, 0.1f, 0.3f})};
    const Body ball = world.body(world.add_ball(Rotation::of(-0.5f) * start, radius));
    CAPTURE(motor, steps, radius, start);
    if (motor) world.create_joint({}, flipper.id(), Revolute{.motor = {spin, 1e6f}});
    if (!motor) flipper.set_angular_velocity(spin);
    world.run(steps, [&] {
      const Vec2 local = flipper.transform().inverse() * ball.position();
      REQUIRE((local.y > 0.1f || local.x > 2));
    });
    CHECK(flipper.angle() == near(0.5, 0.05));
    CHECK(glm::length(ball.velocity()) > 0.4f * spin * start.x);
  });
}

TEST_CASE("Bouncing shots stay inside a loop of chain") {
  TestWorld world({.gravity = {0, 0}});
  Chain rim{.loop = true};
  const int sides = GENERATE(3, 4, 50);
  for (int i = 0; i < sides; ++i)
    rim.points.push_back(polar(10, 2 * pi * static_cast<float>(i) / static_cast<float>(sides)));
  world.add_static({0, 0}, rim);
  Random random(1);
  std::vector<BodyId> shots;
  for (int i = 0; i < 100; ++i) {
    const BodyDef def{
        .position = random.point(3), .velocity = random.point(300), .angular_velocity = random.uniform(-50, 50)};
    shots.push_back(world.add_body(def, random.loose_shape(random.uniform(0.05f, 0.4f)),
                                   {.restitution = 0.95f, .filter = {.group = -1}}));
  }
  world.run(200);
  for (const BodyId shot : shots) CHECK(glm::length(world.body(shot).position()) < 10);
}

TEST_CASE("A body that is struck towards a thin wall does not pass it") {
  for_seeds(40, [](Random& random) {
    TestWorld world({.gravity = {0, 0}});
    world.add_static({random.uniform(0.3f, 1), 0}, Segment{{0, -500}, {0, 500}});
    const Body pebble = world.body(world.add_body({}, random.loose_shape(0.1f)));
    world.add_body({.position = {-3, 0}, .velocity = {random.uniform(30, 100), 0}, .bullet = true},
                   Circle{.radius = 0.2f}, {.density = 3, .restitution = 0.8f});
    world.run(30);
    CHECK(pebble.position().x < 1);
  });
}

TEST_CASE("A landing at 50 m/s is one hit, with no visible sinking") {
  for_seeds(40, [](Random& random) {
    TestWorld world;
    world.add_floor();
    const BodyDef def{.position = {0, random.uniform(3, 4)}, .velocity = {0, -50}, .locks = {.rotation = true}};
    const Body body = world.body(world.add_body(def, random.upright_shape(0.5f), {.reports = {.hit = true}}));
    std::vector<ContactHit> hits;
    world.run(30, [&] {
      REQUIRE(body.position().y > 0.49f);
      hits.insert(hits.end(), world.events().contact_hit.begin(), world.events().contact_hit.end());
    });
    REQUIRE(hits.size() == 1);
    CHECK(hits[0].speed == near(50.5, 1));
    CHECK(hits[0].point.y == near(0, 0.5));
    CHECK(body.position().y == near(0.5, 0.01));
  });
}

TEST_CASE("A fast kinematic body hits a dynamic one, asleep or not, with no visible sinking") {
  for_seeds(40, [](Random& random) {
    TestWorld world({.gravity = {0, 0}});
    const float speed = random.uniform(20, 100);
    const Body bat = world.body(world.add_body(
        {.type = BodyType::kinematic, .position = {-5, 0}, .velocity = {speed, 0}}, Box{.size = {0.2f, 4}}));
    const Body ball =
        world.body(world.add_body({.awake = random.chance()}, Circle{.radius = 0.2f}, {.reports = {.hit = true}}));
    std::size_t hits = 0;
    world.run(30, [&] {
      REQUIRE(ball.position().x - bat.position().x > 0.28f);
      hits += world.events().contact_hit.size();
    });
    CHECK(hits == 1);
    CHECK(ball.velocity().x == near(speed, 0.02 * speed));
  });
}

TEST_CASE("A near miss costs no speed, and is no touch") {
  for_seeds(100, [](Random& random) {
    TestWorld world({.gravity = {0, 0}});
    const float speed = random.uniform(10, 200), clearance = random.uniform(0.03f, 0.2f);
    world.add_static({random.uniform(4, 6), -1 - clearance}, random.upright_shape(0.5f));
    const Body shot = world.body(world.add_body({.velocity = {speed, 0}}, random.upright_shape(0.5f)));
    world.run(60, [&] { REQUIRE(world.events().contact_begin.empty()); });
    CHECK(shot.velocity() == near({speed, 0}, 1e-3));
    CHECK(shot.position() == near({speed, 0}, 1e-2));
  });
}

TEST_CASE("A spinning rod does not swing through a peg") {
  for_seeds(30, [](Random& random) {
    TestWorld world({.gravity = {0, 0}});
    world.add_static({0, 1.5f}, Circle{.radius = 0.05f});
    const Body rod = world.body(world.add_body(
        {.angular_velocity = random.uniform(20, 80), .locks = {.x = true, .y = true}}, Box{.size = {4, 0.05f}}));
    world.run(20, [&] { REQUIRE(std::abs(rod.angle()) < pi / 2); });
  });
}

TEST_CASE("Hooks can let a fast body through") {
  const bool solid = GENERATE(false, true);
  TestWorld world({.gravity = {0, 0}});
  world.add_static({5, 0}, Segment{{0, -5}, {0, 5}}, {.pre_solve = true});
  const Body shot = world.body(world.add_body({.velocity = {200, 0}}, Circle{.radius = 0.1f}));
  world.on_pre_solve([&](Contact& contact) {
    if (!solid) contact.disable();
  });
  world.on_accept_hit([&](const PendingHit&) { return solid; });
  world.run(6);
  CHECK(shot.position().x == near(solid ? 4.9 : 20, 0.01));
}

TEST_CASE("Bullets that jostle each other and a paddle stay inside a thin wall") {
  const bool paddle = GENERATE(false, true);
  for_seeds(3, [&](Random& random) {
    TestWorld world({.gravity = {0, 0}});
    const ShapeDef elastic{.friction = 0, .restitution = 1};
    world.add_static({0, 0}, Chain{.points = {{-8, -8}, {8, -8}, {8, 8}, {-8, 8}}, .loop = true}, elastic);
    if (paddle) world.add_body({.type = BodyType::kinematic, .angular_velocity = 4}, Box{.size = {15, 0.3f}});
    std::vector<BodyId> bullets;
    for (int i = 0; i < 80; ++i) {
      if (i % 4 == 0) world.add_box(random.point(7));
      const BodyDef def{.position = random.point(7), .velocity = 100.f * random.direction(), .bullet = true};
      bullets.push_back(world.add_body(def, Circle{0.1f}, elastic));
    }
    world.run(150);
    for (const BodyId bullet : bullets) {
      const Vec2 reach = glm::abs(world.body(bullet).position());
      REQUIRE(std::max(reach.x, reach.y) < 8);
    }
  });
}

TEST_CASE("A spike that is driven most of its length through a thin floor comes back out") {
  TestWorld world;
  world.add_static({0, 0}, Segment{{-5, 0}, {5, 0}});
  // Its centre is still above the floor, although the shorter way out is downwards.
  const BodyId spike = world.add_body({.velocity = {0, -12}}, Polygon{{{-0.3f, 0.2f}, {0, -0.3f}, {0.3f, 0.2f}}});
  world.step(tick);
  CHECK(world.body(spike).center().y > 0);
  world.run(300);
  CHECK(world.body(spike).bounds().lower.y == near(0, 0.01));
  CHECK_FALSE(world.body(spike).is_awake());
}

TEST_CASE("A box whose fast spin is stopped by a blow from behind stays on its side of a chain") {
  TestWorld world({.gravity = {0, 0}});
  Chain wall;
  for (int i = 0; i <= 40; ++i) wall.points.emplace_back(10, 0.5 * i - 10);
  world.add_static({0, 0}, wall);
  world.add_body(
      {.position = {8.342f, 6.18f}, .angle = -3.108f, .velocity = {61.479f, 55.765f}, .angular_velocity = 38.488f},
      Capsule{{-0.3659f, 0}, {0.3659f, 0}, 0.1f}, {.density = 30, .restitution = 0.95f});
  const BodyDef def{.position = {9.02f, 6.279f},
                    .angle = -2.895f,
                    .velocity = {52.092f, 48.589f},
                    .angular_velocity = 121.905f,
                    .bullet = true};
  const BodyId box = world.add_body(def, Box{.size = {0.6784f, 0.8134f}}, {.restitution = 0.95f});
  world.run(3);
  CHECK(world.body(box).center().x < 10);
}

}  // namespace
}  // namespace ledge::test
