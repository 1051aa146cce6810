// A saved world of any version, with any bytes changed, and its checksum made right again, is refused or is safe to
// play.
#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>
#include <iterator>
#include <string>

#include "playground.hpp"
#include "saving.hpp"
#include "tools/inventory.hpp"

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
  add_pool(world);
  Random random(3);
  play(world, random, 100);
  const auto add_cog = [&](Vec2 position) {
    const BodyId cog = world.create_body({.position = position});
    world.create_shape(cog, Circle{}, {.reports = {.impulse = true}});
    return world.create_joint({}, cog, Revolute{.anchor = position});
  };
  world.create_joint(Gear{add_cog({-6, -7.8f}), add_cog({-1, -7.5f})});
  world.create_shape(world.create_body({.position = {5, -7.8f}}), Box{});
  world.create_shape(world.create_body({.type = BodyType::static_, .position = {2, -8}}), Tiles{{"#.#", "###"}});
  play(world, random, 3);
  Snapshot snapshot;
  world.save(snapshot);
  const std::span<const std::byte> bytes = snapshot.bytes();
  return {bytes.begin(), bytes.end()};
}

void edit(std::vector<std::byte>& bytes, Random& random) {
  const std::size_t at = random.bits() % (bytes.size() - 3);
  std::uint32_t word = 0, elsewhere = 0;
  std::memcpy(&word, &bytes[at], sizeof word);
  std::memcpy(&elsewhere, &bytes[random.bits() % (bytes.size() - 3)], sizeof elsewhere);
  const auto noise = static_cast<std::uint32_t>(random.bits());
  word = random.pick({word ^ 1U << noise % 32, word + 1, word - 1, 0U, ~0U, noise % 64, noise, elsewhere, 0x7f000000U});
  std::memcpy(&bytes[at], &word, sizeof word);
}

std::vector<std::byte> kept_save(const char* path) {
  std::ifstream file(std::string(LEDGE_TEST_DIR "/") + path, std::ios::binary);
  const std::string text(std::istreambuf_iterator<char>(file), {});
  const std::span<const std::byte> bytes = std::as_bytes(std::span(text));
  require(!bytes.empty(), "a kept save is read");
  return {bytes.begin(), bytes.end()};
}

void try_edits(Random& edits) {
  static const std::vector<std::byte> fresh = sound_save();
  // Half are of version 2, with and without caches of use, and half of version 1.
  static const std::array saves{fresh,
                                fresh,
                                from_another_build(fresh),
                                kept_save("portability/world_v1.bin"),
                                kept_save("tools/data/saves/v1_joint_kinds.bin"),
                                kept_save("tools/data/saves/v1_pixels.bin")};
  Random random(edits.bits());
  const std::vector<std::byte>& sound = saves[random.bits() % saves.size()];
  std::vector<std::byte> bytes = sound;
  while (edits.has_choices()) edit(bytes, edits);
  reseal(bytes);
  require(first_difference(sound, bytes).empty() || bytes != sound, "a save does not differ from itself");

  World world(quiet_world());
  add_mechanics(world);
  world.add<Areas>();
  world.add<Frost>();
  if (!world.load(bytes)) {
    require(bytes != sound, "the unchanged save loads");
    require(world.stats().bodies == 0, "a refused file changes nothing");
    return;
  }
  Snapshot again;
  world.save(again);
  require(!again.bytes().empty(), "what was loaded can be saved");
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
