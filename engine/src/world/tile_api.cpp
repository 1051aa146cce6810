// The public calls on tile maps.
#include <algorithm>
#include <array>

#include "edit/bodies.hpp"
#include "edit/shapes.hpp"
#include "edit/tiles.hpp"
#include "geometry/cutting.hpp"
#include "world/shape_api.hpp"

namespace ledge {
namespace {

constexpr u16 all_flips = Tile::flip_x | Tile::flip_y | Tile::transpose;

// A call on one tile map. If the id is bad, it reads the null row.
struct MapCall : Call {
  MapCall(const WorldState* state, TileMapId id, std::string_view name)
      : Call(*state, name), map(model.tiles.generations.names_one(id) ? id.index : 0) {
    if (map == 0) refuse(ErrorKind::bad_id, "the tile map id", id ? " is stale, or from another world" : " is null");
  }

  const TileMapInfo& info() const { return model.tiles.maps[map]; }
  const TileLayout& layout() const { return info().layout; }
  Transform frame() const { return model.bodies.motion[info().body].transform(); }
  bool may_edit() const { return map != 0 && unlocked(); }

  bool holds(const CellBlock& block) const {
    const auto fits = [](int first, int count, u32 size) {
      return first >= 0 && count >= 0 && std::int64_t{first} + count <= size;
    };
    return map != 0 && need(fits(block.first.column, block.columns, layout().columns) &&
                                fits(block.first.row, block.rows, layout().rows),
                            "the tile is outside the map");
  }
  bool numbers_a_kind(int number) const {
    return map != 0 &&
           need(number >= 1 && static_cast<u32>(number) <= info().kind_count, "kind is not one of the map's");
  }
  // The row of a kind whose shape is still there, or else 0.
  u32 live_kind(int number) const {
    if (!numbers_a_kind(number)) return 0;
    const u32 kind = model.tiles.find_kind(map, static_cast<u32>(number));
    need(kind != 0, "kind is gone: its shape was destroyed");
    return kind;
  }

