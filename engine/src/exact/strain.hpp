// Foretells, and measures, how far the soft solver would give. A strain of 1 is as much as goes unnoticed.
#pragma once

#include "exact/cluster.hpp"

namespace ledge {

// A system stays one down to this strain, so that it does not flicker.
inline constexpr float calm_strain = 0.5f;
// From this restitution on, it is noticed if a bounce is not passed on, or is halved by a support that gives way.
inline constexpr float lively_restitution = 0.4f;

inline constexpr float blow_speed = 1;  // Metres per second. The soft solver takes a gentler impact well enough.

// Whether a body kept its velocity through the last step, as one does that the level holds up. Without gravity that
// says nothing, so there it must be still.
bool is_steady(const Model& model, u32 body);

// By their last impulses. A contact has strain only under a steady load, since a blow that is past needs nothing more.
float contact_strain(const Model& model, const Pair& pair);
float joint_strain(const Model& model, u32 joint);

// For a contact that goes back to the soft solver, which would replay the impulse of a blow as a bounce. Leaves it no
// more of a warm start than it could bear without strain.
void calm(Model& model, u32 contact);

// How fast a contact's sides are closing, if they will meet by a substep after this step; otherwise zero.
float impact_speed(const Model& model, const Pair& pair);

struct Verdict {
  float strain = 0;     // The greatest: by its last impulses, by its weight, and by the blows that it is about to take.
  bool jolted = false;  // A dead blow is about to pass through a body that bears too little for that to be strain.
};

// Working storage for `judge`, one for each body: it and those that contacts along one direction link it to.
struct LoadPath {
  u32 parent = 0;
  bool ahead = false, behind = false;  // The body has contacts on these sides.
  bool backed = false;                 // By something fixed, or far heavier.
  float length = 0;                    // In bodies.
  float total = 0, heaviest = 0;       // Masses.
  float lightest = unlimited;          // Of the bodies that are caught between others.
  float core = 0;                      // Of that one.
};

Verdict judge(const Model& model, const ClusterFinder& finder, Array<LoadPath>& scratch);

}  // namespace ledge
