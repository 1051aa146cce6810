// Rays and sliding pieces. Both work relative to their start, for precision.
#include "geometry/collide.hpp"
#include "geometry/graze.hpp"
#include "query/search.hpp"
#include "surface/internal_edges.hpp"

namespace ledge {
namespace {

constexpr float ray_glide = 1e-4f;      // Radians. A ray that slants into a surface by less runs along it.
constexpr float line_end_share = 0.1f;  // Of the slop.

struct RayCaster {
  const Search& search;
  Ray ray;

  bool is_sound() const {
    return search.filter_is_sound() && search.position(ray.from, "from") && search.position(ray.to, "to");
  }
  Probe probe() const { return {{ray.from, ray.from}, ray.to - ray.from}; }

  // All but the ids.
  std::optional<Hit> hit_on(u32 piece, float limit) const {
    const Vec2 move = ray.to - ray.from;
    const Convex obstacle = search.model.pieces.in_world(piece, ray.from);
    const std::optional<RayHit> hit = cast_ray_at(obstacle, {0, 0}, move, limit);
    if (!hit) return {};
    const Vec2 point = hit->fraction * move;
    const bool inside = hit->normal == Vec2{0, 0};
    Vec2 normal = hit->normal;
    if (!inside && near_a_corner(obstacle, point)) {  // Only there can a ray reach an internal edge from outside.
      const std::optional<Vec2> real =
          search.real_normal(piece, normal, {{ray.from}}, {{point}}, {normal, {{{point, 0}}}, 1}, ray.from);
      if (!real || glm::dot(*real, move) > -ray_glide * glm::length(move)) return {};
      normal = *real;
    }
    if (!search.accepts({{ray.from}}, piece, ray.from + point, normal)) return {};
    return Hit{{}, {}, ray.from + point, normal, hit->fraction, inside};
  }

  bool near_a_corner(const Convex& piece, Vec2 point) const {
    // A line has no inside to stop a ray that is let past its end, so only the very end counts.
    const float share = piece.count == 2 && piece.radius == 0 ? line_end_share : 1;
    const float reach = share * search.model.tuning().slop + piece.radius;
    return piece.count > 1 && std::ranges::any_of(piece.corners(), [&](Vec2 corner) {
             return glm::dot(corner - point, corner - point) < reach * reach;
           });
  }
};

struct PieceCaster {
  const Search& search;
  const ShapeCast& cast;

  bool is_sound() const {
    return search.filter_is_sound() && search.piece(cast.piece) && search.position(cast.move, "move");
  }
  Probe probe() const { return {cast.piece.bounds(), cast.move}; }

  std::optional<Hit> hit_on(u32 piece, float limit) const {
    const float slop = search.model.tuning().slop;
    const Vec2 origin = cast.piece.points[0];
    const Sweep mover{shifted(cast.piece, -origin), {0, 0}, cast.move};
    const Sweep obstacle{search.model.pieces.in_world(piece, origin)};
    const std::optional<Impact> impact = first_impact(obstacle, mover, Tuning::cast_gap * slop, limit);
    if (!impact) return {};

    Manifold where{impact->normal, {{{impact->point, 0}}}, 1};
    if (impact->fraction == 0) where = collide_pieces(obstacle.piece, mover.piece, unlimited, slop);
    const ManifoldPoint deepest = *std::ranges::min_element(where.used(), {}, &ManifoldPoint::separation);
    Hit hit{{},
            {},
            origin + deepest.position,
            where.normal,
            impact->fraction,
            deepest.separation < -search.model.tuning().allowed_overlap()};
    if (!hit.started_inside) {
      const std::optional<Vec2> real =
          search.real_normal(piece, where.normal, cast.piece, mover.at(hit.fraction), where, origin);
      // Gliding along a surface is no hit, even if rounding tilts the way into it.
      if (!real || glm::dot(*real, cast.move) >= -normal_leeway * glm::length(cast.move)) return {};
      if (*real == where.normal &&
          Graze(obstacle, mover, *real).passes(graze_tolerance(cast.piece, flush_tolerance(search.model))))
        return {};
      hit.normal = *real;
    }
    if (!search.accepts(cast.piece, piece, hit.point, hit.normal)) return {};
    if (hit.started_inside) hit.normal = {0, 0};
    return hit;
  }
};

Hit named(const Search& search, u32 piece, Hit hit) {
  hit.shape = search.shape_at(piece);
  hit.body = search.body_at(piece);
  hit.cell = cell_near(search.model, piece, hit.point);
  return hit;
}

template <class Caster>
std::optional<Hit> cast_for_one(const Caster& caster, bool any_will_do) {
  if (!caster.is_sound()) return {};
  const Search& search = caster.search;
  Hit best{.fraction = 1};
  u32 best_piece = 0;
  search.model.broadphase.cast(search.layers, caster.probe(), [&](u32 piece) {
    const std::optional<Hit> hit = search.sees(piece) ? caster.hit_on(piece, best.fraction) : std::nullopt;
    if (!hit || best.started_inside) return best.fraction;
    best = *hit;
    best_piece = piece;
    return any_will_do ? -1 : best.fraction;
  });
  return best_piece != 0 ? std::optional(named(search, best_piece, best)) : std::nullopt;
}

template <class Caster>
void cast_for_all(const Caster& caster, std::vector<Hit>& out) {
  out.clear();
  if (!caster.is_sound()) return;
  const Search& search = caster.search;
  search.model.broadphase.cast(search.layers, caster.probe(), [&](u32 piece) {
    const std::optional<Hit> hit = search.sees(piece) ? caster.hit_on(piece, 1) : std::nullopt;
    if (hit) out.push_back(named(search, piece, *hit));
    return 1.f;
  });
  std::ranges::sort(out, {}, [](const Hit& hit) {
    return std::tuple(hit.shape.index, hit.fraction, !hit.started_inside, hit.normal.x, hit.normal.y, hit.point.x,
                      hit.point.y);
  });
  out.erase(std::unique(out.begin(), out.end(), [](const Hit& a, const Hit& b) { return a.shape == b.shape; }),
            out.end());
  std::ranges::sort(out, {}, [](const Hit& hit) { return std::pair(hit.fraction, hit.shape.index); });
}

}  // namespace

std::optional<Hit> World::cast_ray(const Ray& ray, const QueryFilter& filter) const {
  return cast_for_one(RayCaster{{*state_, "World::cast_ray", filter}, ray}, false);
}

std::optional<Hit> World::cast_ray_any(const Ray& ray, const QueryFilter& filter) const {
  return cast_for_one(RayCaster{{*state_, "World::cast_ray_any", filter}, ray}, true);
}

void World::cast_ray_all(const Ray& ray, std::vector<Hit>& out, const QueryFilter& filter) const {
  cast_for_all(RayCaster{{*state_, "World::cast_ray_all", filter}, ray}, out);
}

std::optional<Hit> World::cast_shape(const ShapeCast& cast, const QueryFilter& filter) const {
  return cast_for_one(PieceCaster{{*state_, "World::cast_shape", filter}, cast}, false);
}

void World::cast_shape_all(const ShapeCast& cast, std::vector<Hit>& out, const QueryFilter& filter) const {
  cast_for_all(PieceCaster{{*state_, "World::cast_shape_all", filter}, cast}, out);
}

}  // namespace ledge
