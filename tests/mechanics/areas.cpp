// Water, wind and local gravity.
#include <ledge/ledge.hpp>

#include "support/fixture.hpp"

using namespace ledge;
using namespace ledge::test;

namespace {

struct AreaWorld : TestWorld {
  using TestWorld::TestWorld;

  ShapeId add_area(Vec2 position, const Geometry& geometry, const AreaDef& def, const Filter& filter = {}) {
    const ShapeId sensor = shape_of(add_static(position, geometry, {.filter = filter, .sensor = true}));
    areas.add(sensor, def);
    return sensor;
  }
  // Its surface is y = 0.
  ShapeId add_sea(const AreaDef& def = {.density = 2}) { return add_area({0, -10}, Box{.size = {200, 20}}, def); }

  Areas& areas = add<Areas>();
};

}  // namespace

TEST_CASE("a raft floats at the depth that its density gives, and falls asleep") {
  const float density = GENERATE(0.01f, 0.3f, 1.f, 1.7f);
  const float thickness = GENERATE(0.02f, 0.5f);
  const float dt = GENERATE(1 / 60.f, 1 / 20.f);
  CAPTURE(density, thickness, dt);
  AreaWorld world;
  const ShapeId sea = world.add_sea();
  const BodyId raft =
      world.add_body({.position = {0, 2}, .angle = 0.3f}, Box{.size = {2, thickness}}, {.density = density});
  world.run(static_cast<int>(20 / dt), dt);
  CHECK(!world.body(raft).is_awake());
  CHECK(world.body(raft).position().y == near(thickness * (0.5f - density / 2), 0.005));
  CHECK(std::sin(world.body(raft).angle()) == near(0, 0.01));
  CHECK(world.areas.immersion(raft).area == sea);
}

TEST_CASE("rounded shapes displace their own weight, and a ball does not start to spin") {
  const Geometry geometry = GENERATE(Geometry(Circle{}), Geometry(Capsule{{-1, 0}, {1, 0}, 0.3f}),
                                     Geometry(Box{.size = {2, 0.4f}, .radius = 0.2f}));
  AreaWorld world;
  world.add_sea();
  const BodyId body = world.add_body({.position = {0, 1}, .can_sleep = false}, geometry);
  world.run(900);
  CHECK(world.body(body).position() == near({0, 0}, 0.005));
  CHECK(world.body(body).angle() == near(0, 0.01));
  CHECK(world.areas.immersion(body).share == near(0.5, 0.001));
  CHECK(world.areas.immersion(body).buoyancy == near({0, 10}, 0.01));
}

TEST_CASE("a boat with a keel rights itself, and a stone sinks at its terminal speed") {
  AreaWorld world;
  world.add_area({0, -100}, Box{.size = {200, 200}}, {.density = 2});
  const BodyId boat = world.add_body({.angle = 2.8f}, Polygon{{{-1, 0.5f}, {-0.6f, -0.5f}, {0.6f, -0.5f}, {1, 0.5f}}},
                                     {.density = 0.4f});
  world.create_shape(boat, Box{.size = {0.2f, 0.4f}, .center = {0, -1}}, {.density = 15});
  const BodyId stone = world.add_box({10, -2}, {1, 1}, {.density = 5});
  world.run(900);
  CHECK(world.body(boat).angle() == near(0, 0.03));
  CHECK(world.body(stone).velocity().y == near(-10 * (1 - 2 / 5.f) / AreaDef::default_drag, 1e-3));
}

TEST_CASE("water moves a body alike, however it is cut, overlapped, scaled or turned") {
  const auto path = [](int build) {
    const float meter = build == 3 ? 32 : 1;
    const Vec2 scale{meter, build == 3 ? -meter : meter};
    AreaWorld world({.units_per_meter = meter, .gravity = scale * Vec2{0, -10}});
    const AreaDef water{.density = 2, .flow = {meter, 0}};
    if (build == 1) {
      for (int x = -8; x < 8; ++x) {
        for (int y = 0; y < 8; ++y) world.add_area(Vec2(x + 0.5f, -y - 0.5f), Box{}, water);
      }
    } else {
      world.add_area(scale * Vec2{0, -4}, Box{.size = meter * Vec2{16, 8}}, water);
      if (build == 2) world.add_area({1, -1}, Box{.size = {3, 2}}, water);
    }
    const BodyId crate = world.add_body({.position = scale * Vec2{0, 2}, .angle = build == 3 ? -0.4f : 0.4f},
                                        Box{.size = meter * Vec2{1.5f, 0.7f}});
    world.run(150);
    return world.body(crate).position() / scale;
  };
  CHECK(path(GENERATE(1, 2, 3)) == near(path(0), 0.01));
}

