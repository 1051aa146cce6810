// Checks a model that was read from outside.
#pragma once

#include <string_view>

#include "model/model.hpp"

namespace ledge {

// What is wrong with it, or an empty text.
std::string_view find_fault(const Model& model);
// The same for its settings, bodies, images, shapes and joints alone. Their arrays must be of equal lengths.
std::string_view find_fault_short_of_pieces(const Model& model);

// And for its tile maps, once its pieces are sound.
std::string_view find_fault_in_tiles(const Model& model);

}  // namespace ledge
