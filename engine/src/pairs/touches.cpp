#include "pairs/touches.hpp"

#include "pairs/prefetch.hpp"

namespace ledge {
namespace {

// Whether another contact between the same two shapes, or their images, is reported as touching.
bool shapes_touch_elsewhere(const Model& model, const Pair& pair) {
  const std::array shapes{named_shape(model, pair.piece_a), named_shape(model, pair.piece_b)};
  const auto cost = [&](u32 shape, u32 fixed) {
    return u64{model.shapes[shape].piece_count} << (pair.has(fixed) ? 4 : 0);
  };
  const bool simple = model.shapes[shapes[0]].piece_count == 1 && model.shapes[shapes[1]].piece_count == 1;
  if (simple && model.bodies.images.empty()) return false;
  const u32 side = cost(shapes[0], Pair::fixed_a) > cost(shapes[1], Pair::fixed_b) ? 1 : 0;
  const u32 searched = shapes[side];
  const auto touches = [&](u32 shape) {
    for (const u32 piece : model.pieces_of(shape)) {
      if (are_separate_cells(model, piece, pair.piece(side))) continue;
      for (const u32 edge : model.contacts_of(piece)) {
        const ContactLink& link = model.contacts.links[edge / 2];
        // Two sensors that see each other have a contact each way.
        if (!link.has(ContactLink::reported) || (link.home == Bucket::sensors && edge % 2 != side)) continue;
        const u32 other = model.contacts.pair(edge / 2).piece(1 - edge % 2);
        if (named_shape(model, other) == shapes[1 - side] && !are_separate_cells(model, other, pair.piece(1 - side))) {
          return true;
        }
      }
    }
    return false;
  };
  for (const u32 image : model.bodies.images_of(model.shapes[searched].body)) {
    for (const u32 copy : model.shapes_of(image)) {
      if (model.shapes[copy].source == searched && touches(copy)) return true;
    }
  }
  return touches(searched);
}

// Where a touch is, closely enough to tell the cell of a tile map: the middle of what the pieces' bounds share.
Vec2 place_of(const Model& model, const Pair& pair) {
  if (model.tiles.maps.live() == 0) return {0, 0};
  const Aabb& a = model.pieces.bounds[pair.piece_a];
  const Aabb& b = model.pieces.bounds[pair.piece_b];
  return 0.5f * (glm::max(a.lower, b.lower) + glm::min(a.upper, b.upper));
}

}  // namespace

u32 named_shape(const Model& model, u32 piece) {
  const u32 source = model.shape_of(piece).source;
  return source != 0 ? source : model.pieces.info[piece].shape;
}

Party party_of(const Model& model, u32 piece, Vec2 point) {
  const u32 index = named_shape(model, piece);
  const ShapeInfo& shape = model.shapes[index];
  const BodyInfo& body = model.bodies.info[shape.body];
  return {model.shape_id(index), model.bodies.id_of(shape.body), shape.user_data, body.user_data,
          shape.tile_kind != 0 ? cell_near(model, piece, point) : Cell{}};
}

void set_touching(Model& model, u32 contact, bool touching) {
  ContactLink& link = model.contacts.links[contact];
  link.set(ContactLink::touching, touching);
  if (touching == link.has(ContactLink::reported)) return;
  const Pair& pair = model.contacts.pair(contact);
  const bool sensor = link.home == Bucket::sensors;
  const u8 asked = model.shape_of(pair.piece_a).flags | model.shape_of(pair.piece_b).flags;
  if (touching && !sensor && (asked & ShapeInfo::report_touch) == 0) return;

  link.set(ContactLink::reported, false);
  const bool news = !shapes_touch_elsewhere(model, pair);
  link.set(ContactLink::reported, touching);
  if (!news) return;
  EventLists& events = model.events.pending;
  const Vec2 place = place_of(model, pair);
  const Party a = party_of(model, pair.piece_a, place);
  const Party b = party_of(model, pair.piece_b, place);
  if (sensor) {
    (touching ? events.sensor_begin : events.sensor_end).push({a, b});
  } else if (touching) {
    events.contact_begin.push({a, b, model.contacts.records[contact].plane.normal});
  } else {
    events.contact_end.push({a, b});
  }
}

// The begins come first, so that going from one piece of a shape to the next raises nothing.
void report_touches(Model& model, std::span<const u32> changed) {
  Array<ContactBegin>& begins = model.events.pending.contact_begin;
  if (changed.size() > burst_count) begins.reserve(begins.size() + static_cast<u32>(changed.size()));
  Array<u32>& ended = model.scratch;
  ended.clear();
  for (std::size_t i = 0; i < changed.size(); ++i) {
    if (i % prefetch_count == 0) prefetch_contacts(model, changed.subspan(i), PrefetchDepth::parties);
    if (!model.contacts.records[changed[i]].touches()) {
      ended.push(changed[i]);
    } else {
      set_touching(model, changed[i], true);
    }
  }
  for (const u32 contact : ended) set_touching(model, contact, false);
}

}  // namespace ledge
