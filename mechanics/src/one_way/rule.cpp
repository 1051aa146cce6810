#include "one_way/rule.hpp"

#include <algorithm>
#include <cmath>

namespace ledge::one_way {
namespace {

constexpr float same_normal = 1e-3f;  // The sine of the angle within which a contact is on a face, not a corner.
constexpr float join_lean = 0.03f;    // Up to this sine, a visitor is right over a join.
constexpr float like_normal = 0.97f;  // The cosine within which an earlier contact counts as the same footing.
constexpr float overhead = 0.7f;      // The cosine within which something is above a piece, not beside it.

// Whether a piece that is `depth` below a face was over it when it was level with it. That tells a fall onto a corner
// from an entry through the end, which have the same normal.
bool came_over(const Face& face, const Convex& piece, float depth, Vec2 velocity) {
  const float fall = -dot(velocity, face.normal);
  if (fall <= 0) return false;
  const Vec2 tangent = face.tangent();
  const float drift = depth * dot(velocity, tangent) / fall;
  return piece.reach(tangent) - drift > face.start && -piece.reach(-tangent) - drift < face.end;
}

Vec2 lowest_corner(const Convex& piece, Vec2 up) {
  return std::ranges::min(piece.corners(), {}, [up](Vec2 corner) { return dot(corner, up); });
}

}  // namespace

bool Rule::applies(const Ledge& ledge, BodyId visitor) const {
  return world_->body(visitor).type() == BodyType::dynamic || world_->body(ledge.body).type() != BodyType::dynamic;
}

bool Rule::keeps_holding(const Ledge& ledge, BodyId visitor, Vec2 normal) const {
  return dot(normal, ledge.up(*world_)) >= min_rise && !drops.find(visitor);
}

Verdict Rule::judge(const Ledge& ledge, Meeting& meeting) const {
  const float slop = world_->slop();
  const Verdict refusal = meeting.separation < -slop ? Verdict::passing : Verdict::clear;
  const Vec2 up = ledge.up(*world_);
  if (dot(meeting.normal, up) < min_rise) return refusal;
  const std::optional<Face> face = solid_face(meeting.ledge_piece, up, meeting.normal);
  if (!face || dot(meeting.normal, face->normal) < min_rise) return refusal;
  if (is_dropping(meeting, *face)) return Verdict::passing;

  const ConstBody visitor = world_->body(meeting.visitor);
  const Vec2 foot = lowest_corner(meeting.visitor_piece, face->normal);
  const Vec2 ledge_velocity = world_->body(ledge.body).velocity_at(meeting.point);
  const Vec2 foot_velocity = visitor.velocity_at(foot) - ledge_velocity;
  const float fall = -dot(foot_velocity, face->normal);
  const float depth = -face->height_of(meeting.visitor_piece);

  // How deep it may be, and still have come from the solid side.
  float allowance = slop + (fall >= 0 ? ledge.tolerance : 0);
  if (meeting.before == Verdict::clear && meeting.separation < -slop &&
      came_over(*face, meeting.visitor_piece, -meeting.separation, foot_velocity)) {
    allowance += fall * world_->time_step();
  }
  if (meeting.before == Verdict::beside) allowance = std::max(allowance, depth + slop);
  if (depth > allowance && meeting.before != Verdict::passing) {
    // A load presses a body into its ledge, and it comes to the next piece just as deep.
    const Footing last = footing(ledge, meeting);
    if (last.on_this_ledge && !meeting.before) return Verdict::held;
    allowance += last.sinking;
  }
  if (meeting.separation < -allowance) return Verdict::passing;

  if (std::abs(cross(meeting.normal, face->normal)) >= same_normal) {
    if (const std::optional<Vec2> beyond = surface_beyond(ledge, meeting, *face)) {
      // The corner is buried in a join. Only the normals between those of the two surfaces are real.
      const float side = cross(face->normal, meeting.normal) > 0 ? 1.f : -1.f;
      const Vec2 limit = side * cross(face->normal, *beyond) > 0 ? *beyond : face->normal;
      const float lean = side * cross(limit, meeting.normal);
      if (lean > join_lean) return is_partway_through(meeting.visitor, *face, allowance) ? refusal : Verdict::beside;
      if (lean > 0) meeting.normal = limit;
    } else if (depth > allowance && !face->spans(visitor.center()) &&
               !came_over(*face, meeting.visitor_piece, depth, visitor.velocity() - ledge_velocity)) {
      return refusal;
    }
  }
  return is_partway_through(meeting.visitor, *face, allowance) ? refusal : Verdict::held;
}

// A drop opens every face that was level with the body's feet when it began, and none below.
bool Rule::is_dropping(const Meeting& meeting, const Face& face) const {
  const Drop* drop = drops.find(meeting.visitor);
  if (!drop || !world_->contains(drop->ground)) return false;
  const float gap = std::min(meeting.separation, face.height_of(meeting.visitor_piece));
  return gap + drop->depth(*world_) < drop_reach * world_->slop();
}

Rule::Footing Rule::footing(const Ledge& ledge, const Meeting& meeting) const {
  const std::scoped_lock lock(scratch_mutex_);
  world_->body(meeting.visitor).contacts(touches_);
  Footing footing;
  for (const Touch& touch : touches_) {
    // Within a step the list also has new contacts, which nobody has judged yet. They have borne nothing.
    if (touch.impulse <= 0 || -dot(touch.manifold.normal, meeting.normal) < like_normal) continue;
    footing.on_this_ledge = footing.on_this_ledge || touch.shape_b == ledge.id;
    footing.sinking = std::max(footing.sinking, -touch.manifold.separation());
  }
  return footing;
}

// The normal of the surface that goes on from the end of the face that the normal leans over, if there is one.
std::optional<Vec2> Rule::surface_beyond(const Ledge& ledge, const Meeting& meeting, const Face& face) const {
  const float step = resting_gap * world_->slop();  // Past any gap that a body could not feel.
  const Vec2 tangent = face.tangent();
  const float along = dot(meeting.normal, tangent) < 0 ? face.start - step : face.end + step;
  const Vec2 spot = along * tangent + face.level * face.normal;
  const QueryFilter filter{.mask = world_->shape(meeting.visitor_shape).filter().mask,
                           .ignore = meeting.visitor,
                           .dynamics = world_->body(ledge.body).type() == BodyType::dynamic};
  const auto hit = world_->cast_ray({spot + 2 * step * face.normal, spot - 2 * step * face.normal}, filter);
  if (!hit || hit->started_inside) return std::nullopt;
  return hit->normal;
}

// Whether any part of the body is in or under a ledge that reaches the level of `face`. If so the rest of it must
// not catch: a head on the ledge that its legs are in, or a ball on the corner of the next piece.
bool Rule::is_partway_through(BodyId visitor, const Face& face, float allowance) const {
  const Aabb bounds = world_->body(visitor).bounds();
  const Vec2 low = glm::min(bounds.lower * face.normal, bounds.upper * face.normal);
  if (low.x + low.y >= face.level - allowance) return false;

  const std::scoped_lock lock(scratch_mutex_);
  bool partway = false;
  walker_.pieces(*world_, visitor, [&](ShapeId shape, const Convex& piece) {
    if (partway || face.height_of(piece) >= -allowance) return;
    // A ledge that the body is passing higher up is no reason to fall through this one.
    const Vec2 tangent = face.tangent();
    const Vec2 origin = face.level * face.normal;
    const Capsule footprint{origin - piece.reach(-tangent) * tangent, origin + piece.reach(tangent) * tangent,
                            world_->slop()};
    world_->overlap_shape(Convex::of(footprint), at_level_, {.ignore = visitor});
    const float headroom = std::max(face.level - piece.reach(face.normal), 0.f);
    world_->manifolds(piece, headroom + allowance, near_, {.ignore = visitor});
    partway = std::ranges::any_of(near_, [&](const Proximity& near) {
      const bool inside = near.manifold.separation() < -allowance;
      const bool under = dot(near.manifold.normal, face.normal) > overhead;
      return (inside || under) && ledges.find(near.shape) && std::ranges::count(at_level_, near.shape) > 0 &&
             world_->shape(shape).filter().accepts(world_->shape(near.shape).filter());
    });
  });
  return partway;
}

}  // namespace ledge::one_way
