// The world: it owns everything, steps it and answers queries.
#pragma once

#include <ledge/body.hpp>
#include <ledge/draw.hpp>
#include <ledge/error.hpp>
#include <ledge/events.hpp>
#include <ledge/jobs.hpp>
#include <ledge/joint.hpp>
#include <ledge/module.hpp>
#include <ledge/query.hpp>
#include <ledge/shape.hpp>
#include <ledge/snapshot.hpp>
#include <ledge/stats.hpp>
#include <ledge/tile_map.hpp>

#include <concepts>
#include <functional>
#include <memory>
#include <memory_resource>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace ledge {

/// Instruction sets, by vector width. All give the same results.
enum class Simd : std::uint8_t {
  scalar,
  sse4,  ///< 128 bits; on Arm, NEON.
  avx2,
  avx512,
};

/// A new world. A bad value is reported, and its default is used.
struct WorldDef {
  /// The length of a metre in your units, such as 32 for pixels. Every built-in length and speed scales with it.
  float units_per_meter = 1;
  /// Per second squared. If it points towards +y here, `Material::surface_speed` takes -y as the top.
  Vec2 gravity{0, -10 * units_per_meter};
  bool sleep = true;  ///< Whether bodies at rest stop being simulated.
  /// The fewest solver substeps in a step. Steps longer than 1/60 s take more, so that contacts stay as stiff.
  int substeps = 4;
  /// Slower impacts neither bounce nor count as hits. By default a hit takes 1 m/s, and so does a bounce against
  /// a gravity of 10 m/s² or more. Where less presses the shapes together, slower impacts bounce too.
  std::optional<float> bounce_speed{};

  int threads = 1;  ///< The most that work on a step, the caller's included.
  /// Supplies those threads. When null, the world starts its own. It must outlive the world.
  JobSystem* jobs = nullptr;
  /// Supplies the world's memory; by default `new` does.
  /// It must outlive the world, and be thread-safe with `threads`.
  std::pmr::memory_resource* allocator = nullptr;
  ErrorHandler on_error{};       ///< By default, errors are printed to standard error.
  Simd max_simd = Simd::avx512;  ///< The widest instruction set to use, if the processor has it.
  /// Where the generations of ids start. With zero each world picks its own, so that it can refuse another's ids.
  /// Give peers the same value if they exchange ids.
  std::uint32_t id_seed = 0;
  /// Whether the world times its steps, and leaves its threads idle while that is quicker. Results are the same.
  bool adaptive_threads = true;
};

/// A blast that pushes dynamic bodies away from a point.
struct Explosion {
  Vec2 position{0, 0};
  float radius = 1;              ///< A body that reaches within it gets the full impulse.
  float falloff = 0;             ///< Over this further distance the impulse fades to nothing.
  float impulse_per_length = 1;  ///< Per unit of the width that a body shows to the blast. Negative pulls.
  std::uint64_t mask = all_categories;
};

/// A simulation. Worlds share nothing. Any number of threads may call const members at once; a change needs
/// the world to itself. A refused call has no effect, goes to `WorldDef::on_error`, and returns a default value.
class World {
 public:
  explicit World(const WorldDef& def = {});
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  /// Advances by `dt` seconds. A step of zero does nothing but deliver the events of earlier changes.
  void step(float dt);
  /// What happened in the last step.
  Events events() const;
  /// Replaces `out` with the bodies that the last step simulated, or that have been woken since.
  /// Images are left out.
  void moved_bodies(std::vector<BodyMove>& out) const;

  /// Replaces `out` with the pose of each of `bodies`. For many bodies it is quicker than their views.
  void poses(std::span<const BodyId> bodies, std::vector<Pose>& out) const;

  /// Adds a body without shapes.
  BodyId create_body(const BodyDef& def = {});
  /// Adds a shape to a body, and updates the body's mass.
  ShapeId create_shape(BodyId body, const Geometry& geometry, const ShapeDef& def = {});
  /// Adds a tile map to a body, with a shape for each of its kinds, and updates the body's mass.
  TileMapId create_tile_map(BodyId body, const TileMapDef& def);
  /// Joins two bodies. A null id stands for the world.
  JointId create_joint(BodyId a, BodyId b, const JointGeometry& geometry, const JointDef& def = {});
  /// Couples two joints.
  JointId create_joint(const Gear& gear, const JointDef& def = {});
  /// Adds an image of a dynamic body: a body with copies of its shapes, that stands where `map` puts the source
  /// and passes every contact impulse back to it. The copies keep the hooks that their originals have now.
  /// An image is destroyed with its source, and when the source is disabled, changes type or gains or loses a shape.
  BodyId create_image(BodyId source, const ImageMap& map);

