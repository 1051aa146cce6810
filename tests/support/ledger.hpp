// Follows a world's events.
#pragma once

#include <ledge/engine.hpp>

#include <algorithm>
#include <cstdint>
#include <set>
#include <utility>

namespace ledge::test {

/// What the events so far say is touching and overlapping.
struct Ledger {
  using Pair = std::pair<ShapeId, ShapeId>;

  std::set<Pair> touches;   ///< The lesser id comes first.
  std::set<Pair> overlaps;  ///< The sensor comes first.
  int begins = 0;
  int unpaired = 0;          ///< Begins that came twice, and ends without a begin.
  std::uint64_t digest = 0;  ///< Of every event in order, and of the world's hash after each step. Not of generations.

  /// Call it after each step.
  void record(const World& world);
  /// Whether the two shapes are between a begin and an end.
  bool touching(ShapeId a, ShapeId b) const { return touches.contains(std::minmax(a, b)); }
};

}  // namespace ledge::test
