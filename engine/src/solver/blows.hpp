// Elastic blows that pass from body to body within one step, as down a Newton's cradle or through a rack of balls.
//
// Solved together, the contacts of a row would share a blow out. So ahead of the solve, those that are closing are
// reflected, in the order of their impacts, until none is (after Smith and others, "Reflections on Simultaneous
// Impact"). Lone impacts, and those in large heaps, are left to the solver's own bounce.
#pragma once

#include "constraint/substep.hpp"
#include "exact/cluster.hpp"

namespace ledge {

class Blows {
 public:
  explicit Blows(Memory* memory);

  // Gives bodies the velocities that they leave with, and starts them from where those would have had to.
  void reflect(Model& model, const Substep& step);
  // After the solve, adds what that took to the contacts' impulses. Lists those, and the bodies that were turned.
  void finish(Model& model, Array<u32>& contacts, Array<u32>& bodies);

 private:
  struct Mover {
    Vec2 inverse_mass;  // Zero on a locked axis.
    float inverse_inertia;
    Vec2 gravity;   // Zero while something bears it.
    Vec2 velocity;  // With the reflections so far, and without gravity.
    float spin;
    Vec2 offset;  // From where it starts, to where it would have to with that velocity.
    float turn;
  };
  // One direction at one point of a contact.
  struct Row {
    u32 a, b;  // Movers.
    Vec2 way;
    float arm_a, arm_b;
    float mass;
  };
  struct Point {
    Row normal, sliding;
    u32 contact;
    float gap, restitution, friction;
    float surface_speed;
    float least_speed;  // That bounces.
    float impulse;      // Of the reflection in hand.
    float total, total_friction;
  };
  struct Outcome {
    u32 contact;
    float impulse, friction;
  };

  void gather(const Model& model, const Substep& step);
  u32 mover_for(const Model& model, u32 body);
  Row row_of(u32 a, u32 b, Vec2 way, float arm_a, float arm_b) const;
  float speed_of(const Row& row) const;
  float gap_of(const Point& point) const;
  void apply(const Row& row, float impulse);
  bool advance(const Substep& step);
  void reflect_closing();
  void commit(Model& model);

  ClusterFinder finder_;
  Array<u32> visited_;
  Array<Mover> movers_;  // The cluster's bodies, and then fixed ones.
  Array<Point> points_;
  Array<u32> closing_;
  float time_ = 0;  // Seconds into the step.

  Array<Outcome> outcomes_;
  Array<u32> turned_;
};

}  // namespace ledge
