// Which parts of a piece are real surface, and which are internal edges, hidden by its neighbours.
// A contact whose normal belongs to an internal edge is a ghost: the surface is flat there, whatever the piece's own
// shape.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "base/types.hpp"
#include "geometry/convex.hpp"

namespace ledge {

// Everything here is in the frame of the piece's body.
struct Exposure {
  // One end of a window. Where that is the normal of a partly covered edge, only a stretch of the edge is exposed.
  struct Side {
    Vec2 normal;
    float lower, upper;  // Along the normal's tangent.
  };
  // A range of normals that the piece can present.
  struct Window {
    Vec2 middle;
    float min_cosine;
    std::array<Side, 2> sides;
  };

  u32 count = 0;
  std::array<Window, 4> windows{};
  // A neighbour has hooks or another filter, so there may be a visitor from which it hides nothing.
  u32 conditional = 0;

  // One that admits every normal.
  static Exposure whole() { return {.count = 1, .windows = {{{{1, 0}, -2, {}}}}}; }

  std::span<const Window> used() const { return {windows.data(), count}; }

  // Whether a contact with this outward normal is on the surface at any of these points; or, given none, everywhere.
  bool admits(Vec2 normal, std::span<const Vec2> points) const;
};

// Nothing, if the neighbours hide no part of the piece. Gaps and steps within `tolerance` count as flush.
std::optional<Exposure> exposure_of(const Convex& piece, std::span<const Convex> neighbours, float tolerance);

}  // namespace ledge
