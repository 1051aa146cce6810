// The solid face of one piece of a one-way shape.
#pragma once

#include <ledge/geometry.hpp>

#include <optional>

namespace ledge::one_way {

/// A normal that leans less than this towards the solid side (as a cosine) meets an end or the underside.
inline constexpr float min_rise = 0.02f;

/// A straight stretch of surface. A rounded piece's is the line that touches it.
struct Face {
  Vec2 normal{0, 1};  ///< Out of the piece.
  float level = 0;    ///< `dot(p, normal)` of its points.
  float start = 0;    ///< The least `dot(p, tangent())` of its points.
  float end = 0;      ///< The greatest.

  Vec2 tangent() const { return perp(normal); }
  /// Of the lowest point of `piece`: negative below the face.
  float height_of(const Convex& piece) const { return -piece.reach(-normal) - level; }
  /// Whether `point` is straight above or below the face.
  bool spans(Vec2 point) const { return dot(point, tangent()) >= start && dot(point, tangent()) <= end; }
};

/// The face of `piece` that a contact with `normal` (out of the piece) is on or beside, if it is solid towards `up`.
std::optional<Face> solid_face(const Convex& piece, Vec2 up, Vec2 normal);

}  // namespace ledge::one_way
