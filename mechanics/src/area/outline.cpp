#include "area/outline.hpp"

#include <algorithm>

namespace ledge::area {
namespace {

// Arcs are drawn in sixteenths of a turn, which puts a ball's waterline within 1% of its radius.
constexpr int circle_corners = 16;
constexpr Rotation arc_step{0.92387953f, 0.38268343f};
constexpr std::array<Rotation, circle_corners> circle = [] {
  std::array<Rotation, circle_corners> turns{};
  for (std::size_t i = 1; i < turns.size(); ++i) {
    const Rotation last = turns[i - 1];
    turns[i] = i >= 4 ? Rotation{-turns[i - 4].sin, turns[i - 4].cos}
                      : Rotation{last.cos * arc_step.cos - last.sin * arc_step.sin,
                                 last.sin * arc_step.cos + last.cos * arc_step.sin};
  }
  return turns;
}();
// The radius of the regular polygon that has the area of a unit circle.
constexpr float equal_area_radius = 1.0130f;
// The cosine of one and a half steps. An arc with less than that left ends in one stroke.
constexpr float last_stroke = 0.8315f;

Vec2 edge_from(const Convex& piece, std::size_t i) {
  return piece.points[i + 1 < piece.corners().size() ? i + 1 : 0] - piece.points[i];
}

}  // namespace

Outline::Outline(const Convex& piece, Vec2 axis) {
  const std::size_t count = piece.corners().size();
  if (piece.radius == 0) {
    std::ranges::copy(piece.points, points_.begin());
    count_ = count;
  } else if (count == 1) {
    const Vec2 spoke = equal_area_radius * piece.radius * axis;
    for (count_ = 0; const Rotation turn : circle) points_[count_++] = piece.points[0] + turn * spoke;
  } else {
    Vec2 out = -perp(glm::normalize(edge_from(piece, count - 1)));
    for (std::size_t i = 0; i < count; ++i) {
      const Vec2 next = -perp(glm::normalize(edge_from(piece, i)));
      add(piece.points[i] + piece.radius * out);
      for (int stroke = 0; stroke < circle_corners && glm::dot(out, next) < last_stroke; ++stroke) {
        out = arc_step * out;
        add(piece.points[i] + equal_area_radius * piece.radius * out);
      }
      out = next;
      add(piece.points[i] + piece.radius * out);
    }
  }
}

Moments Outline::moments() const {
  if (empty()) return {};
  Moments sum;
  Vec2 from = points_[count_ - 1];
  for (const Vec2 to : corners()) {
    const float doubled = cross(from, to);
    const Vec2 both = from + to;
    sum.area += doubled;
    sum.first += doubled * both;
    sum.polar += doubled * (glm::dot(from, both) + glm::dot(to, to));
    from = to;
  }
  return {sum.area * (1 / 2.f), sum.first * (1 / 6.f), sum.polar * (1 / 12.f)};
}

// Sutherland and Hodgman's clipping.
void Outline::cut(const HalfPlane& side) {
  std::array<Vec2, 2 * capacity> kept;
  std::size_t count = 0;
  Vec2 from = points_[count_ - 1];
  float start = glm::dot(from, side.normal) - side.level;
  for (const Vec2 to : corners()) {
    const float end = glm::dot(to, side.normal) - side.level;
    if ((start > 0) != (end > 0)) kept[count++] = from + start / (start - end) * (to - from);
    kept[count] = to;
    count += end > 0 ? 0 : 1;
    from = to;
    start = end;
  }
  count_ = std::min(count, capacity);
  std::copy_n(kept.begin(), count_, points_.begin());
}

void Outline::clip(const HalfPlane& side, std::pmr::vector<Outline>* offcuts) {
  if (empty() || std::ranges::all_of(corners(), [&](Vec2 at) { return glm::dot(at, side.normal) <= side.level; }))
    return;
  if (offcuts != nullptr) offcuts->emplace_back(*this).cut({-side.normal, -side.level});
  cut(side);
}

void Outline::clip(const Convex& piece, std::pmr::vector<Outline>* offcuts) {
  const std::size_t edges = piece.count > 1 ? piece.corners().size() : 0;
  float squared_reach = 0;
  for (const Vec2 corner : corners()) squared_reach = std::max(squared_reach, glm::dot(corner, corner));
  for (std::size_t i = 0; i < edges; ++i) {
    const Vec2 out = -perp(edge_from(piece, i));
    const float rounding = piece.radius > 0 ? piece.radius * glm::length(out) : 0;
    const float level = glm::dot(out, piece.points[i]) + rounding;
    // Most edges are out of reach of the origin, which is in the body.
    if (level <= 0 || level * level < squared_reach * glm::dot(out, out)) clip({out, level}, offcuts);
  }
  if (piece.radius > 0 && !empty()) clip_to_arcs(piece, offcuts);
}

// One tangent for each corner that is outside, and first one for the middle, which alone settles a gentle curve.
void Outline::clip_to_arcs(const Convex& piece, std::pmr::vector<Outline>* offcuts) {
  const Convex core{piece.points, piece.count, 0};
  const auto clip_towards = [&](Vec2 point, float least_distance) {
    const Distance apart = distance(core, {.points = {point}});
    if (apart.distance > least_distance)
      clip({apart.normal, glm::dot(apart.normal, apart.point_a) + piece.radius}, offcuts);
  };
  const Outline whole = *this;
  Vec2 sum{0, 0};
  for (const Vec2 corner : whole.corners()) sum += corner;
  clip_towards(sum / static_cast<float>(whole.count_), 0);
  for (const Vec2 corner : whole.corners()) clip_towards(corner, piece.radius);
}

}  // namespace ledge::area
