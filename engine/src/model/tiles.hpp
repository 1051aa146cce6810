// What the world keeps for tile maps. There is no array of cells: each piece of a kind's shape says which it stands
// for.
#pragma once

#include <ledge/tile_map.hpp>

#include "base/generations.hpp"
#include "base/table.hpp"

namespace ledge {

struct Model;

// Where a map's cells lie in its body's frame.
struct TileLayout {
  u32 columns = 0, rows = 0;
  Vec2 cell_size{1, 1};
  Vec2 origin{0, 0};
  u32 y_down = 0;

  // Turns a row into its place along +y, and back.
  int level_of(int row) const { return y_down != 0 ? row : static_cast<int>(rows) - 1 - row; }
  // Counts row by row.
  u32 index_of(Cell cell) const { return static_cast<u32>(cell.row) * columns + static_cast<u32>(cell.column); }
  Cell cell_of(u32 index) const { return {static_cast<int>(index % columns), static_cast<int>(index / columns)}; }
  // The point that is `part` of the way across a cell. Neighbours get the same bits for a corner that they share.
  Vec2 point_in(Cell cell, Vec2 part) const {
    return origin + cell_size * (Vec2{cell.column, level_of(cell.row)} + part);
  }
};

struct TileMapInfo {
  TileLayout layout{};
  u32 body = 0;        // 0 in a free row.
  u32 first_kind = 0;  // The newest.
  u32 kind_count = 0;  // The highest number that a kind has had.
  float overhang = 0;  // In cells: no outline reaches further outside its own.
};

struct TileKindInfo {
  u32 map = 0;  // 0 in a free row.
  u32 number = 0;
  u32 shape = 0;
  u32 per_cell = 0;
  u32 first_outline = 0;
  u32 next = 0, previous = 0;
};

// A convex piece of a kind's outlines, from its cell's corner.
struct TileOutline {
  Convex piece{};
  u32 next = 0;
};

// The cells that a piece stands for. Tiles that are rectangles as wide as their cell share a piece along a row.
struct TileRun {
  u32 first = 0;  // As `TileLayout::index_of` counts.
  u32 length = 0;
  u32 flips = 0;

  friend bool operator==(const TileRun&, const TileRun&) = default;
};

struct TileMaps {
  Memory* memory;
  Table<TileMapInfo> maps{memory};
  Generations generations{memory};
  Table<TileKindInfo> kinds{memory};
  Table<TileOutline> outlines{memory};
  Array<TileRun> runs{memory};  // By piece, up to the last that is a tile's. Other pieces' rows mean nothing.

  TileMapId id_of(u32 map) const { return {map, generations[map]}; }
  auto kinds_of(u32 map) const {
    return walk(maps[map].first_kind, [this](u32 kind) { return kinds[kind].next; });
  }
  auto outlines_of(u32 kind) const {
    return walk(kinds[kind].first_outline, [this](u32 outline) { return outlines[outline].next; });
  }
  // The row of the map's kind with that number, or 0.
  u32 find_kind(u32 map, u32 number) const {
    for (const u32 kind : kinds_of(map)) {
      if (kinds[kind].number == number) return kind;
    }
    return 0;
  }

  auto fields() { return std::tie(maps, generations, kinds, outlines, runs); }
};

// Of the cells that a piece stands for, the one nearest to a world point. The default cell if it is not a tile's.
Cell cell_near(const Model& model, u32 piece, Vec2 point);

// Whether events tell two pieces of one shape apart: they are different cells of a kind that asks for it.
bool are_separate_cells(const Model& model, u32 piece, u32 other);

}  // namespace ledge
