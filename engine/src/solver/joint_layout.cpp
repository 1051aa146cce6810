// The joints' part of the layout. They are coloured afresh whenever the awake ones change.
#include <bit>

#include "base/sort.hpp"
#include "solver/layout.hpp"

namespace ledge {
namespace {

constexpr u32 own_run = 64;  // The colour of a joint whose bodies have none left: it is solved by itself.
constexpr u32 family_bits = 3;
constexpr u32 color_bits = 7;

// A small world's colours are one batch each. In one run, all but their solving can overlap.
bool absorb(JointRun& run, const JointRun& next) {
  if (run.family != next.family || next.batches > 1 || run.batches >= (run.in_turn ? longest_run : 2)) return false;
  run.in_turn = true;
  ++run.batches;
  return true;
}

}  // namespace

void Layout::seat_joints(const Model& model, const Systems& systems) {
  const Table<BodyInfo>& bodies = model.bodies.info;
  const std::span<const u32> awake = model.joints.awake.span();
  order_.clear();
  breakable.clear();
  if (!awake.empty()) joint_colors_.extend(bodies.size(), 0);
  for (u32 index = 0; index < awake.size(); ++index) {
    const JointInfo& info = model.joints.info[awake[index]];
    const std::array<u32, 4> ends = bodies_of(model.joints, awake[index]);
    u64 used = 0;
    u32 group = 0;
    bool ready = true;  // A gear's joints may have a body that is disabled.
    for (const u32 body : ends) {
      if (!bodies[body].is_dynamic()) continue;
      used |= joint_colors_[body];
      group = seats_[body].group;
      ready = ready && bodies[body].is_awake();
    }
    if (!ready) continue;
    if (info.break_force != unlimited || info.break_torque != unlimited) breakable.push(awake[index]);
    if (systems.has_joint(awake[index])) continue;
    const auto color = static_cast<u32>(std::countr_one(used));
    for (const u32 body : ends) joint_colors_[body] |= color < own_run ? u64{1} << color : 0;
    const auto family = static_cast<u32>(info.family);
    order_.push(keyed((group << color_bits | color) << family_bits | family, index));
  }
  for (const u32 joint : awake) {
    for (const u32 body : bodies_of(model.joints, joint)) joint_colors_[body] = 0;
  }
  std::ranges::sort(breakable);
  sort_keyed(order_, spare_order_);

  joints.clear();
  joint_guests.clear();
  joint_runs.clear();
  const u32 lanes = target.lanes;
  const auto key_at = [&](u32 at) { return static_cast<u32>(order_[at] >> 32); };
  u32 at = 0;
  for (u32 index = 0; index < groups.size(); ++index) {
    Group& group = groups[index];
    group.joint_runs.begin = joint_runs.size();
    group.joint_guests.begin = joint_guests.size();
    group.joint_bytes = group.joint_count = 0;
    const auto slot_of = [&](u32 body) {
      if (bodies[body].is_dynamic()) return seats_[body].slot;
      return group.members.size() + joint_guests.push(body) - group.joint_guests.begin;
    };

    while (at < order_.size() && key_at(at) >> (color_bits + family_bits) == index) {
      const u32 key = key_at(at);
      const auto family = static_cast<JointFamily>(key % (1 << family_bits));
      u32 end = at + 1;
      while (end < order_.size() && key_at(end) == key && (key >> family_bits) % (1 << color_bits) != own_run) ++end;
      const JointRun run{family, false, joints.item.size(), blocks_of(end - at, lanes), group.joint_bytes};
      if (joint_runs.size() == group.joint_runs.begin || !absorb(joint_runs.back(), run)) joint_runs.push(run);
      group.joint_bytes += run.batches * joint_batch_bytes(target, family);
      group.joint_count += end - at;
      const auto joint_at = [&](u32 i) { return awake[static_cast<u32>(order_[at + i])]; };
      joints.push_batches(model.joints, end - at, lanes, joint_at, slot_of);
      at = end;
    }
    joint_guests.extend(round_up(joint_guests.size(), lanes), 0);
    group.joint_runs.end = joint_runs.size();
    group.joint_guests.end = joint_guests.size();
  }
}

}  // namespace ledge