  /// Removes a body with its shapes, joints and images.
  void destroy(BodyId body);
  /// Removes a shape, and updates its body's mass.
  void destroy(ShapeId shape);
  /// Removes a tile map and the shapes of its kinds. Removing the last of those does the same.
  void destroy(TileMapId map);
  /// Removes a joint.
  void destroy(JointId joint);

  /// Whether the id names something in this world. This is never an error.
  bool contains(BodyId body) const;
  bool contains(ShapeId shape) const;
  bool contains(JointId joint) const;
  bool contains(TileMapId map) const;

  /// A view of a body.
  Body body(BodyId id) { return {*state_, id}; }
  ConstBody body(BodyId id) const { return {*state_, id}; }
  /// A view of a shape.
  Shape shape(ShapeId id) { return {*state_, id}; }
  ConstShape shape(ShapeId id) const { return {*state_, id}; }
  /// A view of a tile map.
  TileMap tile_map(TileMapId id) { return {*state_, id}; }
  ConstTileMap tile_map(TileMapId id) const { return {*state_, id}; }
  /// A view of a joint.
  Joint joint(JointId id) { return {*state_, id}; }
  ConstJoint joint(JointId id) const { return {*state_, id}; }

  /// Replaces `out` with every body, images included, by index.
  void bodies(std::vector<BodyId>& out) const;
  /// Replaces `out` with every tile map, by index.
  void tile_maps(std::vector<TileMapId>& out) const;
  /// Replaces `out` with every joint, by index.
  void joints(std::vector<JointId>& out) const;

  /// The first thing on a ray.
  std::optional<Hit> cast_ray(const Ray& ray, const QueryFilter& filter = {}) const;
  /// Anything on a ray: the quickest test of a line of sight.
  std::optional<Hit> cast_ray_any(const Ray& ray, const QueryFilter& filter = {}) const;
  /// Replaces `out` with the first hit on each shape along a ray, nearest first.
  void cast_ray_all(const Ray& ray, std::vector<Hit>& out, const QueryFilter& filter = {}) const;
  /// The first thing that a sliding piece meets.
  std::optional<Hit> cast_shape(const ShapeCast& cast, const QueryFilter& filter = {}) const;
  /// Replaces `out` with the first hit on each shape that a sliding piece meets, nearest first.
  void cast_shape_all(const ShapeCast& cast, std::vector<Hit>& out, const QueryFilter& filter = {}) const;
  /// How far a body's solid shapes can go, sliding along what they would collide with. It moves nothing.
  /// Replaces `out` with what they met, in order. An overlap that they start in is left first.
  SlideResult slide(BodyId body, const Slide& slide, std::vector<Hit>& out, const QueryFilter& filter = {}) const;
  /// Replaces `out` with the shapes that contain a point.
  void overlap_point(Vec2 point, std::vector<ShapeId>& out, const QueryFilter& filter = {}) const;
  /// Replaces `out` with the shapes that have a piece whose bounds overlap a box. For exact overlap use
  /// `overlap_shape`.
  void overlap_box(const Aabb& box, std::vector<ShapeId>& out, const QueryFilter& filter = {}) const;
  /// Replaces `out` with each piece whose bounds overlap a box. It costs no more on a large shape than on a small one.
  void overlap_pieces(const Aabb& box, std::vector<ShapePiece>& out, const QueryFilter& filter = {}) const;
  /// Replaces `out` with the awake dynamic bodies and images that are near a sensor which `module` has hooked, or at
  /// their present velocity will be within `seconds`. Before the first step it lists sleepers too.
  void near_sensors(const Module& module, float seconds, std::vector<BodyId>& out) const;
  /// Replaces `out` with the shapes that overlap a piece.
  void overlap_shape(const Convex& piece, std::vector<ShapeId>& out, const QueryFilter& filter = {}) const;
  /// The shape nearest to a piece, if any is within `max_distance`.
  std::optional<Nearest> nearest(const Convex& piece, float max_distance, const QueryFilter& filter = {}) const;
  /// Replaces `out` with the signed-gap manifold of every piece within `max_gap` of `piece`.
  /// As in the step, joins between pieces give none.
  void manifolds(const Convex& piece, float max_gap, std::vector<Proximity>& out, const QueryFilter& filter = {}) const;

