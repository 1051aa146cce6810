// Shapes that are solid from one side, and absent from every other.
#pragma once

#include <ledge/world.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

namespace ledge {

/// Which side of a shape is solid.
struct OneWayDef {
  /// Out of the solid side, in the body's frame; of any length. By default +y; -y in a world with y down.
  std::optional<Vec2> direction{};
  bool fixed_in_world = false;  ///< `direction` is in the world's frame, and does not turn with the body.
  float tolerance = 0;          ///< A jump that falls short by no more than this length is lifted on.
};

/// Makes shapes one-way. A body that comes from the solid side is held; any other is untouched until it is clear.
/// Casts and `World::manifolds` with `QueryFilter::as` see the same rule.
class LEDGE_VISIBLE OneWays final : public Module {
 public:
  /// Use `world.add<OneWays>()`.
  explicit OneWays(World& world);
  ~OneWays() override;

  /// Makes a shape of any kind one-way, or replaces its definition. False after an error.
  bool add(ShapeId shape, const OneWayDef& def = {});
  /// Makes it solid from every side again. Destroying the shape is enough, too.
  void remove(ShapeId shape);
  /// Whether the shape is one-way. This is never an error.
  bool contains(ShapeId shape) const;
  /// Its settings, with `direction` filled in and of unit length.
  OneWayDef def(ShapeId shape) const;
  /// The unit vector out of a one-way shape's solid side, in the world.
  Vec2 direction(ShapeId shape) const;

  /// Takes a dynamic body through the one-way shapes that it stands on, and no lower ones. False if there are none.
  bool drop(BodyId body);

  std::string_view name() const override { return "one_ways"; }
  void before_step(float dt) override;
  void pre_solve(Contact& contact) override;
  bool accept_hit(const PendingHit& hit) const override;
  void body_destroyed(BodyId body) override;
  void draw(DebugDraw& draw) const override;
  std::uint32_t save_version() const override { return 2; }
  void save(Writer& out) const override;
  bool restore(Reader& in) override;

 private:
  struct State;
  World* world_;
  std::unique_ptr<State> state_;
};

}  // namespace ledge
