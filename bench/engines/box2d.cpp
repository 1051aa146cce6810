// Box2D 3.2 at its defaults, with four substeps.
#include <box2d/box2d.h>

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "engines/engine.hpp"

namespace ledge::bench {
namespace {

b2Vec2 to_b2(Vec2 v) { return {v.x, v.y}; }
b2Rot to_b2(Rotation r) { return {r.cos, r.sin}; }
b2Rot turn_by(float angle) { return angle == 0 ? b2Rot_identity : to_b2(Rotation::of(angle)); }
b2BodyId body_id(Handle handle) { return std::bit_cast<b2BodyId>(handle); }

b2ShapeProxy proxy_of(std::span<const Vec2> points, float radius) {
  b2ShapeProxy proxy;
  std::ranges::transform(points, proxy.points, [](Vec2 point) { return to_b2(point); });
  proxy.count = static_cast<int>(points.size());
  proxy.radius = radius;
  return proxy;
}

struct ShapeMaker {
  b2BodyId body;
  b2ShapeDef def;

  b2ShapeId operator()(const Circle& from) const {
    const b2Circle circle{to_b2(from.center), from.radius};
    return b2CreateCircleShape(body, &def, &circle);
  }
  b2ShapeId operator()(const Capsule& from) const {
    const b2Capsule capsule{to_b2(from.a), to_b2(from.b), from.radius};
    return b2CreateCapsuleShape(body, &def, &capsule);
  }
  b2ShapeId operator()(const Segment& from) const {
    const b2Segment segment{to_b2(from.a), to_b2(from.b)};
    return b2CreateSegmentShape(body, &def, &segment);
  }
  b2ShapeId operator()(const Box& from) const {
    const b2Polygon box =
        b2MakeOffsetRoundedBox(from.size.x / 2, from.size.y / 2, to_b2(from.center), turn_by(from.angle), from.radius);
    return b2CreatePolygonShape(body, &def, &box);
  }
  b2ShapeId operator()(const Polygon& from) const {
    const b2ShapeProxy corners = proxy_of(from.points, from.radius);
    const b2Hull hull = b2ComputeHull(corners.points, corners.count);
    const b2Polygon polygon = b2MakePolygon(&hull, from.radius);
    return b2CreatePolygonShape(body, &def, &polygon);
  }
  b2ShapeId operator()(const Chain& from) const {
    std::vector<b2Vec2> points;
    for (const Vec2 point : from.points) points.push_back(to_b2(point));
    b2ChainDef chain = b2DefaultChainDef();
    chain.points = points.data();
    chain.count = static_cast<int>(points.size());
    chain.materials = &def.material;
    chain.isLoop = true;
    b2CreateChain(body, &chain);
    return b2_nullShapeId;
  }
  b2ShapeId operator()(const Tiles&) const { throw std::invalid_argument("Box2D has no tile maps"); }
};

struct JointMaker {
  b2WorldId world;
  b2BodyId a, b;

  // What the definitions have in common.
  template <class Def, class From>
  Def start(Def def, const From& from, Vec2 anchor_b, Vec2 axis = {1, 0}) const {
    def.base.bodyIdA = a;
    def.base.bodyIdB = b;
    def.base.localFrameA = b2InvMulTransforms(b2Body_GetTransform(a), {to_b2(from.anchor), {axis.x, axis.y}});
    def.base.localFrameB = b2InvMulTransforms(b2Body_GetTransform(b), {to_b2(anchor_b), {axis.x, axis.y}});
    def.enableLimit = from.limits.upper != unlimited;
    def.enableMotor = from.motor.max_force > 0;
    def.motorSpeed = from.motor.speed;
    def.enableSpring = from.spring.hertz > 0;
    def.hertz = from.spring.hertz;
    def.dampingRatio = from.spring.damping;
    return def;
  }

