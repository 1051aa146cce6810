#include "snapshot/rebuild.hpp"

#include <algorithm>
#include <vector>

#include "base/sort.hpp"
#include "edit/shapes.hpp"
#include "geometry/cutting.hpp"
#include "islands/waking.hpp"
#include "pairs/pairing.hpp"
#include "placing/placing.hpp"
#include "snapshot/validate.hpp"

namespace ledge {
namespace {

class Rebuilder {
 public:
  Rebuilder(Model& model, Staging& staging) : model_(model), staging_(staging) {}

  // Their defaults are the present build's.
  void reset_null_rows() {
    model_.bodies.info[0] = {};
    model_.shapes[0] = {};
    model_.pieces.info[0] = {};
    model_.pieces.local[0] = {};
    model_.joints.info[0] = {};
  }

  bool link_bodies() {
    Bodies& bodies = model_.bodies;
    for (u32 body = 1; body < bodies.info.size(); ++body) {
      set_listed(bodies.info, bodies.awake, body, staging_.awake[body]);
      if (bodies.info[body].has(BodyInfo::reshaped)) bodies.reshaped.push(body);
    }
    for (u32 index = 0; index < bodies.images.size(); ++index) {
      const u32 image = bodies.images[index].body;
      if (!is_body(image) || !is_body(bodies.info[image].source)) return false;
      BodyInfo& info = bodies.info[image];
      info.next_image = std::exchange(bodies.info[info.source].next_image, image);
      info.image_index = index;
    }
    return true;
  }

  bool link_shapes() {
    for (const u32 shape : by_place(staging_.shape_places)) {
      if (!model_.shape_generations.in_use(shape)) continue;
      const u32 body = model_.shapes[shape].body;
      if (!is_body(body)) return false;
      if (model_.shapes[shape].has(ShapeInfo::sees_sensors)) ++model_.broadphase.sensor_seers;
      link_first(model_.shapes, model_.bodies.info[body].first_shape, shape);
    }
    return true;
  }

  // Each is made again, in its old row.
  bool add_pieces() {
    Pieces& pieces = model_.pieces;
    pieces.placed.assign(pieces.info.size(), {});
    pieces.more_placed.assign(pieces.more_local.size(), {});
    std::vector<u32> added;
    for (const u32 piece : by_place(staging_.piece_places)) {
      const PieceInfo saved = pieces.info[piece];
      if (saved.shape == 0) continue;
      const int most_corners = pieces.more_local.empty() ? 4 : Convex::max_points;
      if (saved.shape >= model_.shapes.size() || !model_.shape_generations.in_use(saved.shape) || saved.count < 1 ||
          saved.count > most_corners) {
        return false;
      }
      pieces.local[piece].head.count = saved.count;
      if (!fault_of(pieces.in_body(piece), model_.tuning()).empty()) return false;
      pieces.info.give_back(piece);
      add_piece(model_, saved.shape, pieces.in_body(piece));
      u8& flags = pieces.info[piece].flags;
      flags = (flags & ~PieceInfo::unpaired) | (saved.flags & PieceInfo::unpaired);
      requery(model_, piece);  // Every pair is new to the broadphase, but many have a contact already.
      added.push_back(piece);
    }
    pieces.unpaired = static_cast<u32>(
        std::ranges::count_if(added, [&](u32 piece) { return (pieces.info[piece].flags & PieceInfo::unpaired) != 0; }));
    place_now(model_, added);
    model_.broadphase.tidy();
    return true;
  }

  bool link_joints() {
    Joints& joints = model_.joints;
    for (u32 joint = 1; joint < joints.info.size(); ++joint) {
      if (!joints.generations.in_use(joint)) continue;
      JointInfo& info = joints.info[joint];
      info.family = family_of(info.kind, joints.records[joint]);
      for (u32 side = 0; side < 2; ++side) {
        if (info.bodies[side] != 0 && !is_body(info.bodies[side])) return false;
        link_edge(joints.info, model_.bodies.info[info.bodies[side]].first_joint, 2 * joint + side);
      }
      update_joint_sleep(model_, joint);
    }
    return true;
  }

  // They keep their sides, points, impulses and words, and get colours in the next step as after a sleep.
  bool link_contacts() {
    Contacts& contacts = model_.contacts;
    Table<PieceInfo>& pieces = model_.pieces.info;
    const auto is_piece = [&](u32 piece) { return piece < pieces.size() && pieces[piece].shape != 0; };
    for (u32 contact = 1; contact < contacts.links.size(); ++contact) {
      Pair pair = staging_.pairs[contact];
      if (pair.piece_a == 0) continue;
      if (!is_piece(pair.piece_a) || !is_piece(pair.piece_b) || pair.point_count() > 2) return false;
      const PieceInfo &a = pieces[pair.piece_a], &b = pieces[pair.piece_b];
      const bool sensor = model_.shapes[a.shape].has(ShapeInfo::sensor);
      if (a.body == b.body || (!sensor && a.count < b.count)) return false;
      pair.body_a = a.body;
      pair.body_b = b.body;
      pair.tail.contact = contact;
      ContactLink& link = contacts.links[contact];
      link.bucket = link.home = sensor ? Bucket::sensors : bucket_for(a, b);
      link.index = contacts.bucket(link.bucket).push(pair);
      for (u32 side = 0; side < 2; ++side)
        link_edge(contacts.links, pieces[pair.piece(side)].first_contact, 2 * contact + side);
    }
    return true;
  }

 private:
  bool is_body(u32 body) const { return body < model_.bodies.info.size() && model_.bodies.generations.in_use(body); }

  // The rows, with the older of any one owner first.
  std::vector<u32> by_place(const Array<u32>& places) const {
    Array<u64> order(staging_.memory), spare(staging_.memory);
    for (u32 row = 1; row < places.size(); ++row) order.push(keyed(places[row], row));
    sort_keyed(order, spare);
    return {order.begin(), order.end()};
  }

  Model& model_;
  Staging& staging_;
};

}  // namespace

std::string_view rebuild_caches(Model& model, Staging& staging) {
  Rebuilder rebuilder(model, staging);
  rebuilder.reset_null_rows();
  if (!rebuilder.link_bodies()) return "its images are inconsistent";
  if (!rebuilder.link_shapes()) return "its shapes are inconsistent";
  if (!rebuilder.link_joints()) return "its joints are inconsistent";
  if (const std::string_view fault = find_fault_short_of_pieces(model); !fault.empty()) return fault;
  if (!rebuilder.add_pieces()) return "its convex pieces are inconsistent";
  if (const std::string_view fault = find_fault_in_tiles(model); !fault.empty()) return fault;
  if (!rebuilder.link_contacts()) return "its contacts are inconsistent";
  for (u32 piece = 1; piece < model.pieces.info.size(); ++piece) review_contacts(model, piece);
  return {};
}

}  // namespace ledge
