// Moves bodies into a group's slots, through the substeps, and out again.
#pragma once

#include "constraint/substep.hpp"
#include "model/bodies.hpp"
#include "simd/target.hpp"

namespace ledge {

// Seconds. A body that has been slow for this long is watched for sleep.
inline constexpr float time_to_settle = 0.5f * Tuning::time_to_sleep;

// What one worker found while it finished bodies.
struct BodyFindings {
  Memory* memory;
  Array<u32> strayed{memory};   // Went far, and not where their velocities pointed at the start; or swung fast.
  Array<u32> blown_up{memory};  // Left as they were before the step.
  float top_speed = 0, top_kinematic_speed = 0;
  bool any_rested = false;
};

// Lists of bodies are whole batches, padded with 0. Counts of slots are whole batches too.
struct BodyKernels {
  // Also applies the first substep's forces. Returns `Slots::offset`.
  bool (*load)(const Substep& step, const Motion* motion, std::span<const u32> bodies, const Slots& slots, u32 first);
  void (*accelerate)(const Slots& slots, u32 begin, u32 end);
  void (*advance)(const Slots& slots, float h, u32 begin, u32 end);
  void (*finish)(const Substep& step, Motion* motion, std::span<const u32> bodies, const Slots& slots, u32 first,
                 BodyFindings& found);

  static BodyKernels of(Target target);
};

}  // namespace ledge
