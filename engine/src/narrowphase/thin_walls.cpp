#include "narrowphase/thin_walls.hpp"

#include "model/seams.hpp"

namespace ledge {
namespace {

// The normal of the face of `wall` that `point` is in front of, if a push along `outward` would take it through.
std::optional<Vec2> far_face(const Convex& wall, Vec2 point, Vec2 outward) {
  for (int i = 0; i < wall.count && wall.count > 1; ++i) {
    const Vec2 normal = outward_normal(wall, i);
    const Vec2 offset = point - corner_of(wall, i);
    const Vec2 edge = edge_of(wall, i);
    // Beside the face, a slanted push may rightly lead round its end.
    const bool over = glm::dot(offset, edge) > 0 && glm::dot(offset - edge, edge) < 0;
    if (glm::dot(offset, normal) > wall.radius && glm::dot(normal, outward) < (over ? -0.5f : -0.999f)) return normal;
  }
  return {};
}

}  // namespace

void keep_to_side_of_center(Model& model, Pair& pair, const Exposure* exposure) {
  const u32 side = pair.has(Pair::fixed_a) ? 0 : 1;
  const Motion& body = model.bodies.motion[pair.body(1 - side)];
  const ContactRecord& record = model.contacts.records[pair.tail.contact];
  if (std::min(record.first.separation, record.second.separation) > -0.5f * body.size.core) return;
  if ((model.shape_of(pair.piece_a).hooks | model.shape_of(pair.piece_b).hooks) != 0) return;

  const Vec2 origin = body.place.position;
  const Convex wall = model.pieces.in_world(pair.piece(side), origin);
  const Convex piece = model.pieces.in_world(pair.piece(1 - side), origin);
  const std::optional<Vec2> back =
      far_face(wall, core_of(piece).center, side == 0 ? record.plane.normal : -record.plane.normal);
  if (!back) return;

  const Vec2 tip = std::ranges::min(piece.corners(), {}, [&](Vec2 corner) { return glm::dot(corner, *back); });
  const Manifold manifold{side == 0 ? *back : -*back, {{{tip, -piece.reach(-*back) - wall.reach(*back)}}}, 1};
  const Transform frame = model.bodies.motion[pair.body(side)].transform();
  if (exposure != nullptr && !Seams{*exposure, {frame.position - origin, frame.rotation}}.admits(*back, manifold))
    return;
  model.contacts.set_manifold(pair, manifold, model.bodies.motion[pair.body_a].place.position - origin,
                              model.bodies.motion[pair.body_b].place.position - origin);
}

}  // namespace ledge
