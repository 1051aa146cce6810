// Foretells, and measures, how far the soft solver would give. A strain of 1 is as much as goes unnoticed.
#pragma once

#include "exact/cluster.hpp"

namespace ledge {

// From this restitution on, it is noticed if a bounce is not passed on, or is halved by a support that gives way.
inline constexpr float lively_restitution = 0.4f;

// By their last impulses.
float contact_strain(const Model& model, const Pair& pair);
float joint_strain(const Model& model, u32 joint);

// How fast a contact's sides are closing, if they will meet in this step; otherwise zero.
float impact_speed(const Model& model, const Pair& pair);

// The greatest in a cluster: by its last impulses, by its weight, and by the blows that it is about to take.
float strain_of(const Model& model, const Cluster& cluster, const ClusterFinder& finder, Array<u32>& scratch);

}  // namespace ledge
