#include "surface/internal_edges.hpp"

#include "geometry/collide.hpp"
#include "geometry/graze.hpp"

namespace ledge {
namespace {

// Exposure looks up to one and a half tolerances outside a piece, for what is within one more.
Aabb surroundings_of(const Model& model, u32 piece) {
  return model.pieces.bounds[piece].grown(3 * flush_tolerance(model));
}

bool always_move_together(const Model& model, u32 piece, u32 other) {
  const auto is_static = [&](u32 which) { return model.broadphase.proxy(which).layer() == Layer::static_; };
  const PieceInfo& a = model.pieces.info[piece];
  const PieceInfo& b = model.pieces.info[other];
  if (is_static(piece)) return is_static(other);
  return model.bodies.info[a.body].is_dynamic() ? a.shape == b.shape : a.body == b.body;
}

// Whether they stay flush for this step.
bool move_together_now(const Model& model, u32 piece, u32 other, Vec2 point) {
  const Motion& a = model.bodies.motion[model.pieces.info[piece].body];
  const Motion& b = model.bodies.motion[model.pieces.info[other].body];
  return glm::length(a.velocity_at(point) - b.velocity_at(point)) * model.settings.time_step <= flush_tolerance(model);
}

// The pieces in these layers that come near enough to hide a part of this one within `region`.
template <class Visit>
void for_each_near(const Model& model, u32 piece, u32 searched, const Aabb& region, const Visit& visit) {
  const PieceInfo& info = model.pieces.info[piece];
  if ((searched & layers::dynamic) != 0 && model.shapes[info.shape].piece_count == 1) return;
  model.broadphase.query(searched & layers::solid, region, [&](u32 other) {
    if (other != piece && model.pieces.bounds[other].overlaps(region)) visit(other);
  });
}

template <class Visit>
void for_each_neighbour(const Model& model, u32 piece, const Visit& visit) {
  for_each_near(model, piece, layers::of(model.broadphase.proxy(piece).layer()), surroundings_of(model, piece),
                [&](u32 other) {
                  if (always_move_together(model, piece, other)) visit(other);
                });
}

// Rounding is added outside the corners, so only pieces that have the same make one surface.
bool can_hide(const Model& model, u32 cover, u32 piece) {
  const LocalPiece::Head& head = model.pieces.local[cover].head;
  return head.count > 1 && head.radius == model.pieces.local[piece].head.radius;
}

// Whether `cover` is solid to everything that `shape` is solid to. A joint may let a body through one of two others.
bool is_as_solid(const Model& model, const ShapeInfo& cover, const ShapeInfo& shape) {
  return cover.hooks == 0 && cover.group == shape.group && (shape.mask & ~cover.mask) == 0 &&
         (shape.category & ~cover.category) == 0 &&
         (cover.body == shape.body || model.bodies.info[cover.body].first_joint == 0);
}

// A piece's neighbours, in its body's frame.
class Covers {
 public:
  Covers(const Model& model, u32 piece) : model_(model), piece_(piece) { list_.reserve(usual_count); }

  void add(u32 other) {
    Convex cover = model_.pieces.in_body(other);
    const u32 body = model_.pieces.info[piece_].body;
    if (const u32 theirs = model_.pieces.info[other].body; theirs != body) {
      const Transform frame = model_.bodies.motion[body].transform();
      const Transform place = model_.bodies.motion[theirs].transform();
      const Rotation undo = frame.rotation.inverse();
      cover = cover.transformed({undo * (place.position - frame.position), undo * place.rotation});
    }
    list_.push_back(cover);
  }

  std::optional<Exposure> exposure() const {
    return exposure_of(model_.pieces.in_body(piece_), list_, flush_tolerance(model_));
  }

 private:
  static constexpr u32 usual_count = 32;  // These need no allocation.

