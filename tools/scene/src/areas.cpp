// The "area" key of a shape, at creation and in the script.
#include "site.hpp"

namespace ledge::scene {

static void parse(Value value, Attractor& out) {
  Object object(value);
  out.strength = object.need("strength").as<float>();
  object.read("radius", out.radius);
  object.read("center", out.center);
  object.finish();
}

void set_area(Site& site, ShapeId shape, Value value) {
  site.blame(value, [&] {
    if (value.is(Value::Kind::null)) {
      if (site.areas.contains(shape)) site.areas.remove(shape);
      return;
    }
    Object object(value);
    AreaDef def;
    object.read("density", def.density);
    object.read("flow", def.flow);
    object.read("drag", def.drag);
    object.read("angular_drag", def.angular_drag);
    object.read("gravity", def.gravity);
    object.read("attractor", def.attractor);
    object.read("priority", def.priority);
    object.finish();
    site.areas.add(shape, def);
  });
}

}  // namespace ledge::scene
