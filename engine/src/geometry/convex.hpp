// Measures of a convex piece, and rays against it.
#pragma once

#include <ledge/body.hpp>
#include <ledge/geometry.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <optional>

namespace ledge {

// The side of a contact along which friction acts, and surface speed is measured.
inline Vec2 tangent_of(Vec2 normal) { return {normal.y, -normal.x}; }

inline int next_corner(const Convex& piece, int corner) { return corner + 1 < piece.count ? corner + 1 : 0; }
inline Vec2 corner_of(const Convex& piece, int corner) { return piece.points[static_cast<std::size_t>(corner)]; }

// The edge from a corner to the next.
inline Vec2 edge_of(const Convex& piece, int corner) {
  return corner_of(piece, next_corner(piece, corner)) - corner_of(piece, corner);
}

inline Vec2 unit(Vec2 v) { return v / std::sqrt(glm::dot(v, v)); }
inline Vec2 outward_normal(const Convex& piece, int corner) { return tangent_of(unit(edge_of(piece, corner))); }

// Which one that is cannot be predicted, so this has no branch on it.
inline Vec2 furthest_corner(const Convex& piece, Vec2 direction) {
  int best = 0;
  float best_reach = 0;
  for (int i = 1; i < piece.count; ++i) {
    const float reach = glm::dot(corner_of(piece, i) - piece.points[0], direction);
    best = std::max(best, i * static_cast<int>(reach > best_reach));
    best_reach = std::max(best_reach, reach);
  }
  return corner_of(piece, best);
}

// Over all eight points, used or not, which compiles to four vector additions.
inline Convex shifted(const Convex& piece, Vec2 move) {
  std::array<float, 2 * Convex::max_points> coordinates;
  std::memcpy(coordinates.data(), piece.points.data(), sizeof coordinates);
  const std::array<float, 4> twice{move.x, move.y, move.x, move.y};
  for (std::size_t i = 0; i < coordinates.size(); ++i) coordinates[i] += twice[i % 4];
  return {std::bit_cast<decltype(piece.points)>(coordinates), piece.count, piece.radius};
}

Mass mass_of(const Convex& piece, float density);
Mass combined(const Mass& a, const Mass& b);

// A disc inside the piece, about the mean of its corners.
Circle core_of(const Convex& piece);

struct RayHit {
  float fraction = 0;
  Vec2 normal{0, 0};  // Zero when the ray starts inside.
};

// Where the line from `from` to `from + max_fraction * move` enters the piece.
std::optional<RayHit> cast_ray_at(const Convex& piece, Vec2 from, Vec2 move, float max_fraction);

}  // namespace ledge
