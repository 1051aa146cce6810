#include "query/search.hpp"

#include "surface/internal_edges.hpp"

namespace ledge {

std::optional<Vec2> Search::real_normal(u32 piece, Vec2 outward, const Convex& start, const Convex& other,
                                        const Manifold& where, Vec2 origin) const {
  std::optional<Exposure> exposure = look_up_exposure(model, piece);
  const Transform body = model.bodies.motion[model.pieces.info[piece].body].transform();
  const Transform frame{body.position - origin, body.rotation};
  const bool hidden = exposure && !Surface{*exposure, frame}.admits(outward, where);
  const bool lifts = (layers & model.broadphase.occupied(layers::of(Layer::kinematic))) != 0;
  if ((hidden && selective_) || lifts) {
    const Convex now = shifted(other, origin);
    const auto is_solid = [&](u32 neighbour) {
      return (layers & layers::of(model.broadphase.proxy(neighbour).layer())) != 0 && sees(neighbour) &&
             (!filter_.as || hooks_accept_touch(model, world.hooks, filter_.as.index, start, now, neighbour));
    };
    exposure = exposure_to(
        model, piece, exposure ? &*exposure : nullptr,
        now.bounds().merged({origin + middle_of(where), origin + middle_of(where)}).grown(model.tuning().speculative),
        is_solid);
  }
  if (!exposure) return outward;
  const Surface surface{*exposure, frame};
  if (surface.admits(outward, where)) return outward;
  const std::optional<Surface::Way> way = surface.best_way_out(model.pieces.in_world(piece, origin), other, where);
  return way ? std::optional(way->outward) : std::nullopt;
}

}  // namespace ledge
