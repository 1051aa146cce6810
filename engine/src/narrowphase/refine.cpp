#include "narrowphase/refine.hpp"

#include "geometry/collide.hpp"
#include "geometry/graze.hpp"
#include "pairs/pairing.hpp"
#include "surface/depths.hpp"
#include "surface/internal_edges.hpp"

namespace ledge {
namespace {

using Exposures = std::array<const Exposure*, 2>;
constexpr u32 neither = 2;  // Side.

bool is_level(const Pair& pair) { return pair.has(Pair::fixed_a | Pair::fixed_b); }
bool any_kinematic(const Model& model) { return !model.broadphase.tree(Layer::kinematic).empty(); }

// Two faces lie against each other, over more than the slop.
bool is_broad(const Model& model, const Pair& pair) {
  const ContactRecord& record = model.contacts.records[pair.tail.contact];
  return pair.point_count() == 2 && record.first.along_a - record.second.along_a >= model.tuning().slop;
}

bool is_hooked(const Model& model, const Pair& pair) {
  return pair.has(Pair::special) && (model.shape_of(pair.piece_a).hooks | model.shape_of(pair.piece_b).hooks) != 0;
}

// Whether the visitor is near a second body of the level, where either of the two is kinematic.
bool is_between_bodies(const Model& model, const Pair& pair) {
  if (!is_level(pair) || !any_kinematic(model)) return false;
  constexpr u32 moving = Pair::moving_a | Pair::moving_b;
  for (const u32 edge : model.contacts_of(pair.piece(pair.loose_side()))) {
    const Pair& other = model.contacts.pair(edge / 2);
    if (is_level(other) && (other.has(moving) || pair.has(moving)) &&
        other.body(1 - edge % 2) != pair.body(1 - pair.loose_side()))
      return true;
  }
  return false;
}

Exposures stored_exposures(Model& model, Pair& pair) {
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
    if (!exposures[side]->admits(outward, {})) return false;
  }
  return true;
}

// The next most usual: a body that rests or glides on a static surface, level with the side of the next piece.
bool is_plainly_ghost(const Model& model, const Pair& pair, const Exposures& exposures) {
  const ContactRecord& record = model.contacts.records[pair.tail.contact];
  const float slop = model.tuning().slop;
  if (exposures[0] == nullptr || !pair.has(Pair::fixed_a) || pair.has(Pair::moving_a)) return false;
  if (record.separation() <= -slop || exposures[0]->conditional != 0 || is_hooked(model, pair)) return false;
  const Rotation undo = model.bodies.motion[pair.body_a].place.rotation.inverse();
  const Vec2 normal = undo * record.plane.normal;
  const Vec2 move = undo * (model.settings.time_step * model.bodies.motion[pair.body_b].speed.velocity);
  // A visitor that shows a face, not a round end, may be lying over the real surface as well.
  const Corners& ends = model.pieces.placed[pair.piece_b].corners01;
  const Vec2 spine = ends.second - ends.first;
  const u32 count = model.pieces.info[pair.piece_b].count;
  const bool cornered = count > 2 || (count == 2 && std::abs(glm::dot(spine, record.plane.normal)) <
                                                        normal_leeway * std::abs(cross(spine, record.plane.normal)));
  return std::ranges::none_of(exposures[0]->used(), [&](const Exposure::Window& window) {
    return glm::dot(normal, window.middle) >= window.min_cosine ||
           std::ranges::any_of(window.sides, [&](const Exposure::Side& side) {
             return glm::dot(move, side.normal) < -slop || (cornered && glm::dot(normal, side.normal) > like_cosine);
           });
  });
}

// A piece's path in this step if nothing stops it, relative to `origin`.
Sweep predicted(const Model& model, u32 piece, Vec2 origin) {
  const u32 body = model.pieces.info[piece].body;
  const Motion& motion = model.bodies.motion[body];
  const float dt = model.settings.time_step;
  const Vec2 fall =
      motion.inertia.inverse_mass > 0 ? model.bodies.gravity_on(body, model.settings.gravity) : Vec2{0, 0};
  return {model.pieces.in_world(piece, motion.place.position), motion.place.position - origin,
          dt * (motion.speed.velocity + 0.5f * dt * fall), std::clamp(dt * motion.speed.spin, -pi, pi)};
}

// Whether two dynamic pieces that have just come near are going to pass each other, although they close along the
// normal faster than their gap allows.
bool is_near_miss(const Model& model, const Pair& pair) {
  const ContactRecord& record = model.contacts.records[pair.tail.contact];
  const float gap = record.separation();
  if (gap <= 0 || is_broad(model, pair)) return false;
  const Motion& a = model.bodies.motion[pair.body_a];
  const Motion& b = model.bodies.motion[pair.body_b];
  const float approach = model.settings.time_step * glm::dot(a.speed.velocity - b.speed.velocity, record.plane.normal);
  // Faces that barely overlap, as when one crate slides on to the next, would catch however slowly they came.
  const bool narrow = pair.point_count() == 2;
  // The solver also looks a substep past the end of the step, which is at most as long again.
  if (2 * approach <= (narrow ? 0 : gap)) return false;
  const Sweep path_a = predicted(model, pair.piece_a, a.place.position);
  const Sweep path_b = predicted(model, pair.piece_b, a.place.position);
  return Graze(path_a, path_b, record.plane.normal).passes_straight(narrow ? model.tuning().slop : 0);
}

// Works relative to body a's centre of mass at the start of the step, for precision.
class Refiner {
 public:
  Refiner(Model& model, const Hooks& hooks, Pair& pair)
      : model_(model),
        hooks_(hooks),
        pair_(pair),
        slop_(model.tuning().slop),
        origin_(motion(0).place.position),
        manifold_(model.contacts.manifold(pair, {0, 0})),
        exposures_(stored_exposures(model, pair)),
        sweeps_{predicted(model, pair.piece_a, origin_), predicted(model, pair.piece_b, origin_)} {}

