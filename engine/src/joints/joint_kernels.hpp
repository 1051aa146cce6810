// Solves batches of joints.
#pragma once

#include "solver/layout.hpp"
#include "solver/substep.hpp"

namespace ledge {

struct JointJob {
  const Substep& step;
  Slots slots;
  const Layout& layout;
  const JointRun& run;
  const Motion* motion;
  Joints& joints;
  std::byte* storage;  // The group's.
};

u32 joint_batch_bytes(Target target, JointFamily family);

// `batches` count from the run's first.
void solve_joints(Target target, Pass pass, const JointJob& job, Range batches);

}  // namespace ledge
