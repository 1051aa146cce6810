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

bool Graze::passes_held(Vec2 axis, float depth) const { return stays_clear(axis, 0, depth); }

bool Graze::passes_along(Vec2 axis, float tolerance) const {
  return stays_clear(axis, glm::dot(move_, axis), tolerance);
}

bool Graze::stays_clear(Vec2 axis, float rise, float depth) const {
  const float gap = gap_along(a_, b_, axis);
  if (gap < -depth || !is_other_axis(axis)) return false;
  if (sweep_a_.turn == 0 && sweep_b_.turn == 0) return gap + rise >= -depth;
  const Convex end_a = sweep_a_.at(1, sweep_b_.pivot + sweep_a_.move);
  const Convex end_b = sweep_b_.at(1, sweep_b_.pivot + sweep_b_.move);
  return std::min(gap, gap_along(end_a, end_b, axis) + rise) - sweep_a_.bulge() - sweep_b_.bulge() >= -depth;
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
