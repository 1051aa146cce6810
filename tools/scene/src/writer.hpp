// Writes a live world as a scene file.
#pragma once

#include <ledge/scene.hpp>
#include <string>

#include "roster.hpp"

namespace ledge::scene {

/// With a roster, things keep the names, colours and properties that its document gave them.
std::string write(const World& world, const SceneInfo& info, const Roster* roster);

}  // namespace ledge::scene
