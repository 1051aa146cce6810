// Works out all that a model keeps beyond its logical state, for a file that another build wrote.
#pragma once

#include <string_view>

#include "snapshot/tables.hpp"

namespace ledge {

// Every cache of `model` must be at its default. Returns what is wrong, if that stops it; `find_fault` checks the rest.
std::string_view rebuild_caches(Model& model, Staging& staging);

}  // namespace ledge
