#include <bit>

#include "engines/engine.hpp"

namespace ledge::bench {
namespace {

BodyId body_id(Handle handle) { return std::bit_cast<BodyId>(handle); }

class Ledge final : public Engine {
 public:
  explicit Ledge(const Settings& settings)
      : world_({.gravity = settings.gravity, .sleep = settings.sleep, .threads = settings.threads}),
        hook_(settings.hook) {
    world_.set_profiling(settings.profile);
    if (!hook_) return;
    world_.on_pre_solve([](Contact& contact) {
      if (contact.normal().y > 2) contact.disable();
    });
  }

  Handle create_body(const BodyDef& def) override { return std::bit_cast<Handle>(world_.create_body(def)); }
  Handle create_shape(Handle body, const Geometry& geometry, const ShapeDef& def) override {
    ShapeDef hooked = def;
    hooked.pre_solve = hook_;
    return std::bit_cast<Handle>(world_.create_shape(body_id(body), geometry, hooked));
  }
  Handle create_joint(Handle a, Handle b, const JointGeometry& geometry) override {
    return std::bit_cast<Handle>(world_.create_joint(body_id(a), body_id(b), geometry));
  }
  void destroy_body(Handle body) override { world_.destroy(body_id(body)); }
  void destroy_shape(Handle shape) override { world_.destroy(std::bit_cast<ShapeId>(shape)); }
  void destroy_joint(Handle joint) override { world_.destroy(std::bit_cast<JointId>(joint)); }

  bool contains(Handle body) const override { return world_.contains(body_id(body)); }
  Transform transform(Handle body) const override { return world_.body(body_id(body)).transform(); }
  Vec2 read_all() override {
    while (ids_.size() < added().size()) ids_.push_back(body_id(added()[ids_.size()]));
    world_.poses(ids_, poses_);
    Vec2 sum{0, 0};
    for (const Pose& pose : poses_) sum += pose.position;
    return sum;
  }
  Vec2 read_moved() override {
    world_.moved_bodies(moved_);
    Vec2 sum{0, 0};
    for (const BodyMove& move : moved_) sum += move.pose.position;
    return sum;
  }
  void set_position(Handle body, Vec2 position) override { world_.body(body_id(body)).set_pose({position, 0}); }
  void set_velocity(Handle body, Vec2 velocity) override { world_.body(body_id(body)).set_velocity(velocity); }
  void step() override { world_.step(tick); }

  float cast_ray(const Ray& ray) override {
    const std::optional<Hit> hit = world_.cast_ray(ray);
    return hit ? hit->fraction : 1;
  }
  float cast_shape(const ShapeCast& cast) override {
    const std::optional<Hit> hit = world_.cast_shape(cast);
    return hit ? hit->fraction : 1;
  }
  std::size_t overlap_box(const Aabb& box) override {
    world_.overlap_box(box, found_);
    return found_.size();
  }
  std::size_t overlap_shape(const Convex& piece) override {
    world_.overlap_shape(piece, found_);
    return found_.size();
  }

  std::size_t save() override {
    world_.save(snapshot_);
    return snapshot_.memory_bytes();
  }
  void restore() override { world_.restore(snapshot_); }

  std::size_t memory_bytes() const override { return world_.stats().memory_bytes; }
  std::vector<StageTime> stage_times() const override {
    const Stats stats = world_.stats();
    std::vector<StageTime> times;
    for (std::size_t i = 0; i < stage_names.size(); ++i) times.push_back({stage_names[i], stats.stage_ms[i]});
    return times;
  }

 private:
  World world_;
  bool hook_;
  std::vector<BodyId> ids_;
  std::vector<Pose> poses_;
  std::vector<BodyMove> moved_;
  std::vector<ShapeId> found_;
  Snapshot snapshot_;
};

}  // namespace

std::unique_ptr<Engine> make_ledge(const Settings& settings) { return std::make_unique<Ledge>(settings); }

}  // namespace ledge::bench