  b2JointId operator()(const Revolute& from) const {
    b2RevoluteJointDef def = start(b2DefaultRevoluteJointDef(), from, from.anchor);
    if (def.enableLimit) {
      def.lowerAngle = from.limits.lower;
      def.upperAngle = from.limits.upper;
    }
    def.maxMotorTorque = from.motor.max_force;
    return b2CreateRevoluteJoint(world, &def);
  }
  b2JointId operator()(const Wheel& from) const {
    b2WheelJointDef def = start(b2DefaultWheelJointDef(), from, from.anchor, from.axis);
    if (def.enableLimit) {
      def.lowerTranslation = from.limits.lower;
      def.upperTranslation = from.limits.upper;
    }
    def.maxMotorTorque = from.motor.max_force;
    return b2CreateWheelJoint(world, &def);
  }
  b2JointId operator()(const DistanceJoint& from) const {
    b2DistanceJointDef def = start(b2DefaultDistanceJointDef(), from, from.anchor_b);
    def.length = glm::distance(from.anchor, from.anchor_b);
    return b2CreateDistanceJoint(world, &def);
  }
  b2JointId operator()(const auto&) const { throw std::invalid_argument("no benchmark makes this joint in Box2D"); }
};

class Box2d final : public Engine {
 public:
  explicit Box2d(const Settings& settings) : hook_(settings.hook) {
    b2WorldDef def = b2DefaultWorldDef();
    def.gravity = to_b2(settings.gravity);
    def.enableSleep = settings.sleep;
    def.workerCount = settings.threads;
    world_ = b2CreateWorld(&def);
    if (!hook_) return;
    const auto pre_solve = [](b2ShapeId, b2ShapeId, b2Manifold* manifold, void*) {
      if (manifold->normal.y > 2) manifold->pointCount = 0;
    };
    b2World_SetPreSolveCallback(world_, pre_solve, nullptr, nullptr);
  }
  Box2d(const Box2d&) = delete;
  Box2d& operator=(const Box2d&) = delete;
  ~Box2d() override { b2DestroyWorld(world_); }

  Handle create_body(const BodyDef& from) override {
    b2BodyDef def = b2DefaultBodyDef();
    def.type = from.type == BodyType::dynamic     ? b2_dynamicBody
               : from.type == BodyType::kinematic ? b2_kinematicBody
                                                  : b2_staticBody;
    def.position = to_b2(from.position);
    def.rotation = turn_by(from.angle);
    def.linearVelocity = to_b2(from.velocity);
    def.angularVelocity = from.angular_velocity;
    def.motionLocks.angularZ = from.locks.rotation;
    def.isBullet = from.bullet;
    def.isAwake = from.awake;
    return std::bit_cast<Handle>(b2CreateBody(world_, &def));
  }
  Handle create_shape(Handle body, const Geometry& geometry, const ShapeDef& from) override {
    ShapeMaker maker{body_id(body), b2DefaultShapeDef()};
    // Otherwise Box2D visits all of a level's shapes for each one that is added.
    maker.def.updateBodyMass = b2Body_GetType(maker.body) != b2_staticBody;
    maker.def.density = from.density;
    maker.def.material.friction = from.friction;
    maker.def.material.restitution = from.restitution;
    maker.def.filter = {from.filter.category, from.filter.mask, from.filter.group};
    maker.def.isSensor = from.sensor;
    maker.def.enableSensorEvents = from.sensor || has_sensors_;
    maker.def.enablePreSolveEvents = hook_;
    has_sensors_ |= from.sensor;
    return std::bit_cast<Handle>(std::visit(maker, geometry));
  }
  Handle create_joint(Handle a, Handle b, const JointGeometry& geometry) override {
    return std::bit_cast<Handle>(std::visit(JointMaker{world_, body_id(a), body_id(b)}, geometry));
  }
  void destroy_body(Handle body) override { b2DestroyBody(body_id(body)); }
  void destroy_shape(Handle shape) override { b2DestroyShape(std::bit_cast<b2ShapeId>(shape), true); }
  void destroy_joint(Handle joint) override { b2DestroyJoint(std::bit_cast<b2JointId>(joint)); }

