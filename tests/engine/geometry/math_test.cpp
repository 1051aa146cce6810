// Angles, transforms and mass.

#include "support/fixture.hpp"

namespace ledge::test {
namespace {

TEST_CASE("Ledge's own trigonometry agrees with the standard library's") {
  Random random(1);
  for (int i = 0; i < 5000; ++i) {
    const float angle = random.uniform(-20, 20);
    CAPTURE(angle);
    REQUIRE(polar(1, angle) == near({std::cos(angle), std::sin(angle)}, 3e-6));
    REQUIRE(std::abs(wrap_angle(angle)) <= pi);
    REQUIRE(polar(1, wrap_angle(angle)) == near(polar(1, angle), 5e-6));
    const Vec2 direction = random.point(100);
    REQUIRE(angle_of(direction) == near(std::atan2(direction.y, direction.x), 2e-6));
  }
  CHECK(polar(1, 0) == Vec2{1, 0});
  CHECK(angle_of({0, 0}) == 0);
  for (const float huge : {1e6f, -1e12f, unlimited}) {
    CHECK(std::abs(wrap_angle(huge)) <= pi);
    CHECK(glm::length(polar(1, huge)) == near(1, 1e-5));
  }
}

TEST_CASE("Transforms compose and invert") {
  const Transform first = Pose{{1, 2}, 0.7f}.transform(), second = Pose{{-3, 5}, -2}.transform();
  const Vec2 point{4, -1};
  CHECK((second * first) * point == near(second * (first * point), 1e-5));
  CHECK(first.inverse() * (first * point) == near(point, 1e-5));
}

TEST_CASE("A body's mass, centre and inertia are those of its shape's area") {
  const auto geometry =
      GENERATE(as<Geometry>(), Circle{0.7f, {1, 0.5f}}, Capsule{{-1, 0}, {0.5f, 1}, 0.4f}, Box{{2, 1}, {0.5f, 0}, 0.4f},
               Box{.size = {2, 1}, .radius = 0.4f}, Polygon{{{0, 0}, {2, 0}, {0, 1}}, 0.3f},
               Polygon{{{-1, 0}, {1, 0}, {1, 2}, {0, 0.5f}, {-1, 1}}}, Tiles{{"#.", "##"}, 0.9f});
  CAPTURE(geometry.index());
  TestWorld world;
  const BodyId body = world.add_body({}, geometry, {.density = 3});
  std::vector<Convex> pieces;
  world.shape(world.shape_of(body)).pieces(pieces);

  // Sums over a grid that is turned, so that no side runs along it.
  constexpr float cell = 0.02f;
  const Mass mass = world.body(body).mass();
  double sum = 0, inertia = 0;
  glm::dvec2 moment{0, 0};
  for (int i = 0; i < 250 * 250; ++i) {
    const Vec2 point = Rotation{0.96f, 0.28f} * (cell * Vec2{i % 250 - 110, i / 250 - 125});
    if (std::ranges::none_of(pieces, [&](const Convex& piece) { return piece.contains(point); })) continue;
    sum += 3 * cell * cell;
    moment += 3 * cell * cell * point;
    inertia += 3 * cell * cell * glm::dot(point - mass.center, point - mass.center);
  }
  CHECK(mass.mass / sum == near(1, 0.01));
  CHECK(mass.center == near(Vec2(moment / sum), 0.01));
  CHECK(mass.inertia / inertia == near(1, 0.02));
}

TEST_CASE("Sensors and lines add no mass, and a body without any has a mass of 1") {
  TestWorld world;
  const BodyId body = world.add_body({}, Segment{});
  world.create_shape(body, Box{.size = {5, 5}}, {.sensor = true});
  CHECK(world.body(body).mass().mass == 1);
  const ShapeId box = world.create_shape(body, Box{.size = {2, 2}});
  CHECK(world.body(body).mass().mass == near(4, 1e-5));
  world.shape(box).set_density(2);
  CHECK(world.body(body).mass().mass == near(8, 1e-5));
  world.body(body).set_mass({.mass = 3, .inertia = 1});
  world.create_shape(body, Box{.size = {2, 2}});
  CHECK(world.body(body).mass().mass == 3);
  world.body(body).reset_mass();
  CHECK(world.body(body).mass().mass == near(12, 1e-5));
  world.body(body).set_type(BodyType::kinematic);
  CHECK(world.body(body).mass().mass == 0);
}

}  // namespace
}  // namespace ledge::test
