// Nothing catches on the joins of level geometry, and real corners still stop things.

#include "support/fixture.hpp"

namespace ledge::test {
namespace {

enum class Floor { tiles, chain, boxes, bodies, outline };
constexpr std::array floors{Floor::tiles, Floor::chain, Floor::boxes, Floor::bodies, Floor::outline};

// A floor without friction from x = -5 to 75, whose top is the x axis of a frame turned by `angle`.
void add_jointed_floor(TestWorld& world, Floor kind, float angle = 0) {
  const BodyId ground = world.create_body({.type = BodyType::static_, .angle = angle});
  const ShapeDef ice{.friction = 0};
  std::vector<Vec2> line, teeth{{75, 0}, {-5, 0}};
  for (int x = -5; x <= 75; ++x) {
    line.emplace_back(x, 0);
    teeth.emplace_back(x, x % 2 == 0 ? -2 : -0.5f);
    const Box box{.center = {x + 0.5f, -0.5f}};
    if (kind == Floor::boxes) world.create_shape(ground, box, ice);
    if (kind == Floor::bodies) world.add_body({.type = BodyType::static_, .angle = angle}, box, ice);
  }
  if (kind == Floor::chain) world.create_shape(ground, Chain{line}, ice);
  if (kind == Floor::outline) world.create_shape(ground, Polygon{teeth}, ice);
  if (kind == Floor::tiles) {
    world.add_body({.type = BodyType::static_, .position = Rotation::of(angle) * Vec2{-5, -1}, .angle = angle},
                   Tiles{{std::string(80, '#')}}, ice);
  }
}

TEST_CASE("A body slides over a flat floor, however it was built and turned") {
  for_seeds(100, [](Random& random) {
    const Floor kind = random.pick(floors);
    const float angle = random.chance() ? 0 : random.angle(), speed = random.uniform(0.5f, 20),
                half = random.uniform(0.2f, 1);
    const Rotation turn = Rotation::of(angle);
    CAPTURE(kind, angle, speed);
    TestWorld world({.gravity = turn * Vec2{0, -10}});
    add_jointed_floor(world, kind, angle);
    const BodyDef def{.position = turn * Vec2{random.uniform(0, 1), half + random.pick({0.f, 0.5f, 3.f})},
                      .angle = angle,
                      .velocity = turn * Vec2{speed, 0},
                      .gravity_scale = random.pick({1.f, 4.f}),
                      .locks = {.rotation = true}};
    const Body body = world.body(world.add_body(def, random.upright_shape(half)));
    world.run(90);
    float bump = 0;
    world.run(90, [&] { bump = std::max(bump, std::abs((turn.inverse() * body.position()).y - half)); });
    CHECK(glm::length(body.velocity()) == near(speed, 0.01 * speed));
    CHECK(bump < 0.01f);
  });
}

TEST_CASE("A body that is pressed to a wall of tiles falls freely") {
  for_seeds(20, [](Random& random) {
    TestWorld world;
    Tiles wall;
    for (int row = 0; row < 60; ++row) wall.rows.emplace_back(random.integer(1, 3), '#');
    world.add_static({0, -55}, wall, {.friction = 0});
    const Body body =
        world.body(world.add_body({.position = {-0.7f, 0}, .locks = {.rotation = true}}, random.upright_shape(0.5f)));
    world.run(180, [&] { body.apply_force({40 * body.mass().mass, 0}); });
    CHECK(body.velocity().y == near(-30, 0.1));
  });
}

TEST_CASE("Casts and manifolds see a flat floor") {
  const Floor kind = GENERATE(from_range(floors));
  CAPTURE(kind);
  TestWorld world;
  add_jointed_floor(world, kind);
  std::vector<Proximity> found;
  for (int i = 0; i < 200; ++i) {
    const float x = 0.05f * static_cast<float>(i);
    CAPTURE(x);
    for (const Convex& piece : {Convex::of(Box{.center = {x, 0.5f}}), Convex::of(Circle{.center = {x, 0.5f}})}) {
      for (const float sideways : {0.f, 3.f}) {
        const std::optional<Hit> hit = world.cast_shape({piece.transformed({{0, 1}}), {sideways, -2}});
        REQUIRE(hit);
        REQUIRE(hit->normal == near({0, 1}, 1e-4));
      }
      const Convex resting = piece.transformed({{0, -0.003f}});
      REQUIRE(!world.cast_shape({resting, {5, 0}}));
      world.manifolds(resting, 0.1f, found);
      REQUIRE(!found.empty());
      for (const Proximity& proximity : found) REQUIRE(proximity.manifold.normal == near({0, -1}, 1e-4));
    }
    REQUIRE(world.cast_ray({{x, 1}, {x, -1}}).value().normal == near({0, 1}, 1e-4));
  }
}

TEST_CASE("A low step still stops a box, and a join becomes a corner when its neighbour goes") {
  TestWorld world;
  const ShapeDef ice{.friction = 0};
  world.add_floor(ice);
  const BodyId approach = world.add_static({0, 0.025f}, Box{.size = {10, 0.05f}}, ice);
  world.add_static({10, 0.025f}, Box{.size = {10, 0.05f}}, ice);
  const Body crate =
      world.body(world.add_body({.position = {0, 0.55f}, .velocity = {3, 0}, .locks = {.rotation = true}}, Box{}));
  const bool removed = GENERATE(false, true);
  world.run(10);
  if (removed) world.destroy(approach);
  world.run(170);
  CHECK(crate.position().x == near(removed ? 4.5 : 9, 0.02));
}

TEST_CASE("A chain is solid from both sides, and holds a body in a sharp valley") {
  const float side = GENERATE(1.f, -1.f);
  TestWorld world({.gravity = {0, -10 * side}});
  world.add_static({0, 0}, Chain{{{-2, 6 * side}, {0, 0}, {2, 6 * side}}});
  const Body ball = world.body(world.add_ball({0.3f, 5 * side}));
  world.run(240);
  CHECK(ball.position() == near({0, side * 0.5f * std::sqrt(10.f)}, 0.03));
}

TEST_CASE("Editing a tile holds at once, and wakes what lay on it") {
  TestWorld world;
  const Shape map = world.shape(world.shape_of(world.add_static({0, 0}, Tiles{{"#####", "", "#####"}})));
  const Body ball = world.body(world.add_ball({2.5f, 3.3f}, 0.3f));
  world.run(90);
  REQUIRE(!ball.is_awake());
  map.set_tile(2, 0, false);
  CHECK(!map.tile(2, 0));
  CHECK(map.tile(1, 0));
  CHECK(world.cast_ray({{2.5f, 2.9f}, {2.5f, 0}}, {.dynamics = false}).value().point == near({2.5f, 1}, 1e-4));
  world.run(90);
  CHECK(ball.position() == near({2.5f, 1.3f}, 0.01));
  map.set_tile(2, 0, true);
  CHECK(world.cast_ray({{2.5f, 5}, {2.5f, 0}}).value().point == near({2.5f, 3}, 1e-4));
}

TEST_CASE("A ball falls into a cup that was given as one outline") {
  for_seeds(20, [](Random& random) {
    const float half = random.uniform(0.5f, 2), rim = half + 0.5f, depth = random.uniform(1, 3);
    Polygon cup{
        {{-rim, 0}, {rim, 0}, {rim, depth}, {half, depth}, {half, 0.5f}, {-half, 0.5f}, {-half, depth}, {-rim, depth}}};
    if (random.chance()) std::ranges::reverse(cup.points);
    TestWorld world;
    world.add_floor();
    world.add_body({.type = random.pick({BodyType::static_, BodyType::dynamic})}, cup);
    const Body ball = world.body(world.add_ball({0, 5}, 0.3f));
    world.run(180);
    CHECK(ball.position().y == near(0.8, 0.02));
  });
}

}  // namespace
}  // namespace ledge::test
