// When two moving pieces first meet.
#pragma once

#include <optional>

#include "geometry/convex.hpp"

namespace ledge {

// A piece that moves and turns steadily while a fraction goes from 0 to 1.
struct Sweep {
  Convex piece;  // At the start, relative to the pivot.
  Vec2 pivot{0, 0};
  Vec2 move{0, 0};
  float turn = 0;  // Radians.

  // Where it is then, relative to `origin`.
  Convex at(float fraction, Vec2 origin = {0, 0}) const;
  Aabb bounds() const;
  // The most that a corner strays from the straight line between its two ends.
  float bulge() const;
};

struct Impact {
  float fraction = 0;
  Vec2 point{0, 0};   // On a.
  Vec2 normal{0, 0};  // From a to b. Zero if they overlap at the start.
};

// The first moment, up to `max_fraction`, at which the gap is about `gap`, and not less.
std::optional<Impact> first_impact(const Sweep& a, const Sweep& b, float gap, float max_fraction = 1);

}  // namespace ledge
