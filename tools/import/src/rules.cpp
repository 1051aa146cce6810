#include "rules.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace ledge::importer {
namespace {

using Names = std::span<const std::string_view>;
using Presence = Meaning::Presence;
using namespace std::string_view_literals;

// Keys that say that a thing is physical, and those that only describe one that is.
constexpr std::array physical_shape_keys{
    "density"sv, "friction"sv,     "restitution"sv, "surface_speed"sv, "rolling_resistance"sv,
    "sensor"sv,  "sees_sensors"sv, "one_way"sv,     "area"sv,          "surface"sv};
constexpr std::array other_shape_keys{"category"sv,  "mask"sv,  "group"sv,   "reports"sv,
                                      "user_data"sv, "color"sv, "per_cell"sv};
constexpr std::array physical_body_keys{"type"sv, "platform"sv, "character"sv};
constexpr std::array other_body_keys{
    "velocity"sv,  "angular_velocity"sv, "linear_damping"sv, "angular_damping"sv, "gravity_scale"sv,
    "fixed_x"sv,   "fixed_y"sv,          "fixed_rotation"sv, "bullet"sv,          "awake"sv,
    "can_sleep"sv, "enabled"sv,          "mass"sv,           "user_data"sv};
constexpr std::array own_keys{"player"sv, "goal"sv, "portal"sv, "solid"sv};
// Keys whose value is an object that a designer may also give member by member.
constexpr std::array families{"platform"sv, "character"sv, "area"sv, "surface"sv, "portal"sv};
constexpr std::array world_keys{"units_per_meter"sv, "gravity"sv,  "time_step"sv,
                                "sleep"sv,           "substeps"sv, "bounce_speed"sv};

bool has(Names names, std::string_view name) { return std::ranges::find(names, name) != names.end(); }

bool is_known(std::string_view key) {
  return has(physical_shape_keys, key) || has(other_shape_keys, key) || has(physical_body_keys, key) ||
         has(other_body_keys, key) || has(own_keys, key);
}

Json picked(const Json& keys, Names first, Names second) {
  Json chosen = Json::object();
  for (const auto& [key, value] : keys.items()) {
    if (has(first, key) || has(second, key)) chosen[key] = value;
  }
  return chosen;
}

const Json& presets() {
  // Water is twice as dense as a body is by default, which floats half out of it.
  static const Json all = Json::parse(R"({
    "solid": {"solid": true}, "none": {"solid": false}, "one_way": {"one_way": true}, "sensor": {"sensor": true},
    "ladder": {"sensor": true, "surface": {"ladder": true}}, "water": {"area": {"density": 2}},
    "dynamic": {"type": "dynamic"}, "player": {"player": true}})");
  return all;
}

// "OneWay", "one-way" and "One way" all give "one_way".
std::string snake_case(std::string_view name) {
  const auto is_lower = [](char c) { return (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) > 127; };
  const auto is_upper = [](char c) { return c >= 'A' && c <= 'Z'; };
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  std::string snake;
  char before = ' ';
  for (const char c : name) {
    const bool starts_word = is_digit(c) ? !is_digit(before) : !is_upper(before) && (is_upper(c) || !is_lower(before));
    before = c;
    if (!is_lower(c) && !is_upper(c) && !is_digit(c)) continue;
    if (starts_word && !snake.empty()) snake += '_';
    snake += c;
  }
  return lower_case(snake);
}

// The keys that a name stands for, or null. One word is enough in the name of an IntGrid value, as in "deep_water".
// Any other name must say nothing more, so that "Water monster" and "Player death zone" are neither.
Json meaning_of_name(std::string_view name, Holder holder) {
  std::vector<std::string> words;
  const std::string snake = snake_case(name) + "_";
  for (std::size_t from = 0, to = 0; (to = snake.find('_', from)) != std::string::npos; from = to + 1) {
    std::string word = snake.substr(from, to - from);
    if (word.ends_with('s')) word.pop_back();
    if (word == "way" && !words.empty() && words.back() == "one") {
      words.back() = "oneway";
    } else if (word.find_first_not_of("0123456789") != std::string::npos) {
      words.push_back(std::move(word));
    }
  }
  constexpr std::array fillers{"layer"sv, "tile"sv,  "object"sv, "zone"sv,  "area"sv,
                               "start"sv, "spawn"sv, "point"sv,  "moving"sv};
  std::erase_if(words, [&](const std::string& word) { return has(fillers, word); });
  const auto says = [&](std::string_view word) {
    return std::ranges::count(words, word) > 0 &&
           (holder == Holder::value ? std::ranges::count(words, "no") == 0 : words.size() == 1);
  };
  if (std::ranges::count(words, "oneway") > 0) std::erase(words, "platform");
  if (says("ladder")) return presets()["ladder"];
  if (says("oneway")) return presets()["one_way"];
  if (says("water")) return presets()["water"];
  if (holder == Holder::value) return {};
  if (says("solid") || says("collision") || says("collider")) return presets()["solid"];
  if (holder != Holder::item) return {};
  if (says("platform")) return {{"platform", Json::object()}};
  if (says("goal")) return {{"goal", true}, {"sensor", true}};
  return says("player") ? presets()["player"] : Json();
}

