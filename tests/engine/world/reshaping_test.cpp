// Outlines with holes, geometry that changes in place, and sensors that see sensors.
#include "support/fixture.hpp"

namespace ledge::test {
namespace {

std::vector<Vec2> star(Random& random, Vec2 center, float least, float most) {
  std::vector<Vec2> points;
  const float turn = random.sign() * 2 * pi;
  for (int count = random.integer(8, 20), i = 0; i < count; ++i) {
    points.push_back(center +
                     polar(random.uniform(least, most), turn * static_cast<float>(i) / static_cast<float>(count)));
  }
  return points;
}

float area_of(const std::vector<Vec2>& points) {
  float twice = 0;
  for (std::size_t i = 0; i < points.size(); ++i) twice += cross(points[i], points[(i + 1) % points.size()]);
  return std::abs(twice) / 2;
}

TEST_CASE("Holes are left empty, and have no mass") {
  for_seeds(100, [](Random& random) {
    TestWorld world;
    Polygon polygon{star(random, {0, 0}, 7, 12)};
    float area = area_of(polygon.points);
    std::vector<Vec2> centers;
    for (int i = 0; i < 9; ++i) {
      const Vec2 center = 3.f * Vec2{i % 3 - 1, i / 3 - 1};
      if (random.chance()) continue;
      centers.push_back(center);
      polygon.holes.push_back(
          random.chance() ? star(random, center, 0.3f, 1.4f)
                          : std::vector{center - 1.f, center + Vec2{1, -1}, center + 1.f, center + Vec2{-1, 1}});
      area -= area_of(polygon.holes.back());
    }
    CHECK(world.body(world.add_body({}, polygon)).mass().mass == near(area, 1e-2));
    std::vector<ShapeId> found;
    for (const Vec2 center : centers) {
      world.overlap_point(center, found);
      CHECK(found.empty());
    }
  });
}

TEST_CASE("A hole that is not clear inside the filled part is refused") {
  const auto square = [](float low, float high) {
    return std::vector<Vec2>{{low, low}, {high, low}, {high, high}, {low, high}};
  };
  using Holes = std::vector<std::vector<Vec2>>;
  TestWorld world;
  for (const Holes& holes : {Holes{square(11, 12)},
                             {square(-3, -1)},
                             {square(-1, 11)},
                             {square(5, 12)},
                             {square(0, 3)},
                             {square(1, 9), square(3, 4)},
                             {square(1, 5), square(4, 7)},
                             Holes(1)}) {
    CHECK(world.refuses(ErrorKind::bad_value, "hole", [&] { world.add_body({}, Polygon{square(0, 10), 0, holes}); }));
  }
}

TEST_CASE("A shape whose geometry changes keeps its id, and the touches that go on") {
  TestWorld world;
  world.add_floor();
  const Body body = world.body(world.add_body({.locks = {.rotation = true}}, Box{.center = {0, 0.5f}}, {.density = 2}));
  const Shape shape = world.shape(world.shape_of(body.id()));
  world.run(90);
  std::size_t events = 0;
  for (const Geometry& geometry : {Geometry{Box{.size = {1, 3}, .center = {0, 1.5f}}},
                                   {Circle{1, {0, 1}}},
                                   {Polygon{{{-1, 0}, {1, 0}, {1, 2}, {0, 1}, {-1, 2}}}}}) {
    shape.set_geometry(geometry);
    CHECK(static_cast<std::size_t>(shape.kind()) == geometry.index());
    std::vector<Touch> touches;
    body.contacts(touches);
    REQUIRE(!touches.empty());
    CHECK(touches[0].manifold.normal == near({0, -1}, 1e-3));
    world.run(10, [&] { events += world.events().contact_begin.size() + world.events().contact_end.size(); });
    CHECK(body.position() == near({0, 0}, 0.005));
  }
  CHECK(events == 0);
  CHECK(body.mass().mass == near(6, 1e-4));
  CHECK(world.refuses(ErrorKind::bad_value, "radius", [&] { shape.set_geometry(Circle{.radius = -1}); }));
  CHECK(shape.kind() == ShapeKind::polygon);
}

TEST_CASE("A shape that grows or shrinks wakes what lies on it") {
  const BodyType type = GENERATE(BodyType::static_, BodyType::kinematic);
  const float height = GENERATE(1.f, 2.6f);
  const float rounding = GENERATE(0.f, 1.f);
  TestWorld world;
  const Shape ground = world.shape(world.shape_of(world.add_body({.type = type}, Box{.size = {9, 2}})));
  const Body crate = world.body(world.add_box({0, 1.5f}));
  world.run(90);
  REQUIRE(!crate.is_awake());
  ground.set_geometry(rounding > 0 ? Geometry{Capsule{{-4, 0}, {4, 0}, height / 2}} : Box{.size = {9, height}});
  world.run(90);
  CHECK(crate.position().y == near(height / 2 + 0.5, 0.01));
}

TEST_CASE("A body's mass stays right as its shapes go one by one") {
  TestWorld world;
  const Body ship = world.body(world.create_body());
  std::vector<ShapeId> blocks;
  for (int i = 0; i < 2000; ++i) {
    blocks.push_back(world.create_shape(ship.id(), Box{.center = {i % 50, i / 50}}, {.density = i == 0 ? 1e9f : 0.3f}));
  }
  for (std::size_t i = 0; i + 1 < blocks.size(); ++i) {
    world.destroy(blocks[i]);
    REQUIRE(ship.mass().mass == Approx(0.3 * static_cast<double>(blocks.size() - 1 - i)).epsilon(1e-3));
  }
  CHECK(ship.mass().center == near({49, 39}, 1e-4));
  CHECK(ship.mass().inertia == near(0.05, 1e-4));
}

TEST_CASE("A sensor sees sensors only on request, and each side has its own events") {
  const bool first_sees = GENERATE(false, true), second_sees = GENERATE(false, true);
  TestWorld world({.gravity = {0, 0}});
  const Polygon comb{{{0, 0}, {2, 0}, {2, 1}, {1, 0.2f}, {0, 1}}};
  const ShapeId first = world.shape_of(world.add_static({0, 0}, comb, {.sensor = true, .sees_sensors = first_sees}));
  const ShapeId second = world.shape_of(world.add_body({.position = {-4, 0}, .velocity = {GENERATE(5.f, 600.f), 0}},
                                                       comb, {.sensor = true, .sees_sensors = second_sees}));
  std::vector<ShapeId> begun, ended;
  world.run(120, [&] {
    for (const SensorEvent& event : world.events().sensor_begin) begun.push_back(event.sensor.shape);
    for (const SensorEvent& event : world.events().sensor_end) ended.push_back(event.sensor.shape);
  });
  for (const std::vector<ShapeId>& events : {begun, ended}) {
    CHECK(std::ranges::count(events, first) == (first_sees ? 1 : 0));
    CHECK(std::ranges::count(events, second) == (second_sees ? 1 : 0));
  }
}

TEST_CASE("A sensor can start and stop seeing sensors while all sleep") {
  TestWorld world({.gravity = {0, 0}});
  const Shape sword = world.shape(world.shape_of(world.add_box({0, 0}, {1, 1}, {.sensor = true})));
  const Shape target = world.shape(world.shape_of(world.add_box({0.5f, 0}, {1, 1}, {.sensor = true})));
  world.run(90);
  sword.set_sees_sensors(true);
  world.run(90);
  std::vector<ShapeId> seen;
  sword.overlaps(seen);
  CHECK(seen == std::vector{target.id()});
  target.overlaps(seen);
  CHECK(seen.empty());
  sword.set_sees_sensors(false);
  world.step(tick);
  CHECK(world.events().sensor_end.size() == 1);
}

}  // namespace
}  // namespace ledge::test