  u32 map;
};

bool check_extent(const Call& call, std::size_t columns, std::size_t rows, Vec2 cell_size, Vec2 origin) {
  if (!call.need(columns > 0 && rows > 0, "a tile map needs a row and a column")) return false;
  if (u64{columns} * rows > limits::tiles) {
    call.refuse(ErrorKind::over_limit, "it has more than limits::tiles tiles");
    return false;
  }
  const Tuning& tuning = call.model.tuning();
  const Vec2 far = origin + cell_size * Vec2{columns, rows};
  return call.position(origin, "origin") &&
         call.need(cell_size.x >= tuning.min_size && cell_size.y >= tuning.min_size && far.x <= tuning.max_coordinate &&
                       far.y <= tuning.max_coordinate,
                   "size is below limits::size, or takes the map past limits::coordinate");
}

bool check_grid(const Call& call, const TileGrid& grid) {
  return call.need(
      grid.columns > 0 ? grid.tiles.size() % static_cast<std::size_t>(grid.columns) == 0 : grid.tiles.empty(),
      "the grid's tiles do not make whole rows of its columns");
}

// `exists` has a place for each number up to the highest kind's.
bool check_tiles(const Call& call, std::span<const Tile> tiles, const std::vector<u8>& exists) {
  for (const Tile tile : tiles) {
    if (!call.need(tile.kind == 0 || (tile.kind < exists.size() && exists[tile.kind] != 0),
                   "a tile's kind is not one of the map's") ||
        !call.need(tile.flips <= all_flips, "a tile's flips has a bit that is not a Tile::Flip")) {
      return false;
    }
  }
  return true;
}

// `which` starts the cause of an error.
bool cut_outlines(const Call& call, const std::vector<Geometry>& outlines, Vec2 cell_size, const std::string& which,
                  std::vector<Convex>& out) {
  if (outlines.empty()) out.push_back(full_cell(cell_size));
  std::vector<Convex> pieces;
  for (const Geometry& outline : outlines) {
    if (const Error error = cut_into_pieces(outline, call.model.tuning(), pieces); !error.cause.empty()) {
      call.refuse(error.kind, which + "outlines[" + std::to_string(&outline - outlines.data()) + "]: ", error.cause);
      return false;
    }
    if (!call.room(call.model.tiles.outlines.live() + out.size() + pieces.size(), limits::pieces, "limits::pieces")) {
      return false;
    }
    out.insert(out.end(), pieces.begin(), pieces.end());
  }
  return true;
}

// The number of pieces that an edit adds, unless it is refused.
std::optional<std::size_t> check_edit(const Call& call, const TileEdit& edit) {
  const TileCost cost = cost_of(edit, call.model.tuning());
  if (!call.room(call.model.pieces.info.live() + cost.pieces, limits::pieces, "limits::pieces") ||
      !call.need(cost.fault.empty(), cost.fault)) {
    return {};
  }
  return cost.pieces;
}

bool has_room_for_kinds(const Call& call, std::size_t had, std::size_t added) {
  return call.room(had + added, limits::tile_kinds, "limits::tile_kinds in one map") &&
         call.room(call.model.shapes.live() + added, limits::pieces, "limits::pieces");
}

// Makes a map from an edit that has all but its shapes.
u32 create_map(const Call& call, u32 body, TileEdit& edit, std::span<const TileKind> kinds) {
  const std::optional<std::size_t> piece_count = check_edit(call, edit);
  if (!piece_count) return 0;
  WorldState& state = writable(&call.world);
  Model& model = state.model;
  remove_images(model, state.hooks, body);
  edit.map = add_tile_map(model, body, edit.layout);
  std::vector<u32> shapes;
  for (u32 number = 1; number <= kinds.size(); ++number) {
    shapes.push_back(add_shape(model, body, settings_of(kinds[number - 1].shape, ShapeKind::tiles)));
    edit.patterns[number].shape = shapes.back();
    add_tile_kind(model, edit.map, number, edit.patterns[number]);
  }
  finish_shapes(model, shapes, lay_tiles(model, edit, *piece_count));
  return edit.map;
}

void carry_out(const MapCall& call, const TileEdit& edit, std::size_t piece_count) {
  if (piece_count == 0 && edit.removed.empty()) return;
  WorldState& state = writable(&call.world);
  remove_images(state.model, state.hooks, call.info().body);
  replace_pieces(state.model, call.info().body, edit.removed, lay_tiles(state.model, edit, piece_count));
}

void set_block(const MapCall& call, const CellBlock& block, std::span<const Tile> tiles) {
  if (!call.may_edit() || !call.holds(block) || tiles.empty()) return;
  std::vector<u8> exists(call.info().kind_count + 1);
  for (const u32 kind : call.model.tiles.kinds_of(call.map)) exists[call.model.tiles.kinds[kind].number] = 1;
  if (!check_tiles(call, tiles, exists)) return;
  const TileEdit edit = plan_tiles(call.model, call.map, block, tiles);
  if (const std::optional<std::size_t> piece_count = check_edit(call, edit)) carry_out(call, edit, *piece_count);
}

void read_block(const MapCall& call, const CellBlock& block, TileGrid& out) {
  out.columns = 0;
  out.tiles.clear();
  if (!call.holds(block)) return;
  out.columns = block.columns;
  out.tiles.resize(static_cast<std::size_t>(block.columns) * static_cast<std::size_t>(block.rows));
  if (out.tiles.empty()) return;
  for (const u32 piece : pieces_in(call.model, call.map, block)) {
    const TileStretch stretch = stretch_of(call.model, piece);
    const Cell cell = call.layout().cell_of(stretch.first);
    const int from = cell.column - block.first.column;
    const int to = std::min(from + static_cast<int>(stretch.length), block.columns);
    for (int column = std::max(from, 0); column < to; ++column)
      out[{column, cell.row - block.first.row}] = stretch.tile;
  }
}

Tile read_tile(const MapCall& call, Cell cell) {
  if (!call.holds({cell})) return {};
  const std::vector<u32> pieces = pieces_in(call.model, call.map, {cell});
  return pieces.empty() ? Tile{} : stretch_of(call.model, pieces.front()).tile;
}

Geometry geometry_of(const Convex& piece) {
  if (piece.count == 1) return Circle{piece.radius, piece.points[0]};
  if (piece.count > 2) return Polygon{{piece.corners().begin(), piece.corners().end()}, piece.radius};
  if (piece.radius > 0) return Capsule{piece.points[0], piece.points[1], piece.radius};
  return Segment{piece.points[0], piece.points[1]};
}

// The kind that a shape is. Null after an error.
const TileKindInfo* kind_of(const Call& call, ShapeId id) {
  if (!call.has(id)) return nullptr;
  const u32 kind = call.model.shapes[id.index].tile_kind;
  return call.need(kind != 0, "the shape is not a tile map") ? &call.model.tiles.kinds[kind] : nullptr;
}

std::size_t longest(const std::vector<std::string>& rows) {
  std::size_t columns = 0;
  for (const std::string& row : rows) columns = std::max(columns, row.size());
  return columns;
}

}  // namespace

TileGrid TileGrid::of(const std::vector<std::string>& rows, std::string_view symbols) {
  std::array<u16, 256> kinds{};
  for (std::size_t i = symbols.size(); i-- > 0;) kinds[static_cast<u8>(symbols[i])] = static_cast<u16>(i + 1);
  const std::size_t columns = longest(rows);
  TileGrid grid{static_cast<int>(columns), std::vector<Tile>(columns * rows.size())};
  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::ranges::transform(rows[row], grid.tiles.data() + row * columns,
                           [&](char symbol) { return Tile{kinds[static_cast<u8>(symbol)]}; });
  }
  return grid;
}

