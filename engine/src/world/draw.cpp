// Describes a world to a renderer.
#include "edit/joints.hpp"
#include "world/call.hpp"

namespace ledge {
namespace {

constexpr float normal_length = 0.2f;  // Metres.

DrawRole role_of(const Model& model, u32 piece) {
  const BodyInfo& body = model.bodies.info[model.pieces.info[piece].body];
  if (model.shape_of(piece).has(ShapeInfo::sensor)) return DrawRole::sensor;
  if (body.is_dynamic()) return body.is_awake() ? DrawRole::awake_body : DrawRole::sleeping_body;
  return body.type == BodyType::kinematic ? DrawRole::kinematic_body : DrawRole::static_body;
}

void draw_outline(DebugDraw& draw, const Aabb& box) {
  const std::array<Vec2, 4> corners{box.lower, {box.upper.x, box.lower.y}, box.upper, {box.lower.x, box.upper.y}};
  for (std::size_t i = 0; i < 4; ++i) draw.line(corners[i], corners[(i + 1) % 4], DrawRole::bounds);
}

void draw_contacts(const Model& model, DebugDraw& draw, u32 piece) {
  for (const u32 edge : model.contacts_of(piece)) {
    const Pair& pair = model.contacts.pair(edge / 2);
    if (edge % 2 == 0 || !model.contacts.links[edge / 2].has(ContactLink::touching)) continue;
    const Manifold manifold = model.contacts.manifold(pair, model.bodies.motion[pair.body_a].place.position);
    for (const ManifoldPoint& point : manifold.used()) {
      draw.point(point.position, DrawRole::contact);
      draw.line(point.position, point.position + normal_length * model.tuning().meter * manifold.normal,
                DrawRole::contact);
    }
  }
}

// A path from a's centre, through the anchors, to b's.
void draw_joint(const Model& model, DebugDraw& draw, u32 joint) {
  const JointInfo& info = model.joints.info[joint];
  const JointPose pose = pose_of_joint(model, joint);
  const auto center = [&](u32 side, Vec2 anchor) {
    const u32 body = info.bodies[side];
    return model.bodies.info[body].is_dynamic() ? model.bodies.motion[body].place.position : anchor;
  };
  const bool pulley = info.kind == JointKind::pulley;
  const JointRecord::Anchors& grounds = model.joints.records[joint].grounds;
  const std::array path{center(0, pose.anchor_a),           pose.anchor_a, pulley ? grounds.a : pose.anchor_a,
                        pulley ? grounds.b : pose.anchor_b, pose.anchor_b, center(1, pose.anchor_b)};
  for (std::size_t i = 1; i < path.size(); ++i) {
    if (path[i - 1] != path[i]) draw.line(path[i - 1], path[i], DrawRole::joint);
  }
  draw.point(pose.anchor_a, DrawRole::joint);
  draw.point(pose.anchor_b, DrawRole::joint);
}

}  // namespace

void World::draw(DebugDraw& draw, const DrawOptions& options) const {
  const Call call(*state_, "World::draw");
  if (!call.usable() || (options.view && !call.box(*options.view))) return;
  const Model& model = state_->model;
  const Hooks::ReadLock lock(state_->hooks);
  const Aabb view = Call::within_limits(options.view.value_or(Aabb{Vec2(-vast), Vec2(vast)}));

  // Level geometry first, so that what moves is drawn over it.
  for (const u32 wanted : {layers::of(Layer::static_), layers::of(Layer::kinematic), layers::dynamic, layers::sensor}) {
    model.broadphase.query(options.shapes ? wanted : 0, view, [&](u32 piece) {
      draw.piece(model.pieces.in_world(piece), role_of(model, piece), model.shape_id(model.pieces.info[piece].shape));
    });
  }
  model.broadphase.query(options.bounds || options.contacts ? layers::solid | layers::sensor : 0, view, [&](u32 piece) {
    if (options.bounds) draw_outline(draw, model.pieces.placed[piece].box);
    if (options.contacts) draw_contacts(model, draw, piece);
  });
  for (u32 joint = 1; joint < model.joints.info.size() && options.joints; ++joint) {
    if (model.joints.generations.in_use(joint)) draw_joint(model, draw, joint);
  }
  for (const Hooks::Added& added : state_->hooks.modules) {
    if (options.modules) added.module->draw(draw);
  }
}

}  // namespace ledge
