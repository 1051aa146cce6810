// Portals' events, rays, errors and snapshots.
#include <limits>

#include "portal_rig.hpp"

using namespace ledge;
using namespace ledge::test;

TEST_CASE("A crossing says who went where, and how to follow them smoothly") {
  PortalWorld world({.gravity = {0, 0}});
  const PortalId id = world.portals.add({.a = {{0, 0}, 0}, .b = {{20, 5}, pi / 2}, .width = 2, .user_data = 7});
  const BodyId ball = world.add_body({.position = {0.05f, 0.5f}, .velocity = {-6, 0}, .user_data = 9}, Circle{0.25f});
  world.step(tick);
  REQUIRE(world.portals.crossings().size() == 1);
  const Crossing crossing = world.portals.crossings()[0];
  CHECK(crossing.portal == id);
  CHECK(crossing.entry == PortalEnd::a);
  CHECK(crossing.body == ball);
  CHECK(crossing.portal_data == 7);
  CHECK(crossing.body_data == 9);
  CHECK(crossing.turn == near(-pi / 2, 1e-5));
  CHECK(crossing.previous_pose.position == near({20.5f, 4.95f}, 1e-4));
  CHECK(crossing.map * Vec2{-0.05f, 0.5f} == near(world.body(ball).position(), 1e-4));
  CHECK(world.portals.map(id, PortalEnd::b) * world.body(ball).position() == near({-0.05f, 0.5f}, 1e-4));

  const std::vector<Passage> passages = world.passages();
  REQUIRE(passages.size() == 1);
  CHECK(passages[0].entry.position == near({20, 5}, 0));
  CHECK(world.body(passages[0].image).position() == near({-0.05f, 0.5f}, 1e-4));
  world.step(tick);
  CHECK(world.portals.crossings().empty());
}

TEST_CASE("A ray goes through portals") {
  PortalWorld world;
  const PortalId door = world.add_rooms(GENERATE(false, true), 5);
  std::vector<Ray> legs;

  SECTION("to the floor of the far room") {
    const PortalHit result = world.portals.cast_ray({{-4, 2}, {12, -2}}, {}, &legs);
    REQUIRE(result.hit);
    CHECK(result.crossings == 1);
    CHECK(result.hit->point == near({54, 5}, 0.001));
    CHECK(result.hit->fraction == near(0.5, 0.001));
    REQUIRE(legs.size() == 2);
    CHECK(legs[0].to == near({0, 1}, 0.001));
    CHECK(legs[1].from == near({50, 6}, 0.001));
  }
  SECTION("but not above the opening, when closed, or for a shape that may not pass") {
    CHECK(world.portals.cast_ray({{-4, 4}, {4, 4}}).hit.value().point == near({0, 4}, 0.001));
    world.portals.set_mask(door, 2);
    const ShapeId shape = world.shape_of(world.add_ball({-10, 1}));
    CHECK(world.portals.cast_ray({{-4, 1}, {4, 1}}, {.as = shape}).hit.value().point == near({0, 1}, 0.001));
    world.portals.set_open(door, false);
    CHECK(world.portals.cast_ray({{-4, 1}, {4, 1}}).hit.value().point == near({0, 1}, 0.001));
  }
  SECTION("and sees the part of a body that is through, not the part that it left") {
    const BodyId plank = world.add_box({-0.5f, 0.25f}, {4, 0.5f});
    world.step(tick);
    CHECK(world.portals.cast_ray({{51, 8}, {51, 4}}).hit.value().body == plank);
    CHECK_FALSE(world.portals.cast_ray({{1.2f, 2}, {1.2f, 0.1f}}, {.statics = false}).hit);
  }
}

TEST_CASE("A ray between facing mouths ends") {
  PortalWorld world;
  world.portals.add({.a = {{0, 0}, 0}, .b = {{1, 0}, pi}, .width = 2});
  const PortalHit result = world.portals.cast_ray({{0.5f, 0}, {1e5f, 0}});
  CHECK(result.crossings == Portals::max_ray_crossings);
  CHECK_FALSE(result.hit);
  CHECK(world.portals.cast_ray({{0.5f, 0}, {3.75f, 0}}).last_leg.to == near({0.75f, 0}, 1e-4));
}

