// Finds the manifolds of a bucket's pairs.
#pragma once

#include "model/bodies.hpp"
#include "model/contacts.hpp"
#include "model/shapes.hpp"
#include "simd/target.hpp"

namespace ledge {

// A pair that needs more than its manifold written.
struct Note {
  enum Bits : u32 {
    points = Pair::points,  // How many it has now.
    apart = 4,              // Its boxes no longer overlap.
    closing = 8,            // Its pieces are apart, and heading for an impact in this step.
    suspect = 16,           // Its normal may be that of an internal edge.
    marginal = 32,          // It is deep in the level, or meets it over less than the slop.
    fresh = 64,             // It had no points in the last step.
    recounted = 128,        // Not about one pair: some contacts went between one point and two.
  };
  u32 contact, bits;
};

struct ManifoldJob {
  const Pieces& pieces;
  const Motion* motion;
  ContactRecord* records;
  float time_step;
  float slop, speculative, allowed_overlap;
};

// It overwrites what follows `pairs`, up to the end of their last batch.
using ManifoldKernel = void (*)(const ManifoldJob& job, Bucket bucket, std::span<Pair> pairs, Array<Note>& notes);
ManifoldKernel manifold_kernel(Target target);

}  // namespace ledge
