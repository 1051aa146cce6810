// The stages that work on every character of a world.
//
// Friction at its feet drives a character, so the solver decides what it can push and what it weighs down. Casts are
// kept for the steps in which it leaves the face that it stood on, meets a step, or rises.
#pragma once

#include "character/walker.hpp"
#include "common/table.hpp"

#include <optional>
#include <vector>

namespace ledge::character {

/// A hit in the character's frame.
struct Find : Hit {
  BodyId image{};  ///< Its image, if the hit is on the far side of a portal.
};

/// Moves `value` towards `target` by at most `most`.
inline float approach(float value, float target, float most) {
  return glm::abs(target - value) <= most ? target : value + glm::sign(target - value) * most;
}

/// The length of a piece along a direction.
inline float extent(const Convex& piece, Vec2 direction) { return piece.reach(direction) + piece.reach(-direction); }

/// The middle of a capsule, box or circle.
inline Vec2 center_of(const Convex& piece) {
  const Aabb bounds = piece.bounds();
  return (bounds.lower + bounds.upper) / 2.f;
}

struct Controller {
  Controller(World& owner, const Module& hooks)
      : world(owner),
        module(hooks),
        walkers(owner.allocator()),
        surfaces(owner.allocator()),
        loads(owner.allocator()) {}

  // control.cpp
  /// Before the step: does what its mode, its launch and the player's input ask.
  void steer(Walker& walker, float dt);
  /// Notes how it starts the step.
  void begin_stride(Walker& walker) const;
  /// Carries out `Characters::launch`.
  void launch(Walker& walker, const Launch& launch);
  /// The velocity of a ground's surface now, or the last one known if its body has gone or been teleported.
  Vec2 velocity_of(const Walker& walker, const Ground& ground) const;
  /// Whether a ground's point is still on its body.
  bool is_in_place(const Ground& ground) const;

  // jumps.cpp
  /// Makes the jump that was asked for if it may, and cuts short one whose button is up.
  void jump(Walker& walker, Vec2& velocity, float dt);
  /// Keeps the velocity of a platform that has just stopped.
  void remember_platform(Walker& walker, float dt) const;

  // modes.cpp
  /// Takes it on to ladders and into water, and off and out again. Finds the velocity of what it moves in.
  void choose_mode(Walker& walker, Vec2& velocity);
  /// The velocity of what it climbs on, where it is.
  Vec2 hold_velocity(const Walker& walker) const;
  /// After the step: keeps a climber's place on a hold whose velocity has changed.
  void keep_hold(Walker& walker, float dt);
  /// Steers a climber, swimmer or flier. Returns the acceleration that it cancels.
  Vec2 steer_freely(Walker& walker, Vec2& velocity, float dt);

  // forgiveness.cpp
  /// Shifts it across `ahead`, by at most `reach`, if that takes its `move` past a corner.
  void slip(const Walker& walker, Vec2 ahead, Vec2 move, float reach);
  /// The nearest wall that it can jump off without touching.
  Wall wall_in_reach(const Walker& walker, Vec2 velocity);

  // pushing.cpp
  /// Slows it for the bodies that it may not push at full strength.
  void limit_push(Walker& walker, Vec2& velocity, float dt);

  // posture.cpp
  /// Works out `up` and `right`.
  void orient(Walker& walker) const;
  /// A character's one solid shape, or null if it has another number of them or one of the wrong kind.
  ShapeId solid_shape(BodyId body);
  /// That shape, in the world.
  Convex piece_of(const Walker& walker);
  /// Finds its shape again if the game has swapped it. False if it has none that will do.
  bool find_shape(Walker& walker);
  /// Turns it towards upright, if there is room.
  void straighten(Walker& walker, float dt);
  /// Its up, in its body's frame.
  static Vec2 local_up(const Walker& walker) { return Rotation::of(-walker.upright) * walker.up; }
  /// Carries out `Characters::resize`.
  bool resize(Walker& walker, Vec2 size);

  // grip.cpp
  /// Makes ground drive the characters of a contact, and everything else slippery.
  void edit(Contact& contact);

  // senses.cpp
  /// After the step: finds its ground, walls and ceiling.
  void sense(Walker& walker, float dt);

  // footing.cpp
  /// Casts a piece for the character, and for its image if it has one. With `skips_crates`, a dynamic body that it is
  /// pressed against does not hide what lies beyond.
  std::optional<Find> cast(const Walker& walker, const Convex& piece, Vec2 move, bool skips_crates = false);
  /// Puts it on ground that is at most `drop` below it. False, with nothing changed, if there is none.
  bool keep_to_ground(Walker& walker, const Ground& before, float drop);
  /// Lifts it by at most `height` on to a step, `forward` ahead. False, with nothing changed, if there is none.
  bool step_up(Walker& walker, const Ground& before, float forward, float height);

  // loads.cpp
  void pick_up(Walker& walker, BodyId load, Vec2 offset);
  /// Lets go of its load, if it has one.
  void let_go(Walker& walker);
  /// Before the step: gives loads their carriers' velocity, and forgets those that are clear of them.
  void move_loads();
  /// After the step: brings loads to their places, or drops them.
  void place_loads();
  /// Notes that a body, which may be a load or a carrier, went through a portal.
  void follow_crossing(BodyId body, const Transform& map);
  /// Whether one shape is of a load, and the other of its carrier or of a one-way ledge that the carrier may pass.
  bool load_passes(ShapeId a, ShapeId b) const;

  /// What a shape, or the shape that it is an image of, is to characters.
  Surface surface_of(ShapeId shape) const {
    if (surfaces.rows().empty() || !world.contains(shape)) return {};
    const Surface* surface = surfaces.find(world.shape(shape).source());
    return surface ? *surface : Surface{};
  }
  /// Whether a body is there, and moved by forces.
  bool is_loose(BodyId body) const {
    return world.contains(body) && world.body(body).type() == BodyType::dynamic && world.body(body).is_enabled();
  }
  /// Whether something other than the module moves it.
  bool is_passive(const Walker& walker) const {
    const Load* load = loads.find(walker.id);
    return walker.mode() == CharacterMode::manual || (load && load->held);
  }
  /// The map from a character to its image.
  Transform to_image(const Walker& walker, BodyId image) const {
    return world.body(image).transform() * world.body(walker.id).transform().inverse();
  }
  float meter() const { return world.units_per_meter(); }
  float launch_speed() const { return launch_speed_in_meters * meter(); }
  float touch_gap() const { return touch_slops * world.slop(); }
  float rounding() const { return rounding_slops * world.slop(); }

  World& world;
  const Module& module;
  IdTable<Walker> walkers;
  IdTable<Surface> surfaces;
  IdTable<Load> loads;

  // Scratch.
  std::vector<ShapeId> shapes;
  std::vector<Convex> pieces;
  std::vector<Touch> touches;
  std::vector<Proximity> nearby;
  std::vector<Hit> hits;
};

/// Whether a timer is within its allowance. The steps that add up to it round by far less than a hundredth of one.
inline bool in_time(float elapsed, float allowance, float dt) { return elapsed <= allowance + dt / 100; }

/// Takes a step off a time that is left, with the same care.
inline float count_down(float left, float dt) { return in_time(left, dt, dt) ? 0 : left - dt; }

}  // namespace ledge::character

struct ledge::Characters::State : ledge::character::Controller {
  using Controller::Controller;
};
