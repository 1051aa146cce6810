#include <algorithm>
#include <cmath>
#include <ledge/fixed_step.hpp>
#include <ledge/world.hpp>

namespace ledge {

FixedStep::FixedStep(World& world, float time_step, float longest_frame)
    : world_(&world), time_step_(time_step), longest_frame_(longest_frame) {
  // Together these bounds keep the steps of one frame countable.
  if (!(time_step >= 1e-6f && time_step <= limits::time_step)) {
    world.report({.call = "FixedStep", .cause = "time_step is not between a microsecond and a second"});
    time_step_ = 1 / 60.f;
  }
  if (!(longest_frame > 0 && longest_frame <= 1000)) {
    world.report({.call = "FixedStep", .cause = "longest_frame is not between 0 and 1000 seconds"});
    longest_frame_ = 0.25f;
  }
}

int FixedStep::advance(float seconds) {
  return advance(seconds, [this](float dt) { world_->step(dt); });
}

int FixedStep::take_due(float seconds) {
  if (!world_->check_unlocked("FixedStep::advance")) return 0;
  if (!is_finite(seconds) || seconds < 0) {
    world_->report({.call = "FixedStep::advance", .cause = "seconds is negative or not finite"});
    return 0;
  }
  unspent_ += std::min(seconds, longest_frame_);
  const double due = std::floor(unspent_ / time_step_);
  unspent_ = std::max(unspent_ - due * time_step_, 0.0);
  return static_cast<int>(due);
}

float FixedStep::fraction() const { return static_cast<float>(unspent_ / time_step_); }

Pose FixedStep::between(const Pose& before, const Pose& after) const {
  const float share = fraction();
  return {before.position + share * (after.position - before.position),
          wrap_angle(before.angle + share * wrap_angle(after.angle - before.angle))};
}

Pose FixedStep::pose(BodyId body) const {
  if (!world_->contains(body)) {
    world_->report({ErrorKind::bad_id, "FixedStep::pose", "body is null, stale or from another world"});
    return {};
  }
  const ConstBody view = world_->body(body);
  const Pose before = view.previous_pose();
  const Pose after = view.pose();
  Pose drawn = between(before, after);
  if (before.angle == after.angle) return drawn;
  // A body turns about its centre of mass, so that is the point which moves in a straight line.
  const Vec2 center = view.mass().center;
  drawn.position = between({before.transform() * center}, {after.transform() * center}).position -
                   Rotation::of(drawn.angle) * center;
  return drawn;
}

}  // namespace ledge
