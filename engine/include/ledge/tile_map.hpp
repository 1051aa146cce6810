// Tile maps: grids whose cells each name a kind of tile.
#pragma once

#include <ledge/geometry.hpp>
#include <ledge/id.hpp>
#include <ledge/shape.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ledge {

struct WorldState;

/// What one cell holds.
struct Tile {
  /// Bits of `flips`. Each maps the cell on to itself, and `transpose` comes first.
  enum Flip : std::uint16_t {
    flip_x = 1,
    flip_y = 2,
    transpose = 4,  ///< Swaps x and y. With one of the others it makes a quarter turn.
  };

  std::uint16_t kind = 0;  ///< 0 is empty, and 1 is the first of `TileMapDef::kinds`.
  std::uint16_t flips = 0;

  friend bool operator==(const Tile&, const Tile&) = default;
};

/// A rectangle of tiles.
struct TileGrid {
  int columns = 0;
  std::vector<Tile> tiles{};  ///< Row by row, top first.

  /// From rows of text, in which the first of `symbols` stands for kind 1, the second for kind 2, and so on.
  /// Any other character is empty, and short rows are padded.
  static TileGrid of(const std::vector<std::string>& rows, std::string_view symbols = "#");

  int rows() const { return columns > 0 ? static_cast<int>(tiles.size() / static_cast<std::size_t>(columns)) : 0; }
  Tile& operator[](Cell cell) { return tiles[index_of(cell)]; }
  const Tile& operator[](Cell cell) const { return tiles[index_of(cell)]; }
  std::size_t index_of(Cell cell) const {
    return static_cast<std::size_t>(cell.row) * static_cast<std::size_t>(columns) +
           static_cast<std::size_t>(cell.column);
  }
};

/// One kind of tile. All the cells of a kind make one shape, on the map's body.
struct TileKind {
  /// Any geometry but `Tiles`, along the body's axes, from the cell's corner of least x and y. It may overhang the
  /// cell. With none, the kind fills its cell.
  std::vector<Geometry> outlines{};
  ShapeDef shape{};
  /// Each cell raises begin and end events of its own, as coins should. Otherwise the kind has one pair, as a lake
  /// does.
  bool per_cell = false;
};

/// A new tile map.
struct TileMapDef {
  std::vector<TileKind> kinds{};  ///< At least one.
  TileGrid grid{};
  Vec2 cell_size{1, 1};
  Vec2 origin{0, 0};  ///< The map's corner of least x and y, in the body's frame.
  /// Whether later rows lie towards +y. By default they do if `WorldDef::gravity` pointed towards +y.
  std::optional<bool> y_down{};
};

/// Reads one tile map. A view is two words, owns nothing, and checks its id on every call.
class ConstTileMap {
 public:
  ConstTileMap(const WorldState& world, TileMapId id) : world_(&world), id_(id) {}

  /// The id that this view was made from.
  TileMapId id() const { return id_; }
  /// The body that it is on.
  BodyId body() const;
  int columns() const;
  int rows() const;
  Vec2 cell_size() const;
  /// Its corner of least x and y, in the body's frame.
  Vec2 origin() const;
  /// Whether later rows lie towards +y.
  bool is_y_down() const;

  /// The highest number of a kind.
  int kind_count() const;
  /// The shape that all the cells of a kind make. Null if that shape has been destroyed.
  ShapeId shape(int kind) const;
  /// A kind as it is now. Its outlines come back as convex pieces.
  TileKind kind(int kind) const;

  /// What a cell holds.
  Tile tile(Cell cell) const;
  /// Replaces `out` with the whole map.
  void tiles(TileGrid& out) const;
  /// Replaces `out` with the rectangle of cells that starts at `first`.
  void tiles(Cell first, int columns, int rows, TileGrid& out) const;

  /// The cell in which a world point lies, or the default cell if it is outside the map.
  Cell cell_at(Vec2 point) const;
  /// The middle of a cell, in the world.
  Vec2 center_of(Cell cell) const;
  /// Replaces `out` with the cells whose outlines overlap a piece in the world, row by row.
  void overlap_cells(const Convex& piece, std::vector<Cell>& out) const;

 protected:
  const WorldState* world_;
  TileMapId id_;
};

/// Reads and changes one tile map. Queries see a change at once, and it wakes what it affects.
class TileMap : public ConstTileMap {
 public:
  TileMap(WorldState& world, TileMapId id) : ConstTileMap(world, id) {}

  /// Replaces what a cell holds.
  void set_tile(Cell cell, Tile tile) const;
  /// Replaces the rectangle of cells that starts at `first`. Cells that stay the same are not disturbed.
  void set_tiles(Cell first, const TileGrid& grid) const;
  /// Adds a kind, and returns its number, or 0 after an error.
  int add_kind(const TileKind& kind) const;
  /// Replaces a kind's outlines, in every cell that holds it. Its other settings are those of its shape.
  void set_outlines(int kind, const std::vector<Geometry>& outlines) const;
};

}  // namespace ledge
