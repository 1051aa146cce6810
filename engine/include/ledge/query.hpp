// The questions that a world answers, and their results.
#pragma once

#include <ledge/geometry.hpp>
#include <ledge/id.hpp>
#include <ledge/shape.hpp>

#include <cstdint>

namespace ledge {

/// Which shapes a query sees. It never sees disabled bodies.
struct QueryFilter {
  std::uint64_t mask = all_categories;  ///< Only shapes with one of these categories.
  BodyId ignore{};                      ///< Not this body's shapes.
  /// Only what this shape would collide with, by body, filter and joints, whatever the body types.
  /// Casts and `manifolds` also ask `accept_hit`.
  ShapeId as{};
  bool statics = true;     ///< Solid shapes of static bodies.
  bool kinematics = true;  ///< Solid shapes of kinematic bodies.
  bool dynamics = true;    ///< Solid shapes of dynamic bodies and images.
  bool sensors = false;    ///< Sensors, on any body.
};

/// A line to follow.
struct Ray {
  Vec2 from{0, 0};
  Vec2 to{0, 0};
};

/// A piece to slide, without turning.
struct ShapeCast {
  Convex piece{};  ///< In the world, where it starts.
  Vec2 move{0, 0};
};

/// Where a ray or a cast met a shape.
struct Hit {
  ShapeId shape{};
  BodyId body{};
  Vec2 point{0, 0};    ///< On that shape's surface; for a ray that started inside, its start.
  Vec2 normal{0, 0};   ///< Out of that shape, and never that of a join between pieces. Zero if `started_inside`.
  float fraction = 0;  ///< How much of the way was free, from 0 to 1.
  /// The ray began inside the shape, or the piece began more than twice `World::slop` deep in it.
  /// A piece that merely rests on a shape hits it only by moving into it.
  bool started_inside = false;
  Cell cell{};  ///< If the shape is a kind of tile, the cell that was hit.
};

/// A move for `World::slide`.
struct Slide {
  Vec2 move{0, 0};
  /// Tells floors from walls; of any length. A floor stops a fall, and a steeper slope is not climbed.
  /// With zero, as in a top-down game, every surface is slid along alike.
  Vec2 up{0, 0};
  float max_slope = 0.87f;  ///< The steepest floor, in radians.
  float snap = 0;           ///< Unless it moves up, it ends on any floor that is this near below it.
};

/// How a slide went.
struct SlideResult {
  Vec2 move{0, 0};        ///< How far the body can go.
  Vec2 unblocked{0, 0};   ///< The move asked for, less what surfaces took. Over the time step, it is the next velocity.
  bool grounded = false;  ///< It met a floor.
};

/// A piece of a shape near the piece that was asked about.
struct Proximity {
  ShapeId shape{};
  BodyId body{};
  Manifold manifold{};  ///< From the piece that was asked about to this one.
  Cell cell{};          ///< If the shape is a kind of tile, the cell nearest to the middle of the manifold.
};

/// The shape nearest to a piece.
struct Nearest {
  ShapeId shape{};
  BodyId body{};
  Distance distance{};  ///< `point_b` is on this shape.
  Cell cell{};          ///< If the shape is a kind of tile, the cell of that point.
};

}  // namespace ledge
