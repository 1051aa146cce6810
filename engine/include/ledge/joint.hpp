// Joints. Anchors and axes are given in the world, as the bodies stand when the joint is made.
#pragma once

#include <ledge/id.hpp>
#include <ledge/math.hpp>

#include <cstdint>
#include <optional>
#include <variant>

namespace ledge {

struct WorldState;

/// The range of a joint's coordinate: radians for a turn, else a length.
struct Limits {
  float lower = -unlimited;
  float upper = unlimited;
};

/// Drives a joint's coordinate at a speed. With a speed of zero it is friction.
struct Motor {
  float speed = 0;      ///< Radians or length per second.
  float max_force = 0;  ///< A torque or a force. Zero turns the motor off.
};

/// Pulls a joint's coordinate to its rest value, whatever the masses.
struct Spring {
  float hertz = 0;    ///< The natural frequency. Zero means no spring.
  float damping = 1;  ///< The damping ratio: 1 settles without overshoot.
};

/// A hinge. Its coordinate is the angle of b relative to a, `angle` at creation, and counts whole turns.
struct Revolute {
  Vec2 anchor{0, 0};
  std::optional<Vec2> anchor_b{};  ///< The point of b that is pinned to `anchor`, when it starts elsewhere.
  Limits limits{};
  Motor motor{};
  Spring spring{};
  float rest = 0;   ///< The coordinate at which the spring rests.
  float angle = 0;  ///< The coordinate that it starts at.
};

/// A slider that does not turn. Its coordinate is the travel of b along `axis`, which is fixed in a.
struct Prismatic {
  Vec2 anchor{0, 0};
  std::optional<Vec2> anchor_b{};  ///< The point of b that stays on the axis, when it is not `anchor`.
  Vec2 axis{1, 0};
  Limits limits{};
  Motor motor{};
  Spring spring{};
  float rest = 0;  ///< The coordinate at which the spring rests.
};

/// A wheel b on a suspension of chassis a. The limits and spring act along `axis`; the motor turns the wheel.
struct Wheel {
  Vec2 anchor{0, 0};
  std::optional<Vec2> anchor_b{};  ///< The hub, when it is not at `anchor`.
  Vec2 axis{0, 1};
  Limits limits{};
  Motor motor{};
  Spring spring{.hertz = 4, .damping = 0.7f};
  float rest = 0;  ///< The coordinate at which the spring rests.
};

/// A rod between two points. With a spring it stretches; with limits or a motor and no spring it is slack,
/// so an upper limit alone makes a rope. Its coordinate is its length. A motor changes the length at rest too.
struct DistanceJoint {
  Vec2 anchor{0, 0};
  Vec2 anchor_b{0, 0};
  std::optional<float> length{};  ///< At rest. By default, the distance between the anchors.
  Limits limits{};
  Motor motor{};
  Spring spring{};
};

/// Holds two bodies as they stand: rigidly, or on the springs that are given.
struct Weld {
  Vec2 anchor{0, 0};
  std::optional<Vec2> anchor_b{};  ///< The point of b that is held at `anchor`, when it starts elsewhere.
  Spring linear_spring{};
  Spring angular_spring{};
  float angle = 0;  ///< How far b starts turned from where it is held, in radians.
};

/// Steers b to a pose relative to a with bounded effort. Without a spring it only resists motion,
/// like friction with the ground in a top-down game.
struct MotorJoint {
  std::optional<Pose> target{};  ///< Of b in a's frame. By default, where it is.
  float max_force = unlimited;
  float max_torque = unlimited;
  Spring spring{.hertz = 10};
};

/// Drags a point of b towards a target, which `Joint::set_target` moves. Give a null body as `a`.
struct Mouse {
  Vec2 anchor{0, 0};  ///< The point that is grabbed, and the first target.
  float max_force = unlimited;
  Spring spring{.hertz = 5, .damping = 0.7f};
  std::optional<Vec2> target{};  ///< The first target, when it is not `anchor`.
};

/// A rope over two fixed wheels: `length_a + ratio * length_b` never exceeds its first value.
struct Pulley {
  Vec2 anchor{0, 0};    ///< On a.
  Vec2 anchor_b{0, 0};  ///< On b.
  Vec2 ground_a{0, 0};  ///< The wheel that a hangs from.
  Vec2 ground_b{0, 0};  ///< The wheel that b hangs from.
  float ratio = 1;
  std::optional<float> length{};  ///< The most that that sum may be, when it is not its first value.
};

/// Couples two revolute or prismatic joints: `first + ratio * second` of their coordinates stays constant.
/// It is destroyed with either of them.
struct Gear {
  JointId first{};
  JointId second{};
  float ratio = 1;
};

/// Any joint between two bodies.
using JointGeometry = std::variant<Revolute, Prismatic, Wheel, DistanceJoint, Weld, MotorJoint, Mouse, Pulley>;

/// The alternatives of `JointGeometry` in the same order, then `Gear`.
enum class JointKind : std::uint8_t { revolute, prismatic, wheel, distance, weld, motor, mouse, pulley, gear };

/// What every kind of joint has.
struct JointDef {
  bool collide = false;            ///< Whether its two bodies still collide.
  float break_force = unlimited;   ///< Past this it is destroyed, with a `JointBreak` event.
  float break_torque = unlimited;  ///< Likewise.
  std::uint64_t user_data = 0;     ///< Yours. It is saved with the world.
};

/// The motions of b relative to a that a joint forbids, whatever the force. Springs, motors and limits are not among
/// them. Its line is `Joint::axis`, or else the one between the anchors; a joint that holds both ways is a pin.
struct RigidRows {
  bool along = false;   ///< Its anchors cannot part along its line.
  bool across = false;  ///< Nor across it.
  bool angle = false;   ///< The bodies turn as one.
};

/// Reads one joint. A view is two words, owns nothing, and checks its id on every call.
class ConstJoint {
 public:
  ConstJoint(const WorldState& world, JointId id) : world_(&world), id_(id) {}

