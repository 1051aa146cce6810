#include <algorithm>

#include "geometry/convex.hpp"

namespace ledge {
namespace {

// Clips the ray by each edge's half-plane. A ray that starts on the surface hits only if it heads inwards.
std::optional<RayHit> cast_at_polygon(const Convex& piece, Vec2 from, Vec2 move, float max_fraction) {
  float enter = -1;
  float leave = max_fraction;
  int face = -1;
  for (int i = 0; i < piece.count; ++i) {
    const Vec2 edge = edge_of(piece, i);
    const float height = cross(from - corner_of(piece, i), edge);
    const float descent = cross(edge, move);
    if (height >= 0) {
      if (descent < 0 || (descent == 0 && height > 0)) return {};
      if (descent > 0 && height > enter * descent) {
        enter = height / descent;
        face = i;
      }
    } else if (descent < 0) {
      leave = std::min(leave, height / descent);
    }
  }
  if (face < 0) return RayHit{};
  if (enter > leave) return {};
  return RayHit{enter, outward_normal(piece, face)};
}

std::optional<RayHit> cast_at_disc(Vec2 center, float radius, Vec2 from, Vec2 move, float max_fraction) {
  // From the nearest point of the line, which keeps precision when the disc is small and far.
  const Vec2 offset = from - center;
  const float speed = glm::dot(move, move);
  const float nearest = -glm::dot(offset, move) / speed;
  const Vec2 miss = offset + nearest * move;
  const float spare = radius * radius - glm::dot(miss, miss);
  if (!(nearest > 0) || spare < 0) return {};
  const float back = std::sqrt(spare / speed);
  const float fraction = std::max(nearest - back, 0.f);
  if (fraction > max_fraction) return {};
  return RayHit{fraction, unit(miss - back * move)};
}

// The front of one edge, pushed out by the piece's radius.
std::optional<RayHit> cast_at_side(const Convex& piece, int corner, Vec2 from, Vec2 move, float max_fraction) {
  const Vec2 edge = edge_of(piece, corner);
  if (cross(edge, move) <= 0) return {};
  const Vec2 normal = outward_normal(piece, corner);
  const Vec2 offset = from - corner_of(piece, corner);
  const float fraction = (piece.radius - glm::dot(normal, offset)) / glm::dot(normal, move);
  constexpr float half_length = 0.50001f;  // The ends overlap by a hair, so that no ray slips between a chain's links.
  const float along = glm::dot(offset + fraction * move, edge) / glm::dot(edge, edge);
  if (!(fraction >= 0 && fraction <= max_fraction && std::abs(along - 0.5f) <= half_length)) return {};
  return RayHit{fraction, normal};
}

}  // namespace

std::optional<RayHit> cast_ray_at(const Convex& piece, Vec2 from, Vec2 move, float max_fraction) {
  if (piece.radius == 0 && piece.count > 2) return cast_at_polygon(piece, from, move, max_fraction);
  if (piece.radius > 0 && piece.contains(from)) return RayHit{};
  std::optional<RayHit> first;
  const auto keep = [&](const std::optional<RayHit>& hit) {
    if (!hit) return;
    first = hit;
    max_fraction = hit->fraction;
  };
  for (int i = 0; i < piece.count; ++i) {
    if (piece.radius > 0) keep(cast_at_disc(corner_of(piece, i), piece.radius, from, move, max_fraction));
    if (piece.count > 1) keep(cast_at_side(piece, i, from, move, max_fraction));
  }
  return first;
}

}  // namespace ledge
