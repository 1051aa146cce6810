// Registering benchmarks, and comparing their results.
#pragma once

#include <benchmark/benchmark.h>

#include <chrono>
#include <map>

#include "scenes/scene.hpp"

namespace ledge::bench {

/// A benchmark of either engine. It gives each iteration's time to `State::SetIterationTime`.
using Trial = std::function<void(benchmark::State& state, MakeEngine make)>;

/// Registers `name`/ledge, and `name`/box2d if that was found. With zero iterations Google Benchmark decides.
void add_trial(const std::string& name, const Trial& trial, int iterations = 0);
/// Registers a run of the whole scene as `group`/its name. It reports the mean step.
void add_scene(const std::string& group, const Scene& scene);

/// Whole scenes, their stages, and growth.
void add_step_benchmarks();
/// The calls that a game makes between steps.
void add_api_benchmarks();

/// The seconds that `work()` takes.
template <class Work>
double seconds_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Prints each run as usual, and at the end a table of Box2D's figures over Ledge's.
class RatioReporter final : public benchmark::ConsoleReporter {
 public:
  RatioReporter() : ConsoleReporter(OO_None) {}

  void ReportRuns(const std::vector<Run>& runs) override;
  void Finalize() override;

 private:
  /// Each is the best of the repetitions, or zero when it was not measured.
  struct Figures {
    double time = 0, worst_step = 0, bytes = 0;
  };
  struct Row {
    Figures ledge, box2d;
  };
  std::map<std::string, std::map<std::string, Row>> groups_;
};

}  // namespace ledge::bench
