#include "common/check.hpp"

namespace ledge {

Check& Check::unlocked() {
  ok_ = ok_ && world_->check_unlocked(call_);
  return *this;
}

Check& Check::body(BodyId id) { return this->id(world_->contains(id), "the body id is null, stale or foreign"); }

Check& Check::body(BodyId id, BodyType type) {
  if (!body(id)) return *this;
  constexpr std::string_view causes[] = {"the body is not static", "the body is not kinematic",
                                         "the body is not dynamic"};
  const ConstBody view = world_->body(id);
  return value(view.type() == type, causes[static_cast<int>(type)]).value(view.source() == id, "the body is an image");
}

Check& Check::shape(ShapeId id) { return this->id(world_->contains(id), "the shape id is null, stale or foreign"); }

Check& Check::require(bool ok, ErrorKind kind, std::string_view cause) {
  if (ok_ && !ok) world_->report({kind, call_, cause});
  ok_ = ok_ && ok;
  return *this;
}

}  // namespace ledge
