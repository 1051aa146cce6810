// Makes, reads and changes tile maps. Arguments are already checked.
#pragma once

#include <span>
#include <vector>

#include "model/model.hpp"

namespace ledge {

// Like tiles, side by side in one row.
struct TileStretch {
  u32 first = 0;  // As `TileLayout::index_of` counts.
  u32 length = 0;
  Tile tile{};

  friend bool operator==(const TileStretch&, const TileStretch&) = default;
};

// A rectangle of cells.
struct CellBlock {
  Cell first{0, 0};
  int columns = 1, rows = 1;
};

// What a kind's cells are made of.
struct TilePattern {
  std::vector<Convex> outlines{};  // From the cell's corner.
  bool per_cell = false;
  u32 shape = 0;
};

// A change of cells that has been worked out, and not yet made.
struct TileEdit {
  u32 map = 0;
  TileLayout layout{};
  std::vector<TilePattern> patterns{};  // By kind's number. Only those that `laid` names need be filled in.
  std::vector<TileStretch> laid{};
  std::vector<u32> removed{};  // Pieces.
};

// The pieces that an edit would add, or else why they cannot be made.
struct TileCost {
  std::size_t pieces = 0;
  std::string_view fault{};
};

// The outline of a kind that fills its cell.
Convex full_cell(Vec2 cell_size);

// A map goes when the shape of its last kind does, so give it one at once.
u32 add_tile_map(Model& model, u32 body, const TileLayout& layout);
// Makes `pattern.shape`, which has no pieces yet, the map's kind of that number.
void add_tile_kind(Model& model, u32 map, u32 number, const TilePattern& pattern);
// When its shape is removed.
void remove_tile_kind(Model& model, u32 kind);
// Its pieces must be laid again.
void set_tile_outlines(Model& model, u32 kind, std::span<const Convex> outlines);
TilePattern pattern_of(const Model& model, u32 kind);

// Appends the stretches of a block's tiles, which come row by row.
void append_stretches(const TileLayout& layout, const CellBlock& block, std::span<const Tile> tiles,
                      std::vector<TileStretch>& out);
// The stretch that a piece of a kind's shape stands for.
TileStretch stretch_of(const Model& model, u32 piece);
// The map's pieces that stand for any cell of a block, in the order of their cells.
std::vector<u32> pieces_in(const Model& model, u32 map, const CellBlock& block);
// The map's pieces whose broadphase boxes overlap a box in the world, likewise.
std::vector<u32> pieces_near(const Model& model, u32 map, const Aabb& box);
// The part of a piece that lies in one of the cells of its run, in the body's frame.
Convex part_in_cell(const Model& model, u32 piece, Cell cell);

// What must go and come for a block to hold `tiles`. It leaves `patterns` empty.
TileEdit plan_tiles(const Model& model, u32 map, const CellBlock& block, std::span<const Tile> tiles);
// What must go and come for a kind to have other outlines.
TileEdit plan_outlines(const Model& model, u32 kind, std::vector<Convex> outlines);
TileCost cost_of(const TileEdit& edit, const Tuning& tuning);
// Adds the pieces of `edit.laid`, and returns them. The caller settles them.
std::vector<u32> lay_tiles(Model& model, const TileEdit& edit, std::size_t piece_count);

}  // namespace ledge
