// Steps of one length at any frame rate, and smooth poses to draw between them.
#pragma once

#include <concepts>
#include <ledge/id.hpp>
#include <ledge/math.hpp>

namespace ledge {

class World;

/// Turns the time of each frame into whole steps, so that the simulation does not depend on the frame rate.
class FixedStep {
 public:
  /// Both times are in seconds. A frame counts for at most `longest_frame`, so that a stall is not followed by
  /// a flood of steps. A bad value is reported, and its default is used. The world must outlive this.
  explicit FixedStep(World& world, float time_step = 1 / 60.f, float longest_frame = 0.25f);

  /// Takes the steps that are due after a frame of `seconds`, and returns how many.
  int advance(float seconds);

  /// Likewise, but calls `step(dt)` for each, which must step the world. Give it the input before that and read
  /// the events after: a frame may have several steps, and each one replaces the events.
  int advance(float seconds, std::invocable<float> auto&& step) {
    const int due = take_due(seconds);
    for (int i = 0; i < due; ++i) step(time_step_);
    return due;
  }

  /// Where to draw a body in this frame: between its last two poses, and so up to one step in the past.
  /// A body that was teleported, or went through a portal, is drawn where it arrived.
  Pose pose(BodyId body) const;
  /// The pose that lies as far from `before` to `after` as this frame lies between two steps.
  Pose between(const Pose& before, const Pose& after) const;
  /// How far this frame lies between two steps, from 0 to 1.
  float fraction() const;

 private:
  int take_due(float seconds);

  World* world_;
  float time_step_;
  float longest_frame_;
  double unspent_ = 0;  // Seconds.
};

}  // namespace ledge
