// Turns the touches of pieces into events about shapes.
#pragma once

#include "model/model.hpp"

namespace ledge {

// Records that a contact began or stopped touching, and raises the event if its shapes had or have no other touch.
void set_touching(Model& model, u32 contact, bool touching);
// The same for the contacts whose touch the solver has changed.
void report_touches(Model& model, std::span<const u32> changed);
// The shape that a piece's events name.
u32 named_shape(const Model& model, u32 piece);
// For an event at a world point.
Party party_of(const Model& model, u32 piece, Vec2 point);

}  // namespace ledge
