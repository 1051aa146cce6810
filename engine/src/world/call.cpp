#include "world/call.hpp"

#include "geometry/cutting.hpp"

namespace ledge {

void Call::refuse(ErrorKind kind, std::string_view what, std::string_view fault) const {
  if (world.ruined) {
    world.hooks.on_error(
        {ErrorKind::wrong_moment, name_, "the world ran out of memory, and needs a restore or a load"});
    return;
  }
  world.hooks.on_error({kind, name_, std::string(what).append(fault)});
}

bool Call::missing(std::string_view what, u32 index) const {
  refuse(ErrorKind::bad_id, what, index == 0 ? " is null" : " is stale, or from another world");
  return false;
}

bool Call::piece(const Convex& value) const {
  const std::string_view fault = fault_of(value, model.tuning());
  return need(fault.empty(), fault);
}

}  // namespace ledge
