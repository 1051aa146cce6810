// The library, and the life of its buffers, worlds and scenes.
#include <ledge/version.hpp>

#include "generated/mirrors.hpp"
#include "handles.hpp"

using namespace ledge;
using namespace ledge::c;

namespace {

void check_alignment(std::size_t alignment) {
  if (!std::has_single_bit(alignment)) refuse("alignment", " is not a power of two");
}

void check_idle(const LedgeWorld* world) {
  if (world != nullptr && world->object->is_busy())
    throw Refusal{ErrorKind::wrong_moment, "it cannot be destroyed inside one of its own callbacks"};
}

}  // namespace

const char* ledge_version(void) { return version.data(); }

bool ledge_check_version(uint32_t major, uint32_t minor) {
  return guard(nullptr, "check_version", [&] {
    if (major == LEDGE_VERSION_MAJOR && minor == LEDGE_VERSION_MINOR) return true;
    const std::string wanted = std::to_string(major) + "." + std::to_string(minor);
    throw Refusal{ErrorKind::bad_value,
                  "the program is for Ledge " + wanted + ", and the library is " + version.data()};
  });
}

LedgeBuffer* ledge_buffer_create(void) {
  return guard(nullptr, "Buffer::Buffer", [] { return new LedgeBuffer; });
}

void ledge_buffer_destroy(LedgeBuffer* buffer) { delete buffer; }

LedgeSnapshot* ledge_snapshot_create(void) {
  return guard(nullptr, "Snapshot::Snapshot", [] { return new LedgeSnapshot; });
}

void ledge_snapshot_destroy(LedgeSnapshot* snapshot) { delete snapshot; }

const char* ledge_stage_name(LedgeStage stage) {
  return guard(nullptr, "stage_name",
               [&] { return stage_names[static_cast<std::size_t>(to_cpp<Stage>(stage, "stage"))].data(); });
}

LedgeWorldDef ledge_default_world_def(float units_per_meter) {
  return to_c<LedgeWorldDef>(WorldDef{.units_per_meter = units_per_meter});
}

LedgeWorld* ledge_world_create(const LedgeWorldDef* def) {
  const Host early(def);
  return guard(&early, "World::World", [&] {
    auto world = std::make_unique<LedgeWorld>(def);
    world->own = std::make_unique<World>(world->host.adopt(def));
    world->object = world->own.get();
    return world.release();
  });
}

void ledge_world_destroy(LedgeWorld* world) {
  guard(world, "World::destroy", [&] {
    if (world != nullptr && world->own == nullptr) refuse("world", " belongs to a scene");
    check_idle(world);
    delete world;
  });
}

LedgeWorldDef ledge_world_def(const LedgeWorld* world) {
  return guard(world, "World::def", [&] {
    auto def = to_c<LedgeWorldDef>(object(world, "world").def());
    world->host.describe(def);
    return def;
  });
}

void* ledge_world_allocate(const LedgeWorld* world, size_t size, size_t alignment) {
  return guard(world, "World::allocate", [&] {
    check_alignment(alignment);
    if (size > PTRDIFF_MAX) throw std::bad_alloc();  // Rounding it up to the alignment could overflow.
    return object(world, "world").allocator().allocate(size, alignment);
  });
}

void ledge_world_deallocate(const LedgeWorld* world, void* memory, size_t size, size_t alignment) {
  guard(world, "World::deallocate", [&] {
    check_alignment(alignment);
    if (memory != nullptr) object(world, "world").allocator().deallocate(memory, size, alignment);
  });
}

LedgeFixedStep* ledge_fixed_step_create(LedgeWorld* world, float time_step, float longest_frame) {
  return guard(world, "FixedStep::FixedStep", [&] {
    const FixedStep steps(object(world, "world"), time_step, longest_frame);
    return new LedgeFixedStep{world, time_step, longest_frame, world->loads, steps};
  });
}

void ledge_fixed_step_destroy(LedgeFixedStep* fixed_step) { delete fixed_step; }

int32_t ledge_fixed_step_advance_with(LedgeFixedStep* fixed_step, float seconds, void (*step)(void*, float),
                                      void* context) {
  return guard(fixed_step, "FixedStep::advance", [&] {
    auto& call = need(step, "step");
    return object(fixed_step, "fixed_step").advance(seconds, [&](float dt) { call(context, dt); });
  });
}

LedgeScene* ledge_scene_create(const LedgeWorldDef* host) {
  const Host early(host);
  return guard(&early, "Scene::Scene", [&] {
    std::unique_ptr<LedgeScene> scene(new LedgeScene{LedgeWorld(host), {}});
    scene->world.object = &scene->scene.emplace(scene->world.host.adopt(host)).world();
    return scene.release();
  });
}

void ledge_scene_destroy(LedgeScene* scene) {
  guard(scene, "Scene::destroy", [&] {
    check_idle(world_of(scene));
    delete scene;
  });
}

LedgeWorld* ledge_scene_world(LedgeScene* scene) {
  return guard(scene, "Scene::world", [&] { return &need(scene, "scene").world; });
}
