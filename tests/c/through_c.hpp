// The C++ API, implemented again on top of the C API. A C++ test that is linked with this instead of the engine makes
// every call through the shared library. Most of it is generated.
#pragma once

#include <cstdlib>
#include <functional>
#include <list>
#include <memory>

#include "generated/mirrors.hpp"

namespace ledge {

struct WorldState {
  struct Added {
    std::unique_ptr<Module> module;
    const detail::TypeKey* key;
  };

  // A copy of a hook, as a callback's context.
  template <class Hook>
  void* keep(const Hook& hook) {
    return hooks.emplace_back(std::make_shared<Hook>(hook)).get();
  }

  LedgeWorld* handle = nullptr;
  ErrorHandler on_error;
  std::list<std::shared_ptr<void>> hooks;
  std::vector<Added> modules;
  bool is_adding_mechanic = false;
};

namespace c {

// Turns one call's arguments into C.
struct Passed {
  template <class C, class Cpp>
  C value(const Cpp& from) {
    return to_c<C>(from, &store);
  }
  template <class C, class Cpp>
  const C* pointer(const Cpp& from) {
    return &(store.take<C>(1)[0] = value<C>(from));
  }
  template <class C, class List>
  const C* items(const List& from) {
    const std::span<C> made = store.take<C>(from.size());
    std::ranges::transform(from, made.begin(), [this](const auto& item) { return value<C>(item); });
    return made.data();
  }

  LedgeBuffer store;
};

// A buffer of the library's.
struct Results {
  ~Results() { ledge_buffer_destroy(buffer); }
  LedgeBuffer* buffer = ledge_buffer_create();
};

template <class Cpp, class C>
Cpp received(const C& value) {
  thread_local LedgeBuffer store;
  store.clear();
  return to_cpp<Cpp>(value, "the result", &store);
}

template <class Hook>
auto trampoline(const Hook& /*hook*/) {
  if constexpr (std::invocable<Hook, float>) {
    return +[](void* hook, float dt) { (*static_cast<Hook*>(hook))(dt); };
  } else if constexpr (std::invocable<Hook, Contact&>) {
    return +[](void* hook, LedgeContact* handle) {
      Contact contact(*reinterpret_cast<ContactEdit*>(handle));
      (*static_cast<Hook*>(hook))(contact);
    };
  } else {
    return +[](void* hook, const LedgePendingHit* hit) {
      return (*static_cast<Hook*>(hook))(received<PendingHit>(*hit));
    };
  }
}

Status status_of(bool succeeded);
const LedgeModule* module_handle(const Module& module);
// The handle of a world. The next module that it is given stands for a mechanic that the library holds.
LedgeWorld* adding_mechanic(World& world);

}  // namespace c
}  // namespace ledge