// Text that spells a number, a flag, a list or an object is one, since that is how people type them.
Json spelt_out(const Json& value) {
  if (!value.is_string()) return value;
  const auto& text = value.get_ref<const std::string&>();
  constexpr std::size_t with_alpha = 9, deepest = 4;
  if (text.size() == with_alpha && text[0] == '#') return "#" + text.substr(3);
  const std::string lower = lower_case(text);
  const Json parsed = Json::parse(lower == "true" || lower == "false" ? lower : text, nullptr, false);
  return parsed.is_discarded() || !nests_within(parsed, deepest) ? value : parsed;
}

// As the scene file has it: points, names of choices in lower case, and no nulls.
Json scene_value(const std::string& key, const Json& given) {
  Json value = spelt_out(given);
  if (key == "path" || key == "to") return value;
  if (value.is_string() && key != "color") return snake_case(value.get<std::string>());
  if (!value.is_object() || value.contains(reference_key)) return value;
  if (value.contains(point_key)) return value[point_key];
  if (value.size() <= 2 && !value.empty() && value.count("x") + value.count("y") == value.size()) {
    return {value.value("x", Json(0)), value.value("y", Json(0))};
  }
  Json members = Json::object();
  for (const auto& [name, inner] : value.items()) {
    if (!inner.is_null()) members[snake_case(name)] = scene_value(snake_case(name), inner);
  }
  return members;
}

// The keys that one property sets by its name alone, or null.
Json keys_of_property(const std::string& key, const Json& given) {
  if (key == "portal") {
    const bool members = given.is_object() && !given.contains(reference_key);
    return {{key, members ? scene_value(key, given) : Json{{"to", given}}}};
  }
  const Json value = scene_value(key, given);
  if (key == "ladder" || key == "water") return value == true ? presets()[key] : Json();
  if (key == "collides") return {{"solid", value}};
  if (key == "oneway") return {{"one_way", value}};
  if (key == "body_type") return {{"type", value}};
  if (has(families, key) && value.is_boolean()) return value == true ? Json{{key, Json::object()}} : Json();
  if (is_known(key)) return {{key, value}};
  for (const std::string_view family : families) {
    if (key.size() <= family.size() || !key.starts_with(family) || key[family.size()] != '_') continue;
    const std::string inner = key.substr(family.size() + 1);
    return {{family, {{inner, scene_value(inner, given)}}}};
  }
  return {};
}

// A scene that has some keys, and is otherwise sound.
Json trial_scene(const Json& keys, double units_per_meter) {
  Json shape = shape_keys(keys), body = body_keys(keys);
  shape.erase("per_cell");
  shape["circle"] = units_per_meter;
  body["shapes"] = Json::array({shape});
  if (body.contains("platform")) {
    body["type"] = "kinematic";
    Json& platform = body["platform"];
    platform["path"] = {{0, 0}, {units_per_meter, 0}};
    if (member(platform, "driven") == true) platform.erase("path");
  }
  Json scene{{"version", 1}, {"world", {{"units_per_meter", units_per_meter}}}, {"bodies", Json::array({body})}};
  if (keys.contains("world")) scene["world"].update(keys["world"]);
  if (keys.contains("portal")) {
    Json portal{
        {"width", units_per_meter}, {"a", {{"position", {0, 0}}}}, {"b", {{"position", {100 * units_per_meter, 0}}}}};
    portal.update(keys["portal"]);
    portal.erase("to");
    portal.erase("facing");
    scene["portals"] = Json::array({portal});
  }
  return scene;
}

