// Fitting a mouth on a surface, the top speed, chains on a rim, and rest in a mouth.
#include "portal_rig.hpp"

using namespace ledge;
using namespace ledge::test;

namespace {

struct Range : PortalWorld {
  MouthFit shoot(Vec2 from, Vec2 to, PortalEnd end = PortalEnd::a, std::uint64_t surfaces = all_categories) const {
    return portals.fit(pair, end, cast_ray({from, to}).value(), surfaces);
  }

  PortalId pair = portals.add({.width = 2, .open = false});
};

}  // namespace

TEST_CASE("a mouth slides from edges and corners, however the wall is made") {
  Range range;
  const int build = GENERATE(0, 1, 2);  // A floor from x = 0 to 6, and a wall at x = 6.
  if (build == 0) range.add_static({0, -1}, Tiles{{"......#", "......#", "......#", "#######"}});
  if (build == 1) range.add_static({0, 0}, Chain{{{0, 0}, {2.5f, 0}, {6, 0}, {6, 3}}});
  if (build == 2) {
    for (int x = 0; x < 9; ++x) range.add_static(Vec2(x + 0.5f, -0.5f), Box{});
    range.add_static({6.5f, 1.5f}, Box{.size = {1, 3}});
  }
  range.add_box({4, 0.5f});
  for (const auto& [aim, wanted] : {std::pair(0.1f, 1.f), {2.6f, 2.6f}, {5.9f, 5.f}}) {
    const MouthFit fit = range.shoot({aim, 2}, {aim, -2});
    REQUIRE(fit);
    CHECK(fit.mouth.position == near({wanted, 0}, 1e-4));
    CHECK(fit.mouth.normal() == near({0, 1}, 1e-6));
    CHECK(!fit.mouth.body);
  }
}

TEST_CASE("a mouth that has not been placed is in nobody's way") {
  Range range;
  range.add_static({-0.5f, 0}, Box{.size = {1, 9}});
  CHECK(range.shoot({5, 0}, {-5, 0}));
}

TEST_CASE("a mouth that does not fit says why") {
  Range range;
  range.add_floor();
  range.add_static({0, 5}, Box{.size = {1.9f, 1}});
  range.add_static({10, 5}, Circle{3});
  for (const float x : {20.f, 22.9f}) range.add_static({x, 0.5f}, Box{});
  CHECK(range.shoot({0, 9}, {0, 0}).misfit == Misfit::too_narrow);
  CHECK(range.shoot({10, 9}, {10, 0}).misfit == Misfit::too_narrow);
  CHECK(range.shoot({21, 9}, {21, -1}).misfit == Misfit::obstructed);
  CHECK(range.shoot({0, 5}, {0, -1}).misfit == Misfit::no_surface);
  CHECK(range.shoot({30, 1}, {30, -1}, PortalEnd::a, 2).misfit == Misfit::no_surface);

  range.portals.place(range.pair, PortalEnd::a, range.shoot({30, 1}, {30, -1}).mouth);
  range.portals.set_open(range.pair, true);
  CHECK(range.shoot({30.5f, 1}, {30.5f, -1}, PortalEnd::b).misfit == Misfit::occupied);
  CHECK(range.shoot({31.5f, 1}, {31.5f, -1}, PortalEnd::b).mouth.position == near({32.1f, 0}, 1e-4));
  CHECK(range.shoot({31.02f, 1}, {31.02f, -1}).mouth.position == near({31.02f, 0}, 1e-4));  // On its own rim.
}

TEST_CASE("a fitted mouth rides on a turned body, and its rims carry the surface's user data") {
  Range range;
  const BodyId panel =
      range.add_body({.type = BodyType::kinematic, .angle = 0.4f}, Box{.size = {4, 1}}, {.user_data = 7});
  const MouthFit fit = range.shoot({0, 5}, {0, 0});
  CHECK(fit.mouth.body == panel);
  range.portals.place(range.pair, PortalEnd::a, fit.mouth);
  range.portals.place(range.pair, PortalEnd::b, {{50, 0}});
  range.portals.set_open(range.pair, true);
  std::vector<ShapeId> shapes;
  range.body(panel).shapes(shapes);
  CHECK(range.portals.owns_shape(shapes.at(2)));
  CHECK(range.shape(shapes[2]).user_data() == 7);
  CHECK(!range.portals.owns_body(panel));
  range.add_ball(fit.mouth.position + Vec2{0, 2}, 0.3f);
  CHECK(range.count_crossings(60) == 1);
}

TEST_CASE("max_speed bounds an endless fall") {
  PortalWorld world;
  const PortalMode mode = GENERATE(PortalMode::seamless, PortalMode::instant);
  world.portals.add({.a = {{0, 0}, pi / 2}, .b = {{0, 5}, -pi / 2}, .width = 2, .mode = mode, .max_speed = 20});
  const Body ball = world.body(world.add_ball({0, 3}, 0.3f));
  float fastest = 0;
  world.run(600, [&] { fastest = std::max(fastest, -ball.velocity().y); });
  CHECK(fastest == near(std::sqrt(20 * 20 + 2 * 10 * 5), 0.5));
}

