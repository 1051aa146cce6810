// Slow, plain geometry in double precision that shares no code with the engine.
#pragma once

#include <ledge/engine.hpp>

#include <vector>

namespace ledge::test {

/// The gap between two pieces along a unit direction from a to b.
double gap_along(const Convex& a, const Convex& b, glm::dvec2 direction);
/// The distance between two pieces, or minus the depth of their overlap.
double signed_gap(const Convex& a, const Convex& b);
/// The least `signed_gap` while `a` slides by `move`.
double least_gap(const Convex& a, Vec2 move, const Convex& b);
/// The signed area of an outline.
double area(std::span<const Vec2> outline);

/// A piece that is one point.
inline Convex dot_at(Vec2 point) { return {.points = {point}}; }

/// A shape of an enabled body, as it stands.
struct PlacedShape {
  ShapeId id;
  BodyId body;
  BodyType type;
  Filter filter;
  bool sensor;
  Aabb bounds;
  std::vector<Convex> pieces;

  /// The least `signed_gap` from `piece` to any of its pieces.
  double gap(const Convex& piece) const;
  /// The same, from any piece of `other`. Shapes that are over a unit apart may give a larger value.
  double gap(const PlacedShape& other) const;
};

/// Every shape of every enabled body, placed from its body's pose and its local pieces.
std::vector<PlacedShape> placed_shapes(const World& world);
/// Whether it touches a shape that is fixed to it. Then a contact or hit on it may be at a join, and be dropped.
bool may_have_joins(const PlacedShape& shape, const std::vector<PlacedShape>& shapes);
/// Whether the two shapes' bodies, filters and joints let them meet, whatever the body types.
bool may_meet(const World& world, const PlacedShape& a, const PlacedShape& b);

}  // namespace ledge::test
