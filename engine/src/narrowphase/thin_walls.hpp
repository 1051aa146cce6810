// Gets a piece out of a thin wall on the side that it came from.
#pragma once

#include "model/model.hpp"

namespace ledge {

// The shorter way out of a wall may be through it, although the piece's centre has not passed. That would leave
// a concave body with a piece on each side, so this turns such a manifold round.
// One side of `pair` is static or kinematic, and `exposure` is that side's, if it has one.
void keep_to_side_of_center(Model& model, Pair& pair, const Exposure* exposure);

}  // namespace ledge
