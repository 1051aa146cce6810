// What the importer's tests share: a folder to write levels in, and short ways to ask what was made.
#pragma once

#include <filesystem>
#include <fstream>
#include <ledge/import.hpp>
#include <random>
#include <string>
#include <vector>

#include "support/fixture.hpp"

namespace ledge::test {

class Importing {
 public:
  Importing() {
    std::filesystem::copy(LEDGE_TEST_DIR "/import/levels", folder, std::filesystem::copy_options::recursive);
  }
  Importing(const Importing&) = delete;
  Importing& operator=(const Importing&) = delete;
  ~Importing() { std::filesystem::remove_all(folder); }

  /// Returns `name`.
  std::string write(const std::string& name, const std::string& text) const {
    std::ofstream(folder / name, std::ios::binary) << text;
    return name;
  }
  /// Writes a map of 16-pixel cells that uses the terrain tileset.
  std::string map(const std::string& contents, const std::string& attributes = R"(orientation="orthogonal")") const {
    return write("map.tmx", R"(<map width="2" height="2" tilewidth="16" tileheight="16" )" + attributes +
                                R"(><tileset firstgid="1" source="parts/terrain.tsx"/>)" + contents + "</map>");
  }
  std::string fault_of(const std::string& name, const ImportOptions& options = {}) {
    return load_level(scene, folder / name, options, &report).error;
  }
  void load(const std::string& name, const ImportOptions& options = {}) {
    REQUIRE_THAT(fault_of(name, options), Catch::Equals(""));
  }

  /// The name of the shape at a point, after a "?" if it is a sensor; or empty.
  std::string at(Vec2 point) const {
    std::vector<ShapeId> found;
    scene.world().overlap_point(point, found, {.sensors = true});
    std::string names;
    for (const ShapeId shape : found)
      names += (scene.world().shape(shape).is_sensor() ? "?" : "") + std::string(scene.name(shape));
    return names;
  }
  Body body(std::string_view name) { return scene.world().body(scene.body(name)); }
  void run(int steps) {
    for (int i = 0; i < steps; ++i) REQUIRE(scene.step());
  }

  std::filesystem::path folder =
      std::filesystem::temp_directory_path() / ("ledge-import-" + std::to_string(std::random_device{}()));
  Scene scene;
  ImportReport report;
};

}  // namespace ledge::test
