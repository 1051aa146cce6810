#include "narrowphase/manifolds.hpp"

#include "base/bits.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "narrowphase/manifolds.cpp"
#include <hwy/foreach_target.h>

#include "narrowphase/collide-inl.hpp"
#include "simd/boxes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ledge::HWY_NAMESPACE::inline LEDGE_WIDTH {
namespace {

template <int N>
HWY_INLINE void take_corners(Hull<N>& hull, int first, const Quad& corners) {
  hull.corner[first] = front(corners);
  if (first + 1 < N) hull.corner[(first + 1) % N] = back(corners);
}

template <int N>
HWY_INLINE Hull<N> gather_hull(const Pieces& pieces, const Rows<const PlacedPiece>& rows, const Quad& head) {
  Hull<N> hull;
  hull.radius = head.z;
  take_corners(hull, 0, gather(rows, &PlacedPiece::corners01));
  if constexpr (N > 2) take_corners(hull, 2, gather(rows, &PlacedPiece::corners23));
  if constexpr (N > 4) {
    const auto rest = rows_of(pieces.rest.data(), [&](u32 lane) { return rows.row[lane] - pieces.placed.data(); });
    take_corners(hull, 4, gather(rest, &PlacedRest::corners45));
    if constexpr (N > 6) take_corners(hull, 6, gather(rest, &PlacedRest::corners67));
    // These are not kept up to date for a piece of four corners or fewer.
    for (int i = 4; i < N; ++i) hull.corner[i] = select(head.w > 4.f, hull.corner[i], hull.corner[0]);
  }
  return hull;
}

// How far each point's gap will close in this step, if the bodies keep their velocities.
struct Approach {
  Lanes first, second;
};

HWY_INLINE Approach approach_of(const ManifoldJob& job, const Pair* pairs, const Meeting& meeting, Lanes shift) {
  const Quad a = gather_at([&](u32 lane) { return &job.motion[pairs[lane].body_a].speed; });
  const Quad b = gather_at([&](u32 lane) { return &job.motion[pairs[lane].body_b].speed; });
  const Lanes straight = dot(front(a) - front(b), meeting.normal) + b.z * shift;
  return {job.time_step * (straight + (a.z - b.z) * meeting.first.along),
          job.time_step * (straight + (a.z - b.z) * meeting.second.along)};
}

// What became of a batch, a bit for each lane.
struct Outcome {
  u32 some_points, two_points, apart, closing, suspect;
  u32 recounted;  // Went between one point and two, and needs nothing else.
  u32 noted;
};

// Writes the manifolds of one batch of pairs.
HWY_INLINE Outcome keep_points(const ManifoldJob& job, const Pair* pairs, const Meeting& meeting, Vectors offset,
                               Mask near) {
  const Quad tail = gather_at([pairs](u32 lane) { return &pairs[lane].tail; });
  const Lanes state = tail.y;
  const Lanes shift = cross(offset, meeting.normal);  // From an arm of a to the same arm of b.
  Mask keep_first = meeting.first.separation < job.speculative;
  Mask keep_second = meeting.second.separation < job.speculative;
  u32 closing = 0;
  if (const Mask swept = has_flag(state, Pair::swept); any(swept)) {
    const Approach approach = approach_of(job, pairs, meeting, shift);
    const Lanes first_left = meeting.first.separation - approach.first;
    const Lanes second_left = meeting.second.separation - approach.second;
    const Mask fast = swept & (max(approach.first, approach.second) > 2 * job.slop);
    keep_first = keep_first | (fast & (first_left < job.slop));
    keep_second = keep_second | (fast & (second_left < job.slop));
    closing = bits_of(fast & (min(first_left, second_left) < job.slop) &
                      (min(meeting.first.separation, meeting.second.separation) > job.slop));
  }
  const Mask some = (keep_first | keep_second) & near;
  const Mask two = keep_first & keep_second & near;

  // Pairs without points write to a spare record, which keeps their own out of the cache.
  const u32 some_bits = bits_of(some);
  ContactRecord spare[1];
  Rows<ContactRecord> rows;
  for (u32 lane = 0; lane < lane_count; ++lane) {
    const u32 contact = pairs[lane].tail.contact & (0 - (some_bits >> lane & 1));
    rows.row[lane] = (contact != 0 ? job.records : spare) + contact;
  }
  // A normal that has been checked against the joins stays good while it stays exactly the same.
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
  scatter(rows, &ContactRecord::first, {along, along - shift, separation, tail.z});
  scatter(rows, &ContactRecord::second,
          {meeting.second.along, meeting.second.along - shift, select(two, meeting.second.separation, vast), tail.w});

  const Mask solved = !has_flag(state, Pair::idle);
  const Mask noted = (!near) | has_flag(state, Pair::dozing) | (some ^ has_flag(state, Pair::points)) |
                     (some & ((!solved) | suspect | has_flag(state, Pair::special)));
  const u32 noted_bits = bits_of(noted) | closing;
  return {some_bits, bits_of(two),     bits_of(!near),
          closing,   bits_of(suspect), bits_of(two ^ has_flag(state, Pair::two_points)) & ~noted_bits,
          noted_bits};
}

template <int N, int M, bool Rectangles>
HWY_NOINLINE Outcome collide_batch(const ManifoldJob& job, const Pair* pairs) {
  const auto rows_a = rows_of(job.pieces.placed.data(), [pairs](u32 lane) { return pairs[lane].piece_a; });
  const auto rows_b = rows_of(job.pieces.placed.data(), [pairs](u32 lane) { return pairs[lane].piece_b; });
  const Mask near = overlap(boxes_of(gather(rows_a, &PlacedPiece::box)), boxes_of(gather(rows_b, &PlacedPiece::box)));
  const Quad head_a = gather(rows_a, &PlacedPiece::head);
  const Quad head_b = gather(rows_b, &PlacedPiece::head);
  const Vectors offset = front(head_b) - front(head_a);
  const Hull<N> a = gather_hull<N>(job.pieces, rows_a, head_a);
  Hull<M> b = gather_hull<M>(job.pieces, rows_b, head_b);
  for (Vectors& corner : b.corner) corner += offset;
  return keep_points(job, pairs, collide_hulls<N, M, Rectangles>(a, b, 0.1f * job.slop), offset, near);
}

// In the order of `Bucket`.
constexpr std::array<Outcome (*)(const ManifoldJob&, const Pair*), solid_buckets> batch_kernels{
    collide_batch<1, 1, false>, collide_batch<2, 1, false>, collide_batch<4, 1, false>, collide_batch<8, 1, false>,
    collide_batch<2, 2, false>, collide_batch<4, 2, false>, collide_batch<8, 2, false>, collide_batch<3, 3, false>,
    collide_batch<4, 4, true>,  collide_batch<4, 4, false>, collide_batch<5, 5, false>, collide_batch<6, 6, false>,
    collide_batch<8, 8, false>};

}  // namespace

