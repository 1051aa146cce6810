// What a world holds, and where its time goes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace ledge {

/// The parts of a step, in order.
enum class Stage : std::uint8_t {
  before_step,
  pairs,
  manifolds,
  contacts,
  batching,
  solve,
  continuous,
  placing,
  sensors,
  sleep,
  after_step,
};

/// The name of each `Stage`.
inline constexpr std::array<std::string_view, 11> stage_names{"before_step", "pairs", "manifolds",  "contacts",
                                                              "batching",    "solve", "continuous", "placing",
                                                              "sensors",     "sleep", "after_step"};

/// A world's counts now, and the last step's.
struct Stats {
  std::size_t bodies = 0;
  std::size_t awake_bodies = 0;
  std::size_t shapes = 0;
  std::size_t pieces = 0;  ///< Convex pieces of all shapes.
  std::size_t joints = 0;
  std::size_t pairs = 0;            ///< Pairs of pieces whose boxes overlap, asleep or not.
  std::size_t solved_contacts = 0;  ///< In the last step.
  std::size_t swept_bodies = 0;     ///< Bodies whose path continuous collision checked after the last solve.
  std::size_t memory_bytes = 0;     ///< Taken from the world's allocator.
  /// Milliseconds in each `Stage` of the last step; zero unless `World::set_profiling` is on.
  std::array<double, stage_names.size()> stage_ms{};
};

}  // namespace ledge
