#include "writer.hpp"

#include <ledge/float_mode.hpp>
#include <map>
#include <unordered_set>
#include <utility>

#include "keys.hpp"

namespace ledge::scene {
namespace {

// The character that stands for a map's nth tile: printable ASCII, and then code points above the surrogates.
std::string symbol_of(std::size_t number) {
  constexpr std::string_view plain = "#abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
  if (number < plain.size()) return {plain[number]};
  const std::size_t code = 0x1'0000 + number;
  const auto part = [&](std::size_t lead, int shift) { return static_cast<char>(lead | (code >> shift & 0x3F)); };
  return {part(0xF0, 18), part(0x80, 12), part(0x80, 6), part(0x80, 0)};
}

// A list of the file, with an item on each line. Only the text is kept, since a world may be large.
class Lines {
 public:
  void add(const Keys& item) { text_.append(text_.empty() ? "\n    " : ",\n    ").append(item.dump()); }
  bool empty() const { return text_.empty(); }
  void append_to(std::string& file, std::string_view key) const {
    file.append(",\n  \"").append(key).append("\": [").append(text_).append("\n  ]");
  }

 private:
  std::string text_;
};

class SceneWriter {
 public:
  SceneWriter(const World& world, const Roster* roster) : world_(world), roster_(roster) {}

  std::string text(const SceneInfo& info) {
    std::string file = "{\n  \"version\": 1";
    const Keys top = top_level(info);
    for (const auto& [key, value] : top.items()) file += ",\n  \"" + key + "\": " + value.dump();

    note_bodies_in_areas();
    std::vector<BodyId> bodies;
    world_.bodies(bodies);
    for (const BodyId body : bodies) {
      if (is_written(body)) add_body(world_.body(body));
    }
    add_joints();
    add_portals();

    bodies_.append_to(file, "bodies");
    for (const auto& [lines, key] : {std::pair{&joints_, "joints"}, {&mouths_, "portals"}, {&script_, "script"}}) {
      if (!lines->empty()) lines->append_to(file, key);
    }
    return file + "\n}\n";
  }

 private:
  Keys top_level(const SceneInfo& info) {
    Keys keys = Keys::object();
    if (!info.title.empty()) keys["title"] = info.title;
    if (!info.description.empty()) keys["description"] = info.description;
    keys["world"] = settings(info.time_step);
    keys["steps"] = info.steps;
    if (info.view) keys["view"] = Keys::array({keys_of(info.view->lower), keys_of(info.view->upper)});
    for (const Label& label : info.labels)
      keys["labels"].push_back({{"text", label.text}, {"position", keys_of(label.position)}});
    if (roster_ == nullptr) return keys;
    if (characters_->contains(roster_->bodies.find(info.player))) keys["play"]["player"] = info.player;
    if (world_.contains(roster_->bodies.find(info.goal))) keys["play"]["goal"] = info.goal;
    if (portals_->contains(roster_->portals.find(info.portal_gun))) keys["play"]["portal_gun"] = info.portal_gun;
    if (const std::optional<Value> own = roster_->root.member("properties")) keys["properties"] = keys_of(*own);
    return keys;
  }

  Keys settings(float time_step) {
    const WorldDef def = world_.def();
    Keys keys{{"units_per_meter", keys_of(def.units_per_meter)},
              {"gravity", keys_of(def.gravity)},
              {"time_step", keys_of(time_step)},
              {"sleep", def.sleep},
              {"substeps", def.substeps}};
    if (def.bounce_speed) keys["bounce_speed"] = keys_of(*def.bounce_speed);
    // A world's first gravity says for good which way is down.
    if (world_.is_y_down() != (def.gravity.y > 0)) {
      script_.add({{"step", 0}, {"gravity", keys["gravity"]}});
      keys["gravity"] = keys_of(Vec2{0, world_.is_y_down() ? def.units_per_meter : -def.units_per_meter});
    }
    return keys;
  }

  // Their fields are the areas' work.
  void note_bodies_in_areas() {
    std::vector<ShapeId> sensors, visitors;
    if (areas_ != nullptr) areas_->areas(sensors);
    for (const ShapeId sensor : sensors) {
      if (!world_.shape(sensor).is_sensor()) continue;
      world_.overlap_box(world_.shape(sensor).bounds(), visitors);
      for (const ShapeId visitor : visitors) in_areas_.insert(world_.body(world_.shape(visitor).body()).source());
    }
  }

  // Portals make their own images and bodies again.
  bool is_written(BodyId body) const {
    return world_.body(body).source() == body && (portals_ == nullptr || !portals_->owns_body(body));
  }

