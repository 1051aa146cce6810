#include "pairs/pairing.hpp"

#include <cmath>

#include "pairs/prefetch.hpp"
#include "pairs/touches.hpp"

namespace ledge {
namespace {

// Searches two lists in step, so that the cost is that of the shorter. Anything that they share is in both.
template <class List, class Match>
u32 find_shared(List a, List b, const Match& match) {
  for (; a != a.end() && b != b.end(); ++a, ++b) {
    if (match(*a, 1)) return *a / 2;
    if (match(*b, 0)) return *b / 2;
  }
  return 0;
}

bool joined_apart(const Model& model, u32 a, u32 b) {
  if (model.bodies.info[a].first_joint == 0 || model.bodies.info[b].first_joint == 0) return false;
  const std::array<u32, 2> bodies{a, b};
  return find_shared(model.joints_of(a), model.joints_of(b), [&](u32 edge, u32 wanted) {
           const JointInfo& joint = model.joints.info[edge / 2];
           return joint.collide == 0 && joint.bodies[1 - edge % 2] == bodies[wanted];
         }) != 0;
}

// One piece of a pair, with all that decides what kind of contact it makes.
struct Member {
  Member(const Model& model, u32 index)
      : piece(model.pieces.info[index]), shape(model.shapes[piece.shape]), body(model.bodies.info[piece.body]) {}

  // `Pair::State` bits, as side a.
  u32 state() const {
    const bool rare = shape.hooks != 0 || shape.has(ShapeInfo::report_hit | ShapeInfo::report_impulse) ||
                      shape.material.surface_speed != 0 || shape.material.rolling_resistance != 0;
    const bool may_be_hidden = (!body.is_dynamic() || shape.piece_count > 1) && piece.exposure != PieceInfo::whole;
    return (body.is_dynamic() ? 0 : Pair::fixed_a | Pair::swept) | (body.has(BodyInfo::bullet) ? Pair::swept : 0u) |
           (body.type == BodyType::kinematic ? Pair::moving_a : 0u) | (body.source != 0 ? Pair::image : 0u) |
           (may_be_hidden ? Pair::seamed : 0u) | (rare ? Pair::special : 0u);
  }

