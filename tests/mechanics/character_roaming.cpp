// Characters under random input in random levels: what must hold wherever they go.
#include "portal_rig.hpp"

using namespace ledge;
using namespace ledge::test;

namespace {

// How deep a body is in the solid level, as it sees it.
float depth_in_level(const TestWorld& world, BodyId body) {
  std::vector<Convex> pieces;
  std::vector<Proximity> nearby;
  world.shape(world.shape_of(body)).pieces(pieces);
  world.manifolds(pieces.at(0), 0, nearby, {.as = world.shape_of(body), .dynamics = false});
  float deepest = 0;
  for (const Proximity& near : nearby) deepest = std::max(deepest, -near.manifold.separation());
  return deepest;
}

// Ground of slopes up to 0.6 rad and steps up to 0.25, between two walls.
void add_rough_ground(TestWorld& world, Random& random) {
  std::vector<Vec2> points{{-15, 20}, {-15, 0}, {-12, 0}};
  while (points.back().x < 15) {
    const float run = random.uniform(0.9f, 2.5f);
    if (random.chance(0.3f)) {
      points.push_back(points.back() + Vec2{0.9f, 0});
      const float rise = random.uniform(0.03f, 0.25f);
      points.push_back(points.back() + Vec2{0, rise * random.sign()});
      points.push_back(points.back() + Vec2{run, 0});
    } else {
      points.push_back(points.back() + polar(run, random.uniform(-0.6f, 0.6f)));
    }
  }
  const float end = points.back().x;
  points.emplace_back(end, 20);
  if (random.chance()) {
    world.add_static({0, 0}, Chain{points});
  } else {
    points.insert(points.end(), {{end + 1, 20}, {end + 1, -20}, {-16, -20}, {-16, 20}});
    world.add_static({0, 0}, Polygon{points});
  }
}

}  // namespace

TEST_CASE("A character crosses rough ground without leaving it, sinking in or getting stuck") {
  for_seeds(40, [](Random& random) {
    HeroWorld world;
    add_rough_ground(world, random);
    const float speed = random.uniform(2, 10);
    const float dt = random.pick({1 / 30.f, 1 / 60.f, 1 / 144.f});
    const bool round = random.chance();
    CAPTURE(speed, dt, round);
    world.spawn(round, {-13, 0}, {.speed = speed});
    world.run(3, dt);
    int in_air = 0;
    float deepest = 0;
    float fastest = 0;
    const auto walk = [&](float input, float seconds) {
      world.move(input);
      for (int i = steps_in(seconds, dt); i > 0; --i) {
        world.step(dt);
        in_air += world.state().grounded ? 0 : 1;
        deepest = std::max(deepest, depth_in_level(world, world.hero));
        fastest = std::max(fastest, glm::length(world.velocity()));
      }
    };
    walk(1, 38 / speed);
    CHECK(world.feet().x > 14);
    for (int i = 0; i < 20; ++i) {
      const float input = random.pick({-1.f, -1.f, -0.3f, 0.f, 1.f});
      walk(input, random.uniform(0.05f, 0.6f));
    }
    CHECK(in_air == 0);
    // A wall is foreseen at the speed that the step starts with, so speeding up can take it a little way in.
    CHECK(deepest < 0.012f + speed / CharacterDef{}.acceleration_time * dt * dt / 2);
    CHECK(fastest < 1.3f * speed);
  });
}

TEST_CASE("A character and crates stay in a room whose portal is moved at random") {
  for_seeds(16, [](Random& random) {
    HeroWorld world;
    std::vector<std::string> rows(14, "##..........##");
    rows[0] = rows[1] = rows[12] = rows[13] = std::string(14, '#');
    world.add_static({-7, -7}, Tiles{rows});
    const float width = random.uniform(2, 3);
    const auto on_wall = [&](int wall) {
      const float angle = static_cast<float>(wall) * pi / 2;
      const float along = random.uniform(-1, 1) * (5 - width / 2);
      return Mouth{Rotation::of(angle) * Vec2{-5, random.chance(0.3f) ? glm::sign(along) * (5 - width / 2) : along},
                   angle};
    };
    std::array walls{0, 1};
    const PortalId portal = world.portals.add({.a = on_wall(0), .b = on_wall(1), .width = width});
    world.spawn(random.chance());
    std::vector<BodyId> bodies{world.hero};
    for (const float x : {-4.f, -2.f, 2.f, 4.f})
      bodies.push_back(world.add_body({.position = {x, 0}}, random.loose_shape(0.6f)));
    bodies.push_back(world.add_body({.position = {0, 3}},
                                    Polygon{{{0, 0}, {1.5f, 0}, {1.5f, 0.3f}, {0.3f, 0.3f}, {0.3f, 1}, {0, 1}}}));
    float farthest = 0;
    for (int turn = 0; turn < 60; ++turn) {
      world.move(static_cast<float>(random.integer(-1, 1)));
      if (random.chance()) world.jump();
      if (random.chance(0.2f)) {
        const auto end = static_cast<std::size_t>(random.integer(0, 1));
        walls[end] = (walls[1 - end] + random.integer(1, 3)) % 4;
        world.portals.place(portal, static_cast<PortalEnd>(end), on_wall(walls[end]));
      }
      world.run(20, [&] {
        for (const BodyId body : bodies) {
          const Vec2 center = glm::abs(world.body(body).center());
          farthest = std::max({farthest, center.x, center.y});
        }
      });
    }
    CHECK(farthest < 5.02f);
    world.portals.remove(portal);
    world.move(0);
    world.run(300);
    CHECK(world.body(world.hero).angle() == near(0, 1e-4));
    CHECK(world.state().grounded);
    for (const BodyId body : bodies) CHECK(depth_in_level(world, body) < 0.01f);
  });
}
