#include "narrowphase/manifolds.hpp"

#include "base/bits.hpp"
#include "base/tuning.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "narrowphase/manifolds.cpp"
#include <hwy/foreach_target.h>

#include "geometry/collide-inl.hpp"
#include "simd/boxes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ledge::HWY_NAMESPACE {
namespace {

template <int N>
HWY_INLINE void take_corners(Hull<N>& hull, int first, const Quad& corners) {
  hull.corner[first] = front(corners);
  if (first + 1 < N) hull.corner[(first + 1) % N] = back(corners);
}

template <int N>
HWY_INLINE void gather_hull(Hull<N>& hull, const Pieces& pieces, const Rows<const PlacedPiece>& rows,
                            const Quad& head) {
  const auto& [center_x, center_y, radius, count] = head;
  hull.radius = radius;
  take_corners(hull, 0, gather(rows, &PlacedPiece::corners01));
  if constexpr (N > 2) take_corners(hull, 2, gather(rows, &PlacedPiece::corners23));
  if constexpr (N > 4) {
    const auto rest =
        rows_of(pieces.more_placed.data(), [&](u32 lane) { return rows.row[lane] - pieces.placed.data(); });
    take_corners(hull, 4, gather(rest, &MoreCorners::corners45));
    if constexpr (N > 6) take_corners(hull, 6, gather(rest, &MoreCorners::corners67));
    // These are not kept up to date for a piece of four corners or fewer.
    for (int i = 4; i < N; ++i) hull.corner[i] = select(count > 4.f, hull.corner[i], hull.corner[0]);
  }
}

// How far each point's gap will close in this step, if the bodies keep their velocities.
struct Approach {
  Lanes first, second;
};

HWY_INLINE Approach approach_of(const ManifoldJob& job, const Pair* pairs, const Meeting& meeting, Lanes shift) {
  const auto [a_x, a_y, spin_a, angle_a] = gather_at([&](u32 lane) { return &job.motion[pairs[lane].body_a].speed; });
  const auto [b_x, b_y, spin_b, angle_b] = gather_at([&](u32 lane) { return &job.motion[pairs[lane].body_b].speed; });
  const Lanes straight = dot(Vectors{a_x - b_x, a_y - b_y}, meeting.normal) + spin_b * shift;
  return {job.time_step * (straight + (spin_a - spin_b) * meeting.first.along),
          job.time_step * (straight + (spin_a - spin_b) * meeting.second.along)};
}

HWY_INLINE Mask is_marginal(const ManifoldJob& job, const Pair* pairs, const Meeting& meeting, Lanes state) {
  const Mask level = has_flag(state, Pair::fixed_a | Pair::fixed_b);
  const Mask narrow = (meeting.second.separation < vast) & (meeting.first.along - meeting.second.along < job.slop);
  const Lanes depth = -min(meeting.first.separation, meeting.second.separation);
  if (!any(level & (depth > job.slop))) return level & narrow;
  const auto [center_x, center_y, arm, core] =
      gather_at([&](u32 lane) { return &job.motion[pairs[lane].body(pairs[lane].loose_side())].size; });
  return level & (narrow | (depth > max(Tuning::deep_share * core, job.slop)));
}

// The pieces of one batch of pairs, relative to body a's centre of mass.
template <int N, int M>
struct Pieced {
  Hull<N> a;
  Hull<M> b;
  Vectors offset;  // Body b's centre of mass.
  Mask near;       // Their broadphase boxes still overlap.

  HWY_INLINE void gather_from(const Pieces& pieces, const Pair* pairs) {
    const auto rows_a = rows_of(pieces.placed.data(), [pairs](u32 lane) { return pairs[lane].piece_a; });
    const Quad head_a = gather(rows_a, &PlacedPiece::head);
    gather_hull(a, pieces, rows_a, head_a);
    const Boxes box_a = boxes_of(gather(rows_a, &PlacedPiece::box));
    const auto rows_b = rows_of(pieces.placed.data(), [pairs](u32 lane) { return pairs[lane].piece_b; });
    near = overlap(box_a, boxes_of(gather(rows_b, &PlacedPiece::box)));
    const Quad head_b = gather(rows_b, &PlacedPiece::head);
    offset = front(head_b) - front(head_a);
    gather_hull(b, pieces, rows_b, head_b);
    for (Vectors& corner : b.corner) corner += offset;
  }
};

// What became of a batch, a bit for each lane.
struct Outcome {
  u32 some_points, two_points, apart, closing, suspect, marginal;
  u32 recounted;  // Went between one point and two, and needs nothing else.
  u32 noted;

