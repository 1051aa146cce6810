// The keys of a scene file that stand for each definition: the inverse of the readers. Defaults are left out.
#pragma once

#include <ledge/ledge.hpp>
#include <nlohmann/json.hpp>

#include "document.hpp"

namespace ledge::scene {

using Keys = nlohmann::ordered_json;

/// The fewest digits that give the same float again.
Keys keys_of(float number);
Keys keys_of(Vec2 point);
Keys keys_of(const Pose& pose);
/// A copy of a value.
Keys keys_of(Value value);

Keys keys_of(const BodyDef& def);
Keys keys_of(const Mass& mass);
Keys keys_of(const Field& field);
Keys keys_of(const Geometry& geometry);
Keys keys_of(const ShapeDef& def);
Keys keys_of(const JointGeometry& geometry);
Keys keys_of(const JointDef& def);

Keys keys_of(const PlatformDef& def);
Keys keys_of(const OneWayDef& def);
Keys keys_of(const AreaDef& def);
Keys keys_of(const CharacterDef& def);
Keys keys_of(CharacterMode mode);
Keys keys_of(const SurfaceDef& def);
/// Without the mouths' bodies.
Keys keys_of(const PortalDef& def);

}  // namespace ledge::scene
