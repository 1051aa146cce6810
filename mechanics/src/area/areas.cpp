// The calls of the Areas module.
#include <ledge/float_mode.hpp>

#include "area/state.hpp"
#include "common/check.hpp"

#include <algorithm>

namespace ledge {

using area::Area;

namespace {

constexpr std::string_view not_an_area = "the shape is not an area";
// Of a density, a drag or an acceleration in metres. Their products with a body's size then stay finite.
constexpr float largest = 1e9f;
constexpr float arrow_length = 0.6f;  // Metres.

Vec2 local_middle_of(const ConstShape& shape) {
  std::vector<Convex> pieces;
  shape.local_pieces(pieces);
  if (pieces.empty()) return {0, 0};
  Aabb box = pieces[0].bounds();
  for (const Convex& piece : pieces) box = box.merged(piece.bounds());
  return (box.lower + box.upper) / 2.f;
}

Area area_of(const ConstShape& sensor, const AreaDef& def) {
  const bool needs_drag = def.density > 0 || def.flow != Vec2{0, 0};
  Area area{.id = sensor.id(),
            .body = sensor.body(),
            .flow = def.flow,
            .gravity = def.gravity.value_or(Vec2{0, 0}),
            .density = def.density,
            .drag = def.drag.value_or(needs_drag ? AreaDef::default_drag : 0),
            .angular_drag = def.angular_drag,
            .priority = def.priority,
            .is_fluid = needs_drag || def.drag || def.angular_drag > 0,
            .has_gravity = def.gravity.has_value()};
  if (def.attractor) {
    area.center = def.attractor->center ? *def.attractor->center : local_middle_of(sensor);
    area.strength = def.attractor->strength;
    area.radius = def.attractor->radius;
  }
  return area;
}

bool is_sound(const Area& area) {
  const auto amount = [](float value) { return within(value, 0, largest); };
  return within(area.flow, limits::magnitude) && within(area.gravity, limits::magnitude) &&
         within(Vec2{area.strength, area.radius}, limits::magnitude) && within(area.center, limits::magnitude) &&
         amount(area.density) && amount(area.drag) && amount(area.angular_drag);
}

bool is_sound(const area::Visitor& visitor) {
  const Immersion& wet = visitor.immersion;
  return within(wet.share, 0, 1) && is_finite(wet.density) && is_finite(wet.flow);
}

void wake_all_in(World& world, ShapeId sensor, std::vector<ShapeId>& shapes) {
  if (!world.shape(sensor).is_sensor()) return;
  world.shape(sensor).overlaps(shapes);
  for (const ShapeId shape : shapes) {
    const Body body = world.body(world.shape(shape).body());
    if (body.type() == BodyType::dynamic) body.wake();
  }
}

void draw_arrow(DebugDraw& draw, Vec2 middle, Vec2 direction, float length) {
  if (direction == Vec2{0, 0}) return;
  const Vec2 half = length / 2 * glm::normalize(direction);
  draw.line(middle - half, middle + half, DrawRole::module);
  for (const float side : {-0.5f, 0.5f})
    draw.line(middle + half, middle + 0.4f * half + side * perp(half), DrawRole::module);
}

}  // namespace

Areas::Areas(World& world) : state_(std::make_unique<State>(world)) {}

Areas::~Areas() = default;

bool Areas::add(ShapeId sensor, const AreaDef& def) {
  World& world = state_->world;
  const FloatMode mode;
  const float meter = world.units_per_meter();
  const Attractor attractor = def.attractor.value_or(Attractor{.strength = 1});
  Check check(world, "Areas::add");
  check.unlocked()
      .shape(sensor)
      .value(within(def.density, 0, largest), "density is not from 0 to 1e9")
      .value(within(def.flow, limits::speed * meter), "flow is not finite, or is past limits::speed")
      .value(within(def.drag.value_or(0), 0, largest), "drag is not from 0 to 1e9")
      .value(within(def.angular_drag, 0, largest), "angular_drag is not from 0 to 1e9")
      .value(within(def.gravity.value_or(Vec2{0, 0}), largest * meter), "gravity is not finite, or is too large")
      .value(attractor.strength != 0 && within(attractor.strength, -largest * meter, largest * meter),
             "the attractor's strength is zero, not finite or too large")
      .value(within(attractor.radius, 0, limits::coordinate * meter),
             "the attractor's radius is negative, not finite or too large")
      .value(within(attractor.center.value_or(Vec2{0, 0}), limits::coordinate * meter),
             "the attractor's center is not finite, or is past limits::coordinate");
  if (!check) return false;
  const Shape shape = world.shape(sensor);
  check.value(shape.is_sensor(), "the shape is not a sensor")
      .value(shape.source() == sensor, "the shape is an image's");
  if (!check) return false;

  const Area area = area_of(shape, def);
  if (const Area* present = state_->areas.find(sensor); present != nullptr && *present == area) return true;
  state_->areas.put(area);
  shape.set_hooked(*this, true);
  wake_all_in(world, sensor, state_->shapes);
  return true;
}

void Areas::remove(ShapeId sensor) {
  World& world = state_->world;
  if (!Check(world, "Areas::remove").unlocked().shape(sensor).id(contains(sensor), not_an_area)) return;
  state_->areas.erase(sensor);
  world.shape(sensor).set_hooked(*this, false);
  wake_all_in(world, sensor, state_->shapes);
}

bool Areas::contains(ShapeId sensor) const { return state_->areas.find(sensor) && state_->world.contains(sensor); }

void Areas::areas(std::vector<ShapeId>& out) const {
  out.clear();
  for (const Area& area : state_->areas.rows()) {
    if (contains(area.id)) out.push_back(area.id);
  }
  std::ranges::sort(out);
}

AreaDef Areas::def(ShapeId sensor) const {
  if (!Check(state_->world, "Areas::def").shape(sensor).id(contains(sensor), not_an_area)) return {};
  const Area& area = *state_->areas.find(sensor);
  AreaDef def{.density = area.density, .flow = area.flow, .angular_drag = area.angular_drag, .priority = area.priority};
  if (area.is_fluid) def.drag = area.drag;
  if (area.has_gravity) def.gravity = area.gravity;
  if (area.strength != 0) def.attractor = {area.strength, area.radius, area.center};
  return def;
}

Immersion Areas::immersion(BodyId body) const {
  if (!Check(state_->world, "Areas::immersion").body(body)) return {};
  const ConstBody view = state_->world.body(body);
  const area::Visitor* visitor = state_->visitors.find(view.source());
  return visitor != nullptr && view.type() == BodyType::dynamic && view.is_enabled() ? visitor->immersion : Immersion{};
}

Vec2 Areas::gravity_at(Vec2 point) const {
  const World& world = state_->world;
  if (!Check(world, "Areas::gravity_at").value(is_finite(point), "point is not finite")) return {0, 0};
  const FloatMode mode;
  area::ZoneFinder finder;  // Its own, since many threads may ask at once.
  area::GravitySum sum;
  for (const area::Zone* zone : finder.near(world, state_->areas, {point, point}, {})) sum.add(*zone, point, {0, 0}, 0);
  return sum.total().value_or(world.gravity());
}

void Areas::before_step(float dt) { state_->step(*this, dt); }

void Areas::body_destroyed(BodyId body) {
  state_->visitors.erase(body);
  if (state_->areas.rows().empty()) return;
  state_->world.body(body).shapes(state_->shapes);
  for (const ShapeId shape : state_->shapes) state_->areas.erase(shape);
}

void Areas::draw(DebugDraw& draw) const {
  const World& world = state_->world;
  const float length = arrow_length * world.units_per_meter();
  std::vector<Convex> pieces;
  for (const Area& area : state_->areas.rows()) {
    if (!world.contains(area.id)) continue;
    const ConstBody body = world.body(world.shape(area.id).body());
    if (!body.is_enabled()) continue;
    if (area.strength != 0) draw.point(body.transform() * area.center, DrawRole::module);
    if (area.flow == Vec2{0, 0} && area.gravity == Vec2{0, 0}) continue;
    world.shape(area.id).pieces(pieces);
    for (const Convex& piece : pieces) {
      const Aabb box = piece.bounds();
      for (const Vec2 direction : {area.flow, area.gravity})
        draw_arrow(draw, (box.lower + box.upper) / 2.f, body.transform().rotation * direction, length);
    }
  }
}

void Areas::save(Writer& out) const {
  state_->areas.save(out, "areas");
  state_->visitors.save(out, "visitors");
}

bool Areas::restore(Reader& in) {
  const auto sound = [](const auto& row) { return is_sound(row); };
  return state_->areas.restore(in, "areas", sound) && state_->visitors.restore(in, "visitors", sound);
}

}  // namespace ledge
