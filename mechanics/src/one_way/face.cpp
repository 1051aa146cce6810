#include "one_way/face.hpp"

#include <algorithm>

namespace ledge::one_way {
namespace {

// A side that is steeper than this (60 degrees) is an end of the piece, unless the piece has no flatter one.
constexpr float min_top_rise = 0.499f;

}  // namespace

std::optional<Face> solid_face(const Convex& piece, Vec2 up, Vec2 normal) {
  if (piece.count == 1) {
    const float middle = dot(piece.points[0], perp(up));
    return Face{up, piece.reach(up), middle - piece.radius, middle + piece.radius};
  }
  std::optional<Face> best;
  float best_score = -unlimited;
  Vec2 from = piece.corners().back();
  for (const Vec2 to : piece.corners()) {
    const Vec2 along = normalize(to - from);
    const Vec2 out = -perp(along);
    const float rise = dot(out, up);
    const float score = rise >= min_top_rise ? 2 + dot(out, normal) : rise;
    if (rise >= min_rise && score > best_score) {
      best = Face{out, dot(from, out) + piece.radius, dot(from, along), dot(to, along)};
      best_score = score;
    }
    from = to;
  }
  return best;
}

}  // namespace ledge::one_way
