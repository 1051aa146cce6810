// The keys of bodies, at creation and in the script.
#include <ledge/scene.hpp>

#include "site.hpp"

namespace ledge::scene {

static void parse(Value value, BodyType& out) { out = value.choice<BodyType>({"static", "kinematic", "dynamic"}); }

static void parse(Value value, Field& out) {
  Object object(value);
  object.read("gravity", out.gravity);
  object.read("force", out.force);
  object.read("torque", out.torque);
  object.read("flow", out.flow);
  object.read("angular_flow", out.angular_flow);
  object.read("drag", out.drag);
  object.read("angular_drag", out.angular_drag);
  object.finish();
}

namespace {

// Copies of a body in rows. In a pyramid each row has one fewer than the row before, and is centred on it.
struct Repeat {
  std::int64_t columns = 1;
  std::int64_t rows = 1;
  Vec2 spacing{1, 1};
  bool pyramid = false;
};

Repeat read_repeat(const Site& site, Value value) {
  Object object(value);
  Repeat repeat;
  const auto [columns, rows] = object.need("count").two("[columns, rows]");
  repeat.columns = columns.whole(1, limits::bodies);
  repeat.rows = rows.whole(1, limits::bodies);
  object.read("spacing", repeat.spacing);
  object.read("pyramid", repeat.pyramid);
  object.finish();
  if (repeat.pyramid) repeat.rows = std::min(repeat.rows, repeat.columns);
  const std::int64_t count = repeat.columns * repeat.rows - (repeat.pyramid ? repeat.rows * (repeat.rows - 1) / 2 : 0);
  if (count + static_cast<std::int64_t>(site.roster.bodies.entries().size()) > limits::bodies) {
    value.fail("makes more than " + std::to_string(limits::bodies) + " bodies");
  }
  if (count * value.parent().weight() > limits::scene_bytes) {
    value.fail("written out, the copies would be larger than a scene file may be");
  }
  return repeat;
}

bool read_locks(Object& object, Locks& locks) {
  const bool x = object.read("fixed_x", locks.x);
  const bool y = object.read("fixed_y", locks.y);
  return object.read("fixed_rotation", locks.rotation) || x || y;
}

BodyDef read_def(Object& object) {
  BodyDef def;
  object.read("type", def.type);
  object.read("position", def.position);
  object.read("angle", def.angle);
  object.read("velocity", def.velocity);
  object.read("angular_velocity", def.angular_velocity);
  object.read("linear_damping", def.linear_damping);
  object.read("angular_damping", def.angular_damping);
  object.read("gravity_scale", def.gravity_scale);
  read_locks(object, def.locks);
  object.read("bullet", def.bullet);
  object.read("awake", def.awake);
  object.read("can_sleep", def.can_sleep);
  object.read("enabled", def.enabled);
  object.read("user_data", def.user_data);
  return def;
}

// A number scales the mass that the body has, an object replaces parts of it, and null goes back to the shapes'.
void set_mass(Body body, Value value) {
  if (value.is(Value::Kind::null)) return body.reset_mass();
  Mass mass = body.mass();
  const auto scale_to = [&](float total) {
    if (mass.mass > 0) mass.inertia *= total / mass.mass;
    mass.mass = total;
  };
  if (value.is(Value::Kind::object)) {
    Object object(value);
    object.with<float>("mass", scale_to);
    object.read("center", mass.center);
    object.read("inertia", mass.inertia);
    object.finish();
  } else {
    scale_to(value.as<float>());
  }
  body.set_mass(mass);
}

// What follows the body itself, at creation and in the script.
void equip(Site& site, BodyId id, Object& object, std::string_view shapes_key, std::string_view maps_key) {
  if (const std::optional<Value> shapes = object.find(shapes_key)) {
    for (const Value shape : shapes->list()) add_shape(site, id, shape);
  }
  if (const std::optional<Value> maps = object.find(maps_key)) {
    for (const Value map : maps->list()) add_tile_map(site, id, map);
  }
  if (const std::optional<Value> mass = object.find("mass")) {
    site.blame(*mass, [&] { set_mass(site.world.body(id), *mass); });
  }
  if (const std::optional<Value> field = object.find("field")) {
    site.blame(*field, [&] { site.world.body(id).set_field(field->as<Field>()); });
  }
  set_mechanics(site, id, object);
}

void add_copy(Site& site, Object& object, const BodyDef& def) {
  BodyId id;
  site.blame(object.value(), [&] { id = site.world.create_body(def); });
  site.roster.bodies.add(id, object.value().index());
  equip(site, id, object, "shapes", "tile_maps");
}

void change_settings(Body body, Object& action) {
  action.with<BodyType>("type", [&](BodyType type) { body.set_type(type); });
  action.with<bool>("enabled", [&](bool enabled) { body.set_enabled(enabled); });
  action.with<float>("linear_damping", [&](float damping) { body.set_linear_damping(damping); });
  action.with<float>("angular_damping", [&](float damping) { body.set_angular_damping(damping); });
  action.with<float>("gravity_scale", [&](float scale) { body.set_gravity_scale(scale); });
  if (Locks locks = body.locks(); read_locks(action, locks)) body.set_locks(locks);
  action.with<bool>("bullet", [&](bool bullet) { body.set_bullet(bullet); });
  action.with<bool>("can_sleep", [&](bool can_sleep) { body.set_can_sleep(can_sleep); });
  action.with<std::uint64_t>("user_data", [&](std::uint64_t data) { body.set_user_data(data); });
}

void change_motion(Body body, Object& action) {
  action.with<Vec2>("position", [&](Vec2 position) { body.set_position(position); });
  action.with<float>("angle", [&](float angle) { body.set_angle(angle); });
  action.with<Vec2>("velocity", [&](Vec2 velocity) { body.set_velocity(velocity); });
  action.with<float>("angular_velocity", [&](float spin) { body.set_angular_velocity(spin); });

  std::optional<Vec2> point;
  if (action.value().member("impulse") || action.value().member("force")) action.read("point", point);
  action.with<Vec2>("impulse", [&](Vec2 kick) { point ? body.apply_impulse(kick, *point) : body.apply_impulse(kick); });
  action.with<Vec2>("force", [&](Vec2 force) { point ? body.apply_force(force, *point) : body.apply_force(force); });
  action.with<float>("angular_impulse", [&](float impulse) { body.apply_angular_impulse(impulse); });
  action.with<float>("torque", [&](float torque) { body.apply_torque(torque); });
}

}  // namespace

void add_body(Site& site, Value value) {
  Object object(value);
  const bool named = site.check_name<BodyId>(object);
  check_color(object);
  check_properties(object);
  BodyDef def = read_def(object);
  const std::optional<Value> copies = object.find("repeat");
  if (copies && named) copies->fail("a repeated body cannot have a name");
  const Repeat repeat = copies ? read_repeat(site, *copies) : Repeat{};

  const Vec2 first = def.position;
  for (std::int64_t row = 0; row < repeat.rows; ++row) {
    const std::int64_t indent = repeat.pyramid ? row : 0;
    for (std::int64_t column = 0; column < repeat.columns - indent; ++column) {
      const Vec2 place(static_cast<float>(2 * column + indent) / 2, static_cast<float>(row));
      def.position = first + place * repeat.spacing;
      add_copy(site, object, def);
      if (row == 0 && column == 0) object.finish();
    }
  }
}

void change_body(Site& site, BodyId id, Object& action) {
  const Body body = site.world.body(id);
  change_settings(body, action);
  equip(site, id, action, "add_shapes", "add_tile_maps");
  if (action.value().member("add_shapes") || action.value().member("add_tile_maps")) site.reshaped.push_back(id);
  change_motion(body, action);
  steer(site, id, action);
  action.with<bool>("awake", [&](bool awake) { awake ? body.wake() : body.sleep(); });
}

}  // namespace ledge::scene
