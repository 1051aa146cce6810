// The `ledge run` command.
#pragma once

#include <cstdint>
#include <ledge/import.hpp>
#include <optional>
#include <string>

namespace ledge::tools {

/// The command's flags. An empty path means that the file is not wanted.
struct RunOptions {
  std::string scene;
  std::optional<std::uint64_t> steps;
  bool json = false;
  bool profile = false;
  std::string trace;
  std::string svg;
  std::string save;
  std::string written_scene;
  ImportOptions import;
};

/// Runs a scene and reports on it. Returns the exit status, and throws a `std::runtime_error` for a bad file.
int run(const RunOptions& options, const WorldDef& host);

}  // namespace ledge::tools
