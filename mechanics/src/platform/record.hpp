// What is kept of each platform.
#pragma once

#include "common/table.hpp"
#include "platform/timetable.hpp"

#include <cstdint>

namespace ledge::platform {

inline constexpr float max_spin = 1e4f;  ///< Radians per second.

/// A small rigid motion: a displacement, or a velocity.
struct Motion {
  Vec2 linear{0, 0};  ///< Of the body's origin.
  float angular = 0;

  /// Of the point at `arm` from the origin.
  Vec2 at(Vec2 arm) const { return linear + angular * perp(arm); }
  bool is_zero() const { return linear == Vec2{0, 0} && angular == 0; }
  Motion operator*(float factor) const { return {linear * factor, angular * factor}; }
  Motion operator-(const Motion& other) const { return {linear - other.linear, angular - other.angular}; }
};

/// A bound on how far `move` takes any point of `body`.
inline float farthest_move(const Motion& move, ConstBody body) {
  if (move.angular == 0) return length(move.linear);
  const Aabb bounds = body.bounds();
  const Vec2 arm = glm::max(glm::abs(bounds.lower - body.position()), glm::abs(bounds.upper - body.position()));
  return length(move.linear) + glm::abs(move.angular) * length(arm);
}

/// Whether a driven platform has a target.
enum class Aim : std::uint8_t {
  none,
  old,
  fresh,  ///< Set since the last step, so it outlives a teleport.
};

/// One platform.
struct Platform {
  BodyId id{};

  // Its definition.
  std::uint32_t first_point = 0;  ///< In the pool of all paths.
  std::uint32_t point_count = 0;  ///< Zero without a path.
  float speed = 0;
  float spin = 0;
  float wait = 0;
  float clearance = 0;
  PathMode mode = PathMode::ping_pong;
  Easing easing = Easing::linear;
  OnCrush on_crush = OnCrush::halt;
  std::uint8_t carry = 1;
  std::uint8_t driven = 0;

  // Its state.
  std::uint8_t paused = 0;
  std::uint8_t turning = 0;  ///< It met a pinch, and stands for a step, which stops what it pushed, before it reverses.
  Aim aim = Aim::none;
  Progress progress{};
  glm::dvec2 offset{0, 0};  ///< From the path as given to the world, after teleports and shifts of the origin.
  double delay = 0;         ///< Seconds left.
  Pose target{};
  Vec2 expected{0, 0};  ///< Where the last step should have left it.
  Motion velocity{};    ///< In the last step, as its riders know it: without the corrections of rounding.
  Aabb lookout{};       ///< Around it and its load, from its origin: where the guard looks first. Empty with no load.

  /// Whether a pinch holds it back.
  bool yields() const { return on_crush == OnCrush::halt || on_crush == OnCrush::reverse; }
};

/// Whether a restored record is safe to step, given the number of points in the pool.
bool is_sound(const Platform& platform, std::size_t pool);

/// What a platform means to do in this step. Plans are in the same order as platforms.
struct Plan {
  Progress progress{};        ///< After the whole move.
  Vec2 position{0, 0};        ///< At the start of the step.
  Vec2 destination{0, 0};     ///< On its path, after the move.
  Motion move{};              ///< The whole move.
  float seconds = 0;          ///< Of the step that its timetable runs for.
  float to_stop = unlimited;  ///< The distance beyond which it will not go in this direction.
  float share = 1;            ///< Of `move`, that the guard allows.
  Motion velocity{};          ///< In this step, once `share` is settled.
  bool active = false;        ///< Its body is kinematic and enabled.
  bool was_pinched = false;   ///< In the last step.
  bool pinched = false;       ///< In this one.
  bool arrives = false;       ///< The move may reach a point of its path, or does reach its target.
};

/// Every platform, and its plan for this step.
struct Fleet {
  explicit Fleet(std::pmr::memory_resource& memory) : platforms(memory), plans(&memory) {}

  /// The plan of a platform of this fleet.
  Plan& plan_of(const Platform& platform) { return plans[index_of(platform)]; }
  const Plan& plan_of(const Platform& platform) const { return plans[index_of(platform)]; }
  /// The whole move that a kinematic body means to make in this step, platform or not.
  Motion move_of(ConstBody body) const {
    const Platform* platform = platforms.find(body.id());
    return platform ? plan_of(*platform).move : Motion{body.velocity(), body.angular_velocity()} * step_seconds;
  }

  IdTable<Platform> platforms;
  std::pmr::vector<Plan> plans;
  float step_seconds = 0;

 private:
  std::size_t index_of(const Platform& platform) const {
    return static_cast<std::size_t>(&platform - platforms.rows().data());
  }
};

}  // namespace ledge::platform
