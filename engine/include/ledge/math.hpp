// Vectors, rotations and boxes. Everything here gives the same bits on every platform.
// Sums of products are always inlined, or the linker could give the engine a game's copy, built with other flags.
#pragma once

#include <ledge/config.hpp>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

#include <limits>

namespace ledge {

/// A point or a vector, in the world's length unit. It is `glm::vec2`, unless a game's macros align that.
using Vec2 = glm::vec<2, float, glm::packed_highp>;

/// Half a turn, in radians.
inline constexpr float pi = 3.14159265358979f;

/// Stands for "no limit" wherever a definition says that it may.
inline constexpr float unlimited = std::numeric_limits<float>::max();

/// The z of the 3D cross product: positive when `b` is a turn from +x towards +y away from `a`.
[[gnu::always_inline]] inline float cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }

/// `v` after a quarter turn from +x towards +y.
inline Vec2 perp(Vec2 v) { return {-v.y, v.x}; }

/// False for NaN and infinity.
bool is_finite(float value);
/// False when either coordinate is NaN or infinite.
bool is_finite(Vec2 v);

/// The same direction as `angle`, within [-pi, pi].
float wrap_angle(float angle);

/// The angle of `direction` from +x, within [-pi, pi]. Unlike `std::atan2`, the same on every platform.
float angle_of(Vec2 direction);

/// A turn, as its cosine and sine.
struct Rotation {
  float cos = 1;
  float sin = 0;

  /// The turn by `angle` radians. Unlike `std::cos` and `std::sin`, the same on every platform.
  static Rotation of(float angle);

  /// The turn that undoes this one.
  Rotation inverse() const { return {cos, -sin}; }
  /// `v`, turned.
  [[gnu::always_inline]] Vec2 operator*(Vec2 v) const { return {cos * v.x - sin * v.y, sin * v.x + cos * v.y}; }
  /// Both turns.
  [[gnu::always_inline]] Rotation operator*(Rotation r) const {
    return {cos * r.cos - sin * r.sin, sin * r.cos + cos * r.sin};
  }
};

/// A rigid map: turn about the origin, then move.
struct Transform {
  Vec2 position{0, 0};
  Rotation rotation{};

  /// The map that undoes this one.
  [[gnu::always_inline]] Transform inverse() const { return {-(rotation.inverse() * position), rotation.inverse()}; }
  /// `point`, mapped.
  [[gnu::always_inline]] Vec2 operator*(Vec2 point) const { return position + rotation * point; }
  /// The map that applies `first`, then this one.
  [[gnu::always_inline]] Transform operator*(const Transform& first) const {
    return {*this * first.position, rotation * first.rotation};
  }
};

/// A place and an angle in radians.
struct Pose {
  Vec2 position{0, 0};
  float angle = 0;

  /// The map from this pose's frame to the world.
  Transform transform() const { return {position, Rotation::of(angle)}; }
};

/// A box along the axes.
struct Aabb {
  Vec2 lower{0, 0};
  Vec2 upper{0, 0};

  /// This box with `margin` added on every side.
  Aabb grown(float margin) const { return {lower - margin, upper + margin}; }
  /// The smallest box around both.
  Aabb merged(const Aabb& box) const { return {glm::min(lower, box.lower), glm::max(upper, box.upper)}; }
  /// The space that this box covers while it moves by `move`.
  Aabb swept(Vec2 move) const { return merged({lower + move, upper + move}); }
  /// Whether the two share a point.
  bool overlaps(const Aabb& box) const {
    return lower.x <= box.upper.x && box.lower.x <= upper.x && lower.y <= box.upper.y && box.lower.y <= upper.y;
  }
};

}  // namespace ledge
