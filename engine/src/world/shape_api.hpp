// What the calls on shapes and those on tile maps share.
#pragma once

#include "world/call.hpp"

namespace ledge {

bool check_shape_def(const Call& call, const ShapeDef& def);
// For `add_shape`.
ShapeInfo settings_of(const ShapeDef& def, ShapeKind kind);
// After new shapes have been given their pieces: updates the body's mass, and wakes what they affect.
void finish_shapes(Model& model, std::span<const u32> shapes, std::span<const u32> pieces);

// Makes a map of one kind, and returns that kind's shape. The body and `def` are already checked.
ShapeId create_tiles(const Call& call, u32 body, const Tiles& tiles, const ShapeDef& def);

}  // namespace ledge
