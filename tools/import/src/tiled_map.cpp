// Reads one map of Tiled's, with its tilesets and templates.
#include <algorithm>
#include <array>
#include <glm/common.hpp>
#include <ledge/tile_map.hpp>
#include <limits>
#include <map>
#include <memory>
#include <numbers>

#include "cells.hpp"
#include "drawing.hpp"

namespace ledge::importer {
namespace {

constexpr std::int64_t max_gid = std::numeric_limits<std::uint32_t>::max();
constexpr std::uint32_t gid_bits = 0x0fff'ffff;  // Of a global tile id. The four above them are flags.

unsigned flips_of(std::uint32_t gid) {
  return ((gid >> 31U & 1U) * Tile::flip_x) | ((gid >> 30U & 1U) * Tile::flip_y) |
         ((gid >> 29U & 1U) * Tile::transpose);
}

Point pair_of(const Json& object, std::string_view x, std::string_view y, Point fallback = {0, 0}) {
  return {number(object, x, fallback.x), number(object, y, fallback.y)};
}

double radians_of(double degrees) { return std::remainder(degrees, 360) * std::numbers::pi / 180; }

Json properties_of(const Json& owner, const std::string& id_prefix);

Json value_of(const Json& property, const std::string& id_prefix) {
  const std::string type = text(property, "type");
  const Json& value = member(property, "value");
  if (type == "bool") return flag(property, "value");
  if (type == "int" || type == "float") {
    Json spelt = value.is_string() ? Json::parse(text(property, "value"), nullptr, false) : value;
    return spelt.is_number() ? spelt : Json(number(property, "value", 0));
  }
  if (type == "object") {
    const std::int64_t id = whole(property, "value", 0, max_int, 0);
    return id == 0 ? Json() : Json{{reference_key, id_prefix + std::to_string(id)}};
  }
  if (type == "class" && !value.is_object()) return properties_of(property, id_prefix);
  if (type != "list") return value.is_null() ? Json("") : value;
  Json items = Json::array();
  for (const Json& item : list(property, "value")) items.push_back(value_of(item, id_prefix));
  return items;
}

Json properties_of(const Json& owner, const std::string& id_prefix) {
  if (const Json& plain = member(owner, "properties"); plain.is_object()) return plain;  // Before Tiled 1.2.
  Json properties = Json::object();
  for (const Json& property : list(owner, "properties")) {
    const std::string name = text(property, "name");
    properties[name] = within("property " + quote(name), [&] { return value_of(property, id_prefix); });
  }
  return properties;
}

// Tiled has called the class of an object or a tile its "type", except in version 1.9.
Traits traits_of(const Json& owner, const std::string& id_prefix, bool type_is_class = false) {
  Traits traits{.name = text(owner, "name"), .properties = properties_of(owner, id_prefix)};
  std::string name = text(owner, "class");
  if (name.empty() && type_is_class) name = text(owner, "type");
  if (!name.empty()) traits.classes.push_back(std::move(name));
  return traits;
}

void inherit(Traits& traits, Traits from) {
  if (traits.name.empty()) traits.name = std::move(from.name);
  if (traits.classes.empty()) traits.classes = std::move(from.classes);
  from.properties.update(traits.properties, /*merge_objects=*/true);
  traits.properties = std::move(from.properties);
}

// An object, with its template behind it.
struct Instance {
  const Json& own;
  const Json* base = nullptr;

  const Json& holder(std::string_view key) const { return base != nullptr && member(own, key).is_null() ? *base : own; }
  double get(std::string_view key) const { return number(holder(key), key, 0); }
  Point size() const { return {get("width"), get("height")}; }

