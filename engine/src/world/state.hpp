// Everything behind a `World`.
#pragma once

#include <ledge/world.hpp>

#include "continuous/continuous.hpp"
#include "islands/islands.hpp"
#include "model/hooks.hpp"
#include "model/model.hpp"
#include "narrowphase/narrowphase.hpp"
#include "solver/solver.hpp"

namespace ledge {

struct WorldState {
  explicit WorldState(const WorldDef& def);

  // After memory has run out in mid-change: drops the state and the stages' caches. It cannot fail.
  void ruin();
  // After the model has been replaced. It cannot fail.
  void start_over();

  Memory memory;
  Model model;
  Crew crew;

  // The stages. `ruin` lists them too.
  LookAhead look_ahead{&memory};
  Narrowphase narrowphase{&memory};
  Solver solver{&memory};
  Islands islands{&memory};
  Findings<u32> escaped{&memory};

  bool stepping = false;
  bool ruined = false;  // Every call is refused, until a restore or a load.
  bool profiling = false;
  std::array<double, stage_names.size()> stage_ms{};
  std::vector<Convex> new_pieces;  // Of the shape that is being made.

  Hooks hooks;  // Last, so that a module can still use the world while it is destroyed.
};

}  // namespace ledge
