// Changing sides.
#include "portal/network.hpp"

#include <algorithm>
#include <cmath>

namespace ledge::portal {
namespace {

// A body makes at most this many crossings in one step, and waits at the last exit for the rest of it.
constexpr int max_crossings = 64;
constexpr float holding_depth = 0.02f;  // Slops. A body that is held on a plane stays this far on its own side of it.
constexpr float held_speed = 2;         // Slops or, at a metre, arcs per second: a fifth of what counts as rest.
constexpr float plumb = 1e-3f;          // The sine within which gravity is square to a mouth.

bool is_pushed(Network& network, BodyId body) {
  if (!network.world.contains(body)) return false;
  network.world.body(body).contacts(network.touches);
  return std::ranges::any_of(network.touches, [](const Touch& touch) { return touch.impulse > 0; });
}

// Whether a body that gravity holds on the plane of a mouth will stay as it is. The engine cannot tell, since it sees
// the body fall in every step.
bool is_poised(Network& network, const ConstBody& body, const Visit& visit) {
  const Gate& gate = network.gate(visit.gate);
  const auto is_plumb = [&](Vec2 gravity) {
    return glm::abs(cross(gravity, gate.aperture.normal)) <= plumb * glm::length(body.gravity());
  };
  const float speed =
      glm::length(body.velocity()) + glm::abs(body.angular_velocity()) * network.world.units_per_meter();
  if (speed > held_speed * gate.aperture.slop || !is_plumb(body.gravity()) ||
      !is_plumb(network.extra_gravity(body, visit)))
    return false;
  body.joints(network.joints);
  return network.joints.empty() && body.field().force == Vec2{0, 0} && body.can_sleep() && network.world.def().sleep;
}

// Whether a lone body that is `depth` past a plane, and is being pulled back, will get no further than the slop.
// Such a swing cannot be seen, and would raise a crossing every few steps for ever.
bool is_last_swing(Network& network, const ConstBody& body, float depth, float speed, float pull) {
  if (pull <= 0 || speed * speed > 2 * pull * (network.world.slop() - depth)) return false;
  body.joints(network.joints);
  return network.joints.empty();
}

// Moves a body's centre through a mouth, or back out of it. The step gave it the gravity of the side where
// it started, so give it that of the other side for the time that it has spent there.
void change_stage(Network& network, BodyId id, Visit& visit, float dt) {
  const bool inwards = visit.stage != VisitStage::beyond;
  visit.stage = inwards ? VisitStage::beyond : VisitStage::in_front;
  const Body body = network.world.body(id);
  const Gate& gate = network.gate(visit.gate);
  Vec2 change = network.extra_gravity(body, visit);
  if (change == Vec2{0, 0}) return;
  const Vec2 gravity = body.gravity() + (inwards ? Vec2{0, 0} : change);
  const Vec2 onwards = inwards ? -gate.aperture.normal : gate.aperture.normal;
  if (!inwards) change = -change;
  // Whatever it slides on has borne the gravity across its way.
  const bool pushed = is_pushed(network, id) || is_pushed(network, visit.image);
  if (pushed) change = glm::dot(change, onwards) * onwards;

  const float beyond = glm::abs(visit.center.x);
  const float speed = glm::dot(body.velocity() - gate.velocity_at(body.center()), onwards);
  const float speeds = speed + std::sqrt(std::max(speed * speed - 2 * glm::dot(gravity, onwards) * beyond, 0.f));
  const float time = 2 * beyond < speeds * dt ? 2 * beyond / speeds : dt;
  Vec2 shift = time * time / 2 * change;
  Vec2 kick = time * change;
  const float reached = beyond + glm::dot(shift, onwards);
  const bool held = reached <= 0 || (!pushed && is_last_swing(network, body, reached, speed + glm::dot(kick, onwards),
                                                              -glm::dot(gravity + change, onwards)));
  if (held) {
    // Gravity beyond the mouth has already turned it back: both sides hold it on the plane.
    shift -= (beyond + glm::dot(shift, onwards) + holding_depth * gate.aperture.slop) * onwards;
    kick -= (speed + glm::dot(kick, onwards)) * onwards;
    visit.stage = inwards ? VisitStage::in_front : VisitStage::beyond;
  }
  body.nudge({body.position() + shift, body.angle()});
  body.set_velocity(body.velocity() + kick);
  visit.center = gate.aperture.local(body.center());
  if (held && inwards && !pushed && is_poised(network, body, visit)) body.sleep();
}

// Brings a traveller's stages up to date with the step that it has just made.
void follow(Network& network, Traveller& traveller, float dt) {
  const Vec2 center = network.world.body(traveller.id).center();
  Visit* first = nullptr;
  float earliest = unlimited;
  for (Visit& visit : traveller.visits) {
    if (!visit.gate) continue;
    const Aperture& aperture = network.gate(visit.gate).aperture;
    const Vec2 before = std::exchange(visit.center, aperture.local(center));
    // The centre of a bent body may pass beside the opening that the body is in.
    const bool admitted = visit.straddling || aperture.admits(before, visit.center);
    if (visit.stage == VisitStage::beyond) {
      // A body that is pressed against the wall of the far side has not come back.
      if (visit.center.x > 0 && admitted) change_stage(network, traveller.id, visit, dt);
    } else if (visit.stage == VisitStage::in_front && visit.center.x < 0) {
      visit.stage = VisitStage::ignored;
      const float share = before.x > 0 ? before.x / (before.x - visit.center.x) : 0;
      if (share >= earliest || !admitted) continue;
      earliest = share;
      first = &visit;
    }
  }
  if (first && !traveller.beyond()) change_stage(network, traveller.id, *first, dt);
}

// Takes from all the gathered bodies alike what their common speed has over the portal's greatest.
void hold_to_max_speed(Network& network, GateId id) {
  const float most = network.pairs.find(id.portal)->max_speed;
  if (most == unlimited) return;
  float mass = 0;
  Vec2 momentum{0, 0};
  for (const BodyId member : network.members) {
    const ConstBody body = network.world.body(member);
    mass += body.mass().mass;
    momentum += body.mass().mass * (body.velocity() - network.gate(id).velocity_at(body.center()));
  }
  const float speed = glm::length(momentum / mass);
  if (speed <= most) return;
  for (const BodyId member : network.members) {
    const Body body = network.world.body(member);
    body.set_velocity(body.velocity() - (1 - most / speed) * (momentum / mass));
  }
}

// Maps one body and reports it.
void transport(Network& network, BodyId id, GateId gate, const Link& link, Pose previous) {
  const Body body = network.world.body(id);
  const Gate& entry = network.gate(gate);
  const Gate& exit = network.gate(gate.other());
  const Vec2 center = body.center();
  const Vec2 velocity = exit.velocity_at(link(center)) + link.rotation * (body.velocity() - entry.velocity_at(center));
  const float spin = body.angular_velocity() + exit.frame.angular_velocity - entry.frame.angular_velocity;
  body.set_pose({link(body.position()), wrap_angle(body.angle() + link.turn)});
  body.set_velocity(velocity);
  body.set_angular_velocity(spin);
  network.crossings.push_back({.portal = gate.portal,
                               .entry = static_cast<PortalEnd>(gate.end),
                               .body = id,
                               .portal_data = network.pairs.find(gate.portal)->user_data,
                               .body_data = body.user_data(),
                               .map = link.transform(),
                               .turn = link.turn,
                               .previous_pose = {link(previous.position), wrap_angle(previous.angle + link.turn)}});
}

// Turns a mapped body's visit round, image and all, and ends its others. Says whether its image was in a further mouth.
bool turn_visit(Network& network, BodyId id, GateId entry) {
  BodyId image{};
  bool relayed = false;
  bool was_beyond = false;
  if (Traveller* traveller = network.travellers.find(id)) {
    for (Visit& visit : traveller->visits) {
      if (visit.gate == entry) {
        image = std::exchange(visit.image, {});
        relayed = static_cast<bool>(visit.relay);
        was_beyond = visit.stage == VisitStage::beyond;
      }
      network.end_visit(id, visit);
    }
  }
  Visit& visit = *network.begin_visit(id, entry.other(), VisitStage::in_front);
  if (visit.center.x < 0 && network.members.size() > 1)
    visit.stage = was_beyond ? VisitStage::ignored : VisitStage::beyond;
  visit.image = image;
  visit.straddling = network.straddles(id, network.gate(visit.gate).aperture) ? 1 : 0;
  network.place_image(id, visit);
  return relayed;
}

// The way that a body's centre has come since it left a mouth.
Ray leg_from(const Gate& exit, const ConstBody& body) {
  const Vec2 center = exit.aperture.local(body.center());
  const Vec2 velocity = exit.aperture.local_vector(body.velocity() - exit.velocity_at(body.center()));
  const float offset = velocity.x > 0 ? center.y - velocity.y * center.x / velocity.x : center.y;
  const float half = exit.aperture.half_width;
  return {exit.aperture.origin + glm::clamp(offset, -half, half) * perp(exit.aperture.normal), body.center()};
}

// Whether something lies on the way from a mouth to `end`, not counting the skin of a wall at either end.
bool is_obstructed(const Network& network, BodyId body, const Aperture& exit, Vec2 start, Vec2 end, Vec2 end_normal) {
  const Ray ray{start + 2 * exit.skin() * exit.normal, end + 2 * exit.skin() * end_normal};
  return network.world.cast_ray_any(ray, {.ignore = body, .dynamics = false}).has_value();
}

// Maps the gathered bodies through a mouth. Returns a further mouth that one of them has also passed in this step.
GateId cross(Network& network, GateId id, int round, float dt) {
  const Gate& exit = network.gate(id.other());
  const Link link(network.gate(id), exit);
  const std::size_t count = network.members.size();
  GateId next{};
  hold_to_max_speed(network, id);
  for (const BodyId member : network.members) {
    const Body body = network.world.body(member);
    const Pose previous =
        round == 0 ? body.previous_pose() : network.crossings[network.crossings.size() - count].previous_pose;
    transport(network, member, id, link, previous);
    const bool relayed = turn_visit(network, member, id);
    if ((!relayed && round == 0) || exit.aperture.depth(body.center()) <= 0) continue;

    const Ray leg = leg_from(exit, body);
    const Entry entry = network.first_entry(leg, network.categories_of(member));
    if (round > 0 && count == 1) {
      // No image has been this way, so stop short of anything on it. The next step meets it at full speed.
      const Vec2 normal = entry.gate ? network.gate(entry.gate).aperture.normal : Vec2{0, 0};
      const Vec2 end = glm::mix(leg.from, leg.to, entry.fraction);
      if (round + 1 == max_crossings || is_obstructed(network, member, exit.aperture, leg.from, end, normal)) {
        body.set_position(body.position() + leg.from - leg.to + exit.aperture.slop * exit.aperture.normal);
        network.travellers.find(member)->visit_to(id.other())->center = exit.aperture.local(body.center());
        return {};
      }
    }
    if (!entry.gate || network.pairs.find(entry.gate.portal)->instant) continue;
    change_stage(network, member, *network.begin_visit(member, entry.gate, VisitStage::in_front), dt);
    next = entry.gate;
  }
  return next;
}

}  // namespace

Vec2 Network::extra_gravity(const ConstBody& body, const Visit& visit) const {
  const Vec2 beyond = has_image(body.id(), visit) ? world.body(visit.image).gravity() : body.gravity();
  return Link(gate(visit.gate), gate(visit.gate.other())).rotation.inverse() * beyond - body.gravity();
}

void Network::cross_all(float dt) {
  pending.clear();
  for (Traveller& traveller : travellers.rows()) {
    if (!world.contains(traveller.id) || !world.body(traveller.id).is_enabled()) continue;
    follow(*this, traveller, dt);
    if (traveller.beyond()) pending.push_back(traveller.id);
  }
  const std::uint64_t earlier_gathers = gathers;
  for (const BodyId body : pending) {
    if (body.index < gathered.size() && gathered[body.index] > earlier_gathers) continue;
    GateId id = travellers.find(body)->beyond()->gate;
    for (int round = 0; id && round < max_crossings; ++round) {
      const bool is_free = gather(body, id.portal);
      mend(id, is_free);
      if (!is_free || !is_through(id)) break;
      id = cross(*this, id, round, dt);
    }
  }
}

void Network::cross_instantly(BodyId body_id, GateId id, float dt) {
  const ConstBody body = world.body(body_id);
  const Gate& entry = gate(id);
  const Aperture& aperture = entry.aperture;
  const Vec2 center = aperture.local(body.center());
  const Vec2 fall = dt / 2 * body.gravity();
  const Vec2 move = dt * aperture.local_vector(body.velocity() + fall - entry.velocity_at(body.center()));
  if (center.x < 0 || move.x >= 0 || cooldowns.find(body_id)) return;
  float gap = unlimited;
  for_each_piece(body_id, [&](const Convex& piece) { gap = std::min(gap, aperture.back_of(piece)); });
  gap -= aperture.slop;
  if (gap > -move.x || !aperture.admits(center.y + move.y * std::max(gap, 0.f) / -move.x)) return;
  if (!gather(body_id, id.portal)) return;
  hold_to_max_speed(*this, id);

  float mass = 0;
  Vec2 moment{0, 0};
  float front = -unlimited;
  for (const BodyId member : members) {
    const ConstBody part = world.body(member);
    mass += part.mass().mass;
    moment += part.mass().mass * (part.center() - aperture.origin);
    for_each_piece(member, [&](const Convex& piece) { front = std::max(front, aperture.front_of(piece)); });
  }
  const Pair& pair = *pairs.find(id.portal);
  const Gate& exit = gate(id.other());
  Link link(entry, exit);
  link.from += moment / mass;
  link.to += std::max(pair.offset, front - aperture.depth(link.from) + aperture.skin()) * exit.aperture.normal;
  for (const BodyId member : members) {
    transport(*this, member, id, link, world.body(member).pose());
    if (Traveller* traveller = travellers.find(member)) {
      for (Visit& visit : traveller->visits) end_visit(member, visit);
    }
    cooldowns.put({member, pair.cooldown});  // Even of zero, it stops a second crossing in this step.
  }
}

}  // namespace ledge::portal