  // Its given name, or else one that holds its index in the world.
  template <class Id>
  std::string name_of(Id id, const Register<Id> Roster::*kind, const char* word) const {
    std::string name(roster_ != nullptr ? (roster_->*kind).text(id, "name") : "");
    if (!name.empty()) return name;
    name = word + std::to_string(id.index);
    while (roster_ != nullptr && (roster_->*kind).find(name)) name += '_';
    return name;
  }
  std::string name_of(BodyId body) const { return name_of(body, &Roster::bodies, "body"); }
  std::string name_of(JointId joint) const { return name_of(joint, &Roster::joints, "joint"); }

  template <class Id>
  void copy_given(Id id, const Register<Id> Roster::*kind, Keys& keys) const {
    for (const char* key : {"name", "color", "properties"}) {
      const std::optional<Value> given = roster_ != nullptr ? (roster_->*kind).member(id, key) : std::nullopt;
      if (given) keys[key] = keys_of(*given);
    }
  }

  void add_body(ConstBody body) {
    const BodyId id = body.id();
    Keys keys{{"name", name_of(id)}}, action = Keys::object();
    copy_given(id, &Roster::bodies, keys);
    BodyDef def = body.def();
    def.awake = def.awake || !def.can_sleep || !world_.def().sleep;  // A kinematic body may be at rest all the same.
    keys.update(keys_of(def));
    if (const std::optional<Mass> mass = body.custom_mass()) keys["mass"] = keys_of(*mass);
    if (body.field() != Field{} && !in_areas_.contains(id)) keys["field"] = keys_of(body.field());
    if (body.force() != Vec2{0, 0}) action["force"] = keys_of(body.force());
    if (body.torque() != 0) action["torque"] = keys_of(body.torque());

    std::vector<ShapeId> shapes;
    std::unordered_set<TileMapId> maps;
    body.shapes(shapes);
    for (const ShapeId each : shapes) {
      const ConstShape shape = world_.shape(each);
      if (portals_ != nullptr && portals_->owns_shape(each)) continue;
      if (!shape.tile_map()) {
        keys["shapes"].push_back(shape_keys(shape, keys_of(shape.geometry())));
      } else if (maps.insert(shape.tile_map()).second) {
        keys["tile_maps"].push_back(tile_map_keys(world_.tile_map(shape.tile_map())));
      }
    }
    // A game may have changed a body so that its module leaves it alone, and would refuse to add it.
    if (platforms_ != nullptr && platforms_->contains(id) && body.type() == BodyType::kinematic)
      add_platform(id, keys, action);
    if (characters_ != nullptr && characters_->contains(id) && is_fit_to_walk(body, shapes))
      add_character(id, keys, action);
    // Adding either wakes the body.
    if (keys.contains("awake") && (keys.contains("platform") || keys.contains("character"))) action["awake"] = false;
    bodies_.add(keys);
    if (action.empty()) return;
    Keys cue{{"step", 0}, {"body", name_of(id)}};
    cue.update(action);
    script_.add(cue);
  }

  bool is_fit_to_walk(ConstBody body, std::vector<ShapeId> shapes) const {
    std::erase_if(shapes, [&](ShapeId shape) {
      return world_.shape(shape).is_sensor() || (portals_ != nullptr && portals_->owns_shape(shape));
    });
    if (body.type() != BodyType::dynamic || shapes.size() != 1) return false;
    const ShapeKind kind = world_.shape(shapes[0]).kind();
    return kind == ShapeKind::capsule || kind == ShapeKind::box || kind == ShapeKind::circle;
  }

  void add_platform(BodyId body, Keys& keys, Keys& action) const {
    keys["platform"] = keys_of(platforms_->def(body));
    if (const std::optional<Pose> target = platforms_->target(body)) action["target"] = keys_of(*target);
    if (platforms_->state(body).paused) action["paused"] = true;
  }

  void add_character(BodyId body, Keys& keys, Keys& action) const {
    keys["character"] = keys_of(characters_->def(body));
    const CharacterState state = characters_->state(body);
    const auto is_there = [&](BodyId other) { return world_.contains(other) && is_written(other); };
    if (state.input != Vec2{0, 0}) action["move"] = keys_of(state.input);
    if (state.mode_is_set) action["mode"] = keys_of(state.mode);
    if (state.mode_is_set && is_there(state.hold)) action["hold"] = name_of(state.hold);
    if (is_there(state.load) && world_.body(state.load).type() == BodyType::dynamic) {
      action["carry"] = {{"body", name_of(state.load)}, {"offset", keys_of(state.load_offset)}};
    }
  }

  // Adds all but the geometry to `keys`.
  Keys shape_keys(ConstShape shape, Keys keys) const {
    const ShapeId id = shape.id();
    copy_given(id, &Roster::shapes, keys);
    keys.update(keys_of(shape.def()));
    if (one_ways_ != nullptr && one_ways_->contains(id)) keys["one_way"] = keys_of(one_ways_->def(id));
    if (areas_ != nullptr && areas_->contains(id) && shape.is_sensor()) keys["area"] = keys_of(areas_->def(id));
    if (characters_ != nullptr) {
      SurfaceDef def = characters_->surface(id);
      def.ladder = def.ladder && shape.is_sensor();
      if (Keys surface = keys_of(def); !surface.empty()) keys["surface"] = std::move(surface);
    }
    return keys;
  }

