// A body's field, and what a module needs to set one from sensors.
#include "support/fixture.hpp"

using namespace ledge;
using namespace ledge::test;

namespace {

struct Watcher final : Module {
  explicit Watcher(World& /*world*/) {}
  std::string_view name() const override { return "watcher"; }
};

}  // namespace

TEST_CASE("a field's gravity replaces the world's, and is scaled") {
  TestWorld world;
  const Body own = world.body(world.add_body({.gravity_scale = 2}, Circle{}));
  const Body plain = world.body(world.add_ball({-5, 0}));
  own.set_field({.gravity = Vec2{3, 0}});
  CHECK(own.gravity() == Vec2{6, 0});
  CHECK(plain.gravity() == Vec2{0, -10});
  world.run(60);
  CHECK(own.position() == near({3, 0}, 1e-3));
  CHECK(plain.position() == near({-5, -5}, 1e-3));
}

TEST_CASE("a field's drag gives the exact terminal velocity, however strong") {
  const float drag = GENERATE(5.f, 500.f, 1e6f);
  TestWorld world;
  const Body body = world.body(world.add_box({0, 0}));
  const Field field{.force = {0, 4}, .flow = {2, 0}, .angular_flow = 1, .drag = drag, .angular_drag = drag};
  body.set_field(field);
  world.run(180);
  CHECK(body.field() == field);
  CHECK(body.velocity() == near({2, -6 / drag}, 1e-4));
  CHECK(body.angular_velocity() == near(1, 1e-4));
}

TEST_CASE("a body sleeps in a field, keeps it through a restore, and does not leave it to its successor") {
  TestWorld world;
  const BodyId id = world.add_box({0, 0});
  const Field field{.force = {0, 10}, .drag = 1};
  world.run(60, [&] { world.body(id).set_field(field); });
  world.body(id).set_velocity({0, 0});
  world.run(60, [&] { world.body(id).set_field(field); });
  CHECK(!world.body(id).is_awake());
  Snapshot snapshot;
  world.save(snapshot);
  world.destroy(id);
  CHECK(world.body(world.add_box({0, 0})).field() == Field{});
  world.restore(snapshot);
  CHECK(world.body(id).field() == field);
  TestWorld loaded;
  REQUIRE(loaded.load(snapshot.bytes()));
  CHECK(loaded.body(id).field() == field);
  CHECK(world.refuses(ErrorKind::bad_value, "drag", [&] { world.body(id).set_field({.drag = -1}); }));
}

TEST_CASE("a module finds the bodies near its sensors, and a change to one wakes them") {
  TestWorld world;
  const Watcher& watcher = world.add<Watcher>();
  world.add_floor();
  const BodyId zone = world.add_static({0, 0}, Box{.size = {4, 4}}, {.sensor = true});
  world.add_static({10, 0}, Box{.size = {4, 4}}, {.sensor = true});
  world.shape(world.shape_of(zone)).set_hooked(watcher, true);
  const BodyId inside = world.add_box({0, 0.5f});
  world.add_box({10, 0.5f});
  std::vector<BodyId> found;
  world.near_sensors(watcher, tick, found);
  CHECK(found == std::vector{inside});
  world.run(60);
  world.near_sensors(watcher, tick, found);
  CHECK(found.empty());
  world.destroy(zone);
  CHECK(world.body(inside).is_awake());
}

TEST_CASE("an image is listed by its source and not among moves, and a push on it is mapped") {
  TestWorld world({.gravity = {0, 0}});
  const Body source = world.body(world.add_box({0, 0}));
  const Body image = world.body(world.create_image(source.id(), {.to = {{{10, 0}, pi / 2}}}));
  std::vector<BodyId> images;
  source.images(images);
  CHECK(images == std::vector{image.id()});
  CHECK(image.image_map().to.pose.angle == pi / 2);
  std::vector<BodyMove> moves;
  world.moved_bodies(moves);
  CHECK(moves.size() == 1);
  image.apply_impulse({0, 1}, {10.5f, 0});
  CHECK(source.velocity() == near({1, 0}, 1e-6));
  CHECK(source.angular_velocity() == near(3, 1e-5));
}
