// What is stacked bears its load, and impacts bounce as their restitution says.
#include "rigid_scenes.hpp"

namespace ledge::test {
namespace {

constexpr ShapeDef elastic{.friction = 0, .restitution = 1};

TEST_CASE("A heavy block lands on light crates, and neither bounces, sinks nor shoots them out") {
  for_seeds(12, [](Random& random) {
    TestWorld world;
    world.add_floor();
    const int rows = 1 + static_cast<int>(random.uniform(0, 2.99f));
    std::vector<BodyId> crates;
    for (int row = 0; row < rows; ++row) {
      for (int i = 0; i < rows - row; ++i)
        crates.push_back(world.add_box({1.05f * (i - 0.5f * (rows - row - 1)), row + 0.5f}));
    }
    const float rest = static_cast<float>(rows) + 0.5f;
    const BodyId block = world.add_box({random.uniform(-0.2f, 0.2f), rest + random.uniform(0.2f, 3)}, {2, 1},
                                       {.density = random.uniform(5, 500)});
    bool landed = false;
    world.run(120, [&] {
      const float height = world.body(block).position().y - rest;
      REQUIRE(height < (landed ? 0.01f : 4));
      landed = landed || height < 0;
    });
    CHECK(world.body(block).position().y == near(rest, 0.005));
    CHECK(world.body(crates.back()).position() == near({0, rest - 1}, 0.02));
  });
}

TEST_CASE("A stack without restitution lands dead") {
  const int count = GENERATE(2, 5, 20);
  TestWorld world;
  world.add_floor();
  BodyId top;
  for (int i = 0; i < count; ++i) top = world.add_body({.position = {0, i + 1}, .velocity = {0, -8}}, Box{});
  world.run(60, [&] { REQUIRE(world.body(top).velocity().y < 0.1f); });
}

TEST_CASE("A row that is stopped by hand just after a blow stays stopped") {
  for_seeds(16, [](Random& random) {
    TestWorld world({.gravity = {0, 0}});
    world.add_static({6.5f, 0}, Box{});
    std::vector<BodyId> row;
    for (int i = 0; i < 6; ++i)
      row.push_back(world.add_box({i + 0.5f, 0}, {1, 1}, {.density = i % 2 == 0 ? 5.f : 1.f}));
    const Body ram = world.body(world.add_body(
        {.type = BodyType::kinematic, .position = {random.uniform(-1.4f, -0.6f), 0}, .velocity = {6, 0}}, Box{}));
    while (ram.position().x < -0.52f) world.run(1);
    ram.set_position({-3, 0});
    ram.set_velocity({0, 0});
    for (const BodyId crate : row) world.body(crate).set_velocity({0, 0});
    world.run(20, [&] { REQUIRE(top_speed_of(world, row) < 0.5f); });
  });
}

TEST_CASE("A tall column that is a little out of line stands, whatever the size of its cubes") {
  const float size = GENERATE(0.2f, 1.f, 4.f);
  TestWorld world({.sleep = false});
  world.add_floor();
  Random random(3);
  BodyId top;
  for (int i = 0; i < 30; ++i) top = world.add_box(size * Vec2{random.uniform(-0.02f, 0.02f), i + 0.5f}, {size, size});
  const Vec2 place = world.body(top).position();
  world.run(600, [&] { REQUIRE(world.body(top).position() == near(place, 0.01)); });
}

TEST_CASE("A house of cards stands") {
  TestWorld world({.sleep = false});
  world.add_floor({.friction = 0.9f});
  const ShapeDef card{.friction = 0.9f};
  constexpr float lean = 0.35f, thickness = 0.02f;
  const Vec2 way = polar(1, pi / 2 - lean);
  const float half = way.x + thickness * way.y, height = way.y + thickness * way.x, pitch = 2 * half + 0.1f;
  std::vector<BodyId> cards;
  for (int row = 0; row < 4; ++row) {
    const float base = static_cast<float>(row) * (height + thickness);
    for (int i = 0; i < 4 - row; ++i) {
      const float x = (static_cast<float>(i) + 0.5f * static_cast<float>(row)) * pitch;
      for (const float side : {-1.f, 1.f})
        cards.push_back(
            world.add_body({.position = {x + 0.5f * side * half, base + 0.5f * height}, .angle = side * lean},
                           Box{.size = {thickness, 1}}, card));
    }
    if (row < 3) {
      const float span = static_cast<float>(3 - row) * pitch;
      cards.push_back(world.add_box({1.5f * pitch, base + height + 0.5f * thickness}, {span + 0.2f, thickness}, card));
    }
  }
  const Vec2 top = world.body(cards.back()).position();
  world.run(600);
  CHECK(world.body(cards.back()).position() == near(top, 0.03));
}

TEST_CASE("A heavy load stays up on a crate that only an image supports") {
  TestWorld world;
  world.add_static({50, -1}, Box{.size = {10, 2}});
  const BodyId crate = world.add_box({0, 0.5f});
  world.create_image(crate, {.from = {}, .to = {.pose = {{50, 0}, 0}}});
  const BodyId load = world.add_box({0, 1.5f}, {1, 1}, {.density = 500});
  world.run(120, [&] { REQUIRE(world.body(load).position() == near({0, 1.5}, 0.01)); });
}

TEST_CASE("In a Newton's cradle, as many balls leave as arrive") {
  const int lifted = GENERATE(1, 2);
  const float angle = GENERATE(0.15f, 0.8f);
  CAPTURE(lifted, angle);
  TestWorld world;
  std::vector<BodyId> balls;
  for (int i = 0; i < 5; ++i) {
    const Vec2 hook{0.501f * i, 0}, at = hook + polar(2, -pi / 2 - (i < lifted ? angle : 0));
    balls.push_back(world.add_ball(at, 0.25f, elastic));
    world.create_joint({}, balls.back(), DistanceJoint{.anchor = hook, .anchor_b = at});
  }
  const float swing = -world.body(balls[0]).position().x;
  std::array<float, 5> furthest{};
  world.run(110, [&] {
    for (int i = 0; i < 5; ++i) furthest[i] = std::max(furthest[i], world.body(balls[i]).position().x - 0.501f * i);
  });
  for (int i = 0; i < 5; ++i) CHECK(furthest[i] / swing == near(i >= 5 - lifted ? 1 : 0, 0.08));
}

TEST_CASE("A break at billiards keeps its energy, its momentum and its symmetry") {
  TestWorld world({.gravity = {0, 0}});
  std::vector<BodyId> balls{world.add_body({.position = {-2, 0}, .velocity = {8, 0}}, Circle{0.25f}, elastic)};
  for (int row = 0; row < 5; ++row) {
    for (int i = 0; i <= row; ++i)
      balls.push_back(world.add_ball({0.4331f * row, 0.5001f * (i - 0.5f * row)}, 0.25f, elastic));
  }
  const float energy = kinetic_energy(world, balls);
  int begun = 0;
  world.run(40, [&] { begun += static_cast<int>(world.events().contact_begin.size()); });
  Vec2 momentum{0, 0};
  for (const BodyId ball : balls) momentum += world.body(ball).velocity();
  CHECK(momentum == near({8, 0}, 0.001));
  CHECK(kinetic_energy(world, balls) / energy == near(0.995, 0.006));
  const Vec2 corner = world.body(balls[11]).velocity();
  CHECK(glm::length(corner) > 2);
  CHECK(world.body(balls[15]).velocity() == near({corner.x, -corner.y}, 0.02));
  CHECK(begun >= 15);
}

TEST_CASE("Elastic bodies of any shape and mass never gain energy") {
  for_seeds(6, [](Random& random) {
    TestWorld world({.gravity = {0, 0}});
    world.add_static({0, 0}, Chain{{{-4, -4}, {4, -4}, {4, 4}, {-4, 4}}, true});
    std::vector<BodyId> bodies;
    for (int i = 0; i < 16; ++i) {
      bodies.push_back(world.add_body(
          {.position = {1.8f * (i % 4) - 2.7f, 0.45f * (i - i % 4) - 2.7f}, .velocity = random.point(4)},
          random.loose_shape(0.7f), {.density = random.uniform(1, 10), .friction = 0, .restitution = 1}));
    }
    const float energy = kinetic_energy(world, bodies);
    world.run(600, [&] { REQUIRE(kinetic_energy(world, bodies) < 1.01f * energy); });
    CHECK(kinetic_energy(world, bodies) > 0.6f * energy);
  });
}

TEST_CASE("A ball bounces as high off a light crate on the floor as off the floor") {
  TestWorld world;
  world.add_floor();
  world.add_box({0, 0.5f}, {1, 1}, {.density = 0.5f});
  const BodyId ball = world.add_ball({0, 4.5f}, 0.5f, {.restitution = 0.8f});
  world.run(60);
  float peak = 0;
  world.run(60, [&] { peak = std::max(peak, world.body(ball).position().y - 1.5f); });
  CHECK(peak == near(0.64 * 3, 0.15));
}

TEST_CASE("A slow impact bounces without gravity, unless the game sets a bounce_speed, and is no hit") {
  const bool set = GENERATE(false, true);
  TestWorld world({.gravity = {0, 0}, .bounce_speed = set ? std::optional(1.f) : std::nullopt});
  world.add_floor({.reports = {.hit = true}});
  const BodyId ball = world.add_body({.position = {0, 0.6f}, .velocity = {0, -0.2f}}, Circle{}, elastic);
  world.run(45, [&] { REQUIRE(world.events().contact_hit.empty()); });
  CHECK(world.body(ball).velocity().y == near(set ? 0 : 0.2, 0.005));
}

TEST_CASE("Sleep takes nothing that drifts, rolls, swings or is driven, however slowly") {
  TestWorld world;
  world.add_floor();
  const BodyId drifter = world.add_body({.position = {0, 20}, .velocity = {0.005f, 0}, .gravity_scale = 0}, Box{});
  const BodyId roller =
      world.add_body({.position = {5, 0.5f}, .velocity = {0.02f, 0}, .angular_velocity = -0.04f}, Circle{});
  const BodyId swing = world.add_ball({10.05f, 5});
  world.create_joint({}, swing, Revolute{.anchor = {10, 25}});
  const BodyId lift = world.add_box({20, 5}, {3, 0.5f});
  world.create_joint({}, lift, Prismatic{.anchor = {20, 5}, .axis = {0, 1}, .motor = {0.0005f, 1000}});
  world.add_box({20, 5.75f});
  const BodyId stalled = world.add_box({30, 5});
  world.create_joint({}, stalled, Prismatic{.anchor = {30, 5}, .limits = {0, 0.1f}, .motor = {1, 100}});
  const BodyId damped =
      world.add_body({.position = {40, 20}, .velocity = {1, 0}, .linear_damping = 3, .gravity_scale = 0}, Box{});
  world.run(900);
  for (const BodyId body : {drifter, roller, swing, lift}) CHECK(world.body(body).is_awake());
  for (const BodyId body : {stalled, damped}) CHECK_FALSE(world.body(body).is_awake());
}

TEST_CASE("Far from the origin, slow motion is kept and a stack still comes to rest") {
  const Vec2 far{20000, -15000};
  TestWorld world;
  world.add_static(far - Vec2{0, 1}, Box{.size = {20, 2}});
  const BodyId drifter =
      world.add_body({.position = far + Vec2{0, 20}, .velocity = {0.02f, 0}, .gravity_scale = 0}, Box{});
  BodyId top;
  for (int i = 0; i < 5; ++i) top = world.add_box(far + Vec2{0, 0.4f + 0.75f * i}, {0.7f, 0.7f});
  world.run(300);
  CHECK(world.body(drifter).position().x - far.x == near(0.1, 0.002));
  CHECK(world.body(top).position() - far == near({0, 3.15}, 0.01));
  CHECK_FALSE(world.body(top).is_awake());
}

}  // namespace
}  // namespace ledge::test