TEST_CASE("a current carries a body at its own speed, however slow, and turns a wheel") {
  const float speed = GENERATE(0.03f, 3.f);
  AreaWorld world;
  const ShapeId river = world.add_sea({.density = 2, .flow = {speed, 0}});
  const BodyId log = world.add_box({-50, 0}, {2, 0.5f});
  const BodyId wheel = world.add_body({.position = {20, 1}, .can_sleep = false}, Circle{2});
  world.create_joint(world.shape(river).body(), wheel, Revolute{.anchor = {20, 1}});
  world.run(600);
  CHECK(world.body(log).velocity() == near({speed, 0}, 1e-3));
  CHECK(world.body(wheel).angular_velocity() > speed / 3);
}

TEST_CASE("an orbit keeps its radius") {
  const float dt = GENERATE(1 / 60.f, 1 / 30.f);
  AreaWorld world;
  world.add_area({100, 0}, Circle{40}, {.attractor = Attractor{.strength = 40, .radius = 5}});
  const Body moon = world.body(world.add_body({.position = {110, 0}, .velocity = {0, 10}}, Circle{}));
  float worst = 0;
  world.run(
      12000,
      [&] {
        worst = std::max(worst, std::abs(glm::distance(moon.position(), {100, 0}) - 10));
      },
      dt);
  CHECK(worst < 0.02f);
}

TEST_CASE("bodies fall asleep all round a planet, on its ground and on its ocean") {
  AreaWorld world;
  world.add_static({0, 0}, Circle{10});
  world.add_area({0, 0}, Circle{30}, {.attractor = Attractor{.strength = 10}});
  world.add_area({0, 0}, Circle{13}, {.density = 2});
  std::vector<BodyId> bodies;
  for (int i = 0; i < 12; ++i) {
    const float angle = 0.5f * static_cast<float>(i);
    bodies.push_back(world.add_body({.position = polar(15, angle), .angle = angle}, Box{.size = {0.5f, 1.5f}},
                                    {.density = i % 2 == 0 ? 1.f : 5.f}));
  }
  world.run(900);
  CHECK(world.stats().awake_bodies == 0);
  for (std::size_t i = 0; i < bodies.size(); ++i)
    CHECK(glm::length(world.body(bodies[i]).position()) == near(i % 2 == 0 ? 13 : 10.25, 0.02));
}

TEST_CASE("overlapping gravity: the higher priority prevails, directions are averaged and attractors add") {
  AreaWorld world;
  world.add_area({0, 0}, Box{.size = {10, 10}}, {.gravity = Vec2{0, 4}});
  world.add_area({5, 0}, Box{.size = {10, 10}}, {.gravity = Vec2{0, 8}});
  world.add_area({4, 0}, Circle{2}, {.attractor = Attractor{.strength = 3}});
  world.add_area({-3, 0}, Box{}, {.gravity = Vec2{0, 0}, .priority = 1});
  const auto [point, gravity] = GENERATE(table<Vec2, Vec2>(
      {{{-1, 0}, {0, 4}}, {{1, 0}, {0, 6}}, {{3, 0}, {3, 6}}, {{-3, 0}, {0, 0}}, {{-5.2f, 0}, {0, -10}}}));
  CHECK(world.areas.gravity_at(point) == gravity);
  const BodyId body = world.add_box(point);
  world.step(tick);
  CHECK(world.body(body).velocity() == near(tick * gravity, 1e-6));
}

TEST_CASE("a fluid of higher priority displaces another, and a filter keeps a body out") {
  AreaWorld world;
  world.add_area({0, -10}, Box{.size = {200, 20}}, {.density = 2}, {.mask = 1});
  world.add_area({0, -10}, Box{.size = {4, 18}}, {.drag = 0, .priority = 1});
  const BodyId in_shaft = world.add_box({0, -3});
  const BodyId filtered = world.add_box({10, -3}, {1, 1}, {.filter = {.category = 2}});
  world.run(30);
  CHECK(world.body(in_shaft).velocity() == near({0, -5}, 1e-4));
  CHECK(world.body(filtered).velocity() == near({0, -5}, 1e-4));
}

