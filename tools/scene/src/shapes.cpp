// The keys of shapes, at creation and in the script.
#include <algorithm>
#include <charconv>

#include "site.hpp"

namespace ledge::scene {

static void parse(Value value, Reports& out) {
  Object object(value);
  object.read("touch", out.touch);
  object.read("hit", out.hit);
  object.read("impulse", out.impulse);
  object.finish();
}

namespace {

Segment read_ends(Value value) {
  const auto [a, b] = value.two("two points");
  return {a.as<Vec2>(), b.as<Vec2>()};
}

// The engine takes a byte for a tile. Here a character is one, however many bytes it has.
std::vector<std::string> read_rows(Value value) {
  auto rows = value.as<std::vector<std::string>>();
  for (std::string& row : rows) std::erase_if(row, [](unsigned char byte) { return (byte & 0xC0U) == 0x80U; });
  return rows;
}

// ShapeDef and Material have the same members for a surface.
bool read_surface(Object& object, auto& surface) {
  const std::array found{object.read("friction", surface.friction), object.read("restitution", surface.restitution),
                         object.read("surface_speed", surface.surface_speed),
                         object.read("rolling_resistance", surface.rolling_resistance)};
  return std::ranges::count(found, true) > 0;
}

bool read_filter(Object& object, Filter& filter) {
  const bool category = object.read("category", filter.category);
  const bool mask = object.read("mask", filter.mask);
  return object.read("group", filter.group) || category || mask;
}

// A shape that is given an area is a sensor, unless the file says otherwise.
bool read_sensor(Object& object, bool& sensor) {
  const std::optional<Value> area = object.value().member("area");
  sensor = area && area->is(Value::Kind::object);
  return object.read("sensor", sensor) || sensor;
}

// The keys that belong to modules, for a new shape, a kind of tile or an action.
void set_shape_mechanics(Site& site, ShapeId id, Object& object) {
  if (const std::optional<Value> one_way = object.find("one_way")) set_one_way(site, id, *one_way);
  if (const std::optional<Value> area = object.find("area")) set_area(site, id, *area);
  if (const std::optional<Value> surface = object.find("surface")) set_surface(site, id, *surface);
}

}  // namespace

Geometry read_geometry(Value value, Object& object) {
  const std::string_view kind = value.key();
  if (kind == "box") {
    Box box{.size = value.as<Vec2>()};
    object.read("center", box.center);
    object.read("angle", box.angle);
    object.read("radius", box.radius);
    return box;
  }
  if (kind == "circle") {
    Circle circle{.radius = value.as<float>()};
    object.read("center", circle.center);
    return circle;
  }
  if (kind == "capsule") {
    const Segment ends = read_ends(value);
    return Capsule{ends.a, ends.b, object.need("radius").as<float>()};
  }
  if (kind == "polygon") {
    Polygon polygon{.points = value.as<std::vector<Vec2>>()};
    object.read("radius", polygon.radius);
    object.read("holes", polygon.holes);
    return polygon;
  }
  if (kind == "chain") {
    Chain chain{.points = value.as<std::vector<Vec2>>()};
    object.read("loop", chain.loop);
    return chain;
  }
  if (kind == "tiles") {
    Tiles tiles{.rows = read_rows(value)};
    object.read("size", tiles.size);
    return tiles;
  }
  return read_ends(value);
}

std::optional<std::uint32_t> parse_color(std::string_view text) {
  std::uint32_t color = 0;
  const char* end = text.data() + text.size();
  if (text.size() != 7 || text[0] != '#' || std::from_chars(&text[1], end, color, 16).ptr != end) return std::nullopt;
  return color;
}

bool check_color(Object& object) {
  const std::optional<Value> color = object.find("color");
  if (color && !parse_color(color->string())) color->expected("a colour such as \"#ff8800\"");
  return color.has_value();
}

ShapeDef read_shape_def(Object& object) {
  ShapeDef def;
  object.read("density", def.density);
  read_surface(object, def);
  read_filter(object, def.filter);
  read_sensor(object, def.sensor);
  object.read("sees_sensors", def.sees_sensors);
  object.read("reports", def.reports);
  object.read("user_data", def.user_data);
  return def;
}

void finish_shape(Site& site, ShapeId id, Object& object) {
  const bool named = site.check_name<ShapeId>(object);
  const bool colored = check_color(object);
  if (check_properties(object) || named || colored) site.roster.shapes.add(id, object.value().index());
  set_shape_mechanics(site, id, object);
  object.finish();
}

void add_shape(Site& site, BodyId body, Value value) {
  Object object(value);
  const ShapeDef def = read_shape_def(object);
  const Value kind = object.need_one_of({"box", "circle", "capsule", "polygon", "segment", "chain", "tiles"});
  const Geometry geometry = read_geometry(kind, object);
  ShapeId id;
  site.blame(kind, [&] { id = site.world.create_shape(body, geometry, def); });
  finish_shape(site, id, object);
}

void change_shape(Site& site, ShapeId id, Object& action) {
  const Shape shape = site.world.shape(id);
  if (const std::optional<Value> kind =
          action.find_one_of({"box", "circle", "capsule", "polygon", "segment", "chain"})) {
    site.blame(*kind, [&] { shape.set_geometry(read_geometry(*kind, action)); });
  }
  action.with<float>("density", [&](float density) { shape.set_density(density); });
  if (Material material = shape.material(); read_surface(action, material)) shape.set_material(material);
  if (Filter filter = shape.filter(); read_filter(action, filter)) shape.set_filter(filter);
  if (bool sensor = false; read_sensor(action, sensor)) shape.set_sensor(sensor);
  action.with<bool>("sees_sensors", [&](bool sees) { shape.set_sees_sensors(sees); });
  if (Reports reports = shape.reports(); action.read("reports", reports)) shape.set_reports(reports);
  action.with<std::uint64_t>("user_data", [&](std::uint64_t data) { shape.set_user_data(data); });
  set_shape_mechanics(site, id, action);
  change_tiles(site, id, action);
  site.reshaped.push_back(shape.body());
}

}  // namespace ledge::scene
