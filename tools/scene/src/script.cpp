// The actions of a script.
#include "site.hpp"

namespace ledge::scene {

static void parse(Value value, Explosion& out) {
  Object object(value);
  parse(object.need("position"), out.position);
  object.read("radius", out.radius);
  object.read("falloff", out.falloff);
  object.read("impulse_per_length", out.impulse_per_length);
  object.read("mask", out.mask);
  object.finish();
}

namespace {

void for_each(Site& site, Object& object, std::string_view key, std::invocable<Site&, Value> auto use) {
  const std::optional<Value> items = object.find(key);
  if (!items) return;
  for (const Value item : items->list()) site.blame(item, [&] { use(site, item); });
}

void remove_shape(Site& site, Value name) {
  const auto shape = site.named<ShapeId>(name);
  site.reshaped.push_back(site.world.shape(shape).body());
  site.world.destroy(shape);
}

void remove_joint(Site& site, Value name) { site.world.destroy(site.named<JointId>(name)); }
void remove_portal(Site& site, Value name) { site.portals.remove(site.named<PortalId>(name)); }
void remove_body(Site& site, Value name) { site.world.destroy(site.named<BodyId>(name)); }

void change_world(World& world, Object& action) {
  action.with<Vec2>("gravity", [&](Vec2 gravity) { world.set_gravity(gravity); });
  action.with<bool>("sleep", [&](bool sleep) { world.set_sleep(sleep); });
  action.with<Explosion>("explode", [&](const Explosion& explosion) { world.explode(explosion); });
  action.with<Vec2>("shift_origin", [&](Vec2 origin) { world.shift_origin(origin); });
}

void change_subject(Site& site, Value name, Object& action) {
  if (name.key() == "body") return change_body(site, site.named<BodyId>(name), action);
  if (name.key() == "shape") return change_shape(site, site.named<ShapeId>(name), action);
  if (name.key() == "joint") return change_joint(site, site.named<JointId>(name), action);
  change_portal(site, site.named<PortalId>(name), action);
}

}  // namespace

void add_all(Site& site, Object& object) {
  for_each(site, object, "bodies", add_body);
  for_each(site, object, "joints", add_joint);
  for_each(site, object, "portals", add_portal);
}

void perform(Site& site, Value value) {
  site.blame(value, [&] {
    Object action(value);
    action.find("step");
    // Removal comes first, so that one action can replace a thing under the same name.
    for_each(site, action, "remove_portals", remove_portal);
    for_each(site, action, "remove_joints", remove_joint);
    for_each(site, action, "remove_shapes", remove_shape);
    for_each(site, action, "remove", remove_body);
    if (const std::optional<Value> added = action.find("add")) {
      Object things(*added);
      add_all(site, things);
      things.finish();
    }
    change_world(site.world, action);
    const std::optional<Value> subject = action.find_one_of({"body", "shape", "joint", "portal"});
    if (subject) change_subject(site, *subject, action);
    action.finish();
  });
}

}  // namespace ledge::scene
