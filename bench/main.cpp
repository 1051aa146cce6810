#include "suite.hpp"

namespace ledge::bench {

void add_trial(const std::string& name, const Trial& trial, int iterations) {
  const auto add = [&](const char* engine, MakeEngine make) {
    auto* added = benchmark::RegisterBenchmark((name + engine).c_str(), trial, make);
    added->UseManualTime()->Unit(benchmark::kMicrosecond);
    if (iterations > 0) {
      added->Iterations(iterations);
    } else {
      added->MinTime(0.05);
    }
  };
  add("/ledge", make_ledge);
#ifdef LEDGE_BENCH_BOX2D
  add("/box2d", make_box2d);
#endif
}

}  // namespace ledge::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  ledge::bench::add_step_benchmarks();
  ledge::bench::add_api_benchmarks();
  ledge::bench::RatioReporter reporter;
  return benchmark::RunSpecifiedBenchmarks(&reporter) > 0 ? 0 : 2;
}
