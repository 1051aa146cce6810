// The saved columns of shapes and their pieces.
#include "snapshot/tables.hpp"

namespace ledge {

static void list_columns(Columns& column, ShapeInfo& shape) {
  column("body", shape.body);
  column("source", shape.source);
  column("kind", shape.kind);
  column("user_data", shape.user_data);
  column("category", shape.category);
  column("mask", shape.mask);
  column("group", shape.group);
  column("density", shape.density);
  column("friction", shape.material.friction);
  column("restitution", shape.material.restitution);
  column("surface_speed", shape.material.surface_speed);
  column("rolling_resistance", shape.material.rolling_resistance);
  column("tile_kind", shape.tile_kind);
  column.bit("sensor", shape.flags, ShapeInfo::sensor);
  column.bit("sees_sensors", shape.flags, ShapeInfo::sees_sensors);
  column.bit("report_touch", shape.flags, ShapeInfo::report_touch);
  column.bit("report_hit", shape.flags, ShapeInfo::report_hit);
  column.bit("report_impulse", shape.flags, ShapeInfo::report_impulse);
  column.bit("pre_solve", shape.hooks, 1);
  column("cache.flags", shape.flags);
  column("cache.piece_count", shape.piece_count);
  column("cache.first_piece", shape.first_piece);
  column("cache.next", shape.next);
  column("cache.previous", shape.previous);
}

static void list_columns(Columns& column, PieceInfo& piece) {
  column("shape", piece.shape);
  column("corners", piece.count);
  column.bit("unpaired", piece.flags, PieceInfo::unpaired);
  column("cache.flags", piece.flags);
  column("cache.body", piece.body);
  column("cache.first_contact", piece.first_contact);
  column("cache.exposure", piece.exposure);
  column("cache.awake_index", piece.awake_index);
  column("cache.next", piece.next);
  column("cache.previous", piece.previous);
}

static void list_columns(Columns& column, LocalPiece& piece) {
  column("radius", piece.head.radius);
  column("corner0", piece.corners01.first);
  column("corner1", piece.corners01.second);
  column("corner2", piece.corners23.first);
  column("corner3", piece.corners23.second);
  column("cache.local.margin", piece.head.margin);
  column("cache.local.count", piece.head.count);
  column("cache.local.body", piece.head.body);
}

static void list_columns(Columns& column, MoreCorners& more) {
  column("corner4", more.corners45.first);
  column("corner5", more.corners45.second);
  column("corner6", more.corners67.first);
  column("corner7", more.corners67.second);
}

static void list_columns(Columns& column, PlacedPiece& piece) {
  column("center", piece.head.center);
  column("radius", piece.head.radius);
  column("count", piece.head.count);
  column("corner0", piece.corners01.first);
  column("corner1", piece.corners01.second);
  column("corner2", piece.corners23.first);
  column("corner3", piece.corners23.second);
  column("box", piece.box);
}

static void list_columns(Columns& column, Broadphase::Proxy& proxy) { column("cache.proxy", proxy.word); }

void list_shapes(Tables& table) {
  Model& model = table.model;
  Staging& staging = table.staging;
  table("shapes", {model.shape_generations, model.shapes.rows, named("place", staging.shape_places)});
  // Hooks go by the module's name, since another world may have added its modules in another order.
  const auto* hooks = reinterpret_cast<const std::byte*>(&model.shapes.rows.data()->hooks);
  for (u32 bit = 1; bit <= table.modules.size(); ++bit) {
    table.sheets.back().columns.push_back({"hooked_by." + std::string(table.modules[bit - 1]),
                                           {Columns::Type::flag, 1},
                                           static_cast<u8>(bit % 8),
                                           hooks + bit / 8,
                                           sizeof(ShapeInfo)});
  }
  table("free_shapes", {model.shapes.free});

  Pieces& pieces = model.pieces;
  table("pieces", {pieces.info.rows, pieces.local, pieces.more_local, named("place", staging.piece_places),
                   named("cache.placed", staging.placed), named("cache.placed", staging.more_placed),
                   named("cache.bounds", pieces.bounds), model.broadphase.proxies});
  table("free_pieces", {pieces.info.free});
  table("cache.awake_pieces", {pieces.awake});
  table("cache.requeried_pieces", {pieces.requeried});
  table("cache.unpaired_pieces", {single("", pieces.unpaired)});
}

}  // namespace ledge