  // From the object's own point, before it is turned.
  Figure figure() const {
    using Form = Figure::Form;
    for (const auto& [key, form] : {std::pair{"polygon", Form::polygon}, {"polyline", Form::polyline}}) {
      if (member(holder(key), key).is_null()) continue;
      Figure line{form};
      for (const Json& point : list(holder(key), key)) line.points.emplace_back(number(point, "x"), number(point, "y"));
      return line;
    }
    const auto is = [this](std::string_view key) { return flag(holder(key), key); };
    if (is("point") || size() == Point{0, 0}) return {Form::point, Affine::box({0, 0}, {0, 0})};
    return {is("ellipse") ? Form::ellipse : is("capsule") ? Form::capsule : Form::box, Affine::box({0, 0}, size())};
  }
};

struct Tileset {
  const Json* json = nullptr;
  std::map<std::int64_t, const Json*> tiles{};  // Those that it says anything about.
};
using Tilesets = std::map<std::int64_t, std::shared_ptr<const Tileset>>;  // By first global id.

// One tile, in its own pixels.
struct Art {
  Stamp stamp;
  Point size{0, 0};
  const Json* tileset = nullptr;

  // Draws it flipped in a box at (0, 0), whose size is given before any transposing.
  Affine fitted(Point box, unsigned flips) const {
    Point scale = box / size;
    if (text(*tileset, "fillmode") == "preserve-aspect-fit") scale = Point(std::min(scale.x, scale.y));
    const Point offset =
        member(*tileset, "tileoffset").is_null() ? Point{0, 0} : pair_of(member(*tileset, "tileoffset"), "x", "y");
    return Affine{offset * scale} * Affine::flip(box, flips) * Affine::box(0.5 * (box - scale * size), scale);
  }
};

// Where in a tile object its own point is, in parts of its size.
Point alignment_of(const Json& tileset) {
  const std::string name = text(tileset, "objectalignment");
  if (name.empty() || name == "unspecified") return {0, 1};
  return {name.ends_with("left")    ? 0
          : name.ends_with("right") ? 1
                                    : 0.5,
          name.starts_with("top")      ? 0
          : name.starts_with("bottom") ? 1
                                       : 0.5};
}

class MapReader : public std::enable_shared_from_this<MapReader> {
 public:
  MapReader(Sources& sources, fs::path file, std::string id_prefix)
      : sources_(sources), file_(std::move(file)), id_prefix_(std::move(id_prefix)) {}

  Level read(Point origin) {
    const Json& map = sources_.open(file_);
    const std::string type = text(map, "type");
    if (type == "tileset" || type == "template")
      throw Fault("this is a " + type + ", with no level in it: import a map that uses it");
    const std::string orientation = text(map, "orientation");
    if (orientation.empty())
      throw Fault("this is not a map of Tiled's or a project of LDtk's: it has no \"orientation\"");
    if (orientation != "orthogonal") {
      throw Fault("the map's orientation is " + quote(orientation) +
                  ", and only orthogonal maps can be imported: change it in Map Properties, or draw the collision in a "
                  "map that is");
    }
    cell_ = {whole(map, "tilewidth", 1, max_int), whole(map, "tileheight", 1, max_int)};
    infinite_ = flag(map, "infinite");
    for (const Json& entry : list(map, "tilesets")) add_tileset(entry, file_, tilesets_);
    Level level{traits_of(map, id_prefix_), id_prefix_, origin, cell_ * pair_of(map, "width", "height"), cell_.y};
    level.traits.name = text_of(file_.stem());
    level.layers = read_layers(map, origin);
    return level;
  }

 private:
  void add_tileset(const Json& entry, const fs::path& from, Tilesets& tilesets) {
    const auto index = [](const Json& json) {
      auto tileset = std::make_shared<Tileset>(Tileset{&json});
      if (const Json& by_id = member(json, "tiles"); by_id.is_object()) {  // Before Tiled 1.2.
        for (const auto& [id, tile] : by_id.items()) tileset->tiles[std::llround(as_number(id, "id"))] = &tile;
      } else {
        for (const Json& tile : list(json, "tiles")) tileset->tiles[whole(tile, "id", 0, max_gid)] = &tile;
      }
      return tileset;
    };
    std::shared_ptr<const Tileset>& place = tilesets[whole(entry, "firstgid", 1, max_gid)];
    const std::string source = text(entry, "source");
    if (source.empty() || source.starts_with(":/")) {  // The second is one that is built into Tiled.
      place = index(entry);
      return;
    }
    const fs::path file = sources_.follow(from, source, "tileset");
    std::shared_ptr<const Tileset>& known = tileset_files_[file];
    if (!known) {
      known = within("tileset " + quote(source), [&] {
        const Json& json = sources_.open(file);
        if (member(json, "tilewidth").is_null() || text(json, "type") == "map")
          throw Fault("this file is not a tileset");
        return index(json);
      });
      sources_.spend_bytes(known->tiles.size() * sizeof(Stamp));
    }
    place = known;
  }

