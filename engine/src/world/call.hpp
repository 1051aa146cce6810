// Checks the arguments of one public call. Each check reports its own failure, and returns whether it passed.
#pragma once

#include <ledge/float_mode.hpp>

#include <cmath>

#include "world/state.hpp"

namespace ledge {

inline bool exists(const Model& model, BodyId id) { return model.bodies.generations.names_one(id); }
inline bool exists(const Model& model, ShapeId id) { return model.shape_generations.names_one(id); }
inline bool exists(const Model& model, JointId id) { return model.joints.generations.names_one(id); }

class Call {
 public:
  Call(const WorldState& state, std::string_view name) : world(state), model(state.model), name_(name) {}

  // The cause is `what` followed by `fault`.
  void refuse(ErrorKind kind, std::string_view what, std::string_view fault = {}) const;

  bool need(bool fine, std::string_view what, std::string_view fault = {}) const {
    if (fine && !world.ruined) [[likely]]
      return true;
    refuse(ErrorKind::bad_value, what, fault);
    return false;
  }
  // Every other check includes this one.
  bool usable() const { return need(true, {}); }
  bool room(std::size_t wanted, u32 limit, std::string_view which) const {
    if (wanted > limit) refuse(ErrorKind::over_limit, "the world would pass ", which);
    return wanted <= limit;
  }
  bool unlocked() const {
    if (world.hooks.holds.load(std::memory_order_relaxed) == 0) [[likely]]
      return usable();
    refuse(ErrorKind::wrong_moment, "the world cannot change inside pre_solve, accept_hit, body_destroyed or draw");
    return false;
  }
  bool between_steps() const {
    if (world.stepping) refuse(ErrorKind::wrong_moment, "it cannot be called during a step");
    return !world.stepping && unlocked();
  }
  // For saving, which other const calls do not hinder.
  bool settled() const {
    if (world.hooks.changes == 0) return usable();
    refuse(ErrorKind::wrong_moment, "the world is in the middle of a change, as in pre_solve or body_destroyed");
    return false;
  }
  // For restoring and loading, which mend a ruined world.
  bool may_replace() const { return world.ruined || between_steps(); }

  bool has(BodyId id) const { return exists(model, id) || missing("the body id", id.index); }
  bool has(ShapeId id) const { return exists(model, id) || missing("the shape id", id.index); }
  bool has(JointId id) const { return exists(model, id) || missing("the joint id", id.index); }
  template <class Tag>
  bool may_change(Id<Tag> id) const {
    return unlocked() && has(id);
  }
  // For what an image takes from its source.
  bool may_steer(BodyId id) const {
    return may_change(id) && need(model.bodies.info[id.index].source == 0, "the body is an image: change its source");
  }

  bool number(float value, std::string_view what) const {
    return need(std::abs(value) <= limits::magnitude, what, " is not finite, or is past limits::magnitude");
  }
  bool number(Vec2 value, std::string_view what) const { return number(value.x, what) && number(value.y, what); }
  bool amount(float value, std::string_view what) const {
    return number(value, what) && need(value >= 0, what, " is negative");
  }
  // An amount that may be `unlimited`.
  bool limit(float value, std::string_view what) const {
    return need(value >= 0 && value <= unlimited, what, " is negative or not finite");
  }
  bool position(Vec2 value, std::string_view what) const {
    const float most = model.tuning().max_coordinate;
    return need(std::abs(value.x) <= most && std::abs(value.y) <= most, what,
                " is not finite, or is past limits::coordinate");
  }
  bool pose(const Pose& value) const { return position(value.position, "position") && number(value.angle, "angle"); }
  bool velocity(Vec2 value, std::string_view what) const {
    const float most = model.tuning().max_speed;
    return need(glm::dot(value, value) <= 1.001f * most * most, what, " is not finite, or is past limits::speed");
  }
  bool spin(float value, std::string_view what) const {
    return need(std::abs(value) <= limits::spin, what, " is not finite, or is past limits::spin");
  }
  bool box(const Aabb& value) const {
    return need(is_finite(value.lower) && is_finite(value.upper), "the box is not finite") &&
           need(value.lower.x <= value.upper.x && value.lower.y <= value.upper.y,
                "the box's lower corner is past its upper");
  }
  bool piece(const Convex& value) const;

  // Cuts a box down to where things can be, so that it does not overlap the trees' empty slots.
  static Aabb within_limits(const Aabb& box) {
    return {glm::clamp(box.lower, -0.5f * vast, 0.5f * vast), glm::clamp(box.upper, -0.5f * vast, 0.5f * vast)};
  }

  const WorldState& world;
  const Model& model;

 private:
  [[gnu::cold]] bool missing(std::string_view what, u32 index) const;

  std::string_view name_;
  FloatMode mode_{FloatMode::quick};  // For the work that follows the checks.
};

// The views that change a world can only be made from one that is not const.
inline WorldState& writable(const WorldState* world) { return *const_cast<WorldState*>(world); }

}  // namespace ledge
