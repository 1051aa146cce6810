// Decides how much of a step to share between threads, by trying each way now and then.
//
// Sharing pays only if the cores can pass data quickly, which varies tenfold between machines and with where
// the system puts the threads. The choice never changes a result, so it can safely follow the clock.
#pragma once

#include <algorithm>
#include <array>

#include "base/types.hpp"

namespace ledge {

enum class Sharing : u8 {
  everything,
  whole_groups,  // Every stage, but no single group of the solver.
  nothing,
};

class Pacer {
 public:
  Sharing choice() const { return step_ < trial_steps ? static_cast<Sharing>(step_ / steps_per_try) : best_; }

  // From now on it shares everything.
  void stop_trying() { adaptive_ = false; }

  // Call after each step that followed `choice`.
  void record(double seconds) {
    if (!adaptive_) return;  // The first try is that of sharing everything.
    if (step_ < trial_steps) {
      double& quickest = quickest_[step_ / steps_per_try];
      quickest = step_ % steps_per_try == 0 ? seconds : std::min(quickest, seconds);
    }
    if (++step_ == trial_steps) {
      const auto winner = static_cast<Sharing>(std::ranges::min_element(quickest_) - quickest_.begin());
      period_ = winner == best_ ? std::min(2 * period_, longest_period) : shortest_period;
      best_ = winner;
    }
    if (step_ == period_) step_ = 0;
  }

 private:
  static constexpr u32 steps_per_try = 2;  // The first finds its data in the wrong caches.
  static constexpr u32 trial_steps = 3 * steps_per_try;
  static constexpr u32 shortest_period = 32, longest_period = 128;

  std::array<double, 3> quickest_{};
  Sharing best_ = Sharing::nothing;
  u32 period_ = shortest_period;
  u32 step_ = 0;
  bool adaptive_ = true;
};

}  // namespace ledge
