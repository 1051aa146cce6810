// The migration from version 1, which was release 0.1's memory: every array of its model in a fixed order, and then
// its modules in the order of adding. Only this file knows that layout. It uses none of today's model, and is frozen.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "snapshot/archive.hpp"

namespace ledge {
namespace {

using Point = glm::vec<2, float, glm::packed_highp>;
using OldId = Id<struct OldTag>;

constexpr std::size_t most_modules = 15;

// Members that are caches, and the padding, are `skipped`.
struct OldSettings {
  float units_per_meter, skipped[9];
  Point gravity;
  float bounce_speed, surface_sign;
  u32 substeps, sleep, id_seed;
  float time_step, substep, top_speed, top_kinematic_speed, skipped_2;
  u64 step_count;

  friend void list_columns(Columns& column, OldSettings& row) {
    column("step_count", row.step_count);
    column("units_per_meter", row.units_per_meter);
    column("gravity", row.gravity);
    column("bounce_speed", row.bounce_speed);
    column("surface_sign", row.surface_sign);
    column("substeps", row.substeps);
    column("sleep", row.sleep);
    column("id_seed", row.id_seed);
    column("time_step", row.time_step);
    column("substep", row.substep);
    column("top_speed", row.top_speed);
    column("top_kinematic_speed", row.top_kinematic_speed);
  }
};

// Lists the bits of `flags` from the lowest, and consecutive floats.
template <class Flags>
void list_bits(Columns& column, Flags& flags, std::initializer_list<const char*> names) {
  for (u64 bit = 1; const char* name : names) column.bit(name, flags, std::exchange(bit, bit * 2));
}
void list_floats(Columns& column, float* floats, std::initializer_list<const char*> names) {
  for (const char* name : names) column(name, *floats++);
}

struct OldGeneration {
  u32 value;

  friend void list_columns(Columns& column, OldGeneration& row) { column.generation("generation", row.value); }
};

struct OldBody {
  u16 flags;
  u8 type, skipped[5];
  u32 awake_index, first_shape, first_joint, source, skipped_2[2];
  u64 born;
  float mass[4];
  u64 user_data;

  friend void list_columns(Columns& column, OldBody& row) {
    list_bits(column, row.flags,
              {"enabled", "bullet", "can_sleep", "custom_mass", "reshaped", "lock_x", "lock_y", "lock_rotation"});
    column("type", row.type);
    column("source", row.source);
    column("born", row.born);
    list_floats(column, row.mass, {"mass", "mass_center.x", "mass_center.y", "inertia"});
    column("user_data", row.user_data);
  }
};

struct OldMotion {
  float floats[24];

  friend void list_columns(Columns& column, OldMotion& row) {
    list_floats(column, row.floats,
                {"center.x", "center.y", "rotation.cos", "rotation.sin", "velocity.x", "velocity.y", "angular_velocity",
                 "angle", "local_center.x", "local_center.y", "arm", "core"});
    list_floats(column, row.floats + 12,
                {"inverse_mass", "inverse_inertia", "linear_damping", "angular_damping", "force.x", "force.y", "torque",
                 "gravity_scale", "previous_center.x", "previous_center.y", "previous_angle", "rest_time"});
  }
};

struct OldFrame {
  float floats[6];

  friend void list_columns(Columns& column, OldFrame& row) {
    list_floats(column, row.floats,
                {"pose.position.x", "pose.position.y", "pose.angle", "velocity.x", "velocity.y", "angular_velocity"});
  }
};

struct OldImage {
  u32 body;
  OldFrame from, to;

  friend void list_columns(Columns& column, OldImage& row) {
    column("body", row.body);
    column("from", row.from);
    column("to", row.to);
  }
};

struct OldShape {
  u64 user_data, category, mask;
  std::int32_t group;
  u16 hooks;
  u8 flags, kind;
  float material[4];
  u32 body, source, skipped, first_piece, next, skipped_2;
  float density;
  u32 tile_columns, tile_rows;
  float tile_size;

  friend void list_columns(Columns& column, OldShape& row) {
    column("user_data", row.user_data);
    column("category", row.category);
    column("mask", row.mask);
    column("group", row.group);
    column.bit("pre_solve", row.hooks, 1);
    list_bits(column, row.flags, {"sensor", "report_touch", "report_hit", "report_impulse"});
    column("kind", row.kind);
    list_floats(column, row.material, {"friction", "restitution", "surface_speed", "rolling_resistance"});
    column("body", row.body);
    column("source", row.source);
    column("density", row.density);
  }
};

struct OldPiece {
  u32 shape, skipped[2];
  u8 corners, flags, skipped_2[10];
  u32 next, skipped_3;

