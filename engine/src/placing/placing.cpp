#include "placing/placing.hpp"

#include "base/bits.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "placing/placing.cpp"
#include <hwy/foreach_target.h>

#include "simd/boxes-inl.hpp"
#include "simd/words-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ledge::HWY_NAMESPACE {
namespace {

constexpr float oversize = 3;  // Margins. A box that a sweep has left larger than this is renewed.

// The next lanes of a list. Its last entry fills any spare lanes, and just has the same work done again.
struct Listed {
  Listed(std::span<const u32> list, u32 at) : index(list.data() + at), left(static_cast<u32>(list.size()) - at) {
    if (left >= lane_count) return;
    for (u32 lane = 0; lane < lane_count; ++lane) padded[lane] = index[std::min(lane, left - 1)];
    index = padded;
  }

  const u32* index;
  u32 left;
  u32 padded[lane_count];
};

// Turns two corners about the centre of mass, and takes them into `extent`.
HWY_INLINE Quad turn_corners(const Quad& corners, Vectors center, Vectors turn, Boxes& extent) {
  const Vectors first = rotate(turn, front(corners) - center);
  const Vectors second = rotate(turn, back(corners) - center);
  extent = merged(extent, {min(first, second), max(first, second)});
  return quad_of(first, second);
}

// Which lanes are chosen cannot be predicted, so they are gathered here without a branch. That writes past their end,
// and room for it in the list would be an allocation whenever a thread first took a block.
class Chosen {
 public:
  explicit Chosen(Array<u32>& list) : list_(list) {}

  HWY_INLINE void append(const u32* items, u32 bits) {
    for (u32 lane = 0; lane < lane_count; lane += word_lanes)
      end_ = append_chosen(end_, load_words(items + lane), word_bits(bits, lane));
    if (end_ + lane_count > std::end(items_)) flush();
  }
  void flush() {
    const u32 had = list_.size();
    list_.resize(had + static_cast<u32>(end_ - items_));
    std::copy(items_, std::exchange(end_, items_), list_.begin() + had);
  }

 private:
  Array<u32>& list_;
  u32 items_[256];
  u32* end_ = items_;
};

}  // namespace

void place(Model& model, std::span<const u32> list, Array<u32>& escaped) {
  Chosen chosen(escaped);
  Pieces& pieces = model.pieces;
  const float skin = 0.5f * model.tuning().speculative;  // Each side's half of the distance at which a pair must exist.
  for (u32 at = 0; at < list.size(); at += lane_count) {
    const Listed listed(list, at);
    const auto local = rows_listed(pieces.local.data(), listed.index);
    const auto placed = rows_listed(pieces.placed.data(), listed.index);
    const auto bodies = rows_of(model.bodies.motion.data(), [&](u32 lane) { return local.row[lane]->head.body; });
    const auto [radius, margin, count, body] = gather(local, &LocalPiece::head);
    const Quad pose = gather(bodies, &Motion::place);
    const Vectors center = front(gather(bodies, &Motion::size));

    Boxes extent = spread(no_box);
    scatter(placed, &PlacedPiece::head, {pose.x, pose.y, radius, count});
    scatter(placed, &PlacedPiece::corners01,
            turn_corners(gather(local, &LocalPiece::corners01), center, back(pose), extent));
    if (any(count > 2.f)) {
      scatter(placed, &PlacedPiece::corners23,
              turn_corners(gather(local, &LocalPiece::corners23), center, back(pose), extent));
    }
    if (any(count > 4.f)) {
      const auto more_local = rows_listed(pieces.more_local.data(), listed.index);
      const auto more_placed = rows_listed(pieces.more_placed.data(), listed.index);
      Boxes more = extent;
      for (const auto field : {&MoreCorners::corners45, &MoreCorners::corners67})
        scatter(more_placed, field, turn_corners(gather(more_local, field), center, back(pose), more));
      extent = {select(count > 4.f, more.lower, extent.lower), select(count > 4.f, more.upper, extent.upper)};
    }
    const Boxes tight = grown({front(pose) + extent.lower, front(pose) + extent.upper}, radius);
    scatter_at([&](u32 lane) { return &pieces.bounds[listed.index[lane]]; }, quad_of(tight.lower, tight.upper));

    const Boxes old = boxes_of(gather(placed, &PlacedPiece::box));
    const Mask kept = holds(old, grown(tight, skin)) & holds(grown(tight, 2 * skin + oversize * margin), old);
    const u32 renewed = ~bits_of(kept) & first_bits(listed.left);
    if (renewed == 0) continue;
    const Boxes fresh = grown(tight, skin + margin);
    scatter(placed, &PlacedPiece::box,
            quad_of(select(kept, old.lower, fresh.lower), select(kept, old.upper, fresh.upper)));
    chosen.append(listed.index, renewed);
  }
  chosen.flush();
}

