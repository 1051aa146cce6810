// The keys of platforms, one-way shapes and portals, at creation and in the script.
#include "site.hpp"

namespace ledge::scene {

static void parse(Value value, PathMode& out) { out = value.choice<PathMode>({"ping_pong", "loop", "once"}); }
static void parse(Value value, Easing& out) { out = value.choice<Easing>({"linear", "smooth"}); }
static void parse(Value value, OnCrush& out) { out = value.choice<OnCrush>({"halt", "reverse", "phase", "ignore"}); }
static void parse(Value value, PortalMode& out) { out = value.choice<PortalMode>({"seamless", "instant"}); }

static void parse(Value value, PlatformStart& out) {
  Object object(value);
  if (const std::optional<Value> point = object.find("next_point"))
    out.next_point = static_cast<std::uint32_t>(point->whole(0, limits::points));
  object.read("along", out.along);
  object.read("reversed", out.reversed);
  object.read("wait", out.wait);
  object.finish();
}

namespace {

void set_platform(Site& site, BodyId body, Value value) {
  if (value.is(Value::Kind::null)) return site.platforms.remove(body);
  Object object(value);
  PlatformDef def;
  object.read("path", def.path);
  object.read("speed", def.speed);
  object.read("mode", def.mode);
  object.read("easing", def.easing);
  object.read("spin", def.spin);
  object.read("delay", def.delay);
  object.read("wait", def.wait);
  object.read("driven", def.driven);
  object.read("carry", def.carry);
  object.read("clearance", def.clearance);
  object.read("on_crush", def.on_crush);
  object.read("start", def.start);
  object.finish();
  site.platforms.add(body, def);
}

OneWayDef read_one_way(Value value) {
  OneWayDef def{.direction = Vec2{0, 1}};
  if (value.is(Value::Kind::object)) {
    Object object(value);
    object.read("direction", def.direction);
    object.read("fixed_in_world", def.fixed_in_world);
    object.read("tolerance", def.tolerance);
    object.finish();
  } else if (value.is(Value::Kind::list)) {
    parse(value, def.direction);
  } else if (!value.is(Value::Kind::boolean)) {
    value.expected("true, false, a direction or an object");
  }
  return def;
}

Mouth read_mouth(const Site& site, Value value) {
  Object object(value);
  Mouth mouth{.position = object.need("position").as<Vec2>()};
  object.read("angle", mouth.angle);
  if (const std::optional<Value> body = object.find("body")) mouth.body = site.named<BodyId>(*body);
  object.finish();
  return mouth;
}

}  // namespace

void set_mechanics(Site& site, BodyId body, Object& object) {
  if (const std::optional<Value> platform = object.find("platform")) {
    site.blame(*platform, [&] { set_platform(site, body, *platform); });
  }
  if (const std::optional<Value> character = object.find("character")) {
    site.blame(*character, [&] { set_character(site, body, *character); });
  }
}

void steer(Site& site, BodyId body, Object& action) {
  action.with<Pose>("target", [&](const Pose& target) { site.platforms.set_target(body, target); });
  action.with<float>("speed", [&](float speed) { site.platforms.set_speed(body, speed); });
  action.with<bool>("paused", [&](bool paused) { site.platforms.set_paused(body, paused); });
  action.with<bool>("reverse", [&](bool reverse) {
    if (reverse) site.platforms.reverse(body);
  });
  steer_character(site, body, action);
  action.with<bool>("drop", [&](bool drop) {
    if (drop) site.one_ways.drop(body);
  });
}

void set_one_way(Site& site, ShapeId shape, Value value) {
  site.blame(value, [&] {
    if (!value.is(Value::Kind::boolean) || value.as<bool>()) {
      site.one_ways.add(shape, read_one_way(value));
    } else if (site.one_ways.contains(shape)) {
      site.one_ways.remove(shape);
    }
  });
}

void add_portal(Site& site, Value value) {
  Object object(value);
  site.check_name<PortalId>(object);
  PortalDef def{.a = read_mouth(site, object.need("a")),
                .b = read_mouth(site, object.need("b")),
                .width = object.need("width").as<float>()};
  object.read("mode", def.mode);
  object.read("mask", def.mask);
  object.read("open", def.open);
  object.read("offset", def.offset);
  object.read("cooldown", def.cooldown);
  object.read("max_speed", def.max_speed);
  object.read("user_data", def.user_data);
  object.finish();
  if (const PortalId id = site.portals.add(def)) site.roster.portals.add(id, value.index());
}

void change_portal(Site& site, PortalId id, Object& action) {
  if (const std::optional<Value> a = action.find("a")) site.portals.place(id, PortalEnd::a, read_mouth(site, *a));
  if (const std::optional<Value> b = action.find("b")) site.portals.place(id, PortalEnd::b, read_mouth(site, *b));
  action.with<std::uint64_t>("mask", [&](std::uint64_t mask) { site.portals.set_mask(id, mask); });
  action.with<float>("max_speed", [&](float speed) { site.portals.set_max_speed(id, speed); });
  action.with<bool>("open", [&](bool open) { site.portals.set_open(id, open); });
}

}  // namespace ledge::scene
