// The kinds of shape, and geometry on convex pieces that needs no world.
#pragma once

#include <ledge/math.hpp>

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace ledge {

/// A disc.
struct Circle {
  float radius = 0.5f;
  Vec2 center{0, 0};
};

/// All points within `radius` of the line from `a` to `b`.
struct Capsule {
  Vec2 a{0, -0.5f};
  Vec2 b{0, 0.5f};
  float radius = 0.5f;
};

/// A line without thickness or mass, solid from both sides.
struct Segment {
  Vec2 a{-0.5f, 0};
  Vec2 b{0.5f, 0};
};

/// A rectangle.
struct Box {
  Vec2 size{1, 1};  ///< Full width and height.
  Vec2 center{0, 0};
  float angle = 0;   ///< Radians.
  float radius = 0;  ///< Rounding, added outside.
};

/// A filled outline: convex or concave, in either winding, with any number of points. It must not cross itself.
struct Polygon {
  std::vector<Vec2> points{};
  float radius = 0;  ///< Rounding, added outside.
  /// Outlines to leave empty, in either winding. They lie inside `points`, and touch neither it nor each other.
  std::vector<std::vector<Vec2>> holes{};
};

/// Joined segments without mass, solid from both sides.
struct Chain {
  std::vector<Vec2> points{};
  bool loop = false;  ///< Joins the last point to the first.
};

/// The short way to a tile map of one kind, in square cells. `World::create_tile_map` makes any other.
struct Tiles {
  /// '#' is solid and anything else is empty. The last row spans y = 0 to `size`, with earlier rows towards +y.
  /// Short rows are padded with empty tiles.
  std::vector<std::string> rows{};
  float size = 1;  ///< The side of a tile.
};

/// Any kind of shape, in its body's frame.
using Geometry = std::variant<Circle, Capsule, Segment, Box, Polygon, Chain, Tiles>;

/// The alternatives of `Geometry`, in the same order.
enum class ShapeKind : unsigned char { circle, capsule, segment, box, polygon, chain, tiles };

/// All points within `radius` of a point, a line or a convex polygon. Every shape is made of such pieces.
struct Convex {
  static constexpr int max_points = 8;

  std::array<Vec2, max_points> points{};  ///< Wound from +x towards +y.
  int count = 1;
  float radius = 0;

  /// The piece that each simple kind of shape is.
  static Convex of(const Circle& circle);
  static Convex of(const Capsule& capsule);
  static Convex of(const Segment& segment);
  static Convex of(const Box& box);

  /// The points in use.
  std::span<const Vec2> corners() const { return {points.data(), static_cast<std::size_t>(count)}; }
  /// This piece, mapped.
  Convex transformed(const Transform& transform) const;
  /// The tightest box around it.
  Aabb bounds() const;
  /// The greatest `dot(p, direction)` of any point p in it. `direction` has unit length.
  float reach(Vec2 direction) const;
  /// Whether `point` is inside it or on its surface.
  bool contains(Vec2 point) const;
};

/// The nearest points of two pieces.
struct Distance {
  float distance = 0;  ///< Zero when they touch or overlap.
  Vec2 point_a{0, 0};
  Vec2 point_b{0, 0};
  Vec2 normal{0, 0};  ///< From a to b. Zero when they overlap by more than their radii.
};

/// The distance between two pieces.
Distance distance(const Convex& a, const Convex& b);

/// One place where two pieces touch, or would touch.
struct ManifoldPoint {
  Vec2 position{0, 0};   ///< Midway between the two surfaces.
  float separation = 0;  ///< The signed gap along the normal: negative in an overlap.
};

/// How two pieces meet: a normal and up to two points.
struct Manifold {
  Vec2 normal{0, 0};  ///< From a to b, of unit length.
  std::array<ManifoldPoint, 2> points{};
  int count = 0;

  /// The points in use.
  std::span<const ManifoldPoint> used() const { return {points.data(), static_cast<std::size_t>(count)}; }
  /// The smallest separation, or `unlimited` without points.
  float separation() const {
    return glm::min(count > 0 ? points[0].separation : unlimited, count > 1 ? points[1].separation : unlimited);
  }
};

/// The middle of a manifold's points.
inline Vec2 middle_of(const Manifold& manifold) {
  return manifold.count == 2 ? 0.5f * (manifold.points[0].position + manifold.points[1].position)
                             : manifold.points[0].position;
}

/// The manifold that the step would make of two pieces, keeping the points whose gap is at most `max_gap`.
Manifold collide(const Convex& a, const Convex& b, float max_gap);

}  // namespace ledge
