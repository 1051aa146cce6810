// What `ledge run` says to programs.
#pragma once

#include <ledge/scene.hpp>
#include <ostream>

#include "cli/measures.hpp"

namespace ledge::tools {

/// One line of `--trace`: the named bodies and the events of the last step.
void write_trace_line(std::ostream& out, const Scene& scene);
/// The object of `--json`.
void write_report(std::ostream& out, const Scene& scene, const Measures& measures);

}  // namespace ledge::tools
