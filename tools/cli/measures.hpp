// What a run cost.
#pragma once

#include <algorithm>
#include <cstdint>
#include <ledge/stats.hpp>
#include <optional>

namespace ledge::tools {

/// Each stage's milliseconds and each count, summed over the steps.
struct Profile {
  decltype(Stats::stage_ms) stage_ms{};
  double awake_bodies = 0;
  double pairs = 0;
  double solved_contacts = 0;
  double swept_bodies = 0;

  void add(const Stats& stats) {
    for (std::size_t stage = 0; stage < stage_ms.size(); ++stage) stage_ms[stage] += stats.stage_ms[stage];
    awake_bodies += static_cast<double>(stats.awake_bodies);
    pairs += static_cast<double>(stats.pairs);
    solved_contacts += static_cast<double>(stats.solved_contacts);
    swept_bodies += static_cast<double>(stats.swept_bodies);
  }
};

/// The wall time inside `World::step`.
struct Measures {
  std::uint64_t steps = 0;
  double step_ms = 0;  ///< Of all steps.
  double worst_step_ms = 0;
  std::optional<Profile> profile;

  double per_step(double sum) const { return sum / static_cast<double>(std::max<std::uint64_t>(steps, 1)); }
};

}  // namespace ledge::tools