void collide_pairs(const ManifoldJob& job, Bucket bucket, std::span<Pair> pairs, Array<Note>& notes) {
  const auto kernel = batch_kernels[static_cast<u32>(bucket)];
  const bool far_apart = job.pieces.awake.size() > 1000;  // Fewer stay in cache from step to step.
  u32 recounted = 0;
  for (u32 at = 0; at < pairs.size(); at += lane_count) {
    Pair* batch = pairs.data() + at;
    const u32 left = static_cast<u32>(pairs.size()) - at;
    if (left >= 2 * lane_count && far_apart) {
      for (const Pair& next : std::span(batch + lane_count, lane_count)) {
        hwy::Prefetch(&job.pieces.placed[next.piece_a]);
        hwy::Prefetch(&job.pieces.placed[next.piece_b]);
        hwy::Prefetch(job.records + (next.has(Pair::points) ? next.tail.contact : 0));
      }
    }
    Outcome outcome;
    if (left >= lane_count) {
      outcome = kernel(job, batch);
    } else {  // The last pair fills the spare lanes, and just has its record written again.
      Pair padded[lane_count];
      for (u32 lane = 0; lane < lane_count; ++lane) padded[lane] = batch[std::min(lane, left - 1)];
      outcome = kernel(job, padded);
    }

    const auto count_of = [&](u32 lane) {
      return (outcome.some_points >> lane & 1) + (outcome.two_points >> lane & 1);
    };
    for (const u32 lane : SetBits{outcome.recounted & first_bits(left)}) {
      carry_impulses(job.records[batch[lane].tail.contact], batch[lane].point_count(), count_of(lane));
      batch[lane].set_point_count(count_of(lane));
    }
    recounted |= outcome.recounted;
    for (const u32 lane : SetBits{outcome.noted & first_bits(left)}) {
      notes.push({batch[lane].tail.contact, count_of(lane) | (outcome.apart >> lane & 1) * Note::apart |
                                                (outcome.closing >> lane & 1) * Note::closing |
                                                (outcome.suspect >> lane & 1) * Note::suspect});
    }
  }
  if (recounted != 0) notes.push({0, Note::recounted});
}

}  // namespace ledge::HWY_NAMESPACE::inline LEDGE_WIDTH
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ledge {

HWY_EXPORT(collide_pairs);

template <>
ManifoldKernel manifold_kernel<Width::LEDGE_WIDTH>(Target target) {
  return LEDGE_KERNEL(target, collide_pairs);
}

}  // namespace ledge
#endif