  friend void list_columns(Columns& column, OldPiece& row) {
    column("shape", row.shape);
    column("corners", row.corners);
    column.bit("unpaired", row.flags, 4);
  }
};

template <int first>
struct OldCorners {
  Point corners[4];

  friend void list_columns(Columns& column, OldCorners& row) {
    for (int i = 0; i < 4; ++i) column("corner" + std::to_string(first + i), row.corners[i]);
  }
};

struct OldLocal {
  float radius, skipped[3];
  OldCorners<0> corners;

  friend void list_columns(Columns& column, OldLocal& row) {
    column("radius", row.radius);
    column("", row.corners);
  }
};

struct OldLink {
  u8 skipped[22], flags, skipped_2;

  friend void list_columns(Columns& column, OldLink& row) {
    list_bits(column, row.flags, {"touching", "reported", "disabled", "has_words"});
  }
};

struct OldContact {
  float floats[16];

  friend void list_columns(Columns& column, OldContact& row) {
    list_floats(column, row.floats,
                {"normal.x", "normal.y", "depth_a", "depth_b", "first.along_a", "first.along_b", "first.separation",
                 "friction", "second.along_a", "second.along_b", "second.separation", "restitution", "first_impulse",
                 "second_impulse", "friction_impulse", "total_impulse"});
  }
};

struct OldPair {
  u32 piece_a, piece_b, skipped[2], contact, state, skipped_2[2];

  friend void list_columns(Columns& column, OldPair& row) {
    column("piece_a", row.piece_a);
    column("piece_b", row.piece_b);
    list_bits(column, row.state, {"one_point", "two_points"});
  }
};

struct OldJoint {
  u8 kind, skipped, collide, geared;
  u32 bodies[2], skipped_2[4], coupled[2], skipped_3;
  float breaking[2];
  u64 user_data;

  friend void list_columns(Columns& column, OldJoint& row) {
    column("kind", row.kind);
    column("collide", row.collide);
    column("geared", row.geared);
    column("bodies", row.bodies);
    column("coupled", row.coupled);
    list_floats(column, row.breaking, {"break_force", "break_torque"});
    column("user_data", row.user_data);
  }
};

struct OldDrive {
  float floats[11], skipped;

  friend void list_columns(Columns& column, OldDrive& row) {
    list_floats(column, row.floats,
                {"hertz", "damping", "rest", "max_force", "motor_speed", "max_motor_force", "lower", "upper",
                 "spring_impulse", "motor_impulse", "limit_impulse"});
  }
};

struct OldJointRecord {
  float frame[11], skipped, reaction[3], skipped_2;
  OldDrive angular, linear;
  float grounds[4], skipped_3[4];

  friend void list_columns(Columns& column, OldJointRecord& row) {
    list_floats(column, row.frame,
                {"anchor_a.x", "anchor_a.y", "anchor_b.x", "anchor_b.y", "axis.x", "axis.y", "reference", "ratio",
                 "impulse.x", "impulse.y", "angle"});
    list_floats(column, row.reaction, {"reaction_force.x", "reaction_force.y", "reaction_torque"});
    column("angular", row.angular);
    column("linear", row.linear);
    list_floats(column, row.grounds, {"ground_a.x", "ground_a.y", "ground_b.x", "ground_b.y"});
  }
};

struct OldParty {
  OldId shape, body;
  u64 shape_data, body_data;

  friend void list_columns(Columns& column, OldParty& row) {
    column("shape", row.shape);
    column("body", row.body);
    column("shape_data", row.shape_data);
    column("body_data", row.body_data);
  }
};

struct OldEnd {
  OldParty a, b;

  friend void list_columns(Columns& column, OldEnd& row) {
    column("a", row.a);
    column("b", row.b);
  }
};

struct OldBegin {
  OldEnd parties;
  Point normal;

  friend void list_columns(Columns& column, OldBegin& row) {
    column("", row.parties);
    column("normal", row.normal);
  }
};

struct OldHit {
  OldEnd parties;
  float floats[5], skipped;

  friend void list_columns(Columns& column, OldHit& row) {
    column("", row.parties);
    list_floats(column, row.floats, {"point.x", "point.y", "normal.x", "normal.y", "speed"});
  }
};

struct OldImpulse {
  OldEnd parties;
  float floats[6];

  friend void list_columns(Columns& column, OldImpulse& row) {
    column("", row.parties);
    list_floats(column, row.floats,
                {"point.x", "point.y", "normal.x", "normal.y", "normal_impulse", "friction_impulse"});
  }
};

struct OldSensing {
  OldParty sensor, visitor;

