// The checksum catches accidents. These checks make any bytes that pass safe to step: every index is in range, every
// list ends, and what is kept twice agrees. Stored impulses may be anything, since a body that they blow up is
// contained.
#include "snapshot/validate.hpp"

#include <bit>
#include <cmath>

#include "geometry/cutting.hpp"
#include "pairs/pairing.hpp"

namespace ledge {
namespace {

template <class Floats>
bool all_within(const Floats& record, float most) {
  const auto values = std::bit_cast<std::array<float, sizeof record / sizeof(float)>>(record);
  return std::ranges::all_of(values, [most](float value) { return std::abs(value) <= most; });
}

template <class Floats>
bool same_floats(const Floats& a, const Floats& b) {
  using Values = std::array<float, sizeof a / sizeof(float)>;
  return std::bit_cast<Values>(a) == std::bit_cast<Values>(b);
}

bool is_between(float value, float low, float high) { return value >= low && value <= high; }

// Nothing this near overlaps `no_box`.
constexpr float nearer_than_vast = 0.5f * vast;

bool map_fits(const ImageMap& map) {
  return all_within(map, limits::magnitude) &&
         all_within(std::array{map.from.pose.position, map.to.pose.position}, nearer_than_vast);
}

bool all_below(const Array<u32>& indices, u32 end) {
  return std::ranges::all_of(indices, [end](u32 index) { return index < end; });
}

template <class Test>
bool every(u32 begin, u32 end, const Test& test) {
  while (begin < end && test(begin)) ++begin;
  return begin >= end;
}

// Whether the free list holds each row that is not in use, once.
template <class Row, class InUse>
bool free_list_fits(const Table<Row>& table, const InUse& in_use) {
  std::vector<bool> listed(table.size());
  for (const u32 row : table.free) {
    if (row == 0 || row >= table.size() || listed[row]) return false;
    listed[row] = true;
  }
  return !in_use(0) && every(1, table.size(), [&](u32 row) { return in_use(row) != listed[row]; });
}

template <class Row>
bool awake_list_fits(const Table<Row>& table, const Array<u32>& list) {
  const auto listed = std::ranges::count_if(table.rows, [](const Row& row) { return row.awake_index != absent; });
  return static_cast<u32>(listed) == list.size() && every(0, list.size(), [&](u32 place) {
           return list[place] < table.size() && table[list[place]].awake_index == place;
         });
}

// Adds the length of a list to `count`. A list cannot loop if each row names the one that led to it.
template <class Row, class Belongs>
bool list_fits(const Table<Row>& table, u32 first, u32& count, const Belongs& belongs) {
  for (u32 previous = 0, row = first; row != 0; previous = std::exchange(row, table[row].next), ++count) {
    if (row >= table.size() || table[row].previous != previous || !belongs(row)) return false;
  }
  return true;
}

template <class Row, class Belongs>
bool edges_fit(const Table<Row>& table, u32 first, u32& count, const Belongs& belongs) {
  for (u32 previous = 0, edge = first; edge != 0; ++count) {
    const u32 row = edge / 2, side = edge % 2;
    if (row >= table.size() || table[row].previous[side] != previous || !belongs(row, side)) return false;
    previous = std::exchange(edge, table[row].next[side]);
  }
  return true;
}

// Each check relies on those before it.
struct Inspector {
  const Model& model;
  const Bodies& bodies = model.bodies;
  const Table<ShapeInfo>& shapes = model.shapes;
  const Pieces& pieces = model.pieces;
  const Contacts& contacts = model.contacts;
  const Joints& joints = model.joints;

  bool is_body(u32 row) const { return row < bodies.info.size() && bodies.generations.in_use(row); }
  bool is_shape(u32 row) const { return row < shapes.size() && model.shape_generations.in_use(row); }
  bool is_piece(u32 row) const { return row < pieces.info.size() && pieces.info[row].shape != 0; }
  bool is_joint(u32 row) const { return row < joints.info.size() && joints.generations.in_use(row); }
  bool is_contact(u32 row) const {
    const ContactLink& link = contacts.links[row];
    const auto bucket = static_cast<u32>(link.bucket);
    return bucket < bucket_count && link.index < contacts.buckets[bucket].size() &&
           contacts.pair(row).tail.contact == row;
  }

