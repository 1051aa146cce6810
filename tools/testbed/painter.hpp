// The picture of a scene.
#pragma once

#include "testbed/camera.hpp"
#include "testbed/session.hpp"

namespace ledge::testbed {

/// What is drawn besides the bodies and the portals.
struct Overlays {
  bool sleep = true;  ///< Sleeping bodies are dimmed.
  bool joints = true;
  bool contacts = false;
  bool bounds = false;
  bool mechanics = false;  ///< What the modules draw: paths, solid sides and so on.
  bool names = false;
};

/// Draws the session's present frame.
void paint(const Session& session, const Camera& camera, const Overlays& overlays);

}  // namespace ledge::testbed
