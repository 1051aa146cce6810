// The corner cases of queries.
#include <future>

#include "support/churn.hpp"
#include "support/fixture.hpp"

namespace ledge::test {
namespace {

TEST_CASE("A ray that starts inside a shape says so") {
  TestWorld world;
  const BodyId body = world.add_static({0, 0}, GENERATE(as<Geometry>(), Box{}, Circle{}, Capsule{}, Tiles{{"##"}}));
  for (const Vec2 to : {Vec2{5, 0}, Vec2{0.1f, 0.1f}}) {
    const Hit hit = world.cast_ray({{0.1f, 0.1f}, to}).value();
    CHECK(hit.started_inside);
    CHECK(hit.body == body);
    CHECK(hit.fraction == 0);
    CHECK(hit.point == Vec2{0.1f, 0.1f});
  }
  CHECK(!world.cast_ray({{3, 3}, {3, 3}}));
}

TEST_CASE("No ray slips through a corner of a chain") {
  TestWorld world;
  Chain ring{.loop = true};
  for (int i = 0; i < 500; ++i) ring.points.push_back(polar(7, pi * static_cast<float>(i) / 250));
  const Vec2 center{31.7f, -12.3f};
  world.add_static(center, ring);
  for (const Vec2 corner : ring.points) REQUIRE(world.cast_ray({center, center + 2.f * corner}));
}

TEST_CASE("A long ray finds a small circle") {
  TestWorld world;
  world.add_static({0, 0}, Circle{.radius = 0.05f});
  const Hit hit = world.cast_ray({{-5000, 0.03f}, {5000, 0.03f}}).value();
  CHECK(hit.point == near({-0.04f, 0.03f}, 0.002));
  CHECK(hit.normal == near({-0.8f, 0.6f}, 0.02));
}

TEST_CASE("A piece that rests on a shape hits it only by moving into it") {
  TestWorld world;
  world.add_floor();
  const Convex box = Convex::of(Box{.center = {0, 0.5f + GENERATE(0.f, -0.008f)}});
  CHECK(!world.cast_shape({box, {3, 0}}));
  CHECK(!world.cast_shape({box, {1, 1}}));
  const Hit hit = world.cast_shape({box, {1, -1}}).value();
  CHECK(!hit.started_inside);
  CHECK(hit.fraction == 0);
  CHECK(hit.normal == near({0, 1}, 1e-5));
  CHECK(world.cast_shape({box.transformed({{0, -0.1f}}), {0, 1}}).value().started_inside);
}

TEST_CASE("A query made for a shape asks accept_hit, and a plain one does not") {
  TestWorld world;
  const BodyId floor = world.add_floor(), veil = world.add_static({0, 2}, Segment{}, {.pre_solve = true});
  const BodyId player = world.add_box({0, 5});
  const QueryFilter as_player{.as = world.shape_of(player)};
  world.on_accept_hit([&](const PendingHit& hit) {
    CHECK(hit.mover == as_player.as);
    CHECK(hit.obstacle == world.shape_of(veil));
    return false;
  });
  const Ray down{{0, 4}, {0, -1}};
  const Convex probe = Convex::of(Circle{.center = {0, 2.6f}});
  std::vector<Proximity> found;
  CHECK(world.cast_ray(down).value().body == veil);
  CHECK(world.cast_ray(down, as_player).value().body == floor);
  CHECK(world.cast_shape({probe, {0, -5}}, as_player).value().body == floor);
  world.manifolds(probe, 0.2f, found);
  CHECK(found.size() == 1);
  world.manifolds(probe, 0.2f, found, as_player);
  CHECK(found.empty());
}

TEST_CASE("Many threads may query one world at once, even straight after changes", "[threads]") {
  TestWorld world;
  add_busy_scene(world, 400);
  world.run(10);
  Random changes(1);
  for (int i = 0; i < 200; ++i) change_at_random(world, changes, {});
  const auto survey = [&world = std::as_const(world)] {
    Random random(2);
    std::vector<ShapeId> found;
    double sum = 0;
    for (int i = 0; i < 300; ++i) {
      const Convex piece = random_piece(random, random.point(20));
      world.overlap_shape(piece, found);
      sum += static_cast<double>(found.size()) + world.cast_shape({piece, {3, -5}}).value_or(Hit{}).fraction +
             world.cast_ray({piece.points[0], {0, 0}}).value_or(Hit{}).fraction + world.top_speed();
    }
    return sum;
  };
  std::array<std::future<double>, 4> surveys;
  for (std::future<double>& result : surveys) result = std::async(std::launch::async, survey);
  const double expected = survey();
  for (std::future<double>& result : surveys) CHECK(result.get() == expected);
}

}  // namespace
}  // namespace ledge::test