TEST_CASE("A bad portal call is refused with its cause, and changes nothing") {
  PortalWorld world;
  Portals& portals = world.portals;
  const PortalId id = world.add_holes(false);
  const PortalId stale = portals.add({.width = 1});
  portals.remove(stale);
  const BodyId gone = world.create_body();
  world.destroy(gone);
  PortalWorld other;
  const PortalId foreign = other.add_holes(false);
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const std::uint64_t hash = world.hash();

  CHECK(world.refuses(ErrorKind::bad_value, "width", [&] { CHECK_FALSE(portals.add({})); }));
  CHECK(world.refuses(ErrorKind::bad_value, "width", [&] { portals.add({.width = nan}); }));
  CHECK(world.refuses(ErrorKind::bad_value, "position", [&] { portals.add({.b = {{nan, 0}}, .width = 1}); }));
  CHECK(world.refuses(ErrorKind::bad_value, "angle", [&] { portals.place(id, PortalEnd::a, {{0, 0}, nan}); }));
  CHECK(world.refuses(ErrorKind::bad_value, "offset", [&] { portals.add({.width = 1, .offset = -1}); }));
  CHECK(world.refuses(ErrorKind::bad_value, "cooldown", [&] { portals.add({.width = 1, .cooldown = nan}); }));
  CHECK(world.refuses(ErrorKind::bad_value, "ray", [&] { portals.cast_ray({{nan, 0}, {0, 0}}); }));
  CHECK(world.refuses(ErrorKind::bad_id, "body", [&] { portals.add({.a = {.body = gone}, .width = 1}); }));
  for (const PortalId bad : {PortalId{}, stale, foreign}) {
    CHECK_FALSE(portals.contains(bad));
    CHECK(world.refuses(ErrorKind::bad_id, "Portals::remove", [&] { portals.remove(bad); }));
    CHECK(world.refuses(ErrorKind::bad_id, "Portals::set_open", [&] { portals.set_open(bad, false); }));
    CHECK(world.refuses(ErrorKind::bad_id, "Portals::map", [&] { portals.map(bad, PortalEnd::a); }));
  }
  CHECK(world.hash() == hash);

  world.add_box({5, 0.5f}, {1, 1}, {.pre_solve = true});
  world.on_pre_solve([&](Contact&) { portals.remove(id); });
  CHECK(world.refuses(ErrorKind::wrong_moment, "Portals::remove", [&] { world.step(tick); }));
  CHECK(portals.def(id).b.position == near({10, 0}, 0));
}

TEST_CASE("Anything may happen to a body in a mouth") {
  const int action = GENERATE(range(0, 6));
  CAPTURE(action);
  PortalWorld world;
  world.add_rooms(false);
  const BodyId crate = world.add_box({-0.2f, 0.5f});
  world.run(5);
  const Body body = world.body(crate);
  if (action == 0) world.destroy(crate);
  if (action == 1) body.set_enabled(false);
  if (action == 2) body.set_type(BodyType::static_);
  if (action == 3) body.set_position({30, 0});
  if (action == 4) world.create_shape(crate, Circle{0.2f});
  if (action == 5) world.destroy(world.passages().at(0).image);
  CHECK(world.count_crossings(30) == 0);
  CHECK(world.passages().size() == (action >= 4 ? 1 : 0));
  if (action >= 4) CHECK(body.position() == near({-0.2f, 0.5f}, 0.01));
}

TEST_CASE("Portals follow a shift of the origin") {
  PortalWorld world;
  const PortalId door = world.add_rooms(true);
  const BodyId crate = world.add_body({.position = {-1, 0.5f}, .velocity = {3, 0}}, Box{}, {.friction = 0});
  world.run(15);
  world.shift_origin({100, -20});
  CHECK(world.portals.def(door).b.position == near({-50, 21.5f}, 1e-4));
  CHECK(world.count_crossings(45) == 1);
  CHECK(world.body(crate).position() == near({-48, 20.5f}, 0.01));
}

namespace {

// A character runs through a doorway into an endless fall, among loose bodies.
struct BusyWorld : HeroWorld {
  BusyWorld() {
    add_rooms(true, 2);
    portals.add({.a = {{55, 2}, pi / 2}, .b = {{-6, 6}, -0.3f}, .width = 2.5f});
    portals.add(
        {.a = {{-12, 0}, pi / 2}, .b = {{-12, 5}, -pi / 2}, .width = 2, .mode = PortalMode::instant, .cooldown = 0.1f});
    add_ball({-12, 2});
    const BodyId crate = add_box({-1.5f, 0.5f});
    create_joint(crate, add_ball({-0.3f, 0.4f}, 0.4f),
                 DistanceJoint{.anchor = {-1.5f, 0.5f}, .anchor_b = {-0.3f, 0.4f}});
    spawn(true, {-4, 0});
    move(1);
  }
};

}  // namespace

TEST_CASE("A run with portals and a character can be loaded into another world at every step") {
  BusyWorld steady;
  BusyWorld loaded;
  Snapshot snapshot;
  std::size_t crossings = 0;
  for (int step = 0; step < 300; ++step) {
    steady.save(snapshot);
    REQUIRE(loaded.load(snapshot.bytes()));
    steady.step(tick);
    loaded.step(tick);
    REQUIRE(loaded.hash() == steady.hash());
    REQUIRE(loaded.portals.crossings().size() == steady.portals.crossings().size());
    crossings += steady.portals.crossings().size();
    loaded.run(step % 3);
  }
  CHECK(crossings > 10);
}

TEST_CASE("Damaged bytes are refused by portals and characters, or are safe to step") {
  int refused = 0;
  for_seeds(150, [&](Random& random) {
    BusyWorld world;
    world.run(random.integer(20, 60));
    Module& module = random.chance() ? static_cast<Module&>(world.portals) : world.characters;
    std::vector<std::byte> bytes;
    Writer writer(bytes);
    module.save(writer);
    for (int i = 0; i < 6; ++i) bytes[random.bits() % bytes.size()] = static_cast<std::byte>(random.bits());
    Reader reader(bytes);
    if (!module.restore(reader)) {
      ++refused;
      return;
    }
    world.errors_of([&] { world.run(20); });
    CHECK(is_finite(world.feet()));
  });
  CHECK(refused > 10);
}
