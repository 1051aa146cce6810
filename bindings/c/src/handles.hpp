// The objects behind the C API's pointers, and the guard around every call.
#pragma once

#include <ledge/ledge.h>

#include <ledge/scene.hpp>

#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "convert.hpp"
#include "host.hpp"

namespace ledge::c {

// A mechanic's handle, which outlives the worlds that a scene replaces.
struct Attachment {
  virtual ~Attachment() = default;
  virtual void find_again() = 0;

  LedgeWorld* world = nullptr;
};

}  // namespace ledge::c

struct LedgeWorld {
  explicit LedgeWorld(const LedgeWorldDef* def) : host(def) {}

  ledge::World* object = nullptr;
  bool is_spoilt = false;   // A change was left half done for lack of memory.
  std::uint32_t loads = 0;  // How often its scene has replaced it.
  ledge::c::Host host;
  std::map<const void*, std::unique_ptr<ledge::c::Attachment>> mechanics;
  std::unique_ptr<ledge::World> own;  // Null in a scene. Last, because its modules may use the rest as they go.
};

struct LedgeScene {
  LedgeWorld world;
  std::optional<ledge::Scene> scene;
};

namespace ledge::c {

template <class M>
struct Mechanic : Attachment {
  using Object = M;
  void find_again() override { object = world->object->template find<M>(); }

  M* object = nullptr;
};

}  // namespace ledge::c

struct LedgeFixedStep {
  LedgeWorld* world;
  float time_step, longest_frame;
  mutable std::uint32_t loads;  // Of the world, when `object` was made.
  mutable ledge::FixedStep object;
};

struct LedgeSnapshot {
  ledge::Snapshot object;
};

namespace ledge::c {

[[noreturn, gnu::cold, gnu::noinline]] inline void refuse_spoilt() {
  throw Refusal{static_cast<ErrorKind>(LEDGE_ERROR_KIND_OUT_OF_MEMORY),
                "memory ran out during a change, so the world can only be destroyed"};
}

inline World& usable(const LedgeWorld& world) {
  if (world.is_spoilt) refuse_spoilt();
  return *world.object;
}

// The C++ object of a handle.
inline World& object(LedgeWorld* world, const char* name) { return usable(need(world, name)); }
inline const World& object(const LedgeWorld* world, const char* name) { return usable(need(world, name)); }
inline Scene& object(LedgeScene* scene, const char* name) {
  usable(need(scene, name).world);
  return *scene->scene;
}
inline const Scene& object(const LedgeScene* scene, const char* name) {
  usable(need(scene, name).world);
  return *scene->scene;
}
inline FixedStep& object(const LedgeFixedStep* steps, const char* name) {
  World& world = usable(*need(steps, name).world);
  if (steps->loads != steps->world->loads) {
    steps->object = FixedStep(world, steps->time_step, steps->longest_frame);
    steps->loads = steps->world->loads;
  }
  return steps->object;
}
template <class M>
M& object(const Mechanic<M>* mechanic, const char* name) {
  usable(*need(mechanic, name).world);
  return need(mechanic->object, name);
}
inline Snapshot& object(LedgeSnapshot* snapshot, const char* name) { return need(snapshot, name).object; }
inline const Snapshot& object(const LedgeSnapshot* snapshot, const char* name) { return need(snapshot, name).object; }

// These handles are the C++ objects themselves, lent to C.
#define LEDGE_LENT(Cpp)                                                                                           \
  inline Ledge##Cpp* lend(Cpp* lent) { return reinterpret_cast<Ledge##Cpp*>(lent); }                              \
  inline Ledge##Cpp* lend(Cpp& lent) { return lend(&lent); }                                                      \
  inline Cpp& object(Ledge##Cpp* handle, const char* name) { return need(reinterpret_cast<Cpp*>(handle), name); } \
  inline const Cpp& object(const Ledge##Cpp* handle, const char* name) {                                          \
    return need(reinterpret_cast<const Cpp*>(handle), name);                                                      \
  }
LEDGE_LENT(Contact)
LEDGE_LENT(Module)
LEDGE_LENT(Reader)
LEDGE_LENT(Writer)
#undef LEDGE_LENT

// The world of a handle, if it has one.
template <class Handle>
auto world_of(Handle handle) {
  if constexpr (std::convertible_to<Handle, const LedgeWorld*>) {
    return handle;
  } else if constexpr (std::convertible_to<Handle, const LedgeScene*>) {
    return handle != nullptr ? &handle->world : nullptr;
  } else if constexpr (requires { handle->world; }) {
    using Pointer = std::conditional_t<std::is_const_v<std::remove_pointer_t<Handle>>, const LedgeWorld*, LedgeWorld*>;
    return handle != nullptr ? Pointer{handle->world} : nullptr;
  } else {
    return nullptr;
  }
}

// Reports the exception that is being handled.
template <class Handle>
[[gnu::cold, gnu::noinline]] void fail(Handle handle, const char* call) noexcept {
  if constexpr (std::same_as<Handle, const Host*>) {
    report_exception(handle, call);
  } else {
    const auto found = world_of(handle);
    if constexpr (std::same_as<decltype(found), LedgeWorld* const>) {
      // A step that runs out clears the world itself, which a restore can mend.
      if (found != nullptr && is_out_of_memory() && std::string_view(call) != "World::step") found->is_spoilt = true;
    }
    const LedgeWorld* world = found;
    report_exception(world != nullptr ? &world->host : nullptr, call);
  }
}

// Runs a call, and turns any exception into an error and a result of zero. A handle that is not const is being changed.
template <class Handle, class Body>
[[gnu::always_inline]] inline auto guard(Handle handle, const char* call, const Body& body) noexcept
    -> decltype(body()) {
  try {
    return body();
  } catch (...) {
    fail(handle, call);
    return decltype(body())();
  }
}

// Calls C. No exception can pass through that, so one that spoilt the world meanwhile is thrown again, to end the step.
template <class Result, class... Parameters>
Result call_back(const LedgeWorld& world, Result (*callback)(Parameters...), auto... arguments) {
  if constexpr (std::is_void_v<Result>) {
    callback(arguments...);
    if (world.is_spoilt) throw std::bad_alloc();
  } else {
    return callback(arguments...);  // Those with a result may change nothing.
  }
}

// While it lives, a scene may replace its world. The handles then follow.
class SceneChange {
 public:
  explicit SceneChange(LedgeScene* scene) : scene_(need(scene, "scene")) {}
  SceneChange(const SceneChange&) = delete;
  SceneChange& operator=(const SceneChange&) = delete;
  ~SceneChange() {
    World* const now = &scene_.scene->world();
    if (std::exchange(scene_.world.object, now) == now) return;
    ++scene_.world.loads;
    for (const auto& [key, mechanic] : scene_.world.mechanics) mechanic->find_again();
  }

 private:
  LedgeScene& scene_;
};

template <class Handle>
Handle* find_mechanic(LedgeWorld* world) {
  return guard(world, "World::find", [&]() -> Handle* {
    if (object(world, "world").find<typename Handle::Object>() == nullptr) return nullptr;
    static char key = 0;  // Its address stands for Handle.
    auto handle = std::make_unique<Handle>();
    handle->world = world;
    Attachment& kept = *world->mechanics.try_emplace(&key, std::move(handle)).first->second;
    kept.find_again();
    return static_cast<Handle*>(&kept);
  });
}

template <class Handle>
Handle* add_mechanic(LedgeWorld* world) {
  return guard(world, "World::add", [&] {
    object(world, "world").add<typename Handle::Object>();
    return find_mechanic<Handle>(world);
  });
}

}  // namespace ledge::c
