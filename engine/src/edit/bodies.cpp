#include "edit/bodies.hpp"

#include "edit/joints.hpp"
#include "edit/shapes.hpp"
#include "islands/waking.hpp"
#include "model/images.hpp"
#include "pairs/pairing.hpp"
#include "placing/placing.hpp"
#include "surface/internal_edges.hpp"

namespace ledge {
namespace {

void hold_to_limits(Model& model, u32 body) {
  const BodyInfo& info = model.bodies.info[body];
  Motion& motion = model.bodies.motion[body];
  Motion::Speed& speed = motion.speed;
  if (info.type == BodyType::static_) speed = {.angle = speed.angle};
  const auto fastest = [&] {
    return glm::length(speed.velocity) + std::abs(speed.spin) * (motion.size.arm + motion.size.core);
  };
  if (!info.is_dynamic()) {
    model.settings.top_kinematic_speed = std::max(model.settings.top_kinematic_speed, fastest());
    return;
  }
  if (info.has(BodyInfo::lock_x)) speed.velocity.x = 0;
  if (info.has(BodyInfo::lock_y)) speed.velocity.y = 0;
  speed.spin = info.has(BodyInfo::lock_rotation) ? 0 : std::clamp(speed.spin, -limits::spin, limits::spin);
  const float most = model.tuning().max_speed;
  speed.velocity /= std::max(std::max(std::abs(speed.velocity.x), std::abs(speed.velocity.y)) / most, 1.f);
  model.settings.top_speed = std::max(model.settings.top_speed, fastest());
}

void unlink_image(Bodies& bodies, u32 body) {
  const BodyInfo& info = bodies.info[body];
  u32* link = &bodies.info[info.source].next_image;
  while (*link != body) link = &bodies.info[*link].next_image;
  *link = info.next_image;
  bodies.info[bodies.images.remove_unordered(info.image_index).body].image_index = info.image_index;
}

void place_image(Model& model, u32 body) {
  pose_image(model.bodies, model.bodies.images[model.bodies.info[body].image_index]);
  place_body(model, body);
}

}  // namespace

u32 add_body(Model& model, const BodyDef& def) {
  Bodies& bodies = model.bodies;
  const u32 body = bodies.info.take();
  if (body == bodies.motion.size()) {
    bodies.motion.push({});
    model.contacts.colors.push(0);
  }
  if (!bodies.field.empty()) bodies.field.extend(bodies.motion.size(), {});
  BodyInfo& info = bodies.info[body];
  bodies.generations.begin_use(body, model.settings.id_seed);
  info = {.flags = static_cast<u16>(lock_flags(def.locks) | (info.flags & BodyInfo::reshaped)),
          .type = def.type,
          .born = model.settings.step_count,
          .user_data = def.user_data};
  info.set(BodyInfo::enabled, def.enabled);
  info.set(BodyInfo::bullet, def.bullet);
  info.set(BodyInfo::can_sleep, def.can_sleep);

  const float angle = wrap_angle(def.angle);
  bodies.motion[body] = {{def.position, angle == 0 ? Rotation{} : Rotation::of(angle)},
                         {def.velocity, def.angular_velocity, angle},
                         {.core = model.tuning().slop},
                         {info.is_dynamic() ? 1.f : 0.f, 0, def.linear_damping, def.angular_damping},
                         {.gravity_scale = def.gravity_scale},
                         {def.position, angle}};
  hold_to_limits(model, body);
  const bool moving = def.velocity != Vec2{0, 0} || def.angular_velocity != 0;
  if (def.type != BodyType::static_ && def.enabled &&
      (def.awake || moving || !def.can_sleep || model.settings.sleep == 0)) {
    set_listed(bodies.info, bodies.awake, body, true);
    bodies.awake_changed = true;
  }
  return body;
}

u32 add_image(Model& model, u32 source, const ImageMap& map) {
  Bodies& bodies = model.bodies;
  wake(model, source);
  const u32 body = add_body(model, {.user_data = bodies.info[source].user_data});
  BodyInfo& info = bodies.info[body];
  info.source = source;
  info.next_image = std::exchange(bodies.info[source].next_image, body);
  info.image_index = bodies.images.push({body, map});
  info.set(BodyInfo::bullet, bodies.info[source].has(BodyInfo::bullet));
  if (!bodies.field.empty()) bodies.field[body] = bodies.field[source];
  pose_image(bodies, bodies.images.back());

  u32 oldest = 0;
  for (const u32 shape : model.shapes_of(source)) oldest = shape;
  for (u32 shape = oldest; shape != 0; shape = model.shapes[shape].previous) {
    ShapeInfo settings = model.shapes[shape];
    settings.source = shape;
    const u32 copy = add_shape(model, body, settings);
    copy_pieces(model, copy);
    settle_new_shape(model, copy);
  }
  return body;
}

void remove_images(Model& model, const Hooks& hooks, u32 source) {
  if (model.bodies.info[source].source != 0) return;
  for (const u32 image : model.bodies.images_of(source)) remove_body(model, hooks, image);
}

void remove_body(Model& model, const Hooks& hooks, u32 body) {
  Bodies& bodies = model.bodies;
  remove_images(model, hooks, body);
  if (!hooks.modules.empty()) {
    const Hooks::Lock lock(hooks);
    for (const Hooks::Entry entry : hooks.order) entry.module->body_destroyed(bodies.id_of(body));
  }
  BodyInfo& info = bodies.info[body];
  while (info.first_joint != 0) remove_joint(model, info.first_joint / 2, false);
  for (const u32 shape : model.shapes_of(body)) remove_shape(model, shape);
  if (info.source != 0) {
    wake(model, info.source);  // It may have been resting on what its image touched.
    unlink_image(bodies, body);
  }
  bodies.awake_changed = bodies.awake_changed || info.is_awake();
  set_listed(bodies.info, bodies.awake, body, false);
  bodies.generations.end_use(body);
  if (!bodies.field.empty()) bodies.field[body] = {};
  info = {.flags = static_cast<u16>(info.flags & BodyInfo::reshaped)};
  bodies.info.give_back(body);
}

void set_in_motion(Model& model, u32 body) {
  hold_to_limits(model, body);
  const Motion::Speed& speed = model.bodies.motion[body].speed;
  if (speed.velocity != Vec2{0, 0} || speed.spin != 0) wake(model, body);
}

void move_body(Model& model, u32 body, const Pose& pose, bool teleport) {
  const BodyInfo& info = model.bodies.info[body];
  Motion& motion = model.bodies.motion[body];
  if (pose.position == motion.origin() && pose.angle == motion.speed.angle) return;
  const bool fixed = info.type == BodyType::static_;
  wake(model, body);
  if (!info.is_dynamic()) {
    model.for_each_piece(body, [&](u32 piece) {
      wake_touching(model, piece);
      if (fixed) forget_exposures_around(model, piece);
    });
    for (const u32 edge : model.joints_of(body)) wake(model, model.joints.info[edge / 2].bodies[1 - edge % 2]);
  }

  if (const float angle = wrap_angle(pose.angle); angle != motion.speed.angle) {
    motion.speed.angle = angle;
    motion.place.rotation = Rotation::of(angle);
  }
  motion.place.position = pose.position + motion.place.rotation * motion.size.center;
  if (teleport || !info.is_awake()) motion.forget_past();
  place_body(model, body);
  for (const u32 image : model.bodies.images_of(body)) place_image(model, image);

  if (!fixed || !info.has(BodyInfo::enabled)) return;
  model.for_each_piece(body, [&](u32 piece) {
    forget_exposures_around(model, piece);
    review_contacts(model, piece);
    wake_around(model, piece);
  });
}

void move_image(Model& model, u32 body, const ImageMap& map) {
  ImageMap& present = model.bodies.images[model.bodies.info[body].image_index].map;
  const auto same = [](const Frame& a, const Frame& b) {
    return a.pose.position == b.pose.position && a.pose.angle == b.pose.angle && a.velocity == b.velocity &&
           a.angular_velocity == b.angular_velocity;
  };
  if (same(present.from, map.from) && same(present.to, map.to)) return;
  present = map;
  wake(model, body);
  place_image(model, body);
}

void recast_body(Model& model, const Hooks& hooks, u32 body, BodyType type, u16 flags) {
  if (type == model.bodies.info[body].type && flags == model.bodies.info[body].flags) return;
  remove_images(model, hooks, body);
  BodyInfo& info = model.bodies.info[body];
  Motion& motion = model.bodies.motion[body];

  // Everything around it wakes; then it leaves the step's lists, to join them again in its new role.
  wake(model, body);
  model.for_each_piece(body, [&](u32 piece) { wake_touching(model, piece); });
  for (const u32 edge : model.joints_of(body)) wake(model, model.joints.info[edge / 2].bodies[1 - edge % 2]);
  const Motion before = motion;
  put_to_sleep(model, body);
  if (type == BodyType::static_ || (flags & BodyInfo::enabled) == 0) {
    motion.speed = before.speed;
  } else {
    motion = before;
  }

  const bool new_type = std::exchange(info.type, type) != type;
  info.flags = flags;
  if (new_type) measure_body(model, body);
  hold_to_limits(model, body);
  // Its contacts must know its new type before any wake follows them.
  model.for_each_piece(body, [&](u32 piece) { review_contacts(model, piece); });
  model.for_each_piece(body, [&](u32 piece) { recast_piece(model, piece); });
  wake(model, body);
  for (const u32 edge : model.joints_of(body)) update_joint_sleep(model, edge / 2);
}

}  // namespace ledge
