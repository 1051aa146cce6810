// Benchmarks of World::step. One iteration is one step of a scene.
#include <algorithm>

#include "suite.hpp"

namespace ledge::bench {
namespace {

// Both engines should end with about the same figure, or they did not simulate the same thing.
double median_height(const Engine& engine) {
  std::vector<float> heights;
  for (const Handle body : engine.added()) {
    if (engine.contains(body)) heights.push_back(engine.transform(body).position.y);
  }
  std::ranges::sort(heights);
  return heights[heights.size() / 2];
}

// With `stage`, only that part of each step is reported.
void run_scene(benchmark::State& state, MakeEngine make, const Scene& scene, std::optional<Stage> stage = {}) {
  const std::unique_ptr<Engine> engine = make(scene.settings);
  const Script script = scene.build(*engine);
  double worst = 0;
  int step = 0;
  while (state.KeepRunning()) {
    if (script) script(step++);
    double seconds = seconds_of([&] { engine->step(); });
    if (stage) {
      seconds = engine->stage_times()[static_cast<std::size_t>(*stage)].ms / 1e3;
    } else if (scene.settings.profile) {
      for (const auto& [name, ms] : engine->stage_times())
        state.counters[std::string(name) + "_us"].value += 1e3 * ms / scene.steps;
    }
    state.SetIterationTime(seconds);
    worst = std::max(worst, seconds);
  }
  state.counters["worst_ms"] = 1e3 * worst;
  state.counters["bytes"] = static_cast<double>(engine->memory_bytes());
  state.counters["height"] = median_height(*engine);
}

// Each of Ledge's stages alone, in a scene that loads it.
void add_stages(const std::vector<Scene>& scenes) {
  const std::pair<Stage, std::string_view> loads[] = {{Stage::pairs, "washer"},           {Stage::manifolds, "rubble"},
                                                      {Stage::contacts, "fountain"},      {Stage::batching, "tumbler"},
                                                      {Stage::solve, "large_pyramid"},    {Stage::solve, "joint_grid"},
                                                      {Stage::continuous, "fast_sparse"}, {Stage::placing, "ball_pit"},
                                                      {Stage::sensors, "pickups"},        {Stage::sleep, "level"}};
  for (const auto& [stage, scene_name] : loads) {
    Scene scene = *std::ranges::find(scenes, scene_name, &Scene::name);
    scene.settings.profile = true;
    const std::string name = "stage/" + std::string(stage_names[static_cast<std::size_t>(stage)]) + "/" + scene.name;
    benchmark::RegisterBenchmark(name.c_str(), run_scene, make_ledge, scene, stage)
        ->UseManualTime()
        ->Unit(benchmark::kMicrosecond)
        ->Iterations(scene.steps);
  }
}

// A step's time should follow the awake bodies, and ignore the sleeping ones.
void add_growth() {
  for (const int scale : {1, 10}) {
    const auto resting = [scale](Engine& engine) {
      add_pyramid_grid(engine, 26, 14 * scale);
      return Script();
    };
    const auto bouncing = [scale](Engine& engine) {
      const Handle floors = add_ground(engine);
      Random random(9);
      for (int floor = 0; floor < 40 * scale; ++floor) {
        engine.create_shape(floors, Box{.size = {700, 1}, .center = {300, 8 * floor}}, {});
        for (int i = 0; i < 500; ++i) {
          const BodyDef def{.position = {1.2 * i, 8 * floor + 2}, .velocity = random.point(5)};
          engine.add(def, random.loose_shape(0.5f), {.restitution = 0.5f});
        }
      }
      return Script();
    };
    const std::string count = std::to_string(20 * scale) + "k";
    add_scene("growth", {"stacked_" + count, 100, resting, {.sleep = false}});
    add_scene("growth", {"bouncing_" + count, 100, bouncing, {.sleep = false}});
  }
  for (const int rows : {0, 100}) {
    const auto build = [rows](Engine& engine) {
      add_floor(engine, 1000);
      add_sleepers(engine, rows);
      return add_runners(engine, 100, 300, 5000);
    };
    add_scene("growth", {"sleepers_" + std::to_string(rows * 1200 / 1000) + "k", 5000, build});
  }
}

}  // namespace

void add_scene(const std::string& group, const Scene& scene) {
  add_trial(
      group + "/" + scene.name, [scene](benchmark::State& state, MakeEngine make) { run_scene(state, make, scene); },
      scene.steps);
}

void add_step_benchmarks() {
  std::vector<Scene> scenes = classic_scenes();
  std::ranges::move(game_scenes(), std::back_inserter(scenes));
  const auto add_group = [&](const std::string& group, int threads, bool profile) {
    for (Scene scene : scenes) {
      scene.settings.threads = threads;
      scene.settings.profile = profile;
      add_scene(group, scene);
    }
  };
  add_group("one_thread", 1, false);
  add_group("two_threads", 2, false);
  add_group("profile", 1, true);
  add_stages(scenes);
  add_growth();
}

}  // namespace ledge::bench