// As an editor writes a field that has been left blank.
bool is_unset(const Json& value) {
  return value.is_string() ? value.get_ref<const std::string&>().empty() : !value.is_object() && value.empty();
}

// Whether the keys give a part a shape.
bool is_physical(const Json& keys) {
  const Json physical = picked(keys, physical_shape_keys, physical_body_keys);
  // An editor may write every flag of a class, set or not.
  return keys.value("player", false) || keys.value("goal", false) ||
         std::any_of(physical.begin(), physical.end(), [](const Json& value) { return value != false; });
}

}  // namespace

Json Meaning::keys() const {
  Json all = by_option ? said : preset;
  all.update(by_option ? preset : said, /*merge_objects=*/true);
  return all;
}

Json shape_keys(const Json& keys) {
  Json shape = picked(keys, physical_shape_keys, other_shape_keys);
  if (!shape.contains("one_way")) return shape;
  // A scene's own default is +y, which is down here.
  Json& one_way = shape["one_way"];
  if (one_way == true) one_way = {0, -1};
  if (one_way.is_object() && !one_way.contains("direction")) one_way["direction"] = {0, -1};
  if (one_way == false) shape.erase("one_way");
  return shape;
}

Json body_keys(const Json& keys) { return picked(keys, physical_body_keys, other_body_keys); }
bool is_sensor(const Json& shape) { return shape.value("sensor", false) || member(shape, "area").is_object(); }
bool is_ladder(const Json& shape) {
  return member(shape, "surface").is_object() && shape["surface"].value("ladder", false);
}

std::string kind_name(const Json& shape) {
  if (is_ladder(shape)) return "ladder";
  if (member(shape, "area").is_object()) return shape["area"].contains("density") ? "water" : "area";
  return is_sensor(shape) ? "sensor" : shape.contains("one_way") ? "one-way" : "solid";
}

void Warnings::add(const std::string& place, const std::string& what) {
  constexpr std::size_t most = 40;
  if (lines_->size() > most || !seen_.insert(what).second) return;
  lines_->push_back(lines_->size() < most ? place + ": " + what : "There are more warnings than these");
}

Rules::Rules(const std::vector<KindRule>& options, Warnings& warnings) : warnings_(&warnings) {
  for (const KindRule& rule : options) {
    Json keys = rule.kind.starts_with('{') ? spelt_out(rule.kind) : presets().value(snake_case(rule.kind), Json());
    if (!keys.is_object()) {
      throw Fault(
          "--kind " + quote(rule.name) + ": " + quote(rule.kind) +
          " is not solid, one_way, ladder, water, sensor, dynamic, player, none or a JSON object of scene keys");
    }
    for (const auto& [key, value] : keys.items()) {
      const std::string fault =
          is_known(key) ? fault_of({{key, value}}) : quote(key) + " is not a key of a shape or body";
      if (!fault.empty()) throw Fault("--kind " + quote(rule.name) + ": " + fault);
    }
    options_[lower_case(rule.name)] = {rule.name, std::move(keys)};
  }
}

// The scene's reader is the one judge of its keys.
std::string Rules::fault_of(const Json& keys) {
  const auto [known, is_new] = faults_.try_emplace(dump(keys));
  if (!is_new) return known->second;
  for (const char* key : {"player", "goal", "solid", "per_cell"}) {
    if (keys.contains(key) && !keys[key].is_boolean())
      return known->second = std::string(key) + ": expected true or false";
  }
  for (const std::string_view family : families) {
    if (keys.contains(family) && !keys[std::string(family)].is_object())
      return known->second = std::string(family) + ": expected an object";
  }
  std::string fault = Scene().parse(dump(trial_scene(keys, units_per_meter_))).error;
  for (const std::string_view path : {"bodies[0]", "portals[0]", "world", ".shapes[0]", ".", ": "}) {
    if (fault.starts_with(path)) fault.erase(0, path.size());
  }
  return known->second = fault;
}

