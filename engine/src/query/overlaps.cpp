// Queries about one place.
#include "geometry/collide.hpp"
#include "query/search.hpp"

namespace ledge {
namespace {

// `visit` gets the pieces that the search sees, and whose tight bounds overlap the box.
template <class Visit>
void for_each_near(const Search& search, const Aabb& box, const Visit& visit) {
  search.model.broadphase.query(search.layers, box, [&](u32 piece) {
    if (search.model.pieces.bounds[piece].overlaps(box) && search.sees(piece)) visit(piece);
  });
}

template <class Test>
void collect_shapes(const Search& search, const Aabb& box, std::vector<ShapeId>& out, const Test& test) {
  bool may_repeat = false;
  for_each_near(search, box, [&](u32 piece) {
    if (!test(piece)) return;
    const PieceInfo& info = search.model.pieces.info[piece];
    may_repeat = may_repeat || (info.next | info.previous) != 0;
    out.push_back(search.shape_at(piece));
  });
  if (!may_repeat) return;
  std::ranges::sort(out);
  out.erase(std::unique(out.begin(), out.end()), out.end());
}

}  // namespace

void World::overlap_point(Vec2 point, std::vector<ShapeId>& out, const QueryFilter& filter) const {
  const Search search(*state_, "World::overlap_point", filter);
  out.clear();
  if (!search.filter_is_sound() || !search.position(point, "point")) return;
  collect_shapes(search, {point, point}, out, [&](u32 piece) {
    return search.model.pieces.in_world(piece, point).contains({0, 0});
  });
}

void World::overlap_box(const Aabb& box, std::vector<ShapeId>& out, const QueryFilter& filter) const {
  const Search search(*state_, "World::overlap_box", filter);
  out.clear();
  if (!search.filter_is_sound() || !search.box(box)) return;
  collect_shapes(search, search.within_limits(box), out, [](u32 /*piece*/) { return true; });
}

void World::overlap_pieces(const Aabb& box, std::vector<ShapePiece>& out, const QueryFilter& filter) const {
  const Search search(*state_, "World::overlap_pieces", filter);
  out.clear();
  if (!search.filter_is_sound() || !search.box(box)) return;
  for_each_near(search, search.within_limits(box), [&](u32 piece) {
    out.push_back({search.shape_at(piece), search.model.pieces.in_world(piece)});
  });
}

void World::near_sensors(const Module& module, float seconds, std::vector<BodyId>& out) const {
  const Call call(*state_, "World::near_sensors");
  out.clear();
  const auto entry = std::ranges::find(call.world.hooks.order, &module, &Hooks::Entry::module);
  if (!call.need(entry != call.world.hooks.order.end(), "the module has not been added to this world") ||
      !call.need(seconds >= 0 && seconds <= limits::time_step, "seconds is not from 0 to limits::time_step"))
    return;
  const Model& model = call.model;
  const Bodies& bodies = model.bodies;
  if (model.broadphase.tree(Layer::sensor).empty()) return;
  const auto consider = [&](u32 body) {
    if (!bodies.info[body].is_dynamic() || !bodies.info[body].has(BodyInfo::enabled)) return;
    const Motion& motion = bodies.motion[body];
    Aabb box{motion.place.position, motion.place.position};
    model.for_each_piece(body, [&](u32 piece) { box = box.merged(model.pieces.bounds[piece]); });
    bool found = false;
    model.broadphase.query(layers::sensor, box.swept(seconds * motion.speed.velocity),
                           [&](u32 piece) { found = found || (model.shape_of(piece).hooks >> entry->bit & 1) != 0; });
    if (found) out.push_back(bodies.id_of(body));
  };
  if (model.settings.step_count > 0) {
    for (const u32 body : bodies.awake) consider(body);
  } else {
    for (u32 body = 1; body < bodies.info.size(); ++body) consider(body);
  }
}

void World::overlap_shape(const Convex& piece, std::vector<ShapeId>& out, const QueryFilter& filter) const {
  const Search search(*state_, "World::overlap_shape", filter);
  out.clear();
  if (!search.filter_is_sound() || !search.piece(piece)) return;
  collect_shapes(search, piece.bounds(), out,
                 [&](u32 other) { return distance(piece, search.model.pieces.in_world(other)).distance == 0; });
}

std::optional<Nearest> World::nearest(const Convex& piece, float max_distance, const QueryFilter& filter) const {
  const Search search(*state_, "World::nearest", filter);
  if (!search.filter_is_sound() || !search.piece(piece) || !search.limit(max_distance, "max_distance")) return {};
  max_distance = std::min(max_distance, 8 * search.model.tuning().max_coordinate);
  // In widening rings, so that a generous limit costs nothing when something is near.
  std::optional<Nearest> best;
  for (float ring = search.model.tuning().meter;; ring *= 4) {
    const float reach = std::min(ring, max_distance);
    for_each_near(search, piece.bounds().grown(reach), [&](u32 other) {
      const Distance found = distance(piece, search.model.pieces.in_world(other));
      if (found.distance > reach || (best && found.distance >= best->distance.distance)) return;
      best = {search.shape_at(other), search.body_at(other), found, cell_near(search.model, other, found.point_b)};
    });
    if (best || reach == max_distance) return best;
  }
}

void World::manifolds(const Convex& piece, float max_gap, std::vector<Proximity>& out,
                      const QueryFilter& filter) const {
  const Search search(*state_, "World::manifolds", filter);
  out.clear();
  if (!search.filter_is_sound() || !search.piece(piece) || !search.limit(max_gap, "max_gap")) return;
  const float slop = search.model.tuning().slop;
  for_each_near(search, search.within_limits(piece.bounds().grown(max_gap)), [&](u32 other) {
    Manifold manifold = reversed(collide_pieces(search.model.pieces.in_world(other), piece, max_gap, slop));
    if (manifold.count == 0) return;
    const std::optional<Vec2> real = search.real_normal(other, -manifold.normal, piece, piece, manifold, {0, 0});
    if (real != -manifold.normal) {
      const ManifoldPoint deepest = *std::ranges::min_element(manifold.used(), {}, &ManifoldPoint::separation);
      if (!real || deepest.separation > -slop) return;
      manifold = {-*real, {deepest}, 1};
    }
    if (!search.accepts(piece, other, middle_of(manifold), -manifold.normal)) return;
    out.push_back(
        {search.shape_at(other), search.body_at(other), manifold, cell_near(search.model, other, middle_of(manifold))});
  });
}

}  // namespace ledge
