// The calls that change many bodies at once.
#include "edit/bodies.hpp"
#include "model/pairing.hpp"
#include "model/placing.hpp"
#include "world/call.hpp"

namespace ledge {
namespace {

void blast_piece(Model& model, u32 piece, const Explosion& explosion) {
  const Convex convex = model.pieces.in_world(piece, explosion.position);
  const Distance nearest = distance(Convex{}, convex);
  const float beyond = nearest.distance - explosion.radius;
  if (beyond > 0 && beyond >= explosion.falloff) return;
  const Vec2 point = nearest.distance > 0 ? nearest.point_b : core_of(convex).center;
  if (glm::length(point) < 1e-3f * model.tuning().slop) return;  // It has no way to be thrown.

  const Vec2 away = unit(point);
  const float width = convex.reach(perp(away)) + convex.reach(-perp(away));
  const Vec2 impulse = explosion.impulse_per_length * width * (beyond > 0 ? 1 - beyond / explosion.falloff : 1) * away;
  const u32 body = model.pieces.info[piece].body;
  Motion& motion = model.bodies.motion[body];
  motion.speed.velocity += glm::clamp(motion.inertia.inverse_mass * impulse, -vast, vast);
  motion.speed.spin +=
      motion.inertia.inverse_inertia * cross(explosion.position + point - motion.place.position, impulse);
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
  model.broadphase.query(layers::dynamic, region, [&](u32 piece) {
    const ShapeInfo& shape = model.shape_of(piece);
    if ((shape.category & explosion.mask) != 0 && shape.source == 0) blast_piece(model, piece, explosion);
  });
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