  Art art_of(const Tilesets& tilesets, std::uint32_t gid) const {
    auto after = tilesets.upper_bound(gid & gid_bits);
    if (after == tilesets.begin())
      throw Fault("tile " + std::to_string(gid & gid_bits) + " is in no tileset: add its tileset to the map");
    const auto& [first, tileset] = *--after;
    const Json& json = *tileset->json;
    Art art{{.tileset = traits_of(json, id_prefix_), .number = static_cast<std::uint32_t>((gid & gid_bits) - first)},
            pair_of(json, "tilewidth", "tileheight", cell_),
            &json};
    if (const auto found = tileset->tiles.find(art.stamp.number); found != tileset->tiles.end()) {
      within("tile " + std::to_string(art.stamp.number) + " of " + quote(art.stamp.tileset.name),
             [&] { describe(*found->second, art); });
    } else {
      art.stamp.is_missing = art.stamp.number >= number(json, "tilecount", max_gid);
    }
    if (art.size.x < 1 || art.size.y < 1) art.size = cell_;
    return art;
  }

  void describe(const Json& tile, Art& art) const {
    art.stamp.traits = traits_of(tile, id_prefix_, true);
    art.size = pair_of(tile, "width", "height", pair_of(tile, "imagewidth", "imageheight", art.size));
    const Json& group = member(tile, "objectgroup");
    if (group.is_null()) return;
    for (const Json& object : list(group, "objects")) {
      const Instance instance{object};
      Figure figure = instance.figure();
      if (figure.form == Figure::Form::point) continue;
      figure.place = Affine::turn(pair_of(object, "x", "y"), radians_of(instance.get("rotation"))) * figure.place;
      figure.traits = traits_of(object, "tile ", true);
      art.stamp.collision.push_back(std::move(figure));
    }
  }

  // A tile of a layer stands on the bottom left corner of its cell.
  Stamp stamp_of(std::uint32_t gid) const {
    Art art = art_of(tilesets_, gid);
    const unsigned flips = flips_of(gid);
    const bool transposed = (flips & Tile::transpose) != 0;
    const Point box = text(*art.tileset, "tilerendersize") == "grid" ? cell_ : art.size;
    const bool fills_cell = box == cell_ && art.fitted(box, 0).origin == Point{0, 0} && (!transposed || box.x == box.y);
    const Affine place = Affine{{0, cell_.y - (transposed ? box.x : box.y)}} * art.fitted(box, fills_cell ? 0 : flips);
    for (Figure& figure : art.stamp.collision) figure.place = place * figure.place;
    art.stamp.flips = fills_cell ? flips : 0;
    return std::move(art.stamp);
  }

  // Gives a tile object its figures, and returns its box's corner, from its own point.
  Point draw_tile(Thing& thing, const Tilesets& tilesets, std::uint32_t gid) const {
    Art art = art_of(tilesets, gid);
    if (thing.size.x == 0) thing.size.x = art.size.x;
    if (thing.size.y == 0) thing.size.y = art.size.y;
    const Affine place = art.fitted(thing.size, flips_of(gid) & ~unsigned{Tile::transpose});
    thing.outline = {Figure::Form::box, place * Affine::box({0, 0}, art.size)};
    thing.collision = std::move(art.stamp.collision);
    for (Figure& figure : thing.collision) figure.place = place * figure.place;
    inherit(thing.traits, std::move(art.stamp.traits));
    thing.tileset = std::move(art.stamp.tileset);
    thing.is_sprite = thing.is_scenery = true;
    return -alignment_of(*art.tileset) * thing.size;
  }

