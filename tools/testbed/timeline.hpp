// The recent past of a world.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <ledge/world.hpp>

namespace ledge::testbed {

/// Snapshots within a budget of memory: one for each step of a small world, and fewer for a large one.
class Timeline {
 public:
  struct Moment {
    std::uint64_t step = 0;
    Snapshot snapshot;
  };

  const std::deque<Moment>& moments() const { return moments_; }

  /// Call it at the start and after each step. Moments from the world's present step on are a future that is over.
  void record(const World& world) {
    while (!moments_.empty() && moments_.back().step >= world.step_count()) {
      bytes_ -= moments_.back().snapshot.memory_bytes();
      moments_.pop_back();
    }
    if (!moments_.empty() &&
        world.step_count() - moments_.back().step <= moments_.back().snapshot.memory_bytes() / bytes_per_step) {
      return;
    }
    Moment& now = moments_.emplace_back();
    now.step = world.step_count();
    world.save(now.snapshot);
    bytes_ += now.snapshot.memory_bytes();
    while (moments_.size() > 2 && (bytes_ > budget || moments_.size() > max_moments)) {
      bytes_ -= moments_.front().snapshot.memory_bytes();
      moments_.pop_front();
    }
  }

  /// The last moment that is not after `step`, or else the first.
  const Moment& at(std::uint64_t step) const {
    const auto after = std::ranges::upper_bound(moments_, step, {}, &Moment::step);
    return after == moments_.begin() ? *after : *std::prev(after);
  }

 private:
  static constexpr std::size_t budget = 256'000'000;
  static constexpr std::size_t bytes_per_step = 256'000;
  static constexpr std::size_t max_moments = 3600;

  std::deque<Moment> moments_;
  std::size_t bytes_ = 0;
};

}  // namespace ledge::testbed
