// The mass of a rounded outline, whose pieces' roundings overlap along the cuts between them.
#pragma once

#include <span>

#include "geometry/convex.hpp"

namespace ledge {

// The pieces share their radius, and meet corner to corner. Exact unless the rounding fills in a notch.
Mass mass_of_outline(std::span<const Convex> pieces, float density);

}  // namespace ledge
