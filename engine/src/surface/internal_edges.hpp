// Keeps track of internal edges, so that nothing catches on a flat floor that is made of many pieces.
//
// The rule: a piece's corner or face is hidden from a visitor where a neighbour covers it that moves with the piece,
// and is solid to that visitor or is part of the same shape. Mostly that is every neighbour, so that answer is stored.
#pragma once

#include "base/callback.hpp"
#include "model/hooks.hpp"
#include "model/model.hpp"

namespace ledge {

// Gaps and steps within this count as flush.
inline float flush_tolerance(const Model& model) { return 0.5f * model.tuning().slop; }

// What the neighbours that always move with a piece leave exposed: as stored, or else worked out afresh.
// Nothing if that is all of it.
std::optional<Exposure> look_up_exposure(const Model& model, u32 piece);
// Likewise, and stores it. Null if the piece is wholly exposed.
const Exposure* keep_exposure(Model& model, u32 piece);
// Call while a piece stands where it has just arrived or is about to leave, or when its shape's role changes.
void forget_exposures_around(Model& model, u32 piece);

// What is exposed to one visitor within `region`, given the stored exposure. Besides leaving out the neighbours that
// are not solid to it, this takes in those of other bodies that are keeping still beside the piece, such as a lift.
std::optional<Exposure> exposure_to(const Model& model, u32 piece, const Exposure* stored, const Aabb& region,
                                    Callback<bool(u32 neighbour)> is_solid);

// Whether the hooks let a piece stop a mover that began as `start`, and has come up to it as `now`.
bool hooks_accept_touch(const Model& model, const Hooks& hooks, u32 mover_shape, const Convex& start, const Convex& now,
                        u32 piece);

// Judges normals against one piece's internal edges, in world directions and relative to any origin.
struct Surface {
  const Exposure& exposure;
  Transform body;  // From the piece's body to the caller's coordinates.

  bool admits(Vec2 outward, const Manifold& where) const;

  // Of the normals next to the internal edges, the one along which `other` is furthest from `piece`.
  struct Way {
    Vec2 outward;
    float gap;
  };
  std::optional<Way> best_way_out(const Convex& piece, const Convex& other, const Manifold& where) const;
};

}  // namespace ledge
