#include "support/oracle.hpp"

#include <algorithm>
#include <limits>

namespace ledge::test {
namespace {

using Point = glm::dvec2;
constexpr double infinity = std::numeric_limits<double>::infinity();

double farthest(const Convex& piece, Point direction) {
  double reach = -infinity;
  for (const Vec2 corner : piece.corners()) reach = std::max(reach, glm::dot(Point(corner), direction));
  return reach + piece.radius;
}

}  // namespace

double gap_along(const Convex& a, const Convex& b, Point direction) {
  return -farthest(b, -direction) - farthest(a, direction);
}

// It is the widest gap along any direction, and the best direction is a side's normal or joins two corners.
double signed_gap(const Convex& a, const Convex& b) {
  double widest = gap_along(a, b, {1, 0});
  const auto consider = [&](Point direction) {
    if (direction != Point(0)) widest = std::max(widest, gap_along(a, b, glm::normalize(direction)));
  };
  const auto normal = [](const Convex& piece, int i) {
    const Point side = Point(piece.points[(i + 1) % piece.count]) - Point(piece.points[i]);
    return Point(side.y, -side.x);
  };
  for (int i = 0; i < a.count; ++i) consider(normal(a, i));
  for (int i = 0; i < b.count; ++i) consider(-normal(b, i));
  for (const Vec2 from : a.corners()) {
    for (const Vec2 to : b.corners()) consider(Point(to) - Point(from));
  }
  return widest;
}

// The gap is a convex function of the way gone.
double least_gap(const Convex& a, Vec2 move, const Convex& b) {
  const auto gap_at = [&](double fraction) { return signed_gap(a.transformed({Vec2(fraction * Point(move))}), b); };
  double low = 0, high = 1;
  for (int i = 0; i < 32; ++i) {
    const double third = (high - low) / 3;
    if (gap_at(low + third) < gap_at(high - third)) {
      high -= third;
    } else {
      low += third;
    }
  }
  return gap_at(low);
}

double area(std::span<const Vec2> outline) {
  double twice = 0;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Point from = outline[i], to = outline[(i + 1) % outline.size()];
    twice += from.x * to.y - from.y * to.x;
  }
  return twice / 2;
}

double PlacedShape::gap(const Convex& piece) const {
  double least = infinity;
  for (const Convex& own : pieces) least = std::min(least, signed_gap(piece, own));
  return least;
}

double PlacedShape::gap(const PlacedShape& other) const {
  double least = infinity;
  if (!bounds.grown(1).overlaps(other.bounds)) return least;
  for (const Convex& piece : other.pieces) least = std::min(least, gap(piece));
  return least;
}

std::vector<PlacedShape> placed_shapes(const World& world) {
  std::vector<PlacedShape> placed;
  std::vector<BodyId> bodies;
  std::vector<ShapeId> shapes;
  world.bodies(bodies);
  for (const BodyId id : bodies) {
    const ConstBody body = world.body(id);
    if (!body.is_enabled()) continue;
    body.shapes(shapes);
    for (const ShapeId shape_id : shapes) {
      const ConstShape shape = world.shape(shape_id);
      PlacedShape entry{
          shape_id, id, body.type(), shape.filter(), shape.is_sensor(), {Vec2(unlimited), Vec2(-unlimited)}, {}};
      shape.local_pieces(entry.pieces);
      for (Convex& piece : entry.pieces) {
        piece = piece.transformed(body.transform());
        entry.bounds = entry.bounds.merged(piece.bounds());
      }
      placed.push_back(std::move(entry));
    }
  }
  return placed;
}

bool may_have_joins(const PlacedShape& shape, const std::vector<PlacedShape>& shapes) {
  return std::ranges::any_of(shapes, [&](const PlacedShape& other) {
    const bool rigid = other.body == shape.body || (other.type != BodyType::dynamic && shape.type != BodyType::dynamic);
    return other.id != shape.id && rigid && shape.gap(other) < 0.05;
  });
}

bool may_meet(const World& world, const PlacedShape& a, const PlacedShape& b) {
  if (a.body == b.body || !a.filter.accepts(b.filter)) return false;
  std::vector<JointId> joints;
  world.body(a.body).joints(joints);
  return std::ranges::none_of(joints, [&](JointId id) {
    const ConstJoint joint = world.joint(id);
    return !joint.def().collide && (joint.body_a() == b.body || joint.body_b() == b.body);
  });
}

}  // namespace ledge::test
