// What goes through a portal behaves as if the two sides were one space.
#include "portal_rig.hpp"

using namespace ledge;
using namespace ledge::test;

TEST_CASE("Place, angle, velocity and spin come out of a portal exactly, at any speed") {
  for_seeds(60, [](Random& random) {
    RandomPortal world(random);
    const float fastest = random.pick({2.f, 10.f, 40.f, 150.f, 900.f});
    const float speed = fastest * random.uniform(0.5f, 1);
    const Vec2 heading = -polar(1, random.uniform(-0.5f, 0.5f));
    const float spin = random.uniform(-3, 3);
    const Vec2 start = Vec2{0, random.uniform(-0.5f, 0.5f)} - 3.f * heading;
    const BodyId body = world.add_body(
        {.position = world.here(start), .velocity = world.here(speed * heading), .angular_velocity = spin},
        random.loose_shape(random.uniform(0.1f, 0.7f)));
    const int steps = steps_in(7 / speed) + 1;
    const float time = static_cast<float>(steps) * tick;
    CHECK(world.count_crossings(steps) == 1);
    CHECK(world.body(body).velocity() == near(world.turn * world.here(speed * heading), 0.001 * speed));
    CHECK(world.body(body).position() == near(world.beyond(start + speed * time * heading), 0.01));
    CHECK(world.body(body).angular_velocity() == near(spin, 0.001));
    CHECK(polar(1, world.body(body).angle()) == near(world.turn * polar(1, spin * time), 0.02));
    world.run(2);
    CHECK(world.passages().empty());
  });
}

TEST_CASE("What passes beside a free mouth, in front of it or through it from behind is left alone") {
  for_seeds(30, [](Random& random) {
    RandomPortal world(random, 4, 0);
    const auto [start, heading] = random.pick<std::pair<Vec2, Vec2>>(
        {{{3, 2.6f}, {-1, 0}}, {{0.5f, -3}, {0, 1}}, {{-3, random.uniform(-1, 1)}, {1, 0}}});
    const float speed = random.pick({1.f, 6.f, 120.f});
    const BodyId ball =
        world.add_body({.position = world.here(start), .velocity = world.here(speed * heading)}, Circle{0.4f});
    CHECK(world.count_crossings(steps_in(6 / speed)) == 0);
    CHECK(world.body(ball).position() == near(world.here(start + 6.f * heading), 0.01));
  });
}

TEST_CASE("A body that pokes through a mouth from behind and falls back does not cross") {
  PortalWorld world;
  world.portals.add({.a = {{0, 0}, pi / 2}, .b = {{10, 0}, 0}, .width = 2});
  world.add_body({.position = {0, -1}, .velocity = {0, 4.9f}}, Circle{0.4f});
  CHECK(world.count_crossings(90) == 0);
}

TEST_CASE("A body wider than the mouth stops at the wall") {
  for_seeds(20, [](Random& random) {
    RandomPortal world(random, 2, 3);
    const float speed = random.uniform(2, 30);
    const BodyId slab = world.add_body({.position = world.here({3, 0}),
                                        .angle = world.def.a.angle,
                                        .velocity = world.here({-speed, 0}),
                                        .locks = {.rotation = true}},
                                       Box{.size = {1, random.uniform(2.2f, 5)}});
    world.run(120);
    CHECK(world.body(slab).position() == near(world.here({0.5f, 0}), 0.03));
  });
}

TEST_CASE("The part that is through meets what is on the far side") {
  for_seeds(30, [](Random& random) {
    RandomPortal world(random);
    const bool fixed = random.chance();
    const float speed = random.uniform(1, fixed ? 60 : 6);
    const float gap = random.uniform(0.3f, 1.2f);
    const BodyId plank = world.add_body({.position = world.here({2, 0}),
                                         .angle = world.def.a.angle,
                                         .velocity = world.here({-speed, 0}),
                                         .locks = {.rotation = fixed}},
                                        Box{.size = {4, 0.5f}});
    const BodyId block = world.add_body({.type = fixed ? BodyType::static_ : BodyType::dynamic,
                                         .position = world.beyond({-gap - 0.5f, 0}),
                                         .angle = world.def.b.angle},
                                        Box{.size = {1, 2}});
    world.run(steps_in((gap + 0.6f) / speed) + (fixed ? 30 : 0));
    if (fixed) {
      CHECK(world.body(plank).position() == near(world.here({2 - gap, 0}), 0.03));
    } else {
      CHECK(world.body(plank).velocity() == near(world.here({-speed / 2, 0}), 0.05 * speed));
      CHECK(world.body(block).velocity() == near(world.turn * world.here({-speed / 2, 0}), 0.05 * speed));
    }
  });
}

