// Writes a layer of tiles or IntGrid values as tile maps.
#include <algorithm>
#include <unordered_map>

#include "draft.hpp"

namespace ledge::importer {
namespace {

using Presence = Meaning::Presence;

// The character for the nth entry of a map's "kinds": printable ASCII that needs no escape, then UTF-8 of three bytes.
std::string symbol_for(std::size_t number) {
  constexpr std::string_view plain =
      "#abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-*=~^%&@$!?<>()[]{}|/:;_";
  constexpr std::size_t first_wide = 0x3400, end_wide = 0xd7a4;  // Ideographs and syllables, up to the surrogates.
  if (number < plain.size()) return {plain[number]};
  const std::size_t code = first_wide + number - plain.size();
  if (code >= end_wide)
    throw Fault("it has more than " + std::to_string(number) + " different tiles: split it into several layers");
  return {static_cast<char>(0xe0U | code >> 12U), static_cast<char>(0x80U | (code >> 6U & 0x3fU)),
          static_cast<char>(0x80U | (code & 0x3fU))};
}

// The kinds of one tile map. A tile whose collision shapes differ in their settings is in several.
struct Plane {
  struct Entry {
    std::string symbol;
    Json kind;
    std::string name;  // For its shape.
  };

  std::size_t add(const Json& kind, const std::string& name) {
    const auto [known, is_new] = numbers.try_emplace(dump(kind), entries.size());
    if (is_new) entries.push_back({symbol_for(entries.size()), kind, name});
    return known->second;
  }

  std::size_t add_flipped(const Json& kind, const std::string& name, unsigned flips) {
    const std::size_t original = add(kind, name);
    if (flips == 0 || !kind.contains("outlines")) return original;
    Json likeness{{"like", entries[original].symbol}};
    for (const auto& [key, bit] :
         {std::pair{"flip_x", Tile::flip_x}, {"flip_y", Tile::flip_y}, {"transpose", Tile::transpose}}) {
      if ((flips & bit) != 0) likeness[key] = true;
    }
    return add(likeness, "");
  }

  std::vector<Entry> entries;
  std::map<std::string, std::size_t> numbers;  // By the text of a kind.
};

// What one value of the layer has become.
struct Use {
  Stamp stamp;
  std::size_t count = 0;
  std::vector<std::size_t> entries{};  // By plane.
  bool is_ladder = false;
  bool is_solid = false;
};

class GridWriter {
 public:
  GridWriter(Draft& draft, const Layer& layer, const Scope& scope) : draft_(draft), layer_(layer), scope_(scope) {}

  // The members of its body that hold its tile maps, as text.
  std::string write() {
    std::vector<std::vector<std::uint32_t>> patches;
    for (const Patch& patch : layer_.patches) index(patches.emplace_back(patch.unpack()));
    has_collision_ = std::ranges::any_of(uses_, [](const Use& use) { return !use.stamp.collision.empty(); });
    for (std::size_t i = 1; i < uses_.size(); ++i) resolve(uses_[i]);

    for (std::size_t i = 0; i < patches.size(); ++i) {
      const std::vector<std::uint32_t>& cells = patches[i];
      for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
        std::vector<std::string> symbols;
        symbols.reserve(uses_.size());
        for (const Use& use : uses_)
          symbols.push_back(plane < use.entries.size() ? planes_[plane].entries[use.entries[plane]].symbol : ".");
        draft_.sources.spend_bytes(symbols.size() * sizeof(std::string));
        add_map(layer_.patches[i], planes_[plane],
                [&](std::size_t cell) -> const std::string& { return symbols[cells[cell]]; });
      }
      if (std::ranges::any_of(uses_, &Use::is_ladder)) add_ladder_tops(layer_.patches[i], cells);
    }
    return maps_.empty() ? "" : ",\"tile_maps\":[" + maps_ + "]";
  }

  std::string summary() const {
    std::string made;
    for (const auto& [name, count] : counts_) made += (made.empty() ? "" : ", ") + counted(count, name + " cell");
    if (left_out_ == 0) return !made.empty() ? made : has_tiles() ? "nothing" : "empty";
    const std::string why = scope_.has_parallax ? ", as the layer has parallax"
                            : without_shapes_   ? " without collision shapes"
                                                : ", as asked";
    return made + (made.empty() ? "" : "; ") + "left out " + counted(left_out_, "tile") + why +
           (without_shapes_ || scope_.has_parallax ? " (--kind " + quote(layer_.traits.name + "=solid") + " takes them)"
                                                   : "");
  }

