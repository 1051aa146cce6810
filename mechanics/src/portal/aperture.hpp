// The geometry of one mouth. It needs no world.
#pragma once

#include <ledge/geometry.hpp>

#include <algorithm>
#include <optional>

namespace ledge::portal {

/// Like `Rotation::of`, but exact at quarter turns, so that an endless fall does not drift sideways.
Rotation exact_rotation(float angle);

/// The cosine within which a face is taken to lie along a mouth: 1.8 degrees, as from an angle of two or three digits.
inline constexpr float nearly_parallel = 0.9995f;

/// A range of offsets along a mouth. It starts empty.
struct Interval {
  float lower = unlimited;
  float upper = -unlimited;

  float length() const { return upper > lower ? upper - lower : 0; }
  void include(float value) {
    lower = std::min(lower, value);
    upper = std::max(upper, value);
  }
};

/// The opening of a mouth. Its local x is the depth in front of its plane, and y the offset along it.
struct Aperture {
  Vec2 origin{0, 0};
  Vec2 normal{1, 0};
  float half_width = 0;
  float slop = 0;

  /// How far each rim runs outwards along the plane: well past where contacts begin, and too short to be seen.
  float rim_length() const { return 10 * slop; }
  /// A ledge this low, at a rim or where two floors meet in a mouth, is not felt: two surfaces may each be a slop out.
  float lip() const { return 2 * slop; }
  /// How far the wall's surface may stand out from the plane: as far as a place typed to the centimetre is out.
  float skin() const { return 4 * slop; }

  float depth(Vec2 point) const { return glm::dot(point - origin, normal); }
  Vec2 local_vector(Vec2 vector) const { return {glm::dot(vector, normal), cross(normal, vector)}; }
  Vec2 local(Vec2 point) const { return local_vector(point - origin); }
  /// The depth of the point of `piece` that is farthest in front.
  float front_of(const Convex& piece) const { return piece.reach(normal) - glm::dot(origin, normal); }
  /// The depth of the point of `piece` that is farthest behind.
  float back_of(const Convex& piece) const { return -piece.reach(-normal) - glm::dot(origin, normal); }
  /// The tightest box around the opening.
  Aabb bounds() const;

  /// Whether a local offset is between the rims.
  bool admits(float offset) const { return glm::abs(offset) < half_width + lip(); }
  /// Whether the line between two local points is between the rims where it is nearest to the plane.
  bool admits(Vec2 from, Vec2 to) const;
  /// The share of the way at which a line in the world enters from the front, if it does.
  std::optional<float> entry(Vec2 from, Vec2 to) const;
  /// How far the opening is from a box that moves by `move`. It may be too small, but never too large.
  float gap(const Aabb& box, Vec2 move) const;

  /// The offsets that a piece covers at one depth.
  Interval chord(const Convex& piece, float depth) const;
  /// Whether a piece reaches through the opening, to both sides of the plane.
  bool is_straddled_by(const Convex& piece) const;
  /// Whether a piece is the wall that the mouth sits on, or anything else behind it.
  bool hides(const Convex& piece) const;
  /// The part of a piece that is in front. Empty when that is no `Convex`, as for a round piece.
  std::optional<Convex> front_part(const Convex& piece) const;
  /// Whether two pieces that overlap do so in front.
  bool overlap_in_front(const Convex& a, const Convex& b) const;
};

/// The outward normal of the edge that starts at corner `i`, for a piece of two or more points.
Vec2 edge_normal(const Convex& piece, int i);

/// The corner after `i`.
inline Vec2 next_corner(const Convex& piece, int i) {
  return piece.points[static_cast<std::size_t>((i + 1) % piece.count)];
}

/// Corner `i`.
inline Vec2 corner(const Convex& piece, int i) { return piece.points[static_cast<std::size_t>(i)]; }

}  // namespace ledge::portal
