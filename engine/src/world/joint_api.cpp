// The public calls on joints.
#include "edit/joints.hpp"
#include "world/call.hpp"

namespace ledge {
namespace {

bool check(const Call& call, const Limits& limits) {
  return call.need(is_finite(limits.lower) && is_finite(limits.upper), "a limit is not finite") &&
         call.need(limits.lower <= limits.upper, "the lower limit is above the upper") &&
         call.need(
             limits.lower <= call.model.tuning().max_coordinate && limits.upper >= -call.model.tuning().max_coordinate,
             "the limits are past limits::coordinate");
}

bool check(const Call& call, const Motor& motor) {
  return call.velocity({motor.speed, 0}, "the motor's speed") && call.limit(motor.max_force, "the motor's max_force");
}

bool check(const Call& call, const Spring& spring) {
  return call.amount(spring.hertz, "the spring's hertz") && call.amount(spring.damping, "the spring's damping");
}

bool check(const Call& call, const JointDef& def) {
  return call.limit(def.break_force, "break_force") && call.limit(def.break_torque, "break_torque");
}

// The drives that a kind's limits, motor and spring act on.
template <class Record>
auto& limited_drive(JointKind kind, Record& record) {
  return kind == JointKind::revolute ? record.angular : record.linear;
}
template <class Record>
auto& motored_drive(JointKind kind, Record& record) {
  return kind == JointKind::revolute || kind == JointKind::wheel ? record.angular : record.linear;
}

// A distance joint is a rigid rod until something else decides its length.
void stiffen_if_plain(JointKind kind, JointDrive& drive) {
  if (kind != JointKind::distance || drive.spring.hertz > 0) return;
  const bool plain = drive.bounds.max_motor_force == 0 && drive.bounds.lower == -vast && drive.bounds.upper == vast;
  drive.spring.hertz = plain ? rigid_hertz : 0;
  if (!plain) drive.impulses.spring = 0;
}

void write(JointKind kind, JointRecord& record, const Limits& limits) {
  JointDrive& drive = limited_drive(kind, record);
  drive.bounds.lower = std::max(limits.lower, -vast);
  drive.bounds.upper = std::min(limits.upper, vast);
  if (drive.bounds.lower == -vast && drive.bounds.upper == vast) drive.impulses.limit = 0;
  stiffen_if_plain(kind, drive);
}

void write(JointKind kind, JointRecord& record, const Motor& motor) {
  JointDrive& drive = motored_drive(kind, record);
  drive.bounds.motor_speed = motor.speed;
  drive.bounds.max_motor_force = std::min(motor.max_force, vast_force);
  if (motor.max_force == 0) drive.impulses.motor = 0;
  stiffen_if_plain(kind, drive);
}

// `without` is the hertz that stands for no spring.
void write(JointDrive& drive, const Spring& spring, float without) {
  constexpr float stiffest = 1e6f;  // Anything more is rigid at any step length, and would overflow.
  drive.spring.hertz = spring.hertz > 0 ? std::min(spring.hertz, stiffest) : without;
  drive.spring.damping = std::min(spring.damping, stiffest);
  if (drive.spring.hertz == 0) drive.impulses.spring = 0;
}

void write(JointKind kind, JointRecord& record, const Spring& spring) {
  const float without = kind == JointKind::weld ? rigid_hertz : 0;
  write(limited_drive(kind, record), spring, without);
  stiffen_if_plain(kind, record.linear);
  if (kind == JointKind::weld || kind == JointKind::motor) write(record.angular, spring, without);
  if (kind == JointKind::motor) {  // Its torque goes to the spring, or else to friction.
    record.angular.bounds.max_motor_force = spring.hertz > 0 ? 0 : record.angular.spring.max_force;
    if (spring.hertz > 0) record.angular.impulses.motor = 0;
  }
}

// Checks one kind's definition, and fills in the record.
struct Builder {
  const Call& call;
  const Motion& a;
  const Motion& b;
  JointRecord& record;

  bool anchor(Vec2 on_a, std::optional<Vec2> on_b) const {
    if (!call.position(on_a, "anchor") || !call.position(on_b.value_or(on_a), "anchor_b")) return false;
    const auto local = [](const Motion& body, Vec2 point) {
      return body.place.rotation.inverse() * (point - body.place.position) + body.size.center;
    };
    record.anchors = {local(a, on_a), local(b, on_b.value_or(on_a))};
    record.frame.reference = b.speed.angle - a.speed.angle;
    return true;
  }

