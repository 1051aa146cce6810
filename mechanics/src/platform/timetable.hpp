// Where a platform should be on its path, as time passes.
#pragma once

#include <ledge/mechanics/platform.hpp>

#include <glm/vec2.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace ledge::platform {

/// How far a platform has got. A leg is the way from one point to the next.
struct Progress {
  double along = 0;  ///< The share of the leg's time that has gone, from 0 to 1.
  double pause = 0;  ///< Seconds left to wait before the leg.
  double late = 0;   ///< Seconds lost by stopping exactly on a point, to be made up over the leg.
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  std::uint32_t backwards = 0;
  std::uint32_t finished = 0;
};

/// A path and how it is run. It owns nothing.
struct Timetable {
  std::span<const Vec2> points{};  ///< At least two, and not all the same.
  PathMode mode = PathMode::ping_pong;
  Easing easing = Easing::linear;
  float speed = 1;
  float wait = 0;

  /// The progress of a platform that begins there, on a leg that the path has.
  Progress started(const PlatformStart& start) const;
  /// Where `progress` is. Doubles keep the velocity that is derived from it steady far from the origin.
  glm::dvec2 position(const Progress& progress) const;
  /// `progress` one step later. The step ends exactly on any point that it reaches, unless the next leg is so short
  /// that the points are a curve. Each point reached is added to `reached`, if that is given.
  Progress advanced(Progress progress, double seconds, std::vector<std::uint32_t>* reached = nullptr) const;
  /// The distance to the end of the leg, if the platform will stop on that point; otherwise `unlimited`.
  float distance_to_stop(const Progress& progress, double seconds) const;
  /// `progress`, at the same place and heading the other way.
  Progress reversed(Progress progress) const;

 private:
  bool is_at_end(const Progress& progress) const;
  bool stops(const Progress& arriving, double seconds) const;
  Progress next_leg(Progress progress) const;
  double duration(const Progress& progress) const;
};

}  // namespace ledge::platform
