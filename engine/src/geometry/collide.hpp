// The manifold of one pair of pieces.
#pragma once

#include <ledge/geometry.hpp>

namespace ledge {

// `ledge::collide`, for a world whose slop is known.
Manifold collide_pieces(const Convex& a, const Convex& b, float max_gap, float slop);

// The manifold of the face of `a` that has this normal with the edge of `b` that faces it, where they overlap by more
// than `tolerance`. It has no points if they do not, or if either has only a corner there.
Manifold clip_to_face(const Convex& a, Vec2 normal, const Convex& b, float tolerance);

// The same manifold, from b to a.
inline Manifold reversed(Manifold manifold) {
  manifold.normal = -manifold.normal;
  return manifold;
}

}  // namespace ledge
