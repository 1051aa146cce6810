// The Platforms module's part of a snapshot or a file.
#include "common/check.hpp"
#include "platform/state.hpp"

#include <algorithm>

namespace ledge {

static void list_columns(Columns& column, PlatformArrival& arrival) {
  column("platform", arrival.platform);
  column("point", arrival.point);
}

namespace platform {

static void list_columns(Columns& column, Progress& progress) {
  column("along", progress.along);
  column("pause", progress.pause);
  column("late", progress.late);
  column("from", progress.from);
  column("to", progress.to);
  column("backwards", progress.backwards);
  column("finished", progress.finished);
}

static void list_columns(Columns& column, Platform& platform) {
  column("body", platform.id);
  column("first_point", platform.first_point);
  column("point_count", platform.point_count);
  column("speed", platform.speed);
  column("spin", platform.spin);
  column("wait", platform.wait);
  column("clearance", platform.clearance);
  column("mode", platform.mode);
  column("easing", platform.easing);
  column("on_crush", platform.on_crush);
  column("carry", platform.carry);
  column("driven", platform.driven);
  column("paused", platform.paused);
  column("turning", platform.turning);
  column("aim", platform.aim);
  column("progress", platform.progress);
  column("offset", platform.offset);
  column("delay", platform.delay);
  column("target", platform.target);
  column("expected", platform.expected);
  column("velocity", platform.velocity.linear);
  column("angular_velocity", platform.velocity.angular);
  column("lookout", platform.lookout);
}

bool is_sound(const Platform& platform, std::size_t pool) {
  const Progress& progress = platform.progress;
  const auto is_time = [](double seconds) { return seconds >= 0 && seconds <= limits::magnitude; };
  const auto is_bounded = [](Vec2 v) { return within(v, limits::magnitude); };
  const std::uint32_t count = platform.point_count;
  const std::uint32_t next = (progress.from + (progress.backwards ? count - 1 : 1)) % std::max(count, 1u);
  return count != 1 && std::uint64_t{platform.first_point} + count <= pool &&
         (count == 0 || (progress.from < count && progress.to == next)) && progress.along >= 0 && progress.along <= 1 &&
         is_time(progress.pause) && is_time(progress.late) && is_time(platform.delay) && is_time(platform.wait) &&
         platform.speed > 0 && within(platform.spin, -max_spin, max_spin) &&
         within(platform.clearance, 0, limits::magnitude) && is_bounded(platform.offset) &&
         is_bounded(platform.target.position) && is_finite(platform.target.angle) && is_bounded(platform.expected) &&
         is_bounded(platform.velocity.linear) && is_finite(platform.velocity.angular) &&
         is_bounded(platform.lookout.lower) && is_bounded(platform.lookout.upper);
}

}  // namespace platform

void Platforms::save(Writer& out) const {
  out.write_rows("points", state_->points);
  state_->fleet.platforms.save(out, "platforms");
  out.write_rows("arrivals", state_->arrivals);
  state_->pinches.save(out);
}

bool Platforms::restore(Reader& in) {
  State& state = *state_;
  const auto sound = [&](const platform::Platform& row) { return is_sound(row, state.points.size()); };
  const bool read = in.version() == 1 ? state.restore_version_1(in)
                                      : in.read_rows("points", state.points) &&
                                            state.fleet.platforms.restore(in, "platforms", sound) &&
                                            in.read_rows("arrivals", state.arrivals) && state.pinches.restore(in);
  if (!read) return false;
  state.unused_points = state.points.size();
  for (const platform::Platform& row : state.fleet.platforms.rows())
    state.unused_points -= std::min<std::size_t>(row.point_count, state.unused_points);
  return std::ranges::all_of(state.points, [](Vec2 point) { return within(point, limits::magnitude); });
}

}  // namespace ledge