TEST_CASE("Two bodies that meet inside a portal collide once") {
  for_seeds(20, [](Random& random) {
    RandomPortal world(random);
    const float meeting = random.uniform(-0.6f, 0.6f);
    const ShapeDef elastic{.friction = 0, .restitution = 1};
    const BodyId first =
        world.add_body({.position = world.here({meeting + 2, 0}), .velocity = world.here({-3, 0})}, Circle{}, elastic);
    const BodyId second = world.add_body(
        {.position = world.beyond({meeting - 2, 0}), .velocity = world.turn * world.here({3, 0})}, Circle{}, elastic);
    world.run(60);
    CHECK(world.body(first).velocity() == near(world.here({3, 0}), 0.05));
    CHECK(world.body(second).velocity() == near(world.turn * world.here({-3, 0}), 0.05));
  });
}

TEST_CASE("A ball that falls from one floor mouth to another keeps its height for a minute") {
  for_seeds(6, [](Random& random) {
    PortalWorld world;
    world.add_holes(random.chance());
    const float height = random.uniform(1, 8);
    const float dt = random.pick({1 / 30.f, 1 / 60.f, 1 / 144.f});
    const BodyId ball = world.add_ball({0, height}, 0.4f);
    CHECK(world.count_crossings(steps_in(60, dt), dt) > 20);
    const float speed = world.body(ball).velocity().y;
    CHECK(world.body(ball).position().y + speed * speed / 20 == near(height, 0.01));
  });
}

