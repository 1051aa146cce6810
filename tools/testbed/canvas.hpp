// Drawing in world coordinates, behind ImGui's windows.
#pragma once

#include <imgui.h>

#include <ledge/geometry.hpp>
#include <ledge/mechanics/portal.hpp>
#include <span>
#include <string_view>
#include <vector>

#include "common/look.hpp"
#include "testbed/camera.hpp"

namespace ledge::testbed {

/// A colour for ImGui, with an opacity from 0 to 1.
ImU32 ink(tools::Color color, float opacity = 1);

class Canvas {
 public:
  explicit Canvas(const Camera& camera) : camera_(camera), list_(*ImGui::GetBackgroundDrawList()) {}

  const Camera& camera() const { return camera_; }

  /// Until the next call, `fill` draws only what is in front of these mouths.
  void clip_to(std::span<const Mouth> mouths) { clips_ = mouths; }
  /// `smooth` blurs its edge by a pixel, which would show the joins between neighbouring pieces.
  void fill(const Convex& piece, ImU32 color, bool smooth = true);
  /// `width` is in pixels.
  void line(Vec2 from, Vec2 to, ImU32 color, float width = 1.5f);
  /// `radius` is in pixels.
  void dot(Vec2 at, ImU32 color, float radius = 3);
  /// A band that fades out from a line towards `reach`.
  void glow(Vec2 from, Vec2 to, Vec2 reach, tools::Color color);
  /// Centred on a point.
  void text(Vec2 at, std::string_view text, ImU32 color);
  /// Fills the window. With `scenery` it adds stars and distant hills.
  void sky(bool scenery);

 private:
  ImVec2 pixel(Vec2 point) const;
  void trace(const Convex& piece);
  void clip(const Mouth& mouth);

  const Camera& camera_;
  ImDrawList& list_;
  std::span<const Mouth> clips_;
  std::vector<Vec2> outline_;
  std::vector<Vec2> clipped_;
  std::vector<ImVec2> pixels_;
};

}  // namespace ledge::testbed
