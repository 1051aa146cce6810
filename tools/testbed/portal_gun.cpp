#include "testbed/portal_gun.hpp"

#include <algorithm>
#include <vector>

namespace ledge::testbed {
namespace {

// A shot passes through one-way ledges, and decoration that collides with nothing.
std::optional<Hit> wall_on(const World& world, const Ray& ray) {
  std::vector<Hit> hits;
  world.cast_ray_all(ray, hits, {.kinematics = false, .dynamics = false});
  const auto wall = std::ranges::find_if(hits, [&](const Hit& hit) {
    const ConstShape shape = world.shape(hit.shape);
    return !world.find<OneWays>()->contains(hit.shape) && shape.filter().mask != 0;
  });
  return wall == hits.end() ? std::nullopt : std::optional(*wall);
}

}  // namespace

bool shoot_portal(World& world, PortalId portal, PortalEnd end, const Ray& shot) {
  const std::optional<Hit> hit = wall_on(world, shot);
  Portals& portals = *world.find<Portals>();
  const MouthFit fit = hit ? portals.fit(portal, end, *hit) : MouthFit{.misfit = Misfit::no_surface};
  if (!fit) return false;
  portals.place(portal, end, fit.mouth);
  portals.set_open(portal, true);
  return true;
}

}  // namespace ledge::testbed