  const PieceInfo& piece;
  const ShapeInfo& shape;
  const BodyInfo& body;
};

bool needs_contact(const Model& model, const Member& a, const Member& b) {
  if (!a.body.has(BodyInfo::enabled) || !b.body.has(BodyInfo::enabled)) return false;
  if (b.shape.has(ShapeInfo::sensor) && !(a.shape.has(ShapeInfo::sensor) && a.shape.has(ShapeInfo::sees_sensors)))
    return false;
  const bool can_meet = a.shape.has(ShapeInfo::sensor)
                            ? a.body.type != BodyType::static_ || b.body.type != BodyType::static_
                            : a.body.is_dynamic() || b.body.is_dynamic();
  return can_meet && may_collide(model, a.shape, b.shape);
}

// Sets all that follows from the two sides, and keeps the points and colour.
void describe(Pair& pair, const Member& a, const Member& b) {
  constexpr u32 sided = Pair::fixed_a | Pair::moving_a;
  const u32 state_b = b.state();
  pair.tail.state = (pair.tail.state & (Pair::points | Pair::color_bits)) | a.state() | (state_b & ~sided) |
                    (state_b & sided) << 1 | (a.body.is_awake() || b.body.is_awake() ? 0u : Pair::dozing);
  pair.tail.friction = std::sqrt(a.shape.material.friction * b.shape.material.friction);
  pair.tail.restitution = std::max(a.shape.material.restitution, b.shape.material.restitution);
}

// Until either wakes. A level's sleeping props then cost nothing, not even at the first step.
bool can_wait(const Model& model, PiecePair pair) {
  // Only a piece with that flag looks for its pairs again when it wakes.
  const auto waits = [&](u32 piece) {
    const PieceInfo& info = model.pieces.info[piece];
    return ((info.flags & PieceInfo::unpaired) != 0 && info.awake_index == absent) ||
           model.broadphase.proxy(piece).layer() == Layer::static_;
  };
  if (model.pieces.unpaired == 0 || !waits(pair.a) || !waits(pair.b)) return false;
  return !model.shape_of(pair.a).has(ShapeInfo::sensor) && !model.shape_of(pair.b).has(ShapeInfo::sensor);
}

// The contact by which one piece senses another, or 0.
u32 find_sensing(const Model& model, u32 sensor, u32 visitor) {
  return find_shared(model.contacts_of(sensor), model.contacts_of(visitor), [&](u32 edge, u32 /*wanted*/) {
    const Pair& pair = model.contacts.pair(edge / 2);
    return pair.piece_a == sensor && pair.piece_b == visitor;
  });
}

// Does nothing if they need no contact with these sides, or have one.
void add_contact(Model& model, u32 piece_a, u32 piece_b) {
  const Member a(model, piece_a);
  const Member b(model, piece_b);
  if (!needs_contact(model, a, b)) return;
  const bool sensor = a.shape.has(ShapeInfo::sensor);
  const bool requeried = ((a.piece.flags | b.piece.flags) & PieceInfo::requeried) != 0;
  if (sensor ? find_sensing(model, piece_a, piece_b) != 0 : requeried && find_contact(model, piece_a, piece_b) != 0)
    return;

  Contacts& contacts = model.contacts;
  const u32 contact = contacts.links.take();
  if (contact == contacts.records.size()) contacts.records.push({});
  Pair pair{piece_a, piece_b, a.piece.body, b.piece.body, {.contact = contact}};
  describe(pair, a, b);
  const Bucket bucket = sensor ? Bucket::sensors : bucket_for(a.piece, b.piece);
  contacts.links[contact] = {.index = contacts.bucket(bucket).push(pair), .bucket = bucket, .home = bucket};
  link_edge(contacts.links, model.pieces.info[piece_a].first_contact, 2 * contact);
  link_edge(contacts.links, model.pieces.info[piece_b].first_contact, 2 * contact + 1);
}

}  // namespace

Bucket bucket_for(const PieceInfo& a, const PieceInfo& b) {
  if (b.count == 1)
    return a.count == 1 ? Bucket::c11 : a.count == 2 ? Bucket::c21 : a.count <= 4 ? Bucket::c41 : Bucket::c81;
  if (b.count == 2) return a.count == 2 ? Bucket::c22 : a.count <= 4 ? Bucket::c42 : Bucket::c82;
  if ((a.flags & b.flags & PieceInfo::box) != 0) return Bucket::boxes;
  constexpr std::array by_count{Bucket::c33, Bucket::c44, Bucket::c55, Bucket::c66, Bucket::c88, Bucket::c88};
  return by_count[a.count - 3u];
}

bool may_collide(const Model& model, const ShapeInfo& a, const ShapeInfo& b) {
  return a.body != b.body && a.filter().accepts(b.filter()) && !joined_apart(model, a.body, b.body);
}

u32 find_contact(const Model& model, u32 piece_a, u32 piece_b) {
  const std::array<u32, 2> pieces{piece_a, piece_b};
  return find_shared(model.contacts_of(piece_a), model.contacts_of(piece_b), [&](u32 edge, u32 wanted) {
    return model.contacts.pair(edge / 2).piece(1 - edge % 2) == pieces[wanted];
  });
}

void add_contacts(Model& model, std::span<const PiecePair> pairs) {
  const Table<PieceInfo>& pieces = model.pieces.info;
  const bool any_sensor = !model.broadphase.tree(Layer::sensor).empty();
  // Sensors first, then more corners, then level geometry, whose faces make the steadiest references, then age.
  const auto rank = [&](u32 piece) {
    const Layer layer = model.broadphase.proxy(piece).layer();
    return u64{any_sensor && layer == Layer::sensor} << 40 | u64{pieces[piece].count} << 33 |
           u64{layer != Layer::dynamic} << 32 | ~piece;
  };
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (i % prefetch_count == 0) prefetch_pieces(model, pairs.subspan(i));
    const PiecePair found = pairs[i];
    if (can_wait(model, found)) continue;
    const bool in_order = rank(found.a) > rank(found.b);
    const u32 piece_a = in_order ? found.a : found.b;
    const u32 piece_b = in_order ? found.b : found.a;
    add_contact(model, piece_a, piece_b);
    if (any_sensor && model.broadphase.proxy(piece_b).layer() == Layer::sensor) add_contact(model, piece_b, piece_a);
  }
}

void destroy_contact(Model& model, u32 contact) {
  Contacts& contacts = model.contacts;
  Pair& pair = contacts.pair(contact);
  if (contacts.links[contact].has(ContactLink::touching)) set_touching(model, contact, false);
  if (pair.has(Pair::points)) contacts.clear_points(pair);
  unlink_edge(contacts.links, model.pieces.info[pair.piece_a].first_contact, 2 * contact);
  unlink_edge(contacts.links, model.pieces.info[pair.piece_b].first_contact, 2 * contact + 1);
  contacts.unlist(contact);
  contacts.links.give_back(contact);
}

