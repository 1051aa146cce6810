// The `ledge import` command.
#pragma once

#include <ledge/import.hpp>
#include <string>

namespace ledge::tools {

/// Says what it makes of a level, and writes that as a scene file unless `output` is empty.
/// Throws a `std::runtime_error` for a bad file.
void import_to_file(const std::string& level, const std::string& output, const ImportOptions& options);

}  // namespace ledge::tools