TEST_CASE("An endless fall gains speed as a free fall does, through many mouths in a step") {
  const float gap = GENERATE(2.5f, 10.f);
  const bool tiled = GENERATE(false, true);
  CAPTURE(gap, tiled);
  PortalWorld world;
  for (const float y : {-2.f, gap}) {
    world.add_static({-5, y},
                     tiled ? Geometry{Tiles{{"##########", "##########"}}} : Box{.size = {10, 2}, .center = {5, 1}});
  }
  world.portals.add({.a = {{0, 0}, pi / 2}, .b = {{0, gap}, -pi / 2}, .width = 2});
  const BodyId crate = world.add_box({0.2f, 1});
  const int crossings = world.count_crossings(steps_in(80));
  CHECK(world.body(crate).velocity() == near({0, -800}, 0.5));
  CHECK(crossings == near(32'000 / gap, 10));
  CHECK(world.body(crate).position().x == near(0.2, 0.001));

  // Whatever is put in its way stops it.
  const float shelf = world.body(crate).position().y > gap / 2 ? 0.2f : gap - 0.3f;
  world.add_static({0, shelf}, Box{.size = {4, 0.02f}});
  world.run(30);
  CHECK(glm::length(world.body(crate).velocity()) < 5);
}

TEST_CASE("Velocity is kept relative to moving mouths") {
  for_seeds(20, [](Random& random) {
    RandomPortal world(random, 4, 0);
    world.portals.remove(world.id);
    const std::array drifts{random.point(3), random.point(3)};
    for (const std::size_t i : {0U, 1U}) {
      Mouth& mouth = i == 0 ? world.def.a : world.def.b;
      mouth.body = world.add_body(
          {.type = BodyType::kinematic, .position = mouth.position, .angle = mouth.angle, .velocity = drifts[i]},
          Box{.size = {1, 8}, .center = {-0.5f, 0}});
    }
    world.portals.add(world.def);
    const float speed = random.uniform(4, 10);
    const BodyId ball =
        world.add_body({.position = world.here({2, 0}), .velocity = drifts[0] + world.here({-speed, 0})}, Circle{0.4f});
    world.run(60);
    CHECK(world.body(ball).velocity() == near(drifts[1] + world.turn * world.here({-speed, 0}), 0.01));
    CHECK(world.body(ball).position() == near(drifts[1] + world.beyond({2 - speed, 0}), 0.02));
  });
}

TEST_CASE("A moving mouth swallows a sleeping body") {
  const float speed = GENERATE(2.f, 90.f);
  PortalWorld world({.gravity = {0, 0}});
  const BodyId wall =
      world.add_body({.type = BodyType::kinematic, .velocity = {speed, 0}}, Box{.size = {1, 8}, .center = {-0.5f, 0}});
  world.portals.add({.a = {{0, 0}, 0, wall}, .b = {{0, 50}, pi / 2}, .width = 2});
  const BodyId ball = world.add_body({.position = {3, 0}, .awake = false}, Circle{});
  CHECK(world.count_crossings(steps_in(6 / speed)) == 1);
  CHECK(world.body(ball).velocity() == near({0, speed}, 0.01));
}

TEST_CASE("A chain goes through whole, and is not torn or shaken") {
  for_seeds(20, [](Random& random) {
    RandomPortal world(random);
    const float speed = random.pick({2.f, 7.f, 15.f, 100.f});
    const int count = random.integer(2, 8);
    std::vector<BodyId> links;
    for (int i = 0; i < count; ++i) {
      const auto x = static_cast<float>(2 + i);
      links.push_back(world.add_body(
          {.position = world.here({x, 0}), .angle = world.def.a.angle, .velocity = world.here({-speed, 0})},
          Box{.size = {1.2f, 0.3f}}));
      if (i > 0)
        world.create_joint(links[links.size() - 2], links.back(), Revolute{.anchor = world.here({x - 0.5f, 0})});
    }
    const int steps = steps_in(static_cast<float>(4 + count) / speed);
    CHECK(world.count_crossings(steps) == count);
    Vec2 local{2 - speed * static_cast<float>(steps) * tick, 0};
    for (const BodyId link : links) {
      CHECK(world.body(link).position() == near(world.beyond(local), 0.02));
      local.x += 1;
    }
  });
}

TEST_CASE("A body that is knocked into a mouth within a step goes through") {
  const float wall_depth = GENERATE(0.f, 1.f);
  Random random(1);
  RandomPortal world(random, 4, wall_depth);
  const BodyId ball = world.add_ball(world.here({1.2f, 0}), 0.3f, {.restitution = 1});
  world.add_body({.position = world.here({1.81f, 0}), .velocity = world.here({-150, 0}), .bullet = true}, Circle{0.3f});
  world.run(6);
  CHECK(glm::dot(world.body(ball).position() - world.def.b.position, world.def.b.normal()) > 0);
  CHECK(world.body(ball).velocity() == near(world.turn * world.here({-150, 0}), 5));
}

TEST_CASE("An instant portal puts a body in front of the exit, and then waits for its cooldown") {
  PortalWorld world({.gravity = {0, 0}});
  world.add_static({-1, 0}, Box{.size = {2, 10}});
  world.add_static({20, 4}, Box{.size = {10, 2}}, {.restitution = 1});
  const float cooldown = GENERATE(0.f, 5.f);
  const float speed = GENERATE(3.f, 30.f);
  world.portals.add({.a = {{0, 0}, 0},
                     .b = {{20, 0}, pi / 2},
                     .width = 2,
                     .mode = PortalMode::instant,
                     .offset = 1.5f,
                     .cooldown = cooldown});
  const BodyId ball = world.add_body({.position = {2, 0.5f}, .velocity = {-speed, 0}}, Circle{0.25f});
  for (int i = 0; i < 60 && world.portals.crossings().empty(); ++i) world.step(tick);
  CHECK(world.body(ball).position() == near({20, 1.5f + speed * tick}, 0.001));
  CHECK(world.body(ball).velocity() == near({0, speed}, 0.001));
  CHECK(world.passages().empty());
  CHECK(world.count_crossings(120) == (cooldown == 0 ? 1 : 0));
}

TEST_CASE("An instant portal with no offset leaves jointed bodies whole and clear of the wall") {
  PortalWorld world;
  world.add_floor();
  world.portals.add({.a = {{0, 0}, pi / 2}, .b = {{10, 0}, pi / 2}, .width = 2, .mode = PortalMode::instant});
  const BodyId low = world.add_box({0, 3});
  const BodyId high = world.add_box({0, 4.5f});
  world.create_joint(low, high, Weld{.anchor = {0, 4}});
  CHECK(world.count_crossings(45) == 2);
  CHECK(world.body(high).position().y > 0.5f);
  CHECK(world.body(low).position() == near(world.body(high).position() + Vec2{0, 1.5f}, 0.01));
  CHECK(world.body(low).position().x == near(10, 0.01));
}
