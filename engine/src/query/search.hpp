// What all queries share: their arguments' checks, their filter, and clean normals.
#pragma once

#include <ledge/query.hpp>

#include "pairs/pairing.hpp"
#include "world/call.hpp"

namespace ledge {

class Search : public Call {
 public:
  Search(const WorldState& state, std::string_view name, const QueryFilter& filter)
      : Call(state, name),
        layers((filter.statics ? layers::of(Layer::static_) : 0) |
               (filter.kinematics ? layers::of(Layer::kinematic) : 0) | (filter.dynamics ? layers::dynamic : 0) |
               (filter.sensors ? layers::sensor : 0)),
        filter_(filter),
        selective_(filter.mask != all_categories || filter.ignore || filter.as) {}

  bool filter_is_sound() const { return (!filter_.ignore || has(filter_.ignore)) && (!filter_.as || has(filter_.as)); }

  bool sees(u32 piece) const {
    if (!selective_) return true;
    const ShapeInfo& shape = model.shape_of(piece);
    if ((filter_.mask != all_categories && (shape.category & filter_.mask) == 0) || shape.body == filter_.ignore.index)
      return false;
    return !filter_.as || may_collide(model, model.shapes[filter_.as.index], shape);
  }

  // Asks `accept_hit`, if the query is made for a shape.
  bool accepts(const Convex& mover, u32 piece, Vec2 point, Vec2 normal) const {
    if (!filter_.as) return true;
    const u32 bits = model.shapes[filter_.as.index].hooks | model.shape_of(piece).hooks;
    return bits == 0 ||
           world.hooks.accepts(bits, {filter_.as, shape_at(piece), mover, model.pieces.in_world(piece), point, normal});
  }

  ShapeId shape_at(u32 piece) const { return model.shape_id(model.pieces.info[piece].shape); }
  BodyId body_at(u32 piece) const { return model.bodies.id_of(model.pieces.info[piece].body); }

  // For `other` meeting a piece at `where`, all relative to `origin`; it set out from `start`, in the world.
  // Leaves a real surface's normal as it is, replaces an internal edge's with that of the surface next to it, and gives
  // nothing for a piece that is wholly hidden.
  std::optional<Vec2> real_normal(u32 piece, Vec2 outward, const Convex& start, const Convex& other,
                                  const Manifold& where, Vec2 origin) const;

  const u32 layers;

 private:
  const QueryFilter& filter_;
  bool selective_;
};

}  // namespace ledge
