// The bodies' part of the layout: the slot of each in its group.
#include "solver/layout.hpp"

#include "base/sort.hpp"

namespace ledge {

Layout::Layout(Memory* memory)
    : groups(memory),
      members(memory),
      joint_guests(memory),
      guests(memory),
      copies(memory),
      locked(memory),
      contacts{memory},
      tags(memory),
      joints{{memory}},
      joint_runs(memory),
      breakable(memory),
      seats_(memory),
      stamps_(memory),
      set_weights_(memory),
      counts_(memory),
      entries_(memory),
      new_guests_(memory),
      new_copies_(memory),
      splits_(memory),
      order_(memory),
      spare_order_(memory),
      joint_colors_(memory) {}

void Layout::reset(Model& model) {
  group_count_ = 1;
  was_reset_ = true;
  model.bodies.awake_changed = true;
}

void Layout::update(Model& model, const Systems& systems, std::span<const u32> joining) {
  seats_.extend(model.bodies.info.size(), {});
  const bool merged = merge_groups(model, joining);
  const bool new_bodies = std::exchange(model.bodies.awake_changed, false) || merged;
  // Most constraints take two bodies, so a colour has about half as many as there are bodies.
  if (new_bodies) target = model.targets.for_items(blocks_of(model.bodies.awake.size(), 2));
  const bool new_joints = std::exchange(model.joints.awake_changed, false) || new_bodies;
  const bool new_contacts = std::exchange(model.contacts.solved_changed, false);
  if (new_bodies) seat_bodies(model);
  if (new_joints) seat_joints(model, systems);
  if (new_joints || new_contacts) seat_contacts(model, systems);
  regrouped_ = regrouped_ && !new_contacts;
}

void Layout::seat_bodies(const Model& model) {
  const Bodies& bodies = model.bodies;
  groups.assign(group_count_ + 1, {});

  bool any_locked = false;
  order_.clear();
  order_.resize(bodies.awake.size());
  u64* seated = order_.data();  // Each body with its group.
  for (const u32 body : bodies.awake) {
    const BodyInfo& info = bodies.info[body];
    if (info.source != 0) continue;
    Seat& seat = seats_[body];
    const u32 group = info.is_dynamic() ? seat.group : group_count_;
    seat.slot = groups[group].members.end++;
    *seated++ = keyed(group, body);
    any_locked = any_locked || info.has(BodyInfo::lock_x | BodyInfo::lock_y);
  }
  u32 total = 0;
  for (Group& group : groups) {
    group.members = {total, total + round_up(group.members.end, target.lanes)};
    total = group.members.end;
  }
  members.assign(total, 0);
  for (const u64 item : std::span(order_.data(), seated)) {
    const auto body = static_cast<u32>(item);
    members[groups[static_cast<u32>(item >> 32)].members.begin + seats_[body].slot] = body;
  }
  for (const Image& image : bodies.images) seats_[image.body] = seats_[bodies.owner(image.body)];

  locked.clear();
  for (u32 index = 0; index < group_count_ && any_locked; ++index) {
    Group& group = groups[index];
    group.locked.begin = locked.size();
    for (u32 slot = 0; slot < group.members.size(); ++slot) {
      const BodyInfo& info = bodies.info[members[group.members.begin + slot]];
      if (info.has(BodyInfo::lock_x | BodyInfo::lock_y)) locked.push({slot, info.flags});
    }
    group.locked.end = locked.size();
  }
}

}  // namespace ledge
