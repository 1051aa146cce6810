// A constraint's rows as plain numbers. The kernels know the physics, and describe it thus to the exact solver.
#pragma once

#include <ledge/math.hpp>

#include "base/types.hpp"

namespace ledge {

// The row's speed is that of side b less that of side a, and its impulse acts on b, and against a.
struct alignas(64) RowRecord {
  // Its speed is dot(way, velocity) + arm * spin.
  struct Side {
    Vec2 way;
    float arm;
    float curvature;  // The second derivative of the row's error by this body's angle.
  } a, b;
  // A row is rigid if it has a `max_speed`, a spring if it has a `spring_mass`, and otherwise a motor or friction.
  struct Law {
    float error;        // A rigid row brings it to zero; one that can only push, no further than zero.
    float max_speed;    // At which it does so.
    float speed;        // Wanted besides.
    float spring_mass;  // The impulse for each unit by which the row falls short of `speed`.
  } law;
  struct Bounds {
    float lower, upper;  // Of the impulse. They are equal in a row that this constraint lacks.
    float friction;      // Unless zero, the impulse is also within this share of its contact's normal impulse.
    float curvature;     // The second derivative of the error by a sideways move: one over a rod's length.
  } bounds;
};

// The rows of some batches, in the order of batch, row and lane.
struct RowSheet {
  RowRecord* rows;
  float* impulses;  // Of one substep.

  RowSheet from(std::size_t row) const { return {rows + row, impulses + row}; }
};

// What a kernel does with a sheet.
enum class RowPass : u8 {
  open,          // Writes the rows, which start as zeros, and the last step's impulses.
  follow,        // Writes what has changed now that the bodies have moved.
  adopt,         // Takes the impulses of a substep.
  store,         // Likewise for the last substep, and stores them.
  aim_bounce,    // Writes the speeds at which contacts rebound.
  store_bounce,  // Adds what that took to the stored totals.
};

}  // namespace ledge
