// The `ledge` command: its flags, and its exit status.
#include <CLI/CLI.hpp>
#include <array>
#include <cerrno>
#include <filesystem>
#include <ledge/scene.hpp>
#include <ledge/version.hpp>
#include <system_error>

#include "cli/run.hpp"
#include "common/host.hpp"

#ifdef _WIN32
#include <process.h>
#else
#include <unistd.h>
#endif

namespace ledge::tools {
namespace {

// Becomes the testbed, which lies beside this program, or on the PATH if this one was found there.
[[noreturn]] void start_testbed(const std::filesystem::path& self, std::string scene, int threads) {
  std::string program = ((self.has_parent_path() ? canonical(self).parent_path() : "") / "ledge-play").string();
  std::string count = std::to_string(threads);
  const std::array<char*, 4> arguments{program.data(), scene.data(), count.data(), nullptr};
  execvp(program.c_str(), arguments.data());
  throw std::system_error(errno, std::generic_category(),
                          "the testbed is built only where SDL2 and Dear ImGui are installed; " + program);
}

void add_threads(CLI::App& command, int& threads) {
  command.add_option("--threads", threads, "Threads that work on a step (default: 1)")
      ->check(CLI::Range(1, static_cast<int>(limits::threads)));
}

int dispatch(int argc, char** argv) {
  CLI::App app("Ledge, a 2D physics engine for games", "ledge");
  app.set_version_flag("--version", "ledge " + std::string(version));
  app.require_subcommand(1);
  app.footer("LEDGE_SIMD=scalar, sse4, avx2 or avx512 in the environment caps the instruction set.");
  int threads = 1;

  RunOptions options;
  CLI::App& run_command = *app.add_subcommand("run", "Simulate a scene file and report on it");
  run_command.add_option("scene", options.scene, "A scene (.json) or a saved scene (.ledge)")->required();
  run_command.add_option("--steps", options.steps, "Steps to run (default: the scene's)")
      ->check(CLI::Range(std::int64_t{0}, limits::scene_steps));
  add_threads(run_command, threads);
  run_command.add_flag("--json", options.json, "Print one JSON object instead of a summary");
  run_command.add_flag("--profile", options.profile, "Report each stage's time and counts");
  run_command.add_option("--trace", options.trace, "Write a line of JSON after each step")->type_name("FILE");
  run_command.add_option("--svg", options.svg, "Write an animation that a browser plays")->type_name("FILE");
  run_command.add_option("--save", options.save, "Write the final state, to continue from")->type_name("FILE.ledge");

  std::string level = "platformer";
  CLI::App& play_command = *app.add_subcommand("play", "Open a scene in the testbed's window");
  play_command.add_option("scene", level, "A file, or the name of a bundled scene (default: platformer)");
  add_threads(play_command, threads);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : bad_input;
  }
  if (play_command.parsed()) start_testbed(argv[0], level, threads);
  return run(options, host_def(threads));
}

}  // namespace
}  // namespace ledge::tools

int main(int argc, char** argv) {
  return ledge::tools::guarded([&] { return ledge::tools::dispatch(argc, argv); });
}
