// The `ledge` command: its flags, and its exit status.
#include <CLI/CLI.hpp>
#include <cerrno>
#include <filesystem>
#include <ledge/scene.hpp>
#include <ledge/version.hpp>
#include <system_error>
#include <vector>

#include "cli/import.hpp"
#include "cli/run.hpp"
#include "common/flags.hpp"
#include "common/host.hpp"

#ifdef _WIN32
#include <process.h>
#else
#include <unistd.h>
#endif

namespace ledge::tools {
namespace {

// Becomes the testbed, which lies beside this program, or on the PATH if this one was found there.
[[noreturn]] void start_testbed(int argc, char** argv) {
  const std::filesystem::path self = argv[0];
  std::string program = ((self.has_parent_path() ? canonical(self).parent_path() : "") / "ledge-play").string();
  std::vector<char*> arguments(argv + 1, argv + argc + 1);  // From "play" to the null at the end.
  arguments.front() = program.data();
  execvp(program.c_str(), arguments.data());
  throw std::system_error(errno, std::generic_category(),
                          "the testbed is built only where SDL2 and Dear ImGui are installed; " + program);
}

int dispatch(int argc, char** argv) {
  CLI::App app("Ledge, a 2D physics engine for games", "ledge");
  app.set_version_flag("--version", "ledge " + std::string(version));
  app.require_subcommand(1);
  app.footer("LEDGE_SIMD=scalar, sse4, avx2 or avx512 in the environment caps the instruction set.");
  int threads = 1;

  RunOptions options;
  CLI::App& run_command = *app.add_subcommand("run", "Simulate a scene file and report on it");
  run_command
      .add_option("scene", options.scene, "A scene (.json), a saved scene (.ledge), or a level from Tiled or LDtk")
      ->required();
  run_command.add_option("--steps", options.steps, "Steps to run (default: the scene's)")
      ->check(CLI::Range(std::int64_t{0}, limits::scene_steps));
  add_threads(run_command, threads);
  run_command.add_flag("--json", options.json, "Print one JSON object instead of a summary");
  run_command.add_flag("--profile", options.profile, "Report each stage's time and counts");
  run_command.add_option("--trace", options.trace, "Write a line of JSON after each step")->type_name("FILE");
  run_command.add_option("--svg", options.svg, "Write an animation that a browser plays")->type_name("FILE");
  run_command.add_option("--save", options.save, "Write the final state, to continue from")->type_name("FILE.ledge");
  run_command.add_option("--write-scene", options.written_scene, "Write the final state as a scene file")
      ->type_name("FILE.json");
  add_import_flags(run_command, options.import);

  PlayOptions play;
  CLI::App& play_command = *app.add_subcommand("play", "Open a scene in the testbed's window");
  add_play_flags(play_command, play);

  std::string level, output;
  ImportOptions import_options;
  CLI::App& import_command = *app.add_subcommand("import", "Turn a level from Tiled or LDtk into a scene file");
  import_command.add_option("file", level, "A map (.tmx, .tmj, .json), a world (.world) or a project (.ldtk)")
      ->required();
  import_command.add_option("-o,--output", output, "The scene file to write (default: only say what it would hold)")
      ->type_name("SCENE.json");
  add_import_flags(import_command, import_options);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : bad_input;
  }
  if (play_command.parsed()) start_testbed(argc, argv);
  if (import_command.parsed()) {
    import_to_file(level, output, import_options);
    return 0;
  }
  return run(options, host_def(threads));
}

}  // namespace
}  // namespace ledge::tools

int main(int argc, char** argv) {
  return ledge::tools::guarded([&] { return ledge::tools::dispatch(argc, argv); });
}
