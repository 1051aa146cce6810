#include "narrowphase/refine.hpp"

#include "geometry/impact.hpp"
#include "model/seams.hpp"
#include "narrowphase/collide.hpp"
#include "narrowphase/thin_walls.hpp"

namespace ledge {
namespace {

using Exposures = std::array<const Exposure*, 2>;
constexpr float ramp_cosine = 0.7f;
constexpr u32 none = 2;  // Neither side.

// What happens at a brink depends on the velocity, so a normal there is never known to be clean.
bool has_brinks(const Exposure* exposure) { return exposure != nullptr && exposure->brinks != 0; }

Exposures exposures_of(Model& model, Pair& pair) {
  if (!pair.has(Pair::seamed)) return {};
  const auto stored = [&](u32 side) {
    const PieceInfo& piece = model.pieces.info[pair.piece(side)];
    if (!pair.has(Pair::fixed_a << side) && (piece.next | piece.previous) == 0) return PieceInfo::whole;
    if (piece.exposure == PieceInfo::unknown) keep_exposure(model, pair.piece(side));
    return piece.exposure;
  };
  const std::array<u32, 2> rows{stored(0), stored(1)};
  const auto find = [&](u32 row) { return row == PieceInfo::whole ? nullptr : &model.pieces.exposures[row]; };
  pair.set(Pair::seamed, rows[0] != PieceInfo::whole || rows[1] != PieceInfo::whole);
  return {find(rows[0]), find(rows[1])};
}

// The usual case, without building the manifold: whether the normal is on real surface wherever the points are.
bool is_plainly_clean(const Model& model, const Pair& pair, const Exposures& exposures) {
  const Vec2 normal = model.contacts.records[pair.tail.contact].plane.normal;
  for (u32 side = 0; side < 2; ++side) {
    if (exposures[side] == nullptr) continue;
    const Vec2 outward = model.bodies.motion[pair.body(side)].place.rotation.inverse() * (side == 0 ? normal : -normal);
    if (has_brinks(exposures[side]) || !exposures[side]->admits(outward, {})) return false;
  }
  return true;
}

// The next most usual: a body that rests or glides on a static surface, level with the side of the next piece.
bool is_plainly_ghost(const Model& model, const Pair& pair, const Exposures& exposures) {
  const ContactRecord& record = model.contacts.records[pair.tail.contact];
  const float slop = model.tuning().slop;
  if (exposures[0] == nullptr || !pair.has(Pair::fixed_a) || pair.has(Pair::moving_a)) return false;
  if (std::min(record.first.separation, record.second.separation) <= -slop) return false;
  const Rotation undo = model.bodies.motion[pair.body_a].place.rotation.inverse();
  const Vec2 normal = undo * record.plane.normal;
  const Vec2 move = undo * (model.settings.time_step * model.bodies.motion[pair.body_b].speed.velocity);
  const bool cornered = model.pieces.info[pair.piece_b].count > 2;
  return std::ranges::none_of(exposures[0]->used(), [&](const Exposure::Window& window) {
    return glm::dot(normal, window.middle) >= window.min_cosine ||
           std::ranges::any_of(window.sides, [&](const Exposure::Side& side) {
             return glm::dot(move, side.normal) < -slop || (cornered && glm::dot(normal, side.normal) > ramp_cosine);
           });
  });
}

// Works relative to body a's centre of mass at the start of the step, for precision.
class Refiner {
 public:
  Refiner(Model& model, Pair& pair, const Exposures& exposures)
      : model_(model),
        pair_(pair),
        slop_(model.tuning().slop),
        origin_(motion(0).place.position),
        manifold_(model.contacts.manifold(pair, {0, 0})),
        exposures_(exposures),
        sweeps_{predicted(0), predicted(1)} {}

  bool run(const Hooks& hooks, bool closing, Array<u32>& sunk) {
    if (skims_a_brink(0) || skims_a_brink(1)) return false;
    u32 ghost = side_on_a_join();
    if (ghost == none && !closing) {
      pair_.set(Pair::clean, !has_brinks(exposures_[0]) && !has_brinks(exposures_[1]));
      return true;
    }
    if (ghost != none && manifold_.separation() > -slop_) {
      // Sliding over the join is the usual case. It matters only if the pieces come well below the real surface.
      const std::optional<Seams::Way> way = way_out(ghost);
      if (!way) return false;
      // A corner that is pressed into the foot of a steep ramp has nearly the ramp's normal, and nothing else holds it.
      const bool pressed = way->gap < slop_ && sweeps_[1 - ghost].piece.count > 2 &&
                           glm::dot(way->outward, outward(ghost)) > ramp_cosine;
      if (!pressed && way->gap + glm::dot(sweeps_[1 - ghost].move - sweeps_[ghost].move, way->outward) > -2 * slop_)
        return false;
    }
    if (closing) {
      if (!advance_to_impact(hooks)) return false;
      ghost = side_on_a_join();
    }
    if (ghost != none && !take_real_normal(ghost, sunk)) return false;

    const Vec2 center_a = center(0);
    const Vec2 center_b = center(1);
    if (closing) rewind(center_a, center_b);
    model_.contacts.set_manifold(pair_, manifold_, center_a, center_b);
    return true;
  }

 private:
  const Motion& motion(u32 side) const { return model_.bodies.motion[pair_.body(side)]; }
  Vec2 center(u32 side) const { return sweeps_[side].pivot + fraction_ * sweeps_[side].move; }
  Vec2 outward(u32 side) const { return side == 0 ? manifold_.normal : -manifold_.normal; }

