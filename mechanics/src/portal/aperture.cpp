#include "portal/aperture.hpp"

#include <algorithm>
#include <cmath>

namespace ledge::portal {

Interval Aperture::chord(const Convex& piece, float depth) const {
  Interval covered;
  for (int i = 0; i < piece.count; ++i) {
    const Vec2 point = local(corner(piece, i));
    const float squared = piece.radius * piece.radius - (point.x - depth) * (point.x - depth);
    if (squared >= 0) {
      covered.include(point.y - std::sqrt(squared));
      covered.include(point.y + std::sqrt(squared));
    }
    if (piece.count == 1) break;
    const Vec2 out = piece.radius * local_vector(edge_normal(piece, i));
    const Vec2 from = point + out;
    const Vec2 to = local(next_corner(piece, i)) + out;
    if ((from.x < depth) != (to.x < depth)) covered.include(glm::mix(from.y, to.y, (depth - from.x) / (to.x - from.x)));
  }
  return covered;
}

Rotation exact_rotation(float angle) {
  constexpr float rounding = 1e-6f;  // A few times the error of a float near pi.
  const Rotation turn = Rotation::of(angle);
  if (glm::abs(turn.sin) < rounding) return {glm::sign(turn.cos), 0};
  if (glm::abs(turn.cos) < rounding) return {0, glm::sign(turn.sin)};
  return turn;
}

Vec2 edge_normal(const Convex& piece, int i) { return -perp(glm::normalize(next_corner(piece, i) - corner(piece, i))); }

Aabb Aperture::bounds() const {
  const Vec2 extent = half_width * glm::abs(perp(normal));
  return {origin - extent, origin + extent};
}

bool Aperture::admits(Vec2 from, Vec2 to) const {
  const float share = from.x == to.x ? 0 : glm::clamp(from.x / (from.x - to.x), 0.f, 1.f);
  return admits(glm::mix(from.y, to.y, share));
}

std::optional<float> Aperture::entry(Vec2 from, Vec2 to) const {
  const Vec2 start = local(from);
  const Vec2 end = local(to);
  if (start.x < 0 || end.x >= 0) return std::nullopt;
  const float share = start.x / (start.x - end.x);
  if (glm::abs(glm::mix(start.y, end.y, share)) >= half_width) return std::nullopt;
  return share;
}

float Aperture::gap(const Aabb& box, Vec2 move) const {
  const Vec2 half = (box.upper - box.lower) / 2.f;
  const Vec2 extent{glm::dot(half, glm::abs(normal)), glm::dot(half, glm::abs(perp(normal))) + half_width};
  const Vec2 half_move = local_vector(move) / 2.f;
  const Vec2 middle = local(box.lower + half) + half_move;
  const Vec2 apart = glm::abs(middle) - extent - glm::abs(half_move);
  const float length = glm::length(half_move);
  if (length <= slop) return std::max(apart.x, apart.y);
  const Vec2 across = perp(half_move) / length;
  return std::max({apart.x, apart.y, glm::abs(glm::dot(middle, across)) - glm::dot(extent, glm::abs(across))});
}

bool Aperture::is_straddled_by(const Convex& piece) const {
  const float reach = std::min(front_of(piece), -back_of(piece));
  if (reach <= slop) return false;
  const Interval covered = chord(piece, 0);
  // A piece that is only pressed into the wall may cover the opening too, but then it covers a rim and more.
  if (reach < rim_length()) return std::max(-covered.lower, covered.upper) < half_width + rim_length();
  return admits((covered.lower + covered.upper) / 2);
}

bool Aperture::hides(const Convex& piece) const {
  if (front_of(piece) <= skin()) return true;
  // A long wall stands out at its far end if the mouth's angle was rounded, so judge its face at the mouth.
  for (int i = 0; piece.count > 1 && i < piece.count; ++i) {
    const Vec2 out = edge_normal(piece, i);
    if (glm::dot(out, normal) > nearly_parallel)
      return glm::dot(corner(piece, i) - origin, out) + piece.radius <= skin();
  }
  return false;
}

std::optional<Convex> Aperture::front_part(const Convex& piece) const {
  if (piece.radius > 0) return std::nullopt;
  std::array<Vec2, Convex::max_points + 1> kept{};
  std::size_t count = 0;
  // Corners within the slop count as on the plane, so that no edge is cut down to nothing.
  for (int i = 0; i < piece.count && count < Convex::max_points; ++i) {
    const Vec2 from = corner(piece, i);
    const Vec2 to = next_corner(piece, i);
    const float start = depth(from);
    const float end = depth(to);
    if (start >= -slop) kept[count++] = from;
    const bool is_return_of_segment = piece.count == 2 && i == 1;
    if (std::min(start, end) < -slop && std::max(start, end) > slop && !is_return_of_segment) {
      kept[count++] = glm::mix(from, to, start / (start - end));
    }
  }
  if (count == 0 || count >= Convex::max_points) return std::nullopt;
  Convex part{.count = static_cast<int>(count)};
  std::copy_n(kept.begin(), count, part.points.begin());
  return part;
}

bool Aperture::overlap_in_front(const Convex& a, const Convex& b) const {
  if (hides(a) || hides(b)) return false;
  if (back_of(a) >= -slop || back_of(b) >= -slop) return true;
  if (const std::optional<Convex> part = front_part(a)) return distance(*part, b).distance == 0;
  if (const std::optional<Convex> part = front_part(b)) return distance(a, *part).distance == 0;
  // What they share is convex, so it either meets the plane or is all on the side of any one of its points.
  const Interval in_a = chord(a, 0);
  const Interval in_b = chord(b, 0);
  if (std::max(in_a.lower, in_b.lower) <= std::min(in_a.upper, in_b.upper)) return true;
  const Distance cores = distance({a.points, a.count, 0}, {b.points, b.count, 0});
  return depth(glm::mix(cores.point_a, cores.point_b, a.radius / std::max(a.radius + b.radius, slop))) > 0;
}

}  // namespace ledge::portal
