#include "geometry/outline_mass.hpp"

#include <algorithm>
#include <vector>

namespace ledge {
namespace {

struct Edge {
  Vec2 from, to;

  std::array<float, 4> key() const { return {from.x, from.y, to.x, to.y}; }
  std::array<float, 2> start() const { return {from.x, from.y}; }
};

Mass negated(const Mass& mass) { return {-mass.mass, mass.center, -mass.inertia}; }

// What a corner adds to the strips along its two edges: a sector if it is convex, and else less their overlap.
Mass mass_of_corner(const Edge& before, const Edge& after, float radius, float density) {
  const Vec2 in = unit(before.to - before.from), out = unit(after.to - after.from);
  const Vec2 corner = before.to;
  const float bend = angle_of({glm::dot(in, out), cross(in, out)});
  if (bend > 0) {
    const float area = 0.5f * radius * radius * bend;
    const Vec2 offset = radius * radius * radius / 3 * (in - out) / area;
    return {density * area, corner + offset, density * area * (0.5f * radius * radius - glm::dot(offset, offset))};
  }
  const Rotation half = Rotation::of(-0.5f * bend);
  const float shorter = std::min(glm::length(before.to - before.from), glm::length(after.to - after.from));
  const float along = radius * half.sin < shorter * half.cos ? radius * half.sin / half.cos : shorter;
  const Vec2 first = radius * tangent_of(out), second = radius * tangent_of(in);
  const Vec2 tip = 0.5f * (first + along * out + second - along * in);
  return negated(mass_of({{corner, corner + first, corner + tip, corner + second}, 4}, density));
}

}  // namespace

Mass mass_of_outline(std::span<const Convex> pieces, float density) {
  Mass mass{.mass = 0};
  std::vector<Edge> all, outer;
  for (Convex piece : pieces) {
    piece.radius = 0;
    mass = combined(mass, mass_of(piece, density));
    for (int i = 0; i < piece.count; ++i) all.push_back({corner_of(piece, i), corner_of(piece, next_corner(piece, i))});
  }
  std::ranges::sort(all, {}, &Edge::key);
  for (const Edge& edge : all) {
    if (!std::ranges::binary_search(all, Edge{edge.to, edge.from}.key(), {}, &Edge::key)) outer.push_back(edge);
  }

  const float radius = pieces.front().radius;
  for (const Edge& edge : outer) {
    const Vec2 rise = radius * tangent_of(unit(edge.to - edge.from));
    mass = combined(mass, mass_of({{edge.from, edge.from + rise, edge.to + rise, edge.to}, 4}, density));
    const auto next = std::ranges::lower_bound(outer, std::array{edge.to.x, edge.to.y}, {}, &Edge::start);
    if (next != outer.end()) mass = combined(mass, mass_of_corner(edge, *next, radius, density));
  }
  return mass;
}

}  // namespace ledge
