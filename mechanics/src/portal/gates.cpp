// Mouths: their bodies, rims and frames.
#include "portal/network.hpp"

namespace ledge::portal {
namespace {

constexpr float rim_radius = 0.25f;  // Slops: just over the smallest size of a shape.

}  // namespace

Link::Link(const Gate& entry, const Gate& exit)
    : from(entry.aperture.origin),
      to(exit.aperture.origin),
      turn(wrap_angle(exit.frame.pose.angle - entry.frame.pose.angle + pi)),
      rotation(exact_rotation(turn)) {}

Network::Network(World& owner, const Module& hooks)
    : world(owner),
      module(hooks),
      pairs(owner.allocator()),
      rims(owner.allocator()),
      travellers(owner.allocator()),
      cooldowns(owner.allocator()),
      crossings(&owner.allocator()),
      members(&owner.allocator()),
      pending(&owner.allocator()),
      own_forces(&owner.allocator()),
      gathered(&owner.allocator()) {}

const Pair* Network::find(PortalId id) const {
  const Pair* pair = pairs.find(id);
  return pair && world.contains(pair->gates[0].anchor) && world.contains(pair->gates[1].anchor) ? pair : nullptr;
}

bool Network::is_active(GateId id) const {
  const Pair* pair = pairs.find(id.portal);
  return pair && pair->active;
}

Gate Network::current(const Gate& stored) const {
  if (!stored.carried) return stored;
  Gate now = stored;
  const ConstBody anchor = std::as_const(world).body(now.anchor);
  const Vec2 position = anchor.transform() * now.local.position;
  const float angle = wrap_angle(anchor.angle() + now.local.angle);
  now.frame = {{position, angle}, anchor.velocity_at(position), anchor.angular_velocity()};
  now.aperture.origin = position;
  if (angle != stored.frame.pose.angle) now.aperture.normal = exact_rotation(angle) * Vec2{1, 0};
  return now;
}

void Network::mount(GateId id, const Mouth& mouth, float width) {
  const Pose pose{mouth.position, wrap_angle(mouth.angle)};
  Gate made{.anchor = mouth.body,
            .carried = mouth.body ? 1U : 0U,
            .frame = {pose},
            .aperture = {pose.position, exact_rotation(pose.angle) * Vec2{1, 0}, width / 2, world.slop()}};
  if (made.carried) {
    const ConstBody anchor = world.body(made.anchor);
    made.local = {anchor.transform().inverse() * pose.position, pose.angle - anchor.angle()};
  } else {
    made.anchor = world.create_body({.type = BodyType::static_, .position = pose.position, .angle = pose.angle});
  }
  Pair& pair = *pairs.find(id.portal);
  pair.gates[id.end] = current(made);
  pair.settled = 0;
  if (pair.open) add_rims(id);
}

void Network::unmount(GateId id) {
  remove_rims(id);
  const Gate& old = gate(id);
  if (!old.carried && world.contains(old.anchor)) world.destroy(old.anchor);
}

void Network::add_rims(GateId id) {
  Pair& pair = *pairs.find(id.portal);
  if (pair.instant) return;
  Gate& at = pair.gates[id.end];
  at = current(at);
  const Aperture& aperture = at.aperture;
  for (std::size_t i = 0; i < at.rims.size(); ++i) {
    const float side = i == 0 ? -1.f : 1.f;
    // A rim takes after the most slippery surface that it lies in, so that nothing drags on it.
    ShapeDef def{.density = 0, .reports = {.touch = false}};
    const Vec2 tip = aperture.origin + side * aperture.half_width * perp(aperture.normal);
    world.overlap_shape(Convex::of(Circle{aperture.skin(), tip}), found);
    float least_friction = unlimited;
    for (const ShapeId shape : found) {
      const ConstShape surface = world.shape(shape);
      const bool is_loose = world.body(surface.body()).type() == BodyType::dynamic && surface.body() != at.anchor;
      const Material material = surface.material();
      if (is_loose || rims.find(shape) || material.friction >= least_friction) continue;
      def.friction = least_friction = material.friction;
      def.restitution = material.restitution;
      def.surface_speed = material.surface_speed;
      def.filter = surface.filter();
      // So that a hit or an event that names the rim says what the game knows of the surface.
      def.user_data = surface.user_data();
      if (!at.carried) world.body(at.anchor).set_user_data(world.body(surface.body()).user_data());
    }
    const Transform place = at.local.transform();
    // Rounded, because the engine would take a sharp edge that lies in a wall for a join, and smooth it away.
    const float radius = rim_radius * aperture.slop;
    const Capsule rim{place * Vec2{-radius, side * (aperture.half_width + radius)},
                      place * Vec2{-radius, side * (aperture.half_width + aperture.rim_length())}, radius};
    at.rims[i] = world.create_shape(at.anchor, rim, def);
    if (!at.rims[i]) continue;
    world.shape(at.rims[i]).set_hooked(module, true);
    rims.put({at.rims[i], id});
  }
}

void Network::remove_rims(GateId id) {
  for (ShapeId& rim : pairs.find(id.portal)->gates[id.end].rims) {
    rims.erase(rim);
    if (world.contains(rim)) world.destroy(rim);
    rim = {};
  }
}

void Network::remove(PortalId id) {
  release(id);
  unmount({id, 0});
  unmount({id, 1});
  pairs.erase(id);
  first_free = std::min(first_free, id.index);
}

void Network::refresh_gates() {
  for (std::size_t i = pairs.rows().size(); i-- > 0;) {
    Pair& pair = pairs.rows()[i];
    if (!find(pair.id)) {
      remove(pair.id);
      continue;
    }
    bool active = pair.open != 0;
    for (Gate& at : pair.gates) {
      at.aperture.slop = world.slop();  // A file may come from a release with another.
      if (!at.carried) continue;
      at = current(at);
      active = active && world.body(at.anchor).is_enabled();
    }
    if (pair.active && !active) release(pair.id);
    pair.active = active ? 1 : 0;
  }
}

}  // namespace ledge::portal
