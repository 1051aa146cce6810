#include "draft.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <glm/common.hpp>

namespace ledge::importer {
namespace {

// Levels of a scene file's nesting that are left for a value among the properties of a kind of tile.
constexpr std::size_t property_depth = limits::scene_nesting - 8;

Json resolved(const Draft& draft, const Json& value, std::size_t depth) {
  if (!value.is_structured()) return value;
  if (value.size() == 1 && value.contains(reference_key)) {
    const Thing* thing = draft.find(value, "");
    return thing != nullptr ? Json(draft.thing_names.at(thing)) : value[reference_key];
  }
  if (value.size() == 1 && value.contains(point_key)) return resolved(draft, value[point_key], depth);
  if (depth == 0) return dump(value);
  Json copy = value;
  for (Json& item : copy) item = resolved(draft, item, depth - 1);
  return copy;
}

// Notes what some properties link to as a path to follow, or as the other mouth of a portal.
void find_guides(Draft& draft, const Json& properties, const std::string& id_prefix) {
  for (const auto& [name, value] : properties.items()) {
    const std::string key = lower_case(name);
    const Thing* linked = draft.find(value, id_prefix);
    if (linked == nullptr) {
      if (value.is_object()) find_guides(draft, value, id_prefix);
    } else if (key.ends_with("path") ? !linked->outline.points.empty() : key == "portal" && !value.is_number()) {
      draft.guides[linked] = key == "portal" ? "portal mouth" : "path";
    }
  }
}

void find_guides(Draft& draft, const std::vector<Layer>& layers, const std::string& id_prefix) {
  for (const Layer& layer : layers) {
    find_guides(draft, layer.traits.properties, id_prefix);
    find_guides(draft, layer.layers, id_prefix);
    for (const Thing& thing : layer.things) find_guides(draft, thing.traits.properties, id_prefix);
  }
}

void take_in(const std::vector<Layer>& layers, Point& lower, Point& upper) {
  for (const Layer& layer : layers) {
    take_in(layer.layers, lower, upper);
    for (const Patch& patch : layer.patches) {
      const Point corner = layer.origin + layer.cell_size * Point{patch.column, patch.row};
      lower = glm::min(lower, corner);
      upper = glm::max(upper, corner + layer.cell_size * Point{patch.columns, patch.rows});
    }
  }
}

// All the levels, or as much of them as is within a screenful of the player.
Json view_of(const Drawing& drawing, const std::optional<Point>& player) {
  const Level& first = drawing.levels.front();
  Point lower = first.origin, upper = first.origin;
  for (const Level& level : drawing.levels) {
    lower = glm::min(lower, level.origin);
    upper = glm::max(upper, level.origin + level.size);
    take_in(level.layers, lower, upper);
  }
  const Point margin(std::max(first.cell_height, 1.0)), reach = margin * Point{30, 17};
  if (player) {
    lower = glm::max(glm::min(lower, *player), *player - reach);
    upper = glm::min(glm::max(upper, *player), *player + reach);
  }
  return {rounded(lower - margin), rounded(upper + margin)};
}

}  // namespace

Json rounded(double length) {
  constexpr double steps = 1000, exact = 1e15;
  const double value = std::round(length * steps) / steps;
  return value == std::floor(value) && std::abs(value) < exact ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

Json rounded(Point point) { return {rounded(point.x), rounded(point.y)}; }
Json ladder_top_keys() { return {{"one_way", {0, -1}}, {"mask", climber_category}}; }

std::string Namer::take(const std::string& wanted) {
  const std::string valid = Json::parse(dump(wanted));  // As it will be written, if it is not UTF-8.
  std::string name = valid;
  while (!taken_.insert(name).second) name = valid + "#" + std::to_string(++copies_[valid] + 1);
  return name;
}

Draft::Draft(Sources& files, const Drawing& drawing, const ImportOptions& options, ImportReport& out)
    : sources(files), report(out), rules(options.kinds, warnings) {
  const Level& first = drawing.levels.front();
  head = {{"world", rules.read_world(first.traits, options.units_per_meter.value_or(first.cell_height),
                                     options.units_per_meter.has_value())}};
  units_per_meter = head["world"]["units_per_meter"];
  if (options.player) write_player(*this, *options.player, {&first, "--player"});
  for (const Level& level : drawing.levels) name_things(level.layers);
  for (const Level& level : drawing.levels) find_guides(*this, level.layers, level.id_prefix);

  const bool several = drawing.levels.size() > 1;
  for (const Level& level : drawing.levels) {
    const std::string name = body_names.take(level.traits.name);
    Json properties = properties_of(level.traits);
    if (&level == &first) head["properties"] = properties;
    properties["@size"] = rounded(level.size);
    add_body({{"name", name}, {"type", "static"}, {"position", rounded(level.origin)}, {"properties", properties}},
             "level " + quote(name));
    write_layers(level.layers, {&level, several ? "Level " + quote(name) + ", layer " : "Layer ",
                                several ? name + "/" : "", rules.outermost()});
  }
  report.layers.insert(report.layers.end(), drawing.left_out.begin(), drawing.left_out.end());
  head["view"] = view_of(drawing, player);
  rules.finish();
  if (solids > 0) return;
  if (candidates.empty()) throw Fault("there is nothing in it that could be solid: draw some tiles or shapes");
  throw Fault("nothing in it is solid. Give its tiles collision shapes, or say what a layer is, as in --kind " +
              quote(candidates.front() + "=solid") + ". Its layers are " + quote_all(candidates));
}

void Draft::name_things(const std::vector<Layer>& layers) {
  for (const Layer& layer : layers) {
    name_things(layer.layers);
    for (const Thing& thing : layer.things) {
      const Traits& traits = thing.traits;
      thing_names[&thing] = body_names.take(!traits.name.empty()      ? traits.name
                                            : !traits.classes.empty() ? traits.classes.front()
                                                                      : "object");
      shape_names.take(thing_names[&thing]);  // For its first shape.
      if (!thing.id.empty()) things_by_id.emplace(thing.id, &thing);
      if (!traits.name.empty()) things_by_name.emplace(traits.name, &thing);
    }
  }
}

void Draft::write_layers(const std::vector<Layer>& layers, const Scope& outer) {
  for (const Layer& layer : layers) {
    Scope scope = outer;
    scope.place += quote(layer.traits.name);
    const bool is_group = layer.type == Layer::Type::group;
    // What scrolls at another speed is scenery, unless it is said not to be.
    if (layer.has_parallax) scope.meaning.presence = Meaning::Presence::never;
    scope.meaning = rules.refine(scope.meaning, layer.traits, is_group ? Holder::group : Holder::layer, scope.place);
    scope.has_parallax =
        (outer.has_parallax || layer.has_parallax) && scope.meaning.presence == Meaning::Presence::never;
    Json body{{"name", body_names.take(outer.path + (layer.traits.name.empty() ? "layer" : layer.traits.name))},
              {"type", "static"},
              {"position", rounded(layer.origin)},
              {"properties", properties_of(layer.traits)}};
    body["properties"]["@level"] = scope.level->traits.name;
    if (layer.type != Layer::Type::grid) add_body(body, scope.place);
    if (is_group) {
      scope.place += " / ";
      write_layers(layer.layers, scope);
      continue;
    }
    const std::string made = within(scope.place, [&] {
      if (layer.type == Layer::Type::image) return std::string("left out, as it is an image");
      return layer.type == Layer::Type::grid ? write_grid(*this, layer, scope, body)
                                             : write_things(*this, layer, scope);
    });
    report.layers.push_back(scope.place + ": " + made);
    sources.spend_bytes(report.layers.back().size() + weight_of(scope.meaning.said));
  }
}

void Draft::add_body(const Json& body, const std::string& place, const std::string& rest) {
  // The name comes first, for those who read the file.
  Json others = body;
  others.erase("name");
  const std::string members = dump(others);
  const std::size_t had = bodies.size();
  bodies += std::string(places.empty() ? "" : ",") + "\n    {\"name\":" + dump(body["name"]) + ",";
  bodies.append(members, 1, members.size() - 2).append(rest).append("}");
  sources.spend_bytes(bodies.size() - had);
  places.push_back(place);
}

const Thing* Draft::find(const Json& reference, const std::string& id_prefix) const {
  const auto look_up = [](const auto& things, const Json& key) {
    const auto found = key.is_string() ? things.find(key.template get<std::string>()) : things.end();
    return found == things.end() ? nullptr : found->second;
  };
  if (reference.contains(reference_key)) return look_up(things_by_id, reference[reference_key]);
  if (reference.is_number_unsigned()) return look_up(things_by_id, id_prefix + reference.dump());
  return look_up(things_by_name, reference);
}

Json Draft::properties_of(const Traits& traits) const {
  Json properties = Json::object();
  for (const auto& [name, value] : traits.properties.items()) properties[name] = resolved(*this, value, property_depth);
  if (!traits.name.empty()) properties["@name"] = traits.name;
  if (!traits.classes.empty()) properties["@class"] = traits.classes.front();
  if (traits.classes.size() > 1) properties["@tags"] = std::vector(traits.classes.begin() + 1, traits.classes.end());
  return properties;
}

std::string Draft::text(const Json& portals) const {
  std::string scene = "{\n  \"version\": 1,\n";
  for (const auto& [key, value] : head.items()) scene += "  " + dump(key) + ": " + dump(value) + ",\n";
  if (!portals.empty()) scene += "  \"portals\": " + dump(portals) + ",\n";
  return scene.append("  \"bodies\": [").append(bodies).append("\n  ]\n}\n");
}

std::string Draft::blame(const std::string& fault) const {
  constexpr std::string_view start = "bodies[";
  if (!fault.starts_with(start)) return fault;
  std::size_t body = 0;
  const char* end = std::from_chars(fault.data() + start.size(), fault.data() + fault.size(), body).ptr;
  const std::string_view rest = std::string_view(end).substr(1);
  return places.at(body) + (rest.starts_with('.') ? ": " + std::string(rest.substr(1)) : std::string(rest));
}

}  // namespace ledge::importer
