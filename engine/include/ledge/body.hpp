// Rigid bodies.
#pragma once

#include <ledge/contact.hpp>
#include <ledge/id.hpp>
#include <ledge/math.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace ledge {

struct WorldState;

/// What moves a body.
enum class BodyType : std::uint8_t {
  static_,    ///< Nothing but a teleport.
  kinematic,  ///< Its velocity alone. It pushes dynamic bodies and passes through the rest.
  dynamic,    ///< Forces, contacts and joints.
};

/// The motions that a dynamic body is denied, along the world's axes.
struct Locks {
  bool x = false;
  bool y = false;
  bool rotation = false;
};

/// A body's mass and how it is spread.
struct Mass {
  float mass = 1;
  Vec2 center{0, 0};  ///< In the body's frame.
  float inertia = 0;  ///< About `center`, in mass times length squared. With zero, nothing turns the body.

  friend bool operator==(const Mass&, const Mass&) = default;
};

/// A new body. A dynamic body whose shapes have no mass has a mass of 1.
struct BodyDef {
  BodyType type = BodyType::dynamic;
  Vec2 position{0, 0};         ///< Of its origin.
  float angle = 0;             ///< Radians.
  Vec2 velocity{0, 0};         ///< Of its centre of mass, per second.
  float angular_velocity = 0;  ///< Radians per second.
  float linear_damping = 0;    ///< Per second.
  float angular_damping = 0;   ///< Per second.
  float gravity_scale = 1;
  Locks locks{};
  bool bullet = false;  ///< Extends continuous collision to other dynamic bodies.
  bool awake = true;
  bool can_sleep = true;
  bool enabled = true;          ///< A disabled body keeps its state and takes part in nothing.
  std::uint64_t user_data = 0;  ///< Yours. It is saved with the world, so prefer an index to a pointer.
};

/// What the place where a dynamic body is does to it. Like gravity it lasts, acts in every substep, and lets the body
/// sleep.
struct Field {
  std::optional<Vec2> gravity{};  ///< Replaces the world's. `gravity_scale` still applies.
  Vec2 force{0, 0};               ///< On its centre of mass.
  float torque = 0;
  Vec2 flow{0, 0};         ///< The velocity that `drag` draws it towards.
  float angular_flow = 0;  ///< The spin that `angular_drag` draws it towards, in radians per second.
  float drag = 0;          ///< Per second. It is stable however large.
  float angular_drag = 0;  ///< Per second.

  friend bool operator==(const Field&, const Field&) = default;
};

/// One convex piece of a shape.
struct ShapePiece {
  ShapeId shape{};
  Convex piece{};  ///< In the world.
};

/// A frame of reference that may be moving.
struct Frame {
  Pose pose{};
  Vec2 velocity{0, 0};         ///< Of its origin, per second.
  float angular_velocity = 0;  ///< Radians per second.
};

/// Where an image stands: it is placed, and moves, relative to `to` as its source does relative to `from`.
struct ImageMap {
  Frame from{};
  Frame to{};
};

/// Reads one body. A view is two words, owns nothing, and checks its id on every call.
class ConstBody {
 public:
  ConstBody(const WorldState& world, BodyId id) : world_(&world), id_(id) {}

  /// The id that this view was made from.
  BodyId id() const { return id_; }
  /// Its settings and motion, as they are now.
  BodyDef def() const;
  /// What moves it. An image is dynamic.
  BodyType type() const;
  /// For an image, the body that it stands for. For any other body, itself.
  BodyId source() const;
  /// Where this image stands.
  ImageMap image_map() const;

  /// Its origin, in the world.
  Vec2 position() const;
  /// Radians, within [-pi, pi].
  float angle() const;
  /// Its position and angle.
  Pose pose() const;
  /// The map from its frame to the world.
  Transform transform() const;
  /// Its pose before the last step moved it. After a teleport, and asleep, this is its present pose.
  Pose previous_pose() const;
  /// Its centre of mass, in the world.
  Vec2 center() const;
  /// The tightest box around its shapes, or its origin when it has none.
  Aabb bounds() const;

  /// Of its centre of mass, per second.
  Vec2 velocity() const;
  /// Radians per second.
  float angular_velocity() const;
  /// The velocity of its material at a world point.
  Vec2 velocity_at(Vec2 point) const;

