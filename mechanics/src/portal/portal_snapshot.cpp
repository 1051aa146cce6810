// The Portals module's part of a snapshot.
#include "common/check.hpp"
#include "portal/network.hpp"

#include <algorithm>

namespace ledge {
namespace {

using namespace portal;

bool is_sane(float value) { return within(value, -limits::magnitude, limits::magnitude); }
bool is_sane(Vec2 value) { return within(value, limits::magnitude); }
bool is_sane(const Pose& pose) { return is_sane(pose.position) && is_sane(pose.angle); }
bool is_sane(GateId id) { return id.end < 2; }

bool is_sane(const Gate& gate) {
  const Aperture& aperture = gate.aperture;
  return is_sane(gate.local) && is_sane(gate.frame.pose) && is_sane(gate.frame.velocity) &&
         is_sane(gate.frame.angular_velocity) && aperture.origin == gate.frame.pose.position &&
         within(glm::length(aperture.normal), 0.99f, 1.01f) && aperture.half_width > 0 &&
         is_sane(aperture.half_width) && aperture.slop > 0 && is_sane(aperture.slop);
}

bool is_sane(const Pair& pair) {
  return is_sane(pair.gates[0]) && is_sane(pair.gates[1]) && is_sane(pair.offset) && is_sane(pair.cooldown);
}

bool is_sane(const Visit& visit) {
  return (visit.gate || visit.gate == GateId{}) && is_sane(visit.gate) && is_sane(visit.relay) &&
         visit.stage <= VisitStage::ignored && is_sane(visit.center) && is_finite(visit.gap);
}

bool is_sane(const Rim& rim) { return is_sane(rim.gate); }
bool is_sane(const Cooldown& cooldown) { return is_sane(cooldown.seconds); }

bool is_sane(const Traveller& traveller) {
  return std::ranges::all_of(traveller.visits, [](const Visit& visit) { return is_sane(visit); });
}

}  // namespace

void Portals::save(Writer& out) const {
  out.write(state_->generation);
  state_->pairs.save(out);
  state_->rims.save(out);
  state_->travellers.save(out);
  state_->cooldowns.save(out);
}

bool Portals::restore(Reader& in) {
  State& state = *state_;
  state.crossings.clear();
  state.first_free = 1;
  const auto sane = [](const auto& row) { return is_sane(row); };
  return in.read(state.generation) && state.pairs.restore(in, sane) && state.rims.restore(in, sane) &&
         state.travellers.restore(in, sane) && state.cooldowns.restore(in, sane);
}

}  // namespace ledge
