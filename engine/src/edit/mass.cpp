// A body's mass and size.
#include "edit/bodies.hpp"
#include "geometry/outline_mass.hpp"
#include "islands/waking.hpp"
#include "placing/placing.hpp"

namespace ledge {
namespace {

constexpr float most_mass = 1e30f;  // And inertia: sums of them stay finite.

// Between these, the solver's products of inverse masses stay finite.
constexpr float least_solved_mass = 1e-12f, most_solved_mass = 1e24f;

float inverse_of(float mass) { return 1 / std::clamp(mass, least_solved_mass, most_solved_mass); }

void take_in_size(Model& model, u32 piece, bool first) {
  Motion::Size& size = model.bodies.motion[model.pieces.info[piece].body].size;
  const Convex convex = model.pieces.in_body(piece);
  for (const Vec2 corner : convex.corners()) size.arm = std::max(size.arm, glm::length(corner - size.center));
  const float core = std::max(core_of(convex).radius, model.tuning().slop);
  size.core = first ? core : std::min(size.core, core);
}

void measure_size(Model& model, u32 body) {
  model.bodies.motion[body].size.arm = 0;
  bool first = true;
  model.for_each_piece(body, [&](u32 piece) { take_in_size(model, piece, std::exchange(first, false)); });
}

// Of pieces of one shape. A rounded outline's are all or none.
template <class List>
Mass mass_of_list(const Model& model, const ShapeInfo& shape, List pieces) {
  Mass mass{.mass = 0};
  if (shape.has(ShapeInfo::sensor)) return mass;
  std::vector<Convex> rounded;
  for (const u32 piece : pieces) {
    const Convex convex = model.pieces.in_body(piece);
    if (shape.kind == ShapeKind::polygon && convex.radius > 0 && shape.piece_count > 1) {
      rounded.push_back(convex);
    } else {
      mass = combined(mass, mass_of(convex, shape.density));
    }
  }
  return rounded.empty() ? mass : mass_of_outline(rounded, shape.density);
}

Mass with_shape(const Model& model, const Mass& mass, u32 shape) {
  const Mass sum = combined(mass, mass_of_list(model, model.shapes[shape], model.pieces_of(shape)));
  return {std::min(sum.mass, most_mass), sum.center, sum.inertia <= most_mass ? sum.inertia : most_mass};
}

// Its pieces are still right for queries. Placing and sizing them again at each change would take quadratic time.
void mark_reshaped(Bodies& bodies, u32 body) {
  if (!bodies.info[body].has(BodyInfo::reshaped)) bodies.reshaped.push(body);
  bodies.info[body].set(BodyInfo::reshaped, true);
}

void sum_mass(Model& model, u32 body) {
  BodyInfo& info = model.bodies.info[body];
  info.set(BodyInfo::mass_by_parts, false);
  const u8 derived = info.derived_mass();
  if (derived == 0) return;
  Mass sum{.mass = 0};
  if (info.type != BodyType::static_) {
    for (const u32 shape : model.shapes_of(body)) sum = with_shape(model, sum, shape);
  }
  if ((derived & MassField::mass) != 0) info.mass.mass = sum.mass;
  if ((derived & MassField::center) != 0) info.mass.center = sum.center;
  if ((derived & MassField::inertia) != 0)
    info.mass.inertia = sum.mass > 0 ? std::min(sum.inertia * (info.mass.mass / sum.mass), most_mass) : 0;
}

}  // namespace

void apply_mass(Model& model, u32 body) {
  BodyInfo& info = model.bodies.info[body];
  Motion& motion = model.bodies.motion[body];
  const bool dynamic = info.is_dynamic();
  const bool turns = dynamic && info.mass.inertia > 0 && !info.has(BodyInfo::lock_rotation);
  motion.inertia.inverse_mass = !dynamic ? 0 : info.mass.mass > 0 ? inverse_of(info.mass.mass) : 1;
  motion.inertia.inverse_inertia = turns ? inverse_of(info.mass.inertia) : 0;

  const Vec2 center = dynamic ? info.mass.center : Vec2{0, 0};
  if (center == motion.size.center) return;
  const Vec2 shift = motion.place.rotation * (center - motion.size.center);
  motion.size.center = center;
  motion.size.arm += glm::length(shift);
  motion.place.position += shift;
  motion.past.center += shift;
  // A body that is still being built keeps the velocity that it was given for its centre.
  if (!model.is_being_built(body)) motion.speed.velocity += motion.speed.spin * perp(shift);
  mark_reshaped(model.bodies, body);
}

void settle_reshaped(Model& model) {
  for (const u32 body : model.bodies.reshaped) {
    if (model.bodies.info[body].has(BodyInfo::mass_by_parts)) {
      sum_mass(model, body);
      apply_mass(model, body);
    }
    model.bodies.info[body].set(BodyInfo::reshaped, false);
    measure_size(model, body);
    place_body(model, body);
  }
  model.bodies.reshaped.clear();
}

void measure_new_shape(Model& model, u32 shape) {
  const u32 body = model.shapes[shape].body;
  if (model.bodies.info[body].type == BodyType::static_) return;  // Measured if it ever changes type.
  BodyInfo& info = model.bodies.info[body];
  if (info.has(BodyInfo::custom_mass)) {
    sum_mass(model, body);
  } else {
    info.mass = with_shape(model, info.mass, shape);
  }
  apply_mass(model, body);
  bool first = model.shapes[shape].next == 0;
  for (const u32 piece : model.pieces_of(shape)) take_in_size(model, piece, std::exchange(first, false));
}

Mass mass_of_pieces(const Model& model, std::span<const u32> pieces) {
  Mass mass{.mass = 0};
  while (!pieces.empty()) {
    const ShapeInfo& shape = model.shape_of(pieces.front());
    if (model.bodies.info[shape.body].type == BodyType::static_) break;
    std::size_t count = 1;
    while (count < pieces.size() && &model.shape_of(pieces[count]) == &shape) ++count;
    mass = combined(mass, mass_of_list(model, shape, pieces.first(count)));
    pieces = pieces.subspan(count);
  }
  return mass;
}

void measure_change(Model& model, u32 body, const Mass& gone, std::span<const u32> come) {
  BodyInfo& info = model.bodies.info[body];
  if (info.type == BodyType::static_) return;
  if (!info.has(BodyInfo::custom_mass)) {
    const Mass before = info.mass;
    info.mass = combined(combined(before, mass_of_pieces(model, come)), {-gone.mass, gone.center, -gone.inertia});
    // Subtraction leaves the rounding errors of the larger number, so start afresh on the way past each power of two.
    const auto is_precise = [](float now, float was) {
      return now > 0 && now < most_mass && was < most_mass && std::ilogb(now) >= std::ilogb(was);
    };
    const bool weightless = before.mass == 0 && info.mass.mass == 0;
    if (!weightless && !(is_precise(info.mass.mass, before.mass) && is_precise(info.mass.inertia, before.inertia))) {
      sum_mass(model, body);
    } else {
      info.set(BodyInfo::mass_by_parts, true);
    }
  } else {
    sum_mass(model, body);
  }
  apply_mass(model, body);
  for (const u32 piece : come) take_in_size(model, piece, false);
  mark_reshaped(model.bodies, body);
}

void override_mass(Model& model, u32 body, const Mass& mass, u8 fields) {
  BodyInfo& info = model.bodies.info[body];
  const Mass before = info.mass;
  info.still_derived = info.derived_mass() & ~fields;
  info.set(BodyInfo::custom_mass, fields != 0);
  if ((fields & MassField::mass) != 0) info.mass.mass = mass.mass;
  if ((fields & MassField::center) != 0) info.mass.center = mass.center;
  if ((fields & MassField::inertia) != 0) info.mass.inertia = mass.inertia;
  sum_mass(model, body);
  apply_mass(model, body);
  if (info.mass != before) wake(model, body);
}

void measure_body(Model& model, u32 body) {
  sum_mass(model, body);
  apply_mass(model, body);
  if (model.bodies.info[body].type != BodyType::static_) measure_size(model, body);
}

}  // namespace ledge
