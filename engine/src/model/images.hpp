// Poses image bodies from their sources.
#pragma once

#include "model/model.hpp"

namespace ledge {

// Copies the source's place, past and speed through the map. The caller places the pieces.
void pose_image(Bodies& bodies, const Image& image);

// After a solve: moves the map's two frames on by `dt` seconds, and poses the image again.
void advance_image(Bodies& bodies, Image& image, float dt);

// The turn from a source to its image.
inline float turn_of(const ImageMap& map) { return wrap_angle(map.to.pose.angle - map.from.pose.angle); }

}  // namespace ledge
