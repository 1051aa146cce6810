// The saved columns of tile maps.
#include "snapshot/tables.hpp"

namespace ledge {

static void list_columns(Columns& column, TileMapInfo& map) {
  column("body", map.body);
  column("columns", map.layout.columns);
  column("rows", map.layout.rows);
  column("cell_size", map.layout.cell_size);
  column("origin", map.layout.origin);
  column("y_down", map.layout.y_down);
  column("first_kind", map.first_kind);
  column("kind_count", map.kind_count);
  column("overhang", map.overhang);
}

static void list_columns(Columns& column, TileKindInfo& kind) {
  column("map", kind.map);
  column("number", kind.number);
  column("shape", kind.shape);
  column("per_cell", kind.per_cell);
  column("first_outline", kind.first_outline);
  column("next", kind.next);
  column("previous", kind.previous);
}

static void list_columns(Columns& column, TileOutline& outline) {
  column("corners", outline.piece.count);
  column("points", outline.piece.points);
  column("radius", outline.piece.radius);
  column("next", outline.next);
}

static void list_columns(Columns& column, TileRun& run) {
  column("first_cell", run.first);
  column("length", run.length);
  column("flips", run.flips);
}

void list_tiles(Tables& table) {
  TileMaps& tiles = table.model.tiles;
  table("tile_maps", {tiles.generations, tiles.maps.rows});
  table("free_tile_maps", {tiles.maps.free});
  table("tile_kinds", {tiles.kinds.rows});
  table("free_tile_kinds", {tiles.kinds.free});
  table("tile_outlines", {tiles.outlines.rows});
  table("free_tile_outlines", {tiles.outlines.free});
  table("tile_runs", {tiles.runs});
}

}  // namespace ledge
