// Moves every awake body through one step: soft constraints in substeps, a group at a time.
#pragma once

#include <vector>

#include "constraint/body_kernels.hpp"
#include "constraint/velocity_map.hpp"
#include "contacts/contact_kernels.hpp"
#include "solver/layout.hpp"

namespace ledge {

struct CopyMap : VelocityMap {
  Record given;  // The copy's velocity at the start of the pass.
};

// One worker's storage for a group, and what it found in all of its groups.
struct alignas(64) Workspace {
  Memory* memory;
  Array<Record> slots{memory};
  Array<float> contact_batches{memory}, rare_rows{memory};
  Array<BatchNotes> notes{memory};
  Array<std::byte> joint_batches{memory};
  Array<CopyMap> copy_maps{memory};

  ContactFindings contacts{memory};
  BodyFindings bodies{memory};

  void make_room(const Group& group, u32 lanes, bool rare);
};

class Solver {
 public:
  explicit Solver(Memory* memory);

  // `joining` are the contacts that are new to the solver.
  void arrange(Model& model, std::span<const u32> joining);
  // `suspects` are bodies to count as strayed, whatever they do.
  void solve(Model& model, Crew& crew, std::span<const u32> suspects);

  Layout layout;
  // The outcome of the last solve. Each list is sorted, so that nothing after it depends on groups or threads.
  Array<u32> touch_changes;  // Contacts.
  Array<u32> strayed, blown_up;
  bool any_rested = false;

 private:
  std::span<System* const> systems_of(const Group& group) const;
  void gather_findings(Model& model);

  Memory* memory_;
  Substep step_{};
  u32 substeps_ = 0;
  Systems systems_;
  Array<System*> grouped_systems_;
  Array<u32> system_starts_;  // In that list, by group.
  std::pmr::vector<Workspace> workspaces_;
  Array<u64> order_, spare_order_;
};

}  // namespace ledge
