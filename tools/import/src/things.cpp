// Writes objects and entities as bodies.
#include <algorithm>
#include <glm/geometric.hpp>

#include "draft.hpp"

namespace ledge::importer {
namespace {

using Presence = Meaning::Presence;

// In cells, of a player that is only a point: it fits through a gap of one cell.
constexpr Point default_player_size{0.6, 0.9};
// Of its height. The frame of a sprite has room for arms and a sword.
constexpr double widest_player = 0.6;

// The points that a platform at `position` goes through, for a "path" that a designer has given.
std::vector<Point> path_of(const Draft& draft, const Json& path, Point position, Point anchor, const Scope& scope,
                           Json& platform) {
  const std::string& prefix = scope.level->id_prefix;
  std::vector<Point> points;
  const Thing* line = draft.find(path, prefix);
  if (line != nullptr && !line->outline.points.empty()) {
    const Affine place = Affine::turn({0, 0}, line->angle);
    for (const Point point : line->outline.points)
      points.push_back(position + place * (point - line->outline.points.front()));
    if (line->outline.form == Figure::Form::polygon && !platform.contains("mode")) platform["mode"] = "loop";
    return points;
  }
  points.push_back(position);
  for (const Json& stop : path.is_array() ? path : Json::array({path})) {
    const Json& pair = stop.contains(point_key) ? stop[point_key] : stop;
    if (const Thing* thing = draft.find(stop, prefix)) {
      points.push_back(thing->center);
    } else if (pair.is_array() && pair.size() == 2) {
      const Point point{as_number(pair[0], "path"), as_number(pair[1], "path")};
      points.push_back(&pair != &stop ? point - anchor + position : scope.level->origin + point);
    } else if (stop.contains(reference_key)) {
      throw Fault("its path links to an object that is gone, or is in another level: link it again");
    } else {
      throw Fault("its path has " + quote(dump(stop)) +
                  ", which is not a point or an object of this level: link it to a polyline");
    }
  }
  points.erase(std::unique(points.begin(), points.end()), points.end());
  return points;
}

void make_character(Json& body) {
  body["type"] = "dynamic";
  if (!body.contains("character")) body["character"] = Json::object();
  if (!body.contains("shapes")) return;
  for (Json& shape : body["shapes"]) {
    if (!shape.contains("category")) shape["category"] = Filter{}.category | climber_category;
  }
}

Figure player_box(Point size, Point center) { return {Figure::Form::box, Affine::box(center - 0.5 * size, size)}; }

class ThingWriter {
 public:
  ThingWriter(Draft& draft, const Layer& layer, const Thing& thing, const Scope& scope)
      : draft_(draft),
        thing_(thing),
        scope_(scope),
        name_(draft.thing_names.at(&thing)),
        place_(scope.place + ", " + quote(name_)) {
    meaning_ = draft.rules.refine(draft.rules.refine(scope.meaning, thing.tileset, Holder::group, place_), thing.traits,
                                  Holder::item, place_);
    keys_ = meaning_.presence == Presence::never ? Json::object() : meaning_.keys();
    body_ = {{"name", name_},
             {"type", "static"},
             {"position", rounded(thing.center)},
             {"properties", draft.properties_of(thing.traits)}};
    body_["properties"].update(
        {{"@layer", layer.traits.name}, {"@level", scope.level->traits.name}, {"@size", rounded(thing.size)}});
    if (!thing.id.empty()) body_["properties"]["@id"] = thing.id.substr(scope.level->id_prefix.size());
    if (!thing.text.empty()) body_["properties"]["@text"] = thing.text;
    if (!thing.outline.points.empty()) {
      const Affine place = Affine::turn(thing.center, thing.angle) * thing.outline.place;
      for (const Point point : thing.outline.points) body_["properties"]["@points"].push_back(rounded(place * point));
    }
    if (thing.angle != 0) body_["angle"] = thing.angle;
  }

  // Returns what it is, for the report.
  std::string write() {
    std::string role = within(quote(name_), [this] { return equip(); });
    draft_.add_body(body_, place_);
    return role;
  }