void hand_over_touches(Model& model, u32 piece, u32 successor) {
  Contacts& contacts = model.contacts;
  const Pieces& pieces = model.pieces;
  const float slop = model.tuning().slop;
  requery(model, successor);
  for (const u32 edge : model.contacts_of(piece)) {
    const ContactLink link = contacts.links[edge / 2];
    const u32 other = contacts.pair(edge / 2).piece(1 - edge % 2);
    if (!link.has(ContactLink::touching) ||
        distance(pieces.in_world(successor), pieces.in_world(other)).distance > slop)
      continue;
    const PiecePair found = edge % 2 == 0 ? PiecePair{successor, other} : PiecePair{other, successor};
    add_contacts(model, {&found, 1});
    const bool sensed = link.home == Bucket::sensors;
    const u32 heir = sensed ? find_sensing(model, found.a, found.b) : find_contact(model, successor, other);
    if (heir == 0) continue;
    if (!sensed) {
      // Points without an impulse, until the next step.
      Pair& pair = contacts.pair(heir);
      const Manifold manifold =
          collide(pieces.in_world(pair.piece_a), pieces.in_world(pair.piece_b), model.tuning().allowed_overlap());
      if (manifold.count == 0) continue;
      contacts.set_manifold(pair, manifold, model.bodies.motion[pair.body_a].place.position,
                            model.bodies.motion[pair.body_b].place.position);
      contacts.records[heir].set_touching(true);
    }
    contacts.links[heir].flags |= link.flags & (ContactLink::touching | ContactLink::reported | ContactLink::disabled);
  }
}

void review_contacts(Model& model, u32 piece) {
  Contacts& contacts = model.contacts;
  for (const u32 edge : model.contacts_of(piece)) {
    const u32 contact = edge / 2;
    Pair& pair = contacts.pair(contact);
    const Member a(model, pair.piece_a);
    const Member b(model, pair.piece_b);
    const ContactLink& link = contacts.links[contact];
    if (!needs_contact(model, a, b) || a.shape.has(ShapeInfo::sensor) != (link.home == Bucket::sensors)) {
      destroy_contact(model, contact);
      continue;
    }
    const Pair before = pair;
    describe(pair, a, b);
    contacts.solved_changed = contacts.solved_changed || !pair.has(Pair::idle);
    constexpr u32 seating = Pair::fixed_a | Pair::fixed_b | Pair::moving_a | Pair::moving_b | Pair::rich;
    if (((before.tail.state ^ pair.tail.state) & seating) != 0) contacts.take_color(pair);
    // So that the next solve sees the touch as new, and reports it if the shapes now ask.
    if (!link.has(ContactLink::reported) &&
        (a.shape.has(ShapeInfo::report_touch) || b.shape.has(ShapeInfo::report_touch))) {
      contacts.records[contact].set_touching(false);
    }
    if (link.bucket == Bucket::parked) contacts.move_to(contact, link.home);
  }
}

void requery(Model& model, u32 piece) {
  PieceInfo& info = model.pieces.info[piece];

  if ((info.flags & PieceInfo::requeried) != 0) return;
  info.flags |= PieceInfo::requeried;
  model.pieces.requeried.push(piece);
}

void find_pairs(Model& model, Crew& crew) {
  for (const u32 piece : model.pieces.requeried) {
    if ((model.pieces.info[piece].flags & PieceInfo::requeried) != 0) model.broadphase.forget_pairs(piece);
  }
  model.broadphase.find_new_pairs(crew, [&](const Findings<PiecePair>& found) {
    // A world's first step finds most of its pairs at once, and growing bit by bit would touch thrice the memory.
    Contacts& contacts = model.contacts;
    if (const u32 count = found.size(); count > burst_count + contacts.links.size() && model.pieces.unpaired == 0) {
      u32 needed = contacts.links.size();
      found.for_each([&](PiecePair pair) {
        needed += model.shape_of(pair.a).filter().accepts(model.shape_of(pair.b).filter()) ? 1 : 0;
      });
      contacts.links.rows.reserve(needed);
      contacts.records.reserve(needed);
    }
    found.for_each_run([&](std::span<const PiecePair> pairs) { add_contacts(model, pairs); });
  });
  Pieces& pieces = model.pieces;
  for (const u32 piece : pieces.requeried) {
    PieceInfo& info = pieces.info[piece];
    const bool paired = (info.flags & PieceInfo::unpaired) != 0 && info.awake_index != absent;
    info.flags &= ~(PieceInfo::requeried | (paired ? PieceInfo::unpaired : 0));
    pieces.unpaired -= paired ? 1 : 0;
  }
  pieces.requeried.clear();
}

}  // namespace ledge
