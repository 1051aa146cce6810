// What the Characters module keeps, and the stages that work on it.
//
// Friction at its feet drives a character, so the solver decides what it can push and what it weighs down. Casts are
// kept for the steps in which it leaves the face that it stood on, or meets a step.
#pragma once

#include <ledge/mechanics/character.hpp>

#include "common/table.hpp"

#include <array>

namespace ledge::character {

/// A `CharacterDef` with its defaults filled in, fit to be saved as bytes.
struct Tuning {
  float speed, acceleration_time, air_control, max_slope, step_height;
  float jump_height, jump_cut, coyote_time, jump_buffer, max_fall_speed, wall_slide_speed;
  std::int32_t air_jumps;
  std::uint32_t wall_jump;
  std::uint32_t has_up;
  Vec2 up, right;
  Rotation steepest;  ///< Of `max_slope`.

  static Tuning of(const CharacterDef& def, float meter);
  CharacterDef def() const;
  /// What is wrong with it, or nothing.
  std::string_view fault(float meter) const;

  float acceleration() const { return speed / acceleration_time; }
  /// The rise of the steepest ground over a run of one.
  float max_rise() const { return steepest.sin / steepest.cos; }
};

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

/// A wall on one side.
struct Wall {
  Vec2 normal{0, 0};  ///< Out of it. Zero if there is none.
  Vec2 velocity{0, 0};

  explicit operator bool() const { return normal != Vec2{0, 0}; }
};

/// A walkable contact of this step.
struct Foothold {
  ShapeId shape{};
  Vec2 normal{0, 0};
  float least = 0, most = 0;  ///< The travel along `along(normal)` that keeps the feet on this face.
  float belt = 0;
};

/// The direction in which surface speeds count on a surface.
inline Vec2 along(Vec2 normal) { return -perp(normal); }

/// One character. Its flags are words, because it is saved as bytes.
struct Walker {
  BodyId id{};
  ShapeId shape{};
  Tuning tuning{};
  Vec2 up{0, 1};
  Vec2 right{1, 0};
  float upright = 0;  ///< The body's angle when it stands along `up`.
  std::uint32_t was_locked = 0;

  float input = 0;
  float since_press = unlimited;   ///< Seconds since a jump was asked for, if it has not been made.
  float since_ground = unlimited;  ///< Seconds since it stood, if it has not jumped since.
  float since_wall = unlimited;    ///< Likewise, since it touched `last_wall`.
  std::int32_t air_jumps_used = 0;
  std::uint32_t released = 0;  ///< The jump button is up.
  std::uint32_t rising = 0;    ///< In a jump that can still be cut short.
  Vec2 carried{0, 0};          ///< The velocity of what it last stood on.
  float own_speed = 0;  ///< The part of its speed to the right that it ran up itself, and so may brake in the air.

  Ground ground{};
  std::array<Wall, 2> walls{};  ///< Left, then right.
  Wall last_wall{};
  std::uint32_t ceiling = 0, jumped = 0, landed = 0;
  float step_wait = 0;  ///< Seconds until it tries again to step onto what blocks it.

  // Of the step in progress.
  Pose start{};
  float pace = 0;  ///< Its speed over the ground at the start, positive to the right.
  float grip = 0;  ///< The greatest force of its feet on level ground.
  Vec2 weight{0, 0};
  std::uint32_t stepping = 0;  ///< Whether the three above are of this step.
  BodyId image{};              ///< An image of it that has contacts.
  std::uint32_t foothold_count = 0;
  std::array<Foothold, 3> footholds{};

  bool is_walkable(Vec2 normal) const { return glm::dot(normal, up) >= tuning.steepest.cos - 1e-4f; }
  bool is_ceiling(Vec2 normal) const { return glm::dot(normal, up) < -0.5f; }
  /// The direction along a surface that leads to the right.
  Vec2 rightwards(Vec2 normal) const { return glm::dot(along(up), right) > 0 ? along(normal) : -along(normal); }
  /// The wall that its input pushes it towards.
  Wall wall_ahead() const { return input == 0 ? Wall{} : walls[input > 0 ? 1 : 0]; }
};

/// Every character of a world.
struct Crowd {
  Crowd(World& owner, const Module& hooks)
      : world(owner), module(hooks), meter(owner.units_per_meter()), walkers(owner.allocator()) {}

  // control.cpp
  /// Works out `up` and `right`.
  void orient(Walker& walker) const;
  /// Before the step: jumps, steers in the air and turns upright.
  void steer(Walker& walker, float dt);

  // posture.cpp
  /// A character's one solid shape, or null if it has another number of them or one of the wrong kind.
  ShapeId solid_shape(BodyId body);
  /// That shape, in the world.
  Convex piece_of(const Walker& walker);
  /// Turns it towards upright, if there is room.
  void straighten(Walker& walker, float dt);

  // grip.cpp
  /// Makes ground drive the characters of a contact, and everything else slippery.
  void edit(Contact& contact);

  // senses.cpp
  /// After the step: finds its ground, walls and ceiling.
  void sense(Walker& walker, float dt);

  // footing.cpp
  /// Puts it on ground that is at most `drop` below it. False, with nothing changed, if there is none.
  bool keep_to_ground(Walker& walker, const Ground& before, float drop);
  /// Lifts it onto a step, `forward` ahead. False, with nothing changed, if there is none.
  bool step_up(Walker& walker, const Ground& before, float forward);

  /// The velocity of a ground's surface now, or the last one known if its body has gone.
  Vec2 velocity_of(const Walker& walker, const Ground& ground) const;
  /// The map from a character to its image.
  Transform to_image(const Walker& walker, BodyId image) const {
    return world.body(image).transform() * world.body(walker.id).transform().inverse();
  }
  /// Faster than this away from its ground, a character has been thrown.
  float launch_speed() const { return 0.5f * meter; }

  World& world;
  const Module& module;
  float meter;  ///< In the world's units.
  Table<Walker> walkers;

  // Scratch.
  std::vector<ShapeId> shapes;
  std::vector<Convex> pieces;
  std::vector<Touch> touches;
  std::vector<Proximity> nearby;
  std::vector<Hit> hits;
};

}  // namespace ledge::character

struct ledge::Characters::State : ledge::character::Crowd {
  using Crowd::Crowd;
};