TEST_CASE("a sleeper follows every change to its water") {
  AreaWorld world;
  world.add_static({0, -6}, Box{.size = {20, 2}});
  const ShapeId sea = world.add_sea();
  const Body water = world.body(world.shape(sea).body());
  const Body raft = world.body(world.add_box({0, 0}, {3, 1}));
  world.run(120);
  REQUIRE(!raft.is_awake());
  world.areas.add(sea, world.areas.def(sea));
  CHECK(!raft.is_awake());

  float level = -4.5f;
  SECTION("removed") { world.areas.remove(sea); }
  SECTION("destroyed") { world.destroy(sea); }
  SECTION("disabled") { water.set_enabled(false); }
  SECTION("filtered") { world.shape(sea).set_filter({.mask = 0}); }
  SECTION("denser") {
    world.areas.add(sea, {.density = 4});
    level = 0.25f;
  }
  SECTION("raised") {
    water.set_position({0, -9.8f});
    level = 0.2f;
  }
  SECTION("rising slowly") {
    water.set_type(BodyType::kinematic);
    water.set_velocity({0, 0.02f});
    level = 0.2f;
  }
  SECTION("flooded") {
    world.add_area({0, 0}, Box{.size = {20, 4}}, {.density = 2});
    level = 2;
  }
  SECTION("teleported out") {
    raft.set_position({50, 1000});
    level = 500;
  }
  world.run(600);
  CHECK(raft.position().y == near(level, 0.03));
}

TEST_CASE("a body that is made asleep afloat stays so, and wakes into its water") {
  AreaWorld world;
  world.add_sea();
  const BodyId raft = world.add_body({.awake = false}, Box{.size = {3, 1}});
  world.run(10);
  CHECK(!world.body(raft).is_awake());
  CHECK(world.areas.immersion(raft).share == near(0.5, 1e-4));
}

TEST_CASE("water acts on each side of a portal on the part that is there") {
  AreaWorld world;
  // The entry faces up in the open air, with water behind it. The exit faces down, under water.
  world.add<Portals>().add({.a = {{0, 50}, pi / 2}, .b = {{0, -5}, -pi / 2}, .width = 3});
  world.add_area({0, 45}, Box{.size = {10, 9.8f}}, {.density = 100});
  world.add_sea({.density = 4});
  const BodyId raft = world.add_box({0, 50.6f}, {2, 1});
  world.run(600);
  CHECK(world.body(raft).position() == near({0, 50.25f}, 0.01));
  CHECK(world.areas.immersion(raft).density == 4);
}

TEST_CASE("a body keeps its energy through a portal between two gravities") {
  AreaWorld world;
  world.add<Portals>().add({.a = {{0, 0}, pi / 2}, .b = {{50, 0}, pi / 2}, .width = 3});
  world.add_area({50, 20}, Box{.size = {10, 40}}, {.gravity = Vec2{0, -5}});
  const Body ball = world.body(world.add_ball({0, GENERATE(3.f, 3.05f, 3.1f)}, 0.3f));
  const float start = ball.position().y;
  float top = 0;
  world.run(200, [&] { top = std::max(top, ball.position().y); });
  CHECK(top == near(2 * start, 0.01));
}

TEST_CASE("areas continue bit for bit after a restore or a load") {
  AreaWorld world;
  const ShapeId sea = world.add_sea({.density = 2, .flow = {1, 0}});
  world.add_area({0, 5}, Circle{4}, {.attractor = Attractor{.strength = 5}});
  Random random(1);
  for (int i = 0; i < 40; ++i) world.add_box({random.uniform(-9, 9), random.uniform(-3, 9)}, {0.7f, 0.4f});
  world.run(45);
  Snapshot snapshot;
  world.save(snapshot);
  world.run(120);
  const std::uint64_t wanted = world.hash();
  world.areas.remove(sea);
  world.restore(snapshot);
  world.run(120);
  CHECK(world.hash() == wanted);
  AreaWorld loaded;
  REQUIRE(loaded.load(snapshot.bytes()));
  CHECK(loaded.areas.def(sea).flow == Vec2{1, 0});
  loaded.run(120);
  CHECK(loaded.hash() == wanted);
}

TEST_CASE("a bad area is refused by its cause") {
  AreaWorld world;
  const ShapeId sea = world.add_sea();
  const ShapeId solid = world.shape_of(world.add_floor());
  const auto refused = [&](ShapeId shape, std::string_view words, const AreaDef& def) {
    return world.refuses(ErrorKind::bad_value, words, [&] { world.areas.add(shape, def); });
  };
  CHECK(refused(solid, "not a sensor", {.density = 1}));
  CHECK(refused(sea, "density", {.density = -1}));
  CHECK(refused(sea, "flow", {.flow = {NAN, 0}}));
  CHECK(refused(sea, "drag", {.drag = INFINITY}));
  CHECK(refused(sea, "strength", {.attractor = Attractor{}}));
  CHECK(world.refuses(ErrorKind::bad_id, "not an area", [&] { world.areas.remove(solid); }));
  CHECK(world.areas.def(sea).density == 2);
}
