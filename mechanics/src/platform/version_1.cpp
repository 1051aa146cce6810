// Reads what release 0.1's Platforms module saved. These layouts never change.
#include "common/version_1.hpp"

#include "platform/state.hpp"

#include <array>

namespace ledge {
namespace {

using namespace version_1;

struct SavedPlatform {
  SavedId id;
  std::uint32_t first_point, point_count;
  float speed, spin, wait, clearance;
  std::uint8_t mode, easing, on_crush, carry, driven, paused, turning, aim;
  double along, pause, late;
  std::uint32_t from, to, backwards, finished;
  double offset_x, offset_y, delay;
  SavedPose target;
  SavedVector expected, velocity;
  float angular_velocity;
  std::array<SavedVector, 2> lookout;
};
static_assert(sizeof(SavedPlatform) == 152);

struct SavedPinch {
  SavedId platform, obstacle, obstacle_shape;
  SavedVector point;
};

struct SavedCatch {
  SavedId platform, body;
  std::uint16_t phase, reported;
};

platform::Platform upgraded(const SavedPlatform& old) {
  return {.id = old.id,
          .first_point = old.first_point,
          .point_count = old.point_count,
          .speed = old.speed,
          .spin = old.spin,
          .wait = old.wait,
          .clearance = old.clearance,
          .mode = static_cast<PathMode>(old.mode),
          .easing = static_cast<Easing>(old.easing),
          .on_crush = static_cast<OnCrush>(old.on_crush),
          .carry = old.carry,
          .driven = old.driven,
          .paused = old.paused,
          .turning = old.turning,
          .aim = static_cast<platform::Aim>(old.aim),
          .progress = {old.along, old.pause, old.late, old.from, old.to, old.backwards, old.finished},
          .offset = {old.offset_x, old.offset_y},
          .delay = old.delay,
          .target = *old.target,
          .expected = *old.expected,
          .velocity = {*old.velocity, old.angular_velocity},
          .lookout = {*old.lookout[0], *old.lookout[1]}};
}

}  // namespace

bool Platforms::State::restore_version_1(Reader& in) {
  arrivals.clear();
  std::vector<SavedVector> old_points;
  std::uint64_t gaps = 0;
  if (!in.read(old_points) || !in.read(gaps)) return false;
  points.clear();
  for (const SavedVector point : old_points) points.push_back(*point);
  const auto sound = [&](const Platform& row) { return is_sound(row, points.size()); };
  return fleet.platforms.restore_v1<SavedPlatform>(in, upgraded, sound) && pinches.restore_version_1(in);
}

bool platform::Pinches::restore_version_1(Reader& in) {
  begun_.clear();
  ended_.clear();
  const auto upgrade = [](const SavedPinch& old) {
    return Open{old.platform, old.obstacle, old.obstacle_shape, *old.point};
  };
  std::vector<SavedCatch> catches;
  if (!open_.restore_v1<SavedPinch>(in, upgrade, [](const Open&) { return true; }) || !in.read(catches)) return false;
  caught_.clear();
  for (const SavedCatch& old : catches)
    caught_.push_back({old.platform, old.body, static_cast<Phase>(old.phase), old.reported});
  return is_sound();
}

}  // namespace ledge
