// Finds new pairs, a leaf at a time.
#pragma once

#include "broadphase/broadphase.hpp"

namespace ledge {

// Appends the new pairs between `leaves` of `tree` and the pieces of `other`. Returns the number of node tests made.
// A pair of two moved leaves is reported only once: from the tree with the lower address, or else the lower leaf.
u32 search_leaves(Target target, const Tree& tree, std::span<const u32> leaves, const Tree& other,
                  Array<PiecePair>& out);

}  // namespace ledge
