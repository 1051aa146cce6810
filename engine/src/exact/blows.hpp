// Blows that pass from body to body within one step: down a Newton's cradle, through a rack of balls, or through a
// crate to the floor.
//
// Solved together, the contacts of a row would share an elastic blow out, and the soft solver's warm start would replay
// a dead one as a bounce. So ahead of the solve, the contacts that are closing are reflected in the order of their
// impacts, until none is (after Smith and others, "Reflections on Simultaneous Impact"). Impacts at one lone point,
// and those in large heaps, are left to the solver's own bounce.
#pragma once

#include "constraint/substep.hpp"
#include "exact/cluster.hpp"

namespace ledge {

class Blows {
 public:
  explicit Blows(Memory* memory);

  // Gives a cluster's bodies the velocities that they leave with, and starts them from where those would have had to.
  void reflect(Model& model, const Substep& step, const ClusterFinder& finder);
  // Does that for every small island that has a lively impact.
  void reflect_lively(Model& model, const Substep& step);
  // After the solve, adds what that took to the contacts' impulses. Lists those, and the bodies that were turned.
  void finish(Model& model, Array<u32>& contacts, Array<u32>& bodies);

 private:
  struct Mover {
    Vec2 inverse_mass;  // Zero on a locked axis.
    float inverse_inertia;
    Vec2 gravity;  // Zero while something bears it.
    Vec2 velocity;
    float spin;
    Vec2 moved;  // So far in the step.
    float turned;
    bool struck = false;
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
    float surface_speed, max_friction;
    float least_speed;  // That bounces.
    bool due = false;   // It would be struck in this step if no other were.
    bool closing = false;
    float arrival = 0, slip = 0;     // Its rows' speeds before the impact in hand.
    float impulse = 0, rubbing = 0;  // Of the impact in hand.
    float total = 0, total_rubbing = 0;
  };
  struct Outcome {
    u32 contact;
    float impulse, friction;
  };

  void gather(const Model& model, const Substep& step, const ClusterFinder& finder);
  u32 mover_for(const Model& model, const ClusterFinder& finder, u32 body);
  Row row_of(u32 a, u32 b, Vec2 way, float arm_a, float arm_b) const;
  float speed_of(const Row& row) const;
  float gap_of(const Point& point) const;
  void apply(const Row& row, float impulse);
  void rub(Point& point);
  bool advance(const Substep& step);
  float compress();
  void expand(float stored);
  void commit(Model& model, const Substep& step, const Cluster& cluster);
  void pass_on(Model& model, const Substep& step, u32 seed);

  ClusterFinder finder_;
  Array<u32> visited_;
  Array<Mover> movers_;  // The cluster's bodies, and then fixed ones.
  Array<Point> points_;
  Array<u32> closing_;  // The points of the impact in hand, with those that back it.
  float backing_restitution_ = 0;
  float time_ = 0;  // Seconds into the step.

  Array<Outcome> outcomes_;
  Array<u32> turned_;
};

}  // namespace ledge