  bool sizes_fit() const {
    const auto sized = [](const auto& table, const auto&... arrays) {
      return table.size() > 0 && ((arrays.size() == table.size()) && ...);
    };
    return sized(bodies.info, bodies.generations.values, bodies.motion, contacts.colors) &&
           sized(shapes, model.shape_generations.values) &&
           sized(pieces.info, pieces.local, pieces.placed, pieces.bounds, model.broadphase.proxies) &&
           (sized(pieces.info, pieces.more_local, pieces.more_placed) ||
            (pieces.more_local.empty() && pieces.more_placed.empty())) &&
           sized(pieces.exposures) && sized(contacts.links, contacts.records) &&
           sized(joints.info, joints.generations.values, joints.records);
  }

  bool settings_fit() const {
    const Settings& settings = model.settings;
    const float meter = settings.tuning.meter;
    return is_between(meter, 1e-3f, 1e4f) && all_within(settings.gravity, limits::magnitude) &&
           is_between(settings.bounce_speed, 0, limits::magnitude) && std::abs(settings.surface_sign) == 1 &&
           settings.min_substeps - 1 < u32{Tuning::max_substeps} &&
           is_between(settings.time_step, 0, limits::time_step) && is_between(settings.substep, 0, limits::time_step) &&
           is_between(settings.top_speed, 0, unlimited) && is_between(settings.top_kinematic_speed, 0, unlimited);
  }

  bool body_fits(u32 body) const {
    const BodyInfo& info = bodies.info[body];
    if (!is_body(body)) {
      return (info.flags & ~BodyInfo::reshaped) == 0 && info.type == BodyType::static_ && !info.is_awake() &&
             (info.source | info.next_image) == 0 && (body == 0 || info.first_joint == 0);
    }
    const Motion& motion = bodies.motion[body];
    const Rotation turn = motion.place.rotation;
    return info.type <= BodyType::dynamic && info.is_dynamic() == (motion.inertia.inverse_mass > 0) &&
           (!info.is_awake() || (info.type != BodyType::static_ && info.has(BodyInfo::enabled))) &&
           all_within(motion.place, nearer_than_vast) &&
           is_between(turn.cos * turn.cos + turn.sin * turn.sin, 0.99f, 1.01f) &&
           all_within(motion.speed, limits::magnitude) && std::abs(motion.speed.angle) < 4 &&
           all_within(motion.size, nearer_than_vast) && motion.size.core >= 0 &&
           all_within(motion.inertia, limits::magnitude) && all_within(motion.past, nearer_than_vast) &&
           all_within(info.mass, unlimited) && all_within(info.mass.center, nearer_than_vast);
  }

  bool bodies_fit() const {
    const u32 count = bodies.info.size();
    return free_list_fits(bodies.info, [this](u32 row) { return is_body(row); }) &&
           awake_list_fits(bodies.info, bodies.awake) && all_below(bodies.reshaped, count) &&
           all_below(bodies.fell_asleep, count) && every(0, count, [this](u32 body) { return body_fits(body); });
  }

  bool images_fit() const {
    u32 chained = 0, sources = 0;
    for (u32 body = 0; body < bodies.info.size(); ++body) {
      const BodyInfo& source = bodies.info[body];
      if (source.source != 0) continue;
      ++sources;
      for (u32 image = source.next_image; image != 0; image = bodies.info[image].next_image) {
        if (!is_body(image) || ++chained > bodies.images.size()) return false;
        const BodyInfo& info = bodies.info[image];
        const auto takes_part = [](const BodyInfo& each) { return each.is_dynamic() && each.has(BodyInfo::enabled); };
        const bool fits = info.source == body && takes_part(source) && takes_part(info) && info.first_joint == 0 &&
                          info.is_awake() == source.is_awake() && info.image_index < bodies.images.size() &&
                          bodies.images[info.image_index].body == image &&
                          map_fits(bodies.images[info.image_index].map);
        if (!fits) return false;
      }
    }
    return chained == bodies.images.size() && sources + chained == bodies.info.size();
  }

