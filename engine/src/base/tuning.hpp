// The engine's built-in lengths and speeds. The solver's follow Erin Catto's published "soft step".
#pragma once

#include <ledge/error.hpp>

namespace ledge {

struct Tuning {
  float meter = 1;
  float slop = 0.005f * meter;        // Shapes nearer than this touch.
  float speculative = 0.02f * meter;  // Shapes nearer than this get contact points.
  float max_margin = 0.03f * meter;   // The most that a piece can move without leaving its broadphase box.
  float max_push = 3 * meter;         // Per second: how fast overlaps are pushed apart.
  float max_pull = 20 * meter;        // Per second: how fast a joint's gap is closed.
  float sleep_speed = 0.05f * meter;  // Per second: slower bodies are at rest.
  float max_speed = limits::speed * meter;
  float max_coordinate = limits::coordinate * meter;
  float min_size = limits::size * meter;

  // An overlap that is no fault: the solver pushes it out unseen, and a resting load may keep it.
  float allowed_overlap() const { return 2 * slop; }

  // Of a body's core. A hit or overlap within this leaves every piece's centre well outside, and is left to the solver.
  static constexpr float deep_share = 0.5f;
  static constexpr float impact_gap = 0.25f;  // Of the slop: a sweep stops this far short, where pieces touch.
  static constexpr float cast_gap = 0.05f;    // Likewise for a cast or a sensor, whose answer the user sees.
  static constexpr float margin_per_size = 0.05f;
  static constexpr float time_to_sleep = 0.5f;  // Seconds.
  // At Box2D's 30 Hz, a tower of fourteen cubes is on the point of buckling under its own weight.
  static constexpr float contact_hertz = 36;  // Twice this against static and kinematic bodies.
  static constexpr float contact_damping = 10;
  static constexpr float joint_hertz = 60;
  static constexpr float joint_damping = 2;
  static constexpr float substep_rate = 240;  // Per second: the least at which those stiffnesses are stable.
  static constexpr int max_substeps = 64;
};

}  // namespace ledge