  bool contains(Handle body) const override { return b2Body_IsValid(body_id(body)); }
  Transform transform(Handle body) const override {
    const b2Transform found = b2Body_GetTransform(body_id(body));
    return {{found.p.x, found.p.y}, {found.q.c, found.q.s}};
  }
  Vec2 read_all() override {
    Vec2 sum{0, 0};
    for (const Handle body : added()) sum += transform(body).position;
    return sum;
  }
  Vec2 read_moved() override {
    const b2BodyEvents events = b2World_GetBodyEvents(world_);
    Vec2 sum{0, 0};
    for (const b2BodyMoveEvent& move : std::span(events.moveEvents, events.moveCount)) {
      sum += Vec2{move.transform.p.x, move.transform.p.y};
    }
    return sum;
  }
  void set_position(Handle body, Vec2 position) override {
    b2Body_SetTransform(body_id(body), to_b2(position), b2Rot_identity);
  }
  void set_velocity(Handle body, Vec2 velocity) override { b2Body_SetLinearVelocity(body_id(body), to_b2(velocity)); }
  void step() override { b2World_Step(world_, tick, 4); }

  float cast_ray(const Ray& ray) override {
    const b2RayResult result = b2World_CastRayClosest(world_, to_b2(ray.from), to_b2(ray.to - ray.from), everything_);
    return result.hit ? result.fraction : 1;
  }
  float cast_shape(const ShapeCast& cast) override {
    const b2ShapeProxy proxy = proxy_of(cast.piece.corners(), cast.piece.radius);
    const auto keep = [](b2ShapeId, b2Pos, b2Vec2, float fraction, void* first) {
      return *static_cast<float*>(first) = fraction;
    };
    float first = 1;
    b2World_CastShape(world_, b2Vec2_zero, &proxy, to_b2(cast.move), everything_, keep, &first);
    return first;
  }
  std::size_t overlap_box(const Aabb& box) override {
    found_.clear();
    b2World_OverlapAABB(world_, b2Vec2_zero, {to_b2(box.lower), to_b2(box.upper)}, everything_, collect, this);
    return found_.size();
  }
  std::size_t overlap_shape(const Convex& piece) override {
    const b2ShapeProxy proxy = proxy_of(piece.corners(), piece.radius);
    found_.clear();
    b2World_OverlapShape(world_, b2Vec2_zero, &proxy, everything_, collect, this);
    return found_.size();
  }

  std::size_t save() override {
    const int capacity = static_cast<int>(image_.size());
    image_.resize(b2World_Snapshot(world_, image_.data(), capacity));
    return static_cast<int>(image_.size()) > capacity ? save() : image_.size();
  }
  void restore() override {
    if (!b2World_Restore(world_, image_.data(), static_cast<int>(image_.size()))) {
      throw std::runtime_error("Box2D refused its snapshot");
    }
  }

  std::size_t memory_bytes() const override { return b2World_GetCounters(world_).byteCount; }
  std::vector<StageTime> stage_times() const override {
    const b2Profile profile = b2World_GetProfile(world_);
    return {
        {"pairs", profile.pairs}, {"collide", profile.collide}, {"solve", profile.solve}, {"sensors", profile.sensors}};
  }

 private:
  static bool collect(b2ShapeId shape, void* self) {
    static_cast<Box2d*>(self)->found_.push_back(shape);
    return true;
  }

  b2WorldId world_;
  bool hook_;
  bool has_sensors_ = false;  // Only then do later shapes pay for sensor events.
  b2QueryFilter everything_ = b2DefaultQueryFilter();
  std::vector<b2ShapeId> found_;
  std::vector<std::uint8_t> image_;
};

}  // namespace

std::unique_ptr<Engine> make_box2d(const Settings& settings) { return std::make_unique<Box2d>(settings); }

}  // namespace ledge::bench
