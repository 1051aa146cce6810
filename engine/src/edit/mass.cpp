// A body's mass and size.
#include "edit/bodies.hpp"
#include "model/placing.hpp"

namespace ledge {
namespace {

constexpr float most_mass = 1e30f;  // And inertia: sums of them stay finite.

// Keeps inverse masses where the solver's products of them stay finite.
float inverse_of(float mass) { return 1 / std::clamp(mass, 1e-12f, 1e24f); }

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

void take_in_mass(Model& model, u32 shape) {
  const ShapeInfo& info = model.shapes[shape];
  BodyInfo& body = model.bodies.info[info.body];
  if (info.has(ShapeInfo::sensor) || body.has(BodyInfo::custom_mass)) return;
  for (const u32 piece : model.pieces_of(shape)) {
    body.mass = combined(body.mass, mass_of(model.pieces.in_body(piece), info.density));
  }
  body.mass.mass = std::min(body.mass.mass, most_mass);
  body.mass.inertia = body.mass.inertia <= most_mass ? body.mass.inertia : most_mass;
}

// Its pieces are still right for queries. Placing and sizing them again at each change would take quadratic time.
void mark_reshaped(Bodies& bodies, u32 body) {
  if (!bodies.info[body].has(BodyInfo::reshaped)) bodies.reshaped.push(body);
  bodies.info[body].set(BodyInfo::reshaped, true);
}

void sum_mass(Model& model, u32 body) {
  BodyInfo& info = model.bodies.info[body];
  info.set(BodyInfo::mass_by_parts, false);
  if (!info.has(BodyInfo::custom_mass)) info.mass = {.mass = 0};
  if (info.type != BodyType::static_) {
    for (const u32 shape : model.shapes_of(body)) take_in_mass(model, shape);
  }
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
  if (info.born != model.settings.step_count) motion.speed.velocity += motion.speed.spin * perp(shift);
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
  take_in_mass(model, shape);
  apply_mass(model, body);
  bool first = model.shapes[shape].next == 0;
  for (const u32 piece : model.pieces_of(shape)) take_in_size(model, piece, std::exchange(first, false));
}

Mass mass_of_pieces(const Model& model, std::span<const u32> pieces) {
  Mass mass{.mass = 0};
  for (const u32 piece : pieces) {
    const ShapeInfo& shape = model.shape_of(piece);
    if (model.bodies.info[shape.body].type == BodyType::static_) break;
    if (!shape.has(ShapeInfo::sensor)) mass = combined(mass, mass_of(model.pieces.in_body(piece), shape.density));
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
    apply_mass(model, body);
  }
  for (const u32 piece : come) take_in_size(model, piece, false);
  mark_reshaped(model.bodies, body);
}

void measure_body(Model& model, u32 body) {
  sum_mass(model, body);
  apply_mass(model, body);
  if (model.bodies.info[body].type != BodyType::static_) measure_size(model, body);
}

}  // namespace ledge
