// Opens whichever kind of file the programs are given.
#pragma once

#include <filesystem>
#include <iosfwd>
#include <ledge/import.hpp>

namespace ledge::tools {

/// Loads a scene, a saved scene or an editor's level. `report.files` lists what it read, whichever that was.
Status open_scene(Scene& scene, const std::filesystem::path& file, const ImportOptions& options, ImportReport& report);

/// Writes a line for each layer and warning.
void write_import_report(std::ostream& out, const ImportReport& report);

/// Throws if writing to `output` would replace a file that has been read.
void check_not_input(const std::filesystem::path& output, const ImportReport& report);

}  // namespace ledge::tools
