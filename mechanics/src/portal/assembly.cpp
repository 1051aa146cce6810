// Bodies that are jointed together, and so change sides together.
#include "portal/network.hpp"

#include <algorithm>

namespace ledge::portal {
namespace {

// Whether a joint ties its bodies to a place. A mouse joint and top-down friction follow them anywhere.
bool holds(const ConstJoint& joint) {
  const JointKind kind = joint.kind();
  return kind != JointKind::mouse && kind != JointKind::gear && (kind != JointKind::motor || joint.spring().hertz > 0);
}

const Visit* visit_beyond(const Network& network, BodyId body) {
  const Traveller* traveller = network.travellers.find(body);
  return traveller ? traveller->beyond() : nullptr;
}

// The gathered bodies' mass times the depth of their common centre. One that is beyond counts as behind, even if it has
// since gone round the far mouth's rim.
float moment_about(const Network& network, const Aperture& aperture) {
  float moment = 0;
  for (const BodyId member : network.members) {
    const ConstBody body = std::as_const(network.world).body(member);
    const float depth = aperture.depth(body.center());
    moment += body.mass().mass * (visit_beyond(network, member) ? -glm::abs(depth) : depth);
  }
  return moment;
}

// Whether the way from a body that went through a mouth to one that did not, by their joint, misses the opening: it
// stays behind the plane, or one of the two lies across the plane beside it. A rope between the anchors may bend.
bool misses_opening(Network& network, const Aperture& aperture, BodyId through, Vec2 anchor, BodyId other,
                    Vec2 other_anchor) {
  const auto lies_beside = [&](BodyId body, Vec2 point) {
    return !aperture.admits(aperture.local(network.world.body(body).center()), aperture.local(point)) &&
           !network.straddles(body, aperture);
  };
  const float margin = aperture.rim_length();
  if (aperture.depth(anchor) > margin) return lies_beside(through, anchor);
  if (std::max(aperture.depth(anchor), aperture.depth(other_anchor)) > -margin) return false;
  return aperture.depth(network.world.body(other).center()) < 0 || lies_beside(other, other_anchor);
}

// Whether a rim has slipped through a joint of the gathered bodies. Joints have no substance to catch on it.
bool is_cut(Network& network, GateId id) {
  const World& world = network.world;
  return std::ranges::any_of(network.members, [&](BodyId member) {
    const Visit* visit = visit_beyond(network, member);
    if (!visit || visit->gate != id) return false;
    world.body(member).joints(network.joints);
    return std::ranges::any_of(network.joints, [&](JointId joint_id) {
      const ConstJoint joint = world.joint(joint_id);
      const bool is_a = joint.body_a() == member;
      const BodyId other = is_a ? joint.body_b() : joint.body_a();
      return holds(joint) && network.is_gathered(other) && !visit_beyond(network, other) &&
             misses_opening(network, network.gate(id).aperture, member, is_a ? joint.anchor_a() : joint.anchor_b(),
                            other, is_a ? joint.anchor_b() : joint.anchor_a());
    });
  });
}

}  // namespace

bool Network::gather(BodyId body, PortalId portal) {
  const Pair& pair = *pairs.find(portal);
  ++gathers;
  members.clear();
  const auto take = [&](BodyId id) {
    if (id.index >= gathered.size()) gathered.resize(id.index + 1);
    if (std::exchange(gathered[id.index], gathers) != gathers) members.push_back(id);
  };
  take(body);
  bool is_free = true;
  for (std::size_t i = 0; i < members.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows.
    world.body(members[i]).joints(joints);
    for (const JointId id : joints) {
      const ConstJoint joint = world.joint(id);
      if (!holds(joint)) continue;
      const BodyId other = joint.body_a() == members[i] ? joint.body_b() : joint.body_a();
      if (other && !world.body(other).is_enabled()) continue;
      const bool is_loose = other && world.body(other).type() == BodyType::dynamic && other != pair.gates[0].anchor &&
                            other != pair.gates[1].anchor;
      if (is_loose) take(other);
      is_free = is_free && is_loose && joint.kind() != JointKind::pulley;
    }
  }
  return is_free;
}

bool Network::is_through(GateId id) const {
  const Aperture& aperture = gate(id).aperture;
  return moment_about(*this, aperture) < 0 && std::ranges::all_of(members, [&](BodyId member) {
           const Visit* visit = visit_beyond(*this, member);
           return visit ? visit->gate == id : aperture.depth(std::as_const(world).body(member).center()) >= 0;
         });
}

void Network::mend(GateId id, bool is_free) {
  if (members.size() < 2 || !is_cut(*this, id)) return;
  const Aperture& aperture = gate(id).aperture;
  const Transform map = Link(gate(id), gate(id.other())).transform();
  const auto went_round = [&](BodyId body) {
    return !visit_beyond(*this, body) && aperture.depth(world.body(body).center()) < 0;
  };
  float lead = 0;  // The mass that went through, less that which went round.
  bool room_beyond = true;
  bool room_here = true;
  for (const BodyId member : members) {
    if (went_round(member)) {
      lead -= world.body(member).mass().mass;
      room_beyond = room_beyond && depth_in_level(member, map) <= aperture.lip();
    } else if (visit_beyond(*this, member)) {
      lead += world.body(member).mass().mass;
      room_here = room_here && depth_in_level(member, {}) <= aperture.lip();
    }
  }
  const bool goes_on = is_free && room_beyond && (lead > 0 || !room_here) && moment_about(*this, aperture) < 0;
  for (const BodyId member : members) {
    Traveller* traveller = travellers.find(member);
    Visit* visit = traveller ? traveller->visit_to(id) : nullptr;
    if (goes_on && went_round(member)) {
      if (!visit) visit = begin_visit(member, id, VisitStage::beyond);
      if (visit) visit->stage = VisitStage::beyond;
    } else if (!goes_on && room_here && visit) {
      visit->stage = VisitStage::ignored;
    }
  }
}

float Network::depth_in_level(BodyId body, const Transform& map) {
  float deepest = 0;
  for_each_piece(body, [&](const Convex& piece) {
    world.manifolds(piece.transformed(map), 0, nearby, {.dynamics = false});
    for (const Proximity& near : nearby) {
      if (!rims.find(near.shape)) deepest = std::max(deepest, -near.manifold.separation());
    }
  });
  return deepest;
}

}  // namespace ledge::portal