  friend void list_columns(Columns& column, OldSensing& row) {
    column("sensor", row.sensor);
    column("visitor", row.visitor);
  }
};

struct OldBreak {
  OldId joint, body_a, body_b;
  u64 user_data;
  float floats[3], skipped;

  friend void list_columns(Columns& column, OldBreak& row) {
    column("joint", row.joint);
    column("body_a", row.body_a);
    column("body_b", row.body_b);
    column("user_data", row.user_data);
    list_floats(column, row.floats, {"force.x", "force.y", "torque"});
  }
};

static_assert(sizeof(OldSettings) == 96 && sizeof(OldBody) == 64 && sizeof(OldImage) == 52 && sizeof(OldShape) == 88 &&
              sizeof(OldPiece) == 32 && sizeof(OldLocal) == 48 && sizeof(OldJoint) == 56 &&
              sizeof(OldJointRecord) == 192 && sizeof(OldHit) == 88 && sizeof(OldBreak) == 48);

// A shape of tiles becomes a tile map with one kind, whose one outline fills the cell. The three share a row number.
struct NewMap {
  u32 generation, body, columns, rows, kind, kind_count;
  Point cell_size;

  friend void list_columns(Columns& column, NewMap& row) {
    column.generation("generation", row.generation);
    column("body", row.body);
    column("columns", row.columns);
    column("rows", row.rows);
    column("first_kind", row.kind);
    column("kind_count", row.kind_count);
    column("cell_size", row.cell_size);
  }
};

struct NewKind {
  u32 row, number, shape;

  friend void list_columns(Columns& column, NewKind& kind) {
    column("map", kind.row);
    column("first_outline", kind.row);
    column("number", kind.number);
    column("shape", kind.shape);
  }
};

struct NewOutline {
  Point points[4];
  u32 corners = 4;

  friend void list_columns(Columns& column, NewOutline& row) {
    column("points", row.points);
    column("corners", row.corners);
  }
};

struct NewRun {
  u32 first_cell, length;

  friend void list_columns(Columns& column, NewRun& row) {
    column("first_cell", row.first_cell);
    column("length", row.length);
  }
};

// Each piece of such a shape is a rectangle over a run of cells.
NewRun run_of(const OldShape& shape, const OldLocal& piece) {
  const auto count = [&](float length, u32 least, u32 most) {
    const double cells = std::round(static_cast<double>(length) / shape.tile_size);
    return cells >= most ? most : cells > least ? static_cast<u32>(cells) : least;
  };
  const Point lower = piece.corners.corners[0], upper = piece.corners.corners[2];
  const u32 column = count(lower.x, 0, shape.tile_columns - 1);
  const u32 row = shape.tile_rows - 1 - count(lower.y, 0, shape.tile_rows - 1);
  return {row * shape.tile_columns + column, count(upper.x, column + 1, shape.tile_columns) - column};
}

template <std::size_t size>
using Skipped = std::array<std::byte, size>;

// An array's first and last bytes are as they were. Between them are chunks: a bit for each of 512 words, and then the
// words whose bit is set. Any other repeats the word that lies a fixed distance before it.
bool unpack(Reader& in, std::span<std::byte> rows, std::size_t row_bytes) {
  constexpr std::size_t word = 4, vector = 32, chunk = 2048;
  const std::size_t unit = std::lcm(row_bytes, vector), distance = (256 + unit - 1) / unit * unit;
  std::size_t at = std::min(distance, rows.size());
  if (!in.read_bytes(rows.first(at))) return false;
  while (rows.size() - at >= chunk + vector) {
    std::array<u8, chunk / word / 8> bits{};
    if (!in.read(bits)) return false;
    for (std::size_t i = 0; i < chunk / word; ++i, at += word) {
      std::memcpy(&rows[at], &rows[at - distance], word);
      if ((bits[i / 8] >> i % 8 & 1) != 0 && !in.read_bytes(rows.subspan(at, word))) return false;
    }
  }
  return in.read_bytes(rows.subspan(at));
}

bool take_part(Reader& in, Bytes& part) {
  u64 size = 0;
  return in.read(size) && take_bytes(in, size, part);
}

class Migration {
 public:
  Migration(Bytes model, Archive& archive) : in_(model), archive_(archive) {}

