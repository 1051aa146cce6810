// Adds and removes joints. Arguments are already checked.
#pragma once

#include "model/model.hpp"

namespace ledge {

u32 add_joint(Model& model, JointKind kind, std::array<u32, 2> bodies, const JointRecord& record, const JointDef& def);
// `bodies_stay` is false when one of them is about to go too.
void remove_joint(Model& model, u32 joint, bool bodies_stay = true);
void set_joint_def(Model& model, u32 joint, const JointDef& def);
// After a change to its record.
void joint_changed(Model& model, u32 joint);

// Destroys those of these joints that the last solve overloaded, and raises their events.
void break_joints(Model& model, std::span<const u32> breakable);

// Where a joint stands now, in the world.
struct JointPose {
  Vec2 anchor_a, anchor_b;
  Vec2 axis;
  float angle;
  float translation;
};
JointPose pose_of_joint(const Model& model, u32 joint);

}  // namespace ledge
