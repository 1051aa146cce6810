// The calls of the Portals module, and the outline of its step.
#include <ledge/float_mode.hpp>

#include "common/check.hpp"
#include "portal/network.hpp"

#include <algorithm>

namespace ledge {

using portal::Gate;
using portal::GateId;
using portal::Pair;
using portal::Visit;

namespace {

Check& check_mouth(Check& check, const World& world, const Mouth& mouth) {
  check.value(within(mouth.position, limits::coordinate * world.units_per_meter()),
              "a mouth's position is not finite, or is past the limits");
  check.value(within(mouth.angle, -limits::magnitude, limits::magnitude), "a mouth's angle is not finite");
  if (mouth.body && check.body(mouth.body))
    check.value(world.body(mouth.body).source() == mouth.body, "a mouth's body is an image");
  return check;
}

constexpr std::string_view bad_max_speed = "max_speed is not positive";

}  // namespace

Check portal::Network::check(std::string_view call, PortalId portal, PortalEnd end) const {
  return Check(world, call)
      .id(find(portal) != nullptr, "the portal id is null, stale or foreign")
      .value(end == PortalEnd::a || end == PortalEnd::b, "the end is neither a nor b");
}

Portals::Portals(World& world) : state_(std::make_unique<State>(world, *this)) {}

Portals::~Portals() = default;

PortalId Portals::add(const PortalDef& def) {
  const FloatMode mode;
  State& state = *state_;
  const float meter = state.world.units_per_meter();
  Check check(state.world, "Portals::add");
  check.unlocked()
      .value(within(def.width, limits::size * meter, limits::coordinate * meter),
             "width is not a positive, finite size")
      .value(def.mode == PortalMode::seamless || def.mode == PortalMode::instant,
             "mode is neither seamless nor instant")
      .value(within(def.offset, 0, limits::coordinate * meter), "offset is negative or not finite")
      .value(within(def.cooldown, 0, limits::magnitude), "cooldown is negative or not finite")
      .value(def.max_speed > 0, bad_max_speed);
  check_mouth(check, state.world, def.a);
  if (!check_mouth(check, state.world, def.b)) return {};

  if (state.newest.generation == 0) {
    // Start where this world's own ids do, so that another world's portal ids are refused too.
    const BodyId sample = state.world.create_body({.type = BodyType::static_});
    if (!sample) return {};
    state.newest.generation = sample.generation;
    state.world.destroy(sample);
  }
  while (state.pairs.has_index(state.first_free)) ++state.first_free;
  const PortalId id{state.first_free, ++state.newest.generation};
  const std::uint32_t open = def.open ? 1 : 0;
  state.pairs.put({.id = id,
                   .mask = def.mask,
                   .user_data = def.user_data,
                   .offset = def.offset,
                   .cooldown = def.cooldown,
                   .instant = def.mode == PortalMode::instant ? 1U : 0U,
                   .open = open,
                   .active = open,
                   .max_speed = std::min(def.max_speed, unlimited)});
  state.mount({id, 0}, def.a, def.width);
  state.mount({id, 1}, def.b, def.width);
  return id;
}

void Portals::remove(PortalId portal) {
  const FloatMode mode;
  if (state_->check("Portals::remove", portal).unlocked()) state_->remove(portal);
}

void Portals::place(PortalId portal, PortalEnd end, const Mouth& mouth) {
  const FloatMode mode;
  Check check = state_->check("Portals::place", portal, end).unlocked();
  if (!check_mouth(check, state_->world, mouth)) return;
  const GateId id{portal, static_cast<std::uint32_t>(end)};
  const Gate old = state_->gate(id);
  if (!check.value(old.carried || mouth.body != old.anchor, "the body is the one made for this mouth's rims")) return;
  state_->release(portal);
  state_->unmount(id);
  state_->mount(id, mouth, 2 * old.aperture.half_width);
}

void Portals::set_open(PortalId portal, bool open) {
  const FloatMode mode;
  if (!state_->check("Portals::set_open", portal).unlocked()) return;
  Pair& pair = *state_->pairs.find(portal);
  if (open == (pair.open != 0)) return;
  pair.open = pair.active = open ? 1 : 0;
  if (!open) state_->release(portal);
  for (const GateId id : {GateId{portal, 0}, GateId{portal, 1}}) {
    if (open) {
      state_->add_rims(id);
    } else {
      state_->remove_rims(id);
    }
  }
}

void Portals::set_mask(PortalId portal, std::uint64_t mask) {
  if (state_->check("Portals::set_mask", portal).unlocked()) state_->pairs.find(portal)->mask = mask;
}

void Portals::set_max_speed(PortalId portal, float speed) {
  if (state_->check("Portals::set_max_speed", portal).unlocked().value(speed > 0, bad_max_speed))
    state_->pairs.find(portal)->max_speed = std::min(speed, unlimited);
}

bool Portals::owns_body(BodyId body) const {
  const World& world = state_->world;
  const auto is_made = [&](const Gate& gate) { return !gate.carried && gate.anchor == body; };
  return world.contains(body) && world.body(body).type() == BodyType::static_ &&
         std::ranges::any_of(state_->pairs.rows(),
                             [&](const Pair& pair) { return std::ranges::any_of(pair.gates, is_made); });
}

bool Portals::owns_shape(ShapeId shape) const { return state_->rims.find(shape) != nullptr; }

bool Portals::contains(PortalId portal) const { return state_->find(portal) != nullptr; }

void Portals::portals(std::vector<PortalId>& out) const {
  out.clear();
  for (const Pair& pair : state_->pairs.rows()) {
    if (contains(pair.id)) out.push_back(pair.id);
  }
  std::ranges::sort(out);
}

PortalDef Portals::def(PortalId portal) const {
  if (!state_->check("Portals::def", portal)) return {};
  const Pair& pair = *state_->find(portal);
  return {.a = state_->current(pair.gates[0]).mouth(),
          .b = state_->current(pair.gates[1]).mouth(),
          .width = 2 * pair.gates[0].aperture.half_width,
          .mode = pair.instant ? PortalMode::instant : PortalMode::seamless,
          .mask = pair.mask,
          .open = pair.open != 0,
          .offset = pair.offset,
          .cooldown = pair.cooldown,
          .user_data = pair.user_data,
          .max_speed = pair.max_speed};
}

Transform Portals::map(PortalId portal, PortalEnd entry) const {
  if (!state_->check("Portals::map", portal, entry)) return {};
  const GateId id{portal, static_cast<std::uint32_t>(entry)};
  return portal::Link(state_->current(state_->gate(id)), state_->current(state_->gate(id.other()))).transform();
}

std::span<const Crossing> Portals::crossings() const { return state_->crossings; }

void Portals::passages(std::vector<Passage>& out) const {
  out.clear();
  for (const portal::Traveller& traveller : state_->travellers.rows()) {
    for (const Visit& visit : traveller.visits) {
      if (!state_->has_image(traveller.id, visit) || !contains(visit.gate.portal)) continue;
      out.push_back({visit.gate.portal, traveller.id, visit.image, state_->current(state_->gate(visit.gate)).mouth(),
                     state_->current(state_->gate(visit.gate.other())).mouth(),
                     visit.straddling != 0 || visit.stage == portal::VisitStage::beyond});
    }
  }
}

void Portals::before_step(float dt) {
  State& state = *state_;
  state.refresh_gates();
  state.check_visits();
  state.crossings.clear();
  if (!state.pairs.rows().empty()) state.find_arrivals(dt);
  state.prepare_visits(dt);
}

void Portals::after_step(float dt) {
  State& state = *state_;
  state.restore_fields();
  state.refresh_gates();
  state.cross_all(dt);
  for (Pair& pair : state.pairs.rows()) pair.settled = pair.active;
  for (std::size_t i = state.cooldowns.rows().size(); i-- > 0;) {
    portal::Cooldown& cooldown = state.cooldowns.rows()[i];
    cooldown.seconds -= dt;
    if (cooldown.seconds < dt / 2) state.cooldowns.erase(cooldown.id);
  }
}

void Portals::origin_shifted(Vec2 origin) {
  for (Pair& pair : state_->pairs.rows()) {
    for (Gate& gate : pair.gates) gate.aperture.origin = gate.frame.pose.position -= origin;
  }
  for (Crossing& crossing : state_->crossings) {
    crossing.map.position += crossing.map.rotation * origin - origin;
    crossing.previous_pose.position -= origin;
  }
}

void Portals::draw(DebugDraw& draw) const {
  for (const Pair& pair : state_->pairs.rows()) {
    if (!pair.open || !contains(pair.id)) continue;
    for (const Gate& gate : pair.gates) {
      const portal::Aperture aperture = state_->current(gate).aperture;
      const Vec2 half = aperture.half_width * perp(aperture.normal);
      draw.line(aperture.origin - half, aperture.origin + half, DrawRole::module);
      draw.line(aperture.origin, aperture.origin + aperture.half_width / 4 * aperture.normal, DrawRole::module);
    }
  }
}

}  // namespace ledge
