// The public calls that make and change bodies.
#include "edit/bodies.hpp"
#include "islands/waking.hpp"
#include "model/images.hpp"
#include "world/call.hpp"

namespace ledge {
namespace {

bool check(const Call& call, BodyType type) { return call.need(type <= BodyType::dynamic, "type is not a BodyType"); }

bool check(const Call& call, const ImageMap& map) {
  return std::ranges::all_of(std::array{map.from, map.to}, [&](const Frame& frame) {
    return call.pose(frame.pose) && call.velocity(frame.velocity, "velocity") &&
           call.spin(frame.angular_velocity, "angular_velocity");
  });
}

// A call that changes one body, which is not an image.
struct Change : Call {
  Change(const WorldState* state, BodyId id, std::string_view name)
      : Call(*state, name), edited(writable(state).model), body(id.index), allowed(may_steer(id)) {}

  BodyInfo& info() const { return edited.bodies.info[body]; }
  Motion& motion() const { return edited.bodies.motion[body]; }
  bool can_move() const {
    return allowed && need(info().type != BodyType::static_, "a static body cannot have a velocity");
  }

  void recast(BodyType type, u16 flag, bool on) const {
    recast_body(edited, world.hooks, body, type, on ? info().flags | flag : info().flags & ~flag);
  }

  Model& edited;
  u32 body;
  bool allowed;
};

// A call that pushes one body, or through an image its source.
struct Push : Call {
  Push(const WorldState* state, BodyId id, std::string_view name)
      : Call(*state, name), edited(writable(state).model), pushed(id.index), allowed(may_change(id)) {}

  Vec2 arm_to(Vec2 point) const { return point - edited.bodies.motion[pushed].place.position; }
  Vec2 at_source(Vec2 vector) const {
    const BodyInfo& info = edited.bodies.info[pushed];
    return info.source == 0 ? vector : Rotation::of(-turn_of(edited.bodies.images[info.image_index].map)) * vector;
  }

  void push(Vec2 force, float torque) const {
    const u32 body = edited.bodies.owner(pushed);
    const BodyInfo& info = edited.bodies.info[body];
    if (!info.is_dynamic() || !info.has(BodyInfo::enabled) || (force == Vec2{0, 0} && torque == 0)) return;
    wake(edited, body);
    edited.bodies.motion[body].load.force += at_source(force);
    edited.bodies.motion[body].load.torque += torque;
  }
  void kick(Vec2 impulse, float angular) const {
    const u32 body = edited.bodies.owner(pushed);
    if (!edited.bodies.info[body].is_dynamic()) return;
    Motion& motion = edited.bodies.motion[body];
    motion.speed.velocity += motion.inertia.inverse_mass * at_source(impulse);
    motion.speed.spin += motion.inertia.inverse_inertia * angular;
    set_in_motion(edited, body);
  }

