// The manifold of one pair of pieces.
#pragma once

#include <ledge/geometry.hpp>

namespace ledge {

// `ledge::collide`, for a world whose slop is known.
Manifold collide_pieces(const Convex& a, const Convex& b, float max_gap, float slop);

// The same manifold, from b to a.
inline Manifold reversed(Manifold manifold) {
  manifold.normal = -manifold.normal;
  return manifold;
}

}  // namespace ledge
