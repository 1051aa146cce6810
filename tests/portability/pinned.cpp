// Results that must be the same with every compiler and processor, and saved worlds that every release must open.
//
//   ledge_pinned            checks them
//   ledge_pinned --print    prints them
//   ledge_pinned FILE       checks them against what --print gave
//   ledge_pinned --hashes   pins the hashes again, after a change that is meant to alter results
//   ledge_pinned --world    also replaces the newest saved world, which is right only until it has been released
#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>

#include "fuzz/playground.hpp"
#include "support/ledger.hpp"

namespace ledge::test {
namespace {

constexpr const char* hashes_path = LEDGE_PINNED_DIR "/hashes.txt";
constexpr const char* old_world_path = LEDGE_PINNED_DIR "/world_v1.bin";
constexpr const char* world_path = LEDGE_PINNED_DIR "/world_v2.bin";

std::string read(const char* path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

void write(const char* path, std::string_view contents) {
  require(static_cast<bool>(std::ofstream(path, std::ios::binary) << contents << std::flush), "the file is written");
}

std::uint64_t play(World& world, int steps, const Arena& arena) {
  Random random(1);
  Ledger ledger;
  for (int step = 0; step < steps; ++step) {
    change_at_random(world, random, arena);
    if (world.find<Portals>() != nullptr && step % 4 == 0) use_mechanics_at_random(world, random, arena);
    world.step(1 / 60.f);
    ledger.record(world);
  }
  return ledger.digest;
}

void write_world() {
  World world(quiet_world());
  add_mechanics(world);
  add_room(world);
  play(world, 200, {.reach = 7, .bodies = 20});
  Snapshot snapshot;
  world.save(snapshot);
  const std::span<const std::byte> bytes = snapshot.bytes();
  write(world_path, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

std::string hashes(Simd simd, int threads) {
  WorldDef def = quiet_world();
  def.max_simd = simd;
  def.threads = threads;
  World busy(def), room(def), loaded(def);
  const BodyId ground = add_busy_scene(busy, 700);
  add_mechanics(room);
  add_room(room);
  add_mechanics(loaded);

  std::string lines;
  for (const char* path : {old_world_path, world_path}) {
    const std::string saved = read(path);
    const Status status = loaded.load(std::as_bytes(std::span(saved)));
    require(status.error.empty(), ("the saved world loads: " + status.error).c_str());
    lines += "loaded " + std::to_string(loaded.hash()) + "\n";
    lines += "resumed " + std::to_string(play(loaded, 60, {.reach = 7, .bodies = 20})) + "\n";
  }
  lines += "engine " + std::to_string(play(busy, 100, {.bodies = 1000, .spared = ground})) + "\n";
  lines += "mechanics " + std::to_string(play(room, 400, {.reach = 7, .bodies = 40})) + "\n";
  return lines + "checksum " + std::to_string(room.checksum()) + "\n";
}

int run(std::string_view option) {
  if (option == "--print") return std::fputs(hashes(Simd::scalar, 1).c_str(), stdout) < 0 ? 1 : 0;
  const bool pins = option == "--hashes" || option == "--world";
  if (option == "--world") write_world();
  if (pins) write(hashes_path, hashes(Simd::scalar, 1));
  const std::string pinned = read(pins || option.empty() ? hashes_path : option.data());
  require(!pinned.empty(), "the argument is --print, --hashes, --world or a file of hashes");
  for (const auto& [simd, threads] : {std::pair{Simd::scalar, 1}, {Simd::sse4, 1}, {Simd::avx512, 2}}) {
    const std::string found = hashes(simd, threads);
    if (found == pinned) continue;
    std::printf("With Simd %d and %d threads:\n%sPinned:\n%s", static_cast<int>(simd), threads, found.c_str(),
                pinned.c_str());
    return 1;
  }
  std::printf("The hashes are as pinned, up to Simd %d\n", static_cast<int>(World().simd()));
  return 0;
}

}  // namespace
}  // namespace ledge::test

int main(int argc, char** argv) { return ledge::test::run(argc > 1 ? argv[1] : ""); }
