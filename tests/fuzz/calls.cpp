// Any sequence of calls, with all the mechanics on, keeps the world finite, its events paired, and its saves exact.
#include "playground.hpp"
#include "support/ledger.hpp"

namespace ledge::test {
namespace {

constexpr Arena arena{.reach = 8, .bodies = 30};

void step(World& world, Ledger& ledger, float dt) {
  world.step(dt);
  ledger.record(world);
  require(ledger.unpaired == 0, "every event is paired");
  require_finite(world);
}

void require_exact_copy(World& world, Ledger& ledger) {
  Snapshot snapshot;
  world.save(snapshot);
  World copy(quiet_world());
  add_mechanics(copy);
  const Status loaded = copy.load(snapshot.bytes());
  require(loaded.error.empty(), ("a save loads: " + loaded.error).c_str());
  Ledger copied = ledger;
  for (int i = 0; i < 2; ++i) {
    step(world, ledger, 1 / 60.f);
    step(copy, copied, 1 / 60.f);
  }
  require(ledger.digest == copied.digest, "a loaded world runs as the saved one does");
}

void play(Random& random) {
  World world(quiet_world());
  add_mechanics(world);
  if (random.chance()) add_room(world);
  Ledger ledger, saved_ledger;
  Snapshot snapshot;
  world.save(snapshot);
  const bool tame = random.chance();
  while (random.has_choices()) {
    const int choice = random.integer(0, 31);
    if (choice < 6) {
      if (world.stats().bodies < arena.bodies) add_random_body(world, random, arena);
    } else if (choice < 14) {
      change_at_random(world, random, arena);
    } else if (choice < 20) {
      use_mechanics_at_random(world, random, arena);
    } else if (choice < 25) {
      if (!tame) call_wildly(world, random, arena);
    } else if (choice < 30) {
      const float dt = random.pick({1 / 60.f, 1 / 60.f, 1 / 60.f, 1 / 30.f, 0.1f, 1e-3f, 1e-20f, 0.f});
      for (int steps = random.integer(1, 3); steps > 0; --steps) step(world, ledger, dt);
    } else if (choice == 30) {
      world.save(snapshot);
      saved_ledger = ledger;
    } else if (random.chance(0.2f)) {
      world.restore(snapshot);
      ledger = saved_ledger;
    }
  }
  require_exact_copy(world, ledger);
}

}  // namespace
}  // namespace ledge::test

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  ledge::test::Random random(std::span(data, size));
  ledge::test::play(random);
  return 0;
}
