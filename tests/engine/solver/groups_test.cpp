// Large worlds are solved in groups of islands, which must change no result.
#include "support/churn.hpp"
#include "support/fixture.hpp"

namespace ledge::test {
namespace {

// Some thousands of bodies in short stacks, half of them asleep, and some hinged together.
void add_stacks(TestWorld& world) {
  world.add_static({0, -0.5f}, Box{.size = {1000, 1}});
  for (int stack = 0; stack < 700; ++stack) {
    const float x = 1.3f * static_cast<float>(stack - 350);
    BodyId below;
    for (int level = 0; level < 4; ++level) {
      const BodyId crate = world.add_body({.position = {x, 0.5 + level}, .awake = stack % 2 == 0}, Box{});
      if (below && stack % 5 == 0) world.create_joint(below, crate, Revolute{.anchor = {x, level}});
      below = crate;
    }
  }
}

// Makes, destroys, wakes, shoves or ties together a few bodies.
void stir(TestWorld& world, Random& random) {
  const Arena arena;
  for (int i = 0; i < 12; ++i) {
    const BodyId first = random_body(world, random, arena);
    const BodyId second = random_body(world, random, arena);
    if (first == second || world.body(first).type() != BodyType::dynamic) continue;
    const Vec2 place = world.body(first).position();
    if (i % 4 == 0) {
      world.destroy(first);
      world.add_body({.position = place + Vec2{0.65f, 0}}, Circle{0.2f});
    } else if (i == 1) {
      world.create_joint(first, second,
                         DistanceJoint{.anchor = place, .anchor_b = world.body(second).position() + 0.1f});
    } else {
      world.body(first).set_velocity(random.point(6));
    }
  }
}

TEST_CASE("Groups that are kept through any changes give the results of one group", "[threads]") {
  TestWorld kept({.threads = 2, .adaptive_threads = false});
  TestWorld single;
  Random kept_random(1), single_random(1);
  add_stacks(kept);
  add_stacks(single);
  Snapshot snapshot;
  for (int step = 0; step < 100; ++step) {
    CAPTURE(step);
    single.save(snapshot);
    single.restore(snapshot);  // Which forgets the groups.
    kept.step(tick);
    single.step(tick);
    REQUIRE(kept.hash() == single.hash());
    stir(kept, kept_random);
    stir(single, single_random);
  }
  CHECK(kept.stats().awake_bodies > 1500);
}

}  // namespace
}  // namespace ledge::test
