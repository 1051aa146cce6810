// Solves batches of joints, or describes their rows.
#pragma once

#include "constraint/row.hpp"
#include "constraint/substep.hpp"
#include "constraint/tickets.hpp"
#include "model/bodies.hpp"
#include "model/joints.hpp"
#include "simd/target.hpp"

namespace ledge {

// The bodies that a joint acts on: two, or four for a gear.
inline std::array<u32, 4> bodies_of(const Joints& joints, u32 joint) {
  const JointInfo& info = joints.info[joint];
  if (info.kind != JointKind::gear) return {info.bodies[0], info.bodies[1], 0, 0};
  const auto& first = joints.info[info.coupled[0]].bodies;
  const auto& second = joints.info[info.coupled[1]].bodies;
  return {first[0], first[1], second[0], second[1]};
}

struct JointTickets : Tickets {
  Array<u32> body_a{memory}, body_b{memory};

  void clear() {
    Tickets::clear();
    body_a.clear();
    body_b.clear();
  }

  // Adds `joint_at(0)` to `joint_at(count - 1)`, which are of one family, and pads them to whole batches.
  // A batch of gears has two rows of tickets: one for each of the joints that they couple.
  template <class JointAt, class SlotOf>
  void push_batches(const Joints& joints, u32 count, u32 lanes, const JointAt& joint_at, const SlotOf& slot_of) {
    const u32 halves = joints.info[joint_at(0)].family == JointFamily::gear ? 2 : 1;
    for (u32 first = 0; first < count; first += lanes) {
      for (u32 half = 0; half < halves; ++half) {
        for (u32 i = first; i < first + lanes; ++i) {
          const u32 joint = i < count ? joint_at(i) : 0;
          const std::array<u32, 4> ends = bodies_of(joints, joint);
          body_a.push(ends[2 * half]);
          body_b.push(ends[2 * half + 1]);
          const u32 slot_a = slot_of(ends[2 * half]);
          push(joint, slot_a, slot_of(ends[2 * half + 1]));
        }
      }
    }
  }
};

// Batches of joints of one family.
struct JointRun {
  JointFamily family;
  bool in_turn;  // Each batch is a whole colour, and there are at most `longest_run`. Otherwise they share no body.
  u32 first_ticket;
  u32 batches;
  u32 first_byte;  // Of its batches, within the group's.
};

struct JointJob {
  const Substep& step;
  Slots slots;
  const JointTickets& tickets;
  const JointRun& run;
  const Motion* motion;
  Joints& joints;
  std::byte* storage;  // Of all the runs.
};

u32 joint_batch_bytes(Target target, JointFamily family);

// `batches` count from the run's first.
void solve_joints(Target target, Pass pass, const JointJob& job, Range batches);

// How many rows of a sheet each joint of a family takes. A gear's two are the halves of one.
constexpr u32 joint_row_count(JointFamily family) {
  constexpr std::array<u32, 6> counts{2, 5, 8, 3, 3, 2};
  return counts[static_cast<u32>(family)];
}

// For all of the run. Its pins must be rigid.
void describe_joints(Target target, RowPass pass, const JointJob& job, RowSheet sheet);

}  // namespace ledge
