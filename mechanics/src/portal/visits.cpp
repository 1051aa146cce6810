// The life of a visit: its hooks, its image, and its end.
#include "portal/network.hpp"

#include <algorithm>

namespace ledge::portal {
namespace {

void set_hooked(Network& network, BodyId body, bool hooked) {
  network.world.body(body).shapes(network.shapes);
  for (const ShapeId shape : network.shapes) {
    if (!network.rims.find(shape)) network.world.shape(shape).set_hooked(network.module, hooked);
  }
}

void drop_image(Network& network, BodyId body, Visit& visit) {
  if (network.has_image(body, visit)) network.world.destroy(visit.image);
  visit.image = {};
}

// Unlike a force, a field lets it sleep.
void add_to_field(Network& network, const Body& body, Vec2 force) {
  if (force == Vec2{0, 0}) return;
  Field field = body.field();
  network.own_forces.push_back({body.id(), field.force});
  field.force += force;
  body.set_field(field);
}

}  // namespace

const Visit* Traveller::visit_to(GateId gate) const {
  const auto visit = std::ranges::find(visits, gate, &Visit::gate);
  return visit == visits.end() ? nullptr : &*visit;
}

const Visit* Traveller::beyond() const {
  for (const Visit& visit : visits) {
    if (visit.gate && visit.stage == VisitStage::beyond) return &visit;
  }
  return nullptr;
}

std::uint64_t Network::categories_of(BodyId body) {
  std::uint64_t categories = 0;
  world.body(body).shapes(shapes);
  for (const ShapeId shape : shapes) {
    if (!world.shape(shape).is_sensor()) categories |= world.shape(shape).filter().category;
  }
  return categories;
}

bool Network::straddles(BodyId body, const Aperture& aperture) {
  bool any = false;
  for_each_piece(body, [&](const Convex& piece) { any = any || aperture.is_straddled_by(piece); });
  return any;
}

bool Network::has_image(BodyId body, const Visit& visit) const {
  return visit.image != body && world.contains(visit.image) && world.body(visit.image).source() == body;
}

Visit* Network::begin_visit(BodyId body, GateId id, VisitStage stage) {
  Traveller* traveller = travellers.find(body);
  if (!traveller) {
    traveller = &travellers.put({.id = body});
    set_hooked(*this, body, true);
  }
  Visit* visit = traveller->visit_to({});
  if (!visit) {
    // Give up a mouth that it is merely near.
    const auto idle = std::ranges::find(traveller->visits, BodyId{}, &Visit::image);
    if (idle == traveller->visits.end()) return nullptr;
    visit = &*idle;
  }
  *visit = {.gate = id, .stage = stage, .center = gate(id).aperture.local(world.body(body).center())};
  return visit;
}

void Network::end_visit(BodyId body, Visit& visit) {
  drop_image(*this, body, visit);
  visit = {};
}

void Network::place_image(BodyId body, Visit& visit) {
  ImageMap map{gate(visit.gate).frame, gate(visit.gate.other()).frame};
  map.to.pose.angle += pi;
  if (has_image(body, visit)) {
    world.body(visit.image).set_image_map(map);
  } else {
    set_hooked(*this, body, true);  // It may have new shapes.
    visit.image = world.create_image(body, map);
  }
}

void Network::check_visits() {
  const float far = teleport_distance * world.units_per_meter();
  for (std::size_t i = travellers.rows().size(); i-- > 0;) {
    Traveller& traveller = travellers.rows()[i];
    if (!world.contains(traveller.id)) {
      travellers.erase(traveller.id);
      continue;
    }
    const ConstBody body = world.body(traveller.id);
    const bool can_travel = body.type() == BodyType::dynamic && body.is_enabled() && body.source() == traveller.id;
    for (Visit& visit : traveller.visits) {
      if (!visit.gate) continue;
      if (!can_travel || !is_active(visit.gate)) {
        end_visit(traveller.id, visit);
        continue;
      }
      const Vec2 center = gate(visit.gate).aperture.local(body.center());
      if (glm::distance(center, visit.center) > far) {
        end_visit(traveller.id, visit);
        continue;
      }
      visit.center = center;
      visit.gap = unlimited;
      visit.relay = {};
      visit.straddling = 0;
    }
  }
  // What has just crossed keeps its image for a step, however fast it leaves, so as to take over the image's touches.
  for (const Crossing& crossing : crossings) {
    Traveller* traveller = travellers.find(crossing.body);
    const GateId entry{crossing.portal, static_cast<std::uint32_t>(crossing.entry)};
    if (Visit* visit = traveller ? traveller->visit_to(entry.other()) : nullptr; visit && visit->image) visit->gap = 0;
  }
}

void Network::restore_fields() {
  for (; !own_forces.empty(); own_forces.pop_back()) {
    const auto [id, force] = own_forces.back();
    if (!world.contains(id)) continue;
    Field field = world.body(id).field();
    field.force = force;
    world.body(id).set_field(field);
  }
}

void Network::prepare_visits(float dt) {
  for (std::size_t i = travellers.rows().size(); i-- > 0;) {
    Traveller& traveller = travellers.rows()[i];
    const Body body = world.body(traveller.id);
    for (Visit& visit : traveller.visits) {
      if (!visit.gate) continue;
      const Gate& entry = gate(visit.gate);
      const Gate& exit = gate(visit.gate.other());
      const bool is_beyond = visit.stage == VisitStage::beyond;
      if (visit.gap == unlimited && !is_beyond) {
        end_visit(traveller.id, visit);
        continue;
      }
      if (visit.stage == VisitStage::ignored && visit.center.x > 0 && !straddles(traveller.id, entry.aperture)) {
        visit.stage = VisitStage::in_front;
      }
      // An image is kept a little longer than it is needed, so that a body at the threshold does not churn.
      const float near = (visit.image ? 2.f : 1.f) * entry.aperture.rim_length();
      if (visit.stage == VisitStage::ignored || (visit.gap > near && !is_beyond)) {
        drop_image(*this, traveller.id, visit);
        continue;
      }
      visit.straddling = straddles(traveller.id, entry.aperture) ? 1 : 0;
      if (entry.carried || exit.carried || !has_image(traveller.id, visit)) place_image(traveller.id, visit);
      if (is_beyond) add_to_field(*this, body, body.mass().mass * extra_gravity(body, visit));
      if (is_fast(body, dt) && visit.image) {
        const ConstBody image = world.body(visit.image);
        const Vec2 end = image.center() + dt * image.velocity();
        const Vec2 nose = glm::length(image.bounds().upper - image.bounds().lower) * glm::normalize(body.velocity());
        const float behind = exit.aperture.depth(image.center());
        const Vec2 tip = end + Link(entry, exit).rotation * nose;
        const float ahead = exit.aperture.depth(tip);
        if (ahead > std::max(behind, 0.f)) {
          const Vec2 start = glm::mix(image.center(), tip, std::max(-behind, 0.f) / (ahead - behind));
          visit.relay = first_entry({start, tip}, categories_of(traveller.id)).gate;
        }
      }
    }
    if (std::ranges::none_of(traveller.visits, [](const Visit& visit) { return static_cast<bool>(visit.gate); })) {
      set_hooked(*this, traveller.id, false);
      travellers.erase(traveller.id);
    }
  }
}

}  // namespace ledge::portal
