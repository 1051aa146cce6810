// The Portals module's part of a snapshot or a file.
#include "common/check.hpp"
#include "portal/network.hpp"

#include <algorithm>

namespace ledge {

static void list_columns(Columns& column, Crossing& crossing) {
  column("portal", crossing.portal);
  column("entry", crossing.entry);
  column("body", crossing.body);
  column("portal_data", crossing.portal_data);
  column("body_data", crossing.body_data);
  column("map", crossing.map);
  column("turn", crossing.turn);
  column("previous_pose", crossing.previous_pose);
}

namespace portal {

static void list_columns(Columns& column, Newest& newest) { column.generation("generation", newest.generation); }

static void list_columns(Columns& column, GateId& id) {
  column("portal", id.portal);
  column("end", id.end);
}

static void list_columns(Columns& column, Gate& gate) {
  column("anchor", gate.anchor);
  column("carried", gate.carried);
  column("local", gate.local);
  column("rims", gate.rims);
  column("frame", gate.frame);
  column("origin", gate.aperture.origin);
  column("normal", gate.aperture.normal);
  column("half_width", gate.aperture.half_width);
  column("slop", gate.aperture.slop);
}

static void list_columns(Columns& column, Pair& pair) {
  column("portal", pair.id);
  column("mouths", pair.gates);
  column("mask", pair.mask);
  column("user_data", pair.user_data);
  column("offset", pair.offset);
  column("cooldown", pair.cooldown);
  column("instant", pair.instant);
  column("open", pair.open);
  column("active", pair.active);
  column("settled", pair.settled);
  column("max_speed", pair.max_speed);
}

static void list_columns(Columns& column, Rim& rim) {
  column("shape", rim.id);
  column("mouth", rim.gate);
}

static void list_columns(Columns& column, Visit& visit) {
  column("mouth", visit.gate);
  column("stage", visit.stage);
  column("image", visit.image);
  column("relay", visit.relay);
  column("center", visit.center);
  column("gap", visit.gap);
  column("straddling", visit.straddling);
}

static void list_columns(Columns& column, Traveller& traveller) {
  column("body", traveller.id);
  column("visits", traveller.visits);
}

static void list_columns(Columns& column, Cooldown& cooldown) {
  column("body", cooldown.id);
  column("seconds", cooldown.seconds);
}

}  // namespace portal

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
         is_unit(aperture.normal) && aperture.half_width > 0 && is_sane(aperture.half_width) && aperture.slop > 0 &&
         is_sane(aperture.slop);
}

bool is_sane(const Pair& pair) {
  return is_sane(pair.gates[0]) && is_sane(pair.gates[1]) && is_sane(pair.offset) && is_sane(pair.cooldown) &&
         pair.max_speed > 0;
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
  out.write_row("newest", state_->newest);
  state_->pairs.save(out, "portals");
  state_->rims.save(out, "rims");
  state_->travellers.save(out, "travellers");
  state_->cooldowns.save(out, "cooldowns");
  out.write_rows("crossings", state_->crossings);
}

bool Portals::restore(Reader& in) {
  State& state = *state_;
  state.first_free = 1;
  state.own_forces.clear();
  const auto any = [](const auto& /*row*/) { return true; };
  const bool read = in.version() == 1
                        ? state.restore_version_1(in)
                        : in.read_row("newest", state.newest) && state.pairs.restore(in, "portals", any) &&
                              state.rims.restore(in, "rims", any) && state.travellers.restore(in, "travellers", any) &&
                              state.cooldowns.restore(in, "cooldowns", any) &&
                              in.read_rows("crossings", state.crossings);
  const auto all_sane = [](const auto& table) {
    return std::ranges::all_of(table.rows(), [](const auto& row) { return is_sane(row); });
  };
  return read && all_sane(state.pairs) && all_sane(state.rims) && all_sane(state.travellers) &&
         all_sane(state.cooldowns);
}

}  // namespace ledge
