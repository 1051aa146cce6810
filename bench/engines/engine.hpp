// What a benchmark asks of a physics engine, in Ledge's terms, so that each one is written once.
#pragma once

#include <ledge/engine.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace ledge::bench {

/// The length of every step, in seconds.
inline constexpr float tick = 1 / 60.f;

/// The bits of an engine's own id.
using Handle = std::uint64_t;

/// How a world is made. All else is each engine's default.
struct Settings {
  Vec2 gravity{0, -10};
  bool sleep = true;
  bool hook = false;  ///< Sends every contact to a pre-solve hook that reads its normal.
  bool profile = false;
  int threads = 1;
};

/// The time of one part of a step.
struct StageTime {
  std::string_view name;
  double ms;
};

/// One world of one engine.
class Engine {
 public:
  virtual ~Engine() = default;

  virtual Handle create_body(const BodyDef& def) = 0;
  /// A polygon must be convex, and a chain a loop that is solid from the inside.
  virtual Handle create_shape(Handle body, const Geometry& geometry, const ShapeDef& def) = 0;
  /// A revolute, wheel or distance joint.
  virtual Handle create_joint(Handle a, Handle b, const JointGeometry& geometry) = 0;
  virtual void destroy_body(Handle body) = 0;
  virtual void destroy_shape(Handle shape) = 0;
  virtual void destroy_joint(Handle joint) = 0;

  virtual bool contains(Handle body) const = 0;
  virtual Transform transform(Handle body) const = 0;
  /// Reads the poses of all of `added` in the engine's quickest way, and returns the sum of their positions.
  virtual Vec2 read_all() = 0;
  /// Visits the bodies that the last step moved, and returns the sum of their positions.
  virtual Vec2 read_moved() = 0;
  virtual void set_position(Handle body, Vec2 position) = 0;
  virtual void set_velocity(Handle body, Vec2 velocity) = 0;
  virtual void step() = 0;

  /// Each cast returns the fraction of its first hit, or 1.
  virtual float cast_ray(const Ray& ray) = 0;
  virtual float cast_shape(const ShapeCast& cast) = 0;
  /// Each overlap collects the shapes in a reused list, and returns their number.
  virtual std::size_t overlap_box(const Aabb& box) = 0;
  virtual std::size_t overlap_shape(const Convex& piece) = 0;

  /// Saves into a reused buffer, and returns the number of bytes.
  virtual std::size_t save() = 0;
  virtual void restore() = 0;

  virtual std::size_t memory_bytes() const = 0;
  /// Of the last step, under the engine's own names.
  virtual std::vector<StageTime> stage_times() const = 0;

  /// A body of the scene, without shapes.
  Handle add(const BodyDef& def) { return added_.emplace_back(create_body(def)); }
  /// A body of the scene, with one shape.
  Handle add(const BodyDef& def, const Geometry& geometry, const ShapeDef& shape = {}) {
    const Handle body = add(def);
    create_shape(body, geometry, shape);
    return body;
  }
  /// Every body that `add` has made, destroyed or not.
  const std::vector<Handle>& added() const { return added_; }

 private:
  std::vector<Handle> added_;
};

/// Makes a world.
using MakeEngine = std::unique_ptr<Engine> (*)(const Settings& settings);

std::unique_ptr<Engine> make_ledge(const Settings& settings);
std::unique_ptr<Engine> make_box2d(const Settings& settings);

}  // namespace ledge::bench
