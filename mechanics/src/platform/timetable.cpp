#include "platform/timetable.hpp"

#include <algorithm>
#include <utility>

namespace ledge::platform {
namespace {

constexpr double curve_steps = 8;  // A leg of fewer steps is entered without a stop: catching up would be a jolt.
constexpr double rounding = 1e-3;  // Of a step. It keeps a leg of a whole number of steps from taking one more.

}  // namespace

Progress Timetable::started(const PlatformStart& start) const {
  const auto count = static_cast<std::uint32_t>(points.size());
  Progress progress{.along = start.along,
                    .pause = start.wait,
                    .from = (start.next_point + (start.reversed ? 1 : count - 1)) % count,
                    .to = start.next_point,
                    .backwards = start.reversed};
  progress.finished = mode == PathMode::once && start.along == 1 && is_at_end(progress);
  return progress;
}

glm::dvec2 Timetable::position(const Progress& progress) const {
  const double t = progress.along;
  const double share = easing == Easing::smooth ? t * t * (3 - 2 * t) : t;
  const glm::dvec2 from = points[progress.from];
  return from + share * (glm::dvec2(points[progress.to]) - from);
}

Progress Timetable::advanced(Progress progress, double seconds, std::vector<std::uint32_t>* reached) const {
  double left = seconds;
  for (std::size_t legs = 0; legs < points.size() && !progress.finished; ++legs) {
    if (progress.pause > 0) {
      left += std::exchange(progress.late, 0);
      const double waited = std::min(progress.pause, left);
      progress.pause -= waited;
      left -= waited;
      if (left <= rounding * seconds) break;
    }
    const double whole = duration(progress);
    const double due = (1 - progress.along) * whole - progress.late;
    if (due > left + rounding * seconds) {
      const double made_up = progress.late * left / due;
      progress.along += (left + made_up) / whole;
      progress.late -= made_up;
      break;
    }
    if (reached) reached->push_back(progress.to);
    const bool stop = stops(progress, seconds);
    left = std::max(left - due, 0.0);
    progress = next_leg(progress);
    if (stop) {
      progress.late = std::min(left, seconds);
      break;
    }
  }
  return progress;
}

float Timetable::distance_to_stop(const Progress& progress, double seconds) const {
  if (!stops(progress, seconds)) return unlimited;
  return static_cast<float>(glm::distance(position(progress), glm::dvec2(points[progress.to])));
}

Progress Timetable::reversed(Progress progress) const {
  std::swap(progress.from, progress.to);
  progress.along = 1 - progress.along;
  progress.backwards = !progress.backwards;
  progress.pause = progress.late = 0;
  progress.finished = 0;
  return progress;
}

bool Timetable::is_at_end(const Progress& progress) const {
  return progress.to == 0 || (mode != PathMode::loop && progress.to == points.size() - 1);
}

bool Timetable::stops(const Progress& arriving, double seconds) const {
  if (is_at_end(arriving) && (mode != PathMode::loop || wait > 0)) return true;
  // A repeated point is no leg at all, so it is the one after it that counts.
  Progress next = next_leg(arriving);
  if (duration(next) == 0) next = next_leg(next);
  return duration(next) >= curve_steps * seconds;
}

Progress Timetable::next_leg(Progress progress) const {
  const bool at_end = is_at_end(progress);
  progress.late = 0;
  if (at_end && mode == PathMode::once) {
    progress.along = 1;
    progress.finished = 1;
    return progress;
  }
  if (at_end && mode == PathMode::ping_pong) progress.backwards = !progress.backwards;
  const auto count = static_cast<std::uint32_t>(points.size());
  progress.from = progress.to;
  progress.to = (progress.from + (progress.backwards ? count - 1 : 1)) % count;
  progress.along = 0;
  progress.pause = at_end ? wait : 0;
  return progress;
}

double Timetable::duration(const Progress& progress) const {
  return glm::distance(glm::dvec2(points[progress.from]), glm::dvec2(points[progress.to])) / speed;
}

}  // namespace ledge::platform