  /// Its mass, centre of mass and inertia. All are zero unless it is dynamic.
  Mass mass() const;
  /// What `set_mass` gave it, whatever its type. Empty if its mass is that of its shapes.
  std::optional<Mass> custom_mass() const;
  /// The sum of the forces that have been applied to it for the next step.
  Vec2 force() const;
  /// Likewise, of the torques about its centre of mass.
  float torque() const;
  /// Per second.
  float linear_damping() const;
  /// Per second.
  float angular_damping() const;
  /// The multiple of gravity that acts on it.
  float gravity_scale() const;
  /// The gravity that acts on it, per second squared: its field's or else the world's, times `gravity_scale`.
  Vec2 gravity() const;
  /// Its field.
  Field field() const;
  /// The motions that it is denied.
  Locks locks() const;
  /// Whether continuous collision covers other dynamic bodies.
  bool is_bullet() const;
  /// Whether the step moves it. A static or disabled body is never awake.
  bool is_awake() const;
  /// Whether it may fall asleep.
  bool can_sleep() const;
  /// Whether it takes part in the simulation and in queries.
  bool is_enabled() const;
  /// The value given to it.
  std::uint64_t user_data() const;

  /// Replaces `out` with its shapes, oldest first.
  void shapes(std::vector<ShapeId>& out) const;
  /// Replaces `out` with the pieces of its solid shapes, in the world.
  void pieces(std::vector<ShapePiece>& out) const;
  /// Replaces `out` with its images.
  void images(std::vector<BodyId>& out) const;
  /// Replaces `out` with its joints.
  void joints(std::vector<JointId>& out) const;
  /// Replaces `out` with what it touched in the last step, asleep or not. This body is always side `a`.
  /// Contacts that a hook disabled are left out.
  void contacts(std::vector<Touch>& out) const;

 protected:
  const WorldState* world_;
  BodyId id_;
};

/// Reads and changes one body. Queries see a change at once, and it wakes what it affects.
class Body : public ConstBody {
 public:
  Body(WorldState& world, BodyId id) : ConstBody(world, id) {}

  /// Teleports it. Nothing is hit on the way, and nothing rides along.
  void set_pose(const Pose& pose) const;
  /// Corrects its pose as if the last step had brought it there: `previous_pose` is kept, so interpolation stays
  /// smooth.
  void nudge(const Pose& pose) const;
  /// Teleports its origin.
  void set_position(Vec2 position) const;
  /// Turns it about its origin, at once.
  void set_angle(float angle) const;
  /// Sets the velocity of its centre of mass. Not for static bodies.
  void set_velocity(Vec2 velocity) const;
  /// Sets its spin, in radians per second. Not for static bodies. The step clamps it to half a turn per step.
  void set_angular_velocity(float angular_velocity) const;
  /// Sets the velocity and spin that bring it to `target` in `seconds`.
  void move_towards(const Pose& target, float seconds) const;

  /// Pushes its centre of mass throughout the next step. Forces and impulses affect dynamic bodies only.
  /// On an image they are mapped to its source.
  void apply_force(Vec2 force) const;
  /// Pushes it at a world point throughout the next step.
  void apply_force(Vec2 force, Vec2 point) const;
  /// Twists it throughout the next step.
  void apply_torque(float torque) const;
  /// Kicks its centre of mass now.
  void apply_impulse(Vec2 impulse) const;
  /// Kicks it at a world point now.
  void apply_impulse(Vec2 impulse, Vec2 point) const;
  /// Spins it now.
  void apply_angular_impulse(float impulse) const;

  /// Changes what moves it. Touches that are still possible carry on.
  void set_type(BodyType type) const;
  /// Overrides the mass, centre and inertia of its shapes together, until `reset_mass`.
  void set_mass(const Mass& mass) const;
  /// Overrides the mass alone. The inertia of its shapes is scaled to match.
  void set_mass(float mass) const;
  /// Overrides the centre of mass alone, in the body's frame.
  void set_center_of_mass(Vec2 center) const;
  /// Overrides the inertia alone, about the centre of mass.
  void set_inertia(float inertia) const;
  /// Takes its mass from its shapes again.
  void reset_mass() const;
  /// Per second.
  void set_linear_damping(float damping) const;
  /// Per second.
  void set_angular_damping(float damping) const;
  /// Sets the multiple of gravity that acts on it.
  void set_gravity_scale(float scale) const;
  /// Replaces its field. This wakes nothing, so it may be done before every step. An image starts with its source's
  /// field, and is not moved by its own.
  void set_field(const Field& field) const;
  /// Denies it motions, and stops those that it has.
  void set_locks(Locks locks) const;
  /// Extends continuous collision to other dynamic bodies, or stops doing so.
  void set_bullet(bool bullet) const;
  /// Wakes it and all that it rests with, and restarts its wait for sleep.
  void wake() const;
  /// Stops it and all that it touches or is joined to, and puts them to sleep.
  void sleep() const;
  /// Lets it fall asleep, or keeps it awake.
  void set_can_sleep(bool can_sleep) const;
  /// Takes it out of the simulation and of queries, or puts it back.
  void set_enabled(bool enabled) const;
  /// Stores a value of yours.
  void set_user_data(std::uint64_t user_data) const;
  /// Moves this image. An image accepts no other change of pose, velocity, mass, type or shapes.
  void set_image_map(const ImageMap& map) const;
};

}  // namespace ledge