  bool has_tiles() const { return uses_.size() > 1; }

 private:
  // Replaces each value by its place in `uses_`.
  void index(std::vector<std::uint32_t>& cells) {
    std::uint32_t value = 0, place = 0;
    for (std::uint32_t& cell : cells) {
      if (cell != value) {
        value = cell;
        const auto [known, is_new] = places_.try_emplace(value, static_cast<std::uint32_t>(uses_.size()));
        place = known->second;
        if (is_new) add_use(layer_.stamp(value));
      }
      ++uses_[cell = place].count;
    }
  }

  void add_use(Stamp stamp) {
    std::size_t weight =
        sizeof(Use) + weight_of(stamp.traits) + weight_of(stamp.tileset) + weight_of(scope_.meaning.said);
    for (const Figure& figure : stamp.collision) weight += weight_of(figure);
    draft_.sources.spend_bytes(weight);
    uses_.push_back({std::move(stamp)});
  }

  void resolve(Use& use) {
    const Stamp& stamp = use.stamp;
    const std::string number = std::to_string(stamp.number);
    const std::string place =
        scope_.place +
        (stamp.is_int_grid ? ", value " + number : ", tile " + number + " of " + quote(stamp.tileset.name));
    if (stamp.is_missing) {
      draft_.warnings.add(place, "the tileset has no tile " + number + ", so it is left out of " +
                                     counted(use.count, "cell") + ": draw over it");
      return;
    }
    Rules& rules = draft_.rules;
    const Meaning meaning =
        rules.refine(rules.refine(scope_.meaning, stamp.tileset, Holder::group, place), stamp.traits,
                     stamp.is_int_grid ? Holder::value : Holder::item, place, layer_.traits.name + ":" + number);
    if (meaning.keys().value("type", "static") != scope_.meaning.keys().value("type", "static") &&
        meaning.keys().contains("type")) {
      draft_.warnings.add(
          place, "a tile in a layer cannot move by itself: place it as an object, or give its layer the body's keys");
    }
    const bool filled = stamp.is_int_grid || meaning.presence == Presence::always ||
                        (meaning.presence == Presence::by_layer && !has_collision_);

    std::map<std::string, Json> kinds;  // By the text of all but their outlines.
    const auto kind_for = [&](const Meaning& own, Json properties) -> Json& {
      Json kind = shape_keys(own.keys());
      if (kind_name(kind) == "sensor" && !kind.contains("per_cell")) kind["per_cell"] = true;
      if (stamp.is_int_grid) properties["@value"] = stamp.number;
      if (!properties.empty()) kind["properties"] = std::move(properties);
      return kinds.try_emplace(dump(kind), kind).first->second;
    };
    if (stamp.collision.empty() && filled && meaning.presence != Presence::never)
      kind_for(meaning, draft_.properties_of(stamp.traits));
    for (const Figure& figure : stamp.collision) {
      const Meaning own = rules.refine(meaning, figure.traits, Holder::item, place);
      const Json geometry = own.presence == Presence::never ? Json() : draft_.geometry_of(figure, place);
      if (geometry.is_null()) continue;
      Json properties = draft_.properties_of(stamp.traits);
      properties.update(draft_.properties_of(figure.traits));
      draft_.sources.spend_bytes(weight_of(properties));
      kind_for(own, std::move(properties))["outlines"].push_back(geometry);
    }
    if (kinds.empty()) {
      left_out_ += use.count;
      without_shapes_ = without_shapes_ || meaning.presence != Presence::never;
    }
    for (auto& [text, kind] : kinds) add_kind(use, std::move(kind));
  }

  void add_kind(Use& use, Json kind) {
    const Json full =
        Json::array({Json{{"box", rounded(layer_.cell_size)}, {"center", rounded(0.5 * layer_.cell_size)}}});
    if (member(kind, "outlines") == full) kind.erase("outlines");
    const Traits& traits = use.stamp.traits;
    const std::string& name = !traits.name.empty()      ? traits.name
                              : !traits.classes.empty() ? traits.classes.front()
                                                        : layer_.traits.name;
    if (use.entries.size() == planes_.size()) planes_.emplace_back();
    use.entries.push_back(
        planes_[use.entries.size()].add_flipped(kind, name.empty() ? "tiles" : name, use.stamp.flips));
    use.is_ladder = use.is_ladder || is_ladder(kind);
    use.is_solid = use.is_solid || !is_sensor(kind);
    counts_[kind_name(kind)] += use.count;
    draft_.solids += is_sensor(kind) ? 0 : 1;
  }

