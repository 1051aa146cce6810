// Many calls in one.
#include "generated/mirrors.hpp"
#include "handles.hpp"

using namespace ledge;
using namespace ledge::c;

namespace {

// Calls `change(body, value)` for each pair.
template <class Value, class C, class Change>
void change_each(LedgeWorld* handle, const char* call, const LedgeBodyId* bodies, const C* values, uint32_t count,
                 const char* name, Change change) {
  guard(handle, call, [&] {
    World& world = object(handle, "world");
    const auto ids = list_to_cpp<std::span<const BodyId>>(bodies, count, "bodies");
    const auto given = list_to_cpp<std::span<const Value>>(values, count, name);
    if (!world.check_unlocked(call)) return;
    for (uint32_t i = 0; i < count; ++i) change(world.body(ids[i]), given[i]);
  });
}

}  // namespace

void ledge_world_velocities(const LedgeWorld* world, const LedgeBodyId* bodies, LedgeVec2* out, uint32_t count) {
  guard(world, "World::velocities", [&] {
    const World& from = object(world, "world");
    const auto ids = list_to_cpp<std::span<const BodyId>>(bodies, count, "bodies");
    std::ranges::transform(ids, need(out, count, "out").begin(),
                           [&](BodyId id) { return to_c<LedgeVec2>(from.body(id).velocity()); });
  });
}

void ledge_world_set_velocities(LedgeWorld* world, const LedgeBodyId* bodies, const LedgeVec2* velocities,
                                uint32_t count) {
  change_each<Vec2>(world, "World::set_velocities", bodies, velocities, count, "velocities",
                    [](Body body, Vec2 velocity) { body.set_velocity(velocity); });
}

void ledge_world_set_poses(LedgeWorld* world, const LedgeBodyId* bodies, const LedgePose* poses, uint32_t count) {
  change_each<Pose>(world, "World::set_poses", bodies, poses, count, "poses",
                    [](Body body, const Pose& pose) { body.set_pose(pose); });
}

void ledge_world_apply_forces(LedgeWorld* world, const LedgeBodyId* bodies, const LedgeVec2* forces, uint32_t count) {
  change_each<Vec2>(world, "World::apply_forces", bodies, forces, count, "forces",
                    [](Body body, Vec2 force) { body.apply_force(force); });
}

void ledge_world_apply_impulses(LedgeWorld* world, const LedgeBodyId* bodies, const LedgeVec2* impulses,
                                uint32_t count) {
  change_each<Vec2>(world, "World::apply_impulses", bodies, impulses, count, "impulses",
                    [](Body body, Vec2 impulse) { body.apply_impulse(impulse); });
}

uint32_t ledge_world_cast_rays(const LedgeWorld* world, const LedgeRay* rays, LedgeHit* out, uint32_t count,
                               const LedgeQueryFilter* filter) {
  return guard(world, "World::cast_rays", [&] {
    const World& in = object(world, "world");
    const auto lines = list_to_cpp<std::span<const Ray>>(rays, count, "rays");
    const std::span<LedgeHit> hits = need(out, count, "out");
    const QueryFilter& seen = default_or_cpp<QueryFilter>(filter, "filter");
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; ++i) {
      const std::optional<Hit> hit = in.cast_ray(lines[i], seen);
      hits[i] = to_c<LedgeHit>(hit ? *hit : Hit{.point = lines[i].to, .fraction = 1});
      found += hit ? 1 : 0;
    }
    return found;
  });
}
