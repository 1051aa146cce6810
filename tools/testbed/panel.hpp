// The testbed's panel, and the messages over the picture.
#pragma once

#include <filesystem>
#include <span>

#include "testbed/controls.hpp"
#include "testbed/painter.hpp"
#include "testbed/session.hpp"

namespace ledge::testbed {

/// Shows them for this frame, and carries out what is clicked. `scenes` are the files to choose from.
void show_panel(Session& session, Controls& controls, Overlays& overlays,
                std::span<const std::filesystem::path> scenes);

}  // namespace ledge::testbed
