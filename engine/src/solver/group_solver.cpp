#include "solver/group_solver.hpp"

#include "contacts/contact_kernels.hpp"
#include "joints/joint_kernels.hpp"

namespace ledge {
namespace {

constexpr u32 bodies_per_block = 512;
constexpr u32 constraints_per_block = 256;
static_assert(constraints_per_block >= longest_run * max_lanes, "threads must not share a run that is solved in turn");

class GroupSolver : GroupJob {
 public:
  explicit GroupSolver(const GroupJob& job)
      : GroupJob(job),
        workspace_(workspaces[worker]),
        slots_(Slots::in(workspace_.slots.data(), group.slots())),
        bodies_(BodyKernels::of(layout.target)),
        solve_contacts_(contact_kernels(layout.target)),
        contacts_{step,
                  slots_,
                  layout.contacts.item.data() + std::size_t{group.first_batch} * layout.target.lanes,
                  layout.contacts.offset_a.data() + std::size_t{group.first_batch} * layout.target.lanes,
                  layout.contacts.offset_b.data() + std::size_t{group.first_batch} * layout.target.lanes,
                  layout.tags.data() + group.first_batch,
                  group.first_split(),
                  model.contacts.records.data(),
                  model.contacts.extras.data(),
                  workspace_.contact_batches.data(),
                  workspace_.rare_rows.data(),
                  workspace_.notes.data()} {}

  void run() {
    load();
    constrain(Pass::prepare);
    for (u32 substep = 1; substep <= substeps; ++substep) {
      if (substep > 1) over_moving_slots([&](Block block) { bodies_.accelerate(slots_, block.begin, block.end); });
      constrain(Pass::push);
      over_moving_slots([&](Block block) { bodies_.advance(slots_, step.h, block.begin, block.end); });
      elapsed_ += step.h;
      constrain(substep < substeps ? Pass::relax : Pass::last_relax);
    }
    const bool bouncy = std::ranges::any_of(std::span(contacts_.notes, group.batches), &BatchNotes::bouncy);
    bouncy ? constrain(Pass::bounce) : solve_systems(Pass::bounce);
    spread(group.members.size(), bodies_per_block, [&](Block block) {
      bodies_.finish(step, model.bodies.motion.data(), part_of(layout.members, group.members, block), slots_,
                     block.begin, workspaces[block.worker].bodies);
    });
  }

 private:
  template <class Body>
  void spread(u32 count, u32 grain, const Body& body) const {
    if (crew != nullptr) {
      crew->for_each(count, grain, body);
    } else if (count > 0) {
      body(Block{0, 0, count, worker});
    }
  }

  template <class Body>
  void over_moving_slots(const Body& body) const {
    spread(group.moving_slots(), 4 * bodies_per_block, body);
  }

  static std::span<const u32> part_of(const Array<u32>& list, Range range, Block block) {
    return list.span().subspan(range.begin + block.begin, block.end - block.begin);
  }

  std::span<const BodyCopy> copies() const {
    return layout.copies.span().subspan(group.copies.begin, group.copies.size());
  }

  void load() {
    u32 first = 0;
    std::atomic<bool> offset = false;
    const auto load_list = [&](const Array<u32>& list, Range range) {
      spread(range.size(), bodies_per_block, [&](Block block) {
        if (bodies_.load(step, model.bodies.motion.data(), part_of(list, range, block), slots_, first + block.begin))
          offset.store(true, std::memory_order_relaxed);
      });
      first += range.size();
    };
    load_list(layout.members, group.members);
    load_list(layout.joint_guests, group.joint_guests);
    load_list(layout.guests, group.guests);
    slots_.offset = contacts_.slots.offset = offset.load(std::memory_order_relaxed);
    for (Record* array : {slots_.velocity, slots_.unconstrained, slots_.moved, slots_.acceleration, slots_.inertia}) {
      const bool only_for_bounces = array == slots_.unconstrained || array == slots_.acceleration;
      if (layout.any_rare || !only_for_bounces) std::memset(array + first, 0, (group.slots() - first) * sizeof(Record));
    }
    hold_locked_axes(slots_.acceleration);
    hold_locked_axes(slots_.velocity);
    hold_locked_axes(slots_.unconstrained);
    load_copies(first);
  }

