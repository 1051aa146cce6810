// What all the solver's kernels share.
#pragma once

#include <ledge/math.hpp>

#include "base/tuning.hpp"
#include "base/types.hpp"

namespace ledge {

struct FieldRecord;

// A constraint as a damped spring, after Erin Catto's "soft step":
//     impulse = scale * (impulse - mass * (speed + rate * error)).
template <class Number>
struct Softness {
  Number rate;   // Per second.
  Number scale;  // 1 is rigid, and 0 does nothing.
};

struct Substep {
  float dt;     // The whole step, in seconds.
  float h;      // One substep.
  float per_h;  // 1 / h.
  float warm;   // Scales the last step's impulses to this step's substep.
  Vec2 gravity;
  float bounce_speed;
  Tuning tuning;
  float contact_hertz, joint_hertz;
  const FieldRecord* fields = nullptr;  // By body. Null if no body has one.
};

// A group's bodies, one record for each slot in each array.
struct Slots {
  Record* velocity;  // x, y, spin.
  // The velocity before this substep's constraint impulses. Keeping it replaces the warm start's pass over
  // the constraints: the next substep just adds the same difference again.
  Record* unconstrained;
  Record* moved;         // Since the start of the step: x, y, angle.
  Record* acceleration;  // Over one substep: x, y, spin; and the linear damping factor again.
  Record* damping;       // Factors over one substep: x, y, spin.
  Record* inertia;       // Inverse mass, inverse inertia, this slot's share of the body's mass, and its core radius.
};

// The passes over a group's constraints.
enum class Pass : u8 {
  prepare,     // Builds the rows and applies the last step's impulses.
  push,        // Solves with a bias that closes errors.
  relax,       // Solves again after the bodies have moved, and takes that bias's speed back out.
  last_relax,  // Likewise, and stores the impulses.
  bounce,
};

}  // namespace ledge
