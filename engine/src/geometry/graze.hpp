// Whether one moving piece gets past another without really running into it.
#pragma once

#include "geometry/impact.hpp"

namespace ledge {

// Cosines. Normals within `same_cosine` (0.002 radians) are one: a ghost so slight lifts nothing by a millimetre.
inline constexpr float normal_leeway = 0.002f;
inline constexpr float same_cosine = 1 - 0.5f * normal_leeway * normal_leeway;
// Within 45 degrees, two faces are parts of one surface. Beyond that, one is the side of the other.
inline constexpr float like_cosine = 0.7f;

// How far b is beyond a along a unit axis: negative if their spans overlap.
inline float gap_along(const Convex& a, const Convex& b, Vec2 axis) { return -b.reach(-axis) - a.reach(axis); }

// How deep a graze may be. For a small piece it is less, lest the whole piece pass between two others.
inline float graze_tolerance(const Convex& piece, float slop) {
  constexpr float share_of_core = 0.25f;
  return glm::min(slop, share_of_core * core_of(piece).radius);
}

// Two pieces over one step, and the normal, from a to b, of the contact that they are about to make.
// It is a graze if some other axis keeps them apart all the way: only a corner is in the way, and by next to nothing.
class Graze {
 public:
  Graze(const Sweep& a, const Sweep& b, Vec2 normal);

  // In free motion, along one of their faces or along the motion itself.
  bool passes(float tolerance) const;
  // The same for the motion's axis alone, which is cheaper.
  bool passes_straight(float tolerance) const;
  // When something else, which is level with one of them, stops them from closing along `axis`.
  bool passes_held(Vec2 axis, float tolerance) const;

 private:
  bool passes_along(Vec2 axis, float tolerance) const;
  float sinking_by_turning(Vec2 axis) const;
  bool is_other_axis(Vec2 axis) const;

  const Sweep& sweep_a_;
  const Sweep& sweep_b_;
  Convex a_, b_;
  Vec2 normal_;
  Vec2 move_;  // Of b relative to a.
};

}  // namespace ledge
