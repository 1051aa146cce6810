// Random worlds, with churn and mechanics, go through files. This is what finds a member that has no column.
//
//   ledge_reload [WORLDS]
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "playground.hpp"
#include "saving.hpp"
#include "support/ledger.hpp"

namespace ledge::test {
namespace {

constexpr Arena arena{.reach = 7, .bodies = 40};

std::vector<std::byte> file_of(const World& world) {
  Snapshot snapshot;
  world.save(snapshot);
  const std::span<const std::byte> bytes = snapshot.bytes();
  return {bytes.begin(), bytes.end()};
}

void load(World& world, std::span<const std::byte> file) {
  const Status status = world.load(file);
  require(status.error.empty(), ("the file loads: " + status.error).c_str());
}

void change(World& world, Random& random) {
  for (int i = random.pick({0, 0, 1, 4}); i > 0; --i) change_at_random(world, random, arena);
  if (random.chance()) use_mechanics_at_random(world, random, arena);
}

void require_same(const World& a, const World& b) {
  if (a.checksum() == b.checksum()) return;
  require(false, ("a loaded world is the same: " + first_difference(file_of(a), file_of(b))).c_str());
}

// It opens whole, and no touch begins or ends twice.
void check_rebuilt(const World& world, const Ledger& so_far, Random random) {
  World later(quiet_world());
  add_mechanics(later);
  later.add<Areas>();
  load(later, from_another_build(file_of(world)));
  require(later.hash() == world.hash(), "a rebuilt world has the same bodies");
  Ledger ledger = so_far;
  for (int step = 0; step < 10; ++step) {
    later.step(1 / 60.f);
    ledger.record(later);
    change(later, random);
  }
  require(ledger.unpaired == so_far.unpaired, "a rebuilt world's events pair up");
  load(later, file_of(later));
}

void check_world(std::uint64_t seed) {
  WorldDef def = quiet_world();
  World world(def);
  def.max_simd = Simd::scalar;
  def.units_per_meter = 32;
  World copy(def);
  add_mechanics(world);
  add_mechanics(copy);
  add_room(world);
  add_pool(world);
  copy.add<Areas>();
  Random random(seed);
  Ledger ledger;
  for (int round = 0; round < 20; ++round) {
    load(copy, file_of(world));
    require_same(world, copy);
    check_rebuilt(world, ledger, random);
    for (int step = 0; step < 15; ++step) {
      world.step(1 / 60.f);
      copy.step(1 / 60.f);
      ledger.record(world);
      Random same = random;
      change(world, random);
      change(copy, same);
      require_same(world, copy);
    }
  }
}

}  // namespace
}  // namespace ledge::test

int main(int argc, char** argv) {
  const std::uint64_t worlds = argc > 1 ? std::strtoull(argv[1], nullptr, 10) : 8;
  for (std::uint64_t seed = 0; seed < worlds; ++seed) ledge::test::check_world(seed);
  std::printf("%llu worlds continued bit for bit\n", static_cast<unsigned long long>(worlds));
}
