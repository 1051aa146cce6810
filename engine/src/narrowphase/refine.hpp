// Second looks at the few manifolds that the kernels cannot judge alone.
#pragma once

#include "model/hooks.hpp"
#include "model/model.hpp"

namespace ledge {

// Corrects a manifold that lies on a join, is deep in a thin wall, or is `closing` on an impact. False if the contact
// should have no points after all: it is a ghost, a near miss, or a hit that a hook refuses.
// A body that is sliding along deep inside a surface is appended to `sunk`.
bool refine_manifold(Model& model, const Hooks& hooks, Pair& pair, bool closing, Array<u32>& sunk);

}  // namespace ledge
