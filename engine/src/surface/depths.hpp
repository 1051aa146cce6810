// The way out for a piece that is deep in the level. It never takes the piece's centre through anything.
#pragma once

#include "base/callback.hpp"
#include "model/model.hpp"

namespace ledge {

// The shorter way out of a thin wall may be through it, although `center` has not passed. That would leave a concave
// body with a piece on each side. If a push along `outward` is such a way, this is the face to leave by instead.
std::optional<Vec2> face_on_side_of(const Convex& wall, Vec2 center, Vec2 outward);

// From a point inside the level, the way to the nearest real surface of the pieces that are solid to it.
// Nothing if it is too deep to look for one.
std::optional<Vec2> way_to_surface(const Model& model, Vec2 point, Callback<bool(u32 piece)> is_solid);

// Keeps a buried body from falling or drifting across the normal of the contact that is pushing it out.
void steady_buried_body(Model& model, const Pair& pair);

}  // namespace ledge
