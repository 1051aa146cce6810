// A value over time, kept as few keyframes.
#pragma once

#include <array>
#include <cstdint>
#include <ledge/math.hpp>
#include <vector>

namespace ledge::tools {

/// Keyframes whose straight joins pass within a tolerance of every sample. It needs no memory for the samples:
/// it keeps the range of slopes from the last keyframe that fit them all ("swinging door" compression).
class Track {
 public:
  struct Key {
    std::uint64_t frame;
    Vec2 value;
  };

  Track(Key first, float tolerance) : keys_{first}, last_(first), tolerance_(tolerance) {}

  /// Adds a later sample. The value stood still from the last sample until the frame before this one.
  /// With `jump` it does not slide to the new value either. Returns how many keyframes that took.
  std::size_t add(Key sample, bool jump) {
    const std::size_t before = keys_.size();
    if (sample.value == last_.value) return 0;
    if (sample.frame > last_.frame + 1) extend({sample.frame - 1, last_.value});
    if (jump) {
      extend({sample.frame, last_.value});
      keep(last_);
      keep(last_ = sample);
    } else {
      extend(sample);
    }
    return keys_.size() - before;
  }

  Vec2 last() const { return last_.value; }

  /// The keyframes, padded to span frames 0 to `end`. A value that never changed has just one.
  std::vector<Key> keys(std::uint64_t end) const {
    std::vector<Key> all = keys_;
    if (last_.frame > all.back().frame) all.push_back(last_);
    if (all.size() == 1) return all;
    if (all.front().frame > 0) all.insert(all.begin(), {0, all.front().value});
    if (all.back().frame < end) all.push_back({end, all.back().value});
    return all;
  }

 private:
  void keep(Key key) {
    keys_.push_back(key);
    lowest_ = Vec2(-unlimited);
    highest_ = Vec2(unlimited);
  }

  Vec2 slope(Key to, float offset) const {
    return (to.value + offset - keys_.back().value) / static_cast<float>(to.frame - keys_.back().frame);
  }

  void extend(Key sample) {
    const Vec2 wanted = slope(sample, 0);
    if (glm::clamp(wanted, lowest_, highest_) != wanted) keep(last_);
    lowest_ = glm::max(lowest_, slope(sample, -tolerance_));
    highest_ = glm::min(highest_, slope(sample, tolerance_));
    last_ = sample;
  }

  std::vector<Key> keys_;
  Key last_;
  float tolerance_;
  Vec2 lowest_{-unlimited};
  Vec2 highest_{unlimited};
};

}  // namespace ledge::tools
