// An area as it is kept, and as it stands near one body.
#pragma once

#include <ledge/mechanics/area.hpp>

#include "common/table.hpp"

#include <span>

namespace ledge::area {

/// An `AreaDef` with its defaults filled in.
struct Area {
  ShapeId id{};
  BodyId body{};
  Vec2 flow{0, 0};
  Vec2 gravity{0, 0};
  Vec2 center{0, 0};
  float strength = 0;  ///< Zero without an attractor.
  float radius = 0;
  float density = 0;
  float drag = 0;
  float angular_drag = 0;
  std::int32_t priority = 0;
  bool is_fluid = false;
  bool has_gravity = false;  ///< Whether `gravity` was given.

  friend bool operator==(const Area&, const Area&) = default;
  friend void list_columns(Columns& column, Area& area) {
    column("shape", area.id);
    column("body", area.body);
    column("flow", area.flow);
    column("gravity", area.gravity);
    column("center", area.center);
    column("strength", area.strength);
    column("radius", area.radius);
    column("density", area.density);
    column("drag", area.drag);
    column("angular_drag", area.angular_drag);
    column("priority", area.priority);
    column("is_fluid", area.is_fluid);
    column("has_gravity", area.has_gravity);
  }
};

/// One piece of an area, with what it takes from its sensor and its body at this moment.
struct Zone {
  Vec2 velocity_at(Vec2 point) const { return velocity + spin * perp(point - transform.position); }

  const Area* area;
  Convex piece;  ///< In the world.
  Aabb bounds;
  Filter filter;
  Transform transform;
  Vec2 velocity;  ///< Of its body's origin.
  float spin;
};

/// Some zones, the prevailing one first.
using Zones = std::span<const Zone* const>;

/// Finds the zones near a place. It must be cleared after the world or the areas change.
class ZoneFinder {
 public:
  /// Those near a box, less those of `ignored`. They last until the next call.
  Zones near(const World& world, const IdTable<Area>& areas, const Aabb& box, BodyId ignored);
  void clear() {
    region_.reset();
    is_sparse_ = true;
  }

 private:
  void search(const World& world, const IdTable<Area>& areas, const Aabb& box);

  // Bodies that follow each other are often in the same few zones, so a search covers more than was asked for.
  std::optional<Aabb> region_;
  bool is_sparse_ = true;  // No wide search has found many pieces yet.
  std::vector<Zone> in_region_;
  std::vector<const Zone*> near_;
  std::vector<ShapePiece> pieces_;
};

/// Combines the gravity of the zones that hold a point.
class GravitySum {
 public:
  /// Takes them in the order of `ZoneFinder`. An attractor's pull is that at `point` after `seconds` at `velocity`.
  void add(const Zone& zone, Vec2 point, Vec2 velocity, float seconds);
  /// Empty if no zone had any.
  std::optional<Vec2> total() const;

 private:
  const Area* latest_ = nullptr;
  Vec2 directions_{0, 0};
  float direction_count_ = 0;
  Vec2 pulls_{0, 0};
};

}  // namespace ledge::area
