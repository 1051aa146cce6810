// Short ways to load and run scenes in tests.
#pragma once

#include <filesystem>
#include <fstream>
#include <ledge/scene.hpp>
#include <sstream>
#include <string>

#include "support/fixture.hpp"

namespace ledge::test {

inline const std::filesystem::path data_folder = LEDGE_TEST_DIR "/tools/data";
inline const std::filesystem::path scenes_folder = LEDGE_TOOLS_DIR "/scenes";

inline std::string read_text(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

/// A scene whose world's errors fail the test.
inline Scene strict_scene() {
  return Scene({.on_error = [](const Error& error) { FAIL_CHECK(error.call << ": " << error.cause); }});
}

inline Scene parsed(const std::string& text) {
  Scene scene = strict_scene();
  REQUIRE_THAT(scene.parse(text).error, Catch::Equals(""));
  return scene;
}

/// Steps until the world has taken `steps` in all.
inline void run_to(Scene& scene, std::uint64_t steps) {
  while (scene.world().step_count() < steps) {
    if (const Status status = scene.step(); !status) FAIL(status.error);
  }
}

}  // namespace ledge::test
