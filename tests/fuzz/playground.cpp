#include "playground.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <limits>

namespace ledge::test {
namespace {

float wild(Random& random) {
  using Float = std::numeric_limits<float>;
  const float size = random.pick({0.f, Float::denorm_min(), 1e-20f, 1e-6f, limits::size, 0.5f, 1.f, 1.f, 2.f, 30.f,
                                  1e3f, limits::speed, limits::coordinate / 2, limits::coordinate, 1e12f,
                                  limits::magnitude, unlimited, Float::infinity(), Float::quiet_NaN()});
  return random.chance(0.8f) ? size : -size;
}

Vec2 wild_point(Random& random) { return {wild(random), wild(random)}; }

ShapeId any_shape(const World& world, BodyId body, Random& random) {
  std::vector<ShapeId> shapes;
  world.body(body).shapes(shapes);
  return shapes.empty() ? ShapeId{} : random.pick(shapes);
}

void use_platforms(World& world, BodyId body, Random& random) {
  Platforms& platforms = *world.find<Platforms>();
  const Vec2 here = world.body(body).position();
  switch (platforms.contains(body) ? random.integer(0, 4) : 0) {
    case 0: {
      PlatformDef def{.speed = random.uniform(0, 10),
                      .mode = static_cast<PathMode>(random.integer(0, 2)),
                      .easing = static_cast<Easing>(random.integer(0, 1)),
                      .driven = random.chance(0.2f),
                      .on_crush = static_cast<OnCrush>(random.integer(0, 3))};
      if (!def.driven) {
        def.path = {here, here + random.point(6), here + random.point(6)};
        def.spin = random.pick({0.f, 2.f});
      }
      world.body(body).set_type(BodyType::kinematic);
      platforms.add(body, def);
      return;
    }
    case 1:
      return platforms.set_target(body, {here + random.point(2), random.angle()});
    case 2:
      return platforms.set_paused(body, random.chance());
    case 3:
      return platforms.reverse(body);
    default:
      return platforms.remove(body);
  }
}

void use_portals(World& world, BodyId body, Random& random, const Arena& arena) {
  Portals& portals = *world.find<Portals>();
  std::vector<PortalId> all;
  portals.portals(all);
  const Mouth near{world.body(body).position() + random.point(1), random.angle(),
                   random.chance(0.3f) ? body : BodyId{}};
  switch (all.empty() ? 0 : random.integer(all.size() < 6 ? 0 : 1, 4)) {
    case 0:
      portals.add({.a = near,
                   .b = {random.point(arena.reach), random.angle()},
                   .width = random.uniform(0.5f, 4),
                   .mode = random.chance(0.2f) ? PortalMode::instant : PortalMode::seamless});
      return;
    case 1:
      return portals.place(random.pick(all), PortalEnd::b, near);
    case 2:
      return portals.set_open(all[0], random.chance());
    case 3:
      return portals.remove(random.pick(all));
    default:
      portals.cast_ray({near.position, random.point(arena.reach)});
  }
}

void use_characters(World& world, BodyId body, Random& random) {
  Characters& characters = *world.find<Characters>();
  switch (characters.contains(body) ? random.integer(1, 5) : 0) {
    case 0:
      characters.add(body, {.air_jumps = random.integer(0, 1), .wall_jump = random.chance()});
      return;
    case 1:
      return characters.jump(body);
    case 2:
      return characters.release_jump(body);
    case 3:
      return characters.remove(body);
    default:
      return characters.move(body, random.uniform(-1, 1));
  }
}

void change_joint_wildly(World& world, Random& random) {
  std::vector<JointId> joints;
  world.joints(joints);
  if (joints.empty()) return;
  const Joint joint = world.joint(random.pick(joints));
  switch (random.integer(0, 4)) {
    case 0:
      return joint.set_limits({wild(random), wild(random)});
    case 1:
      return joint.set_motor({wild(random), wild(random)});
    case 2:
      return joint.set_spring({wild(random), wild(random)});
    case 3:
      return joint.set_rest(wild(random));
    default:
      return joint.set_target({wild_point(random), wild(random)});
  }
}

void ask_wildly(const World& world, Random& random, ShapeId shape) {
  const QueryFilter filter{.as = random.chance() ? shape : ShapeId{}, .sensors = random.chance()};
  const Convex piece = random_piece(random, random.chance() ? random.point(8) : wild_point(random));
  const Vec2 move = wild_point(random);
  std::vector<Proximity> proximities;
  std::vector<ShapeId> shapes;
  for (const std::optional<Hit>& hit :
       {world.cast_ray({piece.points[0], move}, filter), world.cast_shape({piece, move}, filter)}) {
    require(!hit || (is_finite(hit->point) && is_finite(hit->normal) && hit->fraction >= 0 && hit->fraction <= 1),
            "a hit is finite");
  }
  world.manifolds(piece, move.x, proximities, filter);
  world.nearest(piece, move.y, filter);
  world.overlap_shape(piece, shapes, filter);
}

}  // namespace

void require(bool holds, const char* claim) {
  if (holds) return;
  std::fprintf(stderr, "It is not true that %s\n", claim);
  std::abort();
}

void require_finite(const World& world) {
  std::vector<BodyId> bodies;
  world.bodies(bodies);
  for (const BodyId id : bodies) {
    const ConstBody body = world.body(id);
    require(is_finite(body.position()) && is_finite(body.angle()), "every pose is finite");
    require(is_finite(body.velocity()) && is_finite(body.angular_velocity()), "every velocity is finite");
  }
}

WorldDef quiet_world() {
  return {.on_error = [](const Error&) {}, .id_seed = 1};
}

void add_mechanics(World& world) {
  world.add<Platforms>();
  world.add<OneWays>();
  world.add<Portals>();
  world.add<Characters>();
}

void use_mechanics_at_random(World& world, Random& random, const Arena& arena) {
  const BodyId body = random_body(world, random, arena);
  OneWays& one_ways = *world.find<OneWays>();
  switch (random.integer(0, 5)) {
    case 0:
      return use_platforms(world, body, random);
    case 1:
      return use_portals(world, body, random, arena);
    case 2:
      return use_characters(world, body, random);
    case 3:
      return one_ways.remove(any_shape(world, body, random));
    case 4:
      one_ways.drop(body);
      return;
    default:
      const ShapeId shape = any_shape(world, body, random);
      one_ways.add(
          shape,
          {.direction = random.direction(), .fixed_in_world = random.chance(), .tolerance = random.pick({0.f, 0.2f})});
  }
}

void call_wildly(World& world, Random& random, const Arena& arena) {
  // Images, and the bodies that the mechanics make for themselves, are fair game.
  std::vector<BodyId> bodies;
  world.bodies(bodies);
  bodies.push_back({static_cast<std::uint32_t>(random.integer(0, 40)), 1});
  const Body body = world.body(random.pick(bodies));
  const Shape shape = world.shape(any_shape(world, body.id(), random));
  const float x = wild(random), y = wild(random);
  const Vec2 here = body.position();
  switch (random.integer(0, 25)) {
    case 0:
      return body.set_pose({{x, y}, wild(random)});
    case 1:
      return body.set_velocity({x, y});
    case 2:
      return body.set_angular_velocity(x);
    case 3:
      return body.apply_force({x, y}, wild_point(random));
    case 4:
      return body.apply_impulse({x, y}, wild_point(random));
    case 5:
      return body.set_mass({x, wild_point(random), y});
    case 6:
      return body.set_gravity_scale(x);
    case 7:
      return body.set_linear_damping(x);
    case 8:
      return body.move_towards({{x, 0}, x}, y);
    case 9:
      return body.set_enabled(random.chance());
    case 10:
      return body.set_image_map({.to = {{{x, y}, 1}, wild_point(random), wild(random)}});
    case 11:
      return shape.set_density(x);
    case 12:
      return shape.set_material({x, 1, y, wild(random)});
    case 13:
      return random.chance() ? world.destroy(shape.id()) : world.destroy(body.id());
    case 14:
      return world.set_gravity({x, y});
    case 15:
      return world.shift_origin({x, y});
    case 16:
      return world.explode({here + 1.f, x, y, wild(random)});
    case 17:
      return change_joint_wildly(world, random);
    case 18:
      return ask_wildly(world, random, shape.id());
    case 19:
      world.create_image(body.id(), {.to = {.pose = {random.point(arena.reach), x}}});
      return;
    case 20:
      world.create_shape(body.id(), random.pick<Geometry>({Circle{x, {y, 0}}, Box{{x, y}}, Capsule{{0, 0}, {x, 0}, y},
                                                           Tiles{{"#.#"}, x}, Segment{{x, 0}, {0, y}}}));
      return;
    case 21:
      world.create_joint(
          random.pick(bodies), body.id(),
          random.pick<JointGeometry>({Revolute{{x, y}, here}, Prismatic{here, {}, {x, y}}, DistanceJoint{here, here, x},
                                      Pulley{here, here, {x, 0}, here, y}}));
      return;
    case 22:
      world.find<Platforms>()->add(
          body.id(), {.path = {here, {x, y}}, .speed = wild(random), .spin = wild(random), .clearance = wild(random)});
      return;
    case 23:
      world.find<Portals>()->add({.a = {here, x}, .b = {{x, y}, y}, .width = wild(random), .offset = wild(random)});
      return;
    case 24:
      return world.find<Characters>()->set_def(
          body.id(), {.speed = x, .acceleration_time = y, .step_height = wild(random), .jump_height = wild(random)});
    default:
      return shape.set_sensor(random.chance());
  }
}

void add_room(World& world) {
  const BodyId room = world.create_body({.type = BodyType::static_, .position = {-14, -10}});
  Tiles walls{std::vector<std::string>(10, std::string(14, '#')), 2};
  std::fill(walls.rows.begin() + 1, walls.rows.end() - 1, "#............#");
  world.create_shape(room, walls);
  world.create_shape(room, Circle{3, {14, 6}}, {.sensor = true});
  world.find<OneWays>()->add(world.create_shape(room, Segment{{12, 7}, {17, 5}}));

  Portals& portals = *world.find<Portals>();
  portals.add({.a = {{-6, -8}, pi / 2}, .b = {{3, 8}, -pi / 2}, .width = 3});
  portals.add({.a = {{5, -8}, pi / 2}, .b = {{-12, 2}, 0}, .width = 3});

  const BodyId lift = world.create_body({.type = BodyType::kinematic});
  world.create_shape(lift, Box{.size = {3, 0.4f}});
  world.find<Platforms>()->add(lift, {.path = {{10, -7.7f}, {10, 7.7f}}, .speed = 3, .on_crush = OnCrush::reverse});

  const BodyId runner = world.create_body({.position = {0, -7}, .linear_damping = 0.2f});
  world.create_shape(runner, Capsule{{0, -0.4f}, {0, 0.4f}, 0.35f});
  world.find<Characters>()->add(runner);
  world.find<Characters>()->move(runner, 1);
}

}  // namespace ledge::test
