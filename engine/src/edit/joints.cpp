#include "edit/joints.hpp"

#include "islands/waking.hpp"
#include "pairs/pairing.hpp"

namespace ledge {
namespace {

// The pieces of either body would do for finding their pairs; a dynamic one's are usually few.
template <class Visit>
void for_each_piece_of_one_end(Model& model, const JointInfo& joint, const Visit& visit) {
  if (joint.bodies[0] == 0 || joint.bodies[1] == 0) return;
  model.for_each_piece(joint.bodies[model.bodies.info[joint.bodies[1]].type == BodyType::static_ ? 0 : 1], visit);
}

void wake_bodies_of(Model& model, const JointInfo& joint) {
  for (const u32 body : joint.bodies) {
    if (model.bodies.info[body].is_dynamic()) wake(model, body);
  }
}

void remove_gears_of(Model& model, u32 joint) {
  for (const u32 body : std::array(model.joints.info[joint].bodies)) {
    for (const u32 edge : model.joints_of(body)) {
      const JointInfo& other = model.joints.info[edge / 2];
      if (other.coupled[0] == joint || other.coupled[1] == joint) remove_joint(model, edge / 2);
    }
  }
}

}  // namespace

u32 add_joint(Model& model, JointKind kind, std::array<u32, 2> bodies, const JointRecord& record, const JointDef& def) {
  Joints& joints = model.joints;
  const u32 joint = joints.info.take();
  joints.records.resize(joints.info.size());
  joints.records[joint] = record;
  joints.generations.begin_use(joint, model.settings.id_seed);
  joints.info[joint] = {.kind = kind, .family = family_of(kind, record), .collide = 1, .bodies = bodies};
  bool as_built = true;  // Bodies that were just made asleep stay so.
  for (u32 side = 0; side < 2; ++side) {
    BodyInfo& body = model.bodies.info[bodies[side]];
    link_edge(joints.info, body.first_joint, 2 * joint + side);
    body.set(BodyInfo::newly_jointed, body.is_dynamic());
    as_built = as_built && !body.is_awake() && (!body.is_dynamic() || body.born == model.settings.step_count);
  }
  set_joint_def(model, joint, def);
  if (as_built) return joint;
  wake_bodies_of(model, joints.info[joint]);
  update_joint_sleep(model, joint);
  return joint;
}

void remove_joint(Model& model, u32 joint, bool bodies_stay) {
  Joints& joints = model.joints;
  if (joints.info[joint].geared != 0) remove_gears_of(model, joint);
  JointInfo& info = joints.info[joint];
  wake_bodies_of(model, info);
  joints.awake_changed = true;
  if (bodies_stay && info.collide == 0)
    for_each_piece_of_one_end(model, info, [&](u32 piece) { requery(model, piece); });
  for (u32 side = 0; side < 2; ++side)
    unlink_edge(joints.info, model.bodies.info[info.bodies[side]].first_joint, 2 * joint + side);
  set_listed(joints.info, joints.awake, joint, false);
  info = {};
  joints.generations.end_use(joint);
  joints.info.give_back(joint);
}

void set_joint_def(Model& model, u32 joint, const JointDef& def) {
  JointInfo& info = model.joints.info[joint];
  model.joints.awake_changed = true;
  info.break_force = def.break_force;
  info.break_torque = def.break_torque;
  info.user_data = def.user_data;
  if (std::exchange(info.collide, def.collide ? 1 : 0) == info.collide) return;
  for_each_piece_of_one_end(model, info, [&](u32 piece) {
    if (def.collide) return requery(model, piece);
    for (const u32 edge : model.contacts_of(piece)) {
      const u32 other = model.contacts.pair(edge / 2).body(1 - edge % 2);
      if (other == info.bodies[0] || other == info.bodies[1]) destroy_contact(model, edge / 2);
    }
  });
}

void joint_changed(Model& model, u32 joint) {
  JointInfo& info = model.joints.info[joint];
  wake_bodies_of(model, info);
  const JointFamily family = family_of(info.kind, model.joints.records[joint]);
  if (std::exchange(info.family, family) != family) model.joints.awake_changed = true;
}

void break_joints(Model& model, std::span<const u32> breakable) {
  for (const u32 joint : breakable) {
    const JointInfo& info = model.joints.info[joint];
    const JointRecord::Reaction& reaction = model.joints.records[joint].reaction;
    if (!model.joints.generations.in_use(joint) ||
        (glm::length(reaction.force) <= info.break_force && std::abs(reaction.torque) <= info.break_torque)) {
      continue;
    }
    model.events.pending.joint_break.push({model.joints.id_of(joint), model.bodies.id_of(info.bodies[0]),
                                           model.bodies.id_of(info.bodies[1]), info.user_data, reaction.force,
                                           reaction.torque});
    remove_joint(model, joint);
  }
}

JointPose pose_of_joint(const Model& model, u32 joint) {
  const JointInfo& info = model.joints.info[joint];
  const JointRecord& record = model.joints.records[joint];
  const Motion& a = model.bodies.motion[info.bodies[0]];
  const Motion& b = model.bodies.motion[info.bodies[1]];
  JointPose pose{a.transform() * record.anchors.a, b.transform() * record.anchors.b, {0, 0}, 0, 0};
  if (info.kind == JointKind::gear) return pose;
  pose.angle =
      record.state.angle + wrap_angle(b.speed.angle - a.speed.angle - record.frame.reference - record.state.angle);
  if (info.kind == JointKind::prismatic || info.kind == JointKind::wheel) {
    pose.axis = a.place.rotation * record.frame.axis;
    pose.translation = glm::dot(pose.anchor_b - pose.anchor_a, pose.axis);
  } else if (info.kind == JointKind::pulley) {
    pose.translation = glm::length(pose.anchor_a - record.grounds.a) +
                       record.frame.ratio * glm::length(pose.anchor_b - record.grounds.b);
  } else {
    pose.translation = glm::length(pose.anchor_b - pose.anchor_a);
  }
  return pose;
}

}  // namespace ledge