void find_fast(const Model& model, std::span<const u32> list, Array<Reach>& fast) {
  const Pieces& pieces = model.pieces;
  const float dt = model.settings.time_step;
  for (u32 at = 0; at < list.size(); at += lane_count) {
    const Listed listed(list, at);
    const auto placed = rows_listed(pieces.placed.data(), listed.index);
    const auto bodies =
        rows_of(model.bodies.motion.data(), [&](u32 lane) { return pieces.info[listed.index[lane]].body; });
    const auto [velocity_x, velocity_y, spin, angle] = gather(bodies, &Motion::speed);
    const auto [center_x, center_y, radius, count] = gather(placed, &PlacedPiece::head);
    const Boxes tight = boxes_of(gather_at([&](u32 lane) { return &pieces.bounds[listed.index[lane]]; }));

    // Its middle moves along a line or an arc, and its corners turn about that middle.
    const Vectors arm = 0.5f * (tight.lower + tight.upper) - Vectors{center_x, center_y};
    const Vectors half = 0.5f * (tight.upper - tight.lower) - Vectors{radius, radius};
    const Lanes turn = clamp(dt * spin, -pi, pi);
    const Lanes swing = min(abs(turn), 1.f) * (half.x + half.y) + 0.5f * turn * turn * (abs(arm.x) + abs(arm.y));
    const Boxes reach = grown(swept(tight, dt * Vectors{velocity_x, velocity_y} + turn * perp(arm)), swing);
    const u32 outside = ~bits_of(holds(boxes_of(gather(placed, &PlacedPiece::box)), reach)) & first_bits(listed.left);
    if (outside == 0) continue;

    const Boxes padded = grown(reach, 0.5f * model.tuning().speculative);
    Aabb boxes[lane_count];
    scatter_at([&](u32 lane) { return &boxes[lane]; }, quad_of(padded.lower, padded.upper));
    for (const u32 lane : SetBits{outside}) fast.push({boxes[lane], listed.index[lane]});
  }
}

}  // namespace ledge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ledge {

HWY_EXPORT(place);
HWY_EXPORT(find_fast);

void place_pieces(Model& model, std::span<const u32> pieces, Array<u32>& escaped) {
  LEDGE_KERNEL(model.targets.for_items(pieces.size()), place)(model, pieces, escaped);
}

void find_fast_pieces(const Model& model, std::span<const u32> pieces, Array<Reach>& fast) {
  LEDGE_KERNEL(model.targets.for_items(pieces.size()), find_fast)(model, pieces, fast);
}

void place_now(Model& model, std::span<const u32> pieces) {
  model.escaped.clear();
  place_pieces(model, pieces, model.escaped);
  for (const u32 piece : model.escaped) model.broadphase.move_now(piece, model.pieces.placed[piece].box);
}

void place_body(Model& model, u32 body) {
  model.scratch.clear();
  model.for_each_piece(body, [&](u32 piece) { model.scratch.push(piece); });
  place_now(model, model.scratch.span());
}

}  // namespace ledge
#endif
