// Puts convex pieces back together: the inverse of cutting.
#pragma once

#include <ledge/geometry.hpp>

#include <span>

#include "base/tuning.hpp"

namespace ledge {

// The geometry of any kind but tiles that these pieces, oldest first, were cut from.
Geometry assemble(ShapeKind kind, std::span<const Convex> pieces, const Tuning& tuning);

}  // namespace ledge
