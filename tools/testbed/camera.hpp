// What part of the world the window shows.
#pragma once

#include <algorithm>
#include <ledge/math.hpp>

namespace ledge::testbed {

struct Camera {
  Vec2 center{0, 0};
  float scale = 1;      ///< Pixels per unit of length.
  Vec2 window{1, 1};    ///< In pixels.
  bool y_down = false;  ///< Whether the world's +y points down the window.

  Vec2 axes() const { return {scale, y_down ? scale : -scale}; }
  Vec2 to_pixel(Vec2 point) const { return window / 2.f + (point - center) * axes(); }
  Vec2 to_world(Vec2 pixel) const { return center + (pixel - window / 2.f) / axes(); }
  Aabb view() const { return {center - window / (2 * scale), center + window / (2 * scale)}; }

  /// Fits a box into the window, apart from `margin` pixels on its left.
  void show(const Aabb& box, float margin) {
    const Vec2 fit = Vec2(std::max(window.x - margin, 1.f), window.y) / (box.upper - box.lower);
    scale = std::min(fit.x, fit.y);
    center = (box.lower + box.upper) / 2.f - Vec2(margin / (2 * scale), 0);
  }

  /// Zooms about a pixel, which keeps showing the same point.
  void zoom(float factor, Vec2 pixel) {
    const Vec2 point = to_world(pixel);
    scale = std::clamp(scale * factor, 1e-4f, 1e5f);
    center += point - to_world(pixel);
  }
};

}  // namespace ledge::testbed