  void load_copies(u32 slot) {
    CopyMap* map = workspace_.copy_maps.data();
    for (const BodyCopy& copy : copies()) {
      *map = {VelocityMap::of(model.bodies, copy.body), {}};
      const Record inertia = slots_.inertia[copy.home];
      slots_.inertia[slot] = {inertia.x / copy.share, inertia.y / copy.share, copy.share, inertia.w};
      slots_.unconstrained[slot] = (*map)(slots_.unconstrained[copy.home]);
      slots_.acceleration[slot] = (*map)(slots_.acceleration[copy.home], 0);
      ++map;
      ++slot;
    }
  }

  void hold_locked_axes(Record* array) const {
    for (const LockedBody& body : layout.locked.span().subspan(group.locked.begin, group.locked.size())) {
      if ((body.flags & BodyInfo::lock_x) != 0) array[body.slot].x = 0;
      if ((body.flags & BodyInfo::lock_y) != 0) array[body.slot].y = 0;
    }
  }

  void constrain(Pass pass) {
    if (pass != Pass::bounce) solve_joint_runs(pass);
    // Threads must meet after each colour. One thread goes straight through them all.
    for (u32 color = 0, stride = crew != nullptr ? 1 : group.colors_used; color < group.colors_used; color += stride)
      solve_batches(pass, {group.colors[color], group.colors[color + stride]});
    if (group.copies.size() > 0) solve_split_contacts(pass);
    hold_locked_axes(slots_.velocity);
    solve_systems(pass);
  }

  void solve_systems(Pass pass) {
    spread(static_cast<u32>(systems.size()), 1, [&](Block block) {
      for (System* system : systems.subspan(block.begin, block.end - block.begin))
        system->run(pass, model, step, slots_, workspaces[block.worker].contacts);
    });
  }

  void solve_batches(Pass pass, Range batches) {
    spread(batches.size(), constraints_per_block / layout.target.lanes, [&](Block block) {
      solve_contacts_[static_cast<u32>(pass)](contacts_, {batches.begin + block.begin, batches.begin + block.end},
                                              workspaces[block.worker].contacts);
    });
  }

  void solve_joint_runs(Pass pass) {
    for (const JointRun& run : layout.joint_runs.span().subspan(group.joint_runs.begin, group.joint_runs.size())) {
      const JointJob job{
          step, slots_, layout.joints, run, model.bodies.motion.data(), model.joints, workspace_.joint_batches.data()};
      spread(run.batches, constraints_per_block / layout.target.lanes, [&](Block block) {
        solve_joints(layout.target, pass, job, {block.begin, block.end});
      });
    }
  }

  // All at once, each on its own copies. A body then takes the mean of its copies' changes.
  void solve_split_contacts(Pass pass) {
    const u32 first = group.moving_slots();
    const std::span<const BodyCopy> list = copies();
    CopyMap* const maps = workspace_.copy_maps.data();
    for (u32 i = 0; i < list.size(); ++i) {
      slots_.velocity[first + i] = maps[i].given = maps[i](slots_.velocity[list[i].home]);
      slots_.moved[first + i] = maps[i](slots_.moved[list[i].home], elapsed_);
    }
    solve_batches(pass, {group.first_split(), group.batches});
    for (u32 i = 0; i < list.size(); ++i) {
      const Record now = slots_.velocity[first + i];
      Vec2 change{now.x - maps[i].given.x, now.y - maps[i].given.y};
      if (!maps[i].identity) change = maps[i].rotation.inverse() * change;
      Record& home = slots_.velocity[list[i].home];
      const float share = list[i].share;
      home = {home.x + share * change.x, home.y + share * change.y, home.z + share * (now.z - maps[i].given.z), 0};
    }
  }

  Workspace& workspace_;
  Slots slots_;
  BodyKernels bodies_;
  ContactKernels solve_contacts_;
  ContactJob contacts_;
  float elapsed_ = 0;  // Seconds of this step.
};

}  // namespace

void solve_group(const GroupJob& job) { GroupSolver(job).run(); }

}  // namespace ledge
