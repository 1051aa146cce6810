#include "query/search.hpp"

#include "model/seams.hpp"

namespace ledge {

std::optional<Vec2> Search::real_normal(u32 piece, Vec2 outward, const Convex& other, const Manifold& where,
                                        Vec2 origin) const {
  const std::optional<Exposure> exposure = look_up_exposure(model, piece);
  if (!exposure) return outward;
  const Transform body = model.bodies.motion[model.pieces.info[piece].body].transform();
  const Seams seams{*exposure, {body.position - origin, body.rotation}};
  if (seams.admits(outward, where)) return outward;
  const std::optional<Seams::Way> way = seams.best_way_out(model.pieces.in_world(piece, origin), other, where);
  return way ? std::optional(way->outward) : std::nullopt;
}

}  // namespace ledge
