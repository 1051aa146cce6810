// Benchmarks of a tile map of 4,000 by 1,000 cells: making it, stepping beside it and editing it.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdint>
#include <ledge/engine.hpp>
#include <memory>

#include "support/random.hpp"

namespace ledge::bench {
namespace {

constexpr int columns = 4000, rows = 1000;

// Runs of blocks, slopes, planks, water and air, each from 1 to `longest` cells long. A slope is always one cell.
TileMapDef mixed_map(int longest) {
  constexpr std::uint16_t slope = 4;
  TileMapDef def{.kinds = {{},
                           {.shape = {.friction = 0}},
                           {.outlines = {Box{.size = {1, 0.25f}, .center = {0.5f, 0.875f}}}},
                           {.outlines = {Polygon{{{0, 0}, {1, 0}, {1, 1}}}}},
                           {.shape = {.sensor = true}}},
                 .grid = {columns}};
  test::Random random(1);
  while (def.grid.tiles.size() < std::size_t{columns} * rows) {
    const auto kind = static_cast<std::uint16_t>(random.integer(0, 5));
    const Tile tile{kind, static_cast<std::uint16_t>(kind == slope ? random.integer(0, 3) : 0)};
    def.grid.tiles.insert(def.grid.tiles.end(),
                          kind == slope ? 1 : static_cast<std::size_t>(random.integer(1, longest)), tile);
  }
  def.grid.tiles.resize(std::size_t{columns} * rows);
  return def;
}

TileMap add_map(World& world, const TileMapDef& def) {
  return world.tile_map(world.create_tile_map(world.create_body({.type = BodyType::static_}), def));
}

// With the first step, which finishes the work.
void load(benchmark::State& state) {
  const TileMapDef def = mixed_map(static_cast<int>(state.range(0)));
  for ([[maybe_unused]] auto iteration : state) {
    auto world = std::make_unique<World>();
    add_map(*world, def);
    world->step(1 / 60.f);
    state.PauseTiming();
    state.counters["pieces"] = static_cast<double>(world->stats().pieces);
    world.reset();
    state.ResumeTiming();
  }
}

// Of 100 bodies that drift above the map, or above nothing.
void step(benchmark::State& state) {
  World world({.gravity = {0, 0}, .sleep = false});
  if (state.range(0) > 0) add_map(world, mixed_map(static_cast<int>(state.range(0))));
  for (int i = 0; i < 100; ++i)
    world.create_shape(world.create_body({.position = {2 * i, rows + 2}, .velocity = {1, 0}}), Box{});
  world.step(1 / 60.f);
  for ([[maybe_unused]] auto iteration : state) world.step(1 / 60.f);
}

void set_tile(benchmark::State& state) {
  World world;
  const TileMap map = add_map(world, mixed_map(static_cast<int>(state.range(0))));
  world.step(1 / 60.f);
  test::Random random(2);
  for ([[maybe_unused]] auto iteration : state) {
    const Cell cell{random.integer(0, columns - 1), random.integer(0, rows - 1)};
    map.set_tile(cell, {static_cast<std::uint16_t>(random.integer(0, 5))});
    world.step(1 / 60.f);
  }
}

BENCHMARK(load)->Name("tiles/load")->Arg(32)->Arg(8)->Arg(1)->Iterations(2)->Unit(benchmark::kMillisecond);
BENCHMARK(step)->Name("tiles/step")->Arg(0)->Arg(32)->Iterations(5000)->Unit(benchmark::kMicrosecond);
BENCHMARK(set_tile)->Name("tiles/set_tile_and_step")->Arg(32)->Iterations(5000)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace ledge::bench
