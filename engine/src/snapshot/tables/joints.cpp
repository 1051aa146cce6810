// The saved columns of joints.
#include "snapshot/tables.hpp"

namespace ledge {

static void list_columns(Columns& column, JointInfo& joint) {
  column("kind", joint.kind);
  column("bodies", joint.bodies);
  column("coupled", joint.coupled);
  column("geared", joint.geared);
  column("collide", joint.collide);
  column("break_force", joint.break_force);
  column("break_torque", joint.break_torque);
  column("user_data", joint.user_data);
  column("cache.family", joint.family);
  column("cache.next", joint.next);
  column("cache.previous", joint.previous);
  column("cache.awake_index", joint.awake_index);
}

static void list_columns(Columns& column, JointDrive& drive) {
  column("hertz", drive.spring.hertz);
  column("damping", drive.spring.damping);
  column("rest", drive.spring.rest);
  column("max_force", drive.spring.max_force);
  column("motor_speed", drive.bounds.motor_speed);
  column("max_motor_force", drive.bounds.max_motor_force);
  column("lower", drive.bounds.lower);
  column("upper", drive.bounds.upper);
  column("spring_impulse", drive.impulses.spring);
  column("motor_impulse", drive.impulses.motor);
  column("limit_impulse", drive.impulses.limit);
}

static void list_columns(Columns& column, JointRecord& record) {
  column("anchor_a", record.anchors.a);
  column("anchor_b", record.anchors.b);
  column("axis", record.frame.axis);
  column("reference", record.frame.reference);
  column("ratio", record.frame.ratio);
  column("impulse", record.state.impulse);
  column("angle", record.state.angle);
  column("reaction_force", record.reaction.force);
  column("reaction_torque", record.reaction.torque);
  column("angular", record.angular);
  column("linear", record.linear);
  column("ground_a", record.grounds.a);
  column("ground_b", record.grounds.b);
}

void list_joints(Tables& table) {
  Joints& joints = table.model.joints;
  table("joints", {joints.generations, joints.info.rows, joints.records});
  table("free_joints", {joints.info.free});
  table("cache.awake_joints", {joints.awake});
}

}  // namespace ledge
