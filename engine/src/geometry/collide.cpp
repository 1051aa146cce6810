// Runs the step's own kernels on one pair, compiled for the baseline instruction set.
// One lane is all that this file needs, and plain code cannot inline a kernel that was built for NEON.
#undef HWY_COMPILE_ONLY_STATIC
#define HWY_COMPILE_ONLY_SCALAR

#include "geometry/collide.hpp"

#include <ledge/error.hpp>

#include "geometry/collide-inl.hpp"
#include "geometry/convex.hpp"

namespace ledge {
namespace {

namespace lanes = HWY_NAMESPACE;

template <int N>
lanes::Hull<N> hull_of(const Convex& piece, Vec2 origin) {
  lanes::Hull<N> hull;
  hull.radius = piece.radius;
  for (int i = 0; i < N; ++i) {
    const Vec2 corner = corner_of(piece, i < piece.count ? i : 0) - origin;
    hull.corner[i] = {corner.x, corner.y};
  }
  return hull;
}

template <int N>
lanes::Edges<N> edges_of(const lanes::Hull<N>& hull) {
  lanes::Edges<N> edges;
  edges.measure(hull);
  return edges;
}

template <int N, int M>
lanes::Meeting meet(const Convex& a, const Convex& b, float bias) {
  const lanes::Hull<N> hull_a = hull_of<N>(a, b.points[0]);
  const lanes::Hull<M> hull_b = hull_of<M>(b, b.points[0]);
  if constexpr (N == 1) {
    return collide_discs(hull_a, hull_b);
  } else if constexpr (M == 1) {
    return collide_hull_and_disc(hull_a, edges_of(hull_a), hull_b);
  } else {
    return clip(face_hulls(hull_a, edges_of(hull_a), hull_b, edges_of(hull_b), bias), a.radius, b.radius, bias);
  }
}

lanes::Meeting meet_any(const Convex& a, const Convex& b, float bias) {
  if (a.count == 1) return meet<1, 1>(a, b, bias);
  if (a.count > 4) return b.count == 1 ? meet<8, 1>(a, b, bias) : meet<8, 8>(a, b, bias);
  return b.count == 1 ? meet<4, 1>(a, b, bias) : b.count == 2 ? meet<4, 2>(a, b, bias) : meet<4, 4>(a, b, bias);
}

}  // namespace

Manifold collide_pieces(const Convex& a, const Convex& b, float max_gap, float slop) {
  if (a.count < b.count) return reversed(collide_pieces(b, a, max_gap, slop));
  const lanes::Meeting meeting = meet_any(a, b, lanes::face_bias * slop);
  Manifold manifold{.normal = {first_lane(meeting.normal.x), first_lane(meeting.normal.y)}};
  const float deepest = first_lane(min(meeting.first.separation, meeting.second.separation));
  const Vec2 base = b.points[0] + first_lane(meeting.depth) * manifold.normal;
  for (const lanes::Meeting::Point& point : {meeting.first, meeting.second}) {
    const float separation = first_lane(point.separation);
    if (separation > max_gap || separation == vast) continue;
    // The kernel's depth is that of the deepest point. A wider gap is so because the other edge slopes away.
    const float rise = 0.5f * (separation - deepest) * first_lane(meeting.slope_sign);
    manifold.points[static_cast<std::size_t>(manifold.count++)] = {
        base + first_lane(point.along) * tangent_of(manifold.normal) + rise * manifold.normal, separation};
  }
  return manifold;
}

Manifold clip_to_face(const Convex& a, Vec2 normal, const Convex& b, float tolerance) {
  if (b.count < 2) return {};
  const Vec2 tangent = tangent_of(normal);
  const float level = a.reach(normal);
  float lower = unlimited, upper = -unlimited;
  for (const Vec2 corner : a.corners()) {
    if (glm::dot(corner, normal) + a.radius < level - tolerance) continue;
    lower = std::min(lower, glm::dot(corner, tangent));
    upper = std::max(upper, glm::dot(corner, tangent));
  }
  int facing = 0;
  for (int i = 1; i < b.count; ++i)
    facing = glm::dot(outward_normal(b, i), normal) < glm::dot(outward_normal(b, facing), normal) ? i : facing;

  // That edge runs along the tangent.
  const Vec2 start = corner_of(b, facing), edge = edge_of(b, facing);
  const float from = glm::dot(start, tangent), run = glm::dot(edge, tangent);
  lower = std::max(lower, from);
  upper = std::min(upper, from + run);
  if (upper - lower <= tolerance) return {};
  const auto point_at = [&](float along) {
    const float gap = glm::dot(start + (along - from) / run * edge, normal) - b.radius - level;
    return ManifoldPoint{along * tangent + (level + 0.5f * gap) * normal, gap};
  };
  return {normal, {point_at(lower), point_at(upper)}, 2};
}

Manifold collide(const Convex& a, const Convex& b, float max_gap) {
  const auto usable = [](const Convex& piece) { return piece.count >= 1 && piece.count <= Convex::max_points; };
  if (!usable(a) || !usable(b)) return {};
  // Without a world there is no unit, so the smaller piece sets the scale.
  const auto size = [](const Aabb& box) { return glm::length(box.upper - box.lower); };
  constexpr float slop_per_size = 1e-3f;
  return collide_pieces(a, b, max_gap,
                        slop_per_size * glm::max(glm::min(size(a.bounds()), size(b.bounds())), limits::size));
}

}  // namespace ledge