TEST_CASE("a chain that falls on a rim in the open stays whole, and closing leaves it in the room") {
  for_seeds(60, [](Random& random) {
    PortalWorld world;
    world.add_static({0, 0}, Chain{{{0, 0}, {24, 0}, {24, 16}, {0, 16}}, true});
    const PortalId portal = world.portals.add({.a = {{6, 8}, pi / 2}, .b = {{16, 8}, random.angle()}, .width = 2});
    const Vec2 start{random.uniform(5.2f, 6.8f), 10};
    const float angle = random.uniform(-0.5f, 0.5f);
    const Vec2 along = polar(0.6f, angle);
    const Geometry link = random.chance() ? Geometry(Box{.size = {0.5f, 0.2f}}) : Capsule{{-0.3f, 0}, {0.3f, 0}, 0.1f};
    std::vector<BodyId> links;
    for (const float i : {0.f, 1.f, 2.f, 3.f}) {
      links.push_back(world.add_body({.position = start + along * (i + 0.5f), .angle = angle}, link));
      if (i > 0) world.create_joint(links.end()[-2], links.back(), Revolute{.anchor = start + along * i});
    }
    world.run(300);
    for (const Passage& passage : world.passages())
      CHECK(glm::distance(world.body(passage.body).position(), passage.entry.position) < 4);
    world.portals.set_open(portal, false);
    world.run(120);
    for (const BodyId id : links) CHECK(Aabb{{0, 0}, {24, 16}}.overlaps(world.body(id).bounds()));
  });
}

TEST_CASE("a body falls asleep between two floor mouths, and comes out when they close") {
  PortalWorld world;
  const PortalId portal = world.add_holes(false);
  const Body crate = world.body(world.add_body(
      GENERATE(BodyDef{.position = {0, 1}, .linear_damping = 3}, BodyDef{.position = {0, 0.003f}}), Box{}));
  world.run(600);
  CHECK(!crate.is_awake());
  CHECK(crate.position().y == near(0, 0.001));
  world.portals.set_open(portal, false);
  world.run(60);
  CHECK(crate.position().y == near(0.5, 0.01));
}

TEST_CASE("a rope falls asleep hanging through a portal that turns it") {
  PortalWorld world;
  world.portals.add({.a = {{0, 0}, pi / 2}, .b = {{20, 0}, 0}, .width = 6});
  BodyId above;
  for (const float y : {1.f, 0.5f, 0.f, -0.5f}) {
    const BodyId link = world.add_body({.position = {1 - y + 0.25f, 1}, .linear_damping = 2, .angular_damping = 4},
                                       Box{.size = {0.5f, 0.1f}});
    world.create_joint(above, link, Revolute{.anchor = {1 - y, 1}});
    above = link;
  }
  world.run(900);
  CHECK(world.passages().size() >= 2);
  CHECK(!world.body(above).is_awake());
  CHECK(world.body(above).field() == Field{});
}

TEST_CASE("a restore or a load brings back the last step's crossings") {
  PortalWorld world({.gravity = {0, 0}});
  world.portals.add({.a = {{0, 0}, pi}, .b = {{50, 0}, 0}, .width = 3, .max_speed = 9});
  const BodyId crate = world.add_body({.position = {-2, 0}, .velocity = {5, 0}}, Box{});
  for (int i = 0; i < 60 && world.portals.crossings().empty(); ++i) world.step(tick);
  Snapshot snapshot;
  world.save(snapshot);
  world.step(tick);
  world.restore(snapshot);
  PortalWorld loaded;
  REQUIRE(loaded.load(snapshot.bytes()));
  for (const Portals* portals : {&world.portals, &loaded.portals}) {
    REQUIRE(portals->crossings().size() == 1);
    CHECK(portals->crossings()[0].body == crate);
    CHECK(portals->crossings()[0].map.position == Vec2{50, 0});
    CHECK(portals->def(portals->crossings()[0].portal).max_speed == 9);
  }
}

TEST_CASE("sensors see a body that goes through a portal only where it really is, and once") {
  for_seeds(40, [](Random& random) {
    PortalWorld world({.gravity = {0, 0}});
    world.add_holes(false);
    const auto sensor = [&](Vec2 at) {
      return world.add_static(at, random.chance() ? Geometry(Box{.size = {3, 2}}) : Circle{1}, {.sensor = true});
    };
    const BodyId before = sensor({0, 0.9f}), after = sensor({10, 0.9f});
    for (const float x : {0.f, 10.f}) sensor({x, -1.1f});
    const Geometry shape = random.chance() ? figure(random.chance()) : Circle{0.4f};
    const float speed = random.pick({2.f, 20.f, 100.f});
    const BodyId body = world.add_body({.position = {0, random.uniform(3.1f, 4)}, .velocity = {0, -speed}}, shape);
    world.create_shape(body, Circle{0.2f}, {.sensor = true});
    world.add_static({0, -0.5f}, Circle{0.3f}, {.filter = {.category = 2}, .user_data = 1});
    std::vector<BodyId> entered;
    world.run(steps_in(9 / speed), [&] {
      for (const SensorEvent& event : world.events().sensor_begin) {
        if (event.visitor.body == body || event.visitor.shape_data == 1) entered.push_back(event.sensor.body);
      }
    });
    std::ranges::sort(entered);
    CHECK(entered == std::vector{before, after});
  });
}
