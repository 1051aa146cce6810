#include "geometry/graze.hpp"

#include <algorithm>

namespace ledge {
namespace {

// Motion is along a face if it leaves or nears it by less than this share of the way. A ball that rests on a corner
// is nearly level with the face too, but gravity moves it across that.
constexpr float max_slant = 0.5f;

}  // namespace

Graze::Graze(const Sweep& a, const Sweep& b, Vec2 normal)
    : sweep_a_(a), sweep_b_(b), a_(a.at(0, b.pivot)), b_(b.piece), normal_(normal), move_(b.move - a.move) {}

bool Graze::passes(float tolerance) const {
  if (glm::dot(move_, normal_) >= 0) return false;
  const auto along_a_face = [&](const Convex& piece, float sign) {
    for (int i = 0; i < piece.count && piece.count > 1; ++i) {
      const Vec2 edge = edge_of(piece, i);
      if (std::abs(cross(edge, move_)) < max_slant * std::abs(glm::dot(edge, move_)) &&
          passes_along(sign * outward_normal(piece, i), tolerance))
        return true;
    }
    return false;
  };
  return along_a_face(a_, 1) || along_a_face(b_, -1) || passes_straight(tolerance);
}

bool Graze::passes_straight(float tolerance) const {
  const float distance = glm::length(move_);
  if (distance == 0) return false;
  const Vec2 axis = perp(move_) / distance;
  return passes_along(axis, tolerance) || passes_along(-axis, tolerance);
}

// A plank that is held at one end may still turn down on to what is level with its holder, but not into its side.
bool Graze::passes_held(Vec2 axis, float tolerance) const {
  constexpr float side_cosine = 0.95f;  // 18 degrees. A block under a slope shows faces that are at least this far off.
  return glm::dot(axis, normal_) < side_cosine || (is_other_axis(axis) && sinking_by_turning(axis) <= tolerance);
}

bool Graze::passes_along(Vec2 axis, float tolerance) const {
  const float room = gap_along(a_, b_, axis) + std::min(glm::dot(move_, axis), 0.f) + tolerance;
  return room >= 0 && is_other_axis(axis) && sinking_by_turning(axis) <= room;
}

// The most that the gap along an axis narrows by their turning alone.
float Graze::sinking_by_turning(Vec2 axis) const {
  const auto growth = [](const Sweep& sweep, Vec2 way) {
    if (sweep.turn == 0) return 0.f;
    const float at_end = sweep.piece.reach(Rotation::of(-sweep.turn) * way);
    return std::max(at_end - sweep.piece.reach(way), 0.f) + sweep.bulge();
  };
  return growth(sweep_a_, axis) + growth(sweep_b_, -axis);
}

// A contact on a face is no graze of the face that comes next round a gentle bend.
bool Graze::is_other_axis(Vec2 axis) const {
  const float cosine = glm::dot(axis, normal_);
  if (cosine < like_cosine || cosine >= same_cosine) return cosine < like_cosine;
  const auto has_face = [](const Convex& piece, Vec2 normal) {
    for (int i = 0; i < piece.count && piece.count > 1; ++i) {
      if (glm::dot(outward_normal(piece, i), normal) >= same_cosine) return true;
    }
    return false;
  };
  return !has_face(a_, normal_) && !has_face(b_, -normal_);
}

}  // namespace ledge
