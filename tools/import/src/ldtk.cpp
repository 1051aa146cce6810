// Reads a project of LDtk's.
#include <algorithm>
#include <glm/common.hpp>
#include <map>
#include <memory>
#include <set>

#include "cells.hpp"
#include "drawing.hpp"

namespace ledge::importer {
namespace {

constexpr unsigned flip_shift = 30;  // A tile layer's cell is the tile's id plus one, with its two flips above.

Point pair_of(const Json& object, std::string_view key) {
  const Json& pair = list(object, key);
  if (pair.size() != 2) throw Fault(quote(key) + " is not two numbers");
  return {as_number(pair[0], key), as_number(pair[1], key)};
}

// A grid's place in the world.
struct Frame {
  Point origin{0, 0};
  double cell = 1;

  Point middle_of(Point place) const { return origin + (place + 0.5) * cell; }
};

Json value_of(const Json& value, const Frame& frame) {
  if (value.is_array()) {
    Json items = Json::array();
    for (const Json& item : value) items.push_back(value_of(item, frame));
    return items;
  }
  if (value.contains("entityIid")) return {{reference_key, text(value, "entityIid")}};
  if (!value.contains("cx")) return value;
  const Point point = frame.middle_of({number(value, "cx"), number(value, "cy")});
  return {{point_key, {point.x, point.y}}};
}

Json fields_of(const Json& owner, const Frame& frame) {
  Json fields = Json::object();
  for (const Json& field : list(owner, "fieldInstances")) {
    fields[text(field, "__identifier")] = value_of(member(field, "__value"), frame);
  }
  return fields;
}

using Stamps = std::map<std::uint32_t, Traits>;

// What the project says about its IntGrid values, tiles and entities, by the uid of each definition.
struct Definitions {
  explicit Definitions(const Json& defs) {
    for (const Json& layer : list(defs, "layers")) add_layer(layer);
    for (const Json& tileset : list(defs, "tilesets")) add_tileset(tileset);
    for (const Json& entity : list(defs, "entities")) {
      if (text(entity, "renderMode") == "Ellipse") ellipses.insert(number(entity, "uid"));
    }
  }

  void add_layer(const Json& layer) {
    const double uid = number(layer, "uid");
    if (number(layer, "parallaxFactorX", 0) != 0 || number(layer, "parallaxFactorY", 0) != 0) parallax.insert(uid);
    std::map<double, std::string> groups;
    for (const Json& group : list(layer, "intGridValuesGroups"))
      groups[number(group, "uid")] = text(group, "identifier");
    double place = 0;  // Before LDtk 0.8, a value is its place in the list.
    for (const Json& value : list(layer, "intGridValues")) {
      Traits& traits = stamps[uid][static_cast<std::uint32_t>(whole(value, "value", 0, max_int, ++place))];
      traits.name = text(value, "identifier");
      if (const std::string& group = groups[number(value, "groupUid", 0)]; !group.empty()) traits.classes = {group};
    }
  }

  void add_tileset(const Json& tileset) {
    const double uid = number(tileset, "uid");
    tileset_names[uid] = text(tileset, "identifier");
    for (const Json& tag : list(tileset, "enumTags")) {
      const std::string name = text(tag, "enumValueId");
      const Json& ids = list(tag, "tileIds");
      for (const std::uint32_t id : unpack_cells(ids, ids.size())) stamps[uid][id].classes.push_back(name);
    }
    for (const Json& entry : list(tileset, "customData")) {
      Json data = Json::parse(text(entry, "data"), nullptr, false);
      constexpr std::size_t deepest = 8;
      stamps[uid][static_cast<std::uint32_t>(whole(entry, "tileId", 0, max_int))].properties =
          data.is_object() && nests_within(data, deepest) ? std::move(data) : Json{{"data", text(entry, "data")}};
    }
  }

  Traits traits_of(double uid, std::uint32_t number) const {
    const auto known = stamps.find(uid);
    return known != stamps.end() && known->second.contains(number) ? known->second.at(number) : Traits{};
  }