  Model& edited;
  u32 pushed;
  bool allowed;
};

}  // namespace

BodyId World::create_body(const BodyDef& def) {
  const Call call(*state_, "World::create_body");
  const bool sound = call.unlocked() && check(call, def.type) && call.pose({def.position, def.angle}) &&
                     call.velocity(def.velocity, "velocity") && call.spin(def.angular_velocity, "angular_velocity") &&
                     call.amount(def.linear_damping, "linear_damping") &&
                     call.amount(def.angular_damping, "angular_damping") &&
                     call.number(def.gravity_scale, "gravity_scale") &&
                     call.room(call.model.bodies.info.live() + 1, limits::bodies, "limits::bodies");
  return sound ? call.model.bodies.id_of(add_body(state_->model, def)) : BodyId{};
}

BodyId World::create_image(BodyId source, const ImageMap& map) {
  const Call call(*state_, "World::create_image");
  if (!call.may_steer(source) || !check(call, map)) return {};
  const BodyInfo& info = call.model.bodies.info[source.index];
  std::size_t pieces = call.model.pieces.info.live();
  for (const u32 shape : call.model.shapes_of(source.index)) pieces += call.model.shapes[shape].piece_count;
  const bool sound =
      call.need(info.is_dynamic() && info.has(BodyInfo::enabled), "the source is not an enabled dynamic body") &&
      call.room(call.model.bodies.info.live() + 1, limits::bodies, "limits::bodies") &&
      call.room(pieces, limits::pieces, "limits::pieces");
  return sound ? call.model.bodies.id_of(add_image(state_->model, source.index, map)) : BodyId{};
}

void World::destroy(BodyId body) {
  if (Call(*state_, "World::destroy").may_change(body)) remove_body(state_->model, state_->hooks, body.index);
}

void Body::set_pose(const Pose& pose) const {
  const Change call(world_, id_, "Body::set_pose");
  if (call.allowed && call.pose(pose)) move_body(call.edited, call.body, pose, true);
}

void Body::nudge(const Pose& pose) const {
  const Change call(world_, id_, "Body::nudge");
  if (call.allowed && call.pose(pose)) move_body(call.edited, call.body, pose, false);
}

void Body::set_position(Vec2 position) const {
  const Change call(world_, id_, "Body::set_position");
  if (call.allowed && call.position(position, "position"))
    move_body(call.edited, call.body, {position, call.motion().speed.angle}, true);
}

void Body::set_angle(float angle) const {
  const Change call(world_, id_, "Body::set_angle");
  if (call.allowed && call.number(angle, "angle")) move_body(call.edited, call.body, {position(), angle}, true);
}

void Body::set_velocity(Vec2 velocity) const {
  const Change call(world_, id_, "Body::set_velocity");
  if (!call.can_move() || !call.velocity(velocity, "velocity")) return;
  call.motion().speed.velocity = velocity;
  set_in_motion(call.edited, call.body);
}

void Body::set_angular_velocity(float angular_velocity) const {
  const Change call(world_, id_, "Body::set_angular_velocity");
  if (!call.can_move() || !call.spin(angular_velocity, "angular_velocity")) return;
  call.motion().speed.spin = angular_velocity;
  set_in_motion(call.edited, call.body);
}

void Body::move_towards(const Pose& target, float seconds) const {
  const Change call(world_, id_, "Body::move_towards");
  if (!call.can_move() || !call.pose(target) || !call.number(seconds, "seconds") ||
      !call.need(seconds > 0, "seconds is not positive"))
    return;
  Motion& motion = call.motion();
  const Vec2 velocity = (target.transform() * motion.size.center - motion.place.position) / seconds;
  const float spin = wrap_angle(wrap_angle(target.angle) - motion.speed.angle) / seconds;
  if (!call.velocity(velocity, "the velocity needed") || !call.spin(spin, "the spin needed")) return;
  motion.speed = {velocity, spin, motion.speed.angle};
  set_in_motion(call.edited, call.body);
}

void Body::apply_force(Vec2 force) const {
  const Push call(world_, id_, "Body::apply_force");
  if (call.allowed && call.number(force, "force")) call.push(force, 0);
}

void Body::apply_force(Vec2 force, Vec2 point) const {
  const Push call(world_, id_, "Body::apply_force");
  if (!call.allowed || !call.number(force, "force") || !call.position(point, "point")) return;
  call.push(force, cross(call.arm_to(point), force));
}

void Body::apply_torque(float torque) const {
  const Push call(world_, id_, "Body::apply_torque");
  if (call.allowed && call.number(torque, "torque")) call.push({0, 0}, torque);
}

void Body::apply_impulse(Vec2 impulse) const {
  const Push call(world_, id_, "Body::apply_impulse");
  if (call.allowed && call.number(impulse, "impulse")) call.kick(impulse, 0);
}

void Body::apply_impulse(Vec2 impulse, Vec2 point) const {
  const Push call(world_, id_, "Body::apply_impulse");
  if (!call.allowed || !call.number(impulse, "impulse") || !call.position(point, "point")) return;
  call.kick(impulse, cross(call.arm_to(point), impulse));
}

void Body::apply_angular_impulse(float impulse) const {
  const Push call(world_, id_, "Body::apply_angular_impulse");
  if (call.allowed && call.number(impulse, "impulse")) call.kick({0, 0}, impulse);
}

void Body::set_type(BodyType type) const {
  const Change call(world_, id_, "Body::set_type");
  if (call.allowed && check(call, type)) call.recast(type, 0, false);
}

void Body::set_bullet(bool bullet) const {
  const Change call(world_, id_, "Body::set_bullet");
  if (call.allowed) call.recast(call.info().type, BodyInfo::bullet, bullet);
}

void Body::set_enabled(bool enabled) const {
  const Change call(world_, id_, "Body::set_enabled");
  if (call.allowed) call.recast(call.info().type, BodyInfo::enabled, enabled);
}

void Body::set_mass(const Mass& mass) const {
  const Change call(world_, id_, "Body::set_mass");
  const bool sound = call.allowed && call.number(mass.mass, "mass") &&
                     call.need(mass.mass > 0, "mass is not positive") && call.position(mass.center, "center") &&
                     call.amount(mass.inertia, "inertia");
  if (sound) override_mass(call.edited, call.body, mass, MassField::all);
}

void Body::set_mass(float mass) const {
  const Change call(world_, id_, "Body::set_mass");
  if (call.allowed && call.number(mass, "mass") && call.need(mass > 0, "mass is not positive"))
    override_mass(call.edited, call.body, {.mass = mass}, MassField::mass);
}

void Body::set_center_of_mass(Vec2 center) const {
  const Change call(world_, id_, "Body::set_center_of_mass");
  if (call.allowed && call.position(center, "center"))
    override_mass(call.edited, call.body, {.center = center}, MassField::center);
}

void Body::set_inertia(float inertia) const {
  const Change call(world_, id_, "Body::set_inertia");
  if (call.allowed && call.amount(inertia, "inertia"))
    override_mass(call.edited, call.body, {.inertia = inertia}, MassField::inertia);
}

void Body::reset_mass() const {
  const Change call(world_, id_, "Body::reset_mass");
  if (call.allowed) override_mass(call.edited, call.body, {}, 0);
}

void Body::set_linear_damping(float damping) const {
  const Change call(world_, id_, "Body::set_linear_damping");
  if (call.allowed && call.amount(damping, "damping")) call.motion().inertia.linear_damping = damping;
}

void Body::set_angular_damping(float damping) const {
  const Change call(world_, id_, "Body::set_angular_damping");
  if (call.allowed && call.amount(damping, "damping")) call.motion().inertia.angular_damping = damping;
}

void Body::set_gravity_scale(float scale) const {
  const Change call(world_, id_, "Body::set_gravity_scale");
  if (!call.allowed || !call.number(scale, "scale")) return;
  if (std::exchange(call.motion().load.gravity_scale, scale) != scale) ledge::wake(call.edited, call.body);
}

void Body::set_field(const Field& field) const {
  const Call call(*world_, "Body::set_field");
  const FieldRecord record = FieldRecord::of(field);
  const bool sound = call.may_change(id_) && call.number(record.gravity.acceleration, "gravity") &&
                     call.number(field.force, "force") && call.number(field.torque, "torque") &&
                     call.number(field.flow, "flow") && call.number(field.angular_flow, "angular_flow") &&
                     call.amount(field.drag, "drag") && call.amount(field.angular_drag, "angular_drag");
  Bodies& bodies = writable(world_).model.bodies;
  if (!sound || (bodies.field.empty() && field == Field{})) return;
  bodies.field.extend(bodies.motion.size(), {});
  bodies.field[id_.index] = record;
}

void Body::set_locks(Locks locks) const {
  const Change call(world_, id_, "Body::set_locks");
  if (!call.allowed || (call.info().flags & lock_flags({true, true, true})) == lock_flags(locks)) return;
  call.info().set(lock_flags({true, true, true}), false);
  call.info().set(lock_flags(locks), true);
  call.edited.bodies.awake_changed = true;
  apply_mass(call.edited, call.body);
  set_in_motion(call.edited, call.body);
  ledge::wake(call.edited, call.body);
}

void Body::wake() const {
  if (Call(*world_, "Body::wake").may_change(id_)) ledge::wake(writable(world_).model, id_.index);
}

void Body::sleep() const {
  if (Call(*world_, "Body::sleep").may_change(id_)) put_island_to_sleep(writable(world_).model, id_.index);
}

void Body::set_can_sleep(bool can_sleep) const {
  const Change call(world_, id_, "Body::set_can_sleep");
  if (!call.allowed) return;
  call.info().set(BodyInfo::can_sleep, can_sleep);
  if (!can_sleep) ledge::wake(call.edited, call.body);
}

void Body::set_user_data(std::uint64_t user_data) const {
  if (Call(*world_, "Body::set_user_data").may_change(id_))
    writable(world_).model.bodies.info[id_.index].user_data = user_data;
}

void Body::set_image_map(const ImageMap& map) const {
  const Call call(*world_, "Body::set_image_map");
  if (!call.may_change(id_) || !call.need(call.model.bodies.info[id_.index].source != 0, "the body is not an image"))
    return;
  if (check(call, map)) move_image(writable(world_).model, id_.index, map);
}

}  // namespace ledge
