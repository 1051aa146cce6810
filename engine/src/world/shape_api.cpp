// The public calls on shapes.
#include "world/shape_api.hpp"

#include "edit/bodies.hpp"
#include "edit/shapes.hpp"
#include "geometry/assembling.hpp"
#include "geometry/cutting.hpp"
#include "islands/waking.hpp"
#include "pairs/pairing.hpp"
#include "pairs/touches.hpp"
#include "surface/internal_edges.hpp"

namespace ledge {
namespace {

const ShapeInfo& info_of(const WorldState* world, ShapeId id, std::string_view name) {
  return world->model.shapes[Call(*world, name).has(id) ? id.index : 0];
}

bool check(const Call& call, const Material& material) {
  return call.amount(material.friction, "friction") &&
         call.need(material.restitution >= 0 && material.restitution <= 1, "restitution is not from 0 to 1") &&
         call.velocity({material.surface_speed, 0}, "surface_speed") &&
         call.amount(material.rolling_resistance, "rolling_resistance");
}

Material material_of(const ShapeDef& def) {
  return {def.friction, def.restitution, def.surface_speed, def.rolling_resistance};
}

// Cuts geometry into pieces, and checks that the world has room for them and a shape.
bool cut(const Call& call, const Geometry& geometry, std::vector<Convex>& pieces) {
  const Model& model = call.model;
  if (const Error error = cut_into_pieces(geometry, model.tuning(), pieces); !error.cause.empty()) {
    call.refuse(error.kind, error.cause);
    return false;
  }
  return call.room(std::max<std::size_t>(model.pieces.info.live() + pieces.size(), model.shapes.live() + 1),
                   limits::pieces, "limits::pieces");
}

void set_report_flags(ShapeInfo& shape, Reports reports) {
  shape.set(ShapeInfo::report_touch, reports.touch);
  shape.set(ShapeInfo::report_hit, reports.hit);
  shape.set(ShapeInfo::report_impulse, reports.impulse);
}

// A call that changes one shape.
struct Change : Call {
  Change(const WorldState* state, ShapeId id, std::string_view name)
      : Call(*state, name), edited(writable(state).model), shape(id.index), allowed(may_change(id)) {}

  ShapeInfo& info() const { return edited.shapes[shape]; }
  bool is_original() const { return allowed && need(info().source == 0, "the shape is an image's: change its source"); }

  // Until the next use of the model's scratch list.
  std::span<const u32> pieces() const {
    edited.scratch.clear();
    for (const u32 piece : model.pieces_of(shape)) edited.scratch.push(piece);
    return edited.scratch.span();
  }

  // Calls `edit(ShapeInfo&)` and then `follow(piece)`, for the shape and for its images' copies.
  template <class Edit, class Follow>
  void apply(const Edit& edit, const Follow& follow) const {
    const auto change = [&](u32 index) {
      edit(edited.shapes[index]);
      for (const u32 piece : model.pieces_of(index)) follow(piece);
    };
    change(shape);
    if (info().source != 0) return;
    for (const u32 image : model.bodies.images_of(info().body)) {
      for (const u32 copy : model.shapes_of(image)) {
        if (model.shapes[copy].source == shape) change(copy);
      }
    }
  }

  void set_hook(u32 bit, bool on) const {
    const auto hooks = static_cast<u16>(on ? info().hooks | 1u << bit : info().hooks & ~(1u << bit));
    if (std::exchange(info().hooks, hooks) == hooks) return;
    for (const u32 piece : model.pieces_of(shape)) {
      forget_exposures_around(edited, piece);
      review_contacts(edited, piece);
    }
  }