  bool axis(Vec2 direction) const {
    if (!call.number(direction, "axis") || !call.need(glm::length(direction) > 1e-9f, "axis has no length"))
      return false;
    record.frame.axis = a.place.rotation.inverse() * unit(direction);
    return true;
  }

  // After `anchor`.
  bool start_angle(float angle) const {
    if (!call.position({angle, 0}, "angle")) return false;
    record.frame.reference -= wrap_angle(angle);
    record.state.angle = angle;
    return true;
  }

  bool rest(JointKind kind, float coordinate) const {
    limited_drive(kind, record).spring.rest = coordinate;
    return call.position({coordinate, 0}, "rest");
  }

  template <class Kind>
  bool drive(JointKind kind, const Kind& def) const {
    if (!anchor(def.anchor, def.anchor_b) || !check(call, def.limits) || !check(call, def.motor) ||
        !check(call, def.spring))
      return false;
    write(kind, record, def.limits);
    write(kind, record, def.motor);
    write(kind, record, def.spring);
    return true;
  }

  bool pull(JointKind kind, const Spring& spring, float max_force) const {
    if (!check(call, spring) || !call.limit(max_force, "max_force")) return false;
    record.linear.spring.max_force = std::min(max_force, vast_force);
    write(kind, record, spring);
    return true;
  }

  bool operator()(const Revolute& def) const {
    record.linear.spring.hertz = rigid_hertz;
    return drive(JointKind::revolute, def) && rest(JointKind::revolute, def.rest) && start_angle(def.angle);
  }
  bool operator()(const Prismatic& def) const {
    return axis(def.axis) && drive(JointKind::prismatic, def) && rest(JointKind::prismatic, def.rest);
  }
  bool operator()(const Wheel& def) const {
    return axis(def.axis) && drive(JointKind::wheel, def) && rest(JointKind::wheel, def.rest);
  }
  bool operator()(const DistanceJoint& def) const {
    if (!drive(JointKind::distance, def)) return false;
    const float length = record.linear.spring.rest = def.length.value_or(glm::length(def.anchor_b - def.anchor));
    const bool rod = record.linear.spring.hertz == rigid_hertz;
    return call.amount(length, "length") && call.position({length, 0}, "length") &&
           call.need(def.limits.upper >= 0, "the upper limit is negative") &&
           call.need(!rod || length >= call.model.tuning().min_size,
                     "a rigid distance joint is shorter than limits::size: use a revolute");
  }
  bool operator()(const Weld& def) const {
    if (!anchor(def.anchor, def.anchor_b) || !check(call, def.linear_spring) || !check(call, def.angular_spring))
      return false;
    write(record.linear, def.linear_spring, rigid_hertz);
    write(record.angular, def.angular_spring, rigid_hertz);
    return start_angle(def.angle);
  }
  bool operator()(const MotorJoint& def) const {
    if (!anchor(b.transform().position, {}) || !call.limit(def.max_torque, "max_torque")) return false;
    if (def.target) {
      if (!call.pose(*def.target)) return false;
      record.anchors.a = def.target->position;
      record.angular.spring.rest = wrap_angle(wrap_angle(def.target->angle) - record.frame.reference);
    }
    record.angular.spring.max_force = std::min(def.max_torque, vast_force);
    return pull(JointKind::motor, def.spring, def.max_force);
  }
  bool operator()(const Mouse& def) const {
    return call.position(def.target.value_or(Vec2{0, 0}), "target") &&
           anchor(def.target.value_or(def.anchor), def.anchor) && pull(JointKind::mouse, def.spring, def.max_force);
  }
  bool operator()(const Pulley& def) const {
    if (!anchor(def.anchor, def.anchor_b) || !call.position(def.ground_a, "ground_a") ||
        !call.position(def.ground_b, "ground_b"))
      return false;
    record.grounds = {def.ground_a, def.ground_b};
    record.frame.ratio = def.ratio;
    record.linear.bounds.upper = def.length.value_or(glm::length(def.anchor - def.ground_a) +
                                                     def.ratio * glm::length(def.anchor_b - def.ground_b));
    return call.amount(def.length.value_or(0), "length") &&
           call.need(def.ratio >= 1e-4f && def.ratio <= 1e4f, "ratio is not between 0.0001 and 10,000");
  }
};

// A call on one joint. With a bad id it reads the null joint, and changes nothing.
struct JointCall : Call {
  JointCall(const WorldState* state, JointId id, std::string_view name, bool changes = false)
      : Call(*state, name),
        joint((changes ? may_change(id) : has(id)) ? id.index : 0),
        info(model.joints.info[joint]),
        record(model.joints.records[joint]) {}

