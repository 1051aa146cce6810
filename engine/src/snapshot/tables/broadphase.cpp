// The saved columns of the trees, and of the exposures. All are caches.
#include "snapshot/tables.hpp"

namespace ledge {

static void list_columns(Columns& column, Exposure::Side& side) {
  column("normal", side.normal);
  column("lower", side.lower);
  column("upper", side.upper);
}

static void list_columns(Columns& column, Exposure::Window& window) {
  column("middle", window.middle);
  column("min_cosine", window.min_cosine);
  column("sides", window.sides);
}

static void list_columns(Columns& column, Exposure& exposure) {
  column("count", exposure.count);
  column("windows", exposure.windows);
  column("conditional", exposure.conditional);
}

void list_broadphase(Tables& table) {
  Pieces& pieces = table.model.pieces;
  table("cache.exposures", {pieces.exposures.rows});
  table("cache.free_exposures", {pieces.exposures.free});
  table("cache.known_exposures", {single("", pieces.known_exposures)});
  table("cache.sensor_seers", {single("", table.model.broadphase.sensor_seers)});

  for (u32 layer = 0; layer < layer_count; ++layer) {
    Tree& tree = table.model.broadphase.trees[layer];
    const std::string name = "cache.tree" + std::to_string(layer);
    table(name, {single("depth", tree.depth), single("live", tree.live), single("unsorted", tree.unsorted),
                 single("debt", tree.debt), single("best_rate", tree.best_rate)});
    for (u32 level = 0; level < max_depth; ++level) {
      table(name + ".level" + std::to_string(level), {Part::of<float>("", tree.levels[level])});
    }
    table(name + ".searched", {Part::of<float>("", tree.searched)});
    table(name + ".pieces", {tree.pieces});
    table(name + ".marks", {tree.marks});
    table(name + ".unfit", {tree.unfit});
    table(name + ".moved", {tree.moved});
  }
}

}  // namespace ledge
