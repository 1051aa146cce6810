// Carrying. A load follows its carrier and collides with the level, but never holds the carrier back: a joint would
// cost it jump height, and could hang it from a ledge.
#include <ledge/mechanics/one_way.hpp>

#include "character/controller.hpp"

#include <algorithm>

namespace ledge::character {
namespace {

void hook(Controller& controller, BodyId load, bool hooked) {
  const Walker* walker = controller.walkers.find(load);
  controller.world.body(load).shapes(controller.shapes);
  for (const ShapeId shape : controller.shapes)
    controller.world.shape(shape).set_hooked(controller.module, hooked || (walker && walker->shape == shape));
}

// Gives a load back its rotation. Its row stays until it is clear of its carrier.
void release(Controller& controller, Load& load) {
  if (Walker* walker = controller.walkers.find(load.carrier)) walker->load = {};
  load.held = 0;
  if (!controller.world.contains(load.id)) return;
  const Body body = controller.world.body(load.id);
  Locks locks = body.locks();
  locks.rotation = load.was_locked != 0;
  body.set_locks(locks);
  body.wake();
}

// The character that a load is with, if both are fit to go on.
const Walker* carrier_of(const Controller& controller, const Load& load) {
  const Walker* walker = controller.walkers.find(load.carrier);
  const bool is_fit = walker && controller.is_loose(load.id) && controller.is_loose(walker->id) &&
                      controller.world.contains(walker->shape);
  return is_fit ? walker : nullptr;
}

bool overlaps_carrier(Controller& controller, const Load& load, const Walker& walker) {
  const World& world = controller.world;
  const Convex piece = controller.piece_of(walker).transformed(load.map);
  world.manifolds(piece, 0, controller.nearby, {.statics = false, .kinematics = false});
  return std::ranges::any_of(controller.nearby, [&](const Proximity& near) {
    return near.body == load.id && near.manifold.separation() < -world.slop();
  });
}

}  // namespace

void Controller::pick_up(Walker& walker, BodyId id, Vec2 offset) {
  if (Load* load = loads.find(id); load && walker.load == id) {
    load->offset = offset;
    return world.body(walker.id).wake();
  }
  let_go(walker);
  if (Load* other = loads.find(id); other && other->held) release(*this, *other);
  const Body body = world.body(id);
  Locks locks = body.locks();
  loads.put({.id = id,
             .carrier = walker.id,
             .offset = offset,
             .angle = wrap_angle(body.angle() - world.body(walker.id).angle()),
             .was_locked = locks.rotation ? 1U : 0U});
  locks.rotation = true;
  body.set_locks(locks);
  hook(*this, id, true);
  walker.load = id;
  world.body(walker.id).wake();
}

void Controller::let_go(Walker& walker) {
  if (Load* load = loads.find(walker.load)) release(*this, *load);
  walker.load = {};
}

void Controller::move_loads() {
  for (std::size_t i = loads.rows().size(); i-- > 0;) {
    Load& load = loads.rows()[i];
    const Walker* walker = carrier_of(*this, load);
    if (load.held && !walker) release(*this, load);
    if (load.held) {
      const Body body = world.body(load.id);
      body.set_velocity(load.map.rotation * world.body(walker->id).velocity());
      const Ground& ground = walker->ground;
      if (is_loose(ground.body) && !ground.image && world.body(ground.body).source() == ground.body)
        world.body(ground.body).apply_force(body.mass().mass * body.gravity(), ground.point);
    } else if (!walker || !overlaps_carrier(*this, load, *walker)) {
      if (world.contains(load.id)) hook(*this, load.id, false);
      loads.erase(load.id);
    }
  }
}

void Controller::place_loads() {
  for (Load& load : loads.rows()) {
    const Walker* walker = carrier_of(*this, load);
    if (!load.held || !walker) continue;
    const ConstBody carrier = world.body(walker->id);
    const Body body = world.body(load.id);
    const Transform frame = load.map * carrier.transform();
    const Vec2 place = frame * load.offset;
    const float turn = !load.apart ? carrier.angle() : angle_of({frame.rotation.cos, frame.rotation.sin});
    const float angle = wrap_angle(turn + load.angle);
    if (angle != body.angle()) body.nudge({body.position(), angle});
    body.nudge({body.position() + world.slide(load.id, {.move = place - body.position()}, hits).move, angle});
    if (glm::distance(body.position(), place) > extent(piece_of(*walker), walker->up)) {
      release(*this, load);
    } else {
      body.set_velocity(load.map.rotation * carrier.velocity());
    }
  }
}

void Controller::follow_crossing(BodyId body, const Transform& map) {
  const Walker* walker = walkers.find(body);
  Load* load = loads.find(walker && walker->load ? walker->load : body);
  if (!load) return;
  const bool is_load = load->id == body;
  // Going back through a portal is a crossing too, so one that is apart from the other always rejoins it.
  load->apart = load->apart ? 0 : 1;
  if (!load->apart) {
    load->map = {};
  } else {
    load->map = is_load ? map : map.inverse();
  }
}

bool Controller::load_passes(ShapeId a, ShapeId b) const {
  if (loads.rows().empty()) return false;
  const auto passes = [&](ShapeId shape, ShapeId other) {
    const Load* load = loads.find(world.body(world.shape(shape).body()).source());
    if (!load) return false;
    const OneWays* one_ways = world.find<OneWays>();
    return load->carrier == world.body(world.shape(other).body()).source() ||
           (load->held && one_ways && one_ways->contains(other));
  };
  return passes(a, b) || passes(b, a);
}

}  // namespace ledge::character
