// Adds, removes and changes shapes, and keeps everything that depends on them right. Arguments are already checked.
#pragma once

#include "model/model.hpp"

namespace ledge {

// `settings` gives all but the links. The caller updates the body's mass, then places
// the new pieces with `settle_new_pieces`.
u32 add_shape(Model& model, u32 body, const ShapeInfo& settings);
u32 add_piece(Model& model, u32 shape, const Convex& convex);
void settle_new_pieces(Model& model, std::span<const u32> pieces);
void settle_new_shape(Model& model, u32 shape);

void remove_piece(Model& model, u32 piece);
void remove_shape(Model& model, u32 shape);

// After a change that alters what a piece meets: its filter, sensor flag or body's type, say.
void recast_piece(Model& model, u32 piece);

// The piece of a tile map that covers a tile, or 0. `level` counts rows from y = 0.
u32 find_tile_run(const Model& model, u32 shape, int column, int level);
void set_tile(Model& model, u32 shape, int column, int level, bool solid);

}  // namespace ledge
