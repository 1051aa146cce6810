// The distance between convex pieces, by the algorithm of Gilbert, Johnson and Keerthi.
#include <algorithm>

#include "geometry/convex.hpp"

namespace ledge {
namespace {

constexpr float least_progress = 1e-6f;  // Of the squared distance. Less than this is rounding.

// A corner of the difference of the two pieces.
struct Vertex {
  Vec2 on_a;
  Vec2 span;  // From the corner of a to the corner of b.
};

// The point of a line of the difference that is nearest to the origin. If that is an end, both ends are set to it.
struct Closest {
  Vertex first, second;
  Vec2 span;
  float squared;

  bool between() const { return first.span != second.span; }
  Vec2 on_a() const {
    if (!between()) return first.on_a;
    const Vec2 edge = second.span - first.span;
    return first.on_a + -glm::dot(first.span, edge) / glm::dot(edge, edge) * (second.on_a - first.on_a);
  }
};

[[gnu::always_inline]] inline Closest nearest_on(const Vertex& first, const Vertex& second) {
  const Vec2 edge = second.span - first.span;
  const float along = -glm::dot(first.span, edge);
  const float length = glm::dot(edge, edge);
  if (along <= 0) return {first, first, first.span, glm::dot(first.span, first.span)};
  if (along >= length) return {second, second, second.span, glm::dot(second.span, second.span)};
  // Built from the edge's normal, so that its direction stays exact however small the gap.
  const Vec2 span = cross(edge, first.span) / length * perp(edge);
  return {first, second, span, glm::dot(span, span)};
}

bool surrounds_origin(Vec2 a, Vec2 b, Vec2 c) {
  const float ab = cross(a, b);
  const float bc = cross(b, c);
  const float ca = cross(c, a);
  return (ab > 0 && bc >= 0 && ca >= 0) || (ab < 0 && bc <= 0 && ca <= 0);
}

}  // namespace

Distance distance(const Convex& a, const Convex& b) {
  const Vertex start{a.points[0], b.points[0] - a.points[0]};
  Closest best = nearest_on(start, start);
  constexpr int max_rounds = 4 * Convex::max_points;
  for (int round = 0; round < max_rounds && best.squared > 0; ++round) {
    const Vec2 on_a = furthest_corner(a, best.span);
    const Vertex added{on_a, furthest_corner(b, -best.span) - on_a};
    if (added.span == best.first.span || added.span == best.second.span) break;
    if (glm::dot(added.span - best.first.span, best.span) >= -least_progress * best.squared) break;
    if (best.between() && surrounds_origin(best.first.span, best.second.span, added.span)) {
      best.squared = 0;
      break;
    }
    Closest next = nearest_on(best.first, added);
    if (best.between()) {
      const Closest other = nearest_on(best.second, added);
      if (other.squared < next.squared) next = other;
    }
    if (next.squared >= best.squared) break;
    best = next;
  }

  const Vec2 on_a = best.on_a();
  if (best.squared == 0) return {.point_a = on_a, .point_b = on_a};
  const float apart = std::sqrt(best.squared);
  const Vec2 normal = best.span / apart;
  const float gap = apart - a.radius - b.radius;
  const Vec2 point_a = on_a + (a.radius + 0.5f * std::min(gap, 0.f)) * normal;
  return {std::max(gap, 0.f), point_a, point_a + std::max(gap, 0.f) * normal, normal};
}

}  // namespace ledge
