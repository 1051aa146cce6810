#include "testbed/portal_gun.hpp"

#include <algorithm>
#include <vector>

namespace ledge::testbed {
namespace {

// A shot passes through one-way ledges, decoration that collides with nothing, and the short rims of portals.
std::optional<Hit> wall_on(const World& world, const Ray& ray) {
  std::vector<Hit> hits;
  world.cast_ray_all(ray, hits, {.kinematics = false, .dynamics = false});
  const auto wall = std::ranges::find_if(hits, [&](const Hit& hit) {
    const ConstShape shape = world.shape(hit.shape);
    return !world.find<OneWays>()->contains(hit.shape) && shape.filter().mask != 0 &&
           shape.kind() != ShapeKind::segment;
  });
  return wall == hits.end() ? std::nullopt : std::optional(*wall);
}

bool lies_flat(const World& world, Vec2 middle, Vec2 normal, float width) {
  constexpr int probes = 8;
  const Vec2 reach = normal * (width / 10);
  for (int i = 0; i <= probes; ++i) {
    const Vec2 point = middle + perp(normal) * width * (static_cast<float>(i) / probes - 0.5f);
    const std::optional<Hit> hit = wall_on(world, {point + reach, point - reach});
    if (!hit || glm::distance(hit->point, point) > world.slop()) return false;
  }
  return true;
}

}  // namespace

bool shoot_portal(World& world, PortalId portal, PortalEnd end, const Ray& shot) {
  const std::optional<Hit> hit = wall_on(world, shot);
  if (!hit || hit->started_inside) return false;
  Portals& portals = *world.find<Portals>();
  const PortalDef def = portals.def(portal);
  const Vec2 other = end == PortalEnd::a ? def.b.position : def.a.position;
  constexpr int tries = 64;
  for (int i = 0; i <= tries; ++i) {
    const int shift = i % 2 == 0 ? i / 2 : -(i + 1) / 2;
    const Vec2 middle = hit->point + perp(hit->normal) * def.width * (1.5f * static_cast<float>(shift) / tries);
    if (glm::distance(middle, other) > def.width && lies_flat(world, middle, hit->normal, def.width)) {
      portals.place(portal, end, {.position = middle, .angle = angle_of(hit->normal)});
      portals.set_open(portal, true);
      return true;
    }
  }
  return false;
}

}  // namespace ledge::testbed