  Thing read_thing(const Json& object, Point origin) {
    Instance instance{object};
    Tilesets template_tilesets;
    Thing thing{.traits = traits_of(object, id_prefix_, true)};
    if (const std::string name = text(object, "template"); !name.empty()) {
      const fs::path file = sources_.follow(file_, name, "template");
      within("template " + quote(name), [&] {
        const Json& json = sources_.open(file);
        instance.base = &member(json, "object");
        if (instance.base->is_null()) throw Fault("this file is not a template");
        inherit(thing.traits, traits_of(*instance.base, id_prefix_, true));
        if (!member(json, "tileset").is_null()) add_tileset(member(json, "tileset"), file, template_tilesets);
      });
    }
    if (const std::int64_t id = whole(object, "id", 0, max_int, 0); id != 0) thing.id = id_prefix_ + std::to_string(id);

    Point corner{0, 0}, middle{0, 0};
    thing.size = instance.size();
    const Json& tile_holder = instance.holder("gid");
    if (const auto gid = static_cast<std::uint32_t>(whole(tile_holder, "gid", 0, max_gid, 0)); gid != 0) {
      corner = draw_tile(thing, &tile_holder == &object ? tilesets_ : template_tilesets, gid);
      middle = 0.5 * thing.size;
    } else {
      thing.outline = instance.figure();
      Point lower = thing.outline.points.empty() ? Point{0, 0} : thing.outline.points.front();
      Point upper = thing.outline.points.empty() ? thing.outline.place * Point{1, 1} : lower;
      for (const Point point : thing.outline.points) {
        lower = glm::min(lower, point);
        upper = glm::max(upper, point);
      }
      thing.size = glm::abs(upper - lower);
      middle = 0.5 * (lower + upper);
    }
    if (const Json& words = member(instance.holder("text"), "text"); !words.is_null()) {
      thing.text = text(words, "text");
      thing.is_scenery = true;
    }
    thing.angle = radians_of(instance.get("rotation"));
    thing.anchor = thing.center = Affine::turn(origin + pair_of(object, "x", "y"), thing.angle) * (corner + middle);
    thing.outline.place.origin -= middle;
    for (Figure& figure : thing.collision) figure.place.origin -= middle;
    sources_.spend_bytes(weight_of(thing));
    return thing;
  }

  // One patch for some chunks, or for a whole layer of a finite map, which has the same keys.
  Patch patch_of(const Json& layer, std::vector<const Json*> chunks) const {
    const auto box_of = [infinite = infinite_](const Json& chunk) {
      const std::int64_t x = infinite ? whole(chunk, "x", -max_int, max_int) : 0;
      const std::int64_t y = infinite ? whole(chunk, "y", -max_int, max_int) : 0;
      return std::array{x, y, x + whole(chunk, "width", 0, max_int), y + whole(chunk, "height", 0, max_int)};
    };
    std::array all = box_of(*chunks.front());
    std::uint64_t chunk_cells = 0;
    for (const Json* chunk : chunks) {
      const auto [left, top, right, bottom] = box_of(*chunk);
      all = {std::min(all[0], left), std::min(all[1], top), std::max(all[2], right), std::max(all[3], bottom)};
      chunk_cells += std::min<std::uint64_t>(static_cast<std::uint64_t>((right - left) * (bottom - top)), max_gid);
    }
    const auto columns = static_cast<std::size_t>(all[2] - all[0]), rows = static_cast<std::size_t>(all[3] - all[1]);
    sources_.spend_cells(columns, rows);
    if (chunk_cells > columns * rows) throw Fault("its chunks overlap");
    return {all[0], all[1], columns, rows, [=, &layer, chunks = std::move(chunks)] {
              std::vector<std::uint32_t> cells;
              for (const Json* chunk : chunks) {
                const auto [left, top, right, bottom] = box_of(*chunk);
                const std::int64_t width = right - left;
                std::vector<std::uint32_t> part =
                    unpack_cells(member(*chunk, "data"), static_cast<std::size_t>(width * (bottom - top)),
                                 text(layer, "encoding"), text(layer, "compression"));
                if (chunks.size() == 1) return part;
                cells.resize(columns * rows);
                for (std::int64_t y = top; y < bottom && width > 0; ++y) {
                  std::copy_n(part.begin() + (y - top) * width, width,
                              cells.begin() + (y - all[1]) * (all[2] - all[0]) + (left - all[0]));
                }
              }
              return cells;
            }};
  }