  bool run() {
    const std::span<OldSettings> settings = keep<OldSettings>(1);
    sound_ = in_.read(settings[0]);
    open("world", settings);
    // The default threshold for a bounce was a metre a second. Today's default scales.
    add_flags("scaled_bounce", settings,
              [](const OldSettings& world) { return world.bounce_speed == world.units_per_meter; });
    const std::span<OldBody> bodies = read_bodies();
    read_pieces(read_shapes(bodies), settings[0].id_seed);
    skip_broadphase();
    read_contacts();
    read_table<OldJoint>("joints");
    add(take<OldGeneration>());
    add(take<OldJointRecord>());
    take<u32>();
    read_events("pending_events.");
    read_events("events.");
    std::erase_if(archive_.sheets, [](const Sheet& sheet) { return sheet.rows == 0; });
    return sound_ && in_.rest().empty();
  }

 private:
  template <class Row>
  std::span<Row> keep(std::size_t count) {
    const auto rows = std::make_shared<std::vector<Row>>(count);
    archive_.storage.push_back(rows);
    return *rows;
  }

  // The next array.
  template <class Row>
  std::span<Row> take(bool packed = true) {
    constexpr u64 best_packing = 32;
    u32 count = 0;
    sound_ = sound_ && in_.read(count) && count <= best_packing * in_.rest().size() / sizeof(Row);
    const std::span<Row> rows = keep<Row>(sound_ ? count : 0);
    const std::span<std::byte> bytes = std::as_writable_bytes(rows);
    sound_ = sound_ && (packed ? unpack(in_, bytes, sizeof(Row)) : in_.read_bytes(bytes));
    return rows;
  }

  void skip(std::size_t size) {
    Bytes skipped;
    sound_ = sound_ && take_bytes(in_, size, skipped);
  }

  // Starts a sheet, and gives the latest one more columns.
  template <class Row>
  std::span<Row> open(std::string name, std::span<Row> rows) {
    archive_.sheets.push_back({std::move(name), static_cast<u32>(rows.size())});
    add(rows);
    return rows;
  }
  template <class Row>
  void add(std::span<Row> rows, std::string_view name = {}) {
    Sheet& sheet = archive_.sheets.back();
    sound_ = sound_ && rows.size() == sheet.rows;
    if (sound_) sheet.add(Columns::of<Row>(), rows.data(), name);
  }

  template <class Row, class Test>
  void add_flags(std::string_view name, std::span<Row> rows, const Test& test) {
    const std::span<u8> flags = keep<u8>(rows.size());
    std::ranges::transform(rows, flags.begin(), test);
    add(flags, name);
  }

  template <class Row>
  std::span<Row> read_table(const std::string& name) {
    const std::span<Row> rows = take<Row>();
    open("free_" + name, take<u32>());
    sound_ = sound_ && !rows.empty();
    return open(name, rows);
  }

  // Each owner has a list of rows, newest first. A row's place is the number of those after it.
  template <class Owner, class Row>
  void add_places(std::span<Owner> owners, u32 Owner::*first, std::span<Row> rows) {
    const std::span<u32> places = keep<u32>(rows.size());
    std::vector<u32> list;
    std::size_t listed = 0;
    for (const Owner& owner : owners) {
      list.clear();
      for (u32 row = owner.*first; row != 0; row = rows[row].next) {
        sound_ = sound_ && row < rows.size() && ++listed < rows.size();
        if (!sound_) return;
        list.push_back(row);
      }
      for (u32 place = 0; place < list.size(); ++place) places[list[list.size() - 1 - place]] = place;
    }
    add(places, "place");
  }

  std::span<OldBody> read_bodies() {
    const std::span<OldBody> bodies = read_table<OldBody>("bodies");
    add(take<OldGeneration>());
    add(take<OldMotion>());
    add_flags("awake", bodies, [](const OldBody& body) { return body.awake_index != ~u32{0}; });
    add_flags("newly_jointed", bodies, [](const OldBody& body) { return body.first_joint != 0; });
    take<u32>();
    take<u32>();
    open("fell_asleep", take<u32>());
    open("images", take<OldImage>());
    return bodies;
  }

  std::span<OldShape> read_shapes(std::span<OldBody> bodies) {
    const std::span<OldShape> shapes = read_table<OldShape>("shapes");
    add(take<OldGeneration>());
    add_places(bodies, &OldBody::first_shape, shapes);
    for (u32 bit = 1; const SavedModule& module : archive_.modules) {
      add_flags("hooked_by." + module.name, shapes,
                [bit](const OldShape& shape) { return (shape.hooks >> bit & 1) != 0; });
      ++bit;
    }
    return shapes;
  }

