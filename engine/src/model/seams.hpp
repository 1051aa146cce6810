// Keeps track of where pieces are joined, so that nothing catches on a flat floor made of many.
#pragma once

#include "model/model.hpp"

namespace ledge {

// The piece's exposure: the stored one, or else worked out afresh. Nothing if it is wholly exposed.
std::optional<Exposure> look_up_exposure(const Model& model, u32 piece);
// Likewise, and stores it. Null if the piece is wholly exposed.
const Exposure* keep_exposure(Model& model, u32 piece);
// Call while a piece stands where it has just arrived or is about to leave, or when its shape's role changes.
void forget_exposures_around(Model& model, u32 piece);

// Judges normals against one piece's joins, in world directions and relative to any origin.
struct Seams {
  const Exposure& exposure;
  Transform body;  // From the piece's body to the caller's coordinates.

  bool admits(Vec2 outward, const Manifold& where) const;

  // Of the normals next to the joins, the one along which `other` is furthest from `piece`.
  struct Way {
    Vec2 outward;
    float gap;
  };
  std::optional<Way> best_way_out(const Convex& piece, const Convex& other, const Manifold& where) const;
};

}  // namespace ledge