  bool shape_fits(u32 shape, u32 body) const {
    const ShapeInfo& info = shapes[shape];
    const u32 source = bodies.info[body].source;
    return is_shape(shape) && is_body(body) && info.body == body &&
           (source == 0 ? info.source == 0 : is_shape(info.source) && shapes[info.source].body == source) &&
           info.kind <= ShapeKind::tiles && all_within(info.material, limits::magnitude) &&
           is_between(info.density, 0, limits::magnitude);
  }

  bool shapes_fit() const {
    u32 count = 0;
    const auto shapes_of_fit = [&](u32 body) {
      return list_fits(shapes, bodies.info[body].first_shape, count,
                       [&](u32 shape) { return shape_fits(shape, body); });
    };
    return free_list_fits(shapes, [this](u32 row) { return is_shape(row); }) &&
           (shapes[0].body | shapes[0].source) == 0 && every(0, bodies.info.size(), shapes_of_fit) &&
           count == shapes.live();
  }

  bool piece_fits(u32 piece, u32 shape) const {
    const PieceInfo& info = pieces.info[piece];
    const ShapeInfo& owner = shapes[shape];
    const LocalPiece& local = pieces.local[piece];
    const PlacedPiece& placed = pieces.placed[piece];
    const float most = model.tuning().max_coordinate;
    const bool more_corners_fit =
        pieces.more_local.empty()
            ? info.count <= 4
            : all_within(pieces.more_local[piece], most) && all_within(pieces.more_placed[piece], nearer_than_vast);
    return info.shape == shape && info.body == owner.body && local.head.body == info.body &&
           (info.awake_index != absent) == bodies.info[info.body].is_awake() && local.head.count == info.count &&
           placed.head.count == info.count && placed.head.radius == local.head.radius &&
           is_between(local.head.margin, 0, model.tuning().max_margin) &&
           all_within(std::array{local.corners01, local.corners23}, most) && more_corners_fit &&
           fault_of(pieces.in_body(piece), model.tuning()).empty() && all_within(placed, nearer_than_vast) &&
           all_within(pieces.bounds[piece], nearer_than_vast);
  }

  bool pieces_fit() const {
    u32 count = 0;
    const auto pieces_of_fit = [&](u32 shape) {
      const u32 before = count;
      return !is_shape(shape) || (list_fits(pieces.info, shapes[shape].first_piece, count,
                                            [&](u32 piece) { return piece_fits(piece, shape); }) &&
                                  count - before == shapes[shape].piece_count);
    };
    const auto is_idle_if_free = [&](u32 row) {
      return is_piece(row) || (pieces.info[row].awake_index == absent && pieces.info[row].flags == 0);
    };
    return free_list_fits(pieces.info, [this](u32 row) { return is_piece(row); }) &&
           awake_list_fits(pieces.info, pieces.awake) && every(0, pieces.info.size(), is_idle_if_free) &&
           all_below(pieces.requeried, pieces.info.size()) && (pieces.info[0].body | pieces.local[0].head.body) == 0 &&
           every(1, shapes.size(), pieces_of_fit) && count == pieces.info.live();
  }

  bool tile_kind_fits(u32 kind, u32 map, std::vector<bool>& outline_used) const {
    const TileMaps& tiles = model.tiles;
    const TileKindInfo& info = tiles.kinds[kind];
    for (u32 outline = info.first_outline; outline != 0; outline = tiles.outlines[outline].next) {
      if (outline >= outline_used.size() || outline_used[outline]) return false;
      if (!fault_of(tiles.outlines[outline].piece, model.tuning()).empty()) return false;
      outline_used[outline] = true;
    }
    return info.map == map && info.first_outline != 0 && info.number > 0 && info.number <= tiles.maps[map].kind_count &&
           is_shape(info.shape) && shapes[info.shape].tile_kind == kind && shapes[info.shape].source == 0 &&
           shapes[info.shape].body == tiles.maps[map].body;
  }

