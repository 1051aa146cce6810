// What water costs: the same bodies afloat, lying on the bed of the drained canals, and touching nothing.
#include <ledge/ledge.hpp>

#include "suite.hpp"

namespace ledge::bench {
namespace {

enum class Setting { afloat, drained, weightless };

constexpr int per_canal = 500;
constexpr int warm_up = 120;

void canals(benchmark::State& state, Setting setting, int count) {
  World world({.gravity = {0, setting == Setting::weightless ? 0 : -10}, .sleep = false});
  Areas& areas = world.add<Areas>();
  const BodyId level = world.create_body({.type = BodyType::static_});
  for (int canal = 0; canal < count / per_canal; ++canal) {
    const float surface = 10 * static_cast<float>(canal);
    world.create_shape(level, Box{.size = {2 * per_canal + 4, 1}, .center = {per_canal, surface - 3.5f}});
    if (setting == Setting::afloat) {
      const Box water{.size = {2 * per_canal + 4, 3}, .center = {per_canal, surface - 1.5f}};
      areas.add(world.create_shape(level, water, {.sensor = true}), {.density = 2});
    }
    for (int i = 0; i < per_canal; ++i) {
      const BodyId body =
          world.create_body({.position = {2 * i, surface + 0.5f}, .angle = 0.1f * static_cast<float>(i % 5)});
      world.create_shape(body, i % 4 == 0 ? Geometry(Circle{0.3f}) : Geometry(Box{.size = {1, 0.5f}}));
    }
  }
  for (int i = 0; i < warm_up; ++i) world.step(tick);
  for ([[maybe_unused]] auto iteration : state) world.step(tick);
}

bool add_area_benchmarks() {
  const std::pair<std::string, Setting> settings[] = {
      {"afloat", Setting::afloat}, {"drained", Setting::drained}, {"weightless", Setting::weightless}};
  for (const int count : {10'000, 100'000}) {
    for (const auto& [name, setting] : settings) {
      benchmark::RegisterBenchmark(("areas/" + std::to_string(count) + "/" + name).c_str(), canals, setting, count)
          ->Unit(benchmark::kMicrosecond)
          ->Iterations(3'000'000 / count);
    }
  }
  return true;
}

[[maybe_unused]] const bool added = add_area_benchmarks();

}  // namespace
}  // namespace ledge::bench
