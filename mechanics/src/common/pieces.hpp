// Walking over what a body is made of.
#pragma once

#include <ledge/world.hpp>

#include <vector>

namespace ledge {

/// In slops. A body rests on what is this near: one slop counts as touching, and a step may open one more.
inline constexpr float resting_gap = 2;

/// Visits the solid pieces of bodies, and what is near them. It keeps its buffers, so a visit may not start another
/// of the same kind on the same walker.
class PieceWalker {
 public:
  /// Calls `visit(shape, piece)` for each solid piece of `body`, in the world.
  template <class Visit>
  void pieces(const World& world, BodyId body, Visit visit) {
    world.body(body).shapes(shapes_);
    for (const ShapeId id : shapes_) {
      const ConstShape shape = world.shape(id);
      if (shape.is_sensor()) continue;
      shape.pieces(pieces_);
      for (const Convex& piece : pieces_) visit(id, piece);
    }
  }

  /// Calls `visit(shape, piece, near)` for each manifold within `max_gap` that would stop a piece of `body`.
  template <class Visit>
  void neighbours(const World& world, BodyId body, float max_gap, QueryFilter filter, Visit visit) {
    pieces(world, body, [&](ShapeId shape, const Convex& piece) {
      filter.as = shape;
      world.manifolds(piece, max_gap, near_, filter);
      for (const Proximity& near : near_) visit(shape, piece, near);
    });
  }

 private:
  std::vector<ShapeId> shapes_;
  std::vector<Convex> pieces_;
  std::vector<Proximity> near_;
};

}  // namespace ledge
