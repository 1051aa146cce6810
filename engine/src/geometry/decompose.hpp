// Cuts an outline into convex pieces.
#pragma once

#include <ledge/geometry.hpp>

#include <span>
#include <string_view>
#include <vector>

namespace ledge {

/// Appends convex pieces that exactly cover `outline` less `holes`. All are finite, in either winding, and may repeat
/// points. Points within `tolerance` of their neighbours' line are dropped. Every piece has three or more points, a
/// positive area and no radius. Returns why the outline cannot be used, or an empty text.
std::string_view decompose(std::span<const Vec2> outline, std::span<const std::vector<Vec2>> holes, float tolerance,
                           std::vector<Convex>& pieces);

}  // namespace ledge
