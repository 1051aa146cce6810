#include "islands/waking.hpp"

#include "pairs/pairing.hpp"

namespace ledge {
namespace {

void set_body_listed(Model& model, u32 body, bool awake) {
  set_listed(model.bodies.info, model.bodies.awake, body, awake);
  model.bodies.awake_changed = true;
}

// Calls `visit` for the dynamic bodies that must be awake when this one is. Contacts with a kinematic body are not
// followed, since the step has to ask the hooks about them first.
template <class Visit>
void for_each_companion(const Model& model, u32 body, const Visit& visit) {
  const BodyInfo& info = model.bodies.info[body];
  if (info.source != 0) visit(info.source);
  if (info.next_image != 0) visit(info.next_image);
  for (const u32 edge : model.joints_of(body)) {
    const u32 other = model.joints.info[edge / 2].bodies[1 - edge % 2];
    if (model.bodies.info[other].is_dynamic() && model.bodies.info[other].has(BodyInfo::enabled)) visit(other);
  }
  model.for_each_piece(body, [&](u32 piece) {
    for (const u32 edge : model.contacts_of(piece)) {
      const Pair& pair = model.contacts.pair(edge / 2);
      if (!pair.has(Pair::points) || pair.has(Pair::fixed_a | Pair::fixed_b)) continue;
      if (!model.contacts.links[edge / 2].has(ContactLink::disabled)) visit(pair.body(1 - edge % 2));
    }
  });
}

void wake_parts(Model& model, u32 body) {
  model.bodies.motion[body].past.rest_time = 0;
  model.for_each_piece(body, [&](u32 piece) {
    set_listed(model.pieces.info, model.pieces.awake, piece, true);
    if ((model.pieces.info[piece].flags & PieceInfo::unpaired) != 0) requery(model, piece);
    for (const u32 edge : model.contacts_of(piece)) {
      const ContactLink& link = model.contacts.links[edge / 2];
      if (link.bucket == Bucket::parked) model.contacts.move_to(edge / 2, link.home);
      model.contacts.pair(edge / 2).set(Pair::dozing, false);
    }
  });
  for (const u32 edge : model.joints_of(body)) update_joint_sleep(model, edge / 2);
}

// The dynamic bodies that one which was made asleep would be touching, if it had its contacts.
template <class Visit>
void for_each_unpaired_neighbour(const Model& model, u32 body, const Visit& visit) {
  if (model.pieces.unpaired == 0 || model.is_being_built(body)) return;
  model.for_each_piece(body, [&](u32 piece) {
    const ShapeInfo& shape = model.shape_of(piece);
    if ((model.pieces.info[piece].flags & PieceInfo::unpaired) == 0 || shape.has(ShapeInfo::sensor)) return;
    const float reach = model.tuning().speculative;
    model.broadphase.query(layers::dynamic, model.pieces.bounds[piece].grown(reach), [&](u32 other) {
      const u32 owner = model.pieces.info[other].body;
      if (!model.bodies.info[owner].is_awake() && may_collide(model, shape, model.shape_of(other)) &&
          distance(model.pieces.in_world(piece), model.pieces.in_world(other)).distance < reach)
        visit(owner);
    });
  });
}

void flood_awake(Model& model, u32 body, bool past_contacts) {
  Bodies& bodies = model.bodies;
  bodies.motion[body].past.rest_time = 0;
  const BodyInfo& info = bodies.info[body];
  if (info.is_awake() || info.type == BodyType::static_ || !info.has(BodyInfo::enabled)) return;

  // The tail of the awake list is the flood's queue.
  u32 next = bodies.awake.size();
  set_body_listed(model, body, true);
  for (; next < bodies.awake.size(); ++next) {
    const u32 woken = bodies.awake[next];
    wake_parts(model, woken);
    const auto reach = [&](u32 other) { set_body_listed(model, other, true); };
    for_each_companion(model, woken, reach);
    if (past_contacts) for_each_unpaired_neighbour(model, woken, reach);
  }
}

}  // namespace

void wake(Model& model, u32 body) { flood_awake(model, body, true); }
void wake_by_contact(Model& model, u32 body) { flood_awake(model, body, false); }

void wake_touching(Model& model, u32 piece) {
  if (model.pieces.unpaired > 0 && model.settings.step_count > 0) wake_around(model, piece);
  // A module that hooks a sensor acts on what is in it.
  const bool acts = model.shape_of(piece).has(ShapeInfo::sensor) && model.shape_of(piece).hooks != 0;
  for (const u32 edge : model.contacts_of(piece)) {
    const Pair& pair = model.contacts.pair(edge / 2);
    const u32 other = pair.body(1 - edge % 2);
    const bool affected = pair.has(Pair::points) || (acts && model.contacts.links[edge / 2].has(ContactLink::touching));
    if (affected && model.bodies.info[other].is_dynamic()) wake(model, other);
  }
}

void wake_around(Model& model, u32 piece) {
  const Aabb near = model.pieces.bounds[piece].grown(model.tuning().speculative);
  const ShapeInfo& shape = model.shape_of(piece);
  if (shape.has(ShapeInfo::sensor)) return;
  model.broadphase.query(layers::dynamic, near, [&](u32 other) {
    if (model.pieces.bounds[other].overlaps(near) && shape.filter().accepts(model.shape_of(other).filter())) {
      wake(model, model.pieces.info[other].body);
    }
  });
}

void put_to_sleep(Model& model, u32 body) {
  set_body_listed(model, body, false);
  Motion& motion = model.bodies.motion[body];
  motion.speed = {.angle = motion.speed.angle};
  motion.load = {.gravity_scale = motion.load.gravity_scale};
  motion.forget_past();
  model.for_each_piece(body, [&](u32 piece) {
    set_listed(model.pieces.info, model.pieces.awake, piece, false);
    for (const u32 edge : model.contacts_of(piece)) {
      Pair& pair = model.contacts.pair(edge / 2);
      const bool other_awake = model.bodies.info[pair.body(1 - edge % 2)].is_awake();
      if (!other_awake || model.bodies.info[body].is_dynamic()) model.contacts.take_color(pair);
      pair.set(Pair::dozing, !other_awake);
    }
  });
  for (const u32 edge : model.joints_of(body)) update_joint_sleep(model, edge / 2);
}

void put_island_to_sleep(Model& model, u32 body) {
  Array<u32>& stack = model.scratch;
  stack.assign(1, body);
  while (!stack.empty()) {
    const u32 next = stack.pop();
    if (!model.bodies.info[next].is_awake()) continue;
    put_to_sleep(model, next);
    for_each_companion(model, next, [&](u32 other) { stack.push(other); });
  }
}

void update_joint_sleep(Model& model, u32 joint) {
  const JointInfo& info = model.joints.info[joint];
  bool awake = false;
  bool enabled = true;
  for (const u32 index : info.bodies) {
    const BodyInfo& body = model.bodies.info[index];
    awake = awake || (body.is_dynamic() && body.is_awake());
    enabled = enabled && (index == 0 || body.has(BodyInfo::enabled));
  }
  set_listed(model.joints.info, model.joints.awake, joint, awake && enabled);
  model.joints.awake_changed = true;
}

}  // namespace ledge
