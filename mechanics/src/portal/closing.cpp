// Letting go of the bodies in a portal that closes.
#include "portal/network.hpp"

#include <algorithm>

namespace ledge::portal {
namespace {

// Whether a mouth is set in something, rather than standing in the open.
bool is_walled(Network& network, const Gate& gate) {
  const Aperture& aperture = gate.aperture;
  const Vec2 half = std::max(aperture.half_width - aperture.rim_length(), aperture.slop) * perp(aperture.normal);
  const Vec2 middle = aperture.origin - aperture.skin() * aperture.normal;
  network.world.overlap_shape(Convex::of(Capsule{middle - half, middle + half, 2 * aperture.skin()}), network.found);
  return std::ranges::any_of(network.found, [&](ShapeId shape) {
    const BodyId body = network.world.shape(shape).body();
    return !network.rims.find(shape) && (body == gate.anchor || network.world.body(body).type() != BodyType::dynamic);
  });
}

// Whether a body that is beyond a mouth in the open has gone into or past something that is behind that mouth.
bool is_stranded(Network& network, BodyId body, const Visit& visit, const Aperture& aperture) {
  if (visit.stage != VisitStage::beyond) return false;
  const Ray way{aperture.origin - aperture.skin() * aperture.normal, network.world.body(body).center()};
  const std::optional<Hit> hit = network.world.cast_ray(way, {.dynamics = false});
  return (hit && !network.rims.find(hit->shape)) || network.depth_in_level(body, {}) > aperture.lip();
}

// How far a body reaches into a mouth.
float depth_in(Network& network, BodyId body, GateId id) {
  const Traveller* traveller = network.travellers.find(body);
  const Visit* visit = traveller ? traveller->visit_to(id) : nullptr;
  const Aperture& aperture = network.gate(id).aperture;
  if (!visit || visit->stage == VisitStage::ignored) return 0;
  if (visit->stage == VisitStage::in_front && !network.straddles(body, aperture)) return 0;
  float deepest = 0;
  network.for_each_piece(body, [&](const Convex& piece) { deepest = std::max(deepest, -aperture.back_of(piece)); });
  return deepest;
}

// How deep the gathered bodies would be in the level, if they were shifted.
float overlap_after(Network& network, Vec2 shift) {
  float deepest = 0;
  for (const BodyId member : network.members) deepest = std::max(deepest, network.depth_in_level(member, {shift}));
  return deepest;
}

// What hung over a rim on the far side would come back into the floor, so it may also have to move to within that rim.
Vec2 best_shift(Network& network, const Aperture& aperture, float depth) {
  const Vec2 straight = depth * aperture.normal;
  Vec2 best = straight;
  float least = overlap_after(network, straight);
  for (const Vec2 side : {perp(aperture.normal), -perp(aperture.normal)}) {
    float reach = -unlimited;
    for (const BodyId member : network.members) {
      network.for_each_piece(member, [&](const Convex& piece) { reach = std::max(reach, piece.reach(side)); });
    }
    const float excess = reach - glm::dot(aperture.origin, side) - aperture.half_width;
    if (excess <= 0 || least <= aperture.lip()) continue;
    const float overlap = overlap_after(network, straight - excess * side);
    if (overlap >= least - aperture.lip()) continue;
    least = overlap;
    best = straight - excess * side;
  }
  return best;
}

// Moves a body out in front of a mouth. What is jointed to it goes along, unless it is held.
void push_out(Network& network, BodyId body, GateId id) {
  float deepest = depth_in(network, body, id);
  if (deepest == 0) return;
  if (!network.gather(body, id.portal)) network.members.assign(1, body);
  for (const BodyId member : network.members) deepest = std::max(deepest, depth_in(network, member, id));
  const Vec2 shift = best_shift(network, network.gate(id).aperture, deepest);
  for (const BodyId member : network.members) {
    const Body moved = network.world.body(member);
    moved.set_position(moved.position() + shift);
  }
}

}  // namespace

void Network::release(PortalId id) {
  Pair& pair = *pairs.find(id);
  pair.settled = 0;
  for (std::uint32_t end = 0; end < 2; ++end) {
    Gate& at = pair.gates[end];
    if (world.contains(at.anchor)) at = current(at);
    const bool walled = is_walled(*this, at);
    for (Traveller& traveller : travellers.rows()) {
      Visit* visit = traveller.visit_to({id, end});
      if (!visit) continue;
      if (world.contains(traveller.id) && world.body(traveller.id).type() == BodyType::dynamic) {
        const float moved = glm::distance(at.aperture.local(world.body(traveller.id).center()), visit->center);
        const bool stayed = moved <= teleport_distance * world.units_per_meter();
        if (stayed && (walled || is_stranded(*this, traveller.id, *visit, at.aperture)))
          push_out(*this, traveller.id, {id, end});
        if (visit->image) world.body(traveller.id).wake();
      }
      end_visit(traveller.id, *visit);
    }
  }
}

}  // namespace ledge::portal
