#include "surface/depths.hpp"

#include "geometry/graze.hpp"
#include "surface/internal_edges.hpp"

namespace ledge {
namespace {

// Cosines between a push and a face's normal, below which the push leads through the wall. Over the face, that is any
// within 60 degrees of straight in. Beside it, a slanted push may rightly lead round its end.
constexpr float through_from_over = -0.5f;
constexpr float through_from_beside = -0.999f;

// Metres. The search for a surface widens fourfold from the first to the last, which bounds what a step pays for it.
constexpr float first_ring = 0.25f;
constexpr float last_ring = 16;

bool is_covered(const Model& model, Vec2 origin, Vec2 offset, Callback<bool(u32 piece)> is_solid) {
  bool covered = false;
  const Aabb spot = Aabb{origin + offset, origin + offset}.grown(flush_tolerance(model));
  model.broadphase.query(layers::level, spot, [&](u32 piece) {
    Convex cover = model.pieces.in_world(piece, origin);
    cover.radius += flush_tolerance(model);
    covered = covered || (cover.contains(offset) && is_solid(piece));
  });
  return covered;
}

// The point of an edge, rounding included, that is nearest to the origin.
Vec2 nearest_on_edge(const Convex& piece, int corner) {
  const Vec2 start = corner_of(piece, corner);
  const Vec2 edge = edge_of(piece, corner);
  const float along = std::clamp(-glm::dot(start, edge) / glm::dot(edge, edge), 0.f, 1.f);
  return start + along * edge + piece.radius * outward_normal(piece, corner);
}

}  // namespace

std::optional<Vec2> face_on_side_of(const Convex& wall, Vec2 center, Vec2 outward) {
  for (int i = 0; i < wall.count && wall.count > 1; ++i) {
    const Vec2 normal = outward_normal(wall, i);
    const Vec2 offset = center - corner_of(wall, i);
    const Vec2 edge = edge_of(wall, i);
    const bool over = glm::dot(offset, edge) > 0 && glm::dot(offset - edge, edge) < 0;
    if (glm::dot(offset, normal) > wall.radius &&
        glm::dot(normal, outward) < (over ? through_from_over : through_from_beside))
      return normal;
  }
  return {};
}

std::optional<Vec2> way_to_surface(const Model& model, Vec2 point, Callback<bool(u32 piece)> is_solid) {
  const float clearance = model.tuning().allowed_overlap();  // A crack that is narrower is no way out.
  for (float ring = first_ring; ring <= last_ring; ring *= 4) {
    std::optional<Vec2> best;
    float limit = ring * model.tuning().meter;
    model.broadphase.query(layers::level, Aabb{point, point}.grown(limit), [&](u32 piece) {
      const Convex convex = model.pieces.in_world(piece, point);
      for (int i = 0; i < convex.count && convex.count > 1; ++i) {
        const Vec2 normal = outward_normal(convex, i);
        const Vec2 way = nearest_on_edge(convex, i) + clearance * normal;
        const float distance = glm::length(way);
        // Pieces come in the tree's order, which must not decide a tie.
        const bool nearer =
            distance < limit || (distance == limit && best && std::pair(way.y, way.x) > std::pair(best->y, best->x));
        if (!nearer || glm::dot(way, normal) <= 0 || is_covered(model, point, way, is_solid)) continue;
        best = way;
        limit = distance;
      }
    });
    if (best) return best;
  }
  return {};
}

void steady_buried_body(Model& model, const Pair& pair) {
  const u32 body = pair.body(pair.loose_side());
  const u32 level_body = pair.body(1 - pair.loose_side());
  Motion& motion = model.bodies.motion[body];
  const Vec2 across = perp(model.contacts.records[pair.tail.contact].plane.normal);
  const Vec2 fall = 0.5f * model.settings.time_step * model.bodies.gravity_on(body, model.settings.gravity);
  const Vec2 drift = motion.speed.velocity + fall - model.bodies.motion[level_body].velocity_at(motion.place.position);
  motion.speed.velocity -= glm::dot(drift, across) * across;
}

}  // namespace ledge
