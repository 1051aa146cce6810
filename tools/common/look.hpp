// How a scene looks, in the animation and in the testbed alike.
#pragma once

#include <cstdint>
#include <ledge/scene.hpp>

namespace ledge::tools {

/// 0xRRGGBB.
using Color = std::uint32_t;

namespace colors {
inline constexpr Color sky_top = 0x141a2e;
inline constexpr Color sky_bottom = 0x2a3152;
inline constexpr Color text = 0xc9d3f0;
inline constexpr Color joint = 0xe6ebf7;
inline constexpr Color mouth_a = 0xff9d3b;
inline constexpr Color mouth_b = 0x45b8ff;
}  // namespace colors

/// The share of a sensor's colour that is drawn.
inline constexpr float sensor_opacity = 0.3f;

/// The shape's colour in the file, or else one that tells what it is.
Color color_of(const Scene& scene, ShapeId shape);
/// `from`, changed towards `to` by a share from 0 to 1.
Color blend(Color from, Color to, float share);
/// The colour of the line around a shape.
inline Color edge_of(Color fill) { return blend(fill, colors::sky_top, 0.55f); }

/// The box around all that can move, where it is now; or around everything, if nothing can.
Aabb moving_bounds(const Scene& scene);
/// The file's view. Or else `action`, with a margin and as much of the fixed scenery as leaves it large.
Aabb framing(const Scene& scene, const Aabb& action);

}  // namespace ledge::tools
