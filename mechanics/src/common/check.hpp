// Checking the arguments of a module's call.
#pragma once

#include <ledge/world.hpp>

#include <string_view>

namespace ledge {

/// Reports the first thing that is wrong with one call, and is false from then on.
///
///     if (!Check(world, "Things::add").unlocked().body(id).value(size > 0, "size is not positive")) return false;
class Check {
 public:
  Check(const World& world, std::string_view call) : world_(&world), call_(call) {}

  /// The world may be changed now.
  Check& unlocked();
  /// The id names a body.
  Check& body(BodyId id);
  /// The id names a body of this type, and not an image.
  Check& body(BodyId id, BodyType type);
  /// The id names a shape.
  Check& shape(ShapeId id);
  /// `ok` holds, or an id is at fault.
  Check& id(bool ok, std::string_view cause) { return require(ok, ErrorKind::bad_id, cause); }
  /// `ok` holds, or a value is at fault.
  Check& value(bool ok, std::string_view cause) { return require(ok, ErrorKind::bad_value, cause); }
  /// `ok` holds, or the call would pass a limit.
  Check& limit(bool ok, std::string_view cause) { return require(ok, ErrorKind::over_limit, cause); }

  explicit operator bool() const { return ok_; }

 private:
  Check& require(bool ok, ErrorKind kind, std::string_view cause);

  const World* world_;
  std::string_view call_;
  bool ok_ = true;
};

/// Whether `low <= value <= high`. False for NaN.
inline bool within(float value, float low, float high) { return value >= low && value <= high; }

/// Whether neither coordinate is larger than `limit`. False for NaN.
inline bool within(Vec2 v, float limit) { return within(v.x, -limit, limit) && within(v.y, -limit, limit); }

/// Whether a vector was once normalised. The margin is far more than rounding, since it only has to catch damage.
inline bool is_unit(Vec2 v) { return within(glm::dot(v, v), 0.99f, 1.01f); }

}  // namespace ledge
