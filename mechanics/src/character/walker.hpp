// What the Characters module keeps. Every field is four bytes wide, so that a snapshot holds no padding.
#pragma once

#include <ledge/mechanics/character.hpp>

#include "character/tuning.hpp"

#include <array>
#include <cstdint>

namespace ledge::character {

/// What a character stands on.
struct Ground {
  BodyId body{};  ///< Null in the air.
  ShapeId shape{};
  BodyId image{};  ///< The character's image, if that is what stands there. The vectors are still in its own frame.
  Vec2 normal{0, 0};
  Vec2 point{0, 0};
  Vec2 velocity{0, 0};  ///< Of its surface.
  float belt = 0;       ///< Its surface speed.
  /// When round feet are on the edge of a step, the true normal there. The edge is treated as level ground.
  Vec2 edge{0, 0};
  std::uint32_t contacts = 1;  ///< How many walkable contacts share the work. Zero when it is wedged.

  explicit operator bool() const { return static_cast<bool>(body); }
};

/// A wall or a ceiling.
struct Wall {
  Vec2 normal{0, 0};  ///< Out of it. Zero if there is none.
  Vec2 velocity{0, 0};
  BodyId body{};
  ShapeId shape{};

  explicit operator bool() const { return normal != Vec2{0, 0}; }
};

/// The jump button, and what a jump may start from. Times are in seconds.
struct Jumping {
  float since_press = unlimited;   ///< Since a jump was asked for, if it has not been made.
  float since_ground = unlimited;  ///< Since it stood or held on, if it has not jumped since.
  float since_wall = unlimited;    ///< Likewise, since it touched `Walker::last_wall`.
  std::int32_t air_jumps_used = 0;
  std::uint32_t released = 1;  ///< The button is up.
  std::uint32_t rising = 0;    ///< In a jump that can still be cut short.
  float rise = unlimited;      ///< That jump's rising speed when the last step began.
  std::uint32_t forced = 0;    ///< The next step jumps to `forced_height`, wherever it is.
  float forced_height = 0;
  float pull = 0;         ///< The last gravity that pulled it down, or zero if none has.
  Vec2 boost{0, 0};       ///< The velocity of its platform before that stopped.
  float since_boost = 0;  ///< Since then; zero if it has not stopped.
};

/// What is left of a `Launch`.
struct Launched {
  Vec2 velocity{0, 0};  ///< Relative to `Walker::carried`.
  float hold_time = 0;
  float end_share = 1;
  float stun_time = 0;
  std::uint32_t brakes = 0;
};

/// A walkable contact of this step.
struct Foothold {
  ShapeId shape{};
  Vec2 normal{0, 0};
  float least = 0, most = 0;  ///< The travel along `along(normal)` that keeps the feet on this face.
  float belt = 0;
};

/// What one step works out for its later stages. It is blank between steps.
struct Stride {
  std::uint32_t begun = 0;
  Pose start{};
  Vec2 velocity{0, 0};  ///< At the start.
  Vec2 gravity{0, 0};   ///< That acts on it: zero when it has no weight.
  float mass = 0;
  float heading = 0;            ///< The input to the right that counts in this step.
  float wanted = 0;             ///< The speed over the ground that its feet aim for, positive to the right.
  float pace = 0;               ///< That speed at the start.
  float max_force = unlimited;  ///< Of its feet, while it pushes something.
  std::uint32_t coasts = 0;     ///< Its feet neither drive nor brake it.
  std::uint32_t bounces = 0;    ///< It has a contact with restitution.
  std::uint32_t crossed = 0;    ///< It went through a portal.
  float turn = 0;               ///< How far portals turned it, in radians.
  std::uint32_t foothold_count = 0;
  std::array<Foothold, 3> footholds{};  ///< Two faces of a valley, and one more for an image.
};

/// The direction in which surface speeds count on a surface.
inline Vec2 along(Vec2 normal) { return -perp(normal); }

/// One character.
struct Walker {
  BodyId id{};
  ShapeId shape{};
  Tuning tuning{};
  Vec2 up{0, 1};
  Vec2 right{1, 0};
  float upright = 0;  ///< The body's angle when it stands along `up`.
  std::uint32_t was_locked = 0;

  Vec2 input{0, 0};
  std::uint32_t mode_word = 0;    ///< A `CharacterMode`.
  std::uint32_t mode_is_set = 0;  ///< The game chose that mode.
  BodyId hold{};                  ///< What it climbs on.
  BodyId load{};                  ///< What it carries.
  Jumping jumping{};
  Launched launched{};
  Vec2 carried{0, 0};   ///< The velocity of what it last stood on.
  float own_speed = 0;  ///< The part of its speed to the right that it ran up itself, and so may brake in the air.

  Ground ground{};
  std::array<Wall, 2> walls{};  ///< Left, then right.
  Wall ceiling{};
  Wall last_wall{};
  BodyId image{};              ///< An image of it that had contacts in the last step.
  float air_time = unlimited;  ///< Seconds since it stood; unlimited after a jump or a launch.
  float step_wait = 0;         ///< Seconds until it tries again to step onto what blocks it.
  std::uint32_t jumped = 0, landed = 0;
  float landing_speed = 0;

  Stride stride{};

  CharacterMode mode() const { return static_cast<CharacterMode>(mode_word); }
  void enter(CharacterMode next, bool is_set = false, BodyId held = {}) {
    mode_word = static_cast<std::uint32_t>(next);
    mode_is_set = is_set && next != CharacterMode::walk ? 1 : 0;
    hold = held;
  }
  bool is_walking() const { return mode() == CharacterMode::walk; }
  /// Whether ground drives it.
  bool has_feet() const { return is_walking() || mode() == CharacterMode::hang; }
  bool is_dashing() const { return launched.hold_time > 0; }
  /// The input that counts now.
  Vec2 stick() const { return is_dashing() || launched.stun_time > 0 ? Vec2{0, 0} : input; }
  /// Puts it in the air, with no jump left from where it was.
  void take_off() {
    ground = {};
    jumping.since_ground = jumping.since_wall = air_time = unlimited;
    jumping.since_boost = 0;
  }

  bool is_walkable(Vec2 normal) const { return glm::dot(normal, up) >= tuning.steepest.cos - slope_rounding; }
  bool is_ceiling(Vec2 normal) const { return glm::dot(normal, up) < -ceiling_sine; }
  /// The direction along a surface that leads to the right.
  Vec2 rightwards(Vec2 normal) const { return glm::dot(along(up), right) > 0 ? along(normal) : -along(normal); }
  /// The wall that its input pushes it towards.
  Wall wall_ahead() const { return stride.heading == 0 ? Wall{} : walls[stride.heading > 0 ? 1 : 0]; }
};

/// A shape's `SurfaceDef`.
struct Surface {
  ShapeId id{};
  float grip = 1;
  std::uint32_t wall_jump = 1;
  std::uint32_t ladder = 0;
};

/// A body that a character carries, or has let go of and still overlaps.
struct Load {
  BodyId id{};
  BodyId carrier{};
  Vec2 offset{0, 0};  ///< In the carrier's frame.
  float angle = 0;    ///< Relative to the carrier.
  std::uint32_t was_locked = 0;
  std::uint32_t held = 1;
  std::uint32_t apart = 0;  ///< It or its carrier has crossed a portal, and the other has not yet.
  Transform map{};          ///< From the carrier's side of that portal to its own.
};

}  // namespace ledge::character
