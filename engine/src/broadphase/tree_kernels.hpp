// The parts of building and fitting a tree that run in lanes.
#pragma once

#include "broadphase/tree.hpp"

namespace ledge {

// Writes the box around each listed node into its place in `parents`.
void fit_nodes(Target target, const Node* nodes, std::span<const u32> listed, Node* parents);

// The place of every box's centre along a Hilbert curve through them all.
void hilbert_keys(Target target, std::span<const Node> leaves, u32* keys);

// Sixteen boxes to a node.
void pack_nodes(Target target, std::span<const Aabb> boxes, Node* nodes);

}  // namespace ledge
