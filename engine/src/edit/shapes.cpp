#include "edit/shapes.hpp"

#include "edit/bodies.hpp"
#include "edit/tiles.hpp"
#include "islands/waking.hpp"
#include "pairs/pairing.hpp"
#include "placing/placing.hpp"
#include "surface/internal_edges.hpp"

namespace ledge {
namespace {

float margin_of(const Model& model, const BodyInfo& body, const Convex& piece) {
  if (body.type == BodyType::static_) return 0;
  const Aabb bounds = piece.bounds();
  const Vec2 size = bounds.upper - bounds.lower;
  return std::min(Tuning::margin_per_size * std::max(size.x, size.y), model.tuning().max_margin);
}

bool is_rectangle(const Convex& piece) {
  if (piece.count != 4) return false;
  const Vec2 width = edge_of(piece, 0);
  const Vec2 height = edge_of(piece, 1);
  constexpr float max_skew = 1e-5f;  // Radians: what rounding leaves of a right angle in a turned box.
  const float tolerance = max_skew * (std::abs(cross(width, height)));
  const Vec2 skew = width + edge_of(piece, 2);
  return std::abs(glm::dot(width, height)) <= tolerance &&
         std::abs(cross(skew, width)) + std::abs(cross(skew, height)) <= tolerance;
}

void enter_broadphase(Model& model, u32 piece, Layer layer) {
  model.broadphase.insert(piece, layer);
  model.pieces.placed[piece].box = no_box;
}

void write_corners(Model& model, u32 piece, const Convex& convex) {
  Pieces& pieces = model.pieces;
  const u32 body = pieces.info[piece].body;
  const auto corner = [&](int i) { return corner_of(convex, i < convex.count ? i : 0); };
  pieces.local[piece] = {
      {convex.radius, margin_of(model, model.bodies.info[body], convex), static_cast<float>(convex.count), body},
      {corner(0), corner(1)},
      {corner(2), corner(3)}};
  if (convex.count > 4 || !pieces.more_local.empty()) {
    pieces.more_local.extend(pieces.local.size(), {});
    pieces.more_placed.extend(pieces.local.size(), {});
    pieces.more_local[piece] = {{corner(4), corner(5)}, {corner(6), corner(7)}};
  }
}

// Lets the touches of a piece that is about to go pass to those of `added`, which is sorted, that lie near it.
void hand_over(Model& model, u32 piece, std::span<const u32> added) {
  std::vector<u32> heirs;
  const u32 layer = layers::of(model.broadphase.proxy(piece).layer());
  for (const u32 edge : model.contacts_of(piece)) {
    if (!model.contacts.links[edge / 2].has(ContactLink::touching)) continue;
    const Aabb near = model.pieces.bounds[model.contacts.pair(edge / 2).piece(1 - edge % 2)];
    model.broadphase.query(layer, near.grown(model.tuning().slop), [&](u32 heir) {
      if (model.pieces.info[heir].shape == model.pieces.info[piece].shape && std::ranges::binary_search(added, heir) &&
          !are_separate_cells(model, piece, heir)) {
        heirs.push_back(heir);
      }
    });
  }
  std::ranges::sort(heirs);
  heirs.erase(std::unique(heirs.begin(), heirs.end()), heirs.end());
  for (const u32 heir : heirs) hand_over_touches(model, piece, heir);
}

// After a body's pieces have come or changed, and have been settled.
void finish_change(Model& model, u32 body, const Mass& gone, std::span<const u32> come) {
  measure_change(model, body, gone, come);
  if (model.bodies.info[body].type == BodyType::static_) return;
  if (!model.is_being_built(body)) wake(model, body);
  if (model.bodies.info[body].is_awake()) set_in_motion(model, body);
}

}  // namespace

Layer layer_of(const BodyInfo& body, bool sensor) {
  if (!body.has(BodyInfo::enabled)) return Layer::disabled;
  if (sensor) return Layer::sensor;
  if (body.is_dynamic()) return body.has(BodyInfo::bullet) ? Layer::bullet : Layer::dynamic;
  return body.type == BodyType::kinematic ? Layer::kinematic : Layer::static_;
}

std::vector<u32> piece_list(const Model& model, u32 shape) {
  std::vector<u32> list;
  list.reserve(model.shapes[shape].piece_count);
  for (const u32 piece : model.pieces_of(shape)) list.push_back(piece);
  std::ranges::reverse(list);
  return list;
}

u32 add_shape(Model& model, u32 body, const ShapeInfo& settings) {
  const u32 shape = model.shapes.take();
  ShapeInfo& info = model.shapes[shape];
  model.shape_generations.begin_use(shape, model.settings.id_seed);
  info = settings;

  info.body = body;
  info.first_piece = info.piece_count = 0;
  if (info.has(ShapeInfo::sees_sensors)) ++model.broadphase.sensor_seers;
  link_first(model.shapes, model.bodies.info[body].first_shape, shape);
  return shape;
}

u32 add_piece(Model& model, u32 shape, const Convex& convex) {
  Pieces& pieces = model.pieces;
  ShapeInfo& owner = model.shapes[shape];
  const BodyInfo& body = model.bodies.info[owner.body];
  const u32 piece = pieces.info.take();
  if (piece == pieces.local.size()) {
    pieces.local.push({});
    pieces.placed.push({});

    pieces.bounds.push({});
  }
  pieces.info[piece] = {.shape = shape,
                        .body = owner.body,
                        .count = static_cast<u8>(convex.count),
                        .flags = static_cast<u8>(is_rectangle(convex) ? PieceInfo::box : 0)};
  if (body.is_dynamic() && !body.is_awake() && model.is_being_built(owner.body)) {
    pieces.info[piece].flags |= PieceInfo::unpaired;
    ++pieces.unpaired;
  }
  write_corners(model, piece, convex);
  link_first(pieces.info, owner.first_piece, piece);
  ++owner.piece_count;
  set_listed(pieces.info, pieces.awake, piece, body.is_awake());
  enter_broadphase(model, piece, layer_of(body, owner.has(ShapeInfo::sensor)));
  return piece;
}

u32 reserve_pieces(Model& model, u32 count) {
  Pieces& pieces = model.pieces;
  const u32 rows = std::max(pieces.info.size(), pieces.info.live() + 1 + count);
  pieces.info.rows.reserve(rows);
  pieces.local.reserve(rows);
  pieces.placed.reserve(rows);
  pieces.bounds.reserve(rows);
  model.broadphase.proxies.reserve(rows);
  return rows;
}

void copy_pieces(Model& model, u32 copy) {
  Array<TileRun>& runs = model.tiles.runs;
  for (const u32 original : model.pieces_of(model.shapes[copy].source)) {
    const u32 piece = add_piece(model, copy, model.pieces.in_body(original));
    if (model.shapes[copy].tile_kind == 0) continue;
    runs.extend(piece + 1, {});
    runs[piece] = runs[original];
  }
}

void settle_new_pieces(Model& model, std::span<const u32> pieces) {
  if (pieces.empty()) return;
  const u32 body = model.pieces.info[pieces.front()].body;
  place_now(model, pieces);
  // What is made before the first step, asleep or not, is how the game wants it.
  const bool disturbs = model.settings.step_count > 0 && model.bodies.info[body].type == BodyType::static_;
  for (const u32 piece : pieces) {
    forget_exposures_around(model, piece);
    if (disturbs) wake_around(model, piece);
  }
  model.broadphase.tidy();
}

void settle_new_shape(Model& model, u32 shape) {
  model.scratch.clear();
  for (const u32 piece : model.pieces_of(shape)) model.scratch.push(piece);
  settle_new_pieces(model, model.scratch.span());
}

void remove_piece(Model& model, u32 piece) {
  Pieces& pieces = model.pieces;
  const BodyInfo& body = model.bodies.info[pieces.info[piece].body];
  if (!body.is_dynamic() || !body.is_awake()) wake_touching(model, piece);
  for (const u32 edge : model.contacts_of(piece)) destroy_contact(model, edge / 2);
  forget_exposures_around(model, piece);
  model.broadphase.remove(piece);
  set_listed(pieces.info, pieces.awake, piece, false);
  ShapeInfo& owner = model.shapes[pieces.info[piece].shape];
  unlink(pieces.info, owner.first_piece, piece);
  --owner.piece_count;
  if ((pieces.info[piece].flags & PieceInfo::unpaired) != 0) --pieces.unpaired;
  pieces.info[piece] = {};
  pieces.info.give_back(piece);
}

void remove_shape(Model& model, u32 shape) {
  for (const u32 piece : model.pieces_of(shape)) remove_piece(model, piece);
  ShapeInfo& info = model.shapes[shape];
  unlink(model.shapes, model.bodies.info[info.body].first_shape, shape);
  if (info.has(ShapeInfo::sees_sensors)) --model.broadphase.sensor_seers;
  if (info.tile_kind != 0 && info.source == 0) remove_tile_kind(model, info.tile_kind);
  info = {};
  model.shape_generations.end_use(shape);
  model.shapes.give_back(shape);
}

void recast_piece(Model& model, u32 piece) {
  const BodyInfo& body = model.bodies.info[model.pieces.info[piece].body];
  const Layer layer = layer_of(body, model.shape_of(piece).has(ShapeInfo::sensor));
  wake_touching(model, piece);
  forget_exposures_around(model, piece);
  if (layer != model.broadphase.proxy(piece).layer()) {
    model.pieces.local[piece].head.margin = margin_of(model, body, model.pieces.in_body(piece));
    model.broadphase.remove(piece);
    enter_broadphase(model, piece, layer);
    place_now(model, {&piece, 1});
    forget_exposures_around(model, piece);
  }
  review_contacts(model, piece);
  requery(model, piece);
  if (layer == Layer::static_ && model.settings.step_count > 0) wake_around(model, piece);
}

void replace_pieces(Model& model, u32 body, std::span<const u32> removed, std::vector<u32> added) {
  const Mass gone = mass_of_pieces(model, removed);
  settle_new_pieces(model, added);
  std::ranges::sort(added);
  for (const u32 piece : removed) hand_over(model, piece, added);
  for (const u32 piece : removed) remove_piece(model, piece);
  model.broadphase.tidy();
  finish_change(model, body, gone, added);
}

void set_pieces(Model& model, u32 shape, std::span<const Convex> convexes) {
  const u32 body = model.shapes[shape].body;
  const std::vector<u32> pieces = piece_list(model, shape);
  const auto is_alike = [&](u32 piece, const Convex& convex) {
    const PieceInfo& info = model.pieces.info[piece];
    return info.count == convex.count && ((info.flags & PieceInfo::box) != 0) == is_rectangle(convex);
  };
  if (!std::ranges::equal(pieces, convexes, is_alike)) {
    std::vector<u32> added;
    added.reserve(convexes.size());
    for (const Convex& convex : convexes) added.push_back(add_piece(model, shape, convex));
    return replace_pieces(model, body, pieces, std::move(added));
  }

  // The same pieces serve, so their contacts keep their impulses: a shape that grows in every step still bears its
  // load.
  const Mass gone = mass_of_pieces(model, pieces);
  for (const u32 piece : pieces) {
    wake_touching(model, piece);
    forget_exposures_around(model, piece);
  }
  for (std::size_t i = 0; i < pieces.size(); ++i) write_corners(model, pieces[i], convexes[i]);
  settle_new_pieces(model, pieces);
  for (const u32 piece : pieces) review_contacts(model, piece);
  finish_change(model, body, gone, pieces);
}

}  // namespace ledge
