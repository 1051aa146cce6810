#include "common/opening.hpp"

#include <ostream>
#include <stdexcept>
#include <system_error>

namespace ledge::tools {

Status open_scene(Scene& scene, const std::filesystem::path& file, const ImportOptions& options, ImportReport& report) {
  if (is_level(file)) return load_level(scene, file, options, &report);
  report = {.files = {file}};
  if (!options.level.empty() || !options.kinds.empty() || options.player || options.units_per_meter) {
    return {
        file.string() +
        ": --level, --kind, --player and --units-per-meter are for a level from Tiled or LDtk, and this is not one"};
  }
  return scene.load(file);
}

void write_import_report(std::ostream& out, const ImportReport& report) {
  for (const std::string& line : report.layers) out << line << '\n';
  for (const std::string& line : report.warnings) out << "Warning: " << line << '\n';
}

void check_not_input(const std::filesystem::path& output, const ImportReport& report) {
  for (const std::filesystem::path& input : report.files) {
    if (std::error_code ignored; std::filesystem::equivalent(output, input, ignored)) {
      throw std::runtime_error(output.string() + ": this is one of the level's own files; choose another name");
    }
  }
}

}  // namespace ledge::tools
