#include "geometry/convex.hpp"

#include <algorithm>
#include <utility>

namespace ledge {

Convex Convex::of(const Circle& circle) { return {.points = {circle.center}, .count = 1, .radius = circle.radius}; }

Convex Convex::of(const Capsule& capsule) {
  return {.points = {capsule.a, capsule.b}, .count = capsule.a == capsule.b ? 1 : 2, .radius = capsule.radius};
}

Convex Convex::of(const Segment& segment) { return of(Capsule{segment.a, segment.b, 0}); }

Convex Convex::of(const Box& box) {
  const Vec2 half = 0.5f * box.size;
  const Convex upright{.points = {-half, {half.x, -half.y}, half, {-half.x, half.y}}, .count = 4, .radius = box.radius};
  return box.angle == 0 ? shifted(upright, box.center) : upright.transformed({box.center, Rotation::of(box.angle)});
}

Convex Convex::transformed(const Transform& transform) const {
  Convex result = *this;
  for (std::size_t i = 0; i < corners().size(); ++i) result.points[i] = transform * points[i];
  return result;
}

Aabb Convex::bounds() const {
  Aabb box{points[0], points[0]};
  for (const Vec2 corner : corners()) box = box.merged({corner, corner});
  return box.grown(radius);
}

float Convex::reach(Vec2 direction) const {
  float furthest = -unlimited;
  for (const Vec2 corner : corners()) furthest = std::max(furthest, glm::dot(corner, direction));
  return furthest + radius;
}

bool Convex::contains(Vec2 point) const {
  bool inside = count > 2;
  for (int i = 0; i < count; ++i) {
    const Vec2 edge = edge_of(*this, i);
    const Vec2 offset = point - corner_of(*this, i);
    const float side = cross(edge, offset);
    if (side > 0) continue;
    inside = inside && side == 0;
    const float along = count > 1 ? std::clamp(glm::dot(offset, edge) / glm::dot(edge, edge), 0.f, 1.f) : 0;
    const Vec2 away = offset - along * edge;
    if (glm::dot(away, away) <= radius * radius) return true;
  }
  return inside;
}

// Exact, rounding included: a fan of triangles, a strip along each edge and a sector at each corner.
Mass mass_of(const Convex& piece, float density) {
  const Vec2 origin = 0.5f * (piece.points[0] + corner_of(piece, piece.count / 2));  // Nearby, for precision.
  const float r = piece.radius;
  float area = 0;
  Vec2 first_moment{0, 0};
  float second_moment = 0;
  if (piece.count == 1) {
    area = pi * r * r;
    second_moment = 0.5f * area * r * r;
  }
  Vec2 next_normal = r > 0 && piece.count > 1 ? outward_normal(piece, 0) : Vec2{0, 0};
  for (int i = 0; i < piece.count && piece.count > 1; ++i) {
    const Vec2 a = corner_of(piece, i) - origin;
    const Vec2 b = corner_of(piece, next_corner(piece, i)) - origin;
    const float triangle = 0.5f * cross(a, b);
    area += triangle;
    first_moment += triangle / 3 * (a + b);
    second_moment += triangle / 6 * (glm::dot(a, a) + glm::dot(a, b) + glm::dot(b, b));
    if (r == 0) continue;

    const Vec2 normal = std::exchange(next_normal, outward_normal(piece, next_corner(piece, i)));
    const float length = glm::length(b - a);
    const float strip = length * r;
    const Vec2 middle = 0.5f * (a + b + r * normal);
    const float sector = 0.5f * r * r * std::abs(angle_of({glm::dot(normal, next_normal), cross(normal, next_normal)}));
    const Vec2 sector_moment = r * r * r / 3 * tangent_of(next_normal - normal);  // About the corner b.
    area += strip + sector;
    first_moment += strip * middle + sector * b + sector_moment;
    second_moment += strip * ((length * length + r * r) / 12 + glm::dot(middle, middle)) +
                     sector * (0.5f * r * r + glm::dot(b, b)) + 2 * glm::dot(b, sector_moment);
  }
  if (area <= 0) return {.mass = 0, .center = origin};
  const Vec2 center = first_moment / area;
  return {density * area, origin + center, density * std::max(second_moment - area * glm::dot(center, center), 0.f)};
}

Mass combined(const Mass& a, const Mass& b) {
  if (b.mass == 0) return a;
  if (a.mass == 0) return b;
  const float share = b.mass / (a.mass + b.mass);
  const Vec2 apart = b.center - a.center;
  return {a.mass + b.mass, a.center + share * apart, a.inertia + b.inertia + a.mass * share * glm::dot(apart, apart)};
}

Circle core_of(const Convex& piece) {
  Vec2 center{0, 0};
  for (const Vec2 corner : piece.corners()) center += corner;
  center /= static_cast<float>(piece.count);
  float depth = piece.count > 2 ? unlimited : 0;
  for (int i = 0; i < piece.count && piece.count > 2; ++i) {
    depth = std::min(depth, glm::dot(outward_normal(piece, i), corner_of(piece, i) - center));
  }
  return {depth + piece.radius, center};
}

}  // namespace ledge