 private:
  std::string equip() {
    if (keys_.contains("portal")) {
      draft_.mouths.push_back({&thing_, place_, scope_.level->id_prefix, keys_["portal"]});
      return "portal mouth";
    }
    if (draft_.guides.contains(&thing_)) return draft_.guides.at(&thing_);
    // Further players are only places to start from.
    Json& head = draft_.head;
    const bool has_player = draft_.player.has_value();
    const bool is_character = keys_.contains("character") || (keys_.value("player", false) && !has_player);
    if (meaning_.presence == Presence::never || (keys_.value("player", false) && !is_character)) return "marker";

    add_shapes(is_character);
    if (!body_.contains("shapes")) return "marker";
    equip_body(draft_, body_, keys_, thing_.center, thing_.anchor, scope_);
    if (is_character) {
      make_character(body_);
      if (!has_player && keys_.value("player", true)) {
        head["play"]["player"] = name_;
        draft_.player = thing_.center;
      }
      return "character";
    }
    if (keys_.value("goal", false) && !(head.contains("play") && head["play"].contains("goal")))
      head["play"]["goal"] = name_;
    const Json& shapes = body_["shapes"];
    const auto solid = std::find_if(shapes.begin(), shapes.end(), [](const Json& shape) { return !is_sensor(shape); });
    draft_.solids += solid != shapes.end() ? 1 : 0;
    const Json first = solid != shapes.end() ? *solid : shapes.front();
    if (is_ladder(first) && thing_.angle == 0) add_ladder_top();
    if (body_.contains("platform")) return "platform";
    return (body_["type"] == "dynamic" ? "dynamic" : kind_name(first)) + " object";
  }

  void add_shapes(bool is_character) {
    for (const Figure& figure : thing_.collision) {
      const Meaning own = draft_.rules.refine(meaning_, figure.traits, Holder::item, place_);
      if (own.presence != Presence::never) add_shape(figure, own.keys(), draft_.properties_of(figure.traits));
    }
    if (!thing_.collision.empty()) return;
    if (is_character && thing_.outline.form == Figure::Form::point) {
      const Point size = default_player_size * scope_.level->cell_height;
      add_shape(player_box(size, {0, -size.y / 2}), keys_);
    } else if (is_character && thing_.is_sprite) {
      add_shape(player_box({std::min(thing_.size.x, widest_player * thing_.size.y), thing_.size.y}, {0, 0}), keys_);
    } else if (meaning_.presence != Presence::unsaid) {
      add_shape(thing_.outline, keys_);
    } else if (!thing_.is_scenery) {
      Json keys = keys_;
      keys["sensor"] = keys.value("sensor", true);
      add_shape(thing_.outline, keys);
    }
  }

  void add_shape(const Figure& figure, const Json& keys, const Json& properties = {}) {
    Json shape = draft_.geometry_of(figure, place_);
    if (shape.is_null()) return;
    shape.update(shape_keys(keys));
    shape.erase("per_cell");
    if (!properties.empty()) shape["properties"] = properties;
    if (!body_.contains("shapes")) shape["name"] = name_;
    draft_.sources.spend_bytes(weight_of(shape));
    body_["shapes"].push_back(std::move(shape));
  }

  void add_ladder_top() {
    const Point size{thing_.size.x, std::min(ladder_top_depth * scope_.level->cell_height, thing_.size.y)};
    add_shape({Figure::Form::box, Affine::box(-0.5 * thing_.size, size)}, ladder_top_keys());
  }

  Draft& draft_;
  const Thing& thing_;
  const Scope& scope_;
  std::string name_, place_;
  Meaning meaning_;
  Json keys_, body_;
};

}  // namespace

void equip_body(Draft& draft, Json& body, const Json& keys, Point position, Point anchor, const Scope& scope) {
  body.update(body_keys(keys));
  if (!body.contains("platform")) return;
  Json& platform = body["platform"];
  if (platform.empty()) {  // It goes nowhere, so it is only a ledge.
    body.erase("platform");
    return;
  }
  body["type"] = "kinematic";
  if (!platform.contains("path")) return;
  Json path = Json::array();
  for (const Point point : path_of(draft, Json(platform["path"]), position, anchor, scope, platform))
    path.push_back(rounded(point));
  platform["path"] = std::move(path);
}

void write_player(Draft& draft, Point feet, const Scope& scope) {
  const Point size = default_player_size * scope.level->cell_height;
  Json body{{"name", draft.body_names.take("player")}, {"position", rounded(feet)}};
  body["shapes"].push_back({{"box", rounded(size)}, {"center", rounded(Point{0, -size.y / 2})}});
  make_character(body);
  draft.head["play"]["player"] = body["name"];
  draft.player = feet;
  draft.add_body(body, scope.place);
}

std::string write_things(Draft& draft, const Layer& layer, const Scope& scope) {
  std::map<std::string, std::size_t> counts;
  bool has_extent = false;
  for (const Thing& thing : layer.things) {
    draft.sources.spend_bytes(weight_of(scope.meaning.said));
    ++counts[ThingWriter(draft, layer, thing, scope).write()];
    has_extent = has_extent || thing.outline.form != Figure::Form::point;
  }
  if (has_extent) draft.candidates.push_back(layer.traits.name);
  std::string made;
  for (const auto& [role, count] : counts) {
    made += (made.empty() ? "" : ", ") + counted(count, role);
    if (role == "marker") made += scope.has_parallax ? " without shapes, as the layer has parallax" : " without shapes";
  }
  return made.empty() ? "empty" : made;
}

}  // namespace ledge::importer