  Sweep predicted(u32 side) const {
    const Motion& body = motion(side);
    const float dt = model_.settings.time_step;
    const Vec2 fall = body.inertia.inverse_mass > 0
                          ? model_.bodies.gravity_on(pair_.body(side), model_.settings.gravity)
                          : Vec2{0, 0};
    return {model_.pieces.in_world(pair_.piece(side), body.place.position), body.place.position - origin_,
            dt * (body.speed.velocity + 0.5f * dt * fall), std::clamp(dt * body.speed.spin, -pi, pi)};
  }

  Seams seams(u32 side) const {
    const Motion& body = motion(side);
    Transform place{body.place.position - origin_, body.place.rotation};
    if (fraction_ > 0) place = {center(side), Rotation::of(fraction_ * sweeps_[side].turn) * place.rotation};
    return {*exposures_[side], {place * -body.size.center, place.rotation}};
  }

  u32 side_on_a_join() const {
    for (u32 side = 0; side < 2; ++side) {
      if (exposures_[side] != nullptr && !seams(side).admits(outward(side), manifold_)) return side;
    }
    return none;
  }

  // Whether the other piece is coming at this one's corner, level with an edge that a hooked neighbour continues.
  bool skims_a_brink(u32 side) const {
    if (!has_brinks(exposures_[side])) return false;
    const Vec2 move = model_.settings.time_step * (motion(1 - side).speed.velocity - motion(side).speed.velocity);
    const Convex piece = model_.pieces.in_world(pair_.piece(side), origin_);
    const Convex other = model_.pieces.in_world(pair_.piece(1 - side), origin_);
    for (int edge = 0; edge < piece.count; ++edge) {
      if ((exposures_[side]->brinks >> edge & 1) == 0) continue;
      const Vec2 up = outward_normal(piece, edge);
      const float lean = cross(up, outward(side));
      const float gap = -other.reach(-up) - piece.reach(up);
      const bool incoming = std::abs(lean) > 0.002f && lean * cross(up, move) < 0;
      if (incoming && gap > -slop_ && gap + glm::dot(move, up) > -2 * slop_) return true;
    }
    return false;
  }

  std::optional<Seams::Way> way_out(u32 side) const {
    return seams(side).best_way_out(sweeps_[side].at(fraction_), sweeps_[1 - side].at(fraction_), manifold_);
  }

  // Keeps the deepest point, and pushes it out through the real surface.
  bool take_real_normal(u32 side, Array<u32>& sunk) {
    const std::optional<Seams::Way> way = way_out(side);
    if (!way) return false;
    const bool against_level = pair_.has(Pair::fixed_a << side) && !pair_.has(Pair::image);
    if (against_level && way->gap < -0.5f * motion(1 - side).size.core) sunk.push(pair_.body(1 - side));
    const ManifoldPoint deepest = *std::ranges::min_element(manifold_.used(), {}, &ManifoldPoint::separation);
    manifold_ = {
        side == 0 ? way->outward : -way->outward, {{{deepest.position, std::max(way->gap, deepest.separation)}}}, 1};
    return true;
  }

  // The manifold at the start of the step may have the normal of a corner that is going to be missed.
  bool advance_to_impact(const Hooks& hooks) {
    const std::optional<Impact> impact = first_impact(sweeps_[0], sweeps_[1], 0.25f * slop_);
    if (!impact) return false;
    fraction_ = impact->fraction;
    manifold_ = collide_pieces(sweeps_[0].at(fraction_), sweeps_[1].at(fraction_), unlimited, slop_);

    const u32 bits = model_.shape_of(pair_.piece_a).hooks | model_.shape_of(pair_.piece_b).hooks;
    if (bits == 0) return true;
    const bool a_moves = pair_.has(Pair::fixed_b) ||
                         (!pair_.has(Pair::fixed_a) && model_.bodies.info[pair_.body_a].has(BodyInfo::bullet));
    const u32 mover = pair_.piece(a_moves ? 0 : 1);
    const u32 obstacle = pair_.piece(a_moves ? 1 : 0);
    const Pieces& pieces = model_.pieces;
    return hooks.accepts(
        bits, {model_.shape_id(pieces.info[mover].shape), model_.shape_id(pieces.info[obstacle].shape),
               pieces.in_world(mover), pieces.in_world(obstacle), origin_ + impact->point, outward(a_moves ? 1 : 0)});
  }

  // Widens the gaps by what the solver will see them close before the impact.
  void rewind(Vec2 center_a, Vec2 center_b) {
    for (ManifoldPoint& point : std::span(manifold_.points.data(), manifold_.used().size())) {
      const Vec2 move_a = sweeps_[0].move + sweeps_[0].turn * perp(point.position - center_a);
      const Vec2 move_b = sweeps_[1].move + sweeps_[1].turn * perp(point.position - center_b);
      point.separation = std::max(point.separation + fraction_ * glm::dot(move_a - move_b, manifold_.normal), 0.f);
    }
  }

  Model& model_;
  Pair& pair_;
  float slop_;
  Vec2 origin_;
  Manifold manifold_;
  Exposures exposures_;
  std::array<Sweep, 2> sweeps_;
  float fraction_ = 0;  // Of the step: the moment that `manifold_` describes.
};

}  // namespace

bool refine_manifold(Model& model, const Hooks& hooks, Pair& pair, bool closing, Array<u32>& sunk) {
  const Exposures exposures = exposures_of(model, pair);
  const bool clean = !closing && is_plainly_clean(model, pair, exposures);
  pair.set(Pair::clean, clean);
  if (!clean && !closing && is_plainly_ghost(model, pair, exposures)) return false;
  if (!clean && !Refiner(model, pair, exposures).run(hooks, closing, sunk)) return false;
  if (pair.has(Pair::fixed_a | Pair::fixed_b))
    keep_to_side_of_center(model, pair, exposures[pair.has(Pair::fixed_a) ? 0 : 1]);
  return true;
}

}  // namespace ledge
