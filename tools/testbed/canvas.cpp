#include "testbed/canvas.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace ledge::testbed {

namespace colors = tools::colors;

ImU32 ink(tools::Color color, float opacity) {
  return IM_COL32(color >> 16U & 0xFFU, color >> 8U & 0xFFU, color & 0xFFU, static_cast<unsigned>(255 * opacity));
}

ImVec2 Canvas::pixel(Vec2 point) const {
  const Vec2 at = camera_.to_pixel(point);
  return {at.x, at.y};
}

// Makes `outline_` a polygon that looks like the piece at this zoom.
void Canvas::trace(const Convex& piece) {
  const std::span<const Vec2> corners = piece.corners();
  const float radius = std::max(piece.radius, piece.count <= 2 ? 1 / camera_.scale : 0);
  if (radius * camera_.scale < 0.5f) return outline_.assign(corners.begin(), corners.end());
  outline_.clear();
  const float longest_arc = std::clamp(1.5f / std::sqrt(radius * camera_.scale), 0.05f, 1.1f);
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec2 in = corners[i] - corners[(i + corners.size() - 1) % corners.size()];
    const Vec2 out = corners[(i + 1) % corners.size()] - corners[i];
    const float sweep = piece.count == 1 ? 2 * pi : std::abs(angle_of({glm::dot(in, out), cross(in, out)}));
    const int arcs = static_cast<int>(sweep / longest_arc) + 1;
    const Rotation turn = Rotation::of(sweep / static_cast<float>(arcs));
    Vec2 arm = radius * (piece.count == 1 ? Vec2(1, 0) : -perp(glm::normalize(in)));
    for (int k = piece.count == 1 ? 1 : 0; k <= arcs; ++k, arm = turn * arm) outline_.push_back(corners[i] + arm);
  }
}

void Canvas::clip(const Mouth& mouth) {
  const Vec2 normal = mouth.normal();
  clipped_.clear();
  for (std::size_t i = 0; i < outline_.size(); ++i) {
    const Vec2 a = outline_[i];
    const Vec2 b = outline_[(i + 1) % outline_.size()];
    const float height_a = glm::dot(a - mouth.position, normal);
    const float height_b = glm::dot(b - mouth.position, normal);
    if (height_a >= 0) clipped_.push_back(a);
    if (height_a * height_b < 0) clipped_.push_back(a + (b - a) * (height_a / (height_a - height_b)));
  }
  outline_.swap(clipped_);
}

void Canvas::fill(const Convex& piece, ImU32 color, bool smooth) {
  trace(piece);
  for (const Mouth& mouth : clips_) clip(mouth);
  pixels_.clear();
  for (const Vec2 point : outline_) pixels_.push_back(pixel(point));
  // ImGui wants them clockwise in the window.
  if (!camera_.y_down) std::ranges::reverse(pixels_);
  const ImDrawListFlags flags = list_.Flags;
  if (!smooth) list_.Flags &= ~ImDrawListFlags_AntiAliasedFill;
  list_.AddConvexPolyFilled(pixels_.data(), static_cast<int>(pixels_.size()), color);
  list_.Flags = flags;
}

void Canvas::line(Vec2 from, Vec2 to, ImU32 color, float width) { list_.AddLine(pixel(from), pixel(to), color, width); }

void Canvas::dot(Vec2 at, ImU32 color, float radius) { list_.AddCircleFilled(pixel(at), radius, color, 8); }

void Canvas::glow(Vec2 from, Vec2 to, Vec2 reach, tools::Color color) {
  const ImVec2 white = ImGui::GetFontTexUvWhitePixel();
  list_.PrimReserve(6, 6);
  for (const Vec2 point : {from, to, to + reach, from, to + reach, from + reach}) {
    list_.PrimVtx(pixel(point), white, ink(color, point == from || point == to ? 0.6f : 0));
  }
}

void Canvas::text(Vec2 at, std::string_view text, ImU32 color) {
  const char* end = text.data() + text.size();
  const ImVec2 size = ImGui::CalcTextSize(text.data(), end);
  const ImVec2 middle = pixel(at);
  list_.AddText({middle.x - size.x / 2, middle.y - size.y / 2}, color, text.data(), end);
}

void Canvas::sky(bool scenery) {
  const Vec2 size = camera_.window;
  list_.AddRectFilledMultiColor({0, 0}, {size.x, size.y}, ink(colors::sky_top), ink(colors::sky_top),
                                ink(colors::sky_bottom), ink(colors::sky_bottom));
  if (!scenery) return;

  // The further away something is, the less it moves with the camera.
  const Vec2 scroll = camera_.center * camera_.axes();
  std::minstd_rand stars(1);
  std::uniform_real_distribution<float> unit;
  for (int i = 0; i < 120; ++i) {
    const Vec2 at = glm::mod(Vec2{unit(stars), unit(stars)} * size - 0.03f * scroll, size);
    list_.AddCircleFilled({at.x, at.y}, 0.6f + unit(stars), ink(colors::text, 0.7f * unit(stars)), 6);
  }
  for (const float nearness : {0.08f, 0.16f, 0.28f}) {
    const auto ridge = [&](float x) {
      const float phase = (x + nearness * scroll.x) / 170 + 40 * nearness;
      const float bumps = 46 * std::sin(phase) + 22 * std::sin(2.3f * phase) + 7 * std::sin(5.9f * phase);
      return ImVec2(x, size.y * (0.3f + nearness) - nearness * scroll.y / 2 + bumps);
    };
    const ImU32 color = ink(tools::blend(0x2c3560, colors::sky_top, 2.6f * nearness));
    const ImVec2 white = ImGui::GetFontTexUvWhitePixel();
    constexpr float stride = 10;
    for (float x = 0; x < size.x; x += stride) {
      list_.PrimReserve(6, 4);
      list_.PrimQuadUV(ridge(x), ridge(x + stride), {x + stride, std::max(size.y, ridge(x + stride).y)},
                       {x, std::max(size.y, ridge(x).y)}, white, white, white, white, color);
    }
  }
}

}  // namespace ledge::testbed
