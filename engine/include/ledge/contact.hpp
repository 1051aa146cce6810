// Contacts, as hooks and bodies show them.
#pragma once

#include <ledge/geometry.hpp>
#include <ledge/id.hpp>

#include <cstdint>

namespace ledge {

struct ContactEdit;

/// One contact of a body, as of the last step. A shape of several pieces may have several with one other shape.
struct Touch {
  ShapeId shape_a{};
  ShapeId shape_b{};
  BodyId body_a{};
  BodyId body_b{};
  Manifold manifold{};  ///< As found at the start of that step. The normal points from a to b.
  float impulse = 0;    ///< Along the normal, over that step, in mass times length per second.
  Cell cell_a{};        ///< If `shape_a` is a kind of tile, the cell that is touched.
  Cell cell_b{};        ///< Likewise.
};

/// A contact that is about to be solved, given to `pre_solve`. It may be speculative: the shapes may be apart,
/// and about to meet in this step. Edits last for this step, and later hooks see those of earlier ones.
class Contact {
 public:
  explicit Contact(ContactEdit& edit) : edit_(&edit) {}

  /// One of the two shapes. Which is `a` is arbitrary, but stays the same while the contact lasts.
  ShapeId shape_a() const;
  /// The other shape.
  ShapeId shape_b() const;
  /// The body of `shape_a`.
  BodyId body_a() const;
  /// The body of `shape_b`.
  BodyId body_b() const;
  /// The piece of `shape_a` that is in this contact, in the world.
  Convex piece_a() const;
  /// The piece of `shape_b` that is in this contact, in the world.
  Convex piece_b() const;
  /// If `shape_a` is a kind of tile, the cell nearest to the middle of the contact.
  Cell cell_a() const;
  /// Likewise.
  Cell cell_b() const;

  /// From a to b, in the world.
  Vec2 normal() const;
  /// The smallest gap of its points: negative in an overlap.
  float separation() const;
  /// The normal and points, in the world. For shapes that are closing fast they are those of the coming impact,
  /// with the points on the static or kinematic shape, or else on a.
  Manifold manifold() const;
  /// The velocity of b relative to a, at the middle of the contact.
  Vec2 relative_velocity() const;
  /// Whether the shapes were touching after the last step.
  bool was_touching() const;

  /// False once a hook has disabled it in this step.
  bool is_enabled() const;
  /// Lets the shapes pass through each other in this step. Begin and end events still come.
  void disable();
  /// Replaces the normal and points. One without points disables the contact, and the shapes count as apart.
  /// Points that are handed back from `manifold` keep their places on both bodies.
  void set_manifold(const Manifold& manifold);

  /// The pair's coefficient of friction.
  float friction() const;
  /// Replaces the pair's coefficient of friction.
  void set_friction(float friction);
  /// The pair's restitution.
  float restitution() const;
  /// Replaces the pair's restitution, from 0 to 1.
  void set_restitution(float restitution);
  /// The speed at which friction tries to slide b over a, along `(normal.y, -normal.x)`.
  float surface_speed() const;
  /// Replaces that speed. It means the same whichever shape is `a`.
  void set_surface_speed(float speed);
  /// Caps the force of friction, however hard the shapes are pressed together.
  void set_max_friction_force(float force);

  /// A word that lasts from step to step. Each module has its own, and the lambdas share one.
  /// It is zero at first, and again once the shapes have been apart for a step with no call.
  std::uint32_t word() const;
  /// Stores that word.
  void set_word(std::uint32_t word);

 private:
  ContactEdit* edit_;
};

/// A hit that `accept_hit` may refuse: from continuous collision, or from a query made for a shape.
struct PendingHit {
  ShapeId mover{};          ///< The moving shape, or `QueryFilter::as`.
  ShapeId obstacle{};       ///< The shape that it meets.
  Convex mover_piece{};     ///< In the world, where the motion starts. For a ray, a point.
  Convex obstacle_piece{};  ///< In the world, where the motion starts.
  Vec2 point{0, 0};         ///< Where they meet.
  Vec2 normal{0, 0};        ///< Out of the obstacle.
};

/// An overlap that `accept_overlap` may refuse. The pieces are in the world, at a moment when they overlapped.
struct PendingOverlap {
  ShapeId sensor{};
  ShapeId visitor{};
  Convex sensor_piece{};
  Convex visitor_piece{};
};

}  // namespace ledge
