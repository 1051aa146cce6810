// Finding the bodies that may reach a mouth in the coming step.
#include "portal/network.hpp"

namespace ledge::portal {
namespace {

// The wall is open to bodies this near, in metres, so that other modules' look-ahead sees the hole in time.
constexpr float notice_distance = 0.5f;
// The search around each mouth covers this much travel in a step, in metres. Faster bodies look for mouths instead.
constexpr float searched_travel = 1;

// No turn takes a point further than this many radii.
constexpr float diameter = 2;

// How far a body may move in a step by turning.
float swing(const ConstBody& body, const Aabb& bounds, float spin, float dt) {
  const Vec2 center = body.center();
  return std::min(glm::abs(spin) * dt, diameter) * glm::length(glm::max(bounds.upper - center, center - bounds.lower));
}

float gap_to(const Gate& gate, const ConstBody& body, float dt) {
  const Aabb bounds = body.bounds();
  const Vec2 fall = dt * body.gravity();
  const Vec2 move = dt * (body.velocity() + fall - gate.velocity_at(body.center()));
  return gate.aperture.gap(bounds, move) -
         swing(body, bounds, body.angular_velocity() - gate.frame.angular_velocity, dt);
}

// The stage of a body that is seen for the first time.
VisitStage first_stage(const Network& network, GateId id, const ConstBody& body) {
  const Aperture& aperture = network.gate(id).aperture;
  const Vec2 center = aperture.local(body.center());
  if (center.x >= -aperture.slop) return VisitStage::in_front;
  // It may have been knocked from far off, and gone through a free-standing mouth within the last step.
  const Gate& gate = network.gate(id);
  const Vec2 mouth_move = network.world.time_step() * gate.velocity_at(body.center());
  const Vec2 before = body.previous_pose().transform() * body.mass().center + mouth_move;
  const bool missed = network.pairs.find(id.portal)->settled && body.previous_pose().position != body.position() &&
                      aperture.entry(before, body.center());
  return missed ? VisitStage::beyond : VisitStage::ignored;
}

void notice_image(Network& network, GateId id, const ConstBody& image) {
  Traveller* traveller = network.travellers.find(image.source());
  if (!traveller) return;
  for (Visit& visit : traveller->visits) {
    if (visit.gate && visit.image == image.id() && visit.gate.other() != id) visit.relay = id;
  }
}

void notice(Network& network, const Pair& pair, GateId id, BodyId body_id, float dt) {
  if (body_id == pair.gates[0].anchor || body_id == pair.gates[1].anchor || !network.world.contains(body_id)) return;
  const Body body = network.world.body(body_id);
  Traveller* traveller = network.travellers.find(body_id);
  Visit* visit = traveller ? traveller->visit_to(id) : nullptr;
  if (visit && visit->gap != unlimited) return;  // Seen already, by another of its shapes.

  const Gate& gate = pair.gates[id.end];
  const float gap = gap_to(gate, body, dt);
  if (gap > notice_distance * network.world.units_per_meter()) return;
  const bool allowed = pair.mask == all_categories || (network.categories_of(body_id) & pair.mask) != 0;
  if (body.source() != body_id) {
    if (allowed && !pair.instant) notice_image(network, id, body);
  } else if (pair.instant) {
    if (allowed && gap <= gate.aperture.skin()) network.cross_instantly(body_id, id, dt);
  } else if (visit) {
    if (allowed || network.straddles(body_id, gate.aperture)) visit->gap = gap;
  } else if (allowed) {
    const bool is_beyond = traveller && traveller->beyond();
    visit = network.begin_visit(body_id, id, is_beyond ? VisitStage::ignored : first_stage(network, id, body));
    if (visit) visit->gap = gap;
    if (!body.is_awake() && gap <= gate.aperture.skin()) body.wake();
  }
}

void notice_fast_bodies(Network& network, float dt) {
  network.world.moved_bodies(network.moves);
  for (const BodyMove& move : network.moves) {
    if (!network.world.contains(move.body)) continue;
    const ConstBody body = network.world.body(move.body);
    if (body.type() != BodyType::dynamic || !network.is_fast(body, dt)) continue;
    const Aabb bounds = body.bounds();
    const float margin =
        swing(body, bounds, body.angular_velocity(), dt) + notice_distance * network.world.units_per_meter();
    const Aabb path = bounds.swept(dt * body.velocity()).grown(margin);
    for (const Pair& pair : network.pairs.rows()) {
      for (std::uint32_t end = 0; end < 2 && pair.active; ++end) {
        const Gate& gate = pair.gates[end];
        if (!path.overlaps(gate.aperture.bounds().swept(dt * gate.frame.velocity))) continue;
        notice(network, pair, {pair.id, end}, move.body, dt);
      }
    }
  }
}

}  // namespace

bool Network::is_fast(const ConstBody& body, float dt) const {
  // Half, because a turning body's ends may cover the other half.
  return glm::length(body.velocity()) * dt > searched_travel * world.units_per_meter() / 2;
}

void Network::find_arrivals(float dt) {
  const float meter = world.units_per_meter();
  const float travel = (world.top_speed() + glm::length(world.gravity()) * dt) * dt;
  const float reach = notice_distance * meter + std::min(travel, searched_travel * meter);
  for (const Pair& pair : pairs.rows()) {
    for (std::uint32_t end = 0; end < 2 && pair.active; ++end) {
      const Gate& at = pair.gates[end];
      const float turn = std::min(glm::abs(at.frame.angular_velocity) * dt, diameter) * at.aperture.half_width;
      const Aabb around = at.aperture.bounds().swept(dt * at.frame.velocity).grown(reach + turn);
      world.overlap_box(around, found, {.statics = false, .kinematics = false});
      for (const ShapeId shape : found) {
        if (world.contains(shape)) notice(*this, pair, {pair.id, end}, world.shape(shape).body(), dt);
      }
    }
  }
  if (travel > searched_travel * meter) notice_fast_bodies(*this, dt);
}

}  // namespace ledge::portal
