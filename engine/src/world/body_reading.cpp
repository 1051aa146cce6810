// The public calls that read bodies.
#include "geometry/collide.hpp"
#include "pairs/pairing.hpp"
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

// In place, because GCC copies a returned `Pose` through the stack several times.
void read_pose(const Motion& motion, Pose& pose) {
  pose.position = motion.origin();
  pose.angle = motion.speed.angle;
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
                   model.bodies.id_of(theirs.body), manifold, 0, cell_near(model, piece, middle_of(manifold)),
                   cell_near(model, other, middle_of(manifold))});
  });
}

}  // namespace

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
    if (bodies.info[body].source != 0) return;
    next->body = bodies.id_of(body);
    next->user_data = bodies.info[body].user_data;
    read_pose(bodies.motion[body], next->pose);
    next++->fell_asleep = asleep;
  };
  for (const u32 body : bodies.awake) add(body, false);
  for (const u32 body : bodies.fell_asleep) {
    if (bodies.generations.in_use(body) && !bodies.info[body].is_awake()) add(body, true);
  }
  out.erase(next, out.end());
}

void World::poses(std::span<const BodyId> bodies, std::vector<Pose>& out) const {
  const Call call(*state_, "World::poses");
  out.resize(bodies.size());
  Pose* next = out.data();
  for (const BodyId id : bodies) read_pose(call.model.bodies.motion[call.has(id) ? id.index : 0], *next++);
}

BodyType ConstBody::type() const { return info_of(world_, id_, "Body::type").type; }

BodyId ConstBody::source() const {
  const Bodies& bodies = world_->model.bodies;
  return Call(*world_, "Body::source").has(id_) ? bodies.id_of(bodies.owner(id_.index)) : BodyId{};
}

ImageMap ConstBody::image_map() const {
  const Call call(*world_, "Body::image_map");
  const Bodies& bodies = call.model.bodies;
  if (!call.has(id_) || !call.need(bodies.info[id_.index].source != 0, "the body is not an image")) return {};
  return bodies.images[bodies.info[id_.index].image_index].map;
}

Vec2 ConstBody::position() const { return motion_of(world_, id_, "Body::position").origin(); }
float ConstBody::angle() const { return motion_of(world_, id_, "Body::angle").speed.angle; }
Pose ConstBody::pose() const {
  const Motion& motion = motion_of(world_, id_, "Body::pose");
  return {motion.origin(), motion.speed.angle};
}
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

std::optional<Mass> ConstBody::custom_mass() const {
  const BodyInfo& info = info_of(world_, id_, "Body::custom_mass");
  return info.has(BodyInfo::custom_mass) ? std::optional(info.mass) : std::nullopt;
}

Vec2 ConstBody::force() const { return motion_of(world_, id_, "Body::force").load.force; }
float ConstBody::torque() const { return motion_of(world_, id_, "Body::torque").load.torque; }

BodyDef ConstBody::def() const {
  if (!Call(*world_, "Body::def").has(id_)) return {};
  return {.type = type(),
          .position = position(),
          .angle = angle(),
          .velocity = velocity(),
          .angular_velocity = angular_velocity(),
          .linear_damping = linear_damping(),
          .angular_damping = angular_damping(),
          .gravity_scale = gravity_scale(),
          .locks = locks(),
          .bullet = is_bullet(),
          .awake = is_awake(),
          .can_sleep = can_sleep(),
          .enabled = is_enabled(),
          .user_data = user_data()};
}

float ConstBody::linear_damping() const {
  return motion_of(world_, id_, "Body::linear_damping").inertia.linear_damping;
}
float ConstBody::angular_damping() const {
  return motion_of(world_, id_, "Body::angular_damping").inertia.angular_damping;
}
float ConstBody::gravity_scale() const { return motion_of(world_, id_, "Body::gravity_scale").load.gravity_scale; }

Vec2 ConstBody::gravity() const {
  if (!Call(*world_, "Body::gravity").has(id_)) return {0, 0};
  return world_->model.bodies.gravity_on(id_.index, world_->model.settings.gravity);
}

Field ConstBody::field() const {
  const Array<FieldRecord>& field = world_->model.bodies.field;
  return Call(*world_, "Body::field").has(id_) && !field.empty() ? field[id_.index].field() : Field{};
}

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

void ConstBody::pieces(std::vector<ShapePiece>& out) const {
  out.clear();
  if (!Call(*world_, "Body::pieces").has(id_)) return;
  const Model& model = world_->model;
  for (const u32 shape : model.shapes_of(id_.index)) {
    if (model.shapes[shape].has(ShapeInfo::sensor)) continue;
    for (const u32 piece : model.pieces_of(shape)) out.push_back({model.shape_id(shape), model.pieces.in_world(piece)});
  }
}

void ConstBody::images(std::vector<BodyId>& out) const {
  out.clear();
  const Bodies& bodies = world_->model.bodies;
  if (!Call(*world_, "Body::images").has(id_) || bodies.info[id_.index].source != 0) return;
  for (const u32 image : bodies.images_of(id_.index)) out.push_back(bodies.id_of(image));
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
      out.push_back(
          {model.shape_id(model.pieces.info[piece].shape), model.shape_id(model.pieces.info[pair.piece(other)].shape),
           id_, model.bodies.id_of(pair.body(other)), other == 1 ? manifold : reversed(manifold),
           std::max(model.contacts.records[edge / 2].impulses.total, 0.f), cell_near(model, piece, middle_of(manifold)),
           cell_near(model, pair.piece(other), middle_of(manifold))});
    }
  });
}

}  // namespace ledge
