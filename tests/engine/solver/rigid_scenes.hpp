// Parts of the scenes that test rigidity.
#pragma once

#include "support/fixture.hpp"

namespace ledge::test {

inline constexpr Filter no_self_collision{.group = -1};

inline BodyId add_bar(TestWorld& world, Vec2 from, Vec2 to, float thickness, const ShapeDef& shape = {}) {
  return world.add_body({.position = 0.5f * (from + to), .angle = angle_of(to - from)},
                        Box{.size = {glm::distance(from, to), thickness}}, shape);
}

inline BodyId add_weight(TestWorld& world, Vec2 at, float mass, float radius = 0.4f) {
  return world.add_ball(at, radius, {.density = mass / (pi * radius * radius), .filter = no_self_collision});
}

// Bars from `from` to `to`, each joined to the last by `joint_at(point)`. The first is joined to `start`.
struct Chained {
  std::vector<BodyId> links;
  std::vector<JointId> joints;
};

template <class JointAt>
Chained add_chain(TestWorld& world, BodyId start, Vec2 from, Vec2 to, int count, float thickness, JointAt joint_at) {
  Chained chain;
  const Vec2 pitch = (to - from) / static_cast<float>(count);
  for (int i = 0; i < count; ++i) {
    const Vec2 point = from + static_cast<float>(i) * pitch;
    chain.links.push_back(add_bar(world, point, point + pitch, thickness, {.filter = no_self_collision}));
    chain.joints.push_back(world.create_joint(i == 0 ? start : chain.links[i - 1], chain.links[i], joint_at(point)));
  }
  return chain;
}

inline Chained add_chain(TestWorld& world, BodyId start, Vec2 from, Vec2 to, int count, float thickness) {
  return add_chain(world, start, from, to, count, thickness, [](Vec2 point) { return Revolute{.anchor = point}; });
}

inline float widest_gap(const World& world, const std::vector<JointId>& joints) {
  float gap = 0;
  for (const JointId id : joints)
    gap = std::max(gap, glm::distance(world.joint(id).anchor_a(), world.joint(id).anchor_b()));
  return gap;
}

inline float top_speed_of(const World& world, const std::vector<BodyId>& bodies) {
  float speed = 0;
  for (const BodyId id : bodies) speed = std::max(speed, glm::length(world.body(id).velocity()));
  return speed;
}

inline float kinetic_energy(const World& world, const std::vector<BodyId>& bodies) {
  float energy = 0;
  for (const BodyId id : bodies) {
    const ConstBody body = world.body(id);
    const float spin = body.angular_velocity();
    energy +=
        0.5f * (body.mass().mass * glm::dot(body.velocity(), body.velocity()) + body.mass().inertia * spin * spin);
  }
  return energy;
}

}  // namespace ledge::test
