// Drawing a world with any renderer.
#pragma once

#include <ledge/geometry.hpp>
#include <ledge/id.hpp>

#include <cstdint>
#include <optional>

namespace ledge {

/// What is being drawn, so that the renderer can pick a colour.
enum class DrawRole : std::uint8_t {
  static_body,
  kinematic_body,
  awake_body,
  sleeping_body,
  sensor,
  joint,
  contact,
  bounds,
  module,
};

/// What `World::draw` includes.
struct DrawOptions {
  std::optional<Aabb> view{};  ///< Leaves out the shapes and contacts outside it.
  bool shapes = true;
  bool joints = true;
  bool contacts = false;
  bool bounds = false;  ///< The broadphase's box around each piece.
  bool modules = true;
};

/// Receives a picture of the world, in world coordinates. It must not change the world.
class DebugDraw {
 public:
  virtual ~DebugDraw() = default;

  /// One filled convex piece of `shape`.
  virtual void piece(const Convex& piece, DrawRole role, ShapeId shape) = 0;
  /// A thin line.
  virtual void line(Vec2 from, Vec2 to, DrawRole role) = 0;
  /// A dot.
  virtual void point(Vec2 at, DrawRole role) = 0;
};

}  // namespace ledge
