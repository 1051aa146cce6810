// Near misses that count: a corner that is only clipped, and a wall that is not quite touched.
#include "character/controller.hpp"

#include <algorithm>

namespace ledge::character {
namespace {

// The side of a corner faces across the way within this cosine. Anything flatter is a slope, to be slid along.
constexpr float side_cosine = 0.9f;
// A wall that it leaves at more than this share of its speed is the one that it has just jumped off.
constexpr float leaving_share = 0.5f;

}  // namespace

void Controller::slip(const Walker& walker, Vec2 ahead, Vec2 move, float reach) {
  const Convex piece = piece_of(walker);
  const float slop = world.slop();
  // It looks a little further than it goes, since the solver stops it at a corner that it only comes near.
  move += touch_gap() * ahead;
  const std::optional<Find> hit = cast(walker, piece, move);
  if (!hit || hit->started_inside || glm::dot(hit->normal, ahead) > -square_sine || is_loose(hit->body)) return;

  const Vec2 travel = hit->fraction * move;
  const Convex stopped = piece.transformed({travel});
  const Vec2 input = walker.stick().x * walker.right + (walker.has_feet() ? 0 : walker.stick().y) * walker.up;
  for (const Vec2 side : {perp(ahead), -perp(ahead)}) {
    if (glm::dot(hit->normal, side) < -square_sine) continue;
    // Against its input it slips only past what it grazes, such as a block in line with the wall that it hugs.
    const float most = glm::dot(input, side) < 0 ? std::min(reach, touch_gap()) : reach;
    // A short blade finds the side of the corner, coming from where the character's flank would be after that slip.
    const Vec2 flank = (most - stopped.reach(-side)) * side + glm::dot(hit->point, ahead) * ahead;
    const Convex blade = Convex::of(Segment{flank - slop * ahead, flank + 2 * touch_gap() * ahead});
    const float sweep = most + touch_gap();
    const std::optional<Find> corner = cast(walker, blade, -sweep * side);
    if (!corner || glm::dot(corner->normal, side) < side_cosine) continue;

    const Vec2 shift = (most - corner->fraction * sweep + slop) * side;
    const Vec2 past = travel + (piece.radius + 2 * touch_gap()) * ahead;
    if (cast(walker, piece, shift) || cast(walker, piece.transformed({shift}), past)) continue;
    const Body body = world.body(walker.id);
    return body.nudge({body.position() + shift, body.angle()});
  }
}

Wall Controller::wall_in_reach(const Walker& walker, Vec2 velocity) {
  if (walker.tuning.wall_jump_reach == 0) return {};
  const Convex piece = piece_of(walker);
  Wall nearest;
  float fraction = unlimited;
  for (const Vec2 side : {-walker.right, walker.right}) {
    const std::optional<Find> hit = cast(walker, piece, walker.tuning.wall_jump_reach * side);
    if (!hit || hit->started_inside || hit->image || hit->fraction >= fraction) continue;
    if (walker.is_walkable(hit->normal) || walker.is_ceiling(hit->normal) || !surface_of(hit->shape).wall_jump)
      continue;
    const Vec2 theirs = world.body(hit->body).velocity_at(hit->point);
    if (glm::dot(velocity - theirs, hit->normal) > leaving_share * walker.tuning.speed) continue;
    nearest = {hit->normal, theirs, hit->body, hit->shape};
    fraction = hit->fraction;
  }
  return nearest;
}

}  // namespace ledge::character