  std::map<double, Stamps> stamps;
  std::map<double, std::string> tileset_names;
  std::set<double> parallax, ellipses;
};

Thing read_entity(const Json& entity, const Frame& frame, const Definitions& definitions) {
  Thing thing{.traits = {.classes = {text(entity, "__identifier")}, .properties = fields_of(entity, frame)},
              .id = text(entity, "iid"),
              .size = {number(entity, "width"), number(entity, "height")},
              .is_sprite = true};
  for (const Json& tag : list(entity, "__tags")) {
    if (tag.is_string()) thing.traits.classes.push_back(tag);
  }
  thing.center = frame.origin + pair_of(entity, "px") + (0.5 - pair_of(entity, "__pivot")) * thing.size;
  thing.anchor = frame.middle_of(pair_of(entity, "__grid"));
  const bool round = definitions.ellipses.contains(number(entity, "defUid", -1));
  thing.outline = {round ? Figure::Form::ellipse : Figure::Form::box, Affine::box(-0.5 * thing.size, thing.size)};
  return thing;
}

// Where tiles are stacked, the top one counts, unless only one beneath it has tags or data.
std::vector<std::uint32_t> unpack_tiles(const Json& tiles, const Patch& patch, double cell, const Stamps* described) {
  std::vector<std::uint32_t> cells(patch.columns * patch.rows);
  constexpr std::uint32_t id_bits = (1U << flip_shift) - 1;
  const auto is_described = [&](std::uint32_t value) {
    return described != nullptr && described->contains((value & id_bits) - 1);
  };
  for (const Json& tile : tiles) {
    const Point place = glm::floor(pair_of(tile, "px") / cell + 0.5);
    if (place.x < 0 || place.y < 0 || place.x >= static_cast<double>(patch.columns) ||
        place.y >= static_cast<double>(patch.rows))
      continue;
    const auto value =
        static_cast<std::uint32_t>((whole(tile, "t", 0, id_bits - 1) + 1) | whole(tile, "f", 0, 3, 0) << flip_shift);
    std::uint32_t& held = cells[static_cast<std::size_t>(place.y) * patch.columns + static_cast<std::size_t>(place.x)];
    if (is_described(value) || !is_described(held)) held = value;
  }
  return cells;
}

Layer read_layer(Sources& sources, const Json& json, Point origin,
                 const std::shared_ptr<const Definitions>& definitions) {
  const Frame frame{origin + Point{number(json, "__pxTotalOffsetX", 0), number(json, "__pxTotalOffsetY", 0)},
                    static_cast<double>(whole(json, "__gridSize", 1, max_int))};
  const double uid = number(json, "layerDefUid");
  Layer layer{.traits = {.name = text(json, "__identifier")},
              .origin = frame.origin,
              .has_parallax = definitions->parallax.contains(uid),
              .cell_size = Point(frame.cell)};
  sources.spend_bytes(sizeof layer + weight_of(layer.traits));
  const std::string type = text(json, "__type");
  if (type == "Entities") {
    layer.type = Layer::Type::things;
    for (const Json& entity : list(json, "entityInstances")) {
      layer.things.push_back(within("entity " + quote(text(entity, "__identifier")),
                                    [&] { return read_entity(entity, frame, *definitions); }));
      sources.spend_bytes(weight_of(layer.things.back()));
    }
    return layer;
  }

  Patch patch{.columns = static_cast<std::size_t>(whole(json, "__cWid", 0, max_int)),
              .rows = static_cast<std::size_t>(whole(json, "__cHei", 0, max_int))};
  sources.spend_cells(patch.columns, patch.rows);
  if (type == "IntGrid") {
    if (member(json, "intGridCsv").is_null())
      throw Fault("it has no \"intGridCsv\": save the project with LDtk 0.8 or later");
    patch.unpack = [&json, count = patch.columns * patch.rows] {
      return unpack_cells(member(json, "intGridCsv"), count);
    };
    layer.stamp = [definitions, uid](std::uint32_t value) {
      return Stamp{.traits = definitions->traits_of(uid, value), .number = value, .is_int_grid = true};
    };
  } else if (type == "Tiles" || type == "AutoLayer") {
    const double tileset = number(json, "__tilesetDefUid", -1);
    patch.unpack = [=, &tiles = list(json, type == "Tiles" ? "gridTiles" : "autoLayerTiles")] {
      const auto described = definitions->stamps.find(tileset);
      return unpack_tiles(tiles, patch, frame.cell,
                          described != definitions->stamps.end() ? &described->second : nullptr);
    };
    layer.stamp = [definitions, tileset](std::uint32_t value) {
      const std::uint32_t id = (value & ((1U << flip_shift) - 1)) - 1;
      const auto name = definitions->tileset_names.find(tileset);
      return Stamp{.traits = definitions->traits_of(tileset, id),
                   .tileset = {.name = name != definitions->tileset_names.end() ? name->second : ""},
                   .number = id,
                   .flips = value >> flip_shift};
    };
  } else {
    throw Fault("its type is " + quote(type) + ", not IntGrid, Entities, Tiles or AutoLayer");
  }
  layer.patches.push_back(std::move(patch));
  return layer;
}

// A level as its project lists it.
struct Entry {
  const Json* json;
  std::string name, world;
  bool placed;  // Its world's layout gives it a place.

