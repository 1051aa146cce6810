// Bodies that are made on top of each other ease apart.
//
// The solver pushes a pair out of an overlap and takes that speed back. In a crowd the speeds add up from body to body,
// and one pass cannot take them back, so the crowd would burst. Such bodies are pushed gently at first.
#pragma once

#include "model/model.hpp"

namespace ledge {

// Sets `Motion::Rare::easing` where the contacts that are new to the solver call for it.
void start_easing(Model& model, std::span<const u32> joining);

}  // namespace ledge
