// Falling asleep, and everything that wakes a body.
#include <functional>
#include <map>

#include "support/fixture.hpp"

namespace ledge::test {
namespace {

// Two crates asleep on a shelf, over a floor, with a third asleep far away.
struct Shelf {
  explicit Shelf(BodyType type) {
    world.add_floor();
    shelf = world.add_body({.type = type, .position = {0, 3}}, Box{.size = {4, 1}});
    lower = world.add_box({0, 4});
    upper = world.add_box({0, 5});
    bystander = world.add_box({20, 0.5f});
    world.run(90);
    REQUIRE(!world.body(upper).is_awake());
  }

  TestWorld world;
  BodyId shelf, lower, upper, bystander;
};

TEST_CASE("A sleeping stack falls when its support goes, however it goes") {
  using Removal = std::function<void(TestWorld&, BodyId)>;
  const std::map<std::string, Removal> removals{
      {"destroy", [](TestWorld& world, BodyId id) { world.destroy(id); }},
      {"destroy shape", [](TestWorld& world, BodyId id) { world.destroy(world.shape_of(id)); }},
      {"teleport",
       [](TestWorld& world, BodyId id) {
         world.body(id).set_position({-30, 3});
       }},
      {"disable", [](TestWorld& world, BodyId id) { world.body(id).set_enabled(false); }},
      {"filter", [](TestWorld& world, BodyId id) { world.shape(world.shape_of(id)).set_filter({.mask = 0}); }},
      {"sensor", [](TestWorld& world, BodyId id) { world.shape(world.shape_of(id)).set_sensor(true); }}};
  const BodyType type = GENERATE(BodyType::static_, BodyType::kinematic);
  for (const auto& [name, remove] : removals) {
    CAPTURE(name, type);
    Shelf scene(type);
    remove(scene.world, scene.shelf);
    scene.world.step(tick);
    CHECK(scene.world.body(scene.upper).velocity().y < -0.1f);
    CHECK(!scene.world.body(scene.bystander).is_awake());
    scene.world.run(120);
    CHECK(scene.world.body(scene.lower).position().y == near(0.5, 0.02));
    CHECK(scene.world.body(scene.upper).position().y < 1.8f);  // The landing may knock it off the lower one.
  }
}

TEST_CASE("Whatever could move a sleeping stack wakes all of it") {
  const std::map<std::string, std::function<void(Shelf&)>> nudges{
      {"wake", [](Shelf& s) { s.world.body(s.lower).wake(); }},
      {"velocity",
       [](Shelf& s) {
         s.world.body(s.lower).set_velocity({1, 0});
       }},
      {"spin", [](Shelf& s) { s.world.body(s.lower).set_angular_velocity(1); }},
      {"force",
       [](Shelf& s) {
         s.world.body(s.lower).apply_force({1, 0});
       }},
      {"impulse",
       [](Shelf& s) {
         s.world.body(s.lower).apply_impulse({1, 0});
       }},
      {"mass", [](Shelf& s) { s.world.body(s.lower).set_mass({.mass = 5}); }},
      {"gravity scale", [](Shelf& s) { s.world.body(s.lower).set_gravity_scale(-1); }},
      {"insomnia", [](Shelf& s) { s.world.body(s.lower).set_can_sleep(false); }},
      {"gravity",
       [](Shelf& s) {
         s.world.set_gravity({1, 0});
       }},
      {"no sleep", [](Shelf& s) { s.world.set_sleep(false); }},
      {"blast",
       [](Shelf& s) {
         s.world.explode({.position = {1, 4}});
       }},
      {"joint",
       [](Shelf& s) {
         s.world.create_joint(s.lower, s.world.add_ball({5, 5}), Weld{});
       }},
      {"belt", [](Shelf& s) { s.world.shape(s.world.shape_of(s.shelf)).set_material({.surface_speed = 1}); }},
      {"shelf moves",
       [](Shelf& s) {
         s.world.body(s.shelf).set_velocity({0, -1});
       }},
      {"shelf falls", [](Shelf& s) { s.world.body(s.shelf).set_type(BodyType::dynamic); }},
      {"wall appears",
       [](Shelf& s) {
         s.world.add_static({0.9f, 4}, Box{});
       }},
      {"body arrives", [](Shelf& s) {
         s.world.body(s.bystander).set_position({0.9f, 4});
       }}};
  for (const auto& [name, nudge] : nudges) {
    CAPTURE(name);
    Shelf scene(BodyType::kinematic);
    nudge(scene);
    scene.world.step(tick);
    CHECK(scene.world.body(scene.upper).is_awake());
  }
}

TEST_CASE("A body sleeps after half a second at rest, unless it or its neighbour may not") {
  TestWorld world;
  world.add_floor();
  const Body free = world.body(world.add_box({0, 0.5f})), held = world.body(world.add_box({5, 0.5f}));
  const Body restless = world.body(world.add_body({.position = {5, 1.5f}, .can_sleep = false}, Box{}));
  world.run(28);
  CHECK(free.is_awake());
  world.run(20);
  CHECK(!free.is_awake());
  CHECK(free.velocity() == Vec2{0, 0});
  CHECK(held.is_awake());
  restless.set_position({10, 0.5f});
  world.run(60);
  CHECK(!held.is_awake());
  CHECK(world.stats().awake_bodies == 1);
}

TEST_CASE("Nothing sleeps on a slow lift") {
  TestWorld world;
  const Body lift =
      world.body(world.add_body({.type = BodyType::kinematic, .velocity = {0, GENERATE(-0.01f, 0.01f)}}, Box{}));
  const Body crate = world.body(world.add_box({0, 1}));
  world.run(600);
  CHECK(std::abs(lift.position().y) == near(0.1, 1e-3));
  CHECK(crate.position().y - lift.position().y == near(1, 0.01));
}

TEST_CASE("A body that is made or put to sleep stays where it is until something meets it") {
  TestWorld world;
  const bool born_asleep = GENERATE(false, true);
  const Body sleeper = world.body(world.add_body({.awake = !born_asleep}, Box{}));
  if (!born_asleep) sleeper.sleep();
  world.add_ball({0, 6});
  world.run(55);
  CHECK(sleeper.position() == Vec2{0, 0});
  world.run(15);
  CHECK(sleeper.velocity().y < -3);
}

TEST_CASE("moved_bodies lists what moved, and says once when it fell asleep") {
  TestWorld world;
  world.add_floor();
  const BodyId crate = world.add_body({.position = {0, 1}, .user_data = 9}, Box{});
  std::vector<BodyMove> moves;
  int naps = 0;
  Vec2 last = world.body(crate).position();
  world.run(120, [&] {
    world.moved_bodies(moves);
    REQUIRE(moves.size() == (naps == 0 ? 1 : 0));
    for (const BodyMove& move : moves) {
      REQUIRE(move.body == crate);
      REQUIRE(move.user_data == 9);
      REQUIRE(move.pose.position == world.body(crate).position());
      REQUIRE(world.body(crate).previous_pose().position == near(std::exchange(last, move.pose.position), 1e-4));
      naps += move.fell_asleep ? 1 : 0;
    }
  });
  CHECK(naps == 1);
}

}  // namespace
}  // namespace ledge::test