  void read_pieces(std::span<OldShape> shapes, u32 id_seed) {
    const std::span<u32> tile_kinds = keep<u32>(shapes.size());
    add(tile_kinds, "tile_kind");
    const std::span<OldPiece> pieces = read_table<OldPiece>("pieces");
    add_places(shapes, &OldShape::first_piece, pieces);
    const std::span<OldLocal> local = take<OldLocal>();
    add(local);
    take<Skipped<64>>();
    if (const auto more = take<OldCorners<4>>(); !more.empty()) add(more);
    take<Skipped<32>>();
    take<Skipped<16>>();
    take<u32>();
    take<u32>();
    take<Skipped<184>>();
    take<u32>();
    skip(8);
    if (!sound_) return;

    make_tile_maps(shapes, tile_kinds, id_seed);
    const std::span<NewRun> runs = open("tile_runs", keep<NewRun>(pieces.size()));
    for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
      const u32 shape = pieces[piece].shape;
      if (shape < shapes.size() && tile_kinds[shape] != 0) runs[piece] = run_of(shapes[shape], local[piece]);
    }
  }

  void make_tile_maps(std::span<const OldShape> shapes, std::span<u32> tile_kinds, u32 id_seed) {
    constexpr u8 tiles = 6;  // As a kind of shape.
    const auto is_map = [](const OldShape& shape) { return shape.kind == tiles && shape.source == 0; };
    const auto rows = static_cast<std::size_t>(1 + std::ranges::count_if(shapes, is_map));
    const std::span<NewMap> maps = open("tile_maps", keep<NewMap>(rows));
    const std::span<NewKind> kinds = open("tile_kinds", keep<NewKind>(rows));
    const std::span<NewOutline> outlines = open("tile_outlines", keep<NewOutline>(rows));
    for (u32 index = 0, row = 0; index < shapes.size(); ++index) {
      const OldShape& shape = shapes[index];
      if (!is_map(shape)) continue;
      const float size = shape.tile_size;
      tile_kinds[index] = ++row;
      maps[row] = {2 * id_seed + 1, shape.body, shape.tile_columns, shape.tile_rows, row, 1, {size, size}};
      kinds[row] = {row, 1, index};
      outlines[row] = {{{0, 0}, {size, 0}, {size, size}, {0, size}}};
    }
    for (std::size_t index = 0; index < shapes.size(); ++index) {
      const u32 source = shapes[index].source;  // An image's copy shares its source's kind.
      if (source != 0 && source < shapes.size()) tile_kinds[index] = tile_kinds[source];
    }
  }

  void skip_broadphase() {
    constexpr int trees = 6, node_arrays = 8;
    for (int tree = 0; tree < trees; ++tree) {
      for (int i = 0; i < node_arrays; ++i) take<Skipped<256>>();
      take<u32>();
      take<u8>();
      take<u32>();
      take<u32>();
      skip(20);
    }
    take<u32>();
  }

  void read_contacts() {
    constexpr std::size_t buckets = 15;
    const std::span<OldPair> pairs = keep<OldPair>(read_table<OldLink>("contacts").size());
    add(take<OldContact>());
    take<Skipped<32>>();
    for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
      for (const OldPair& pair : take<OldPair>()) {
        sound_ = sound_ && pair.contact < pairs.size();
        if (sound_) pairs[pair.contact] = pair;
      }
    }
    add(pairs);
    open("contact_words", take<u32>());
    for (const SavedModule& module : archive_.modules) open("contact_words_of." + module.name, take<u32>());
    for (std::size_t unused = archive_.modules.size(); unused < most_modules; ++unused) take<u32>();
    take<u32>();
  }

  void read_events(const std::string& queue) {
    open(queue + "contact_begin", take<OldBegin>());
    open(queue + "contact_end", take<OldEnd>());
    open(queue + "contact_hit", take<OldHit>(false));
    open(queue + "contact_impulse", take<OldImpulse>());
    open(queue + "sensor_begin", take<OldSensing>());
    open(queue + "sensor_end", take<OldSensing>());
    open(queue + "joint_break", take<OldBreak>(false));
    open(queue + "blown_up", take<OldId>());
  }

  Reader in_;
  Archive& archive_;
  bool sound_ = true;
};

}  // namespace

bool read_version_1(Bytes body, Archive& archive) {
  Reader in(body);
  Bytes model, name, state;
  if (!take_part(in, model)) return false;
  while (!in.rest().empty()) {
    if (archive.modules.size() == most_modules || !take_part(in, name) || !take_part(in, state)) return false;
    archive.modules.push_back({{reinterpret_cast<const char*>(name.data()), name.size()}, 1, state});
  }
  return Migration(model, archive).run();
}

}  // namespace ledge
