// The top level of a scene file.
#pragma once

#include <cstdint>
#include <ledge/scene.hpp>
#include <vector>

#include "document.hpp"

namespace ledge::scene {

/// One action of a script.
struct Cue {
  std::uint64_t step = 0;
  Value action;
};

/// Everything in a scene file but its bodies, joints and portals.
struct Settings {
  /// `host` gives what a file does not.
  Settings(Value root, const WorldDef& host);

  Value world_place;  ///< Where a bad `world` came from.
  WorldDef world;
  SceneInfo info;
  std::vector<Cue> script;  ///< By step, and within a step as in the file.
};

}  // namespace ledge::scene