TileMapId World::create_tile_map(BodyId body, const TileMapDef& def) {
  const Call call(*state_, "World::create_tile_map");
  const TileGrid& grid = def.grid;
  const auto columns = static_cast<std::size_t>(std::max(grid.columns, 0));
  if (!call.may_steer(body) || !call.need(!def.kinds.empty(), "kinds is empty: a tile map needs one") ||
      !has_room_for_kinds(call, 0, def.kinds.size()) || !check_grid(call, grid) ||
      !check_extent(call, columns, columns > 0 ? grid.tiles.size() / columns : 0, def.cell_size, def.origin) ||
      !check_tiles(call, grid.tiles, std::vector<u8>(def.kinds.size() + 1, 1))) {
    return {};
  }
  const bool y_down = def.y_down.value_or(call.model.settings.surface_sign < 0);
  TileEdit edit{.layout = {static_cast<u32>(columns), static_cast<u32>(grid.rows()), def.cell_size, def.origin,
                           y_down ? 1u : 0u}};
  edit.patterns.resize(def.kinds.size() + 1);
  for (std::size_t i = 0; i < def.kinds.size(); ++i) {
    const TileKind& kind = def.kinds[i];
    edit.patterns[i + 1].per_cell = kind.per_cell;
    if (!check_shape_def(call, kind.shape) ||
        !cut_outlines(call, kind.outlines, def.cell_size, "kinds[" + std::to_string(i) + "].",
                      edit.patterns[i + 1].outlines)) {
      return {};
    }
  }
  // Each stretch is at least a piece, so past the limit there is no need to go on.
  for (int row = 0; row < grid.rows() && edit.laid.size() <= limits::pieces; ++row) {
    append_stretches(edit.layout, {{0, row}, grid.columns}, {&grid[{0, row}], columns}, edit.laid);
  }
  return state_->model.tiles.id_of(create_map(call, body.index, edit, def.kinds));
}

ShapeId create_tiles(const Call& call, u32 body, const Tiles& tiles, const ShapeDef& def) {
  const std::size_t columns = longest(tiles.rows);
  const Vec2 cell_size{tiles.size, tiles.size};
  if (!check_extent(call, columns, tiles.rows.size(), cell_size, {0, 0}) || !has_room_for_kinds(call, 0, 1)) return {};
  TileEdit edit{.layout = {static_cast<u32>(columns), static_cast<u32>(tiles.rows.size()), cell_size},
                .patterns = {{}, {{full_cell(cell_size)}}}};
  for (std::size_t row = 0; row < tiles.rows.size(); ++row) {
    const std::string& text = tiles.rows[row];
    for (std::size_t first = text.find('#'); first != std::string::npos && edit.laid.size() <= limits::pieces;) {
      const std::size_t end = std::min(text.find_first_not_of('#', first), text.size());
      edit.laid.push_back({static_cast<u32>(row * columns + first), static_cast<u32>(end - first), {1}});
      first = text.find('#', end);
    }
  }
  const TileKind kind{.shape = def};
  return create_map(call, body, edit, {&kind, 1}) != 0 ? call.model.shape_id(edit.patterns[1].shape) : ShapeId{};
}

