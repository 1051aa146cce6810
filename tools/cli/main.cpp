// The `ledge` command: its flags, and its exit status.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <stdexcept>

#include "cli/run.hpp"
#include "cli/summary.hpp"

namespace ledge::tools {
namespace {

constexpr int bad_input = 2;

Simd widest_simd() {
  const char* wanted = std::getenv("LEDGE_SIMD");
  if (wanted == nullptr || *wanted == '\0') return WorldDef{}.max_simd;
  const auto* found = std::ranges::find(simd_names, wanted);
  if (found == simd_names.end()) {
    throw std::runtime_error("LEDGE_SIMD is \"" + std::string(wanted) + "\"; use scalar, sse4, avx2 or avx512");
  }
  return static_cast<Simd>(found - simd_names.begin());
}

void add_threads(CLI::App& command, WorldDef& host) {
  command.add_option("--threads", host.threads, "Threads that work on a step (default: 1)")
      ->check(CLI::Range(1, static_cast<int>(limits::threads)));
}

int dispatch(int argc, char** argv) {
  CLI::App app("Ledge, a 2D physics engine for games", "ledge");
  app.set_version_flag("--version", "ledge " LEDGE_VERSION);
  app.require_subcommand(1);
  app.footer("LEDGE_SIMD=scalar, sse4, avx2 or avx512 in the environment caps the instruction set.");
  WorldDef host;

  RunOptions options;
  CLI::App& run_command = *app.add_subcommand("run", "Simulate a scene file and report on it");
  run_command.add_option("scene", options.scene, "A scene (.json) or a saved scene (.ledge)")->required();
  run_command.add_option("--steps", options.steps, "Steps to run (default: the scene's)")
      ->check(CLI::Range(std::int64_t{0}, limits::scene_steps));
  add_threads(run_command, host);
  run_command.add_flag("--json", options.json, "Print one JSON object instead of a summary");
  run_command.add_flag("--profile", options.profile, "Report each stage's time and counts");
  run_command.add_option("--trace", options.trace, "Write a line of JSON after each step")->type_name("FILE");
  run_command.add_option("--svg", options.svg, "Write an animation that a browser plays")->type_name("FILE");
  run_command.add_option("--save", options.save, "Write the final state, to continue from")->type_name("FILE.ledge");

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : bad_input;
  }
  host.max_simd = widest_simd();
  return run(options, host);
}

}  // namespace
}  // namespace ledge::tools

int main(int argc, char** argv) {
  try {
    return ledge::tools::dispatch(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "ledge: " << error.what() << '\n';
    return ledge::tools::bad_input;
  }
}