  Verdict run(bool closing, bool fresh) {
    const bool clean = is_plainly_clean(model_, pair_, exposures_);
    const bool between = is_between_bodies(model_, pair_);
    if (!clean || closing || between) find_exposures(between);
    // A lift may come level with its neighbour at any time, which no stored exposure can know.
    if (between) pair_.set(Pair::seamed, true);
    pair_.set(Pair::clean, clean && !between && !closing);

    const bool deep = is_deep(manifold_.separation());
    if (deep) turn_to_side_of_center();
    u32 ghost = hidden_side();
    if (deep && holds_center()) return dig_out(ghost != neither);
    if (ghost != neither && manifold_.separation() > -slop_ && stays_on_surface(ghost)) return Verdict::ghost;
    if (closing) {
      if (!advance_to_impact()) return Verdict::ghost;
      ghost = hidden_side();
    }
    const bool may_graze = closing || fresh || (pair_.point_count() == 2 && !is_broad(model_, pair_));
    if (ghost != neither && !take_real_normal(ghost)) return Verdict::ghost;
    if ((may_graze || ghost != neither) && !deep && grazes(ghost == neither)) return Verdict::ghost;
    if (closing && !hooks_accept_impact()) return Verdict::refused;
    if (closing) rewind();
    return keep();
  }

 private:
  const Motion& motion(u32 side) const { return model_.bodies.motion[pair_.body(side)]; }
  Vec2 center(u32 side) const { return sweeps_[side].pivot + fraction_ * sweeps_[side].move; }
  Vec2 outward(u32 side) const { return side == 0 ? manifold_.normal : -manifold_.normal; }

  void replace(u32 side, Vec2 outward, ManifoldPoint point) {
    manifold_ = {side == 0 ? outward : -outward, {point}, 1};
    changed_ = true;
  }

  Verdict keep() {
    if (changed_) model_.contacts.set_manifold(pair_, manifold_, center(0), center(1));
    return sunk_ ? Verdict::sunk : Verdict::real;
  }

  // Internal edges

