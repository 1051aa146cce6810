#include "edit/tiles.hpp"

#include <algorithm>
#include <cmath>

#include "edit/shapes.hpp"
#include "geometry/cutting.hpp"

namespace ledge {
namespace {

// An outline in cells, not lengths, and flipped. Its radius stays a length.
Convex flipped(Convex piece, Vec2 cell_size, u32 flips) {
  const auto corners = std::span(piece.points).first(static_cast<std::size_t>(piece.count));
  for (Vec2& corner : corners) {
    corner /= cell_size;
    if ((flips & Tile::transpose) != 0) corner = {corner.y, corner.x};
    if ((flips & Tile::flip_x) != 0) corner.x = 1 - corner.x;
    if ((flips & Tile::flip_y) != 0) corner.y = 1 - corner.y;
  }
  if (std::popcount(flips) % 2 == 1) std::ranges::reverse(corners);
  return piece;
}

// Whether a flipped outline is a rectangle as wide as its cell, so that a row of them is one rectangle.
bool spans_cell(const Convex& piece) {
  const Aabb box = piece.bounds();
  return piece.count == 4 && piece.radius == 0 && std::ranges::all_of(piece.corners(), [&](Vec2 corner) {
           return (corner.x == 0 || corner.x == 1) && (corner.y == box.lower.y || corner.y == box.upper.y);
         });
}

// Puts a flipped outline in its cells.
Convex placed(Convex piece, const TileLayout& layout, Cell first, u32 length) {
  for (Vec2& corner : std::span(piece.points).first(static_cast<std::size_t>(piece.count))) {
    const int further = corner.x == 1 ? static_cast<int>(length) - 1 : 0;
    corner = layout.point_in({first.column + further, first.row}, corner);
  }
  return piece;
}

// The flipped outlines of each tile of an edit, worked out when it is first met.
class Stencils {
 public:
  struct Stencil {
    std::vector<Convex> pieces;
    bool joins = false;  // A stretch of it is one piece.
  };

  explicit Stencils(const TileEdit& edit) : edit_(edit), places_(edit.patterns.size() * flip_count, absent) {}

  const Stencil& of(Tile tile) {
    u32& place = places_[tile.kind * flip_count + tile.flips];
    if (place == absent) {
      place = static_cast<u32>(stencils_.size());
      const TilePattern& pattern = edit_.patterns[tile.kind];
      Stencil& made = stencils_.emplace_back();
      for (const Convex& outline : pattern.outlines) {
        made.pieces.push_back(flipped(outline, edit_.layout.cell_size, tile.flips));
      }
      made.joins = !pattern.per_cell && made.pieces.size() == 1 && spans_cell(made.pieces.front());
    }
    return stencils_[place];
  }

  // Calls `visit(piece, run)` for each piece of a stretch, in the body's frame.
  template <class Visit>
  void for_each_piece(const TileStretch& stretch, const Visit& visit) {
    const Stencil& stencil = of(stretch.tile);
    const u32 length = stencil.joins ? stretch.length : 1;
    for (u32 first = stretch.first; first < stretch.first + stretch.length; first += length) {
      const Cell cell = edit_.layout.cell_of(first);
      for (const Convex& piece : stencil.pieces) {
        visit(placed(piece, edit_.layout, cell, length), TileRun{first, length, stretch.tile.flips});
      }
    }
  }

 private:
  static constexpr std::size_t flip_count = 8;

