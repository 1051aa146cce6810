// Arranges the awake bodies, contacts and joints into groups and batches for the solver's kernels.
// It is only a cache: no arrangement gives a different result from another.
#pragma once

#include "contacts/contact_kernels.hpp"
#include "exact/systems.hpp"
#include "islands/islands.hpp"
#include "joints/joint_kernels.hpp"
#include "model/model.hpp"

namespace ledge {

// Islands that are solved together, start to finish, while they are in cache. Each body has a slot in the group.
// A static or kinematic body gets a fresh slot for each use, so that no two lanes or threads share one.
struct Group {
  // The slots, in order. The first three are lists of bodies, padded to whole batches.
  Range members;       // In `Layout::members`.
  Range joint_guests;  // In `Layout::joint_guests`: the fixed ends of joints.
  Range guests;        // In `Layout::guests`: the kinematic sides of contacts.
  Range copies;        // In `Layout::copies`.
  u32 stills = 0;      // The static sides of contacts, and padding.

  u32 first_batch = 0;
  u32 batches = 0;
  // Where the batches of each colour that is in use start, from `first_batch`; and then the split ones.
  std::array<u32, color_count + 1> colors{};
  u32 colors_used = 0;
  Range joint_runs;
  u32 joint_bytes = 0;
  Range locked;
  u32 contact_count = 0, joint_count = 0;

  u32 moving_slots() const { return members.size() + joint_guests.size() + guests.size(); }
  u32 slots() const { return moving_slots() + copies.size() + stills; }
  u32 first_split() const { return colors[colors_used]; }
  u32 weight() const { return members.size() + contact_count + joint_count; }
};

// A split contact's own copy of a dynamic body, which has `share` of its mass (Tonge et al., "mass splitting").
struct BodyCopy {
  u32 body;  // Maybe an image.
  u32 home;  // The slot of the real body.
  float share;
};

struct LockedBody {
  u32 slot;
  u32 flags;  // Of `BodyInfo`.
};

struct Seat {
  u32 group = absent;
  u32 slot = 0;
};

class Layout {
 public:
  explicit Layout(Memory* memory);

  // Rebuilds whatever the model's changes have outdated. `joining` are the contacts that are new to the solver.
  // It leaves out the constraints that `systems` solve.
  void update(Model& model, const Systems& systems, std::span<const u32> joining);
  // Whether finding the islands is likely to split a group that has grown too large, or to drop empty ones.
  bool wants_regrouping() const;
  void regroup(Model& model, const Islands& islands);
  // After the model was replaced.
  void reset(Model& model);
  // Where an awake, dynamic body is.
  Seat seat(u32 body) const { return seats_[body]; }

  Target target;        // Of the batches.
  Array<Group> groups;  // The last holds the kinematic bodies, which the others read, and so is solved after them.
  Array<u32> members, joint_guests, guests;
  Array<BodyCopy> copies;
  Array<LockedBody> locked;
  Tickets contacts;
  Array<BatchTag> tags;
  u32 contact_count = 0;
  bool any_lively = false;  // Whether any contact may have `lively_restitution`.
  bool any_rare = false;    // Whether any contact may be rich, or bounce.

  JointTickets joints;
  Array<JointRun> joint_runs;
  Array<u32> breakable;  // Joints.

 private:
  struct Entry {
    u32 contact, slot_a, slot_b, key;
  };
  struct Visitor {
    u32 group, index, body;
  };

  void list_newcomers(const Bodies& bodies, bool all_in_one);
  bool merge_groups(const Model& model, std::span<const u32> joining);
  void seat_bodies(const Model& model);
  void seat_joints(const Model& model, const Systems& systems);
  void seat_contacts(const Model& model, const Systems& systems);
  void sort_contacts(const Model& model, const Systems& systems);
  u32 stand_in(const Model& model, const Pair& pair, u32 side, u32 group);
  void lay_out_batches();
  void seat_visitors(const Model& model);

  Array<Seat> seats_;        // By body. The group is remembered between steps.
  u32 group_count_ = 1;      // Without the kinematic one.
  bool regrouped_ = false;   // And nothing has joined or left since.
  bool any_merged_ = false;  // Since the last regrouping.
  bool was_reset_ = false;   // The model's contacts then link bodies without having been seen to join.
  u32 roll_calls_ = 0;
  Array<u32> stamps_;  // By body: its generation, and the last roll call at which it was awake.
  Array<u32> set_weights_;

  u32 colors_used_ = 0;  // A bit for each.
  Array<u32> counts_;
  Array<Entry> entries_;
  Array<Visitor> new_guests_, new_copies_;
  Array<u32> splits_;  // By body; zero between uses.
  Array<u64> order_, spare_order_, joint_colors_;
};

}  // namespace ledge
