#include "support/ledger.hpp"

#include <bit>
#include <map>

namespace ledge::test {
namespace {

struct Digest {
  std::uint64_t& value;

  void add(std::uint64_t word) const { value = (std::rotl(value, 23) ^ word) * 0x9e3779b97f4a7c15U; }
  void add(float number) const { add(std::uint64_t{std::bit_cast<std::uint32_t>(number)}); }
  void add(Vec2 v) const { add_all(v.x, v.y); }
  void add(const Party& party) const { add_all(party.shape, party.body, party.shape_data, party.body_data); }
  template <class Tag>
  void add(Id<Tag> id) const {
    add(std::uint64_t{id.index});
  }
  template <class... Values>
  void add_all(const Values&... values) const {
    (add(values), ...);
  }
};

// A pair may end and begin again, or begin and end, in one step, so only the balance can be checked.
int settle(const std::map<Ledger::Pair, int>& changes, std::set<Ledger::Pair>& open) {
  int unpaired = 0;
  for (const auto& [pair, change] : changes) {
    const int balance = static_cast<int>(open.erase(pair)) + change;
    if (balance > 0) open.insert(pair);
    if (balance < 0 || balance > 1) ++unpaired;
  }
  return unpaired;
}

}  // namespace

void Ledger::record(const World& world) {
  const Events events = world.events();
  std::map<Pair, int> touch_changes, overlap_changes;
  for (const ContactBegin& event : events.contact_begin) ++touch_changes[std::minmax(event.a.shape, event.b.shape)];
  for (const ContactEnd& event : events.contact_end) --touch_changes[std::minmax(event.a.shape, event.b.shape)];
  for (const SensorEvent& event : events.sensor_begin) ++overlap_changes[{event.sensor.shape, event.visitor.shape}];
  for (const SensorEvent& event : events.sensor_end) --overlap_changes[{event.sensor.shape, event.visitor.shape}];
  unpaired += settle(touch_changes, touches) + settle(overlap_changes, overlaps);
  begins += static_cast<int>(events.contact_begin.size() + events.sensor_begin.size());

  const Digest sum{digest};
  sum.add(world.hash());
  for (const ContactBegin& event : events.contact_begin) sum.add_all(event.a, event.b, event.normal);
  for (const ContactEnd& event : events.contact_end) sum.add_all(event.a, event.b);
  for (const ContactHit& event : events.contact_hit) sum.add_all(event.a, event.b, event.point, event.speed);
  for (const ContactImpulse& event : events.contact_impulse)
    sum.add_all(event.a, event.b, event.normal_impulse, event.friction_impulse);
  for (const SensorEvent& event : events.sensor_begin) sum.add_all(event.sensor, event.visitor);
  for (const SensorEvent& event : events.sensor_end) sum.add_all(event.visitor, event.sensor);
  for (const JointBreak& event : events.joint_break) sum.add_all(event.joint, event.force, event.torque);
}

}  // namespace ledge::test
