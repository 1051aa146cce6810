// Adds, removes and changes shapes, and keeps everything that depends on them right. Arguments are already checked.
#pragma once

#include <vector>

#include "model/model.hpp"

namespace ledge {

Layer layer_of(const BodyInfo& body, bool sensor);
// Oldest first.
std::vector<u32> piece_list(const Model& model, u32 shape);

// `settings` gives all but the links. The caller updates the body's mass, then places
// the new pieces with `settle_new_pieces`.
u32 add_shape(Model& model, u32 body, const ShapeInfo& settings);
u32 add_piece(Model& model, u32 shape, const Convex& convex);
// Makes room for so many more pieces, and returns how many rows there may then be.
u32 reserve_pieces(Model& model, u32 count);
// Gives an image's shape the pieces of its source.
void copy_pieces(Model& model, u32 copy);
void settle_new_pieces(Model& model, std::span<const u32> pieces);
void settle_new_shape(Model& model, u32 shape);

void remove_piece(Model& model, u32 piece);
void remove_shape(Model& model, u32 shape);

// After a change that alters what a piece meets: its filter, sensor flag or body's type, say.
void recast_piece(Model& model, u32 piece);

// Settles the `added` pieces of a body and removes others, with all that follows. Touches that go on raise no events.
void replace_pieces(Model& model, u32 body, std::span<const u32> removed, std::vector<u32> added);
// Gives a shape these pieces in place of its own, likewise.
void set_pieces(Model& model, u32 shape, std::span<const Convex> convexes);

}  // namespace ledge
