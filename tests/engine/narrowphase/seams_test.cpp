// Nothing catches on the internal edges of level geometry, and real corners still stop things.

#include "support/fixture.hpp"

namespace ledge::test {
namespace {

enum class Floor { tiles, chain, boxes, bodies, outline, hooked, filtered, lifts };
constexpr std::array floors{Floor::tiles,   Floor::chain,  Floor::boxes,    Floor::bodies,
                            Floor::outline, Floor::hooked, Floor::filtered, Floor::lifts};

// A floor without friction from x = -5 to 75, whose top is the x axis of a frame turned by `angle`. At least thirty
// pieces lie along that top.
void add_cut_floor(TestWorld& world, Floor kind, float angle = 0) {
  const BodyId ground = world.create_body({.type = BodyType::static_, .angle = angle});
  const ShapeDef ice{.friction = 0};
  std::vector<Vec2> line, comb;
  for (int x = -5; x <= 75; ++x) {
    const bool odd = x % 2 != 0;
    line.emplace_back(x, 0);
    // Straight points are dropped from an outline, so its top has dents, too slight to feel, that it must be cut at.
    comb.emplace_back(x, odd ? -4e-5f : 0);
    const Box box{.center = {x + 0.5f, -0.5f}};
    const BodyType type = kind == Floor::lifts && odd ? BodyType::kinematic : BodyType::static_;
    if (kind == Floor::boxes) world.create_shape(ground, box, ice);
    if (kind == Floor::hooked) world.create_shape(ground, box, {.friction = 0, .pre_solve = true});
    if (kind == Floor::filtered)
      world.create_shape(ground, box, {.friction = 0, .filter = {.category = odd ? 1u : 2u}});
    if (kind == Floor::bodies || kind == Floor::lifts) world.add_body({.type = type, .angle = angle}, box, ice);
    if (kind == Floor::tiles) {  // A map joins the tiles of a row, so each tile is a map of its own.
      world.add_body({.type = BodyType::static_, .position = Rotation::of(angle) * Vec2{x, -2}, .angle = angle},
                     Tiles{{"#", "#"}}, ice);
    }
  }
  comb.insert(comb.end(), {{75, -2}, {-5, -2}});
  if (kind == Floor::chain) world.create_shape(ground, Chain{line}, ice);
  if (kind == Floor::outline) world.create_shape(ground, Polygon{comb}, ice);
  REQUIRE(world.stats().pieces >= 30);
}

TEST_CASE("A body slides over a flat floor, however it was built and turned") {
  for_seeds(160, [](Random& random) {
    const Floor kind = random.pick(floors);
    const float angle = random.chance() ? 0 : random.angle(), speed = random.uniform(0.5f, 20),
                half = random.uniform(0.2f, 1);
    const Rotation turn = Rotation::of(angle);
    CAPTURE(kind, angle, speed);
    TestWorld world({.gravity = turn * Vec2{0, -10}});
    add_cut_floor(world, kind, angle);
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
  add_cut_floor(world, kind);
  const double lean = kind == Floor::outline ? 0.0021 : 1e-4;  // The dents' corners are real, and so have some leeway.
  std::vector<Proximity> found;
  for (int i = 0; i < 200; ++i) {
    const float x = 0.05f * static_cast<float>(i);
    CAPTURE(x);
    for (const Convex& piece : {Convex::of(Box{.center = {x, 0.5f}}), Convex::of(Circle{.center = {x, 0.5f}})}) {
      for (const float sideways : {0.f, 3.f}) {
        const std::optional<Hit> hit = world.cast_shape({piece.transformed({{0, 1}}), {sideways, -2}});
        REQUIRE(hit);
        REQUIRE(hit->normal == near({0, 1}, lean));
      }
      const Convex resting = piece.transformed({{0, -0.003f}});
      REQUIRE(!world.cast_shape({resting, {5, 0}}));
      world.manifolds(resting, 0.1f, found);
      REQUIRE(!found.empty());
      for (const Proximity& proximity : found) REQUIRE(proximity.manifold.normal == near({0, -1}, lean));
    }
    REQUIRE(world.cast_ray({{x, 1}, {x, -1}}).value().normal == near({0, 1}, lean));
  }
}

TEST_CASE("A low step still stops a box, and an internal edge becomes a corner when its neighbour goes") {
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

TEST_CASE("A neighbour hides nothing from a body that passes through it") {
  const bool by_hook = GENERATE(false, true);
  TestWorld world;
  const ShapeDef ice{.friction = 0};
  for (int x = 0; x < 8; ++x) world.add_static({x, -0.5f}, Box{}, ice);
  // A door stands on the floor, with a wall right behind it.
  const ShapeId door = world.shape_of(world.add_static({4, 1}, Box{.size = {3, 2}}, {.filter = {.category = 2}}));
  world.add_static({6, 1}, Box{.size = {1, 2}});
  world.on_pre_solve([&](Contact& contact) {
    if (contact.shape_a() == door || contact.shape_b() == door) contact.disable();
  });
  world.on_accept_hit([&](const PendingHit& hit) { return hit.obstacle != door; });
  const BodyId id = world.add_body({.position = {1, 0.25f}, .velocity = {4, 0}}, Box{.size = {0.5f, 0.5f}},
                                   {.friction = 0, .filter = {.mask = by_hook ? 3u : 1u}, .pre_solve = by_hook});
  const std::optional<Hit> hit =
      world.cast_shape({Convex::of(Circle{0.2f, {4, 1}}), {3, 0}}, {.as = world.shape_of(id)});
  CHECK(hit.value().point == near({5.5f, 1}, 0.005));
  world.run(120);
  CHECK(world.body(id).position() == near({5.25f, 0.25f}, 0.01));
}

TEST_CASE("A box that slides on the floor clears a crack") {
  for_seeds(20, [](Random& random) {
    TestWorld world({.gravity = {0, -30}});
    const BodyType type = random.pick({BodyType::static_, BodyType::kinematic});
    const float crack = random.uniform(0.01f, 0.2f), speed = random.uniform(1, 8);
    for (int i = 0; i < 12; ++i)
      world.add_body({.type = type, .position = {static_cast<float>(i) * (2 + crack), -0.5f}}, Box{.size = {2, 1}});
    const Body box =
        world.body(world.add_body({.position = {0, 0.5f}, .velocity = {speed, 0}}, Box{}, {.friction = 0}));
    world.run(120);
    CHECK(box.velocity() == near({speed, 0}, 0.02));
  });
}

TEST_CASE("What fits exactly passes through a shaft or a tunnel") {
  for_seeds(40, [](Random& random) {
    const float size = random.pick({0.25f, 1.f, 2.f});
    const bool tunnel = random.chance();
    const Geometry shape = random.pick<Geometry>({Box{.size = {size, size}}, Circle{.radius = size / 2}});
    TestWorld world;
    const Tiles map{
        tunnel ? std::vector<std::string>{"..####", "..####", "", "########"} : std::vector<std::string>(4, "## ##"),
        size};
    world.add_static({0, 0}, map, {.friction = tunnel ? 0 : 0.6f});
    const Vec2 start = size * (tunnel ? Vec2{0.5f, 1.5f} : Vec2{2.5f, 4.5f + random.uniform(0, 2)});
    const Vec2 velocity{tunnel ? size * random.uniform(3, 7) : 0, 0};
    CHECK(!world.cast_shape({Convex::of(Box{{size, size}, start}), tunnel ? Vec2{7 * size, 0} : Vec2{0, -9 * size}}));
    const Body body = world.body(
        world.add_body({.position = start, .velocity = velocity, .locks = {.rotation = random.chance()}}, shape));
    world.run(tunnel ? 55 : 120);
    CHECK(body.velocity() == near(tunnel ? velocity : Vec2{0, -20}, 0.1));
  });
}

TEST_CASE("A near miss of a dynamic body is a miss") {
  for_seeds(200, [](Random& random) {
    TestWorld world({.gravity = {0, 0}});
    const float radius = random.uniform(0.1f, 0.5f);
    const Geometry still = random.pick<Geometry>({Box{}, Circle{}});
    const Geometry flying = random.pick<Geometry>({Box{.size = Vec2(2 * radius)}, Circle{.radius = radius}});
    world.add_body({.position = {-0.5f, 0}}, still);
    const Vec2 velocity{0, -random.uniform(1, 30)};
    const Body body = world.body(world.add_body(
        {.position = {radius + random.uniform(0.006f, 0.02f), random.uniform(1.2f, 2)}, .velocity = velocity}, flying));
    world.run(150);
    CHECK(body.velocity() == velocity);
  });
}

TEST_CASE("A buried body comes out at the nearest surface, or stays where it is") {
  for_seeds(24, [](Random& random) {
    TestWorld world;
    const int kind = random.integer(0, 2);
    if (kind == 0) world.add_static({0, -60}, Tiles{std::vector<std::string>(60, std::string(60, '#'))});
    if (kind == 1)
      world.add_static({0, 0}, Polygon{{{0, 0}, {0, -60}, {20, -55}, {40, -60}, {50, -55}, {60, -60}, {60, 0}}});
    for (int i = 0; i < 400 && kind == 2; ++i)
      world.add_static({1.5f + 3 * (i % 20), -1.5f - 3 * (i / 20 % 20)}, Box{.size = {3, 3}});
    const Vec2 start = random.pick({Vec2{30.3f, -0.6f}, Vec2{30.3f, -4.4f}, Vec2{2.2f, -9}, Vec2{30.3f, -25}});
    CAPTURE(kind, start);
    const Body body =
        world.body(world.add_body({.position = start, .locks = {.rotation = true}}, random.upright_shape(0.2f)));
    if (start.x < 3) {
      for (int step = 0; step < 60 && body.position().x > 0; ++step) world.step(tick);
      CHECK(body.position() == near({0, -9}, 0.3));
    } else {
      world.run(130);
      CHECK(body.position() == near(start.y < -20 ? start : Vec2{start.x, 0.2f}, 0.02));
    }
  });
}

TEST_CASE("A spike comes out of a thin floor on its own side, hooked or not") {
  TestWorld world;
  world.add_static({0, 0}, Segment{{-5, 0}, {5, 0}});
  const BodyId spike = world.add_body({.velocity = {0, -12}}, Polygon{{{-0.3f, 0.2f}, {0, -0.3f}, {0.3f, 0.2f}}},
                                      {.pre_solve = GENERATE(false, true)});
  world.run(300);
  CHECK(world.body(spike).bounds().lower.y == near(0, 0.01));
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
