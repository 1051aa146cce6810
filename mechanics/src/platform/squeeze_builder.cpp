#include "platform/squeeze_builder.hpp"

#include <algorithm>
#include <cmath>

namespace ledge::platform {
namespace {

// Lengths are in slops.
constexpr float play = 0.02f;           // Added to each gap, so that a snug fit does not lock itself.
constexpr float least_closing = 0.01f;  // A contact that closes by less only slides, and needs no second look.
constexpr float deep = 2;               // Past this overlap a manifold is of the contact itself, not of a near miss.
constexpr float bite = 1.5f;            // A second look goes this far in, to be past the slop and sure of its face.

}  // namespace

bool SqueezeBuilder::gather(const Trial& trial, Squeeze& squeeze) {
  trial_ = trial;
  squeeze_ = &squeeze;
  squeeze.reset(trial.length);
  members_.clear();
  links_.clear();
  expanded_ = 0;

  // Twice the move, because the far side of a pinch may be closing as fast.
  const ConstBody platform = world_->body(trial.platform);
  const Vec2 origin = platform.position();
  const float reach = 2 * farthest_move(trial.move, platform);
  const auto seed = [&](ShapeId, const Convex&, const Proximity& near) {
    for (const ManifoldPoint& point : near.manifold.used()) {
      const Vec2 push = trial.move.at(point.position - origin);
      if (dot(push, near.manifold.normal) > 0.5f * std::max(point.separation, 0.f)) enlist(near.body, push);
    }
  };
  walker_.neighbours(*world_, trial.platform, reach, {.statics = false, .kinematics = false}, seed);
  add_joints(trial.platform, trial.move.linear);

  const std::size_t most = std::max(members_.size(), trial.most_bodies);
  for (; expanded_ < std::min(members_.size(), most); ++expanded_) {
    const Member member = members_[expanded_];
    add_contacts(member);
    add_joints(member.body, member.push);
  }
  return !links_.empty();
}

const SqueezeBuilder::Member* SqueezeBuilder::find(BodyId body) const {
  if (body.index >= member_of_.size()) return nullptr;
  const std::uint32_t slot = member_of_[body.index];
  return slot < members_.size() && members_[slot].body == body ? &members_[slot] : nullptr;
}

// A body joins together with its images: what blocks one on the far side of a portal blocks it here.
SqueezeBuilder::Member SqueezeBuilder::enlist(BodyId body, Vec2 push) {
  if (const Member* member = find(body)) return *member;
  const ConstBody source = world_->body(world_->body(body).source());
  const auto turn_to_source = [&](BodyId image) {
    return image == source.id() ? Rotation{}
                                : source.transform().rotation * world_->body(image).transform().rotation.inverse();
  };
  push = turn_to_source(body) * push;

  const Mass mass = source.mass();
  const Locks locks = source.locks();
  const float spin_yield = locks.rotation || mass.inertia <= 0 ? 0 : mass.mass / mass.inertia;
  const Vec2 arm = world_->body(body).center() - world_->body(trial_.platform).position();
  const std::uint32_t mover = squeeze_->add_body({!locks.x, !locks.y, spin_yield},
                                                 {turn_to_source(body) * trial_.move.at(arm), trial_.move.angular});
  const auto add = [&](BodyId id) {
    if (find(id)) return;
    if (id.index >= member_of_.size()) member_of_.resize(id.index + 1);
    member_of_[id.index] = static_cast<std::uint32_t>(members_.size());
    const Rotation to_source = turn_to_source(id);
    members_.push_back({id, mover, world_->body(id).center(), to_source, to_source.inverse() * push});
  };
  add(source.id());
  add(body);
  source.images(images_);
  for (const BodyId image : images_) add(image);
  return *find(body);
}

SqueezeBuilder::Side SqueezeBuilder::side_of(BodyId body, Vec2 push) {
  if (!body) return {};
  const ConstBody view = world_->body(body);
  const BodyType type = view.type();
  if (type == BodyType::static_) return {.body = body};
  if (type == BodyType::dynamic) {
    const Member member = enlist(body, push);
    return {body, member.mover, member.center, member.to_source};
  }
  Side side{.body = body, .origin = view.position(), .move = trial_.move};
  if (body == trial_.platform) return side;

  // Another mover looks ahead by as many steps as this platform does, but by no greater a distance.
  const Platform* other = fleet_->platforms.find(body);
  const Motion move = fleet_->move_of(view);
  const float distance = farthest_move(move, view);
  const float ahead = trial_.length * (1 - 1 / trial_.stretch);
  const float stretch = distance > 0 ? std::min(trial_.stretch, 1 + ahead / distance) : 1;
  side.move = move * stretch;
  if (other && fleet_->plan_of(*other).share < 1) side.giving = fleet_->plan_of(*other).share / stretch;
  return side;
}

void SqueezeBuilder::add_contacts(const Member& member) {
  const Side self = side_of(member.body, member.push);
  const float slop = world_->slop();
  const float reach = 2 * std::max(length(member.push), trial_.length);
  walker_.neighbours(*world_, member.body, reach, {}, [&](ShapeId shape, const Convex& piece, Proximity near) {
    const Member* known = find(near.body);
    if (known && known < &members_[expanded_]) return;
    const Side other = side_of(near.body, member.push);
    const float overlap = -near.manifold.separation();
    const Vec2 own_move = near.body == trial_.platform ? Vec2{0, 0} : member.push;
    const Vec2 closing = own_move - other.move.at(middle_of(near.manifold) - other.origin);
    if (!look_again(piece, closing, near)) return;

    const Vec2 normal = near.manifold.normal;
    // Friction counts only the slip after the gap has closed.
    const float rate = dot(closing, normal);
    const float least_gap = std::max(near.manifold.separation(), 0.f);
    const float slip = rate > least_gap ? dot(closing, perp(normal)) * least_gap / rate : 0;
    const float friction =
        std::sqrt(world_->shape(shape).material().friction * world_->shape(near.shape).material().friction);
    for (const ManifoldPoint& point : near.manifold.used()) {
      const float gap = std::max(point.separation, 0.f) + (near.body == trial_.platform ? 0 : play * slop);
      const Vec2 at = point.position - 0.5f * point.separation * normal;
      const std::uint32_t row = add_row(Squeeze::Kind::push, self, other, {at, at, normal}, gap);
      add_row(Squeeze::Kind::friction, self, other, {at, at, perp(normal)}, slip, friction);
      links_.push_back({row, self.mover, other.mover, near.body, near.shape, point.position, overlap});
    }
  });
}

// A row treats the other shape as a half plane, which is wrong at a corner: a crate that will clear a lip by a
// millimetre seems to be heading straight for it. So a narrow contact is taken again where it is due to be made.
// False if nothing is there.
bool SqueezeBuilder::look_again(const Convex& piece, Vec2 closing, Proximity& near) {
  Manifold& manifold = near.manifold;
  const float slop = world_->slop();
  const float gap = manifold.separation();
  const float rate = dot(closing, manifold.normal);
  const bool wide = manifold.count == 2 &&
                    std::abs(cross(manifold.points[1].position - manifold.points[0].position, manifold.normal)) > slop;
  if (wide || gap < -deep * slop || rate <= std::max(gap, least_closing * slop)) return true;

  const Vec2 shift = closing * std::clamp((gap + bite * slop) / rate, 0.f, 1.f);
  const Vec2 spot = middle_of(manifold) + 0.5f * shift;
  world_->manifolds(piece.transformed({shift}), length(closing), second_look_, {.ignore = members_[expanded_].body});
  const auto best = std::ranges::min_element(second_look_, {}, [&](const Proximity& again) {
    return again.shape == near.shape ? glm::distance(middle_of(again.manifold), spot) : unlimited;
  });
  if (best == second_look_.end() || best->shape != near.shape) return false;

  manifold = best->manifold;
  const float closed = dot(shift, manifold.normal);
  for (ManifoldPoint& point : manifold.points) {
    point.position += 0.5f * closed * manifold.normal - shift;
    point.separation += closed;
  }
  return true;
}

std::uint32_t SqueezeBuilder::add_row(Squeeze::Kind kind, const Side& a, const Side& b, const Measure& measure,
                                      float gap, float friction) {
  Squeeze::Row row{.kind = kind, .a = a.mover, .b = b.mover, .gap = gap, .friction = friction};
  const auto add_side = [&](const Side& side, Vec2 point, float sign, glm::dvec3& along) {
    const Vec2 axis = sign * measure.axis;
    const float lever = cross(point - side.origin, axis) + sign * measure.turn;
    along = {side.to_source * axis, lever};
    const float drive = dot(side.move.linear, axis) + side.move.angular * lever;
    const bool closes = kind != Squeeze::Kind::push || drive < 0;
    row.drive += closes ? (trial_.others_close || side.body == trial_.platform ? drive : 0) : drive * side.giving;
  };
  add_side(a, measure.point_a, -1, row.along_a);
  add_side(b, measure.point_b, 1, row.along_b);
  return squeeze_->add_row(row);
}

}  // namespace ledge::platform