  /// Makes a module from `(*this, args...)` and adds it. If this world has one of that type, returns that instead.
  template <std::derived_from<Module> M, class... Args>
  M& add(Args&&... args) {
    if (M* present = find<M>()) return *present;
    return static_cast<M&>(add_keyed(std::make_unique<M>(*this, std::forward<Args>(args)...), &detail::type_key<M>));
  }
  /// The module of that type, or null.
  template <std::derived_from<Module> M>
  M* find() {
    return static_cast<M*>(find_keyed(detail::type_key<M>));
  }
  template <std::derived_from<Module> M>
  const M* find() const {
    return static_cast<const M*>(find_keyed(detail::type_key<M>));
  }
  /// Adds a module that is known only by its name, so that one type can serve as many. Null after an error.
  Module* add_module(std::unique_ptr<Module> module);
  /// The module with that name, or null.
  Module* find_module(std::string_view name);

  /// Adds a lambda for one hook; see `Module` for each one's rules. Lambdas run in the order of adding.
  HookId on_before_step(std::function<void(float dt)> hook);
  /// Likewise, for the contacts of shapes with `ShapeDef::pre_solve`.
  HookId on_pre_solve(std::function<void(Contact& contact)> hook);
  /// Likewise, for the hits of shapes with `ShapeDef::pre_solve`.
  HookId on_accept_hit(std::function<bool(const PendingHit& hit)> hook);
  /// Likewise.
  HookId on_after_step(std::function<void(float dt)> hook);
  /// Stops calling a lambda. A `before_step` or `after_step` hook may remove any, itself included.
  void remove_hook(HookId hook);

  /// Sends an error to the world's handler, as a module should when it refuses a call.
  void report(const Error& error) const;
  /// Whether the world may be changed now. If not, reports that `call` came at the wrong moment.
  bool check_unlocked(std::string_view call) const;
  /// Whether the caller is inside a step, a hook or `draw`, where the world must not be replaced or destroyed.
  bool is_busy() const;

  /// Stores the whole state, modules included.
  void save(Snapshot& out) const;
  /// Returns to a saved state. The steps that follow are bit-identical to those that followed the save.
  /// Modules are matched by name: the world needs every one that was saved, and any other starts fresh.
  /// Its threads, lambdas and error handler are kept.
  void restore(const Snapshot& snapshot);
  /// Restores from the `Snapshot::bytes` of this release or an earlier one, checking them first.
  /// On failure, running out of memory included, the world is unchanged.
  Status load(std::span<const std::byte> bytes);
  /// A digest of every body's pose, velocity and sleep, to compare runs.
  std::uint64_t hash() const;
  /// A digest of all that `save` stores, the same on every platform and for every `WorldDef::id_seed`.
  /// When two differ, `first_difference` says where.
  std::uint64_t checksum() const;

  /// Per second squared.
  Vec2 gravity() const;
  /// Changes gravity, and wakes every body.
  void set_gravity(Vec2 gravity);
  /// Lets bodies sleep, or wakes them all for good.
  void set_sleep(bool enabled);
  /// Kicks the dynamic bodies around a point.
  void explode(const Explosion& explosion);
  /// Makes `origin` the new (0, 0), to keep precision in a large world.
  void shift_origin(Vec2 origin);

  /// Its settings as they are now, without the job system, the allocator and the error handler.
  WorldDef def() const;
  /// Whether `WorldDef::gravity` pointed towards +y.
  bool is_y_down() const;
  /// The length of a metre in this world's units.
  float units_per_meter() const;
  /// The gap within which shapes count as touching: 5 mm.
  float slop() const;
  /// The length of the step in progress, or else of the last one, in seconds.
  float time_step() const;
  /// The number of steps taken.
  std::uint64_t step_count() const;
  /// No point of a dynamic body moves faster than this now. It bounds how far to look for what may arrive in a step.
  float top_speed() const;
  /// The widest instruction set in use. Short loops take narrower ones.
  Simd simd() const;
  /// The source of the world's memory, for modules to share. It is counted in `Stats::memory_bytes`.
  std::pmr::memory_resource& allocator() const;

  /// Counts, memory and stage times.
  Stats stats() const;
  /// Times each stage of later steps, at the cost of a dozen clock readings a step.
  void set_profiling(bool enabled);
  /// Describes the world to a renderer.
  void draw(DebugDraw& draw, const DrawOptions& options = {}) const;

 private:
  Module& add_keyed(std::unique_ptr<Module> module, const detail::TypeKey* key);
  Module* find_keyed(const detail::TypeKey& key) const;

  std::unique_ptr<WorldState> state_;
};

}  // namespace ledge
