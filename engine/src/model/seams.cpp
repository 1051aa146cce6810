#include "model/seams.hpp"

namespace ledge {
namespace {

float tolerance_of(const Model& model) { return 0.5f * model.tuning().slop; }

// The pieces that can be joined to this one: those that always move with it.
template <class Visit>
void for_each_neighbour(const Model& model, u32 piece, const Visit& visit) {
  const PieceInfo& info = model.pieces.info[piece];
  const Layer layer = model.broadphase.proxy(piece).layer();
  if ((layers::of(layer) & layers::dynamic) != 0 && model.shapes[info.shape].piece_count == 1) return;
  const Aabb near = model.pieces.bounds[piece].grown(3 * tolerance_of(model));
  model.broadphase.query(layers::of(layer) & layers::solid, near, [&](u32 other) {
    const PieceInfo& found = model.pieces.info[other];
    const bool rigid =
        layer == Layer::static_ || (layer == Layer::kinematic ? found.body == info.body : found.shape == info.shape);
    if (other != piece && rigid && model.pieces.bounds[other].overlaps(near)) visit(other);
  });
}

// Only something that is solid to everything that the piece is solid to can hide a part of it.
bool can_hide(const ShapeInfo& cover, const ShapeInfo& shape) {
  if (&cover == &shape) return true;
  return cover.hooks == 0 && cover.group == shape.group && (shape.mask & ~cover.mask) == 0 &&
         (shape.category & ~cover.category) == 0;
}

std::optional<Exposure> work_out_exposure(const Model& model, u32 piece) {
  constexpr u32 usual_neighbours = 32;  // These need no allocation.
  const Convex own = model.pieces.in_body(piece);
  if (own.count == 1) return {};
  alignas(Convex) std::array<std::byte, usual_neighbours * sizeof(Convex)> buffer;
  std::pmr::monotonic_buffer_resource arena(buffer.data(), buffer.size(), model.pieces.memory);
  std::pmr::vector<Convex> neighbours(&arena);
  neighbours.reserve(usual_neighbours);
  u32 brinks = 0;

  const u32 body = model.pieces.info[piece].body;
  const Transform frame = model.bodies.motion[body].transform();
  for_each_neighbour(model, piece, [&](u32 other) {
    Convex neighbour = model.pieces.in_body(other);
    const bool hides = neighbour.radius == own.radius && can_hide(model.shape_of(other), model.shape_of(piece));
    const bool bridges = model.shape_of(other).hooks != 0 && model.shape_of(piece).hooks == 0;
    if (neighbour.count == 1 || !(hides || bridges)) return;
    if (const u32 theirs = model.pieces.info[other].body; theirs != body) {
      const Transform place = model.bodies.motion[theirs].transform();
      const Rotation undo = frame.rotation.inverse();
      neighbour = neighbour.transformed({undo * (place.position - frame.position), undo * place.rotation});
    }
    if (hides) neighbours.push_back(neighbour);
    if (bridges) brinks |= edges_level_with(own, neighbour, tolerance_of(model));
  });
  std::optional<Exposure> exposure = exposure_of(own, neighbours, tolerance_of(model));
  if (brinks == 0) return exposure;
  if (!exposure) exposure = Exposure::whole();
  exposure->brinks = brinks;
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

bool Seams::admits(Vec2 outward, const Manifold& where) const {
  const Rotation undo = body.rotation.inverse();
  const std::array points{undo * (where.used().front().position - body.position),
                          undo * (where.used().back().position - body.position)};
  return exposure.admits(undo * outward, points);
}

std::optional<Seams::Way> Seams::best_way_out(const Convex& piece, const Convex& other, const Manifold& where) const {
  std::optional<Way> best;
  for (const Exposure::Window& window : exposure.used()) {
    for (const Exposure::Side& side : window.sides) {
      const Vec2 outward = body.rotation * side.normal;
      const float gap = -other.reach(-outward) - piece.reach(outward);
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
