// Moving platforms that carry their riders and never crush.
#pragma once

#include <ledge/world.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace ledge {

/// What a platform does at the last point of its path.
enum class PathMode : std::uint8_t {
  ping_pong,  ///< Goes back the way it came.
  loop,       ///< Goes straight on to the first point.
  once,       ///< Stays there.
};

/// How a platform's speed varies from one point of its path to the next. The time taken is the same.
enum class Easing : std::uint8_t {
  linear,  ///< Not at all.
  smooth,  ///< It starts and ends at rest.
};

/// What a platform does when its next move would crush something. Each reports the pinch.
enum class OnCrush : std::uint8_t {
  halt,     ///< Stops, and goes on when the way is clear.
  reverse,  ///< Turns back along its path, and spins the other way. A driven platform halts.
  phase,    ///< Passes through the trapped bodies, until each is clear of it.
  ignore,   ///< Crushes them.
};

/// A place part of the way along a platform's path. A leg is the way from one point to the next.
struct PlatformStart {
  std::uint32_t next_point = 1;  ///< The index of the point at which its first leg ends.
  float along = 0;               ///< The share of that leg's time that has gone, from 0 to 1.
  bool reversed = false;         ///< It runs its path backwards.
  float wait = 0;                ///< Seconds before it sets off along the path. Unlike `delay`, the spin goes on.
};

/// How a platform moves: along a path, with a spin, with both, or driven by the game.
struct PlatformDef {
  /// World points for the body's origin. The body is put on the first one, or at `start`.
  std::vector<Vec2> path{};
  std::optional<float> speed{};  ///< Along the path, per second. By default, 1 m/s.
  PathMode mode = PathMode::ping_pong;
  Easing easing = Easing::linear;
  float spin = 0;                    ///< About the body's origin, in radians per second.
  float delay = 0;                   ///< Seconds before it first moves.
  float wait = 0;                    ///< Seconds at each end of the path. Both ends of a loop are its first point.
  bool driven = false;               ///< It has no path or spin, and goes where `Platforms::set_target` says.
  bool carry = true;                 ///< Riders share each change of its velocity. Otherwise only friction moves them.
  std::optional<float> clearance{};  ///< The room that it leaves at a pinch. By default, 2 cm.
  OnCrush on_crush = OnCrush::halt;
  std::optional<PlatformStart> start{};  ///< Starts it part of the way along its path.
};

/// What a platform is doing.
struct PlatformState {
  std::uint32_t next_point = 0;  ///< The index of the point of its path that it is heading for.
  bool reversed = false;         ///< It is running its path backwards.
  bool waiting = false;          ///< In its `delay` or a `wait`.
  bool finished = false;         ///< At the end of a `once` path.
  bool paused = false;           ///< By `Platforms::set_paused`.
  bool pinched = false;          ///< Between the begin and end of a pinch.
};

/// A platform has bodies trapped against something. The ids may have gone stale.
struct Pinch {
  BodyId platform{};
  std::span<const BodyId> bodies{};  ///< The trapped bodies, when the pinch began.
  BodyId obstacle{};                 ///< What they were trapped against. Null for a joint to the world, or a lock.
  ShapeId obstacle_shape{};          ///< Null when a joint or a lock held them.
  Vec2 point{0, 0};                  ///< Where the obstacle held them.
};

/// A platform reached a point of its path.
struct PlatformArrival {
  BodyId platform{};
  std::uint32_t point = 0;  ///< An index into `PlatformDef::path`.
};

/// The events of the last step. They stay valid and unchanged until the next step or restore.
struct PlatformEvents {
  std::span<const Pinch> pinch_begin{};
  std::span<const Pinch> pinch_end{};  ///< One for each begin, also when the platform was removed.
  std::span<const PlatformArrival> arrivals{};
};

/// Moves kinematic bodies as platforms. It owns their velocities; teleporting one takes its path along, and no riders.
class LEDGE_VISIBLE Platforms final : public Module {
 public:
  /// Use `world.add<Platforms>()`.
  explicit Platforms(World& world);
  ~Platforms() override;

  /// Makes a kinematic body a platform, or replaces its definition and starts it afresh. False after an error.
  bool add(BodyId body, const PlatformDef& def);
  /// Stops a platform, and leaves it an ordinary kinematic body. Destroying the body is enough, too.
  void remove(BodyId body);
  /// Whether the body is a platform. This is never an error.
  bool contains(BodyId body) const;
  /// Replaces `out` with every platform, by index.
  void platforms(std::vector<BodyId>& out) const;
  /// Its settings as they are now: the path where teleports have left it, what is left of `delay`, and in `start`
  /// how far it has got. Given to `add`, they carry on from here.
  PlatformDef def(BodyId body) const;

  /// Sends a driven platform to a pose: in the next step, or at no more than `PlatformDef::speed` if that was given.
  void set_target(BodyId body, const Pose& target);
  /// The pose that a driven platform is heading for, if any.
  std::optional<Pose> target(BodyId body) const;
  /// Holds a platform and its timetable still, or lets them go on.
  void set_paused(BodyId body, bool paused);
  /// Changes a platform's speed, per second.
  void set_speed(BodyId body, float speed);
  /// Turns a platform back along its path, and reverses its spin. A `once` path then ends where it began.
  void reverse(BodyId body);

  /// What a platform is doing.
  PlatformState state(BodyId body) const;
  /// What happened in the last step.
  PlatformEvents events() const;

  std::string_view name() const override { return "platforms"; }
  void before_step(float dt) override;
  void pre_solve(Contact& contact) override;
  bool accept_hit(const PendingHit& hit) const override;
  void body_destroyed(BodyId body) override;
  void origin_shifted(Vec2 origin) override;
  void draw(DebugDraw& draw) const override;
  std::uint32_t save_version() const override { return 2; }
  void save(Writer& out) const override;
  bool restore(Reader& in) override;

 private:
  struct State;
  World* world_;
  std::unique_ptr<State> state_;
};

}  // namespace ledge
