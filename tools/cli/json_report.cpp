#include "cli/json_report.hpp"

#include <nlohmann/json.hpp>
#include <vector>

#include "cli/summary.hpp"
#include "common/host.hpp"

namespace ledge::tools {
namespace {

// Keys keep their order, and a float is written with the fewest digits that read back as the same float.
using Json =
    nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, std::int64_t, std::uint64_t, float>;

Json json(Vec2 v) { return Json::array_t{v.x, v.y}; }

Json state_of(const Scene& scene, BodyId id) {
  const ConstBody body = scene.world().body(id);
  Json::object_t state;
  state.reserve(6);
  state["name"] = scene.name(id);
  state["position"] = json(body.position());
  state["angle"] = body.angle();
  state["velocity"] = json(body.velocity());
  state["angular_velocity"] = body.angular_velocity();
  state["awake"] = body.is_awake();
  return state;
}

// Writes the list an item at a time, so that a large one is never held.
void write_bodies(std::ostream& out, const Scene& scene, bool named_only) {
  std::vector<BodyId> bodies;
  scene.bodies(bodies);
  const char* separator = "";
  out << "\"bodies\":[";
  for (const BodyId id : bodies) {
    if (!named_only || !scene.name(id).empty()) out << std::exchange(separator, ",") << state_of(scene, id).dump();
  }
  out << ']';
}

class EventList {
 public:
  explicit EventList(const Scene& scene) : scene_(scene) {
    add_contacts(scene.world().events());
    add_others(scene.world().events());
    add_platforms(scene.world().find<Platforms>()->events());
    add_crossings(*scene.world().find<Portals>());
    add_characters(*scene.world().find<Characters>());
  }

  std::string text() const { return events_.dump(); }

 private:
  // Its name, or else its place in the order of creation; null for the world.
  template <class Id>
  Json who(Id id) const {
    if (!scene_.name(id).empty()) return scene_.name(id);
    return scene_.number(id) ? Json(*scene_.number(id)) : Json();
  }

  Json& add(const char* type) {
    Json& event = events_.emplace_back();
    event["type"] = type;
    return event;
  }

  Json& add(const char* type, const std::string& first_key, const Party& first, const std::string& second_key,
            const Party& second) {
    Json& event = add(type);
    for (const auto& [key, party] : {std::tie(first_key, first), std::tie(second_key, second)}) {
      event[key] = who(party.body);
      if (!scene_.name(party.shape).empty()) event[key + "_shape"] = scene_.name(party.shape);
      if (party.cell) event[key + "_cell"] = {party.cell.column, party.cell.row};
    }
    return event;
  }

  void add_contacts(const Events& events) {
    const auto add_pair = [&](const char* type, const auto& pair) -> Json& {
      Json& event = add(type, "a", pair.a, "b", pair.b);
      if constexpr (requires { pair.point; }) event["point"] = json(pair.point);
      if constexpr (requires { pair.normal; }) event["normal"] = json(pair.normal);
      return event;
    };
    for (const ContactBegin& begin : events.contact_begin) add_pair("contact_begin", begin);
    for (const ContactEnd& end : events.contact_end) add_pair("contact_end", end);
    for (const ContactHit& hit : events.contact_hit) add_pair("contact_hit", hit)["speed"] = hit.speed;
    for (const ContactImpulse& impulse : events.contact_impulse) {
      Json& event = add_pair("contact_impulse", impulse);
      event["normal_impulse"] = impulse.normal_impulse;
      event["friction_impulse"] = impulse.friction_impulse;
    }
  }

  void add_others(const Events& events) {
    for (const SensorEvent& e : events.sensor_begin) add("sensor_begin", "sensor", e.sensor, "visitor", e.visitor);
    for (const SensorEvent& e : events.sensor_end) add("sensor_end", "sensor", e.sensor, "visitor", e.visitor);
    for (const JointBreak& broken : events.joint_break) {
      Json& event = add("joint_break");
      event["joint"] = who(broken.joint);
      event["a"] = who(broken.body_a);
      event["b"] = who(broken.body_b);
      event["force"] = json(broken.force);
      event["torque"] = broken.torque;
    }
    for (const BodyId body : events.blown_up) add("blown_up")["body"] = who(body);
  }

  void add_pinch(const char* type, const Pinch& pinch) {
    Json& event = add(type);
    event["platform"] = who(pinch.platform);
    event["bodies"] = Json::array();
    for (const BodyId body : pinch.bodies) event["bodies"].push_back(who(body));
    event["obstacle"] = who(pinch.obstacle);
    event["point"] = json(pinch.point);
  }

  void add_platforms(const PlatformEvents& events) {
    for (const Pinch& pinch : events.pinch_begin) add_pinch("pinch_begin", pinch);
    for (const Pinch& pinch : events.pinch_end) add_pinch("pinch_end", pinch);
    for (const PlatformArrival& arrival : events.arrivals) {
      Json& event = add("arrival");
      event["platform"] = who(arrival.platform);
      event["point"] = arrival.point;
    }
  }

  void add_crossings(const Portals& portals) {
    for (const Crossing& crossing : portals.crossings()) {
      Json& event = add("crossing");
      event["portal"] = who(crossing.portal);
      event["entry"] = crossing.entry == PortalEnd::a ? "a" : "b";
      event["body"] = who(crossing.body);
    }
  }

  void add_characters(const Characters& characters) {
    std::vector<BodyId> bodies;
    characters.characters(bodies);
    for (const BodyId body : bodies) {
      const CharacterState state = characters.state(body);
      if (state.jumped) add("jump")["body"] = who(body);
      if (!state.landed) continue;
      Json& event = add("landing");
      event["body"] = who(body);
      event["ground"] = who(state.ground);
    }
  }

  const Scene& scene_;
  Json events_ = Json::array();
};

Json profile_of(const Measures& measures, const Profile& profile) {
  Json stages;
  for (std::size_t stage = 0; stage < stage_names.size(); ++stage) {
    stages[std::string(stage_names[stage])] = profile.stage_ms[stage];
  }
  Json all;
  all["stage_ms"] = stages;
  all["awake_bodies"] = measures.per_step(profile.awake_bodies);
  all["pairs"] = measures.per_step(profile.pairs);
  all["solved_contacts"] = measures.per_step(profile.solved_contacts);
  all["swept_bodies"] = measures.per_step(profile.swept_bodies);
  return all;
}

}  // namespace

void write_trace_line(std::ostream& out, const Scene& scene) {
  out << "{\"step\":" << scene.world().step_count() - 1 << ',';
  write_bodies(out, scene, true);
  out << ",\"events\":" << EventList(scene).text() << "}\n";
}

void write_report(std::ostream& out, const Scene& scene, const Measures& measures) {
  Json head;
  head["steps"] = measures.steps;
  head["step_ms"] = measures.step_ms;
  head["worst_step_ms"] = measures.worst_step_ms;
  head["memory_bytes"] = scene.world().stats().memory_bytes;
  head["hash"] = hash_text(scene.world());
  head["simd"] = simd_names[static_cast<std::size_t>(scene.world().simd())];
  if (measures.profile) head["profile"] = profile_of(measures, *measures.profile);
  std::string text = head.dump();
  text.back() = ',';
  out << text;
  write_bodies(out, scene, false);
  out << "}\n";
}

}  // namespace ledge::tools