  bool is_solid_to(u32 visitor, u32 piece) const {
    const ShapeInfo& a = model_.shape_of(visitor);
    const ShapeInfo& b = model_.shape_of(piece);
    if (!may_collide(model_, a, b)) return false;
    const u32 contact = (a.hooks | b.hooks) != 0 ? find_contact(model_, visitor, piece) : 0;
    return contact == 0 || !model_.contacts.links[contact].has(ContactLink::disabled);
  }

  // Replaces the stored exposures where this visitor may see others.
  void find_exposures(bool between) {
    for (u32 side = 0; side < 2; ++side) {
      const Exposure* stored = exposures_[side];
      const bool differs = stored != nullptr && (stored->conditional != 0 || is_hooked(model_, pair_));
      if (!differs && !(between && side != pair_.loose_side())) continue;
      const u32 visitor = pair_.piece(1 - side);
      own_[side] = exposure_to(model_, pair_.piece(side), stored, model_.pieces.placed[visitor].box,
                               [&](u32 neighbour) { return is_solid_to(visitor, neighbour); });
      exposures_[side] = own_[side] ? &*own_[side] : nullptr;
    }
  }

  Surface surface(u32 side) const {
    const Motion& body = motion(side);
    Transform place{body.place.position - origin_, body.place.rotation};
    if (fraction_ > 0) place = {center(side), Rotation::of(fraction_ * sweeps_[side].turn) * place.rotation};
    return {*exposures_[side], {place * -body.size.center, place.rotation}};
  }

  u32 hidden_side() const {
    for (u32 side = 0; side < 2; ++side) {
      if (exposures_[side] != nullptr && !surface(side).admits(outward(side), manifold_)) return side;
    }
    return neither;
  }

  std::optional<Surface::Way> way_out(u32 side) const {
    return surface(side).best_way_out(sweeps_[side].at(fraction_), sweeps_[1 - side].at(fraction_), manifold_);
  }

  // Sliding over an internal edge is the usual case. It matters only if the visitor comes well below the real surface.
  bool stays_on_surface(u32 side) const {
    const std::optional<Surface::Way> way = way_out(side);
    if (!way) return true;
    if (clip_to_face(sweeps_[side].at(0), way->outward, sweeps_[1 - side].at(0), flush_tolerance(model_)).separation() <
        model_.tuning().speculative)
      return false;
    // A corner that is pressed into the foot of a steep ramp has nearly the ramp's normal, and nothing else holds it.
    const bool pressed =
        way->gap < slop_ && sweeps_[1 - side].piece.count > 2 && glm::dot(way->outward, outward(side)) > like_cosine;
    const float gap_at_end = gap_along(sweeps_[side].at(1), sweeps_[1 - side].at(1), way->outward);
    return !pressed && gap_at_end > -model_.tuning().allowed_overlap();
  }

  // Makes it a contact with the real surface.
  bool take_real_normal(u32 side) {
    const std::optional<Surface::Way> way = way_out(side);
    if (!way) return false;
    const Convex piece = sweeps_[side].at(fraction_);
    const Convex visitor = sweeps_[1 - side].at(fraction_);
    // If its centre is behind that face, some other piece is nearer, or holds the centre and knows the way.
    const bool behind = glm::dot(core_of(visitor).center, way->outward) < piece.reach(way->outward);
    if (behind && (pair_.has(Pair::fixed_a << side) || manifold_.separation() > -slop_)) return false;

    sunk_ = side != pair_.loose_side() && is_deep(way->gap);
    // A line has no inside, so what is below it may be passing its end, and need not be deep.
    if (const Manifold over = clip_to_face(piece, way->outward, visitor, flush_tolerance(model_));
        over.count > 0 && !behind && piece.count > 2) {
      manifold_ = side == 0 ? over : reversed(over);
      changed_ = true;
      return true;
    }
    const ManifoldPoint deepest = *std::ranges::min_element(manifold_.used(), {}, &ManifoldPoint::separation);
    // On a rounded visitor the point turns with the normal, or else its spin would count as an approach.
    const Vec2 point = deepest.position + visitor.radius * (outward(side) - way->outward);
    // The plane of the real surface may pass through a part of the visitor that is nowhere near this piece, so its gap
    // cannot be trusted. If that is deep, a sweep makes sure.
    replace(side, way->outward, {point, std::max(way->gap, deepest.separation)});
    return true;
  }

