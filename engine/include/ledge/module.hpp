// Extensions that take part in every step.
#pragma once

#include <ledge/contact.hpp>
#include <ledge/draw.hpp>
#include <ledge/snapshot.hpp>
#include <ledge/type_key.hpp>

#include <cstdint>
#include <string_view>

namespace ledge {

class World;

/// An object with any of the step's hooks, and its own part of a snapshot. `World::add` makes one and owns it.
///
/// Every hook is called on the thread that called the world, one at a time. Modules of equal `priority` are called in
/// the order of adding. The lambdas' `before_step` comes before the modules', and their other hooks after.
class Module {
 public:
  Module() = default;
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  virtual ~Module() = default;

  /// Names its part of a snapshot. Each module of a world needs a different name.
  virtual std::string_view name() const = 0;

  /// A module with a higher priority runs nearer to the solver: later in `before_step`, and earlier in the other hooks.
  virtual int priority() const { return 0; }

  /// Before anything moves. It may change anything.
  virtual void before_step(float /*dt*/) {}
  /// For each awake contact of a shape that this module hooked. It may read the world, and change only the contact.
  virtual void pre_solve(Contact& /*contact*/) {}
  /// For each hit where either shape is hooked by this module; false lets the mover pass. It may change nothing,
  /// and is called from every thread that runs queries.
  virtual bool accept_hit(const PendingHit& /*hit*/) const { return true; }
  /// For each awake overlap with a sensor where this module hooked a shape that is on a dynamic body; false makes it
  /// none. It may change nothing.
  virtual bool accept_overlap(const PendingOverlap& /*overlap*/) const { return true; }
  /// After everything has moved, when `World::events` are those of this step. It may change anything.
  virtual void after_step(float /*dt*/) {}

  /// Just before a body is destroyed. It may read the world, and not change it.
  virtual void body_destroyed(BodyId /*body*/) {}
  /// After `World::shift_origin`: subtract `origin` from every world position that is kept.
  virtual void origin_shifted(Vec2 /*origin*/) {}
  /// Adds to `World::draw`.
  virtual void draw(DebugDraw& /*draw*/) const {}

  /// The version of what `save` writes, which `restore` gets as `Reader::version`. Raise it when old saves need
  /// converting; a new column or table needs none. A save with a higher one is refused.
  virtual std::uint32_t save_version() const { return 1; }
  /// Writes all the state that later steps depend on.
  virtual void save(Writer& /*out*/) const {}
  /// Replaces its state with what `save` wrote, without using the world. The bytes may come from a damaged file:
  /// return false, and the world restores every module as it was. If a save has no part for this module, it gets
  /// what it saved when it was added.
  [[nodiscard]] virtual bool restore(Reader& /*in*/) { return true; }
};

}  // namespace ledge