  const Model& model_;
  u32 piece_;
  alignas(Convex) std::array<std::byte, usual_count * sizeof(Convex)> buffer_;
  std::pmr::monotonic_buffer_resource arena_{buffer_.data(), buffer_.size(), model_.pieces.memory};
  std::pmr::vector<Convex> list_{&arena_};
};

std::optional<Exposure> work_out_exposure(const Model& model, u32 piece) {
  if (model.pieces.info[piece].count == 1) return {};
  Covers covers(model, piece);
  bool conditional = false;
  for_each_neighbour(model, piece, [&](u32 other) {
    if (!can_hide(model, other, piece)) return;
    covers.add(other);
    conditional = conditional || !is_as_solid(model, model.shape_of(other), model.shape_of(piece));
  });
  std::optional<Exposure> exposure = covers.exposure();
  if (exposure) exposure->conditional = conditional ? 1 : 0;
  return exposure;
}

void forget_exposure(Model& model, u32 piece) {
  u32& exposure = model.pieces.info[piece].exposure;
  if (exposure == PieceInfo::unknown) return;
  if (exposure != PieceInfo::whole) model.pieces.exposures.give_back(exposure);
  exposure = PieceInfo::unknown;
  --model.pieces.known_exposures;
  for (const u32 edge : model.contacts_of(piece)) {
    model.contacts.pair(edge / 2).set(Pair::seamed, true);
    model.contacts.pair(edge / 2).set(Pair::clean, false);
  }
}

}  // namespace

std::optional<Exposure> look_up_exposure(const Model& model, u32 piece) {
  const u32 exposure = model.pieces.info[piece].exposure;
  if (exposure == PieceInfo::whole) return {};
  return exposure == PieceInfo::unknown ? work_out_exposure(model, piece) : model.pieces.exposures[exposure];
}

const Exposure* keep_exposure(Model& model, u32 piece) {
  Pieces& pieces = model.pieces;
  u32& exposure = pieces.info[piece].exposure;
  if (exposure == PieceInfo::unknown) {
    const std::optional<Exposure> found = work_out_exposure(model, piece);
    exposure = found ? pieces.exposures.take() : PieceInfo::whole;
    if (found) pieces.exposures[exposure] = *found;
    ++pieces.known_exposures;
  }
  return exposure == PieceInfo::whole ? nullptr : &pieces.exposures[exposure];
}

void forget_exposures_around(Model& model, u32 piece) {
  if (model.pieces.known_exposures == 0) return;
  forget_exposure(model, piece);
  for_each_neighbour(model, piece, [&](u32 other) { forget_exposure(model, other); });
}

std::optional<Exposure> exposure_to(const Model& model, u32 piece, const Exposure* stored, const Aabb& region,
                                    Callback<bool(u32 neighbour)> is_solid) {
  if (model.pieces.info[piece].count == 1) return {};
  const u32 own_layer = layers::of(model.broadphase.proxy(piece).layer());
  const bool level = (own_layer & layers::level) != 0;
  const Aabb around = surroundings_of(model, piece);
  const Aabb near{glm::max(around.lower, region.lower), glm::min(around.upper, region.upper)};
  Covers covers(model, piece);
  constexpr u32 most_covers = 12;  // More than tiles have. This runs in every step, and fewer can only hide less.
  u32 count = 0;
  bool as_stored = true;
  for_each_near(model, piece, level ? layers::level : own_layer, near, [&](u32 other) {
    const bool always = always_move_together(model, piece, other);
    if (!can_hide(model, other, piece) ||
        !(always || (level && move_together_now(model, piece, other, 0.5f * (near.lower + near.upper)))))
      return;
    const bool solid = model.pieces.info[other].shape == model.pieces.info[piece].shape || is_solid(other);
    if (solid && count++ < most_covers) covers.add(other);
    as_stored = as_stored && solid == always;
  });
  if (!as_stored) return covers.exposure();
  return stored != nullptr ? std::optional(*stored) : std::nullopt;
}

bool hooks_accept_touch(const Model& model, const Hooks& hooks, u32 mover_shape, const Convex& start, const Convex& now,
                        u32 piece) {
  const u32 bits = model.shapes[mover_shape].hooks | model.shape_of(piece).hooks;
  if (bits == 0) return true;
  const Convex obstacle = model.pieces.in_world(piece);
  const Manifold where = collide_pieces(obstacle, now, unlimited, model.tuning().slop);
  return hooks.accepts(bits, {model.shape_id(mover_shape), model.shape_id(model.pieces.info[piece].shape), start,
                              obstacle, middle_of(where), where.normal});
}

bool Surface::admits(Vec2 outward, const Manifold& where) const {
  const Rotation undo = body.rotation.inverse();
  const std::array points{undo * (where.used().front().position - body.position),
                          undo * (where.used().back().position - body.position)};
  return exposure.admits(undo * outward, points);
}

std::optional<Surface::Way> Surface::best_way_out(const Convex& piece, const Convex& other,
                                                  const Manifold& where) const {
  std::optional<Way> best;
  for (const Exposure::Window& window : exposure.used()) {
    for (const Exposure::Side& side : window.sides) {
      const Vec2 outward = body.rotation * side.normal;
      const float gap = gap_along(piece, other, outward);
      if (best && gap <= best->gap) continue;
      // In an inside corner the points may be on the hidden end of a face that the other piece lies along.
      const Vec2 tangent = -perp(outward);
      const float start = glm::dot(body.position, tangent);
      const bool lies_along = other.reach(tangent) - start > side.lower && -other.reach(-tangent) - start < side.upper;
      if (lies_along || admits(outward, where)) best = {outward, gap};
    }
  }
  return best;
}

}  // namespace ledge
