#include "edit/shapes.hpp"

#include "edit/bodies.hpp"
#include "geometry/cutting.hpp"
#include "islands/waking.hpp"
#include "model/pairing.hpp"
#include "model/placing.hpp"
#include "model/seams.hpp"

namespace ledge {
namespace {

Layer layer_of(const BodyInfo& body, const ShapeInfo& shape) {
  if (!body.has(BodyInfo::enabled)) return Layer::disabled;
  if (shape.has(ShapeInfo::sensor)) return Layer::sensor;
  if (body.is_dynamic()) return body.has(BodyInfo::bullet) ? Layer::bullet : Layer::dynamic;
  return body.type == BodyType::kinematic ? Layer::kinematic : Layer::static_;
}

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
  const float tolerance = 1e-5f * (std::abs(cross(width, height)));
  const Vec2 skew = width + edge_of(piece, 2);
  return std::abs(glm::dot(width, height)) <= tolerance &&
         std::abs(cross(skew, width)) + std::abs(cross(skew, height)) <= tolerance;
}

void enter_broadphase(Model& model, u32 piece, Layer layer) {
  model.broadphase.insert(piece, layer);
  model.pieces.placed[piece].box = no_box;
}

// The columns that a run of tiles covers.
std::pair<int, int> columns_of(const Model& model, u32 piece) {
  const Corners& bottom = model.pieces.local[piece].corners01;
  const float size = model.shape_of(piece).tile_size;
  return {static_cast<int>(std::lround(bottom.first.x / size)),
          static_cast<int>(std::lround(bottom.second.x / size)) - 1};
}

}  // namespace

u32 add_shape(Model& model, u32 body, const ShapeInfo& settings) {
  const u32 shape = model.shapes.take();
  ShapeInfo& info = model.shapes[shape];
  model.shape_generations.begin_use(shape, model.settings.id_seed);
  info = settings;

  info.body = body;
  info.first_piece = info.piece_count = 0;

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
  if (body.is_dynamic() && !body.is_awake() && body.born == model.settings.step_count) {
    pieces.info[piece].flags |= PieceInfo::unpaired;
    ++pieces.unpaired;
  }
  const auto corner = [&](int i) { return corner_of(convex, i < convex.count ? i : 0); };
  pieces.local[piece] = {{convex.radius, margin_of(model, body, convex), static_cast<float>(convex.count), owner.body},
                         {corner(0), corner(1)},
                         {corner(2), corner(3)}};
  if (convex.count > 4 || !pieces.more_local.empty()) {
    pieces.more_local.extend(pieces.local.size(), {});
    pieces.more_placed.extend(pieces.local.size(), {});
    pieces.more_local[piece] = {{corner(4), corner(5)}, {corner(6), corner(7)}};
  }
  link_first(pieces.info, owner.first_piece, piece);
  ++owner.piece_count;
  set_listed(pieces.info, pieces.awake, piece, body.is_awake());
  enter_broadphase(model, piece, layer_of(body, owner));
  return piece;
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
  info = {};
  model.shape_generations.end_use(shape);
  model.shapes.give_back(shape);
}

void recast_piece(Model& model, u32 piece) {
  const BodyInfo& body = model.bodies.info[model.pieces.info[piece].body];
  const Layer layer = layer_of(body, model.shape_of(piece));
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

u32 find_tile_run(const Model& model, u32 shape, int column, int level) {
  const ShapeInfo& info = model.shapes[shape];
  const Vec2 middle = info.tile_size * (Vec2{column, level} + 0.5f);
  const Vec2 where = model.bodies.motion[info.body].transform() * middle;
  u32 found = 0;
  model.broadphase.query(layers::of(layer_of(model.bodies.info[info.body], info)), {where, where}, [&](u32 piece) {
    if (model.pieces.info[piece].shape == shape && model.pieces.in_body(piece).contains(middle)) found = piece;
  });
  return found;
}

// Each row's solid tiles are kept as runs that are as long as they can be.
void set_tile(Model& model, u32 shape, int column, int level, bool solid) {
  const u32 present = find_tile_run(model, shape, column, level);
  if (solid == (present != 0)) return;
  const std::array<u32, 2> old{solid ? find_tile_run(model, shape, column - 1, level) : present,
                               solid ? find_tile_run(model, shape, column + 1, level) : 0};
  int first = column;
  int last = column;
  for (const u32 piece : old) {
    if (piece == 0) continue;
    first = std::min(first, columns_of(model, piece).first);
    last = std::max(last, columns_of(model, piece).second);
  }

  std::array<u32, 2> added{};
  u32 count = 0;
  const auto add_run = [&](int from, int to) {
    if (from <= to) added[count++] = add_piece(model, shape, tile_run(from, to, level, model.shapes[shape].tile_size));
  };
  add_run(first, solid ? last : column - 1);
  if (!solid) add_run(column + 1, last);
  settle_new_pieces(model, {added.data(), count});
  for (const u32 piece : old) {
    if (piece == 0) continue;
    for (const u32 successor : std::span(added.data(), count)) hand_over_touches(model, piece, successor);
    remove_piece(model, piece);
  }
  const u32 body = model.shapes[shape].body;
  if (model.bodies.info[body].type != BodyType::static_) measure_body(model, body);
  wake(model, body);
}

}  // namespace ledge