  u32 count_of(u32 lane) const { return (some_points >> lane & 1) + (two_points >> lane & 1); }
  u32 note_of(u32 lane) const {
    return count_of(lane) | (apart >> lane & 1) * Note::apart | (closing >> lane & 1) * Note::closing |
           (suspect >> lane & 1) * Note::suspect | (marginal >> lane & 1) * Note::marginal;
  }
};

// Writes the manifolds of one batch of pairs.
HWY_NOINLINE void keep_points(const ManifoldJob& job, const Pair* pairs, const Meeting& meeting, const Vectors& offset,
                              const Mask& near, Outcome& outcome) {
  const auto [contact, state, friction, restitution] = gather_at([pairs](u32 lane) { return &pairs[lane].tail; });
  const Lanes shift = cross(offset, meeting.normal);  // From an arm of a to the same arm of b.
  Mask keep_first = meeting.first.separation < job.speculative;
  Mask keep_second = meeting.second.separation < job.speculative;
  u32 closing = 0, marginal = 0;
  if (const Mask swept = has_flag(state, Pair::swept); any(swept)) {
    const Approach approach = approach_of(job, pairs, meeting, shift);
    const Lanes first_left = meeting.first.separation - approach.first;
    const Lanes second_left = meeting.second.separation - approach.second;
    const Mask fast = swept & (max(approach.first, approach.second) > job.allowed_overlap);
    keep_first = keep_first | (fast & (first_left < job.slop));
    keep_second = keep_second | (fast & (second_left < job.slop));
    closing = bits_of(fast & (min(first_left, second_left) < job.slop) &
                      (min(meeting.first.separation, meeting.second.separation) > job.slop));
    marginal = bits_of(is_marginal(job, pairs, meeting, state) & (keep_first | keep_second));
  }
  const Mask some = (keep_first | keep_second) & near;
  const Mask two = keep_first & keep_second & near;

  // A normal that has been checked against the internal edges stays good while it stays exactly the same.
  const auto rows = rows_of(job.records, [pairs](u32 lane) { return pairs[lane].tail.contact; });
  Mask suspect = has_flag(state, Pair::seamed);
  if (any(suspect & some)) {
    const Quad before = gather(rows, &ContactRecord::plane);
    suspect = suspect &
              !(has_flag(state, Pair::clean) & equal(before.x, meeting.normal.x) & equal(before.y, meeting.normal.y));
  }
  const Lanes along = select(keep_first, meeting.first.along, meeting.second.along);
  const Lanes separation = select(keep_first, meeting.first.separation, meeting.second.separation);
  scatter(rows, &ContactRecord::plane,
          quad_of(meeting.normal, {meeting.depth, meeting.depth - dot(offset, meeting.normal)}));
  scatter(rows, &ContactRecord::first, {along, along - shift, separation, friction});
  scatter(
      rows, &ContactRecord::second,
      {meeting.second.along, meeting.second.along - shift, select(two, meeting.second.separation, vast), restitution});

  const Mask solved = !has_flag(state, Pair::idle);
  const u32 noted = closing | marginal |
                    bits_of((!near) | has_flag(state, Pair::dozing) | (some ^ has_flag(state, Pair::points)) |
                            (some & ((!solved) | suspect | has_flag(state, Pair::special))));
  outcome = {bits_of(some),
             bits_of(two),
             bits_of(!near),
             closing,
             bits_of(suspect),
             marginal,
             bits_of(two ^ has_flag(state, Pair::two_points)) & ~noted,
             noted};
}

// Each stage is done for a run of batches before the next stage. Short loops let the processor overlap their turns,
// where one long one would wait on each square root and division.
constexpr u32 run_batches = 4;
constexpr u32 run_pairs = run_batches * lane_count;

template <int N, int M, bool Rectangles = false>
HWY_NOINLINE void collide_run(const ManifoldJob& job, const Pair* pairs, u32 batches, Outcome* outcomes) {
  const Lanes bias = face_bias * job.slop;
  Pieced<N, M> pieced[run_batches];
  Meeting meetings[run_batches];
  for (u32 i = 0; i < batches; ++i) pieced[i].gather_from(job.pieces, pairs + i * lane_count);
  if constexpr (N == 1) {
    for (u32 i = 0; i < batches; ++i) meetings[i] = collide_discs(pieced[i].a, pieced[i].b);
  } else if constexpr (M == 1) {
    Edges<N> a[run_batches];
    for (u32 i = 0; i < batches; ++i) a[i].measure(pieced[i].a);
    for (u32 i = 0; i < batches; ++i) meetings[i] = collide_hull_and_disc(pieced[i].a, a[i], pieced[i].b);
  } else {
    std::conditional_t<Rectangles, Rectangle, Edges<N>> a[run_batches];
    std::conditional_t<Rectangles, Rectangle, Edges<M>> b[run_batches];
    Facing facings[run_batches];
    for (u32 i = 0; i < batches; ++i) a[i].measure(pieced[i].a);
    for (u32 i = 0; i < batches; ++i) b[i].measure(pieced[i].b);
    for (u32 i = 0; i < batches; ++i) {
      if constexpr (Rectangles) {
        facings[i] = face_rectangles(a[i], b[i], bias);
      } else {
        facings[i] = face_hulls(pieced[i].a, a[i], pieced[i].b, b[i], bias);
      }
    }
    for (u32 i = 0; i < batches; ++i) meetings[i] = clip(facings[i], pieced[i].a.radius, pieced[i].b.radius, bias);
  }
  for (u32 i = 0; i < batches; ++i)
    keep_points(job, pairs + i * lane_count, meetings[i], pieced[i].offset, pieced[i].near, outcomes[i]);
}

// In the order of `Bucket`.
constexpr std::array kernels{collide_run<1, 1>,       collide_run<2, 1>, collide_run<4, 1>, collide_run<8, 1>,
                             collide_run<2, 2>,       collide_run<4, 2>, collide_run<8, 2>, collide_run<3, 3>,
                             collide_run<4, 4, true>, collide_run<4, 4>, collide_run<5, 5>, collide_run<6, 6>,
                             collide_run<8, 8>};
static_assert(kernels.size() == solid_buckets);

HWY_INLINE void fetch_pairs(const ManifoldJob& job, std::span<const Pair> pairs) {
  const PlacedPiece* const placed = job.pieces.placed.data();
  for (const Pair& pair : pairs) {
    hwy::Prefetch(placed + pair.piece_a);
    hwy::Prefetch(placed + pair.piece_b);
    hwy::Prefetch(job.records + pair.tail.contact);
  }
}

}  // namespace

