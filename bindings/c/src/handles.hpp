// The objects behind the C API's pointers, and the guard around every call.
#pragma once

#include <ledge/ledge.h>

#include <ledge/scene.hpp>

#include <map>
#include <memory>
#include <optional>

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

template <class T>
struct Owned {
  T object;
};

}  // namespace ledge::c

struct LedgeFixedStep : ledge::c::Owned<ledge::FixedStep> {};
struct LedgeSnapshot : ledge::c::Owned<ledge::Snapshot> {};

namespace ledge::c {

// The C++ object of a handle.
inline World& object(LedgeWorld* world, const char* name) { return *need(world, name).object; }
inline const World& object(const LedgeWorld* world, const char* name) { return *need(world, name).object; }
inline Scene& object(LedgeScene* scene, const char* name) { return *need(scene, name).scene; }
inline const Scene& object(const LedgeScene* scene, const char* name) { return *need(scene, name).scene; }
template <class M>
M& object(const Mechanic<M>* mechanic, const char* name) {
  return need(need(mechanic, name).object, name);
}
template <class T>
T& object(Owned<T>* owned, const char* name) {
  return need(owned, name).object;
}
template <class T>
const T& object(const Owned<T>* owned, const char* name) {
  return need(owned, name).object;
}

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

// Whose handler hears of a call on a handle.
template <class Handle>
const Host* host_of(Handle handle) {
  if constexpr (std::convertible_to<Handle, const LedgeWorld*>) {
    const LedgeWorld* world = handle;
    return world != nullptr ? &world->host : nullptr;
  } else if constexpr (std::convertible_to<Handle, const LedgeScene*>) {
    return handle != nullptr ? &handle->world.host : nullptr;
  } else if constexpr (std::convertible_to<Handle, const Attachment*>) {
    return handle != nullptr ? &handle->world->host : nullptr;
  } else if constexpr (std::convertible_to<Handle, const Host*>) {
    return handle;
  } else {
    return nullptr;
  }
}

// Runs a call, and turns any exception into an error and a result of zero.
template <class Handle, class Body>
[[gnu::always_inline]] inline auto guard(Handle handle, const char* call, const Body& body) noexcept
    -> decltype(body()) {
  try {
    return body();
  } catch (...) {
    report_exception(host_of(handle), call);
    return decltype(body())();
  }
}

// While it lives, a scene may replace its world. The handles then follow.
class SceneChange {
 public:
  explicit SceneChange(LedgeScene* scene) : scene_(need(scene, "scene")) {}
  SceneChange(const SceneChange&) = delete;
  SceneChange& operator=(const SceneChange&) = delete;
  ~SceneChange() {
    scene_.world.object = &scene_.scene->world();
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
