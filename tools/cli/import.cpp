#include "cli/import.hpp"

#include <iostream>
#include <span>
#include <stdexcept>

#include "common/opening.hpp"
#include "common/output_file.hpp"

namespace ledge::tools {

void import_to_file(const std::string& level, const std::string& output, const ImportOptions& options) {
  std::string json;
  ImportReport report;
  const Status status = import_level(json, level, options, &report);
  // The scene itself may be going to standard output.
  std::error_code ignored;
  const bool to_device = std::filesystem::is_other(output, ignored) || output == "/dev/stdout";
  std::ostream& out = status && !to_device ? std::cout : std::cerr;
  write_import_report(out, report);
  if (!status) throw std::runtime_error(status.error);
  if (!output.empty()) {
    check_not_input(output, report);
    OutputFile file(output);
    file.write(std::as_bytes(std::span(json)));
    file.commit();
    out << "Wrote " << output << '\n';
  }
  if (!std::cout.flush()) throw std::runtime_error("standard output cannot be written");
}

}  // namespace ledge::tools
