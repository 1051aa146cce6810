// Handles to what a world holds.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace ledge {

/// Names one object of one world. It goes stale when the object is destroyed, and survives save and restore.
/// A default id names nothing.
template <class Tag>
struct Id {
  std::uint32_t index = 0;       ///< Small, reused, and the same on every run: good for indexing your own arrays.
  std::uint32_t generation = 0;  ///< Tells the successive users of an index, and different worlds, apart.

  /// False for the default id, which is also what a failed `create_` call returns.
  explicit operator bool() const { return index != 0; }
  friend auto operator<=>(const Id&, const Id&) = default;
};

using BodyId = Id<struct BodyTag>;        ///< Names a body.
using ShapeId = Id<struct ShapeTag>;      ///< Names a shape.
using JointId = Id<struct JointTag>;      ///< Names a joint.
using HookId = Id<struct HookTag>;        ///< Names a lambda that was added as a hook. Saves do not hold these.
using TileMapId = Id<struct TileMapTag>;  ///< Names a tile map.

/// Names a cell of a tile map. Row 0 is the top one. A default cell names none.
struct Cell {
  int column = -1;
  int row = -1;

  /// False for the default cell.
  explicit operator bool() const { return column >= 0; }
  friend bool operator==(const Cell&, const Cell&) = default;
};

}  // namespace ledge

/// Lets ids be keys of unordered containers.
template <class Tag>
struct std::hash<ledge::Id<Tag>> {
  std::size_t operator()(ledge::Id<Tag> id) const noexcept { return id.index; }
};
