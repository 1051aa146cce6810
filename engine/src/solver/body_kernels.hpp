// Moves bodies into a group's slots, through the substeps, and out again.
#pragma once

#include "model/bodies.hpp"
#include "simd/target.hpp"
#include "solver/substep.hpp"

namespace ledge {

// What one worker found while it finished bodies.
struct BodyFindings {
  Memory* memory;
  Array<u32> strayed{memory};   // Went far, and not where their velocities pointed at the start.
  Array<u32> blown_up{memory};  // Left as they were before the step.
  float top_speed = 0, top_kinematic_speed = 0;
  bool any_rested = false;
};

// Lists of bodies are whole batches, padded with 0. Counts of slots are whole batches too.
struct BodyKernels {
  // Also applies the first substep's forces.
  void (*load)(const Substep& step, const Motion* motion, std::span<const u32> bodies, const Slots& slots, u32 first);
  void (*accelerate)(const Slots& slots, u32 begin, u32 end);
  void (*advance)(const Slots& slots, float h, u32 begin, u32 end);
  void (*finish)(const Substep& step, Motion* motion, std::span<const u32> bodies, const Slots& slots, u32 first,
                 BodyFindings& found);

  static BodyKernels of(Target target);
};

}  // namespace ledge
