// Touches and sensor overlaps against brute force, while the world changes at random.

#include "support/churn.hpp"
#include "support/fixture.hpp"
#include "support/ledger.hpp"
#include "support/oracle.hpp"

namespace ledge::test {
namespace {

TEST_CASE("The shapes that touch are exactly those that brute force finds") {
  for_seeds(12, [](Random& random) {
    const Arena arena{.bodies = random.pick({20U, 150U}), .compound = false};
    TestWorld world({.gravity = {0, 0}, .sleep = false});
    for (std::size_t i = 0; i < arena.bodies; ++i) add_random_body(world, random, arena);
    Ledger ledger;
    for (int step = 0; step < 60; ++step) {
      for (int changes = random.pick({0, 1, 5, 30}); changes > 0; --changes) change_at_random(world, random, arena);
      // Contacts are found as the step starts, so the answers are worked out before it.
      const std::vector<PlacedShape> shapes = placed_shapes(world);
      std::set<Ledger::Pair> needed, possible;
      const float reach = 0.05f + 4 * tick * std::max(world.top_speed(), 5.f);
      for (const PlacedShape& a : shapes) {
        const Aabb around = a.bounds.grown(reach);
        for (const PlacedShape& b : shapes) {
          if (a.id >= b.id || !around.overlaps(b.bounds) || a.sensor || b.sensor) continue;
          if ((a.type != BodyType::dynamic && b.type != BodyType::dynamic) || !may_meet(world, a, b)) continue;
          possible.emplace(a.id, b.id);
          const bool awake = world.body(a.body).is_awake() || world.body(b.body).is_awake();
          if (awake && a.gap(b) < 0 && !may_have_joins(a, shapes) && !may_have_joins(b, shapes))
            needed.emplace(a.id, b.id);
        }
      }
      world.step(tick);
      ledger.record(world);
      CAPTURE(step);
      REQUIRE(ledger.unpaired == 0);
      for (const Ledger::Pair& pair : needed) {
        if (!ledger.touches.contains(pair)) FAIL("missed shapes " << pair.first.index << " and " << pair.second.index);
      }
      REQUIRE(std::ranges::includes(possible, ledger.touches));
    }
    CHECK(ledger.begins > 0);
  });
}

TEST_CASE("Sensors overlap exactly the shapes that brute force finds") {
  for_seeds(12, [](Random& random) {
    const Arena arena{.reach = 8, .bodies = 80, .joints = false};
    TestWorld world({.gravity = {0, 0}});
    for (std::size_t i = 0; i < arena.bodies; ++i) add_random_body(world, random, arena);
    Ledger ledger;
    std::vector<ShapeId> listed;
    std::set<Ledger::Pair> late;
    for (int step = 0; step < 80; ++step) {
      for (int changes = random.pick({0, 1, 10}); changes > 0; --changes) change_at_random(world, random, arena);
      world.step(tick);
      ledger.record(world);
      CAPTURE(step);
      REQUIRE(ledger.unpaired == 0);
      const std::vector<PlacedShape> shapes = placed_shapes(world);
      const std::set<Ledger::Pair> was_late = std::exchange(late, {});
      std::size_t total = 0;
      for (const PlacedShape& sensor : shapes) {
        if (!sensor.sensor) continue;
        world.shape(sensor.id).overlaps(listed);
        total += listed.size();
        for (const PlacedShape& visitor : shapes) {
          const bool reported = ledger.overlaps.contains({sensor.id, visitor.id});
          const double gap = sensor.gap(visitor);
          const bool moves = sensor.type != BodyType::static_ || visitor.type != BodyType::static_;
          const bool expected = gap < 0 && moves && !visitor.sensor && may_meet(world, sensor, visitor);
          if (reported == (std::ranges::count(listed, visitor.id) == 1) &&
              (reported == expected || std::abs(gap) < 0.006))
            continue;
          // A body that is struck in a step can outrun the search for pairs until the next.
          if (expected && !reported && !was_late.contains({sensor.id, visitor.id})) {
            late.emplace(sensor.id, visitor.id);
            continue;
          }
          FAIL("sensor " << sensor.id.index << " and shape " << visitor.id.index << " at a gap of " << gap);
        }
      }
      REQUIRE(late.size() <= 2);
      REQUIRE(total == ledger.overlaps.size());
    }
    CHECK(ledger.begins > 0);
  });
}

TEST_CASE("Every begin gets its end, whatever happens to the world") {
  for_seeds(20, [](Random& random) {
    const Arena arena{.reach = 6, .bodies = 60};
    TestWorld world({.gravity = {0, random.pick({0.f, -10.f})}});
    world.allow_blow_ups();
    Ledger ledger;
    world.run(300, [&] {
      ledger.record(world);
      for (int changes = random.pick({0, 0, 2, 20}); changes > 0; --changes) change_at_random(world, random, arena);
    });
    std::vector<BodyId> bodies;
    world.bodies(bodies);
    for (const BodyId body : bodies) world.destroy(body);
    world.step(0);
    ledger.record(world);
    CHECK(ledger.begins > 20);
    CHECK(ledger.unpaired == 0);
    CHECK(ledger.touches.size() + ledger.overlaps.size() == 0);
    const Stats left = world.stats();
    CHECK(left.bodies + left.awake_bodies + left.shapes + left.pieces + left.joints + left.pairs == 0);
  });
}

}  // namespace
}  // namespace ledge::test
