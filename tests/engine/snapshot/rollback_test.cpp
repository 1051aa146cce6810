// Saving, restoring and loading.

#include "support/churn.hpp"
#include "support/fixture.hpp"
#include "support/ledger.hpp"

namespace ledge::test {
namespace {

// Runs with random changes, which depend only on the seed and the world. Returns the digest of all that happened.
std::uint64_t play(TestWorld& world, int steps, std::uint64_t seed, BodyId spared = {}) {
  world.allow_blow_ups();
  Random random(seed);
  Ledger ledger;
  for (int step = 0; step < steps; ++step) {
    for (int changes = random.pick({0, 0, 1, 8}); changes > 0; --changes)
      change_at_random(world, random, {.reach = 8, .bodies = 300, .spared = spared});
    world.step(tick);
    ledger.record(world);
  }
  return ledger.digest;
}

std::vector<std::byte> bytes_of(const World& world) {
  Snapshot snapshot;
  world.save(snapshot);
  const std::span<const std::byte> bytes = snapshot.bytes();
  return {bytes.begin(), bytes.end()};
}

TEST_CASE("The run after a restore or a load is identical, events included") {
  for_seeds(6, [](Random& random) {
    TestWorld world;
    const BodyId ground = add_busy_scene(world, 150);
    play(world, 90, random.bits(), ground);
    // Some changes are still waiting for a step.
    for (int i = 0; i < 10; ++i) change_at_random(world, random, {.spared = ground});
    Snapshot snapshot;
    world.save(snapshot);
    const std::uint64_t hash = world.hash(), seed = random.bits(), first = play(world, 270, seed, ground);

    world.restore(snapshot);
    CHECK(world.hash() == hash);
    CHECK(world.step_count() == 90);
    CHECK(play(world, 270, seed, ground) == first);

    TestWorld other({.gravity = {1, 1}, .sleep = false, .substeps = 8, .max_simd = Simd::sse4});
    other.add_floor();
    REQUIRE(other.load(snapshot.bytes()).error.empty());
    CHECK(play(other, 270, seed, ground) == first);
  });
}

TEST_CASE("Rolling back at every step changes nothing") {
  for_seeds(6, [](Random& random) {
    TestWorld steady({.gravity = {0, 0}}), rolled({.gravity = {0, 0}});
    Snapshot snapshot;
    for (int step = 0; step < 300; ++step) {
      CAPTURE(step);
      rolled.save(snapshot);
      play(rolled, 2, random.bits());
      if (step % 2 == 0) {
        rolled.restore(snapshot);
      } else {
        const Status loaded = rolled.load(snapshot.bytes());
        CAPTURE(loaded.error);
        REQUIRE(loaded);
      }
      const std::uint64_t seed = random.bits();
      REQUIRE(play(rolled, 1, seed) == play(steady, 1, seed));
    }
  });
}

TEST_CASE("A restore brings back ids and user data, and later ids go stale") {
  TestWorld world;
  const BodyId old = world.add_body({.user_data = 1}, Box{}, {.user_data = 2});
  const JointId joint = world.create_joint({}, old, Weld{}, {.user_data = 3});
  Snapshot snapshot;
  world.save(snapshot);
  world.destroy(old);
  const BodyId later = world.add_box({5, 5});
  world.restore(snapshot);
  CHECK(!world.contains(later));
  CHECK(world.body(old).user_data() == 1);
  CHECK(world.shape(world.shape_of(old)).user_data() == 2);
  CHECK(world.joint(joint).def().user_data == 3);
  world.destroy(old);
  CHECK(world.add_box({5, 5}) == later);
}

TEST_CASE("Equal worlds save equal bytes") {
  TestWorld a({.id_seed = 7}), b({.id_seed = 7});
  for (TestWorld* world : {&a, &b}) play(*world, 60, 1, add_busy_scene(*world, 100));
  CHECK((bytes_of(a) == bytes_of(b)));
}

TEST_CASE("A save is the same bytes with every instruction set, and what repeats takes little room") {
  const auto saved_with = [](Simd simd) {
    TestWorld world({.max_simd = simd, .id_seed = 7});
    for (int i = 0; i < 2000; ++i) world.add_box({2 * (i % 50), 2 * (i / 50)});
    world.run(2);
    std::vector<std::byte> bytes = bytes_of(world);
    CHECK(bytes.size() < world.stats().memory_bytes / 4);
    const std::uint64_t hash = world.hash();
    world.run(2);
    CHECK(world.load(bytes));
    CHECK(world.hash() == hash);
    return bytes;
  };
  CHECK((saved_with(GENERATE(Simd::scalar, Simd::sse4)) == saved_with(Simd::avx512)));
}

struct Counter final : Module {
  explicit Counter(World&) {}
  std::string_view name() const override { return "counter"; }
  void after_step(float) override { ++steps; }
  void save(Writer& out) const override { out.write(steps); }
  bool restore(Reader& in) override { return in.read(steps) && steps != 13; }
  int steps = 0;
};

TEST_CASE("Modules are saved with the world, and one that refuses leaves it as it was") {
  TestWorld world;
  const Counter& counter = world.add<Counter>();
  world.add_box({0, 0});
  world.run(5);
  const std::vector<std::byte> good = bytes_of(world);
  world.run(8);
  const std::vector<std::byte> unlucky = bytes_of(world);
  CHECK(world.load(good));
  CHECK(counter.steps == 5);
  const std::uint64_t hash = world.hash();
  CHECK_THAT(world.load(unlucky).error, Catch::Contains("counter"));
  CHECK(counter.steps == 5);
  CHECK(world.hash() == hash);

  TestWorld plain;
  CHECK_THAT(plain.load(good).error, Catch::Contains("module"));
  Snapshot foreign;
  CHECK(world.errors_of([&] { world.restore(foreign); }).size() == 1);
  world.save(foreign);
  CHECK(plain.refuses(ErrorKind::bad_value, "counter", [&] { plain.restore(foreign); }));
  CHECK(world.hash() == hash);
}

TEST_CASE("A damaged file is refused, and the world is as it was") {
  TestWorld source, world, twin;
  play(source, 30, 1, add_busy_scene(source, 40));
  const std::vector<std::byte> good = bytes_of(source);
  for (TestWorld* each : {&world, &twin}) play(*each, 60, 2);
  Random random(1);
  for (int i = 0; i < 400; ++i) {
    std::vector<std::byte> bad = good;
    const std::size_t at = i < 128 ? i / 2 : random.bits() % good.size();
    if (i % 2 == 0) {
      bad[at] ^= std::byte{1} << random.integer(0, 7);
    } else {
      bad.resize(i % 10 == 1 ? good.size() + 1 + at : at);
    }
    CAPTURE(i, at);
    REQUIRE(!world.load(bad));
  }
  CHECK(play(world, 60, 3) == play(twin, 60, 3));
}

}  // namespace
}  // namespace ledge::test