  Model& edited;
  u32 shape;
  bool allowed;
};

}  // namespace

bool check_shape_def(const Call& call, const ShapeDef& def) {
  return call.amount(def.density, "density") && check(call, material_of(def));
}

ShapeInfo settings_of(const ShapeDef& def, ShapeKind kind) {
  ShapeInfo settings{.user_data = def.user_data,
                     .category = def.filter.category,
                     .mask = def.filter.mask,
                     .group = def.filter.group,
                     .hooks = static_cast<u16>(def.pre_solve ? 1 : 0),
                     .kind = kind,
                     .material = material_of(def),
                     .density = def.density};
  settings.set(ShapeInfo::sensor, def.sensor);
  settings.set(ShapeInfo::sees_sensors, def.sees_sensors);
  set_report_flags(settings, def.reports);
  return settings;
}

void finish_shapes(Model& model, std::span<const u32> shapes, std::span<const u32> pieces) {
  const u32 body = model.shapes[shapes.front()].body;
  for (const u32 shape : shapes) measure_new_shape(model, shape);
  settle_new_pieces(model, pieces);
  const BodyInfo& owner = model.bodies.info[body];
  if (!model.is_being_built(body)) wake(model, body);
  if (owner.is_awake()) set_in_motion(model, body);
}

ShapeId World::create_shape(BodyId body, const Geometry& geometry, const ShapeDef& def) {
  const Call call(*state_, "World::create_shape");
  if (!call.may_steer(body) || !check_shape_def(call, def)) return {};
  if (const Tiles* tiles = std::get_if<Tiles>(&geometry)) return create_tiles(call, body.index, *tiles, def);
  Model& model = state_->model;
  std::vector<Convex>& pieces = state_->new_pieces;
  if (!cut(call, geometry, pieces)) return {};

  remove_images(model, state_->hooks, body.index);
  const u32 shape = add_shape(model, body.index, settings_of(def, static_cast<ShapeKind>(geometry.index())));
  model.scratch.clear();
  for (const Convex& piece : pieces) model.scratch.push(add_piece(model, shape, piece));
  if (pieces.size() > 1024) pieces = std::vector<Convex>();  // A level's worth is not needed again.
  finish_shapes(model, {&shape, 1}, model.scratch.span());
  return model.shape_id(shape);
}

void World::destroy(ShapeId shape) {
  const Change call(state_.get(), shape, "World::destroy");
  if (!call.is_original()) return;
  const u32 body = call.info().body;
  remove_images(call.edited, state_->hooks, body);
  wake(call.edited, body);
  const Mass gone = mass_of_pieces(call.model, call.pieces());
  remove_shape(call.edited, shape.index);
  measure_change(call.edited, body, gone, {});
}

bool World::contains(ShapeId shape) const { return exists(state_->model, shape); }

BodyId ConstShape::body() const { return world_->model.bodies.id_of(info_of(world_, id_, "Shape::body").body); }

ShapeId ConstShape::source() const {
  const ShapeInfo& info = info_of(world_, id_, "Shape::source");
  return info.source != 0 ? world_->model.shape_id(info.source) : info.body != 0 ? id_ : ShapeId{};
}

ShapeKind ConstShape::kind() const { return info_of(world_, id_, "Shape::kind").kind; }
float ConstShape::density() const { return info_of(world_, id_, "Shape::density").density; }
Material ConstShape::material() const { return info_of(world_, id_, "Shape::material").material; }
Filter ConstShape::filter() const { return info_of(world_, id_, "Shape::filter").filter(); }
bool ConstShape::is_sensor() const { return info_of(world_, id_, "Shape::is_sensor").has(ShapeInfo::sensor); }
bool ConstShape::sees_sensors() const {
  return info_of(world_, id_, "Shape::sees_sensors").has(ShapeInfo::sees_sensors);
}
std::uint64_t ConstShape::user_data() const { return info_of(world_, id_, "Shape::user_data").user_data; }

Reports ConstShape::reports() const {
  const ShapeInfo& info = info_of(world_, id_, "Shape::reports");
  return {info.has(ShapeInfo::report_touch), info.has(ShapeInfo::report_hit), info.has(ShapeInfo::report_impulse)};
}

Geometry ConstShape::geometry() const {
  const Call call(*world_, "Shape::geometry");
  if (!call.has(id_)) return {};
  if (kind() != ShapeKind::tiles) {
    std::vector<Convex> parts;
    local_pieces(parts);
    return assemble(kind(), parts, call.model.tuning());
  }
  const Model& model = call.model;
  const TileLayout& layout = model.tiles.maps[model.tiles.kinds[model.shapes[id_.index].tile_kind].map].layout;
  Tiles tiles{std::vector(layout.rows, std::string(layout.columns, '.')), layout.cell_size.x};
  for (const u32 piece : model.pieces_of(id_.index)) {
    const TileRun& run = model.tiles.runs[piece];
    const Cell first = layout.cell_of(run.first);
    std::string& row = tiles.rows[layout.rows - 1 - static_cast<u32>(layout.level_of(first.row))];
    std::fill_n(row.begin() + first.column, run.length, '#');
  }
  return tiles;
}

ShapeDef ConstShape::def() const {
  if (!Call(*world_, "Shape::def").has(id_)) return {};
  const ShapeInfo& info = world_->model.shapes[id_.index];
  return {.density = info.density,
          .friction = info.material.friction,
          .restitution = info.material.restitution,
          .surface_speed = info.material.surface_speed,
          .rolling_resistance = info.material.rolling_resistance,
          .filter = info.filter(),
          .sensor = info.has(ShapeInfo::sensor),
          .pre_solve = (info.hooks & 1) != 0,
          .reports = reports(),
          .user_data = info.user_data,
          .sees_sensors = info.has(ShapeInfo::sees_sensors)};
}

bool ConstShape::is_hooked(const Module& module) const {
  const std::vector<Hooks::Entry>& order = world_->hooks.order;
  const auto entry = std::ranges::find(order, &module, &Hooks::Entry::module);
  const u32 hooks = info_of(world_, id_, "Shape::is_hooked").hooks;
  return entry != order.end() && (hooks >> entry->bit & 1) != 0;
}

Aabb ConstShape::bounds() const {
  if (!Call(*world_, "Shape::bounds").has(id_)) return {};
  Aabb all = no_box;
  for (const u32 piece : world_->model.pieces_of(id_.index)) all = all.merged(world_->model.pieces.bounds[piece]);
  return all.lower.x <= all.upper.x ? all : ConstBody(*world_, body()).bounds();
}

void ConstShape::pieces(std::vector<Convex>& out) const {
  out.clear();
  if (!Call(*world_, "Shape::pieces").has(id_)) return;
  for (const u32 piece : world_->model.pieces_of(id_.index)) out.push_back(world_->model.pieces.in_world(piece));
  std::ranges::reverse(out);
}

void ConstShape::local_pieces(std::vector<Convex>& out) const {
  out.clear();
  if (!Call(*world_, "Shape::local_pieces").has(id_)) return;
  for (const u32 piece : world_->model.pieces_of(id_.index)) out.push_back(world_->model.pieces.in_body(piece));
  std::ranges::reverse(out);
}

void ConstShape::overlaps(std::vector<ShapeId>& out) const {
  out.clear();
  const Call call(*world_, "Shape::overlaps");
  const Model& model = call.model;
  if (!call.has(id_) || !call.need(model.shapes[id_.index].has(ShapeInfo::sensor), "the shape is not a sensor")) return;
  for (const u32 piece : model.pieces_of(id_.index)) {
    for (const u32 edge : model.contacts_of(piece)) {
      if (edge % 2 != 0 || !model.contacts.links[edge / 2].has(ContactLink::touching)) continue;
      out.push_back(model.shape_id(named_shape(model, model.contacts.pair(edge / 2).piece_b)));
    }
  }
  std::ranges::sort(out);
  out.erase(std::unique(out.begin(), out.end()), out.end());
}

void Shape::set_geometry(const Geometry& geometry) const {
  const Change call(world_, id_, "Shape::set_geometry");
  std::vector<Convex> pieces;
  if (!call.is_original() ||
      !call.need(call.info().tile_kind == 0, "the shape is a kind of tile: use TileMap::set_outlines") ||
      !cut(call, geometry, pieces)) {
    return;
  }
  remove_images(call.edited, world_->hooks, call.info().body);
  call.info().kind = static_cast<ShapeKind>(geometry.index());
  set_pieces(call.edited, call.shape, pieces);
}

void Shape::set_density(float density) const {
  const Change call(world_, id_, "Shape::set_density");
  if (!call.is_original() || !call.amount(density, "density") || density == call.info().density) return;
  const Mass gone = mass_of_pieces(call.model, call.pieces());
  call.info().density = density;
  measure_change(call.edited, call.info().body, gone, call.pieces());
  wake(call.edited, call.info().body);
}

void Shape::set_material(const Material& material) const {
  const Change call(world_, id_, "Shape::set_material");
  if (!call.allowed || !check(call, material) || material == call.info().material) return;
  call.apply([&](ShapeInfo& shape) { shape.material = material; },
             [&](u32 piece) {
               wake_touching(call.edited, piece);
               review_contacts(call.edited, piece);
             });
  wake(call.edited, call.info().body);
}

void Shape::set_filter(const Filter& filter) const {
  const Change call(world_, id_, "Shape::set_filter");
  if (!call.allowed || filter == call.info().filter()) return;
  for (const u32 piece : call.model.pieces_of(call.shape)) wake_touching(call.edited, piece);
  wake(call.edited, call.info().body);
  call.apply(
      [&](ShapeInfo& shape) {
        std::tie(shape.category, shape.mask, shape.group) = std::tie(filter.category, filter.mask, filter.group);
      },
      [&](u32 piece) { recast_piece(call.edited, piece); });
}

void Shape::set_sensor(bool sensor) const {
  const Change call(world_, id_, "Shape::set_sensor");
  if (!call.is_original() || sensor == call.info().has(ShapeInfo::sensor)) return;
  for (const u32 piece : call.model.pieces_of(call.shape)) wake_touching(call.edited, piece);
  wake(call.edited, call.info().body);
  const Mass gone = mass_of_pieces(call.model, call.pieces());
  call.apply([&](ShapeInfo& shape) { shape.set(ShapeInfo::sensor, sensor); },
             [&](u32 piece) { recast_piece(call.edited, piece); });
  measure_change(call.edited, call.info().body, gone, call.pieces());
}

void Shape::set_sees_sensors(bool sees) const {
  const Change call(world_, id_, "Shape::set_sees_sensors");
  if (!call.is_original() || sees == call.info().has(ShapeInfo::sees_sensors)) return;
  u32& seers = call.edited.broadphase.sensor_seers;
  call.apply(
      [&](ShapeInfo& shape) {
        shape.set(ShapeInfo::sees_sensors, sees);
        seers = sees ? seers + 1 : seers - 1;
      },
      [&](u32 piece) {
        review_contacts(call.edited, piece);
        requery(call.edited, piece);
      });
}

void Shape::set_reports(Reports reports) const {
  const Change call(world_, id_, "Shape::set_reports");
  if (!call.allowed) return;
  call.apply([&](ShapeInfo& shape) { set_report_flags(shape, reports); },
             [&](u32 piece) { review_contacts(call.edited, piece); });
}

void Shape::set_user_data(std::uint64_t user_data) const {
  const Change call(world_, id_, "Shape::set_user_data");
  if (call.allowed) call.apply([&](ShapeInfo& shape) { shape.user_data = user_data; }, [](u32 /*piece*/) {});
}

void Shape::set_pre_solve(bool enabled) const {
  const Change call(world_, id_, "Shape::set_pre_solve");
  if (call.allowed) call.set_hook(0, enabled);
}

void Shape::set_hooked(const Module& module, bool hooked) const {
  const Change call(world_, id_, "Shape::set_hooked");
  const std::vector<Hooks::Entry>& order = world_->hooks.order;
  const auto entry = std::ranges::find(order, &module, &Hooks::Entry::module);
  if (call.allowed && call.need(entry != order.end(), "the module has not been added to this world"))
    call.set_hook(entry->bit, hooked);
}

}  // namespace ledge
