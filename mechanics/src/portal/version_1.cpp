// Reads what release 0.1's Portals module saved. These layouts never change.
#include "common/version_1.hpp"

#include "portal/network.hpp"

#include <array>

namespace ledge::portal {
namespace {

using namespace version_1;

struct SavedGateId {
  SavedId portal;
  std::uint32_t end;

  GateId operator*() const { return {portal, end}; }
};

struct SavedGate {
  SavedId anchor;
  std::uint32_t carried;
  SavedPose local;
  std::array<SavedId, 2> rims;
  SavedPose pose;
  SavedVector velocity;
  float angular_velocity;
  SavedVector origin, normal;
  float half_width, slop;

  Gate operator*() const {
    return {.anchor = anchor,
            .carried = carried,
            .local = *local,
            .rims = {rims[0], rims[1]},
            .frame = {*pose, *velocity, angular_velocity},
            .aperture = {*origin, *normal, half_width, slop}};
  }
};

struct SavedPair {
  SavedId id;
  std::array<SavedGate, 2> gates;
  std::uint64_t mask, user_data;
  float offset, cooldown;
  std::uint32_t instant, open, active, settled;

  Pair operator*() const {
    return {.id = id,
            .gates = {*gates[0], *gates[1]},
            .mask = mask,
            .user_data = user_data,
            .offset = offset,
            .cooldown = cooldown,
            .instant = instant,
            .open = open,
            .active = active,
            .settled = settled};
  }
};
static_assert(sizeof(SavedPair) == 224);

struct SavedRim {
  SavedId id;
  SavedGateId gate;

  Rim operator*() const { return {id, *gate}; }
};

struct SavedVisit {
  SavedGateId gate;
  std::uint32_t stage;
  SavedId image;
  SavedGateId relay;
  SavedVector center;
  float gap;
  std::uint32_t straddling;

  Visit operator*() const { return {*gate, static_cast<VisitStage>(stage), image, *relay, *center, gap, straddling}; }
};

struct SavedTraveller {
  SavedId id;
  std::array<SavedVisit, 4> visits;

  Traveller operator*() const { return {id, {*visits[0], *visits[1], *visits[2], *visits[3]}}; }
};

struct SavedCooldown {
  SavedId id;
  float seconds;

  Cooldown operator*() const { return {id, seconds}; }
};

}  // namespace

bool Network::restore_version_1(Reader& in) {
  crossings.clear();
  const auto upgrade = [](const auto& old) { return *old; };
  const auto any = [](const auto& /*row*/) { return true; };
  return in.read(newest.generation) && pairs.restore_v1<SavedPair>(in, upgrade, any) &&
         rims.restore_v1<SavedRim>(in, upgrade, any) && travellers.restore_v1<SavedTraveller>(in, upgrade, any) &&
         cooldowns.restore_v1<SavedCooldown>(in, upgrade, any);
}

}  // namespace ledge::portal