Json Rules::read_world(const Traits& level, double units_per_meter, bool units_are_fixed) {
  Json world{{"units_per_meter", units_per_meter}};
  for (const auto& [name, given] : level.properties.items()) {
    const std::string key = snake_case(name);
    if (!has(world_keys, key) || given.is_null() || (units_are_fixed && key == "units_per_meter")) continue;
    Json value = scene_value(key, given);
    if (key == "gravity" && value.is_number()) value = {0, value};
    if (const std::string fault = fault_of({{"world", {{key, value}}}}); !fault.empty()) {
      warnings_->add("Level " + quote(level.name), "the property " + quote(name) + " is left to the game: " + fault);
    } else {
      world[key] = value;
    }
  }
  units_per_meter_ = world["units_per_meter"];
  if (!world.contains("gravity")) world["gravity"] = {0, -WorldDef{}.gravity.y * units_per_meter_};
  if (const std::string fault = fault_of({{"world", world}}); !fault.empty())
    throw Fault(fault + "; --units-per-meter sets it");
  return world;
}

// A property that has a scene key's name but cannot be its value, such as a "type" of "robot", is the game's own.
Json Rules::read_properties(const Json& properties, const Json& known, const std::string& place) {
  Json keys = Json::object();
  std::map<std::string, Json> wanted;
  Json present = known;
  for (const auto& [name, given] : properties.items()) {
    if (is_unset(given)) continue;
    const Json& own = wanted[name] = keys_of_property(snake_case(name), given);
    if (own.is_object()) present.update(own);
  }
  if (member(present, "player") == true) present["character"] = Json::object();
  for (auto& [name, own] : wanted) {
    // Beside "platform", a plain "speed" is the platform's.
    const std::string key = snake_case(name);
    for (const std::string_view family : families) {
      if (!member(present, family).is_object() || (key == "path" && family != "platform")) continue;
      Json adopted{{family, {{key, scene_value(key, properties[name])}}}};
      if (key.empty() || key == "user_data" || key == "mask" ||
          fault_of(adopted).find(key + ": unknown key") != std::string::npos)
        continue;
      own = std::move(adopted);
      break;
    }
    if (own.is_null()) continue;
    if (const std::string fault = fault_of(own); !fault.empty()) {
      warnings_->add(place, "the property " + quote(name) + " is left to the game: " + fault);
    } else {
      keys.update(own, /*merge_objects=*/true);
    }
  }
  return keys;
}

Rules::Option* Rules::option_for(const std::string& name) {
  const auto found = options_.find(lower_case(name));
  if (name.empty() || found == options_.end()) return nullptr;
  found->second.used = true;
  return &found->second;
}

Meaning Rules::outermost() { return refine({}, {}, Holder::group, "", "*"); }

Meaning Rules::refine(Meaning outer, const Traits& traits, Holder holder, const std::string& place,
                      const std::string& alias) {
  const Option* option = option_for(alias);
  Json by_name;
  std::vector<std::string> names{traits.name};
  names.insert(names.end(), traits.classes.begin(), traits.classes.end());
  for (const std::string& name : names) {
    if (!name.empty()) names_.insert(name);
    if (const Option* found = option_for(name); option == nullptr) option = found;
    if (by_name.is_null() && holder != Holder::group) by_name = meaning_of_name(name, holder);
  }

  const Presence vague = holder == Holder::group || holder == Holder::layer ? Presence::by_layer : Presence::always;
  if (option != nullptr) {
    outer.presence = option->keys.value("solid", true) ? Presence::always : Presence::never;
    outer.preset = option->keys;
    outer.by_option = true;
  } else if (!by_name.is_null() && outer.presence != Presence::never) {
    outer.presence = std::max(outer.presence, by_name.contains("solid") ? vague : Presence::always);
    outer.preset = by_name;
    outer.by_option = false;
  }
  if (traits.properties.empty()) return outer;

  const Json said = read_properties(traits.properties, outer.keys(), place);
  outer.said.update(said, /*merge_objects=*/true);
  if (option != nullptr || (outer.by_option && outer.presence == Presence::never)) return outer;
  if (is_physical(said) || said.value("solid", false)) {
    outer.presence = std::max(outer.presence, said.value("solid", false) ? Presence::always : vague);
  } else if (said.contains("solid")) {
    outer.presence = Presence::never;
  }
  return outer;
}

void Rules::finish() const {
  for (const auto& [lower, option] : options_) {
    if (option.used) continue;
    throw Fault("--kind: nothing is named " + quote(option.name) + "; the names here are " +
                quote_all({names_.begin(), names_.end()}));
  }
}

}  // namespace ledge::importer
