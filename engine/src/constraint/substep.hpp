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

// Metres. A smaller remainder is dropped, as all are within about 100 m of the origin, where they would only cost time.
inline constexpr float least_remainder = 4e-6f;
// The depth that an easing body is pushed by grows at this rate, per second, until it is this many metres.
// An overlap as deep as that is pushed at the full speed anyway.
inline constexpr float easing_rate = 0.6f, eased_depth = 0.3f;
// The rate is this many times greater under a gravity of 10 m/s² or more, where a deep crowd has its weight to bear.
inline constexpr float weighted_easing = 3;
// Seconds. A slower impact would come down again within a few steps, and only jitter.
inline constexpr float bounce_time = 0.1f;

struct Substep {
  float dt;     // The whole step, in seconds.
  float h;      // One substep.
  float per_h;  // 1 / h.
  float warm;   // Scales the last step's impulses to this step's substep.
  Vec2 gravity;
  // An impact bounces if it is faster than `bounce_time` times the acceleration that presses its sides together,
  // kept within these two speeds.
  float least_bounce_speed, bounce_speed;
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
  // Some body has a `Motion::Rare`. Its `moved` then starts at its remainder, with its easing in the fourth place.
  bool offset = false;

  // The arrays lie end to end, each starting on a cache line.
  static u32 storage_for(u32 count) { return 6 * round_up(count, 4); }
  static Slots in(Record* first, u32 count) {
    const std::size_t length = round_up(count, 4);
    return {first, first + length, first + 2 * length, first + 3 * length, first + 4 * length, first + 5 * length};
  }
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
