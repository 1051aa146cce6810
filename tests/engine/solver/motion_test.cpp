// Plain physics, against closed forms.

#include "support/fixture.hpp"

namespace ledge::test {
namespace {

TEST_CASE("Free flight follows the parabola at any step length") {
  for_seeds(20, [](Random& random) {
    const int rate = random.pick({30, 60, 144});
    const Vec2 velocity = random.point(20);
    TestWorld world;
    const Body body = world.body(world.add_body({.velocity = velocity}, random.loose_shape(0.5f)));
    world.run(2 * rate, 1 / static_cast<float>(rate));
    CHECK(body.position() == near(2.f * velocity + Vec2{0, -20}, 0.005));
  });
}

TEST_CASE("A sliding box stops after v^2 / (2 mu g)") {
  for_seeds(20, [](Random& random) {
    const float speed = random.uniform(3, 10), friction = random.uniform(0.2f, 0.9f);
    TestWorld world;
    world.add_floor({.friction = friction});
    const Body crate = world.body(world.add_body({.position = {0, 0.25f}, .velocity = {speed, 0}},
                                                 Box{.size = {2, 0.5f}}, {.friction = friction}));
    world.run(360);
    const float distance = speed * speed / (20 * friction);
    CHECK(crate.position().x == near(distance, 0.03 * distance + 0.02));
  });
}

TEST_CASE("A box holds on a slope below its friction angle, and slides above it") {
  for_seeds(30, [](Random& random) {
    const float friction = random.uniform(0.2f, 0.8f), side = random.sign();
    const float slope = std::atan(friction) + side * random.uniform(0.03f, 0.15f);
    TestWorld world;
    world.add_body({.type = BodyType::static_, .angle = slope}, Box{.size = {100, 2}, .center = {0, -1}},
                   {.friction = friction});
    const Body crate = world.body(
        world.add_body({.angle = slope}, Box{.size = {2, 0.5f}, .center = {0, 0.25f}}, {.friction = friction}));
    world.run(180);
    const float distance = std::max(0.f, 45 * (std::sin(slope) - friction * std::cos(slope)));
    CHECK(glm::length(crate.position()) == near(distance, 0.05 * distance + 0.01));
  });
}

// The height of the ball's underside at the top of its flight after that many bounces.
float height_after_bounces(float restitution, float height, int bounces) {
  TestWorld world;
  world.add_floor();
  const Body ball = world.body(world.add_ball({0, height + 0.5f}, 0.5f, {.restitution = restitution}));
  bool rising = false;
  for (int step = 0; bounces > 0 && step < 30'000; ++step) {
    world.step(tick);
    if (std::exchange(rising, ball.velocity().y > 0) && !rising) --bounces;
  }
  return ball.position().y - 0.5f;
}

TEST_CASE("A ball rebounds to e^2 of its height") {
  for_seeds(30, [](Random& random) {
    const float restitution = random.uniform(0.5f, 1), height = random.uniform(2, 8);
    CHECK(height_after_bounces(restitution, height, 1) == near(restitution * restitution * height, 0.04 * height));
  });
}

TEST_CASE("A ball of restitution 1 keeps its height for 100 bounces") {
  const float height = GENERATE(0.5f, 2.f, 3.3f, 8.f);
  CHECK(height_after_bounces(1, height, 100) == near(height, 0.01 * height + 0.005));
}

TEST_CASE("A box that lands flat rebounds flat, whenever in the step it lands") {
  for_seeds(40, [](Random& random) {
    TestWorld world;
    world.add_floor();
    const BodyDef def{.position = {0, 0.25f + random.uniform(0, 0.16f)}, .velocity = {0, -10}};
    const Body box =
        world.body(world.add_body(def, Box{.size = {random.uniform(0.5f, 3), 0.5f}}, {.restitution = 0.5f}));
    world.step(tick);
    CHECK(box.velocity().y == near(5, 0.2));
    CHECK(box.angular_velocity() == near(0, 0.2));
  });
}

TEST_CASE("Two free bodies keep their momentum and gain no energy") {
  for_seeds(60, [](Random& random) {
    const float speed = random.uniform(2, 20);
    TestWorld world({.gravity = {0, 0}, .sleep = false});
    const BodyDef shot{.position = {-2, random.uniform(-0.4f, 0.4f)}, .velocity = {speed, 0}};
    const Body a = world.body(world.add_body(shot, Circle{}, {.restitution = random.uniform(0, 1)}));
    const ShapeDef target{.density = random.uniform(0.2f, 20)};
    const Body b = world.body(world.add_body({}, random.loose_shape(0.5f), target));
    const auto energy = [](const Body& body) {
      return body.mass().mass * glm::dot(body.velocity(), body.velocity()) +
             body.mass().inertia * body.angular_velocity() * body.angular_velocity();
    };
    const float before = energy(a);
    world.run(90);
    CHECK(glm::length(b.velocity()) > 0.01f);
    CHECK(a.velocity() + b.mass().mass / a.mass().mass * b.velocity() == near({speed, 0}, 0.001 * speed));
    CHECK(energy(a) + energy(b) <= 1.001f * before);
  });
}

TEST_CASE("An untidy tower stands and falls asleep, in metres and in pixels with y down") {
  for_seeds(20, [](Random& random) {
    const float unit = random.pick({1.f, 1.f, 16.f, 100.f});
    const Vec2 scale{unit, unit == 1 ? 1 : -unit};
    TestWorld world({.units_per_meter = unit, .gravity = scale * Vec2{0, -10}});
    world.add_static(scale * Vec2{0, -1}, Box{.size = unit * Vec2{50, 2}});
    Vec2 place{0, -0.5f};
    BodyId top;
    for (int count = random.integer(5, 15); count > 0; --count) {
      place = {random.uniform(-0.03f, 0.03f), place.y + 1};
      top = world.add_box(scale * place, Vec2(unit));
    }
    world.run(900);
    CHECK(world.body(top).position() / scale == near(place, 0.1));
    CHECK(world.stats().awake_bodies == 0);
  });
}

TEST_CASE("A crate carries 100 times its mass") {
  for_seeds(20, [](Random& random) {
    TestWorld world;
    world.add_floor();
    world.add_box({0, 0.5f});
    const ShapeDef heavy{.density = random.uniform(10, 100) / 4};
    const Body load = world.body(world.add_box({random.uniform(-0.1f, 0.1f), 2}, {2, 2}, heavy));
    world.run(300);
    CHECK(load.position().y == near(2, 0.05));
  });
}

TEST_CASE("A belt brings a crate to its speed, whichever way y points and whichever was made first") {
  const float speed = GENERATE(-4.f, 0.5f), up = GENERATE(1.f, -1.f);
  const bool belt_first = GENERATE(false, true);
  TestWorld world({.gravity = {0, -10 * up}});
  const auto add_belt = [&] { world.add_static({0, -up}, Box{.size = {200, 2}}, {.surface_speed = speed}); };
  if (belt_first) add_belt();
  const Body crate = world.body(world.add_box({0, 0.25f * up}, {1, 0.5f}));
  if (!belt_first) add_belt();
  world.run(180);
  CHECK(crate.velocity().x == near(speed, 0.02));
}

TEST_CASE("A disc rolls at two thirds of its sliding speed, until rolling resistance slows it") {
  const float resistance = GENERATE(0.f, 0.03f);
  TestWorld world;
  world.add_floor();
  const Body ball = world.body(
      world.add_body({.position = {0, 0.5f}, .velocity = {6, 0}}, Circle{}, {.rolling_resistance = resistance}));
  world.run(300);
  CHECK(ball.velocity().x == near(2 / 3.0 * (6 - 10 * resistance * 5), 0.05));
  CHECK(ball.angular_velocity() == near(-2 * ball.velocity().x, 0.05));
}

TEST_CASE("Forces last for one step, and impulses act at once") {
  TestWorld world({.gravity = {0, 0}});
  const Body body = world.body(world.add_box({0, 0}));
  body.set_mass({.mass = 2, .inertia = 4});
  body.apply_impulse({2, 0}, {0, -1});
  body.apply_angular_impulse(2);
  CHECK(body.velocity() == near({1, 0}, 1e-6));
  CHECK(body.angular_velocity() == near(1, 1e-6));
  CHECK(body.velocity_at({1, 0}) == near({1, 1}, 1e-6));
  body.apply_force({0, 60});
  body.apply_force({0, 60}, {1, 0});
  body.apply_torque(180);
  world.run(5);
  CHECK(body.velocity() == near({1, 1}, 1e-5));
  CHECK(body.angular_velocity() == near(2, 1e-5));
}

TEST_CASE("Damping decays speed exponentially, and gravity can be scaled") {
  TestWorld world;
  const Body body = world.body(world.add_body(
      {.velocity = {10, 0}, .angular_velocity = 10, .linear_damping = 1, .angular_damping = 2, .gravity_scale = 0},
      Circle{}));
  const Body balloon = world.body(world.add_body({.position = {-5, 0}, .gravity_scale = -0.5f}, Circle{}));
  world.run(60);
  CHECK(body.velocity() == near({10 * std::exp(-1.f), 0}, 0.05));
  CHECK(body.angular_velocity() == near(10 * std::exp(-2.f), 0.05));
  CHECK(balloon.velocity() == near({0, 5}, 1e-3));
}

TEST_CASE("Locks deny a motion against gravity, kicks, contacts and joints") {
  const Locks locks = GENERATE(Locks{.x = true}, Locks{.y = true}, Locks{.rotation = true}, Locks{true, true, false});
  TestWorld world({.gravity = {3, -10}});
  world.add_static({0, -4}, Box{.size = {30, 1}, .angle = 0.4f});
  const Body body = world.body(world.add_body({.velocity = {1, 1}, .angular_velocity = 1, .locks = locks}, Box{}));
  world.add_body({.position = {-2, 2.3f}, .velocity = {10, -10}}, Circle{});
  world.create_joint(body.id(), world.add_ball({2, 0}), DistanceJoint{.anchor = {0.5f, 0}, .anchor_b = {2, 0}});
  body.apply_impulse({1, 1}, {0.5f, 0});
  world.run(120);
  CHECK((std::abs(body.position().x) < 1e-4f) == locks.x);
  CHECK((std::abs(body.position().y) < 1e-4f) == locks.y);
  CHECK((body.angle() == 0) == locks.rotation);
}

TEST_CASE("A body that may only fall rests on a slope, and does not sink") {
  TestWorld world;
  world.add_static({0, 0}, Segment{{-5, -5}, {5, 5}}, {.friction = 0});
  const Body ball = world.body(world.add_body({.position = {0, 2}, .locks = {.x = true}}, Circle{}));
  world.run(180);
  CHECK(ball.position() == near({0, std::sqrt(0.5f)}, 0.01));
}

TEST_CASE("A body spins about its centre of mass, and move_towards arrives") {
  TestWorld world({.gravity = {0, 0}});
  const Body body =
      world.body(world.add_body({.type = GENERATE(BodyType::dynamic, BodyType::kinematic)}, Circle{0.5f, {2, 0}}));
  const Vec2 center = body.center();
  body.set_angular_velocity(3);
  world.run(30);
  CHECK(body.center() == near(center, 1e-4));
  CHECK(body.angle() == near(1.5, 1e-3));
  body.move_towards({{3, 4}, -2.5f}, 0.5f);
  world.run(30);
  CHECK(body.position() == near({3, 4}, 2e-3));
  CHECK(body.angle() == near(-2.5, 1e-3));
}

TEST_CASE("10,000 pixels a second are kept at a step of 1 ms") {
  TestWorld world({.units_per_meter = GENERATE(1.f, 32.f), .gravity = {0, 0}});
  const Body shot = world.body(world.add_body({.velocity = {10'000, 0}}, Circle{.radius = 4}));
  world.run(100, 0.001f);
  CHECK(shot.velocity() == Vec2{10'000, 0});
  CHECK(shot.position().x == near(1000, 0.01));
}

}  // namespace
}  // namespace ledge::test