  // Grazes

  // Whether the visitor only skims a corner, or cannot reach this piece for another contact that is in front of it.
  bool grazes(bool at_own_corner) const {
    const Graze graze(sweeps_[0], sweeps_[1], manifold_.normal);
    if (!is_level(pair_)) return at_own_corner && graze.passes_straight(0);
    const u32 loose = pair_.loose_side();
    const float tolerance = graze_tolerance(sweeps_[loose].piece, slop_);
    for (const u32 edge : model_.contacts_of(pair_.piece(loose))) {
      const Pair& other = model_.contacts.pair(edge / 2);
      if (&other == &pair_ || !other.has(Pair::points) || !is_level(other) ||
          model_.contacts.links[edge / 2].has(ContactLink::disabled | ContactLink::unsure))
        continue;
      const Vec2 normal = model_.contacts.records[edge / 2].plane.normal;
      const Vec2 out = edge % 2 == 1 ? normal : -normal;
      if (glm::dot(out, outward(1 - loose)) >= same_cosine) continue;
      const ContactRecord& record = model_.contacts.records[edge / 2];
      const bool reached = record.separation() + glm::dot(sweeps_[loose].move - sweeps_[1 - loose].move, out) <= 0;
      // A contact that the visitor has sunk through no longer keeps it from what lies behind.
      if ((!record.pushed() && !reached) || record.separation() < -model_.tuning().speculative) continue;
      const Sweep holder = predicted(model_, other.piece(1 - edge % 2), origin_);
      const auto height_at = [&](float fraction) {
        return sweeps_[1 - loose].at(fraction).reach(out) - holder.at(fraction).reach(out);
      };
      if (height_at(0) <= tolerance && height_at(1) <= tolerance &&
          graze.passes_held(loose == 1 ? out : -out, tolerance))
        return true;
    }
    return at_own_corner && graze.passes(tolerance);
  }

  // Depths

  bool is_deep(float gap) const {
    return is_level(pair_) && gap < -Tuning::deep_share * motion(pair_.loose_side()).size.core;
  }
  Vec2 visitor_center() const { return core_of(sweeps_[pair_.loose_side()].at(0)).center; }

  void turn_to_side_of_center() {
    const u32 side = 1 - pair_.loose_side();
    const Convex wall = sweeps_[side].at(0);
    const std::optional<Vec2> back = face_on_side_of(wall, visitor_center(), outward(side));
    if (!back) return;
    const Convex piece = sweeps_[1 - side].at(0);
    replace(side, *back, {furthest_corner(piece, -*back), gap_along(wall, piece, *back)});
  }

  bool holds_center() const {
    Convex wall = sweeps_[1 - pair_.loose_side()].at(0);
    if (wall.count < 3 && wall.radius == 0) return false;
    wall.radius += flush_tolerance(model_);
    return wall.contains(visitor_center());
  }

  // For a visitor whose centre is inside the level. Too deep to find the way, it is held where it is.
  Verdict dig_out(bool hidden) {
    const u32 side = 1 - pair_.loose_side();
    const Convex piece = sweeps_[1 - side].at(0);
    const Vec2 middle = visitor_center();
    bool lost = false;
    if (hidden) {
      const std::optional<Vec2> way = way_to_surface(
          model_, origin_ + middle, [&](u32 other) { return is_solid_to(pair_.piece(1 - side), other); });
      const Vec2 weight = model_.bodies.gravity_on(pair_.body(1 - side), model_.settings.gravity);
      if (!way && weight == Vec2{0, 0}) return Verdict::ghost;
      const Vec2 out = unit(way.value_or(-weight));
      replace(side, out, {middle, way ? -glm::length(*way) - glm::dot(middle, out) - piece.reach(-out) : 0});
      lost = !way;
    }
    keep();
    const float width = piece.reach(manifold_.normal) + piece.reach(-manifold_.normal);
    const bool buried = manifold_.separation() < -width && sweeps_[side].at(0).contains(center(1 - side));
    return lost || buried ? Verdict::buried : Verdict::real;
  }

