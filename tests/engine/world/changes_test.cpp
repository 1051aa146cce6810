// Changes to bodies and to the world during play.
#include <map>

#include "support/fixture.hpp"

namespace ledge::test {
namespace {

TEST_CASE("What is set can be read back") {
  TestWorld world;
  const Body body = world.body(world.add_box({0, 0}));
  body.set_pose({{1, 2}, 7});
  body.set_linear_damping(1);
  body.set_angular_damping(2);
  body.set_gravity_scale(3);
  body.set_bullet(true);
  body.set_can_sleep(false);
  body.set_user_data(~std::uint64_t{0});
  body.set_velocity({4, 5});
  body.set_locks({.y = true});
  CHECK(body.position() == Vec2{1, 2});
  CHECK(body.angle() == near(7 - 2 * pi, 1e-5));
  CHECK(body.velocity() == Vec2{4, 0});
  CHECK(std::array{body.linear_damping(), body.angular_damping(), body.gravity_scale()} == std::array{1.f, 2.f, 3.f});
  CHECK((body.is_bullet() && !body.can_sleep() && body.locks().y && !body.locks().x));
  CHECK(body.user_data() == ~std::uint64_t{0});

  const Shape shape = world.shape(world.create_shape(body.id(), Capsule{}));
  shape.set_material({0.1f, 0.2f, 3, 0.4f});
  shape.set_filter({std::uint64_t{1} << 63, 5, -7});
  shape.set_user_data(8);
  const Material material = shape.material();
  CHECK(std::array{material.friction, material.restitution, material.surface_speed, material.rolling_resistance} ==
        std::array{0.1f, 0.2f, 3.f, 0.4f});
  CHECK(shape.filter() == Filter{std::uint64_t{1} << 63, 5, -7});
  CHECK(shape.user_data() == 8);
  CHECK(shape.kind() == ShapeKind::capsule);
  CHECK(shape.body() == body.id());
  body.set_angle(0);
  CHECK(body.bounds().upper == near({1.5f, 3}, 1e-5));
}

TEST_CASE("Adding a shape moves the centre of mass, and not the body") {
  TestWorld world;
  const Body body = world.body(world.add_body({.position = {5, 5}, .angle = pi / 2}, Box{}));
  const ShapeId extra = world.create_shape(body.id(), Box{.center = {2, 0}});
  CHECK(body.position() == near({5, 5}, 1e-5));
  CHECK(body.center() == near({5, 6}, 1e-5));
  world.destroy(extra);
  CHECK(body.position() == near({5, 5}, 1e-5));
  CHECK(body.center() == near({5, 5}, 1e-5));
}

TEST_CASE("Filters decide by group, then by masks") {
  struct Case {
    Filter floor, crate;
    bool collide;
  };
  const Case tried =
      GENERATE(Case{{}, {.mask = 2}, false}, Case{{.mask = 2}, {}, false}, Case{{.category = 3}, {.mask = 2}, true},
               Case{{.group = -1}, {.group = -1}, false}, Case{{.group = -1}, {.group = -2}, true},
               Case{{.mask = 0, .group = 1}, {.mask = 0, .group = 1}, true});
  TestWorld world;
  world.add_floor({.filter = tried.floor});
  const Body crate = world.body(world.add_box({0, 1}, {1, 1}, {.filter = tried.crate}));
  world.run(60);
  CHECK((crate.position().y > 0) == tried.collide);
}

TEST_CASE("Shapes that already overlap begin to collide as soon as they may") {
  TestWorld world({.gravity = {0, 0}});
  const Body wall = world.body(world.add_static({0, 0}, Box{}));
  const Body crate = world.body(world.add_box({0.8f, 0}));
  const Shape shape = world.shape(world.shape_of(wall.id()));
  const int way = GENERATE(0, 1, 2, 3);
  const auto allow = [&](bool allowed) {
    if (way == 0) shape.set_filter({.mask = allowed ? 1U : 0U});
    if (way == 1) shape.set_sensor(!allowed);
    if (way == 2) wall.set_enabled(allowed);
    if (way == 3) crate.set_type(allowed ? BodyType::dynamic : BodyType::kinematic);
  };
  CAPTURE(way);
  allow(false);
  world.run(60);
  CHECK(crate.position().x == 0.8f);
  allow(true);
  world.step(tick);
  CHECK(world.events().contact_begin.size() == 1);
  world.run(60);
  CHECK(crate.position().x > 0.99f);
}

TEST_CASE("A disabled body keeps its state and its joints") {
  TestWorld world;
  const Body hook = world.body(world.add_static({0, 2}, Circle{}));
  const Body thrown = world.body(world.add_body({.position = {9, 0}, .velocity = {1, 2}}, Box{})),
             hung = world.body(world.add_box({0, 0}));
  world.create_joint(hook.id(), hung.id(), DistanceJoint{.anchor = {0, 2}});
  thrown.set_enabled(false);
  hook.set_enabled(false);
  world.run(30);
  CHECK(thrown.position() == Vec2{9, 0});
  CHECK(!thrown.is_awake());
  CHECK(hung.position().y == near(-1.25, 0.01));
  thrown.set_enabled(true);
  hook.set_enabled(true);
  CHECK(thrown.velocity() == Vec2{1, 2});
  world.run(30);
  CHECK(thrown.position() == near({9.5f, -0.25f}, 0.01));
  CHECK(hung.position().y > -0.5f);
}

TEST_CASE("An explosion pushes by the width that it sees, and fades") {
  TestWorld world({.gravity = {0, 0}});
  const Body close = world.body(world.add_box({2, 0}, {1, 2})), fading = world.body(world.add_box({0, 4.5f}));
  const Body distant = world.body(world.add_box({-9, 0})),
             masked = world.body(world.add_box({0, -2}, {1, 1}, {.filter = {.category = 2}}));
  world.explode({.radius = 3, .falloff = 2, .impulse_per_length = 10, .mask = 1});
  CHECK(close.velocity() == near({10, 0}, 0.01));
  CHECK(fading.velocity() == near({0, 5}, 0.01));
  CHECK(distant.velocity() == Vec2{0, 0});
  CHECK(masked.velocity() == Vec2{0, 0});
}

TEST_CASE("Shifting the origin changes nothing but coordinates") {
  const Vec2 origin{256, -128};
  TestWorld world;
  world.add_floor();
  world.add_static({0, 0}, Circle{.radius = 2}, {.sensor = true});
  const BodyId sleeper = world.add_box({0, 0.5f}), hinged = world.add_box({5, 5}), dragged = world.add_box({10, 5});
  const BodyId left = world.add_box({15, 5}), right = world.add_box({18, 5}), steered = world.add_box({22, 5});
  world.create_joint({}, hinged, Revolute{.anchor = {5, 7}});
  world.create_joint({}, dragged, Mouse{.anchor = {10, 5}});
  world.create_joint(left, right, Pulley{{15, 5}, {18, 5}, {15, 9}, {18, 9}});
  world.create_joint({}, steered, MotorJoint{});
  const BodyId image = world.create_image(hinged, {.to = {.pose = {{40, 40}, 1}}});
  world.run(120);
  std::map<BodyId, Vec2> before;
  for (const BodyId body : {sleeper, hinged, dragged, left, right, steered, image})
    before[body] = world.body(body).position();

  world.shift_origin(origin);
  CHECK(!world.body(sleeper).is_awake());
  CHECK(world.cast_ray({Vec2{0, 5} - origin, -origin}).value().body == sleeper);
  world.set_sleep(false);
  world.run(60, [&] {
    const Events events = world.events();
    REQUIRE(events.contact_begin.size() + events.contact_end.size() + events.sensor_begin.size() +
                events.sensor_end.size() ==
            0);
  });
  for (const auto& [body, position] : before) CHECK(world.body(body).position() == near(position - origin, 0.01));
}

TEST_CASE("top_speed bounds every point of every dynamic body") {
  TestWorld world({.gravity = {0, 0}});
  const Body rod = world.body(world.add_box({0, 0}, {10, 0.1f}));
  rod.set_angular_velocity(2);
  CHECK(world.top_speed() >= 10);
  rod.apply_impulse({0, 30});
  CHECK(world.top_speed() >= 40);
  world.step(tick);
  CHECK(world.top_speed() == near(45, 5.1));
}

struct Tally final : DebugDraw {
  void piece(const Convex&, DrawRole role, ShapeId) override { ++counts[role]; }
  void line(Vec2, Vec2, DrawRole role) override { ++counts[role]; }
  void point(Vec2, DrawRole role) override { ++counts[role]; }
  std::map<DrawRole, int> counts;
};

TEST_CASE("draw gives each piece its role, and leaves out what is not asked for") {
  TestWorld world;
  world.add_floor();
  world.add_static({0, 0}, Circle{}, {.sensor = true});
  world.add_body({.type = BodyType::kinematic, .position = {50, 5}}, Box{});
  world.add_body({.position = {5, 5}, .awake = false}, Box{});
  world.create_joint({}, world.add_box({0, 0.5f}), DistanceJoint{.anchor = {3, 3}});
  world.step(tick);
  Tally all, view;
  world.draw(all);
  for (const DrawRole role : {DrawRole::static_body, DrawRole::kinematic_body, DrawRole::awake_body,
                              DrawRole::sleeping_body, DrawRole::sensor}) {
    CHECK(all.counts[role] == 1);
  }
  CHECK(all.counts[DrawRole::joint] > 0);
  CHECK(all.counts[DrawRole::contact] + all.counts[DrawRole::bounds] == 0);
  world.draw(view, {.view = Aabb{{-2, -2}, {2, 2}}, .joints = false, .contacts = true, .bounds = true});
  CHECK(view.counts[DrawRole::kinematic_body] + view.counts[DrawRole::joint] == 0);
  CHECK(view.counts[DrawRole::contact] > 0);
  CHECK(view.counts[DrawRole::bounds] > 0);
}

TEST_CASE("Stats count what is there, and time stages only on request") {
  TestWorld world;
  world.add_static({0, 0}, Chain{{{-5, 1}, {-2, 0}, {2, 0}, {5, 1}}});
  world.add_box({0, 0.5f});
  world.step(tick);
  const Stats stats = world.stats();
  CHECK(std::array{stats.bodies, stats.awake_bodies, stats.shapes, stats.pieces, stats.solved_contacts} ==
        std::array<std::size_t, 5>{2, 1, 2, 4, 1});
  CHECK(std::ranges::max(stats.stage_ms) == 0);
  world.set_profiling(true);
  world.step(tick);
  CHECK(std::ranges::max(world.stats().stage_ms) > 0);
  CHECK(world.step_count() == 2);
}

TEST_CASE("poses reads what the views do, and reports a stale id without losing its place") {
  TestWorld world;
  const std::vector ids{world.add_body({.position = {1, 2}, .angle = 1}, Circle{.center = {3, 0}}),
                        world.add_box({9, 9}), world.add_static({-4, 5}, Box{})};
  world.run(3);
  world.destroy(ids[1]);
  std::vector<Pose> poses(7);
  CHECK(world.refuses(ErrorKind::bad_id, "poses", [&] { world.poses(ids, poses); }));
  REQUIRE(poses.size() == 3);
  CHECK(poses[0].position == world.body(ids[0]).position());
  CHECK(poses[0].angle == world.body(ids[0]).angle());
  CHECK(poses[1].position == Vec2{0, 0});
  CHECK(poses[2].position == Vec2{-4, 5});
}

TEST_CASE("Hooks see each contact once in a world too large for the cache") {
  TestWorld world;
  world.add_static({0, -1}, Box{.size = {30'000, 2}}, {.pre_solve = true});
  const int count = 13'000;
  for (int i = 0; i < count; ++i) world.add_ball({2 * (i * 7919 % count) - count, 0.5f});
  std::vector<int> calls(count + 2);
  world.on_pre_solve([&](Contact& contact) { ++calls[std::max(contact.body_a().index, contact.body_b().index)]; });
  world.run(2);
  CHECK(std::ranges::count(calls, 2) == count);
}

}  // namespace
}  // namespace ledge::test
