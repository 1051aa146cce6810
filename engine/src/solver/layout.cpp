// The bodies' part of the layout: which group each is in, and its slot there.
#include "solver/layout.hpp"

#include <numeric>

#include "base/sort.hpp"

namespace ledge {
namespace {

// Bodies, contacts and joints. Their solver data is then about half of a 512 kB cache.
constexpr u32 group_weight = 2000;

}  // namespace

Layout::Layout(Memory* memory)
    : groups(memory),
      members(memory),
      joint_guests(memory),
      guests(memory),
      copies(memory),
      locked(memory),
      contacts{memory},
      tags(memory),
      joints{memory},
      joint_body_a(memory),
      joint_body_b(memory),
      joint_runs(memory),
      breakable(memory),
      seats_(memory),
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
  model.bodies.awake_changed = true;
}

void Layout::update(Model& model, std::span<const u32> joining) {
  seats_.extend(model.bodies.info.size(), {});
  const bool merged = merge_groups(model, joining);
  const bool new_bodies = std::exchange(model.bodies.awake_changed, false) || merged;
  const bool new_joints = std::exchange(model.joints.awake_changed, false) || new_bodies;
  const bool new_contacts = std::exchange(model.contacts.solved_changed, false);
  if (new_bodies) seat_bodies(model);
  if (new_joints) seat_joints(model);
  if (new_joints || new_contacts) seat_contacts(model);
  regrouped_ = regrouped_ && !new_contacts;
}

// Joins the groups that a new contact or joint connects. A body that has no group yet counts as in the last.
bool Layout::merge_groups(const Model& model, std::span<const u32> joining) {
  if (group_count_ == 1) return false;
  Array<u32>& target = counts_;
  target.resize(group_count_);
  std::iota(target.begin(), target.end(), 0);
  const auto group_of = [&](u32 body) {
    u32 group = std::min(seats_[body].group, group_count_ - 1);
    while (target[group] != group) group = target[group] = target[target[group]];
    return group;
  };
  bool merged = false;
  const auto connect = [&](u32 body_a, u32 body_b) {
    const u32 a = group_of(body_a);
    const u32 b = group_of(body_b);
    merged = merged || a != b;
    target[std::max(a, b)] = std::min(a, b);
  };

  const Bodies& bodies = model.bodies;
  for (const u32 contact : joining) {
    const Pair& pair = model.contacts.pair(contact);
    if (pair.has(Pair::fixed_a | Pair::fixed_b)) continue;
    const bool image = pair.has(Pair::image);
    connect(image ? bodies.owner(pair.body_a) : pair.body_a, image ? bodies.owner(pair.body_b) : pair.body_b);
  }
  for (const u32 joint : model.joints.awake_changed ? model.joints.awake.span() : std::span<const u32>()) {
    u32 previous = 0;
    for (const u32 body : bodies_of(model.joints, joint)) {
      if (!bodies.info[body].is_dynamic()) continue;
      if (previous != 0) connect(previous, body);
      previous = body;
    }
  }
  if (!merged) return false;
  for (const u32 body : bodies.awake) seats_[body].group = group_of(body);
  return true;
}

bool Layout::wants_regrouping() const {
  if (regrouped_) return false;
  return std::ranges::any_of(groups, [](const Group& group) { return group.weight() > 2 * group_weight; });
}

void Layout::regroup(Model& model, const Islands& islands) {
  Bodies& bodies = model.bodies;
  seats_.extend(bodies.info.size(), {});
  u32 weight = 0;
  group_count_ = 1;
  for (const u32 body : bodies.awake) {
    if (islands.root(body) != body || !bodies.info[body].is_dynamic()) continue;
    if (weight >= group_weight / 4 && weight + islands.weight(body) > group_weight) {
      ++group_count_;
      weight = 0;
    }
    weight += islands.weight(body);
    seats_[body].group = group_count_ - 1;
  }
  for (const u32 body : bodies.awake) seats_[body].group = seats_[islands.root(body)].group;
  bodies.awake_changed = true;
  model.joints.awake_changed = true;  // A gear may reach into another island.
  regrouped_ = true;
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
    seat.group = std::min(seat.group, group_count_ - 1);
    const u32 group = info.is_dynamic() ? seat.group : group_count_;
    seat.slot = groups[group].members.end++;
    *seated++ = keyed(group, body);
    any_locked = any_locked || info.has(BodyInfo::lock_x | BodyInfo::lock_y);
  }
  u32 total = 0;
  for (Group& group : groups) {
    group.members = {total, total + round_up(group.members.end, model.target.lanes)};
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
