// What the world keeps for each joint.
#pragma once

#include <ledge/joint.hpp>

#include "base/generations.hpp"
#include "base/table.hpp"

namespace ledge {

// A spring's `hertz` when it is no spring, but as stiff as the solver allows.
inline constexpr float rigid_hertz = -1;
// Stands for an unlimited force or torque.
inline constexpr float vast_force = 1e30f;

// The spring, motor and limits of one coordinate of a joint.
struct JointDrive {
  struct Elastic {
    float hertz = 0, damping = 0;
    float rest = 0;
    float max_force = vast_force;
  } spring;
  struct Bounds {
    float motor_speed = 0, max_motor_force = 0;
    float lower = -vast, upper = vast;
  } bounds;
  struct Impulses {
    float spring = 0, motor = 0, limit = 0;  // Of the last substep.
    float unused = 0;
  } impulses;
};

// The part that the solver reads and writes, as 16-byte records. A plain hinge needs only the first line.
struct alignas(64) JointRecord {
  struct Anchors {
    Vec2 a{0, 0}, b{0, 0};  // In each body's frame.
  } anchors;
  struct Frame {
    Vec2 axis{1, 0};      // In a's frame.
    float reference = 0;  // The angle of b relative to a at which the joint's angle is zero.
    float ratio = 1;      // Of a pulley or gear.
  } frame;
  struct State {
    Vec2 impulse{0, 0};  // Of the rows that always hold, in the last substep.
    float angle = 0;     // Counts whole turns.
    float unused = 0;
  } state;
  struct Reaction {
    Vec2 force{0, 0};
    float torque = 0;
    float unused = 0;
  } reaction;
  JointDrive angular;
  JointDrive linear;  // Along the axis or the rope. For the pinned kinds, its spring is the pin's.
  Anchors grounds;    // Of a pulley, in the world.
  Record unused{};

  void forget_impulses() {
    state = {};
    reaction = {};
    angular.impulses = linear.impulses = {};
  }
};

// The kernels for joints.
enum class JointFamily : u8 { pin, driven_pin, slider, rod, pulley, gear };

inline JointFamily family_of(JointKind kind, const JointRecord& record) {
  switch (kind) {
    case JointKind::revolute: {
      const JointDrive& drive = record.angular;
      const bool free = drive.spring.hertz == 0 && drive.bounds.max_motor_force == 0 && drive.bounds.lower == -vast &&
                        drive.bounds.upper == vast;
      return free ? JointFamily::pin : JointFamily::driven_pin;
    }
    case JointKind::prismatic:
    case JointKind::wheel:
      return JointFamily::slider;
    case JointKind::distance:
      return JointFamily::rod;
    case JointKind::pulley:
      return JointFamily::pulley;
    case JointKind::gear:
      return JointFamily::gear;
    default:
      return JointFamily::driven_pin;
  }
}

struct JointInfo {
  JointKind kind{};
  JointFamily family{};
  u8 collide = 0;
  u8 geared = 0;                // A gear has been made with it.
  std::array<u32, 2> bodies{};  // For a gear, the moving body of each of its joints.
  std::array<u32, 2> next{}, previous{};
  std::array<u32, 2> coupled{};  // A gear's joints.
  u32 awake_index = absent;
  float break_force = unlimited, break_torque = unlimited;
  u64 user_data = 0;
};

struct Joints {
  Memory* memory;
  Table<JointInfo> info{memory};
  Generations generations{memory};
  Array<JointRecord> records{memory};
  Array<u32> awake{memory};
  bool awake_changed = true;  // For the solver's caches.

  JointId id_of(u32 joint) const { return {joint, generations[joint]}; }
  auto fields() { return std::tie(info, generations, records, awake); }
};

}  // namespace ledge