  // Impacts

  // The manifold at the start of the step may have the normal of a corner that is going to be missed.
  bool advance_to_impact() {
    const std::optional<Impact> impact = first_impact(sweeps_[0], sweeps_[1], Tuning::impact_gap * slop_);
    if (!impact) return false;
    fraction_ = impact->fraction;
    impact_point_ = impact->point;
    manifold_ = collide_pieces(sweeps_[0].at(fraction_), sweeps_[1].at(fraction_), unlimited, slop_);
    changed_ = true;
    return true;
  }

  bool hooks_accept_impact() const {
    if (!is_hooked(model_, pair_)) return true;
    const bool a_moves = pair_.has(Pair::fixed_b) ||
                         (!pair_.has(Pair::fixed_a) && model_.bodies.info[pair_.body_a].has(BodyInfo::bullet));
    const u32 mover = pair_.piece(a_moves ? 0 : 1);
    const u32 obstacle = pair_.piece(a_moves ? 1 : 0);
    const Pieces& pieces = model_.pieces;
    return hooks_.accepts(
        model_.shape_of(mover).hooks | model_.shape_of(obstacle).hooks,
        {model_.shape_id(pieces.info[mover].shape), model_.shape_id(pieces.info[obstacle].shape),
         pieces.in_world(mover), pieces.in_world(obstacle), origin_ + impact_point_, outward(a_moves ? 1 : 0)});
  }

  // Widens the gaps by what the solver will see them close before the impact.
  void rewind() {
    for (ManifoldPoint& point : std::span(manifold_.points.data(), manifold_.used().size())) {
      const Vec2 move_a = sweeps_[0].move + sweeps_[0].turn * perp(point.position - center(0));
      const Vec2 move_b = sweeps_[1].move + sweeps_[1].turn * perp(point.position - center(1));
      point.separation = std::max(point.separation + fraction_ * glm::dot(move_a - move_b, manifold_.normal), 0.f);
    }
  }

  Model& model_;
  const Hooks& hooks_;
  Pair& pair_;
  float slop_;
  Vec2 origin_;
  Manifold manifold_;
  Exposures exposures_;
  std::array<std::optional<Exposure>, 2> own_;  // What `exposures_` points to, where it is not the stored one.
  std::array<Sweep, 2> sweeps_;
  float fraction_ = 0;  // Of the step: the moment that `manifold_` describes.
  Vec2 impact_point_{0, 0};
  bool changed_ = false, sunk_ = false;
};

}  // namespace

Verdict glance_at_manifold(Model& model, Pair& pair, u32 note_bits) {
  if ((note_bits & Note::closing) != 0) return Verdict::unsure;
  const bool fresh = (note_bits & Note::fresh) != 0;
  const bool suspect = (note_bits & Note::suspect) != 0;
  if (suspect) {
    const Exposures exposures = stored_exposures(model, pair);
    const bool clean = is_plainly_clean(model, pair, exposures);
    pair.set(Pair::clean, clean);
    if (!clean) return is_plainly_ghost(model, pair, exposures) ? Verdict::ghost : Verdict::unsure;
  }
  if ((note_bits & Note::marginal) != 0) return Verdict::unsure;
  if (!is_level(pair)) return fresh && is_near_miss(model, pair) ? Verdict::ghost : Verdict::real;
  const bool open = !is_broad(model, pair) && (fresh || (suspect && is_between_bodies(model, pair)));
  return open ? Verdict::unsure : Verdict::real;
}

Verdict refine_manifold(Model& model, const Hooks& hooks, Pair& pair, u32 note_bits) {
  return Refiner(model, hooks, pair).run((note_bits & Note::closing) != 0, (note_bits & Note::fresh) != 0);
}

}  // namespace ledge