  const TileEdit& edit_;
  std::vector<u32> places_;
  std::vector<Stencil> stencils_;
};

// Appends a stretch that lies after those of `list`, as part of the last if it carries that on.
void append(std::vector<TileStretch>& list, const TileStretch& stretch, const TileLayout& layout) {
  if (stretch.length == 0 || stretch.tile.kind == 0) return;
  if (!list.empty() && list.back().tile == stretch.tile && list.back().first + list.back().length == stretch.first &&
      stretch.first % layout.columns != 0) {
    list.back().length += stretch.length;
  } else {
    list.push_back(stretch);
  }
}

// The longest stretches that some stretches make, of which any two are the same or have no cell in common.
std::vector<TileStretch> joined(std::vector<TileStretch> parts, const TileLayout& layout) {
  std::ranges::sort(parts, {}, &TileStretch::first);
  parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
  std::vector<TileStretch> whole;
  for (const TileStretch& part : parts) append(whole, part, layout);
  return whole;
}

// The index of the first cell that is in a row, and not before a column.
u32 index_in_row(const TileLayout& layout, u32 cell, int column) {
  return cell - cell % layout.columns + static_cast<u32>(column);
}

void free_outlines(TileMaps& tiles, u32 kind) {
  for (const u32 outline : tiles.outlines_of(kind)) {
    tiles.outlines[outline] = {};
    tiles.outlines.give_back(outline);
  }
  tiles.kinds[kind].first_outline = 0;
}

}  // namespace

Convex full_cell(Vec2 cell_size) {
  return {.points = {Vec2{0, 0}, {cell_size.x, 0}, cell_size, {0, cell_size.y}}, .count = 4};
}

u32 add_tile_map(Model& model, u32 body, const TileLayout& layout) {
  const u32 map = model.tiles.maps.take();
  model.tiles.generations.begin_use(map, model.settings.id_seed);
  model.tiles.maps[map] = {.layout = layout, .body = body};
  return map;
}

void add_tile_kind(Model& model, u32 map, u32 number, const TilePattern& pattern) {
  TileMaps& tiles = model.tiles;
  const u32 kind = tiles.kinds.take();
  tiles.kinds[kind] = {.map = map, .number = number, .shape = pattern.shape, .per_cell = pattern.per_cell ? 1u : 0u};
  link_first(tiles.kinds, tiles.maps[map].first_kind, kind);
  tiles.maps[map].kind_count = std::max(tiles.maps[map].kind_count, number);
  model.shapes[pattern.shape].tile_kind = kind;
  set_tile_outlines(model, kind, pattern.outlines);
}

void remove_tile_kind(Model& model, u32 kind) {
  TileMaps& tiles = model.tiles;
  const u32 map = tiles.kinds[kind].map;
  free_outlines(tiles, kind);
  unlink(tiles.kinds, tiles.maps[map].first_kind, kind);
  tiles.kinds[kind] = {};
  tiles.kinds.give_back(kind);
  if (tiles.maps[map].first_kind != 0) return;
  tiles.maps[map] = {};
  tiles.generations.end_use(map);
  tiles.maps.give_back(map);
}

void set_tile_outlines(Model& model, u32 kind, std::span<const Convex> outlines) {
  TileMaps& tiles = model.tiles;
  TileMapInfo& map = tiles.maps[tiles.kinds[kind].map];
  free_outlines(tiles, kind);
  for (std::size_t i = outlines.size(); i-- > 0;) {
    const u32 outline = tiles.outlines.take();
    tiles.outlines[outline] = {outlines[i], std::exchange(tiles.kinds[kind].first_outline, outline)};
    for (const Vec2 corner : outlines[i].corners()) {
      const Vec2 beyond = glm::abs(corner / map.layout.cell_size - 0.5f) - 0.5f;
      map.overhang = std::max({map.overhang, beyond.x, beyond.y});
    }
  }
}

TilePattern pattern_of(const Model& model, u32 kind) {
  const TileKindInfo& info = model.tiles.kinds[kind];
  TilePattern pattern{.per_cell = info.per_cell != 0, .shape = info.shape};
  for (const u32 outline : model.tiles.outlines_of(kind))
    pattern.outlines.push_back(model.tiles.outlines[outline].piece);
  return pattern;
}

void append_stretches(const TileLayout& layout, const CellBlock& block, std::span<const Tile> tiles,
                      std::vector<TileStretch>& out) {
  const auto columns = static_cast<u32>(block.columns);
  for (int row = 0; row < block.rows; ++row) {
    const Tile* line = tiles.data() + static_cast<std::size_t>(row) * columns;
    const u32 start = layout.index_of({block.first.column, block.first.row + row});
    for (u32 from = 0, to = 1; from < columns; from = to++) {
      while (to < columns && line[to] == line[from]) ++to;
      if (line[from].kind != 0) out.push_back({start + from, to - from, line[from]});
    }
  }
}

TileStretch stretch_of(const Model& model, u32 piece) {
  const TileRun& run = model.tiles.runs[piece];
  const u32 number = model.tiles.kinds[model.shape_of(piece).tile_kind].number;
  return {run.first, run.length, {static_cast<u16>(number), static_cast<u16>(run.flips)}};
}

std::vector<u32> pieces_near(const Model& model, u32 map, const Aabb& box) {
  const u32 body = model.tiles.maps[map].body;
  const BodyInfo& info = model.bodies.info[body];
  const u32 wanted = layers::of(layer_of(info, false)) | layers::of(layer_of(info, true));
  std::vector<u32> found;
  model.broadphase.query(wanted, box, [&](u32 piece) {
    const ShapeInfo& shape = model.shape_of(piece);
    if (shape.body == body && model.tiles.kinds[shape.tile_kind].map == map) found.push_back(piece);
  });
  std::ranges::sort(found, {}, [&](u32 piece) { return u64{model.tiles.runs[piece].first} << 32 | piece; });
  return found;
}

std::vector<u32> pieces_in(const Model& model, u32 map, const CellBlock& block) {
  const TileMapInfo& info = model.tiles.maps[map];
  const TileLayout& layout = info.layout;
  const Cell last{block.first.column + block.columns - 1, block.first.row + block.rows - 1};
  const Vec2 from = layout.point_in(block.first, {0.5f, 0.5f}), to = layout.point_in(last, {0.5f, 0.5f});
  // A whole cell more than the overhang needs, against rounding.
  const Vec2 size = glm::abs(to - from) + 2 * (info.overhang + 1) * layout.cell_size;
  const Convex region = Convex::of(Box{.size = size, .center = 0.5f * (from + to)});
  std::vector<u32> found =
      pieces_near(model, map, region.transformed(model.bodies.motion[info.body].transform()).bounds());
  std::erase_if(found, [&](u32 piece) {
    const TileRun& run = model.tiles.runs[piece];
    const Cell cell = layout.cell_of(run.first);
    return cell.row < block.first.row || cell.row > last.row || cell.column > last.column ||
           cell.column + static_cast<int>(run.length) <= block.first.column;
  });
  return found;
}

Convex part_in_cell(const Model& model, u32 piece, Cell cell) {
  Convex part = model.pieces.in_body(piece);
  if (model.tiles.runs[piece].length == 1) return part;
  const TileLayout& layout = model.tiles.maps[model.tiles.kinds[model.shape_of(piece).tile_kind].map].layout;
  for (Vec2& corner : part.points) {
    corner.x = std::clamp(corner.x, layout.point_in(cell, {0, 0}).x, layout.point_in(cell, {1, 0}).x);
  }
  return part;
}

TileEdit plan_tiles(const Model& model, u32 map, const CellBlock& block, std::span<const Tile> tiles) {
  TileEdit edit{.map = map, .layout = model.tiles.maps[map].layout};
  const TileLayout& layout = edit.layout;
  // With a column more on each side, since the runs that end there may join the new ones.
  const std::vector<u32> old =
      pieces_in(model, map, {{block.first.column - 1, block.first.row}, block.columns + 2, block.rows});

  std::vector<TileStretch> parts;
  append_stretches(layout, block, tiles, parts);
  for (const u32 piece : old) {
    const TileStretch was = stretch_of(model, piece);
    const u32 end = was.first + was.length;
    const u32 before = std::min(end, index_in_row(layout, was.first, block.first.column));
    const u32 after = std::max(was.first, index_in_row(layout, was.first, block.first.column + block.columns));
    if (was.first < before) parts.push_back({was.first, before - was.first, was.tile});
    if (after < end) parts.push_back({after, end - after, was.tile});
  }

  // A piece stays if it is one of those that its cells would get now.
  edit.patterns.resize(model.tiles.maps[map].kind_count + 1);
  std::vector<u32> kinds(edit.patterns.size());
  for (const u32 kind : model.tiles.kinds_of(map)) kinds[model.tiles.kinds[kind].number] = kind;
  Stencils stencils(edit);
  auto next = old.begin();
  for (const TileStretch& stretch : joined(std::move(parts), layout)) {
    TilePattern& pattern = edit.patterns[stretch.tile.kind];
    if (pattern.shape == 0) pattern = pattern_of(model, kinds[stretch.tile.kind]);
    const u32 length = stencils.of(stretch.tile).joins ? stretch.length : 1;
    for (u32 first = stretch.first; first < stretch.first + stretch.length; first += length) {
      const TileStretch wanted{first, length, stretch.tile};
      bool present = false;
      for (; next != old.end() && model.tiles.runs[*next].first <= first; ++next) {
        if (stretch_of(model, *next) == wanted) {
          present = true;
        } else {
          edit.removed.push_back(*next);
        }
      }
      if (!present) edit.laid.push_back(wanted);
    }
  }
  edit.removed.insert(edit.removed.end(), next, old.end());
  return edit;
}

TileEdit plan_outlines(const Model& model, u32 kind, std::vector<Convex> outlines) {
  const TileKindInfo& info = model.tiles.kinds[kind];
  TileEdit edit{.map = info.map, .layout = model.tiles.maps[info.map].layout};
  edit.patterns.resize(info.number + 1);
  edit.patterns.back() = {std::move(outlines), info.per_cell != 0, info.shape};
  std::vector<TileStretch> parts;
  for (const u32 piece : model.pieces_of(info.shape)) {
    edit.removed.push_back(piece);
    parts.push_back(stretch_of(model, piece));
  }
  edit.laid = joined(std::move(parts), edit.layout);
  return edit;
}

TileCost cost_of(const TileEdit& edit, const Tuning& tuning) {
  Stencils stencils(edit);
  TileCost cost;
  for (const TileStretch& stretch : edit.laid) {
    const Stencils::Stencil& stencil = stencils.of(stretch.tile);
    cost.pieces += stencil.joins ? 1 : stencil.pieces.size() * stretch.length;
    if (cost.pieces > limits::pieces) break;
    stencils.for_each_piece(stretch, [&](const Convex& piece, const TileRun& /*run*/) {
      if (cost.fault.empty()) cost.fault = fault_of(piece, tuning);
    });
  }
  return cost;
}

std::vector<u32> lay_tiles(Model& model, const TileEdit& edit, std::size_t piece_count) {
  std::vector<u32> added;
  added.reserve(piece_count);
  const u32 rows = reserve_pieces(model, static_cast<u32>(piece_count));
  model.tiles.runs.reserve(rows);
  Stencils stencils(edit);
  for (const TileStretch& stretch : edit.laid) {
    stencils.for_each_piece(stretch, [&](const Convex& convex, const TileRun& run) {
      const u32 piece = add_piece(model, edit.patterns[stretch.tile.kind].shape, convex);
      model.tiles.runs.extend(piece + 1, {});
      model.tiles.runs[piece] = run;
      added.push_back(piece);
    });
  }
  return added;
}

}  // namespace ledge
