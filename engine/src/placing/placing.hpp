// Keeps each piece's corners and boxes where its body is.
#pragma once

#include "model/model.hpp"

namespace ledge {

// Writes the listed pieces' corners and boxes. Those whose broadphase box had to change go to `escaped`,
// for the caller to tell the broadphase. Different threads may place different pieces.
void place_pieces(Model& model, std::span<const u32> pieces, Array<u32>& escaped);

// Places pieces after a change between steps, so that queries see it at once.
void place_now(Model& model, std::span<const u32> pieces);
void place_body(Model& model, u32 body);

// The box that a piece will sweep in this step, if its body keeps its velocity.
struct Reach {
  Aabb box;
  u32 piece;
};

// Appends those of the listed pieces that are about to sweep well outside their broadphase box.
void find_fast_pieces(const Model& model, std::span<const u32> pieces, Array<Reach>& fast);

}  // namespace ledge
