#include "common/look.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <vector>

namespace ledge::tools {
namespace {

std::optional<Aabb> bounds_of(const Scene& scene, bool statics) {
  std::vector<BodyId> bodies;
  scene.world().bodies(bodies);
  std::optional<Aabb> all;
  for (const BodyId id : bodies) {
    const ConstBody body = scene.world().body(id);
    if (statics || body.type() != BodyType::static_) all = body.bounds().merged(all.value_or(body.bounds()));
  }
  return all;
}

}  // namespace

Color color_of(const Scene& scene, ShapeId shape) {
  if (const std::optional<Color> given = scene.color(shape)) return *given;
  const World& world = scene.world();
  const ConstShape source = world.shape(world.shape(shape).source());
  const ConstBody body = world.body(source.body());
  if (const Areas& areas = *world.find<Areas>(); areas.contains(source.id())) {
    const AreaDef area = areas.def(source.id());
    return area.density > 0 ? 0x3d9bff : area.drag ? 0xbfeee0 : 0x8a6fd6;  // Water, wind and gravity.
  }
  if (source.is_sensor()) return 0xffe27a;
  if (body.type() == BodyType::kinematic) return 0x4fd1c5;
  if (world.find<OneWays>()->contains(source.id())) return 0xb9a2ff;
  if (body.type() == BodyType::static_) return 0x56628c;
  if (world.find<Characters>()->contains(body.id())) return 0xff6b81;
  constexpr std::array<Color, 7> loose{0xf2b866, 0xe8896b, 0xf5d98b, 0x8fb8f0, 0xc79bf2, 0xeda3b8, 0xa5d6c0};
  return loose[body.id().index % loose.size()];
}

Color blend(Color from, Color to, float share) {
  Color mixed = 0;
  for (const unsigned shift : {0U, 8U, 16U}) {
    const auto channel = [&](Color color) { return static_cast<float>(color >> shift & 0xFFU); };
    mixed |= static_cast<Color>(std::lerp(channel(from), channel(to), share)) << shift;
  }
  return mixed;
}

Aabb moving_bounds(const Scene& scene) {
  const std::optional<Aabb> moving = bounds_of(scene, false);
  return moving ? *moving : bounds_of(scene, true).value_or(Aabb{});
}

Aabb framing(const Scene& scene, const Aabb& action) {
  if (scene.info().view) return *scene.info().view;
  const Vec2 size = action.upper - action.lower;
  const float span = std::max({size.x, size.y, 8 * scene.world().units_per_meter()});
  const Aabb reach = action.grown(span / 2);
  const Aabb all = bounds_of(scene, true).value_or(action).merged(action);
  return Aabb{glm::max(all.lower, reach.lower), glm::min(all.upper, reach.upper)}.grown(span / 16);
}

}  // namespace ledge::tools
