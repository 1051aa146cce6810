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

// The lambdas of one hook. A list, and removed only by `purge`, so that one can add or remove any while it runs.
template <class Signature>
class LambdaList {
 public:
  void add(u32 index, std::function<Signature> call) { entries_.push_back({index, std::move(call)}); }

  bool remove(u32 index) {
    const auto found = std::ranges::find(entries_, index, &Entry::index);
    if (found != entries_.end()) found->index = 0;
    return found != entries_.end();
  }
  void purge() {
    entries_.remove_if([](const Entry& entry) { return entry.index == 0; });
  }

  // Stops at the first for which `visit` is false.
  template <class Visit>
  bool all(const Visit& visit) const {
    for (const Entry& entry : entries_) {
      if (entry.index != 0 && !visit(entry.call)) return false;
    }
    return true;
  }
  template <class Argument>
  void call(Argument& argument) const {
    all([&](const std::function<Signature>& hook) {
      hook(argument);
      return true;
    });
  }

 private:
  struct Entry {
    u32 index;  // Of its id. Zero once removed.
    std::function<Signature> call;
  };
  std::list<Entry> entries_;
};

// The user's lambdas, as one more module.
struct Lambdas final : Module {
  LambdaList<void(float)> before, after;
  LambdaList<void(Contact&)> solve;
  LambdaList<bool(const PendingHit&)> accept;
  u32 added = 0;       // Ever, so that no id comes twice.
  u32 generation = 0;  // Of every id, to tell another world's.

  bool remove(u32 index) {
    return before.remove(index) || after.remove(index) || solve.remove(index) || accept.remove(index);
  }
  void purge() {
    before.purge();
    after.purge();
    solve.purge();
    accept.purge();
  }

  std::string_view name() const override { return "lambdas"; }
  void before_step(float dt) override { before.call(dt); }
  void pre_solve(Contact& contact) override { solve.call(contact); }
  bool accept_hit(const PendingHit& hit) const override {
    return accept.all([&](const auto& hook) { return hook(hit); });
  }
  void after_step(float dt) override {
    after.call(dt);
    purge();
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
    explicit ReadLock(const Hooks& hooks) : hooks_(hooks) { ++hooks_.holds; }
    ReadLock(const ReadLock&) = delete;
    ReadLock& operator=(const ReadLock&) = delete;
    ~ReadLock() { --hooks_.holds; }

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
  mutable std::atomic<u32> holds = 0;              // By locks. Atomic, since queries may be on many threads.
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
