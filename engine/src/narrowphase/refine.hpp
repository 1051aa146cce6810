// Second looks at the few manifolds that the kernels cannot judge alone.
#pragma once

#include "model/hooks.hpp"
#include "model/model.hpp"
#include "narrowphase/manifolds.hpp"

namespace ledge {

enum class Verdict : u8 {
  real,
  ghost,    // It should have no points after all: it is on an internal edge, or is a graze or a miss.
  unsure,   // That takes `refine_manifold` to tell.
  refused,  // A hook lets its coming impact pass.
  sunk,     // Real, but its dynamic piece may be deeper in the level than its gap says.
  buried,   // Real, and its dynamic piece is wholly inside the level.
};

// Settles the usual cases, from the pair alone.
Verdict glance_at_manifold(Model& model, Pair& pair, u32 note_bits);

// Corrects a manifold that lies on an internal edge, is deep in the level, or is `closing` on an impact. It goes by
// what the hooks have made of the same pieces' other contacts, so call it after those that a glance has settled.
Verdict refine_manifold(Model& model, const Hooks& hooks, Pair& pair, u32 note_bits);

}  // namespace ledge