  bool kind_has(bool fine, std::string_view what) const {
    return joint != 0 && need(fine, "this kind of joint has no ", what);
  }
  bool driven() const { return info.kind <= JointKind::distance; }
  template <class Change>
  void edit(const Change& change) const {
    Model& edited = writable(&world).model;
    const auto before = std::bit_cast<std::array<u32, sizeof record / sizeof(u32)>>(record);
    change(edited.joints.records[joint]);
    if (std::bit_cast<decltype(before)>(record) != before) joint_changed(edited, joint);
  }
  template <class Change>
  void edit_def(const Change& change) const {
    const JointDef before{info.collide != 0, info.break_force, info.break_torque, info.user_data};
    JointDef def = before;
    change(def);
    if (joint == 0 || !check(*this, def)) return;
    set_joint_def(writable(&world).model, joint, def);
    if (def.collide != before.collide || def.break_force != before.break_force ||
        def.break_torque != before.break_torque)
      joint_changed(writable(&world).model, joint);
  }
  template <class Setting>
  void set(const Setting& setting) const {
    if (check(*this, setting)) edit([&](JointRecord& edited) { write(info.kind, edited, setting); });
  }

  u32 joint;
  const JointInfo& info;
  const JointRecord& record;
};

}  // namespace

JointId World::create_joint(BodyId a, BodyId b, const JointGeometry& geometry, const JointDef& def) {
  const Call call(*state_, "World::create_joint");
  const auto usable = [&](BodyId body) { return body == BodyId{} || call.may_steer(body); };
  if (!call.unlocked() || !usable(a) || !usable(b) || !call.need(a != b, "a joint needs two different bodies"))
    return {};
  Model& model = state_->model;
  JointRecord record;
  const bool sound =
      check(call, def) && call.room(model.joints.info.live() + 1, limits::joints, "limits::joints") &&
      std::visit(Builder{call, model.bodies.motion[a.index], model.bodies.motion[b.index], record}, geometry);
  if (!sound) return {};
  return model.joints.id_of(
      add_joint(model, static_cast<JointKind>(geometry.index()), {a.index, b.index}, record, def));
}

JointId World::create_joint(const Gear& gear, const JointDef& def) {
  const Call call(*state_, "World::create_joint");
  Model& model = state_->model;
  const bool sound = call.may_change(gear.first) && call.has(gear.second) && check(call, def) &&
                     call.need(std::abs(gear.ratio) >= 1e-4f && std::abs(gear.ratio) <= 1e4f,
                               "the size of ratio is not between 0.0001 and 10,000") &&
                     call.room(model.joints.info.live() + 1, limits::joints, "limits::joints");
  if (!sound) return {};
  const std::array coupled{gear.first.index, gear.second.index};
  std::array<u32, 2> bodies{};
  JointRecord record;
  record.frame.ratio = gear.ratio;
  for (u32 side = 0; side < 2; ++side) {
    const JointInfo& info = model.joints.info[coupled[side]];
    if (!call.need(info.kind <= JointKind::prismatic, "a gear couples only revolute and prismatic joints")) return {};
    const bool b_moves =
        model.bodies.info[info.bodies[1]].type >= model.bodies.info[info.bodies[0]].type && info.bodies[1] != 0;
    bodies[side] = info.bodies[b_moves ? 1 : 0];
    const JointPose pose = pose_of_joint(model, coupled[side]);
    record.frame.reference +=
        (side == 0 ? 1 : gear.ratio) * (info.kind == JointKind::revolute ? pose.angle : pose.translation);
  }
  if (!call.need(bodies[0] != bodies[1], "a gear's joints must move two different bodies")) return {};
  const u32 joint = add_joint(model, JointKind::gear, bodies, record, def);
  model.joints.info[joint].coupled = coupled;
  for (const u32 each : coupled) model.joints.info[each].geared = 1;
  return model.joints.id_of(joint);
}

void World::destroy(JointId joint) {
  if (Call(*state_, "World::destroy").may_change(joint)) remove_joint(state_->model, joint.index);
}

bool World::contains(JointId joint) const { return exists(state_->model, joint); }

void World::joints(std::vector<JointId>& out) const {
  const Joints& joints = state_->model.joints;
  out.clear();
  for (u32 joint = 1; joint < joints.info.size(); ++joint) {
    if (joints.generations.in_use(joint)) out.push_back(joints.id_of(joint));
  }
}

JointKind ConstJoint::kind() const { return JointCall(world_, id_, "Joint::kind").info.kind; }
BodyId ConstJoint::body_a() const {
  return world_->model.bodies.id_of(JointCall(world_, id_, "Joint::body_a").info.bodies[0]);
}
BodyId ConstJoint::body_b() const {
  return world_->model.bodies.id_of(JointCall(world_, id_, "Joint::body_b").info.bodies[1]);
}
Vec2 ConstJoint::anchor_a() const {
  return pose_of_joint(world_->model, JointCall(world_, id_, "Joint::anchor_a").joint).anchor_a;
}
Vec2 ConstJoint::anchor_b() const {
  return pose_of_joint(world_->model, JointCall(world_, id_, "Joint::anchor_b").joint).anchor_b;
}
Vec2 ConstJoint::axis() const { return pose_of_joint(world_->model, JointCall(world_, id_, "Joint::axis").joint).axis; }
float ConstJoint::angle() const {
  return pose_of_joint(world_->model, JointCall(world_, id_, "Joint::angle").joint).angle;
}
float ConstJoint::translation() const {
  return pose_of_joint(world_->model, JointCall(world_, id_, "Joint::translation").joint).translation;
}
Vec2 ConstJoint::reaction_force() const {
  return JointCall(world_, id_, "Joint::reaction_force").record.reaction.force;
}
float ConstJoint::reaction_torque() const {
  return JointCall(world_, id_, "Joint::reaction_torque").record.reaction.torque;
}

Limits ConstJoint::limits() const {
  const JointCall call(world_, id_, "Joint::limits");
  const JointDrive::Bounds& bounds = limited_drive(call.info.kind, call.record).bounds;
  return {bounds.lower == -vast ? -unlimited : bounds.lower, bounds.upper == vast ? unlimited : bounds.upper};
}

Motor ConstJoint::motor() const {
  const JointCall call(world_, id_, "Joint::motor");
  const JointDrive::Bounds& bounds = motored_drive(call.info.kind, call.record).bounds;
  return {bounds.motor_speed, bounds.max_motor_force == vast_force ? unlimited : bounds.max_motor_force};
}

RigidRows ConstJoint::rigid_rows() const {
  const JointCall call(world_, id_, "Joint::rigid_rows");
  const JointKind kind = call.info.kind;
  const bool along = call.record.linear.spring.hertz == rigid_hertz;
  const bool slides = kind == JointKind::prismatic || kind == JointKind::wheel;
  return {.along = along,
          .across = slides || (along && kind != JointKind::distance),
          .angle = kind == JointKind::prismatic || call.record.angular.spring.hertz == rigid_hertz};
}

Spring ConstJoint::spring() const {
  const JointCall call(world_, id_, "Joint::spring");
  const JointDrive::Elastic& spring = limited_drive(call.info.kind, call.record).spring;
  return {std::max(spring.hertz, 0.f), spring.damping};
}

JointGeometry ConstJoint::geometry() const {
  const JointCall call(world_, id_, "Joint::geometry");
  if (call.joint == 0 || !call.need(call.info.kind != JointKind::gear, "the joint is a gear: use Joint::gear"))
    return {};
  const JointRecord& record = call.record;
  const JointPose at = pose_of_joint(call.model, call.joint);
  const float rest = limited_drive(call.info.kind, record).spring.rest;
  const auto most = [](const JointDrive& drive) {
    return drive.spring.max_force == vast_force ? unlimited : drive.spring.max_force;
  };
  switch (call.info.kind) {
    case JointKind::revolute:
      return Revolute{at.anchor_a, at.anchor_b, limits(), motor(), spring(), rest, at.angle};
    case JointKind::prismatic:
      return Prismatic{at.anchor_a, at.anchor_b, at.axis, limits(), motor(), spring(), rest};
    case JointKind::wheel:
      return Wheel{at.anchor_a, at.anchor_b, at.axis, limits(), motor(), spring(), rest};
    case JointKind::distance:
      return DistanceJoint{at.anchor_a, at.anchor_b, rest, limits(), motor(), spring()};
    case JointKind::weld:
      return Weld{at.anchor_a,
                  at.anchor_b,
                  spring(),
                  {std::max(record.angular.spring.hertz, 0.f), record.angular.spring.damping},
                  at.angle};
    case JointKind::motor:
      return MotorJoint{Pose{record.anchors.a, wrap_angle(record.frame.reference + record.angular.spring.rest)},
                        most(record.linear), most(record.angular), spring()};
    case JointKind::mouse:
      return Mouse{at.anchor_b, most(record.linear), spring(), at.anchor_a};
    default:
      return Pulley{at.anchor_a,      at.anchor_b,        record.grounds.a,
                    record.grounds.b, record.frame.ratio, record.linear.bounds.upper};
  }
}

Gear ConstJoint::gear() const {
  const JointCall call(world_, id_, "Joint::gear");
  if (call.joint == 0 || !call.need(call.info.kind == JointKind::gear, "the joint is not a gear")) return {};
  const Joints& joints = call.model.joints;
  return {joints.id_of(call.info.coupled[0]), joints.id_of(call.info.coupled[1]), call.record.frame.ratio};
}

JointDef ConstJoint::def() const {
  const JointInfo& info = JointCall(world_, id_, "Joint::def").info;
  return {info.collide != 0, info.break_force, info.break_torque, info.user_data};
}

void Joint::set_limits(const Limits& limits) const {
  const JointCall call(world_, id_, "Joint::set_limits", true);
  if (call.kind_has(call.driven(), "limits")) call.set(limits);
}

void Joint::set_motor(const Motor& motor) const {
  const JointCall call(world_, id_, "Joint::set_motor", true);
  if (call.kind_has(call.driven(), "motor")) call.set(motor);
}

void Joint::set_spring(const Spring& spring) const {
  const JointCall call(world_, id_, "Joint::set_spring", true);
  if (call.kind_has(call.info.kind < JointKind::pulley, "spring")) call.set(spring);
}

void Joint::set_rest(float coordinate) const {
  const JointCall call(world_, id_, "Joint::set_rest", true);
  if (!call.kind_has(call.driven(), "rest") || !call.position({coordinate, 0}, "coordinate")) return;
  if (call.info.kind == JointKind::distance && !call.amount(coordinate, "the length")) return;
  call.edit([&](JointRecord& record) { limited_drive(call.info.kind, record).spring.rest = coordinate; });
}

void Joint::set_target(const Pose& target) const {
  const JointCall call(world_, id_, "Joint::set_target", true);
  if (!call.kind_has(call.info.kind == JointKind::motor || call.info.kind == JointKind::mouse, "target") ||
      !call.pose(target))
    return;
  call.edit([&](JointRecord& record) {
    record.anchors.a = target.position;
    float& rest = record.angular.spring.rest;
    rest +=
        wrap_angle(wrap_angle(target.angle) - record.frame.reference - rest);  // The short way from the last target.
  });
}

void Joint::set_def(const JointDef& def) const {
  JointCall(world_, id_, "Joint::set_def", true).edit_def([&](JointDef& edited) { edited = def; });
}

void Joint::set_collide(bool collide) const {
  JointCall(world_, id_, "Joint::set_collide", true).edit_def([&](JointDef& def) { def.collide = collide; });
}

void Joint::set_break_force(float force) const {
  JointCall(world_, id_, "Joint::set_break_force", true).edit_def([&](JointDef& def) { def.break_force = force; });
}

void Joint::set_break_torque(float torque) const {
  JointCall(world_, id_, "Joint::set_break_torque", true).edit_def([&](JointDef& def) { def.break_torque = torque; });
}

void Joint::set_user_data(std::uint64_t user_data) const {
  JointCall(world_, id_, "Joint::set_user_data", true).edit_def([&](JointDef& def) { def.user_data = user_data; });
}

}  // namespace ledge
