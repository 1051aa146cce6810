// The modules and lambdas that take part in a step.
#pragma once

#include <ledge/error.hpp>
#include <ledge/module.hpp>

#include <algorithm>
#include <atomic>
#include <functional>
#include <list>
#include <memory>
#include <vector>

#include "base/types.hpp"

namespace ledge {

// The user's lambdas, as one more module. Lists, so that a lambda can add another while it runs.
struct Lambdas final : Module {
  std::list<std::function<void(float)>> before, after;
  std::list<std::function<void(Contact&)>> solve;
  std::list<std::function<bool(const PendingHit&)>> accept;

  std::string_view name() const override { return "lambdas"; }
  void before_step(float dt) override {
    for (const auto& hook : before) hook(dt);
  }
  void pre_solve(Contact& contact) override {
    for (const auto& hook : solve) hook(contact);
  }
  bool accept_hit(const PendingHit& hit) const override {
    for (const auto& hook : accept) {
      if (!hook(hit)) return false;
    }
    return true;
  }
  void after_step(float dt) override {
    for (const auto& hook : after) hook(dt);
  }
};

struct Hooks {
  struct Added {
    std::unique_ptr<Module> module;
    const detail::TypeKey* key;                            // Null for one that is known only by its name.
    std::vector<std::byte> fresh_plain{}, fresh_tables{};  // What it saved when it was added.
  };

  // Marks the world as unchangeable while it lives. Const calls take it, on any number of threads.
  class ReadLock {
   public:
    explicit ReadLock(const Hooks& hooks) : hooks_(hooks) { ++hooks_.locks; }
    ReadLock(const ReadLock&) = delete;
    ReadLock& operator=(const ReadLock&) = delete;
    ~ReadLock() { --hooks_.locks; }

   protected:
    const Hooks& hooks_;
  };

  // Also marks it as in the middle of a change, and so not fit to be saved.
  class Lock : ReadLock {
   public:
    explicit Lock(const Hooks& hooks) : ReadLock(hooks) { ++hooks_.changes; }
    ~Lock() { --hooks_.changes; }
  };

  // A module, and its bit in `ShapeInfo::hooks`.
  struct Entry {
    Module* module;
    u32 bit;
  };

  ErrorHandler on_error;
  Lambdas lambdas;
  std::vector<Added> modules;  // In the order of adding.
  std::vector<std::unique_ptr<Module>> refused;
  std::vector<Entry> order{{&lambdas, 0}};         // From the solver outwards, so the lambdas come last.
  std::array<Module*, limits::modules> inwards{};  // The order of `before_step`, up to the first null.
  mutable std::atomic<u32> locks = 0;              // Atomic because queries on many threads may call `accept_hit`.
  mutable u32 changes = 0;

  bool accepts(u32 bits, const PendingHit& hit) const {
    const ReadLock lock(*this);
    return std::ranges::all_of(
        order, [&](Entry entry) { return (bits >> entry.bit & 1) == 0 || entry.module->accept_hit(hit); });
  }
  bool accepts(u32 bits, const PendingOverlap& overlap) const {
    const Lock lock(*this);
    return std::ranges::all_of(
        order, [&](Entry entry) { return (bits >> entry.bit & 1) == 0 || entry.module->accept_overlap(overlap); });
  }
};

}  // namespace ledge
