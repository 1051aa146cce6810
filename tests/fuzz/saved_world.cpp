// A saved world with any bytes changed, and its checksum made right again, is refused or is safe to play.
#include <algorithm>
#include <cstring>

#include "playground.hpp"
#include "snapshot/digest.hpp"

namespace ledge::test {
namespace {

constexpr Arena arena{.reach = 8, .bodies = 25};

void play(World& world, Random& random, int steps) {
  for (int step = 0; step < steps; ++step) {
    world.step(1 / 60.f);
    for (int i = 0; i < 3; ++i) change_at_random(world, random, arena);
    use_mechanics_at_random(world, random, arena);
  }
}

// Made afresh, so that the corpus holds only edits and outlives changes of the format.
std::vector<std::byte> sound_save() {
  World world(quiet_world());
  add_mechanics(world);
  add_room(world);
  Random random(3);
  play(world, random, 100);
  const auto add_cog = [&](Vec2 position) {
    const BodyId cog = world.create_body({.position = position});
    world.create_shape(cog, Circle{}, {.reports = {.impulse = true}});
    return world.create_joint({}, cog, Revolute{.anchor = position});
  };
  world.create_joint(Gear{add_cog({-6, -7.8f}), add_cog({-1, -7.5f})});
  world.create_shape(world.create_body({.position = {5, -7.8f}}), Box{});
  play(world, random, 3);
  Snapshot snapshot;
  world.save(snapshot);
  const std::span<const std::byte> bytes = snapshot.bytes();
  return {bytes.begin(), bytes.end()};
}

void edit(std::vector<std::byte>& bytes, Random& random) {
  const std::size_t at = random.bits() % (bytes.size() / 4) * 4 + random.pick({0U, 0U, 0U, 1U, 2U, 3U});
  if (at + 4 > bytes.size()) return;
  std::uint32_t word = 0, elsewhere = 0;
  std::memcpy(&word, &bytes[at], sizeof word);
  std::memcpy(&elsewhere, &bytes[random.bits() % (bytes.size() / 4) * 4], sizeof elsewhere);
  const auto noise = static_cast<std::uint32_t>(random.bits());
  word = random.pick({word ^ 1U << noise % 32, word + 1, word - 1, 0U, ~0U, noise % 64, noise, elsewhere, 0x7f000000U});
  std::memcpy(&bytes[at], &word, sizeof word);
}

// The header ends with the digest of what follows it.
void reseal(std::vector<std::byte>& bytes) {
  constexpr std::size_t header = 24;
  const std::uint64_t digest = digest_of(std::span(bytes).subspan(header));
  std::memcpy(&bytes[header - sizeof digest], &digest, sizeof digest);
}

void try_edits(Random& edits) {
  static const std::vector<std::byte> sound = sound_save();
  std::vector<std::byte> bytes = sound;
  Random random(edits.bits());
  while (edits.has_choices()) edit(bytes, edits);
  reseal(bytes);

  World world(quiet_world());
  add_mechanics(world);
  if (!world.load(bytes)) {
    require(bytes != sound, "the unchanged save loads");
    require(world.stats().bodies == 0, "a refused file changes nothing");
    return;
  }
  play(world, random, 4);
  call_wildly(world, random, arena);
  world.step(1 / 60.f);
  std::vector<BodyId> bodies;
  world.bodies(bodies);
  for (const BodyId body : bodies) world.destroy(body);
  world.step(1 / 60.f);
}

}  // namespace
}  // namespace ledge::test

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  ledge::test::Random edits(std::span(data, std::min<std::size_t>(size, 62)));
  ledge::test::try_edits(edits);
  return 0;
}
