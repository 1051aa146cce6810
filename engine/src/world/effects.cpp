// The calls that change many bodies at once.
#include "edit/bodies.hpp"
#include "pairs/pairing.hpp"
#include "placing/placing.hpp"
#include "world/call.hpp"

namespace ledge {
namespace {

bool feels(const ShapeInfo& shape, const Explosion& explosion) {
  return (shape.category & explosion.mask) != 0 && shape.source == 0 && !shape.has(ShapeInfo::sensor);
}

// The length of the shadow that the pieces cast on a line along `across`.
float width_of(std::span<const Convex> pieces, Vec2 across, Memory* memory) {
  std::pmr::vector<std::pair<float, float>> spans(memory);
  for (const Convex& piece : pieces) spans.emplace_back(-piece.reach(-across), piece.reach(across));
  std::ranges::sort(spans);
  float width = 0, end = -unlimited;
  for (const auto& [lower, upper] : spans) {
    width += std::max(upper - std::max(lower, end), 0.f);
    end = std::max(end, upper);
  }
  return width;
}

// A body is struck as a whole, at its nearest point, so that it does not matter how it was cut into pieces.
void blast_body(Model& model, u32 body, const Explosion& explosion, std::vector<Convex>& pieces) {
  pieces.clear();
  Distance nearest{.distance = unlimited};
  model.for_each_piece(body, [&](u32 piece) {
    if (!feels(model.shape_of(piece), explosion)) return;
    const Distance found = distance(Convex{}, pieces.emplace_back(model.pieces.in_world(piece, explosion.position)));
    if (found.distance < nearest.distance) nearest = found;
  });
  const float beyond = nearest.distance - explosion.radius;
  if (beyond > 0 && beyond >= explosion.falloff) return;
  Motion& motion = model.bodies.motion[body];
  const Vec2 center = motion.place.position - explosion.position;
  const Vec2 point = nearest.distance > 0 ? nearest.point_b : center;
  constexpr float least_offset = 1e-3f;  // Of the slop. Any nearer to the blast, only rounding would choose the way.
  if (glm::length(point) < least_offset * model.tuning().slop) return;

  const Vec2 away = unit(point);
  const float width = width_of(pieces, perp(away), model.pieces.memory);
  const Vec2 impulse = explosion.impulse_per_length * width * (beyond > 0 ? 1 - beyond / explosion.falloff : 1) * away;
  motion.speed.velocity += glm::clamp(motion.inertia.inverse_mass * impulse, -vast, vast);
  motion.speed.spin += motion.inertia.inverse_inertia * cross(point - center, impulse);
  set_in_motion(model, body);
}

}  // namespace

void World::explode(const Explosion& explosion) {
  const Call call(*state_, "World::explode");
  const float reach = explosion.radius + explosion.falloff;
  const bool sound = call.unlocked() && call.position(explosion.position, "position") &&
                     call.amount(explosion.radius, "radius") && call.amount(explosion.falloff, "falloff") &&
                     call.number(explosion.impulse_per_length, "impulse_per_length");
  if (!sound) return;
  Model& model = state_->model;
  const Aabb region = Call::within_limits(Aabb{explosion.position, explosion.position}.grown(reach));
  std::pmr::vector<u32> bodies(&state_->memory);
  model.broadphase.query(layers::dynamic, region, [&](u32 piece) {
    if (feels(model.shape_of(piece), explosion)) bodies.push_back(model.pieces.info[piece].body);
  });
  std::ranges::sort(bodies);
  bodies.erase(std::unique(bodies.begin(), bodies.end()), bodies.end());
  for (const u32 body : bodies) blast_body(model, body, explosion, state_->new_pieces);
}

void World::shift_origin(Vec2 origin) {
  const Call call(*state_, "World::shift_origin");
  if (!call.unlocked() || !call.position(origin, "origin")) return;
  Model& model = state_->model;
  Bodies& bodies = model.bodies;
  for (u32 body = 1; body < bodies.info.size(); ++body) {
    if (bodies.generations.in_use(body) &&
        !call.position(bodies.motion[body].place.position - origin, "a body's new position"))
      return;
  }

  for (u32 body = 1; body < bodies.info.size(); ++body) {
    bodies.motion[body].place.position -= origin;
    bodies.motion[body].past.center -= origin;
    place_body(model, body);
    // Rounding may have changed which boxes overlap, so every pair is looked at again.
    model.for_each_piece(body, [&](u32 piece) {
      requery(model, piece);
      review_contacts(model, piece);
    });
  }
  for (Image& image : bodies.images) {
    image.map.from.pose.position -= origin;
    image.map.to.pose.position -= origin;
  }
  for (u32 joint = 1; joint < model.joints.info.size(); ++joint) {
    JointRecord& record = model.joints.records[joint];
    record.grounds = {record.grounds.a - origin, record.grounds.b - origin};
    if (model.joints.info[joint].bodies[0] == 0) record.anchors.a -= origin;
    if (model.joints.info[joint].bodies[1] == 0) record.anchors.b -= origin;
  }
  model.broadphase.refit();
  for (std::size_t i = 0; i < state_->hooks.modules.size(); ++i)
    state_->hooks.modules[i].module->origin_shifted(origin);
}

}  // namespace ledge
