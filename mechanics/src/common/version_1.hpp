// The small structs of release 0.1, whose modules saved their rows as bytes. These layouts never change.
#pragma once

#include <ledge/id.hpp>
#include <ledge/math.hpp>

#include <cstdint>

namespace ledge::version_1 {

struct SavedId {
  std::uint32_t index, generation;

  template <class Tag>
  operator Id<Tag>() const {  // NOLINT(google-explicit-constructor)
    return {index, generation};
  }
};

struct SavedVector {
  float x, y;

  Vec2 operator*() const { return {x, y}; }
};

struct SavedPose {
  SavedVector position;
  float angle;

  Pose operator*() const { return {*position, angle}; }
};

}  // namespace ledge::version_1