  /// The id that this view was made from.
  JointId id() const { return id_; }
  /// What it was made from.
  JointKind kind() const;
  /// The definition that would make it again as its bodies stand now. Not for a gear.
  JointGeometry geometry() const;
  /// The same for a gear.
  Gear gear() const;
  /// Its first body; null when that is the world.
  BodyId body_a() const;
  /// Its second body; null when that is the world.
  BodyId body_b() const;
  /// Where it is fixed to a, in the world.
  Vec2 anchor_a() const;
  /// Where it is fixed to b, in the world.
  Vec2 anchor_b() const;
  /// The axis of a prismatic or wheel joint, in the world; for any other kind, zero.
  Vec2 axis() const;
  /// The angle of b relative to a, in radians, from `Revolute::angle` or zero at creation, counting whole turns.
  float angle() const;
  /// The travel along the axis of a prismatic or wheel joint, a pulley's whole rope, or else the anchors' distance.
  float translation() const;
  /// The range of its coordinate.
  Limits limits() const;
  /// Its motor.
  Motor motor() const;
  /// Its spring; for a weld, the linear one.
  Spring spring() const;
  /// What it holds rigidly. A pulley or gear holds none of these.
  RigidRows rigid_rows() const;
  /// The force that it put on b at the end of the last step.
  Vec2 reaction_force() const;
  /// The torque that it put on b at the end of the last step, besides that of the force at the anchor.
  float reaction_torque() const;
  /// Its collision, breaking and user data settings.
  JointDef def() const;

 protected:
  const WorldState* world_;
  JointId id_;
};

/// Reads and changes one joint. A change wakes its bodies; one that its kind lacks is an error.
class Joint : public ConstJoint {
 public:
  Joint(WorldState& world, JointId id) : ConstJoint(world, id) {}

  /// For revolute, prismatic, wheel and distance joints.
  void set_limits(const Limits& limits) const;
  /// For revolute, prismatic, wheel and distance joints.
  void set_motor(const Motor& motor) const;
  /// For all but pulleys and gears. On a weld it sets both springs.
  void set_spring(const Spring& spring) const;
  /// Sets the coordinate at which the spring of a revolute, prismatic or wheel joint rests, or a distance joint's
  /// length.
  void set_rest(float coordinate) const;
  /// Moves the target of a mouse or motor joint, in a's frame. A mouse joint ignores the angle.
  void set_target(const Pose& target) const;
  /// Replaces all of its collision, breaking and user data settings. The calls below change one each.
  void set_def(const JointDef& def) const;
  /// Sets whether its two bodies collide.
  void set_collide(bool collide) const;
  /// Sets the force past which it is destroyed.
  void set_break_force(float force) const;
  /// Sets the torque past which it is destroyed.
  void set_break_torque(float torque) const;
  /// Sets its user data. This wakes nothing.
  void set_user_data(std::uint64_t user_data) const;
};

}  // namespace ledge
