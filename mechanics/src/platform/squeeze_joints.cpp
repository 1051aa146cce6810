// Joints, as the crush guard sees them. Springs and motors give way; so does a joint that can break.
#include "platform/squeeze_builder.hpp"

#include <algorithm>

namespace ledge::platform {

using Kind = Squeeze::Kind;

void SqueezeBuilder::add_joints(BodyId body, Vec2 push) {
  world_->body(body).joints(joints_);
  for (const JointId id : joints_) {
    const ConstJoint joint = world_->joint(id);
    const JointKind kind = joint.kind();
    const RigidRows rigid = joint.rigid_rows();
    const Limits limits = joint.limits();
    const bool limited = kind <= JointKind::distance && (limits.lower > -unlimited || limits.upper < unlimited);
    if (!rigid.along && !rigid.across && !rigid.angle && !limited) continue;
    const BodyId other = joint.body_a() == body ? joint.body_b() : joint.body_a();
    if (joint.def().break_force < unlimited || (other && !world_->body(other).is_enabled())) continue;
    if (body == trial_.platform) {
      if (other && world_->body(other).type() == BodyType::dynamic) enlist(other, push);
      continue;
    }
    if (const Member* known = find(other); known && known < &members_[expanded_]) continue;

    const Side a = side_of(joint.body_a(), push);
    const Side b = side_of(joint.body_b(), push);
    const Vec2 anchor_a = joint.anchor_a();
    const Vec2 anchor_b = joint.anchor_b();
    const Measure turn{anchor_b, anchor_b, {0, 0}, 1};
    Measure line{anchor_a, anchor_b, {1, 0}};  // For a pin, any will do.
    if (joint.axis() != Vec2{0, 0}) line = {anchor_b, anchor_b, joint.axis()};
    if (kind == JointKind::distance) {
      if (anchor_a == anchor_b) continue;
      line.axis = normalize(anchor_b - anchor_a);
    }
    if (rigid.along) add_joint_row(Kind::hold, a, b, line);
    if (rigid.across) add_joint_row(Kind::hold, a, b, {line.point_a, line.point_b, perp(line.axis)});
    if (rigid.angle) add_joint_row(Kind::hold, a, b, turn);
    if (!limited) continue;
    kind == JointKind::revolute ? add_limits(a, b, turn, joint.angle(), limits)
                                : add_limits(a, b, line, joint.translation(), limits);
  }
}

void SqueezeBuilder::add_joint_row(Kind kind, const Side& a, const Side& b, const Measure& measure, float gap) {
  // An angle is measured as the arc that it cuts at one metre, so that every row is a length.
  const float scale = measure.turn != 0 ? world_->units_per_meter() : 1;
  const std::uint32_t row =
      add_row(kind, a, b, {measure.point_a, measure.point_b, measure.axis, measure.turn * scale}, gap * scale);
  const Side& member = a.mover != Squeeze::fixed ? a : b;
  const Side& other = a.mover != Squeeze::fixed ? b : a;
  links_.push_back({row, member.mover, other.mover, other.body, {}, measure.point_b});
}

void SqueezeBuilder::add_limits(const Side& a, const Side& b, const Measure& measure, float coordinate,
                                const Limits& limits) {
  if (limits.lower > -unlimited) add_joint_row(Kind::push, a, b, measure, std::max(coordinate - limits.lower, 0.f));
  if (limits.upper < unlimited) {
    const Measure back{measure.point_a, measure.point_b, -measure.axis, -measure.turn};
    add_joint_row(Kind::push, a, b, back, std::max(limits.upper - coordinate, 0.f));
  }
}

}  // namespace ledge::platform
