// Which parts of a piece are real surface, and which are joins with its neighbours.
// A contact whose normal belongs to a join is a ghost: the surface is flat there, whatever the piece's own shape.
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
  // Bit i: edge i is level with a hooked neighbour, such as a one-way bridge. That hides nothing, since a body may be
  // inside it, but one that slides in over it must not catch on this piece's corner.
  u32 brinks = 0;

  // One that admits every normal.
  static Exposure whole() { return {.count = 1, .windows = {{{{1, 0}, -2, {}}}}}; }

  std::span<const Window> used() const { return {windows.data(), count}; }

  // Whether a contact with this outward normal is on the surface at any of these points; or, given none, everywhere.
  bool admits(Vec2 normal, std::span<const Vec2> points) const;
};

// Nothing, if the neighbours hide no part of the piece. Gaps and steps within `tolerance` count as flush.
std::optional<Exposure> exposure_of(const Convex& piece, std::span<const Convex> neighbours, float tolerance);

// The edges of a piece, as bits, that `neighbour` comes up to and does not pass.
u32 edges_level_with(const Convex& piece, const Convex& neighbour, float tolerance);

}  // namespace ledge
