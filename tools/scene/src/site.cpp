#include "site.hpp"

#include <cstdio>
#include <memory>

namespace ledge::scene {
namespace {

// A cause starts with the name of the argument, which is mostly its key too.
Value culprit(Value place, std::string_view cause) {
  const Value holder = place.is(Value::Kind::object) ? place : place.parent();
  return holder.member(cause.substr(0, cause.find_first_of(" .["))).value_or(place);
}

}  // namespace

Site::Site(const Document& document, WorldDef def, Value settings)
    : place_(settings), world(listening(std::move(def))), roster(world.add<Roster>(document)) {
  place_.reset();
  raise_refusal();
}

WorldDef Site::listening(WorldDef def) {
  def.on_error = [this, host = std::move(def.on_error)](const Error& error) {
    if (place_) {
      if (refusal_.empty()) refusal_ = culprit(*place_, error.cause).locate(error.cause);
    } else if (host) {
      const auto leave = [](std::atomic<int>* count) { --*count; };
      const std::unique_ptr<std::atomic<int>, decltype(leave)> guard(&reporting_, leave);
      ++reporting_;
      host(error);
    } else {
      std::fputs(("ledge: " + std::string(error.call) + ": " + std::string(error.cause) + "\n").c_str(), stderr);
    }
  };
  return def;
}

void Site::raise_refusal() {
  if (!refusal_.empty()) throw Fault(std::exchange(refusal_, {}));
}

void parse(Value value, Pose& out) {
  Object object(value);
  object.read("position", out.position);
  object.read("angle", out.angle);
  object.finish();
}

}  // namespace ledge::scene
