// Checks a model that was read from outside.
#pragma once

#include <string_view>

#include "model/model.hpp"

namespace ledge {

// What is wrong with it, or an empty text.
std::string_view find_fault(const Model& model);

}  // namespace ledge