  bool tile_map_fits(u32 map, u32& kind_count, std::vector<bool>& outline_used) const {
    const TileMapInfo& info = model.tiles.maps[map];
    const TileLayout& layout = info.layout;
    const float most = model.tuning().max_coordinate;
    if (info.kind_count > limits::tile_kinds) return false;
    std::vector<bool> numbered(info.kind_count + 1);
    const auto kind_fits = [&](u32 kind) {
      if (!tile_kind_fits(kind, map, outline_used) || numbered[model.tiles.kinds[kind].number]) return false;
      numbered[model.tiles.kinds[kind].number] = true;
      return true;
    };
    return layout.columns > 0 && layout.rows > 0 && u64{layout.columns} * layout.rows <= limits::tiles &&
           layout.cell_size.x >= model.tuning().min_size && layout.cell_size.y >= model.tuning().min_size &&
           all_within(std::array{layout.origin, layout.origin + layout.cell_size * Vec2{layout.columns, layout.rows}},
                      most) &&
           is_between(info.overhang, 0, most / model.tuning().min_size) && info.first_kind != 0 &&
           list_fits(model.tiles.kinds, info.first_kind, kind_count, kind_fits);
  }

  bool tile_runs_fit(u32 shape) const {
    const TileMaps& tiles = model.tiles;
    const ShapeInfo& info = shapes[shape];
    if (!is_shape(shape) || info.kind != ShapeKind::tiles) return info.tile_kind == 0;
    if (info.tile_kind >= tiles.kinds.size() || tiles.kinds[info.tile_kind].map == 0 ||
        tiles.kinds[info.tile_kind].shape != (info.source != 0 ? info.source : shape)) {
      return false;
    }
    const TileLayout& layout = tiles.maps[tiles.kinds[info.tile_kind].map].layout;
    for (const u32 piece : model.pieces_of(shape)) {
      if (piece >= tiles.runs.size()) return false;
      const TileRun& run = tiles.runs[piece];
      if (run.first / layout.columns >= layout.rows || run.length == 0 ||
          run.length > layout.columns - run.first % layout.columns || run.flips >= 2 * Tile::transpose) {
        return false;
      }
    }
    return true;
  }

  bool tiles_fit() const {
    const TileMaps& tiles = model.tiles;
    if (tiles.maps.size() == 0 || tiles.maps.size() != tiles.generations.values.size() || tiles.kinds.size() == 0 ||
        tiles.outlines.size() == 0 || (tiles.maps[0].body | tiles.kinds[0].per_cell | tiles.kinds[0].shape) != 0) {
      return false;
    }
    u32 kind_count = 0;
    std::vector<bool> outline_used(tiles.outlines.size());
    const auto is_map = [&](u32 row) { return tiles.generations.in_use(row); };
    return free_list_fits(tiles.maps, is_map) &&
           free_list_fits(tiles.kinds, [&](u32 row) { return tiles.kinds[row].map != 0; }) &&
           every(1, tiles.maps.size(),
                 [&](u32 map) { return !is_map(map) || tile_map_fits(map, kind_count, outline_used); }) &&
           kind_count == tiles.kinds.live() &&
           free_list_fits(tiles.outlines, [&](u32 row) -> bool { return outline_used[row]; }) &&
           every(0, shapes.size(), [this](u32 shape) { return tile_runs_fit(shape); });
  }

  bool exposures_fit() const {
    std::vector<bool> used(pieces.exposures.size());
    u32 known = 0;
    for (const PieceInfo& info : pieces.info.rows) {
      if (info.exposure == PieceInfo::unknown) continue;
      ++known;
      if (info.exposure == PieceInfo::whole) continue;
      if (info.exposure >= used.size() || used[info.exposure]) return false;
      used[info.exposure] = true;
      const Exposure& exposure = pieces.exposures[info.exposure];
      if (exposure.count > exposure.windows.size() || !all_within(exposure.windows, unlimited)) return false;
    }
    return known == pieces.known_exposures &&
           free_list_fits(pieces.exposures, [&](u32 row) -> bool { return used[row]; });
  }

