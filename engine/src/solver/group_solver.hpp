// Takes one group through all the substeps of a step.
#pragma once

#include "solver/solver.hpp"

namespace ledge {

// `Workspace::slots` holds the arrays of `Slots` end to end, each starting on a cache line.
inline constexpr u32 slot_array_count = sizeof(Slots) / sizeof(Record*);
inline u32 slot_array_length(const Group& group) { return round_up(group.slots(), 4); }

struct GroupJob {
  Model& model;
  const Layout& layout;
  const Group& group;
  const Substep& step;
  u32 substeps;
  std::span<Workspace> workspaces;
  u32 worker;  // Whose workspace holds the group.
  Crew* crew;  // Null when that worker solves it alone.
};

void solve_group(const GroupJob& job);

}  // namespace ledge
