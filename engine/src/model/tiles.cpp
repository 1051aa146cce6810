#include "model/tiles.hpp"

#include <algorithm>

#include "model/model.hpp"

namespace ledge {

Cell cell_near(const Model& model, u32 piece, Vec2 point) {
  const ShapeInfo& shape = model.shape_of(piece);
  if (shape.tile_kind == 0) return {};
  const TileLayout& layout = model.tiles.maps[model.tiles.kinds[shape.tile_kind].map].layout;
  const TileRun& run = model.tiles.runs[piece];
  const Cell first = layout.cell_of(run.first);
  const float x = (model.bodies.motion[shape.body].transform().inverse() * point).x;
  const float along = (x - layout.point_in(first, {0, 0}).x) / layout.cell_size.x;
  const u32 offset = along > 0 ? static_cast<u32>(std::min(along, static_cast<float>(run.length))) : 0;
  return {first.column + static_cast<int>(std::min(offset, run.length - 1)), first.row};
}

bool are_separate_cells(const Model& model, u32 piece, u32 other) {
  const TileMaps& tiles = model.tiles;
  return tiles.kinds[model.shape_of(piece).tile_kind].per_cell != 0 &&
         tiles.runs[piece].first != tiles.runs[other].first;
}

}  // namespace ledge
