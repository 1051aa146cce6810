// The state of a simulation: exactly what a snapshot holds. The stages read and change it, and keep only caches.
#pragma once

#include "base/tuning.hpp"
#include "broadphase/broadphase.hpp"
#include "model/bodies.hpp"
#include "model/contacts.hpp"
#include "model/event_queue.hpp"
#include "model/joints.hpp"
#include "model/shapes.hpp"
#include "model/tiles.hpp"

namespace ledge {

struct Settings {
  Tuning tuning;
  Vec2 gravity{0, 0};
  float bounce_speed = 0;
  float surface_sign = 1;  // -1 in a world whose y points down.
  u32 min_substeps = 4;
  u32 sleep = 1;
  u32 id_seed = 0;
  float time_step = 0;  // Seconds, of the last step.
  float substep = 0;    // Likewise: stored impulses act over this long.
  float top_speed = 0;  // Of any point of a dynamic body.
  float top_kinematic_speed = 0;
  u32 scaled_bounce = 0;  // 1 if impacts below `bounce_speed` bounce where little presses the shapes together.
  u64 step_count = 0;
};

struct Model {
  Model(Memory* memory, const Targets& simd);

  Targets targets;
  Settings settings;
  Bodies bodies;
  Table<ShapeInfo> shapes;
  Generations shape_generations;
  Pieces pieces;
  TileMaps tiles;
  Broadphase broadphase;
  Contacts contacts;
  Joints joints;
  EventQueue events;
  Array<u32> scratch, escaped;  // For one call at a time.

  const Tuning& tuning() const { return settings.tuning; }
  // It was made since the last step, so a change to it is part of its definition, and disturbs nothing.
  bool is_being_built(u32 body) const { return bodies.info[body].born == settings.step_count; }
  ShapeId shape_id(u32 shape) const { return {shape, shape_generations[shape]}; }
  const ShapeInfo& shape_of(u32 piece) const { return shapes[pieces.info[piece].shape]; }

  auto shapes_of(u32 body) const {
    return walk(bodies.info[body].first_shape, [this](u32 shape) { return shapes[shape].next; });
  }
  auto pieces_of(u32 shape) const {
    return walk(shapes[shape].first_piece, [this](u32 piece) { return pieces.info[piece].next; });
  }
  // These two give edges: `edge / 2` is the contact or joint, and `edge % 2` the side that was asked about.
  auto contacts_of(u32 piece) const { return walk_edges(contacts.links, pieces.info[piece].first_contact); }
  auto joints_of(u32 body) const { return walk_edges(joints.info, bodies.info[body].first_joint); }

  template <class Visit>
  void for_each_piece(u32 body, const Visit& visit) const {
    for (const u32 shape : shapes_of(body)) {
      for (const u32 piece : pieces_of(shape)) visit(piece);
    }
  }

  auto fields() {
    return std::tie(settings, bodies, shapes, shape_generations, pieces, tiles, broadphase, contacts, joints, events);
  }
};

inline Model::Model(Memory* memory, const Targets& simd)
    : targets(simd),
      bodies{memory},
      shapes(memory),
      shape_generations(memory),
      pieces{memory},
      tiles{memory},
      broadphase(memory, simd.widest()),
      contacts{memory},
      joints{memory},
      events{memory},
      scratch(memory),
      escaped(memory) {
  bodies.motion.push({});
  pieces.local.push({});
  pieces.placed.push({});

  pieces.bounds.push({});
  broadphase.proxies.push({});
  contacts.records.push({});
  contacts.colors.push(0);
  joints.records.push({});
}

}  // namespace ledge
