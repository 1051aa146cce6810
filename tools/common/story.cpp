#include "common/story.hpp"

#include <algorithm>

namespace ledge::tools {
namespace {

template <class Id>
std::string called(const Scene& scene, Id id, const std::string& kind) {
  if (!scene.name(id).empty()) return printable(scene.name(id));
  return scene.number(id) ? kind + " " + std::to_string(*scene.number(id)) : "the world";
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown(text);
  std::ranges::replace_if(
      shown, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
  return shown;
}

std::vector<std::string> tell(const Scene& scene) {
  const World& world = scene.world();
  const auto body = [&](BodyId id) { return called(scene, id, "body"); };
  std::vector<std::string> story;

  const PlatformEvents platforms = world.find<Platforms>()->events();
  for (const Pinch& pinch : platforms.pinch_begin) {
    const std::string trapped = pinch.bodies.empty() ? "something" : body(pinch.bodies.front());
    story.push_back(body(pinch.platform) + " has " + trapped + " trapped against " + body(pinch.obstacle));
  }
  for (const Pinch& pinch : platforms.pinch_end) story.push_back(body(pinch.platform) + " is clear again");
  for (const Crossing& crossing : world.find<Portals>()->crossings()) {
    story.push_back(body(crossing.body) + " went through " + called(scene, crossing.portal, "portal"));
  }

  const Characters& characters = *world.find<Characters>();
  std::vector<BodyId> ids;
  characters.characters(ids);
  for (const BodyId id : ids) {
    const CharacterState state = characters.state(id);
    if (state.jumped) story.push_back(body(id) + " jumped");
    if (state.landed) story.push_back(body(id) + " landed on " + body(state.ground));
  }

  const Events events = world.events();
  for (const SensorEvent& visit : events.sensor_begin) {
    story.push_back(body(visit.visitor.body) + " entered " + body(visit.sensor.body));
  }
  for (const JointBreak& broken : events.joint_break) story.push_back(called(scene, broken.joint, "joint") + " broke");
  for (const BodyId id : events.blown_up) story.push_back(body(id) + " left the limits, and was disabled");
  return story;
}

}  // namespace ledge::tools
