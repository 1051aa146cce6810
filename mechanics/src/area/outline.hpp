// Cutting a piece down to the part that is in an area, and measuring that part. It needs no world.
#pragma once

#include <ledge/geometry.hpp>

#include <array>
#include <cstddef>
#include <memory_resource>
#include <span>
#include <vector>

namespace ledge::area {

/// The integrals of 1, of position and of squared distance from the origin, over a region.
struct Moments {
  float area = 0;
  Vec2 first{0, 0};
  float polar = 0;
};

/// The points whose `dot` with `normal` is at most `level`. The normal may have any length.
struct HalfPlane {
  Vec2 normal;
  float level;
};

/// A convex polygon, wound from +x towards +y.
class Outline {
 public:
  /// A piece has at most 24 corners once its arcs are drawn, and a cut adds at most one.
  static constexpr std::size_t capacity = 48;

  /// A rounded piece becomes a polygon of nearly the same area. That of a circle is symmetric about `axis`, which has
  /// unit length, so that a level surface gives it no torque.
  Outline(const Convex& piece, Vec2 axis);

  std::span<const Vec2> corners() const { return {points_.data(), count_}; }
  bool empty() const { return count_ < 3; }
  Moments moments() const;

  /// Keeps what is in the half-plane. What is cut off goes to `offcuts`, if that is given.
  void clip(const HalfPlane& side, std::pmr::vector<Outline>* offcuts = nullptr);
  /// Likewise for a piece, whose arcs are taken as their tangents near this outline.
  void clip(const Convex& piece, std::pmr::vector<Outline>* offcuts = nullptr);

 private:
  void add(Vec2 point) {
    if (count_ < capacity) points_[count_++] = point;
  }
  void cut(const HalfPlane& side);
  void clip_to_arcs(const Convex& piece, std::pmr::vector<Outline>* offcuts);

  std::size_t count_ = 0;
  std::array<Vec2, capacity> points_;
};

}  // namespace ledge::area