  // A search goes wherever boxes overlap, so a child that does not exist must have no box.
  template <class Exists>
  static bool boxes_fit(const Array<Node>& nodes, u32 children, const Exists& exists) {
    return nodes.size() == blocks_of(children, fanout) && every(0, nodes.size() * fanout, [&](u32 child) {
             const Aabb box = nodes[child / fanout].box(child % fanout);
             return same_floats(box, no_box) ||
                    (child < children && exists(child) && all_within(box, nearer_than_vast));
           });
  }

  bool tree_fits(Layer layer) const {
    const Tree& tree = model.broadphase.tree(layer);
    const auto is_filled = [&](u32 slot) { return tree.pieces[slot] != 0; };
    const auto slot_fits = [&](u32 slot) {
      const u32 piece = tree.pieces[slot];
      return piece == 0 ||
             (is_piece(piece) && model.broadphase.proxy(piece).word == Broadphase::Proxy::at(layer, slot).word);
    };
    const auto level_fits = [&](u32 level) {
      return boxes_fit(tree.levels[level], tree.levels[level - 1].size(), [](u32 /*child*/) { return true; });
    };
    const u32 slots = tree.pieces.size();
    return tree.depth >= 2 && tree.depth <= max_depth && tree.levels[tree.depth - 1].size() <= 1 &&
           (tree.depth == 2 || tree.levels[tree.depth - 2].size() > 1) && every(0, slots, slot_fits) &&
           tree.live == slots - static_cast<u32>(std::ranges::count(tree.pieces, 0U)) &&
           boxes_fit(tree.levels[0], slots, is_filled) && boxes_fit(tree.searched, slots, is_filled) &&
           every(1, tree.depth, level_fits) && tree.marks.size() == tree.leaf_count() &&
           all_below(tree.unfit, tree.leaf_count()) && all_below(tree.moved, tree.leaf_count());
  }

  bool trees_fit() const {
    u32 count = 0;
    for (const Tree& tree : model.broadphase.trees) count += tree.live;
    return every(0, layer_count, [this](u32 layer) { return tree_fits(static_cast<Layer>(layer)); }) &&
           count == pieces.info.live();
  }

  // Adds the pair's colour to `colors`, by body.
  bool pair_fits(const Pair& pair, std::vector<u32>& colors) const {
    const ContactLink& link = contacts.links[pair.tail.contact];
    const bool sensor = link.home == Bucket::sensors, solved = pair.color() != no_color;
    bool has_image = false;
    for (u32 side = 0; side < 2; ++side) {
      if (!is_piece(pair.piece(side)) || pieces.info[pair.piece(side)].body != pair.body(side)) return false;
      const BodyInfo& body = bodies.info[pair.body(side)];
      has_image = has_image || body.source != 0;
      if (!body.has(BodyInfo::enabled) || pair.has(Pair::fixed_a << side) == body.is_dynamic() ||
          pair.has(Pair::moving_a << side) != (body.type == BodyType::kinematic)) {
        return false;
      }
      if (!solved || !body.is_dynamic()) continue;
      const u32 bit = pair.color() < color_count ? u32{1} << pair.color() : 0;
      if (!body.is_awake() || (colors[pair.body(side)] & bit) != 0) return false;
      colors[pair.body(side)] |= bit;
    }
    const bool color_fits = pair.has(Pair::points) && link.bucket == link.home && !pair.has(Pair::dozing) &&
                            (has_image ? pair.color() == split_color : pair.color() <= split_color);
    return pair.body_a != pair.body_b &&
           (sensor || pieces.info[pair.piece_a].count >= pieces.info[pair.piece_b].count) &&
           link.home <= Bucket::sensors && (link.bucket == link.home || link.bucket == Bucket::parked) &&
           pair.has(Pair::image) == has_image && pair.point_count() <= (sensor ? 0 : 2) && (!solved || color_fits) &&
           (sensor || !pair.has(Pair::fixed_a) || !pair.has(Pair::fixed_b)) &&
           (sensor || link.home == bucket_for(pieces.info[pair.piece_a], pieces.info[pair.piece_b])) &&
           (!pair.has(Pair::rich) || pair.tail.contact < contacts.extras.size());
  }

