// Shapes: what a body collides with, and what it is made of.
#pragma once

#include <ledge/geometry.hpp>
#include <ledge/id.hpp>

#include <cstdint>
#include <vector>

namespace ledge {

class Module;
struct WorldState;

/// Every category.
inline constexpr std::uint64_t all_categories = ~std::uint64_t{0};

/// Who collides with whom. Two shapes collide when each one's mask has a bit of the other's category.
struct Filter {
  std::uint64_t category = 1;
  std::uint64_t mask = all_categories;
  std::int32_t group = 0;  ///< Overrides the masks: equal negative groups never collide, equal positive ones always.

  /// Whether the two filters let their shapes collide.
  bool accepts(const Filter& other) const {
    if (group != 0 && group == other.group) return group > 0;
    return (mask & other.category) != 0 && (other.mask & category) != 0;
  }
  friend bool operator==(const Filter&, const Filter&) = default;
};

/// How a surface behaves in a contact.
struct Material {
  float friction = 0.6f;         ///< A pair uses the geometric mean.
  float restitution = 0;         ///< 0 to 1. A pair uses the larger.
  float surface_speed = 0;       ///< Length per second. Positive carries what lies on top towards +x.
  float rolling_resistance = 0;  ///< The resisting torque, over normal force times radius. A pair uses the larger.

  friend bool operator==(const Material&, const Material&) = default;
};

/// Which events a shape's contacts raise. A contact raises an event when either of its shapes asks for it.
struct Reports {
  bool touch = true;     ///< `Events::contact_begin` and `contact_end`.
  bool hit = false;      ///< `Events::contact_hit`.
  bool impulse = false;  ///< `Events::contact_impulse`.
};

/// Everything about a new shape but its geometry.
struct ShapeDef {
  float density = 1;             ///< Mass per area.
  float friction = 0.6f;         ///< See `Material`.
  float restitution = 0;         ///< See `Material`.
  float surface_speed = 0;       ///< See `Material`.
  float rolling_resistance = 0;  ///< See `Material`.
  Filter filter{};
  bool sensor = false;     ///< Reports overlaps with solid shapes instead of colliding. It adds no mass.
  bool pre_solve = false;  ///< Sends its contacts and hits to the `on_pre_solve` and `on_accept_hit` lambdas.
  Reports reports{};
  std::uint64_t user_data = 0;  ///< Yours. It is saved with the world, so prefer an index to a pointer.
  bool sees_sensors = false;    ///< As a sensor, it reports other sensors too, as a hit box should.
};

/// Reads one shape. A view is two words, owns nothing, and checks its id on every call.
class ConstShape {
 public:
  ConstShape(const WorldState& world, ShapeId id) : world_(&world), id_(id) {}

  /// The id that this view was made from.
  ShapeId id() const { return id_; }
  /// The body that it is on.
  BodyId body() const;
  /// For a shape of an image body, the shape that it copies. For any other, itself.
  ShapeId source() const;
  /// The kind of geometry that it was made from.
  ShapeKind kind() const;
  /// Its geometry, in its body's frame. A box is right to within rounding, and an outline or chain lacks any points
  /// that made no difference. For a kind of tile it is the cells that hold that kind; `TileMap` tells the rest.
  Geometry geometry() const;
  /// All its other settings, as they are now.
  ShapeDef def() const;
  /// Whether its contacts and hits go to `module`.
  bool is_hooked(const Module& module) const;
  /// Mass per area.
  float density() const;
  /// Its friction, restitution, surface speed and rolling resistance.
  Material material() const;
  /// Who it collides with.
  Filter filter() const;
  /// Whether it only reports overlaps.
  bool is_sensor() const;
  /// Whether, as a sensor, it reports other sensors too.
  bool sees_sensors() const;
  /// Which events its contacts raise.
  Reports reports() const;
  /// The value given to it.
  std::uint64_t user_data() const;
  /// The tightest box around it, in the world.
  Aabb bounds() const;
  /// Replaces `out` with its convex pieces, in the world. A simple shape has one.
  void pieces(std::vector<Convex>& out) const;
  /// Replaces `out` with its convex pieces, in its body's frame.
  void local_pieces(std::vector<Convex>& out) const;
  /// Replaces `out` with the shapes that this sensor overlapped at the end of the last step.
  void overlaps(std::vector<ShapeId>& out) const;
  /// The tile map that it is a kind of, or null.
  TileMapId tile_map() const;
  /// Its number among that map's kinds, or 0.
  int tile_kind() const;
  /// Whether a cell of its tile map holds this kind.
  bool tile(int column, int row) const;

 protected:
  const WorldState* world_;
  ShapeId id_;
};

/// Reads and changes one shape. Every change holds from the next step, and wakes what it affects.
class Shape : public ConstShape {
 public:
  Shape(WorldState& world, ShapeId id) : ConstShape(world, id) {}

  /// Gives it other geometry, and recomputes the body's mass. It keeps its id, its settings and the touches that go on.
  /// Not for tiles: see `TileMap`.
  void set_geometry(const Geometry& geometry) const;
  /// Sets its mass per area, and recomputes the body's mass.
  void set_density(float density) const;
  /// Sets its friction, restitution, surface speed and rolling resistance.
  void set_material(const Material& material) const;
  /// Sets who it collides with. Contacts that the new filter allows carry on.
  void set_filter(const Filter& filter) const;
  /// Makes it a sensor, or solid.
  void set_sensor(bool sensor) const;
  /// Sets whether, as a sensor, it reports other sensors too.
  void set_sees_sensors(bool sees) const;
  /// Sets which events its contacts raise. A touch that was reported as begun is always reported as ended.
  void set_reports(Reports reports) const;
  /// Stores a value of yours.
  void set_user_data(std::uint64_t user_data) const;
  /// Sends its contacts and hits to the `on_pre_solve` and `on_accept_hit` lambdas, or stops doing so.
  void set_pre_solve(bool enabled) const;
  /// Sends its contacts and hits to `module`, or stops doing so. Other modules are not affected. It wakes nothing.
  void set_hooked(const Module& module, bool hooked) const;
  /// Puts this kind in a cell of its tile map, or takes it out.
  void set_tile(int column, int row, bool solid) const;
};

}  // namespace ledge