void collide_pairs(const ManifoldJob& job, Bucket bucket, std::span<Pair> pairs, Array<Note>& notes) {
  const auto kernel = kernels[static_cast<u32>(bucket)];
  constexpr u32 cached_pieces = 6000;  // This many stay in cache from step to step.
  const bool far_apart = job.pieces.awake.size() > cached_pieces;
  u32 any_recounted = 0;
  for (u32 at = 0; at < pairs.size(); at += run_pairs) {
    Pair* const run = pairs.data() + at;
    const u32 left = static_cast<u32>(pairs.size()) - at;
    const u32 count = std::min(left, run_pairs);
    const u32 batches = blocks_of(count, lane_count);
    if (far_apart) fetch_pairs(job, {run + count, std::min(left - count, run_pairs)});
    // The last pair fills the spare lanes, and just has its record written again.
    std::fill(run + count, run + batches * lane_count, run[count - 1]);
    Outcome outcomes[run_batches];
    kernel(job, run, batches, outcomes);

    // One loop over the whole run's bits is mispredicted less often than one for each batch.
    u64 recounted = 0, noted = 0;
    for (u32 i = 0; i < batches; ++i) {
      const u32 real = first_bits(count - i * lane_count);
      recounted |= u64{outcomes[i].recounted & real} << i * lane_count;
      noted |= u64{outcomes[i].noted & real} << i * lane_count;
    }
    any_recounted |= recounted != 0;
    for (const u32 i : SetBits{recounted}) {
      const u32 points = outcomes[i / lane_count].count_of(i % lane_count);
      carry_impulses(job.records[run[i].tail.contact], run[i].point_count(), points);
      run[i].set_point_count(points);
    }
    for (const u32 i : SetBits{noted})
      notes.push({run[i].tail.contact, outcomes[i / lane_count].note_of(i % lane_count)});
  }
  if (any_recounted != 0) notes.push({0, Note::recounted});
}

}  // namespace ledge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ledge {

HWY_EXPORT(collide_pairs);

ManifoldKernel manifold_kernel(Target target) { return LEDGE_KERNEL(target, collide_pairs); }

}  // namespace ledge
#endif