  Point origin() const { return placed ? Point{number(*json, "worldX"), number(*json, "worldY")} : Point{0, 0}; }
  Point size() const { return {number(*json, "pxWid"), number(*json, "pxHei")}; }
  double depth() const { return number(*json, "worldDepth", 0); }
};

std::vector<Entry> entries_of(const Json& project) {
  std::vector<Entry> entries;
  const auto add = [&](const Json& world, const std::string& name) {
    const bool placed = !text(world, "worldLayout").starts_with("Linear");
    for (const Json& level : list(world, "levels"))
      entries.push_back({&level, text(level, "identifier"), name, placed});
  };
  add(project, "");
  for (const Json& world : list(project, "worlds")) add(world, text(world, "identifier"));
  if (entries.empty()) throw Fault("the project has no level in it");
  return entries;
}

// The levels of one world that can share a scene. In a layout with depths, one that overlaps those at the depth of the
// first is a room behind them.
std::vector<Entry> choose(const std::vector<Entry>& entries, const std::string& wanted, Drawing& drawing) {
  const auto full_name = [](const Entry& entry) {
    return entry.world.empty() ? entry.name : entry.world + "/" + entry.name;
  };
  const auto is_wanted = [lower = lower_case(wanted)](const std::string& name) { return lower_case(name) == lower; };
  std::vector<std::string> names;
  for (const Entry& entry : entries) {
    if (!wanted.empty() &&
        (is_wanted(entry.name) || is_wanted(full_name(entry)) || is_wanted(text(*entry.json, "iid"))))
      return {entry};
    names.push_back(full_name(entry));
  }
  const auto first =
      std::ranges::find_if(entries, [&](const Entry& entry) { return wanted.empty() || is_wanted(entry.world); });
  if (first == entries.end())
    throw Fault("no level or world is named " + quote(wanted) + "; it has " + quote_all(names));

  std::vector<Entry> chosen;
  std::vector<std::pair<Point, Point>> taken;
  for (const Entry& entry : entries) {
    if (entry.world == first->world && entry.depth() == first->depth())
      taken.emplace_back(entry.origin(), entry.origin() + entry.size());
  }
  std::map<std::string, std::vector<std::string>> left_out;
  for (const Entry& entry : entries) {
    const auto overlaps = [lower = entry.origin(), upper = entry.origin() + entry.size()](const auto& box) {
      return lower.x < box.second.x && box.first.x < upper.x && lower.y < box.second.y && box.first.y < upper.y;
    };
    if (entry.world != first->world) {
      left_out["in another world"].push_back(full_name(entry));
    } else if (!entry.placed && &entry != &*first) {
      left_out["as the layout gives levels no places"].push_back(entry.name);
    } else if (entry.depth() != first->depth() && std::ranges::any_of(taken, overlaps)) {
      left_out["behind other levels, at another depth"].push_back(entry.name);
    } else {
      chosen.push_back(entry);
      if (entry.depth() != first->depth()) taken.emplace_back(entry.origin(), entry.origin() + entry.size());
    }
  }
  for (const auto& [why, levels] : left_out) {
    drawing.left_out.push_back("Left out, " + why + ": " + quote_all(levels) + ". --level NAME picks one");
  }
  return chosen;
}

}  // namespace

Drawing read_ldtk(Sources& sources, const fs::path& file, const std::string& wanted) {
  const Json& project = sources.open(file);
  if (member(project, "defs").is_null()) throw Fault("this is not a project of LDtk's: it has no \"defs\"");
  const auto definitions = within("defs", [&] { return std::make_shared<const Definitions>(member(project, "defs")); });
  Drawing drawing;
  for (const Entry& entry : choose(entries_of(project), wanted, drawing)) {
    within("level " + quote(entry.name), [&] {
      const std::string apart = text(*entry.json, "externalRelPath");
      const Json& json = apart.empty() ? *entry.json : sources.open(sources.follow(file, apart, "level file"));
      Level level{
          .origin = entry.origin(), .size = entry.size(), .cell_height = number(project, "defaultGridSize", 16)};
      level.traits = {.name = entry.name, .properties = fields_of(json, {level.origin, level.cell_height})};
      sources.spend_bytes(sizeof level + weight_of(level.traits));
      bool has_int_grid = false;
      for (const Json& layer : list(json, "layerInstances")) {
        level.layers.push_back(within("layer " + quote(text(layer, "__identifier")),
                                      [&] { return read_layer(sources, layer, level.origin, definitions); }));
        if (text(layer, "__type") != "IntGrid") continue;
        // The coarsest IntGrid is most likely the walls, and gives the level its scale.
        level.cell_height =
            std::max(std::exchange(has_int_grid, true) ? level.cell_height : 0, level.layers.back().cell_size.y);
      }
      drawing.levels.push_back(std::move(level));
    });
  }
  return drawing;
}

}  // namespace ledge::importer