  // An infinite layer is one patch, unless its chunks lie so far apart that it would be nearly all empty.
  std::vector<Patch> patches_of(const Json& layer) const {
    if (!infinite_) return {patch_of(layer, {&layer})};
    constexpr double region = 1024;  // Cells.
    std::map<std::pair<double, double>, std::vector<const Json*>> regions;
    std::vector<const Json*> all;
    Point lower(max_gid), upper(-max_gid);
    for (const Json& chunk : list(layer, "chunks")) {
      const Point place = glm::floor(pair_of(chunk, "x", "y") / region);
      lower = glm::min(lower, place);
      upper = glm::max(upper, place + 1.0);
      regions[{place.y, place.x}].push_back(&chunk);
      all.push_back(&chunk);
    }
    if (all.empty()) return {};
    if ((upper.x - lower.x) * (upper.y - lower.y) <= 2 * static_cast<double>(regions.size()))
      return {patch_of(layer, all)};
    std::vector<Patch> patches;
    patches.reserve(regions.size());
    for (const auto& [place, chunks] : regions) patches.push_back(patch_of(layer, chunks));
    return patches;
  }

  Layer read_layer(const Json& json, Point origin) {
    Layer layer{.traits = traits_of(json, id_prefix_),
                .origin = origin + pair_of(json, "offsetx", "offsety"),
                .has_parallax = pair_of(json, "parallaxx", "parallaxy", {1, 1}) != Point{1, 1},
                .cell_size = cell_};
    sources_.spend_bytes(sizeof layer + weight_of(layer.traits));
    const std::string type = text(json, "type");
    if (type == "tilelayer") {
      layer.patches = patches_of(json);
      layer.stamp = [self = shared_from_this()](std::uint32_t gid) { return self->stamp_of(gid); };
    } else if (type == "objectgroup") {
      layer.type = Layer::Type::things;
      for (const Json& object : list(json, "objects")) {
        layer.things.push_back(
            within("object " + text(object, "id"), [&] { return read_thing(object, layer.origin); }));
      }
    } else if (type == "group") {
      layer.type = Layer::Type::group;
      layer.layers = read_layers(json, layer.origin);
    } else if (type == "imagelayer") {
      layer.type = Layer::Type::image;
    } else {
      throw Fault("its type is " + quote(type) + ", not tilelayer, objectgroup, imagelayer or group");
    }
    return layer;
  }

  std::vector<Layer> read_layers(const Json& owner, Point origin) {
    std::vector<Layer> layers;
    for (const Json& json : list(owner, "layers")) {
      layers.push_back(within("layer " + quote(text(json, "name")), [&] { return read_layer(json, origin); }));
    }
    return layers;
  }

  Sources& sources_;
  fs::path file_;
  std::string id_prefix_;
  Point cell_{1, 1};
  bool infinite_ = false;
  Tilesets tilesets_;
  std::map<fs::path, std::shared_ptr<const Tileset>> tileset_files_;
};

}  // namespace

Level read_tiled_map(Sources& sources, const fs::path& file, Point origin, const std::string& id_prefix) {
  return std::make_shared<MapReader>(sources, file, id_prefix)->read(origin);
}

}  // namespace ledge::importer
