// Areas: water, wind and local gravity.
#pragma once

#include <ledge/world.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace ledge {

/// Gravity towards a point.
struct Attractor {
  float strength = 0;  ///< Per second squared, at `radius`. It must be given. Negative repels.
  /// Beyond it the pull falls as the square of the distance, and within it in proportion, as inside a planet.
  /// With zero, the pull is the same at every distance.
  float radius = 0;
  std::optional<Vec2> center{};  ///< In the body's frame. By default, the middle of the sensor.
};

/// What a sensor does to the dynamic bodies in it. Vectors are in its body's frame, and move with that body.
///
/// It has *gravity* if `gravity` or `attractor` is given, and is a *fluid* if `density`, `flow` or a drag is.
struct AreaDef {
  /// The `drag` of a fluid that gives none. A floating crate settles in a few seconds.
  static constexpr float default_drag = 2;

  float density = 0;  ///< Mass per area, as for shapes. A body of less density floats.
  Vec2 flow{0, 0};    ///< The velocity of the wind or current.
  /// How fast a body that is wholly inside takes on the fluid's motion, per second. For a body that is lighter than
  /// the fluid it is greater, in proportion.
  std::optional<float> drag{};
  float angular_drag = 0;                ///< Further drag on spin alone, per second.
  std::optional<Vec2> gravity{};         ///< Replaces the world's, per second squared.
  std::optional<Attractor> attractor{};  ///< Replaces the world's gravity too, and adds to `gravity`.
  std::int32_t priority = 0;             ///< Where areas overlap, the higher one prevails.
};

/// How a body lies in fluids that have density.
struct Immersion {
  ShapeId area{};       ///< The one that holds most of it. Null if it is dry.
  float share = 0;      ///< How much of the body is under, from 0 to 1.
  float density = 0;    ///< Of `area`.
  Vec2 flow{0, 0};      ///< The velocity of `area`'s fluid at the body, in the world.
  Vec2 buoyancy{0, 0};  ///< The acceleration that buoyancy gives the body.
};

/// The areas of a world: `world.add<Areas>()`. It sets the `Field` of each body that is in one.
class LEDGE_VISIBLE Areas final : public Module {
 public:
  explicit Areas(World& world);
  ~Areas() override;

  /// Makes a sensor of any kind an area, or replaces its definition. The sensor's filter says whom it affects.
  /// False after an error.
  bool add(ShapeId sensor, const AreaDef& def);
  /// Makes it a plain sensor again. Destroying the shape is enough, too.
  void remove(ShapeId sensor);
  /// Whether the shape is an area. This is never an error.
  bool contains(ShapeId sensor) const;
  /// Replaces `out` with every area, by index.
  void areas(std::vector<ShapeId>& out) const;
  /// Its settings, with the defaults filled in.
  AreaDef def(ShapeId sensor) const;

  /// How a body lies in water, as of the step in progress or else the last one. `Body::gravity` gives its gravity.
  Immersion immersion(BodyId body) const;
  /// The gravity at a point, whatever the areas' filters.
  Vec2 gravity_at(Vec2 point) const;

  std::string_view name() const override { return "areas"; }
  /// Furthest from the solver, so that other modules see this step's gravity and water.
  int priority() const override { return -200; }
  void before_step(float dt) override;
  void body_destroyed(BodyId body) override;
  void draw(DebugDraw& draw) const override;
  void save(Writer& out) const override;
  [[nodiscard]] bool restore(Reader& in) override;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ledge
