// The path that a piece took in the last step.
#pragma once

#include "geometry/impact.hpp"
#include "model/model.hpp"

namespace ledge {

inline Sweep last_sweep(const Model& model, u32 piece) {
  const Motion& motion = model.bodies.motion[model.pieces.info[piece].body];
  const float turn = wrap_angle(motion.speed.angle - motion.past.angle);
  const Rotation start = turn == 0 ? motion.place.rotation : Rotation::of(motion.past.angle);
  return {model.pieces.in_body(piece).transformed({start * -motion.size.center, start}), motion.past.center,
          motion.place.position - motion.past.center, turn};
}

// How fast a gap closes at an impact, per unit of fraction.
inline float closing_at(const Impact& impact, const Sweep& a, const Sweep& b) {
  const auto move_of = [&](const Sweep& sweep) {
    return sweep.move + sweep.turn * perp(impact.point - (sweep.pivot + impact.fraction * sweep.move));
  };
  return glm::dot(move_of(a) - move_of(b), impact.normal);
}

}  // namespace ledge
