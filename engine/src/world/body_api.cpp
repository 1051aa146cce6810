// The public calls on bodies.
#include "edit/bodies.hpp"
#include "islands/waking.hpp"
#include "model/pairing.hpp"
#include "narrowphase/collide.hpp"
#include "world/call.hpp"

namespace ledge {
namespace {

const BodyInfo null_info{};
const Motion null_motion{{}, {}, {}, {}, {.gravity_scale = 0}, {}};

const BodyInfo& info_of(const WorldState* world, BodyId id, std::string_view name) {
  return Call(*world, name).has(id) ? world->model.bodies.info[id.index] : null_info;
}

const Motion& motion_of(const WorldState* world, BodyId id, std::string_view name) {
  return Call(*world, name).has(id) ? world->model.bodies.motion[id.index] : null_motion;
}

Pose pose_of(const Motion& motion) { return {motion.transform().position, motion.speed.angle}; }

bool check(const Call& call, BodyType type) { return call.need(type <= BodyType::dynamic, "type is not a BodyType"); }

bool check(const Call& call, const ImageMap& map) {
  return std::ranges::all_of(std::array{map.from, map.to}, [&](const Frame& frame) {
    return call.pose(frame.pose) && call.velocity(frame.velocity, "velocity") &&
           call.spin(frame.angular_velocity, "angular_velocity");
  });
}

// Bodies that were made asleep get their contacts when they first wake, so until then they are found afresh.
void add_unpaired_touches(const Model& model, u32 piece, std::vector<Touch>& out) {
  const PieceInfo& own = model.pieces.info[piece];
  const ShapeInfo& shape = model.shapes[own.shape];
  if (shape.has(ShapeInfo::sensor) || !model.bodies.info[own.body].has(BodyInfo::enabled)) return;
  const float slop = model.tuning().slop;
  model.broadphase.query(layers::solid, model.pieces.bounds[piece].grown(slop), [&](u32 other) {
    const PieceInfo& theirs = model.pieces.info[other];
    if (((own.flags | theirs.flags) & PieceInfo::unpaired) == 0 ||
        !may_collide(model, shape, model.shapes[theirs.shape]))
      return;
    if (find_contact(model, piece, other) != 0) return;
    const Manifold manifold = collide_pieces(model.pieces.in_world(piece), model.pieces.in_world(other), slop, slop);
    if (manifold.count == 0) return;
    out.push_back({model.shape_id(own.shape), model.shape_id(theirs.shape), model.bodies.id_of(own.body),
                   model.bodies.id_of(theirs.body), manifold, 0});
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

  void push(Vec2 force, float torque) const {
    if (!info().is_dynamic() || !info().has(BodyInfo::enabled) || (force == Vec2{0, 0} && torque == 0)) return;
    wake(edited, body);
    motion().load.force += force;
    motion().load.torque += torque;
  }
  void kick(Vec2 impulse, float angular) const {
    if (!info().is_dynamic()) return;
    motion().speed.velocity += motion().inertia.inverse_mass * impulse;
    motion().speed.spin += motion().inertia.inverse_inertia * angular;
    set_in_motion(edited, body);
  }
  void recast(BodyType type, u16 flag, bool on) const {
    recast_body(edited, world.hooks, body, type, on ? info().flags | flag : info().flags & ~flag);
  }

  Model& edited;
  u32 body;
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

bool World::contains(BodyId body) const { return exists(state_->model, body); }

void World::bodies(std::vector<BodyId>& out) const {
  const Bodies& bodies = state_->model.bodies;
  out.clear();
  for (u32 body = 1; body < bodies.info.size(); ++body) {
    if (bodies.generations.in_use(body)) out.push_back(bodies.id_of(body));
  }
}

void World::moved_bodies(std::vector<BodyMove>& out) const {
  const Bodies& bodies = state_->model.bodies;
  out.resize(std::size_t{bodies.awake.size()} + bodies.fell_asleep.size());
  auto next = out.begin();
  const auto add = [&](u32 body, bool asleep) {
    next->body = bodies.id_of(body);
    next->user_data = bodies.info[body].user_data;
    next->pose = pose_of(bodies.motion[body]);
    next++->fell_asleep = asleep;
  };
  for (const u32 body : bodies.awake) add(body, false);
  for (const u32 body : bodies.fell_asleep) {
    if (bodies.generations.in_use(body) && !bodies.info[body].is_awake()) add(body, true);
  }
  out.erase(next, out.end());
}

void World::poses(std::span<const BodyId> bodies, std::vector<Pose>& out) const {
  out.resize(bodies.size());
  std::ranges::transform(bodies, out.begin(),
                         [&](BodyId id) { return pose_of(motion_of(state_.get(), id, "World::poses")); });
}

BodyType ConstBody::type() const { return info_of(world_, id_, "Body::type").type; }

BodyId ConstBody::source() const {
  const Bodies& bodies = world_->model.bodies;
  return Call(*world_, "Body::source").has(id_) ? bodies.id_of(bodies.owner(id_.index)) : BodyId{};
}

Vec2 ConstBody::position() const { return motion_of(world_, id_, "Body::position").transform().position; }
float ConstBody::angle() const { return motion_of(world_, id_, "Body::angle").speed.angle; }
Pose ConstBody::pose() const { return pose_of(motion_of(world_, id_, "Body::pose")); }
Transform ConstBody::transform() const { return motion_of(world_, id_, "Body::transform").transform(); }
Vec2 ConstBody::center() const { return motion_of(world_, id_, "Body::center").place.position; }

Pose ConstBody::previous_pose() const {
  const Motion& motion = motion_of(world_, id_, "Body::previous_pose");
  if (motion.size.center == Vec2{0, 0}) return {motion.past.center, motion.past.angle};
  return {motion.past.center - Rotation::of(motion.past.angle) * motion.size.center, motion.past.angle};
}

Aabb ConstBody::bounds() const {
  if (!Call(*world_, "Body::bounds").has(id_)) return {};
  const Model& model = world_->model;
  Aabb all = no_box;
  model.for_each_piece(id_.index, [&](u32 piece) { all = all.merged(model.pieces.bounds[piece]); });
  return all.lower.x <= all.upper.x ? all : Aabb{position(), position()};
}

Vec2 ConstBody::velocity() const { return motion_of(world_, id_, "Body::velocity").speed.velocity; }
float ConstBody::angular_velocity() const { return motion_of(world_, id_, "Body::angular_velocity").speed.spin; }

Vec2 ConstBody::velocity_at(Vec2 point) const {
  const Call call(*world_, "Body::velocity_at");
  return call.has(id_) && call.position(point, "point") ? call.model.bodies.motion[id_.index].velocity_at(point)
                                                        : Vec2{0, 0};
}

Mass ConstBody::mass() const {
  if (!info_of(world_, id_, "Body::mass").is_dynamic()) return {.mass = 0};
  const Bodies& bodies = world_->model.bodies;
  const Mass& mass = bodies.info[bodies.owner(id_.index)].mass;
  return mass.mass > 0 ? mass : Mass{};
}

float ConstBody::linear_damping() const {
  return motion_of(world_, id_, "Body::linear_damping").inertia.linear_damping;
}
float ConstBody::angular_damping() const {
  return motion_of(world_, id_, "Body::angular_damping").inertia.angular_damping;
}
float ConstBody::gravity_scale() const { return motion_of(world_, id_, "Body::gravity_scale").load.gravity_scale; }

Locks ConstBody::locks() const {
  if (!Call(*world_, "Body::locks").has(id_)) return {};
  const BodyInfo& info = world_->model.bodies.info[world_->model.bodies.owner(id_.index)];
  return {info.has(BodyInfo::lock_x), info.has(BodyInfo::lock_y), info.has(BodyInfo::lock_rotation)};
}

bool ConstBody::is_bullet() const { return info_of(world_, id_, "Body::is_bullet").has(BodyInfo::bullet); }
bool ConstBody::is_awake() const { return info_of(world_, id_, "Body::is_awake").is_awake(); }
bool ConstBody::can_sleep() const { return info_of(world_, id_, "Body::can_sleep").has(BodyInfo::can_sleep); }
bool ConstBody::is_enabled() const { return info_of(world_, id_, "Body::is_enabled").has(BodyInfo::enabled); }
std::uint64_t ConstBody::user_data() const { return info_of(world_, id_, "Body::user_data").user_data; }

void ConstBody::shapes(std::vector<ShapeId>& out) const {
  out.clear();
  if (!Call(*world_, "Body::shapes").has(id_)) return;
  for (const u32 shape : world_->model.shapes_of(id_.index)) out.push_back(world_->model.shape_id(shape));
  std::ranges::reverse(out);
}

void ConstBody::joints(std::vector<JointId>& out) const {
  out.clear();
  if (!Call(*world_, "Body::joints").has(id_)) return;
  for (const u32 edge : world_->model.joints_of(id_.index)) out.push_back(world_->model.joints.id_of(edge / 2));
}

void ConstBody::contacts(std::vector<Touch>& out) const {
  out.clear();
  if (!Call(*world_, "Body::contacts").has(id_)) return;
  const Model& model = world_->model;
  model.for_each_piece(id_.index, [&](u32 piece) {
    if (model.pieces.unpaired > 0) add_unpaired_touches(model, piece, out);
    for (const u32 edge : model.contacts_of(piece)) {
      const ContactLink& link = model.contacts.links[edge / 2];
      const Pair& pair = model.contacts.pair(edge / 2);
      if (!pair.has(Pair::points) || link.has(ContactLink::disabled)) continue;
      const Manifold manifold = model.contacts.manifold(pair, model.bodies.motion[pair.body_a].past.center);
      // Bodies that were made asleep touch without ever having been solved.
      if (!link.has(ContactLink::touching) && manifold.separation() >= model.tuning().slop) continue;
      const u32 other = 1 - edge % 2;
      out.push_back({model.shape_id(model.pieces.info[piece].shape),
                     model.shape_id(model.pieces.info[pair.piece(other)].shape), id_,
                     model.bodies.id_of(pair.body(other)), other == 1 ? manifold : reversed(manifold),
                     std::max(model.contacts.records[edge / 2].impulses.total, 0.f)});
    }
  });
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
  const Change call(world_, id_, "Body::apply_force");
  if (call.allowed && call.number(force, "force")) call.push(force, 0);
}

void Body::apply_force(Vec2 force, Vec2 point) const {
  const Change call(world_, id_, "Body::apply_force");
  if (!call.allowed || !call.number(force, "force") || !call.position(point, "point")) return;
  call.push(force, cross(point - call.motion().place.position, force));
}

void Body::apply_torque(float torque) const {
  const Change call(world_, id_, "Body::apply_torque");
  if (call.allowed && call.number(torque, "torque")) call.push({0, 0}, torque);
}

void Body::apply_impulse(Vec2 impulse) const {
  const Change call(world_, id_, "Body::apply_impulse");
  if (call.allowed && call.number(impulse, "impulse")) call.kick(impulse, 0);
}

void Body::apply_impulse(Vec2 impulse, Vec2 point) const {
  const Change call(world_, id_, "Body::apply_impulse");
  if (!call.allowed || !call.number(impulse, "impulse") || !call.position(point, "point")) return;
  call.kick(impulse, cross(point - call.motion().place.position, impulse));
}

void Body::apply_angular_impulse(float impulse) const {
  const Change call(world_, id_, "Body::apply_angular_impulse");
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
  if (!sound) return;
  call.info().mass = mass;
  call.info().set(BodyInfo::custom_mass, true);
  apply_mass(call.edited, call.body);
  ledge::wake(call.edited, call.body);
}

void Body::reset_mass() const {
  const Change call(world_, id_, "Body::reset_mass");
  if (!call.allowed) return;
  call.info().set(BodyInfo::custom_mass, false);
  measure_body(call.edited, call.body);
  ledge::wake(call.edited, call.body);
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

void Body::set_locks(Locks locks) const {
  const Change call(world_, id_, "Body::set_locks");
  if (!call.allowed) return;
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
