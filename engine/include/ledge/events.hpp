// What happened in a step.
#pragma once

#include <ledge/id.hpp>
#include <ledge/math.hpp>

#include <cstdint>
#include <span>

namespace ledge {

/// One side of an event. It still says who that was when the ids have gone stale.
/// An image's events name its source.
struct Party {
  ShapeId shape{};
  BodyId body{};
  std::uint64_t shape_data = 0;  ///< The shape's user data.
  std::uint64_t body_data = 0;   ///< The body's user data.
  Cell cell{};                   ///< If the shape is a kind of tile, the cell in which it happened.

  /// Whether they are the same party. A touch may end in another cell than it began in, so `cell` is left out.
  friend bool operator==(const Party& a, const Party& b) {
    return a.shape == b.shape && a.body == b.body && a.shape_data == b.shape_data && a.body_data == b.body_data;
  }
};

/// Two shapes began to touch. However many pieces they have, there is one begin, and later exactly one end.
struct ContactBegin {
  Party a{};
  Party b{};
  Vec2 normal{0, 0};  ///< From a to b.
};

/// Two shapes stopped touching, or one of them was destroyed, disabled or filtered out.
struct ContactEnd {
  Party a{};
  Party b{};
};

/// Two shapes met at more than `WorldDef::bounce_speed`.
struct ContactHit {
  Party a{};
  Party b{};
  Vec2 point{0, 0};
  Vec2 normal{0, 0};  ///< From a to b.
  float speed = 0;    ///< Of the approach along the normal, per second.
};

/// What the solver did at one touching contact in this step. Impulses are in mass times length per second.
struct ContactImpulse {
  Party a{};
  Party b{};
  Vec2 point{0, 0};
  Vec2 normal{0, 0};           ///< From a to b.
  float normal_impulse = 0;    ///< On b, along the normal.
  float friction_impulse = 0;  ///< On b, along `(normal.y, -normal.x)`.
};

/// A shape began or stopped overlapping a sensor. One that crosses within a step does both in that step.
struct SensorEvent {
  Party sensor{};
  Party visitor{};
};

/// A joint passed its `break_force` or `break_torque`, and was destroyed.
struct JointBreak {
  JointId joint{};
  BodyId body_a{};
  BodyId body_b{};
  std::uint64_t user_data = 0;
  Vec2 force{0, 0};
  float torque = 0;
};

/// The events of one step, with those of changes made since the step before. They stay valid and unchanged
/// until the next step or restore, so the world may be changed while they are read.
struct Events {
  std::span<const ContactBegin> contact_begin{};
  std::span<const ContactEnd> contact_end{};
  std::span<const ContactHit> contact_hit{};
  std::span<const ContactImpulse> contact_impulse{};
  std::span<const SensorEvent> sensor_begin{};
  std::span<const SensorEvent> sensor_end{};
  std::span<const JointBreak> joint_break{};
  std::span<const BodyId> blown_up{};  ///< Bodies that left `ledge::limits`, and were disabled where they last were.
};

/// A body that the last step moved.
struct BodyMove {
  BodyId body{};
  std::uint64_t user_data = 0;
  Pose pose{};
  bool fell_asleep = false;
};

}  // namespace ledge