  Keys tile_map_keys(ConstTileMap map) const {
    // A list, since an ordered object takes longer to add to as it grows.
    std::vector<std::pair<const std::string, Keys>> kinds;
    std::map<std::pair<int, int>, std::string> symbols{{{0, 0}, "."}};  // By kind and flips.
    const auto add_symbol = [&](std::pair<int, int> tile, Keys keys) {
      kinds.emplace_back(symbol_of(kinds.size()), std::move(keys));
      symbols[tile] = kinds.back().first;
    };
    for (int number = 1; number <= map.kind_count(); ++number) {
      if (!map.shape(number)) continue;
      const TileKind kind = map.kind(number);
      Keys keys = Keys::object();
      for (const Geometry& outline : kind.outlines) keys["outlines"].push_back(keys_of(outline));
      if (kind.per_cell) keys["per_cell"] = true;
      add_symbol({number, 0}, shape_keys(world_.shape(map.shape(number)), std::move(keys)));
    }

    TileGrid grid;
    map.tiles(grid);
    std::vector<std::string> rows(static_cast<std::size_t>(grid.rows()));
    for (std::size_t cell = 0; cell < grid.tiles.size(); ++cell) {
      const Tile tile = grid.tiles[cell];
      if (!symbols.contains({tile.kind, tile.flips})) {
        Keys like{{"like", symbols.at({tile.kind, 0})}};
        for (const auto& [flip, key] :
             {std::pair{Tile::flip_x, "flip_x"}, {Tile::flip_y, "flip_y"}, {Tile::transpose, "transpose"}}) {
          if ((tile.flips & flip) != 0) like[key] = true;
        }
        add_symbol({tile.kind, tile.flips}, std::move(like));
      }
      rows[cell / static_cast<std::size_t>(grid.columns)] += symbols.at({tile.kind, tile.flips});
    }
    return {{"size", keys_of(map.cell_size())},
            {"origin", keys_of(map.origin())},
            {"y_down", map.is_y_down()},
            {"kinds", Keys::object_t(kinds.begin(), kinds.end())},
            {"rows", rows}};
  }

  // Gears come after the joints that they couple.
  void add_joints() {
    std::vector<JointId> joints;
    world_.joints(joints);
    for (const bool gears : {false, true}) {
      for (const JointId id : joints) {
        const ConstJoint joint = world_.joint(id);
        if ((joint.kind() == JointKind::gear) != gears) continue;
        Keys keys{{"name", name_of(id)}};
        if (gears) {
          const Gear gear = joint.gear();
          keys.update({{"type", "gear"},
                       {"first", name_of(gear.first)},
                       {"second", name_of(gear.second)},
                       {"ratio", keys_of(gear.ratio)}});
        } else {
          for (const auto& [body, key] : {std::pair{joint.body_a(), "a"}, {joint.body_b(), "b"}}) {
            if (body && is_written(body)) keys[key] = name_of(body);
          }
          if (keys.size() == 1) continue;  // It joins the world to a portal's own body.
          keys.update(keys_of(joint.geometry()));
        }
        keys.update(keys_of(joint.def()));
        joints_.add(keys);
      }
    }
  }

  void add_portals() {
    std::vector<PortalId> portals;
    if (portals_ != nullptr) portals_->portals(portals);
    for (const PortalId id : portals) {
      const PortalDef def = portals_->def(id);
      // A portal whose body has been destroyed goes in the next step.
      if ((def.a.body && !world_.contains(def.a.body)) || (def.b.body && !world_.contains(def.b.body))) continue;
      Keys keys{{"name", name_of(id, &Roster::portals, "portal")}};
      keys.update(keys_of(def));
      for (const auto& [body, key] : {std::pair{def.a.body, "a"}, {def.b.body, "b"}}) {
        if (body && is_written(body)) keys[key]["body"] = name_of(body);
      }
      mouths_.add(keys);
    }
  }

  const World& world_;
  const Roster* roster_;
  const Platforms* platforms_ = world_.find<Platforms>();
  const OneWays* one_ways_ = world_.find<OneWays>();
  const Portals* portals_ = world_.find<Portals>();
  const Characters* characters_ = world_.find<Characters>();
  const Areas* areas_ = world_.find<Areas>();
  std::unordered_set<BodyId> in_areas_;
  Lines bodies_, joints_, mouths_;
  Lines script_;  // What only an action can set.
};

}  // namespace

std::string write(const World& world, const SceneInfo& info, const Roster* roster) {
  const FloatMode mode;
  return SceneWriter(world, roster).text(info);
}

}  // namespace ledge::scene
