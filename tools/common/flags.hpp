// The flags that `ledge` and the testbed both take.
#pragma once

#include <CLI/CLI.hpp>
#include <ledge/import.hpp>
#include <string>
#include <utility>
#include <vector>

namespace ledge::tools {

inline void add_threads(CLI::App& command, int& threads) {
  command.add_option("--threads", threads, "Threads that work on a step (default: 1)")
      ->check(CLI::Range(1, static_cast<int>(limits::threads)));
}

inline void add_import_flags(CLI::App& command, ImportOptions& options) {
  const std::string group = "For a level from Tiled or LDtk";
  const auto add_kinds = [&options](const std::vector<std::string>& rules) {
    for (const std::string& rule : rules) {
      const std::size_t json = rule.find("={"), split = json != std::string::npos ? json : rule.rfind('=');
      if (split == std::string::npos) throw CLI::ValidationError("--kind", "expected NAME=KIND, such as Ground=solid");
      options.kinds.push_back({rule.substr(0, split), rule.substr(split + 1)});
    }
  };
  command.add_option("--level", options.level, "Take only this level, or this world of LDtk's")
      ->type_name("NAME")
      ->group(group);
  command
      .add_option_function<std::vector<std::string>>("--kind", add_kinds,
                                                     "Say that a layer, class or value is solid, one_way, ladder, "
                                                     "water, sensor, dynamic, player or none, or give it "
                                                     "scene keys in JSON. The name * is everything")
      ->type_name("NAME=KIND")
      ->allow_extra_args(false)
      ->group(group);
  command
      .add_option_function<std::pair<float, float>>(
          "--player",
          [&options](const std::pair<float, float>& at) {
            options.player = Vec2{at.first, at.second};
          },
          "Add the player, with its feet at this pixel")
      ->type_name("X,Y")
      ->delimiter(',')
      ->group(group);
  command.add_option("--units-per-meter", options.units_per_meter, "Pixels in a metre (default: a cell's height)")
      ->group(group);
}

/// What `ledge play` is told.
struct PlayOptions {
  std::string scene = "platformer";
  int threads = 1;
  ImportOptions import;
};

inline void add_play_flags(CLI::App& command, PlayOptions& options) {
  command.add_option("scene", options.scene, "A scene, a level, or the name of a bundled scene (default: platformer)");
  add_threads(command, options.threads);
  add_import_flags(command, options.import);
}

}  // namespace ledge::tools
