// Any file is refused with a cause, or imports as a scene that loads and runs.
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <ledge/import.hpp>
#include <string>

#include "playground.hpp"

namespace {

namespace fs = std::filesystem;

// Holds the files that the tests' levels refer to.
struct Folder {
  Folder() { fs::copy(LEDGE_TEST_DIR "/import/levels", path, fs::copy_options::recursive); }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() { fs::remove_all(path); }

  fs::path path = fs::temp_directory_path() / ("ledge-fuzz-" + std::to_string(getpid()));
};

}  // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace ledge::test;
  static const Folder folder;
  const std::string text(data, data + size);
  const fs::path file = folder.path / (text.starts_with('<') ? "input.tmx" : "input.json");
  std::ofstream(file, std::ios::binary) << text;
  ledge::is_level(file);
  ledge::ImportOptions options;
  if (size % 2 == 1) options.kinds = {{"*", "solid"}};
  ledge::Scene scene(quiet_world());
  if (!ledge::load_level(scene, file, options)) return 0;
  require(scene.step().error.empty(), "an imported scene runs");
  require_finite(scene.world());
  return 0;
}
