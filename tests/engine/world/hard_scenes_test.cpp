// Legal scenes that strain an engine stay finite and bounded.

#include "support/churn.hpp"
#include "support/fixture.hpp"

namespace ledge::test {
namespace {

// The greatest speed of any body in that many steps. Nothing may blow up.
float peak_speed(TestWorld& world, int steps, float dt = tick) {
  float peak = 0;
  std::vector<BodyMove> moves;
  const auto measure = [&] {
    REQUIRE(world.events().blown_up.empty());
    world.moved_bodies(moves);
    for (const BodyMove& move : moves) {
      if (!is_finite(move.pose.position) || !is_finite(move.pose.angle)) FAIL("a pose is not finite");
      peak = std::max(peak, glm::length(world.body(move.body).velocity()));
    }
  };
  world.run(steps, measure, dt);
  return peak;
}

TEST_CASE("1,000 bodies on one spot come apart gently") {
  TestWorld world({.gravity = {0, 0}});
  Random random(1);
  for (int i = 0; i < 1000; ++i) world.add_body({}, random.loose_shape(0.5f));
  CHECK(peak_speed(world, 8) < 2);
}

TEST_CASE("A body that is made inside a wall leaves it gently") {
  TestWorld world({.gravity = {0, 0}});
  world.add_static(
      {0, 0}, GENERATE(as<Geometry>(), Box{.size = {4, 4}, .center = {2, 2}}, Tiles{{"####", "####", "####", "####"}},
                       Polygon{{{0, 0}, {4, 0}, {4, 4}, {2, 3}, {0, 4}}}));
  const BodyId ball = world.add_ball({GENERATE(0.5f, 2.f), GENERATE(1.5f, 2.f)}, 0.3f);
  CHECK(peak_speed(world, 180) < 4);
  std::vector<ShapeId> walls;
  world.overlap_shape(Convex::of(Circle{0.28f, world.body(ball).position()}), walls, {.ignore = ball});
  CHECK(walls.empty());
}

TEST_CASE("A mass ratio of a million stays bounded") {
  TestWorld world;
  world.add_floor();
  const BodyId light = world.add_box({0, 0.5f}), heavy = world.add_box({0.1f, 1.5f}, {1, 1}, {.density = 1e6f});
  const BodyId link = world.add_box({10, 20});
  world.create_joint({}, link, Revolute{.anchor = {9.5f, 20}});
  world.create_joint(link, world.add_box({11, 20}, {1, 1}, {.density = 1e6f}), Revolute{.anchor = {10.5f, 20}});
  CHECK(peak_speed(world, 300) < 100);
  CHECK(world.body(heavy).position().y > 0.45f);
  CHECK(world.body(light).position().y > -0.5f);
}

TEST_CASE("Slivers and specks land on a floor") {
  for_seeds(10, [](Random& random) {
    TestWorld world;
    world.add_floor();
    std::vector<BodyId> bodies;
    for (int i = 0; i < 12; ++i) {
      const auto geometry = random.pick<Geometry>({Box{.size = {5, 0.002f}}, Polygon{{{-2, 0}, {2, 0}, {1, 0.01f}}},
                                                   Circle{.radius = 0.001f}, Capsule{{-2, 0}, {2, 0}, 0.001f},
                                                   Box{.size = {0.002f, 0.002f}}});
      bodies.push_back(world.add_body({.position = {random.uniform(-5, 5), 3 + i}, .angle = random.angle()}, geometry));
    }
    CHECK(peak_speed(world, 300) < 100);
    for (const BodyId body : bodies) {
      const Vec2 center = world.body(body).center();
      if (std::abs(center.x) < 100) CHECK(center.y > -0.05f);
    }
  });
}

TEST_CASE("Joints that contradict each other stay bounded") {
  TestWorld world;
  const BodyId a = world.add_box({0, 0}), b = world.add_box({2, 0});
  world.create_joint({}, a, Revolute{.anchor = {-5, 0}, .anchor_b = Vec2{-0.5f, 0}});
  world.create_joint({}, a, Revolute{.anchor = {5, 3}, .anchor_b = Vec2{0.5f, 0}, .motor = {10, 1e6f}});
  world.create_joint(a, b, Weld{});
  world.create_joint(a, b, DistanceJoint{.anchor_b = {2, 0}, .length = 10});
  world.create_joint({}, b, Prismatic{.anchor = {2, 0}, .limits = {3, 4}});
  CHECK(peak_speed(world, 600) < 1000);
  CHECK(glm::length(world.body(b).position()) < 20);
}

TEST_CASE("One body carries 10,000 contacts") {
  TestWorld world;
  world.add_static({0, -1}, Box{.size = {3000, 2}});
  const Body raft = world.body(world.add_box({0, 0.5f}, {2600, 1}));
  for (int i = 0; i < 10'000; ++i) world.add_ball({0.25 * i - 1250, 1.1f}, 0.1f);
  CHECK(peak_speed(world, 30) < 1);
  std::vector<Touch> touches;
  raft.contacts(touches);
  CHECK(touches.size() == 10'001);
  world.destroy(raft.id());
  world.step(tick);
  CHECK(world.events().contact_end.size() == 10'001);
}

TEST_CASE("A stack survives steps of any length") {
  TestWorld world({.sleep = false});
  world.add_floor();
  BodyId top;
  for (int i = 0; i < 5; ++i) top = world.add_box({0, 0.5 + i});
  world.create_joint({}, world.add_ball({9, 9}), Revolute{.anchor = {9, 12}});
  const std::uint64_t hash = world.hash();
  world.step(0);
  CHECK(world.hash() == hash);
  for (const float dt :
       {1.f, 1e-6f, tick, 1e-30f, 1.f, 0.f, 0.001f, 0.25f, std::numeric_limits<float>::denorm_min(), tick}) {
    CAPTURE(dt);
    CHECK(peak_speed(world, 5, dt) < 1);
    CHECK(world.body(top).position() == near({0, 4.5f}, 0.15));
  }
}

TEST_CASE("Play works 10 km from the origin") {
  const Vec2 origin{10'000, -10'000};
  TestWorld world;
  world.add_static(origin + Vec2{-20, -1}, Tiles{{std::string(80, '#')}});
  BodyId top;
  for (int i = 0; i < 5; ++i) top = world.add_box(origin + Vec2{0, 0.5 + i});
  const Body ball = world.body(
      world.add_body({.position = origin + Vec2{3, 0.5f}, .velocity = {0.3f, 0}, .angular_velocity = -0.6f}, Circle{}));
  world.run(300);
  CHECK(world.body(top).position() - origin == near({0, 4.5f}, 0.05));
  CHECK(!world.body(top).is_awake());
  CHECK(ball.position() - origin == near({4.5f, 0.5f}, 0.1));
}

TEST_CASE("A body that leaves the limits is disabled and reported, and harms no other") {
  TestWorld world;
  world.add_floor();
  const Body bystander = world.body(world.add_box({0, 0.5f}));
  const Body runaway =
      world.body(world.add_body({.position = {limits::coordinate - 1000, 0}, .velocity = {limits::speed, 0}}, Box{}));
  std::vector<BodyId> reported;
  CHECK(world.refuses(ErrorKind::blown_up, "", [&] {
    world.run(30,
              [&] { reported.insert(reported.end(), world.events().blown_up.begin(), world.events().blown_up.end()); });
  }));
  CHECK(reported == std::vector{runaway.id()});
  CHECK(!runaway.is_enabled());
  CHECK(runaway.position().x <= limits::coordinate);
  CHECK(bystander.position() == near({0, 0.5f}, 0.005));
  runaway.set_position({5, 0.5f});
  runaway.set_velocity({0, 0});
  runaway.set_enabled(true);
  CHECK(peak_speed(world, 30) < 1);
}

TEST_CASE("The largest legal pushes leave every pose finite") {
  const float density = GENERATE(1e-18f, 1.f, limits::magnitude);
  TestWorld world;
  world.add_floor();
  std::vector<BodyId> bodies{world.add_box({0, 0.5f}), world.add_box({0, 1.5f}, {1, 1}, {.density = density}),
                             world.add_box({0, 2.5f})};
  world.create_joint(bodies[1], bodies[2], Revolute{.anchor = {0, 2}, .motor = {1000, limits::magnitude}});
  const auto errors = world.errors_of([&] {
    world.run(30, [&] {
      world.body(bodies[1]).apply_force(Vec2(limits::magnitude), {100, 0});
      world.body(bodies[1]).apply_impulse({0, -limits::magnitude}, {1, 1});
    });
  });
  for (const RecordedError& error : errors) CHECK(error.kind == ErrorKind::blown_up);
  for (const BodyId id : bodies) {
    const Body body = world.body(id);
    CHECK((is_finite(body.position()) && is_finite(body.angle()) && is_finite(body.velocity()) &&
           is_finite(body.angular_velocity())));
  }
}

TEST_CASE("A body that leaps past the speed limit is disabled, and one that creeps past it is held to it") {
  TestWorld world;
  const Body leaper = world.body(world.add_box({0, 0}));
  const Body faller = world.body(world.add_body({.position = {9, 0}, .velocity = {0, -limits::speed}}, Box{}));
  leaper.apply_force({2 * limits::speed / tick, 0});
  CHECK(world.refuses(ErrorKind::blown_up, "", [&] { world.run(10); }));
  CHECK(!leaper.is_enabled());
  CHECK(faller.is_enabled());
  CHECK(faller.velocity().y == near(-limits::speed, 0.01));
}

TEST_CASE("Bodies of every kind that are made inside each other come apart at a bounded speed") {
  for_seeds(20, [](Random& random) {
    TestWorld world;
    world.add_floor();
    for (int i = 0; i < 40; ++i) {
      world.add_body({.position = Vec2{0, 2} + random.point(2), .angle = random.angle()}, random_geometry(random, true),
                     {.density = random.uniform(0.5f, 4), .restitution = random.pick({0.f, 0.5f})});
    }
    CHECK(peak_speed(world, 40) < 20);  // Falling alone gives 7 m/s.
  });
}

}  // namespace
}  // namespace ledge::test