  bool contacts_fit() const {
    if (!free_list_fits(contacts.links, [this](u32 row) { return is_contact(row); })) return false;
    std::size_t pairs = 0;
    for (const Array<Pair>& bucket : contacts.buckets) pairs += bucket.size();
    std::vector<u32> colors(bodies.info.size());
    const auto contact_fits = [&](u32 row) { return !is_contact(row) || pair_fits(contacts.pair(row), colors); };
    u32 edges = 0;
    const auto contacts_of_fit = [&](u32 piece) {
      return edges_fit(contacts.links, pieces.info[piece].first_contact, edges,
                       [&](u32 row, u32 side) { return is_contact(row) && contacts.pair(row).piece(side) == piece; });
    };
    return pairs == contacts.links.live() && every(1, contacts.links.size(), contact_fits) &&
           std::ranges::equal(colors, contacts.colors) && every(0, pieces.info.size(), contacts_of_fit) &&
           edges == 2 * pairs;
  }

  bool joint_fits(u32 joint) const {
    const JointInfo& info = joints.info[joint];
    const bool gear = info.kind == JointKind::gear, awake = info.awake_index != absent;
    if (info.kind > JointKind::gear || (!gear && info.coupled != std::array<u32, 2>{})) return false;
    if (!is_joint(joint)) return !awake && !gear && info.bodies == std::array<u32, 2>{};
    bool moves = false;
    for (u32 side = 0; side < 2; ++side) {
      const u32 index = info.bodies[side];
      if (index != 0 && !is_body(index)) return false;
      const BodyInfo& body = bodies.info[index];
      if (awake && body.is_dynamic() && !body.is_awake()) return false;
      moves = moves || body.is_dynamic();
      if (!gear) continue;
      if (!is_joint(info.coupled[side])) return false;
      const JointInfo& coupled = joints.info[info.coupled[side]];
      if (coupled.kind > JointKind::prismatic || coupled.geared == 0 || std::ranges::count(coupled.bodies, index) == 0)
        return false;
    }
    return info.bodies[0] != info.bodies[1] && info.family == family_of(info.kind, joints.records[joint]) &&
           (moves || !awake) && all_within(joints.records[joint].anchors, nearer_than_vast);
  }

  bool joints_fit() const {
    u32 edges = 0;
    const auto joints_of_fit = [&](u32 body) {
      return edges_fit(joints.info, bodies.info[body].first_joint, edges,
                       [&](u32 row, u32 side) { return is_joint(row) && joints.info[row].bodies[side] == body; });
    };
    return free_list_fits(joints.info, [this](u32 row) { return is_joint(row); }) &&
           awake_list_fits(joints.info, joints.awake) &&
           every(0, joints.info.size(), [this](u32 joint) { return joint_fits(joint); }) &&
           every(0, bodies.info.size(), joints_of_fit) && edges == 2 * joints.info.live();
  }
};

}  // namespace

std::string_view find_fault_short_of_pieces(const Model& model) {
  const Inspector inspector{model};
  if (!inspector.settings_fit()) return "a setting is out of range";
  if (!inspector.bodies_fit()) return "its bodies are inconsistent";
  if (!inspector.images_fit()) return "its images are inconsistent";
  if (!inspector.shapes_fit()) return "its shapes are inconsistent";
  return inspector.joints_fit() ? "" : "its joints are inconsistent";
}

std::string_view find_fault_in_tiles(const Model& model) {
  return Inspector{model}.tiles_fit() ? "" : "its tile maps are inconsistent";
}

std::string_view find_fault(const Model& model) {
  const Inspector inspector{model};
  if (!inspector.sizes_fit()) return "its tables differ in length";
  if (const std::string_view fault = find_fault_short_of_pieces(model); !fault.empty()) return fault;
  if (!inspector.pieces_fit()) return "its convex pieces are inconsistent";
  if (const std::string_view fault = find_fault_in_tiles(model); !fault.empty()) return fault;
  if (!inspector.exposures_fit()) return "the internal edges of its pieces are inconsistent";
  if (!inspector.trees_fit()) return "its broadphase is inconsistent";
  if (!inspector.contacts_fit()) return "its contacts are inconsistent";
  return {};
}

}  // namespace ledge
