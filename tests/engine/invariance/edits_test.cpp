// A change to one thing leaves the rest as it was.
#include "support/fixture.hpp"

#include <array>

namespace ledge::test {
namespace {

TEST_CASE("Mass, centre and inertia are set one at a time, in any order, before or after the shapes") {
  const int chosen = GENERATE(range(1, 8));
  std::array order{0, 1, 2, 3};
  do {
    TestWorld world;
    const Body body = world.body(world.create_body({}));
    for (const int call : order) {
      if (call == 0 && (chosen & 1) != 0) body.set_mass(6);
      if (call == 1 && (chosen & 2) != 0) body.set_center_of_mass({0, -1});
      if (call == 2 && (chosen & 4) != 0) body.set_inertia(7);
      if (call == 3) world.create_shape(body.id(), Box{{2, 1}, {1, 0}});
    }
    const double mass = (chosen & 1) != 0 ? 6 : 2;
    REQUIRE(body.mass().mass == near(mass, 1e-5));
    REQUIRE(body.mass().center == near((chosen & 2) != 0 ? Vec2{0, -1} : Vec2{1, 0}, 1e-5));
    REQUIRE(body.mass().inertia == near((chosen & 4) != 0 ? 7 : mass * 5 / 12, 1e-5));
    body.reset_mass();
    REQUIRE(body.mass().inertia == near(2 * 5 / 12., 1e-5));
  } while (std::ranges::next_permutation(order).found);
}

TEST_CASE("A loaded body's inertia still follows its shapes, if only its mass was set") {
  TestWorld world, loaded;
  const BodyId id = world.add_box({0, 0});
  world.body(id).set_mass(12);
  Snapshot saved;
  world.save(saved);
  REQUIRE(loaded.load(saved.bytes()));
  loaded.create_shape(id, Box{.size = {1, 1}, .center = {1, 0}});
  CHECK(loaded.body(id).mass().mass == 12);
  CHECK(loaded.body(id).mass().inertia == near(5, 1e-5));
}

TEST_CASE("A setter that is given the present value leaves a body asleep") {
  TestWorld world;
  const Body body = world.body(world.add_body({.position = {1, 2}, .angle = 1, .awake = false}, Box{}));
  const Shape shape = world.shape(world.shape_of(body.id()));
  world.run(1);
  body.set_pose(body.pose());
  body.set_velocity(body.velocity());
  body.set_locks(body.locks());
  body.set_mass(body.mass());
  body.reset_mass();
  shape.set_density(shape.density());
  shape.set_material(shape.material());
  shape.set_filter(shape.filter());
  CHECK(!body.is_awake());
}

TEST_CASE("A rounded outline weighs what its area says, however many pieces it has") {
  TestWorld world;
  Polygon disc{.radius = 0.5f};
  for (int i = 0; i < 200; ++i) disc.points.push_back(Vec2{3, 0} + polar(1, static_cast<float>(i) * pi / 100));
  const Mass round = world.body(world.add_body({}, disc)).mass();
  CHECK(round.mass == near(pi * 1.5 * 1.5, 0.005));
  CHECK(round.center == near({3, 0}, 0.001));
  CHECK(round.inertia == near(0.5 * round.mass * 1.5 * 1.5, 0.01));

  // Its area, a strip along its edge, five quarter discs, and less one square at the inside corner.
  const Polygon corner{{{0, 0}, {4, 0}, {4, 2}, {2, 2}, {2, 4}, {0, 4}}, 0.5f};
  CHECK(world.body(world.add_body({}, corner)).mass().mass == near(12 + 8 + 1.25 * pi * 0.25 - 0.25, 0.001));
}

}  // namespace
}  // namespace ledge::test
