#include "support/churn.hpp"

#include <algorithm>

namespace ledge::test {
namespace {

Filter random_filter(Random& random) {
  if (random.chance(0.7f)) return {};
  return {.category = random.pick({1U, 2U, 4U}), .mask = random.bits() % 8, .group = random.integer(-1, 1)};
}

BodyType random_type(Random& random) {
  return random.pick({BodyType::static_, BodyType::kinematic, BodyType::dynamic, BodyType::dynamic, BodyType::dynamic});
}

void add_random_shape(World& world, BodyId body, Random& random, const Arena& arena) {
  const ShapeDef def{.density = random.uniform(0.5f, 4),
                     .friction = random.uniform(0, 1),
                     .restitution = random.pick({0.f, 0.f, 0.5f}),
                     .filter = random_filter(random),
                     .sensor = random.chance(0.1f),
                     .pre_solve = random.chance(0.2f),
                     .reports = {.hit = random.chance(), .impulse = random.chance()},
                     .user_data = random.bits()};
  world.create_shape(body, random_geometry(random, arena.compound), def);
}

// One of each kind but the gear, between bodies at those points.
std::vector<JointGeometry> every_joint(Vec2 a, Vec2 b) {
  return {Revolute{.anchor = a},
          Revolute{.anchor = b, .limits = {-1, 1}, .motor = {1, 5}, .spring = {2, 0.5f}},
          Prismatic{.anchor = b, .limits = {-1, 1}, .motor = {1, 5}},
          Wheel{.anchor = b, .motor = {3, 5}},
          DistanceJoint{.anchor = a, .anchor_b = b},
          DistanceJoint{.anchor = a, .anchor_b = b, .limits = {.upper = glm::distance(a, b) + 1}},
          Weld{.anchor = b},
          MotorJoint{.max_force = 50, .max_torque = 50},
          Mouse{.anchor = b, .max_force = 100},
          Pulley{a, b, a + Vec2{0, 5}, b + Vec2{0, 5}, 1.5f}};
}

void change_joints(World& world, BodyId id, Random& random, const Arena& arena) {
  std::vector<JointId> joints;
  world.body(id).joints(joints);
  if (!joints.empty()) {
    const JointId joint = random.pick(joints);
    if (random.chance()) return world.destroy(joint);
    std::erase_if(joints, [&](JointId other) { return world.joint(other).kind() > JointKind::prismatic; });
    const auto moved = [&](std::size_t which) {
      const ConstJoint coupled = world.joint(joints[which]);
      return coupled.body_b() && world.body(coupled.body_b()).type() == BodyType::dynamic ? coupled.body_b() : BodyId{};
    };
    if (joints.size() > 1 && moved(0) && moved(1) && moved(0) != moved(1)) {
      world.create_joint(Gear{joints[0], joints[1], random.pick({-2.f, 0.5f})});
      return;
    }
    if (random.chance()) return world.joint(joint).set_def({.collide = random.chance()});
  }
  const BodyId other = random_body(world, random, arena);
  const Vec2 here = world.body(id).position(), there = other ? world.body(other).position() : here + 1.f;
  if (other == id || glm::distance(here, there) < 0.1f || glm::distance(here, there) > 8) return;
  const JointGeometry geometry = random.pick(every_joint(there, here));
  world.create_joint(std::holds_alternative<Mouse>(geometry) ? BodyId{} : other, id, geometry,
                     {.collide = random.chance(0.3f), .break_force = random.pick({200.f, 5000.f})});
}

void change_shapes(World& world, BodyId id, Random& random, const Arena& arena) {
  std::vector<ShapeId> shapes;
  world.body(id).shapes(shapes);
  if (shapes.empty() || (shapes.size() < 3 && random.chance(0.2f))) return add_random_shape(world, id, random, arena);
  const Shape shape = world.shape(random.pick(shapes));
  if (shape.kind() == ShapeKind::tiles && random.chance(0.7f)) {
    const int cell = random.integer(0, 11);
    return shape.set_tile(cell % 4, cell / 4, random.chance());
  }
  switch (random.integer(0, 5)) {
    case 0:
      return world.destroy(shape.id());
    case 1:
      return shape.set_filter(random_filter(random));
    case 2:
      return shape.set_sensor(random.chance(0.3f));
    case 3:
      return shape.set_density(random.uniform(0.5f, 4));
    case 4:
      return shape.set_pre_solve(random.chance());
    default:
      return shape.set_material(
          {random.uniform(0, 1), random.uniform(0, 0.5f), random.uniform(-1, 1), random.uniform(0, 0.2f)});
  }
}

void change_body(Body body, Random& random, const Arena& arena) {
  switch (random.integer(0, 9)) {
    case 0:
      return body.set_type(random_type(random));
    case 1:
      return body.set_enabled(random.chance(0.6f));
    case 2:
      return body.apply_impulse(random.point(5), body.center() + 0.1f);
    case 3:
      return body.set_locks({.x = random.chance(0.1f), .rotation = random.chance()});
    case 4:
      return body.set_bullet(random.chance());
    case 5:
      return random.chance() ? body.sleep() : body.wake();
    case 6:
      return body.set_position(body.position() + random.point(0.1f));
    case 7:
      if (body.type() != BodyType::static_) body.set_velocity(random.point(body.type() == BodyType::dynamic ? 40 : 1));
      return;
    default:
      return body.set_pose({random.point(arena.reach), random.angle()});
  }
}

}  // namespace

Geometry random_geometry(Random& random, bool compound) {
  switch (random.integer(compound ? 0 : 3, 11)) {
    case 0:
      return Polygon{{{-1, 0}, {1, 0}, {1, 1}, {0, random.uniform(0.2f, 0.8f)}, {-1, 1}}};
    case 1:
      return Chain{{{-2, 0}, {-1, random.uniform(-1, 1)}, {1, 0}, {2, random.uniform(1.5f, 2)}}, random.chance()};
    case 2:
      return Tiles{{"#..#", "##.#", "####"}, random.uniform(0.3f, 0.8f)};
    case 3:
      return Segment{{-1, 0}, {1, random.uniform(-1, 1)}};
    case 4:
      return Box{{random.uniform(0.1f, 3), 0.5f}, random.point(0.5f), random.angle(), random.pick({0.f, 0.1f})};
    default:
      return random.loose_shape(random.uniform(0.1f, 1));
  }
}

Convex random_piece(Random& random, Vec2 position) {
  Convex piece{.count = random.integer(1, Convex::max_points)};
  const Vec2 radii{random.uniform(0.2f, 1), random.uniform(0.2f, 1)};
  for (int i = 0; i < piece.count; ++i) {
    const float angle = 2 * pi * (static_cast<float>(i) + random.uniform(0, 0.4f)) / static_cast<float>(piece.count);
    piece.points[i] = radii * (Rotation::of(angle) * Vec2{1, 0});
  }
  if (piece.count == 1 || random.chance(0.4f)) piece.radius = random.uniform(0.05f, 0.5f);
  return piece.transformed({position, Rotation::of(random.angle())});
}

BodyId random_body(const World& world, Random& random, const Arena& arena) {
  std::vector<BodyId> bodies;
  world.bodies(bodies);
  if (bodies.empty()) return {};
  const BodyId id = random.pick(bodies);
  return id == arena.spared || world.body(id).source() != id ? BodyId{} : id;
}

BodyId add_random_body(World& world, Random& random, const Arena& arena) {
  BodyDef def{.type = random_type(random),
              .position = random.point(arena.reach),
              .angle = random.angle(),
              .user_data = random.bits()};
  if (def.type != BodyType::static_) {
    def.velocity = random.point(def.type == BodyType::dynamic ? 4 : 1);
    def.angular_velocity = random.uniform(-1, 1);
  }
  const BodyId body = world.create_body(def);
  for (int shapes = random.pick({1, 1, 1, 2}); shapes > 0; --shapes) add_random_shape(world, body, random, arena);
  return body;
}

void change_at_random(World& world, Random& random, const Arena& arena) {
  const int choice = random.integer(0, 9);
  const BodyId id = random_body(world, random, arena);
  if (!id || choice < 2) {
    if (world.stats().bodies < arena.bodies) add_random_body(world, random, arena);
  } else if (choice == 2) {
    world.destroy(id);
  } else if (choice == 3 && arena.joints) {
    change_joints(world, id, random, arena);
  } else if (choice < 6) {
    change_shapes(world, id, random, arena);
  } else {
    change_body(world.body(id), random, arena);
  }
}

BodyId add_busy_scene(World& world, int count) {
  Random random(1);
  const BodyId ground = world.create_body({.type = BodyType::static_, .position = {-60, -2}});
  Tiles bin{std::vector<std::string>(60, "#" + std::string(118, '.') + "#")};
  bin.rows.resize(62, std::string(120, '#'));
  world.create_shape(ground, bin);
  world.create_shape(ground, Chain{{{1, 4}, {10, 2.5f}, {14, 3}, {20, 2}}}, {.surface_speed = 1});
  world.create_shape(ground, Box{.size = {100, 2}, .center = {60, 6}}, {.sensor = true});
  world.create_shape(world.create_body({.type = BodyType::kinematic, .position = {0, 2}, .angular_velocity = 1}),
                     Box{.size = {3.5f, 0.3f}});

  const auto add_link = [&](Vec2 position) {
    const BodyId body = world.create_body({.position = position});
    world.create_shape(body, Box{.size = {0.8f, 0.4f}});
    return body;
  };
  for (int i = 0; i < std::min(40, count / 5); ++i) {
    const Vec2 a{2.5 * i - 50, 3}, b = a + Vec2{1, 0};
    const BodyId first = add_link(a), second = add_link(b);
    const std::vector<JointGeometry> joints = every_joint(a, b);
    const JointGeometry& geometry = joints[i % joints.size()];
    const JointId joint = world.create_joint(std::holds_alternative<Mouse>(geometry) ? BodyId{} : first, second,
                                             geometry, {.break_force = 400});
    if (i % joints.size() == 0)
      world.create_joint(Gear{joint, world.create_joint({}, first, Revolute{.anchor = a}), 2});
  }
  const int columns = std::min(100, count / 4);
  for (int i = 0; i < count; ++i) {
    const bool shot = i % 97 == 0;
    const BodyId body = world.create_body({.position = Vec2{-50, 5} + Vec2{i % columns, i / columns},
                                           .angle = random.angle(),
                                           .velocity = random.point(shot ? 60 : 2) - Vec2{0, 5},
                                           .bullet = shot,
                                           .user_data = random.bits()});
    const ShapeDef def{.restitution = i % 5 == 0 ? 0.4f : 0,
                       .rolling_resistance = i % 7 == 0 ? 0.1f : 0,
                       .pre_solve = i % 11 == 0,
                       .reports = {.hit = i % 3 == 0, .impulse = i % 13 == 0}};
    const Polygon arrow{{{-0.3f, -0.3f}, {0, -0.1f}, {0.3f, -0.3f}, {0, 0.4f}}};
    world.create_shape(body, i % 17 == 0 ? arrow : random.loose_shape(random.uniform(0.3f, 0.49f)), def);
  }
  return ground;
}

}  // namespace ledge::test