void World::destroy(TileMapId map) {
  const MapCall call(state_.get(), map, "World::destroy");
  if (!call.may_edit()) return;
  const Model& model = call.model;
  for (const u32 kind : model.tiles.kinds_of(call.map)) destroy(model.shape_id(model.tiles.kinds[kind].shape));
}

bool World::contains(TileMapId map) const { return state_->model.tiles.generations.names_one(map); }

void World::tile_maps(std::vector<TileMapId>& out) const {
  const TileMaps& tiles = state_->model.tiles;
  out.clear();
  for (u32 map = 1; map < tiles.maps.size(); ++map) {
    if (tiles.generations.in_use(map)) out.push_back(tiles.id_of(map));
  }
}

TileMapId ConstShape::tile_map() const {
  const Model& model = world_->model;
  if (!Call(*world_, "Shape::tile_map").has(id_)) return {};
  return model.tiles.id_of(model.tiles.kinds[model.shapes[id_.index].tile_kind].map);
}

int ConstShape::tile_kind() const {
  const Model& model = world_->model;
  if (!Call(*world_, "Shape::tile_kind").has(id_)) return 0;
  return static_cast<int>(model.tiles.kinds[model.shapes[id_.index].tile_kind].number);
}

bool ConstShape::tile(int column, int row) const {
  const TileKindInfo* kind = kind_of(Call(*world_, "Shape::tile"), id_);
  return kind != nullptr &&
         read_tile({world_, world_->model.tiles.id_of(kind->map), "Shape::tile"}, {column, row}).kind == kind->number;
}

void Shape::set_tile(int column, int row, bool solid) const {
  const Call first(*world_, "Shape::set_tile");
  const TileKindInfo* kind = first.unlocked() ? kind_of(first, id_) : nullptr;
  if (kind == nullptr || !first.need(kind->shape == id_.index, "the shape is an image's: change its source")) return;
  const MapCall call(world_, world_->model.tiles.id_of(kind->map), "Shape::set_tile");
  if (!call.holds({{column, row}}) || solid == (read_tile(call, {column, row}).kind == kind->number)) return;
  const Tile tile{static_cast<u16>(solid ? kind->number : 0)};
  set_block(call, {{column, row}}, {&tile, 1});
}

BodyId ConstTileMap::body() const {
  return world_->model.bodies.id_of(MapCall(world_, id_, "TileMap::body").info().body);
}
int ConstTileMap::columns() const {
  return static_cast<int>(MapCall(world_, id_, "TileMap::columns").layout().columns);
}
int ConstTileMap::rows() const { return static_cast<int>(MapCall(world_, id_, "TileMap::rows").layout().rows); }
Vec2 ConstTileMap::cell_size() const { return MapCall(world_, id_, "TileMap::cell_size").layout().cell_size; }
Vec2 ConstTileMap::origin() const { return MapCall(world_, id_, "TileMap::origin").layout().origin; }
bool ConstTileMap::is_y_down() const { return MapCall(world_, id_, "TileMap::is_y_down").layout().y_down != 0; }

int ConstTileMap::kind_count() const {
  return static_cast<int>(MapCall(world_, id_, "TileMap::kind_count").info().kind_count);
}

ShapeId ConstTileMap::shape(int kind) const {
  const MapCall call(world_, id_, "TileMap::shape");
  if (!call.numbers_a_kind(kind)) return {};
  const TileMaps& tiles = call.model.tiles;
  return call.model.shape_id(tiles.kinds[tiles.find_kind(call.map, static_cast<u32>(kind))].shape);
}

TileKind ConstTileMap::kind(int kind) const {
  const MapCall call(world_, id_, "TileMap::kind");
  const u32 row = call.live_kind(kind);
  if (row == 0) return {};
  const TilePattern pattern = pattern_of(call.model, row);
  TileKind result{.shape = ConstShape(*world_, call.model.shape_id(pattern.shape)).def(), .per_cell = pattern.per_cell};
  const Convex full = full_cell(call.layout().cell_size);
  const Convex& first = pattern.outlines.front();
  if (pattern.outlines.size() > 1 || first.radius != 0 || !std::ranges::equal(first.corners(), full.corners())) {
    for (const Convex& piece : pattern.outlines) result.outlines.push_back(geometry_of(piece));
  }
  return result;
}

