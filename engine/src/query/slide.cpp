// Collide and slide, for games that move a body themselves.
#include "query/search.hpp"

namespace ledge {
namespace {

// Casts in one slide. A floor, a ramp, a wall and a push out of each fit; a fine curve may need more, and cuts it
// short.
constexpr int max_rounds = 8;
constexpr float steepest_slope = 1.5f;   // Radians. Nearer to upright, the rise of a run grows without bound.
constexpr float slope_rounding = 1e-4f;  // Keeps a slope of exactly `max_slope` a floor.
constexpr float least_move = 0.02f;      // Slops. Casts stop further than this from what they meet.
constexpr float corner_sine = 1e-3f;     // Heading into the last surface by more than this, it is in a corner.

// What is left of a move that may not go into a surface.
Vec2 clipped(Vec2 move, Vec2 normal) { return move - std::min(glm::dot(move, normal), 0.f) * normal; }

struct Slider {
  const World& world;
  const Model& model;
  u32 body;
  QueryFilter filter;
  Vec2 up;  // Of unit length, or zero.
  float floor_cosine;
  Vec2 moved{0, 0};

  // Calls `visit(piece, filter)` for each of the body's solid pieces, where it is by now.
  void for_each_piece(auto visit) const {
    for (const u32 shape : model.shapes_of(body)) {
      if (model.shapes[shape].has(ShapeInfo::sensor)) continue;
      QueryFilter own = filter;
      own.as = model.shape_id(shape);
      for (const u32 piece : model.pieces_of(shape)) visit(model.pieces.in_world(piece, -moved), own);
    }
  }

  std::optional<Hit> cast(Vec2 move) const {
    std::optional<Hit> first;
    for_each_piece([&](const Convex& piece, const QueryFilter& own) {
      const std::optional<Hit> hit = world.cast_shape({piece, move}, own);
      if (hit && (!first || hit->started_inside || hit->fraction < first->fraction)) first = hit;
    });
    return first;
  }

  // Leaves its deepest overlap, and returns that as a hit.
  std::optional<Hit> push_out() {
    std::vector<Proximity> nearby;
    std::optional<Hit> deepest;
    float depth = 0;
    for_each_piece([&](const Convex& piece, const QueryFilter& own) {
      world.manifolds(piece, 0, nearby, own);
      for (const Proximity& near : nearby) {
        if (-near.manifold.separation() <= depth) continue;
        depth = -near.manifold.separation();
        deepest = {near.shape, near.body, middle_of(near.manifold), -near.manifold.normal, 0, true};
      }
    });
    if (deepest) moved += depth * deepest->normal;
    return deepest;
  }

  bool is_floor(Vec2 normal) const { return glm::dot(normal, up) >= floor_cosine; }
  Vec2 level(Vec2 move) const { return move - glm::dot(move, up) * up; }

  // The way that a move goes on along a surface.
  Vec2 along(Vec2 move, Vec2 normal) const {
    // A floor stops the fall, and keeps the progress across `up`.
    if (is_floor(normal)) return level(move) - glm::dot(level(move), normal) / glm::dot(up, normal) * up;
    const Vec2 slid = clipped(move, normal);
    if (glm::dot(slid, up) <= std::max(glm::dot(move, up), 0.f)) return slid;
    // Any steeper slope is not climbed.
    return clipped(clipped(move, glm::normalize(level(normal))), normal);
  }
};

}  // namespace

SlideResult World::slide(BodyId body, const Slide& slide, std::vector<Hit>& out, const QueryFilter& filter) const {
  const Search search(*state_, "World::slide", filter);
  out.clear();
  const bool sound =
      search.has(body) && search.filter_is_sound() && search.position(slide.move, "move") &&
      search.number(slide.up, "up") && search.amount(slide.snap, "snap") && search.position({slide.snap, 0}, "snap") &&
      search.need(slide.max_slope >= 0 && slide.max_slope <= steepest_slope, "max_slope is not from 0 to 1.5 radians");
  if (!sound) return {};
  const float up_length = glm::length(slide.up);
  Slider slider{*this,
                search.model,
                body.index,
                filter,
                up_length > 0 ? slide.up / up_length : Vec2{0, 0},
                Rotation::of(slide.max_slope).cos - slope_rounding};
  SlideResult result{.unblocked = slide.move};
  const auto meet = [&](Hit hit, float done) {
    hit.fraction = done;
    out.push_back(hit);
    result.grounded = result.grounded || slider.is_floor(hit.normal);
  };

  float left = 1;  // Of the move that was asked for.
  Vec2 way = slide.move;
  Vec2 last_normal{0, 0};
  for (int round = 0; round < max_rounds; ++round) {
    if (round > 0 && glm::length(left * way) < least_move * slop() && !out.back().started_inside) break;
    const std::optional<Hit> hit = slider.cast(left * way);
    if (!hit) {
      slider.moved += left * way;
      break;
    }
    if (hit->started_inside) {
      const std::optional<Hit> overlap = slider.push_out();
      if (!overlap) break;
      meet(*overlap, 1 - left);
      continue;
    }
    slider.moved += hit->fraction * left * way;
    left *= 1 - hit->fraction;
    meet(*hit, 1 - left);
    way = slider.along(slide.move, hit->normal);
    if (glm::dot(way, last_normal) < -corner_sine * glm::length(way)) way = {0, 0};
    result.unblocked = slider.is_floor(hit->normal) && way != Vec2{0, 0} ? slider.level(result.unblocked) : way;
    last_normal = hit->normal;
  }

  if (!result.grounded && slide.snap > 0 && up_length > 0 && glm::dot(slide.move, slider.up) <= 0) {
    const std::optional<Hit> hit = slider.cast(-slide.snap * slider.up);
    if (hit && slider.is_floor(hit->normal)) {
      slider.moved -= hit->fraction * slide.snap * slider.up;
      result.unblocked = slider.level(result.unblocked);
      meet(*hit, 1);
    }
  }
  result.move = slider.moved;
  return result;
}

}  // namespace ledge
