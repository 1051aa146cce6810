// Takes one group through all the substeps of a step.
#pragma once

#include "solver/solver.hpp"

namespace ledge {

struct GroupJob {
  Model& model;
  const Layout& layout;
  const Group& group;
  std::span<System* const> systems;  // Those whose bodies are in it.
  const Substep& step;
  u32 substeps;
  std::span<Workspace> workspaces;
  u32 worker;  // Whose workspace holds the group.
  Crew* crew;  // Null when that worker solves it alone.
};

void solve_group(const GroupJob& job);

}  // namespace ledge