Tile ConstTileMap::tile(Cell cell) const { return read_tile({world_, id_, "TileMap::tile"}, cell); }

void ConstTileMap::tiles(TileGrid& out) const {
  const MapCall call(world_, id_, "TileMap::tiles");
  read_block(call, {{0, 0}, static_cast<int>(call.layout().columns), static_cast<int>(call.layout().rows)}, out);
}

void ConstTileMap::tiles(Cell first, int columns, int rows, TileGrid& out) const {
  read_block({world_, id_, "TileMap::tiles"}, {first, columns, rows}, out);
}

Cell ConstTileMap::cell_at(Vec2 point) const {
  const MapCall call(world_, id_, "TileMap::cell_at");
  if (call.map == 0 || !call.position(point, "point")) return {};
  const TileLayout& layout = call.layout();
  const glm::dvec2 place = glm::floor((call.frame().inverse() * point - layout.origin) / layout.cell_size);
  if (place.x < 0 || place.y < 0 || place.x >= layout.columns || place.y >= layout.rows) return {};
  return {static_cast<int>(place.x), layout.level_of(static_cast<int>(place.y))};
}

Vec2 ConstTileMap::center_of(Cell cell) const {
  const MapCall call(world_, id_, "TileMap::center_of");
  return call.holds({cell}) ? call.frame() * call.layout().point_in(cell, {0.5f, 0.5f}) : Vec2{0, 0};
}

void ConstTileMap::overlap_cells(const Convex& piece, std::vector<Cell>& out) const {
  const MapCall call(world_, id_, "TileMap::overlap_cells");
  out.clear();
  if (call.map == 0 || !call.piece(piece)) return;
  const Transform frame = call.frame();
  const Convex local = piece.transformed(frame.inverse());
  const Aabb box = local.bounds().grown(call.model.tuning().slop);
  for (const u32 near : pieces_near(call.model, call.map, piece.bounds())) {
    const int last = cell_near(call.model, near, frame * box.upper).column;
    for (Cell cell = cell_near(call.model, near, frame * box.lower); cell.column <= last; ++cell.column) {
      if (!out.empty() && out.back() == cell) continue;
      if (distance(local, part_in_cell(call.model, near, cell)).distance == 0) out.push_back(cell);
    }
  }
}

void TileMap::set_tile(Cell cell, Tile tile) const {
  set_block({world_, id_, "TileMap::set_tile"}, {cell}, {&tile, 1});
}

void TileMap::set_tiles(Cell first, const TileGrid& grid) const {
  const MapCall call(world_, id_, "TileMap::set_tiles");
  if (call.map != 0 && check_grid(call, grid)) set_block(call, {first, grid.columns, grid.rows()}, grid.tiles);
}

int TileMap::add_kind(const TileKind& kind) const {
  const MapCall call(world_, id_, "TileMap::add_kind");
  TilePattern pattern{.per_cell = kind.per_cell};
  if (!call.may_edit() || !has_room_for_kinds(call, call.info().kind_count, 1) || !check_shape_def(call, kind.shape) ||
      !cut_outlines(call, kind.outlines, call.layout().cell_size, "", pattern.outlines)) {
    return 0;
  }
  WorldState& state = writable(world_);
  remove_images(state.model, state.hooks, call.info().body);
  pattern.shape = add_shape(state.model, call.info().body, settings_of(kind.shape, ShapeKind::tiles));
  add_tile_kind(state.model, call.map, call.info().kind_count + 1, pattern);
  return static_cast<int>(call.info().kind_count);
}

void TileMap::set_outlines(int kind, const std::vector<Geometry>& outlines) const {
  const MapCall call(world_, id_, "TileMap::set_outlines");
  const u32 row = call.may_edit() ? call.live_kind(kind) : 0;
  std::vector<Convex> pieces;
  if (row == 0 || !cut_outlines(call, outlines, call.layout().cell_size, "", pieces)) return;
  const TileEdit edit = plan_outlines(call.model, row, std::move(pieces));
  const std::optional<std::size_t> piece_count = check_edit(call, edit);
  if (!piece_count) return;
  set_tile_outlines(writable(world_).model, row, edit.patterns.back().outlines);
  carry_out(call, edit, *piece_count);
}

}  // namespace ledge