  void add_ladder_tops(const Patch& patch, const std::vector<std::uint32_t>& cells) {
    Plane tops;
    Json kind = ladder_top_keys();
    const Point size = layer_.cell_size * Point{1, ladder_top_depth};
    kind["outlines"] = Json::array({Json{{"box", rounded(size)}, {"center", rounded(0.5 * size)}}});
    const std::string top = tops.entries[tops.add(kind, "ladder top")].symbol, empty = ".";
    const auto is_floor = [&](std::size_t cell) {
      return uses_[cells[cell]].is_solid && !uses_[cells[cell - patch.columns]].is_solid;
    };
    // Where a ladder ends, and where it rises through a hole in a floor. In the top row it may go on in another level.
    add_map(patch, tops, [&](std::size_t cell) -> const std::string& {
      if (cell < patch.columns || !uses_[cells[cell]].is_ladder) return empty;
      const Use& above = uses_[cells[cell - patch.columns]];
      const std::size_t column = cell % patch.columns;
      const bool in_hole = column > 0 && column + 1 < patch.columns && is_floor(cell - 1) && is_floor(cell + 1);
      return !above.is_solid && (!above.is_ladder || in_hole) ? top : empty;
    });
  }

  template <class SymbolAt>
  void add_map(const Patch& patch, const Plane& plane, const SymbolAt& symbol_at) {
    if (patch.columns * patch.rows == 0) return;
    const Point origin = layer_.cell_size * Point{patch.column, patch.row};
    maps_ += std::string(maps_.empty() ? "" : ",") + "{\"size\":" + dump(rounded(layer_.cell_size)) +
             ",\"origin\":" + dump(rounded(origin)) + ",\"y_down\":true,\"kinds\":{";
    for (const Plane::Entry& entry : plane.entries) {
      Json kind = entry.kind;
      if (!entry.name.empty()) kind["name"] = draft_.shape_names.take(entry.name);
      maps_ += (&entry == plane.entries.data() ? "\n      \"" : ",\n      \"") + entry.symbol + "\":" + dump(kind);
    }
    maps_ += "},\"rows\":[";
    for (std::size_t row = 0; row < patch.rows && maps_.size() <= limits::scene_bytes; ++row) {
      maps_ += row == 0 ? "\n      \"" : ",\n      \"";
      const std::string* before = nullptr;
      for (std::size_t cell = row * patch.columns; cell < (row + 1) * patch.columns; ++cell) {
        const std::string& symbol = symbol_at(cell);
        for (const char byte : symbol) maps_.push_back(byte);
        if (&symbol != before && symbol[0] != '.' && (before == nullptr || symbol != *before)) ++draft_.runs;
        before = &symbol;
      }
      if (draft_.runs > limits::pieces) {
        throw Fault("its tiles pass the limit of " + counted(limits::pieces, "convex piece") +
                    ": split the map, or import one level at a time");
      }
      maps_ += '"';
    }
    maps_ += "]}";
    if (maps_.size() > limits::scene_bytes) draft_.sources.spend_bytes(maps_.size());
  }

  Draft& draft_;
  const Layer& layer_;
  const Scope& scope_;
  std::vector<Use> uses_{1};  // The first is for an empty cell.
  std::unordered_map<std::uint32_t, std::uint32_t> places_{{0, 0}};
  std::vector<Plane> planes_;
  bool has_collision_ = false;
  std::string maps_;
  std::map<std::string, std::size_t> counts_;  // Of cells, by `kind_name`.
  std::size_t left_out_ = 0;
  bool without_shapes_ = false;  // Some were left out only for that reason.
};

}  // namespace

std::string write_grid(Draft& draft, const Layer& layer, const Scope& scope, Json body) {
  GridWriter writer(draft, layer, scope);
  const std::string maps = writer.write();
  if (!maps.empty()) {
    Json keys = scope.meaning.keys();
    keys.erase("character");
    equip_body(draft, body, keys, layer.origin, layer.origin, scope);
  }
  draft.add_body(body, scope.place, maps);
  if (writer.has_tiles()) draft.candidates.push_back(layer.traits.name);
  return writer.summary();
}

}  // namespace ledge::importer
