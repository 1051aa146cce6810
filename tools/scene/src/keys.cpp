#include "keys.hpp"

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>

namespace ledge::scene {
namespace {

Keys keys_of(std::integral auto number) { return number; }
using scene::keys_of;

template <class Enum>
Keys choice(Enum value, std::initializer_list<const char*> names) {
  return std::data(names)[static_cast<std::size_t>(value)];
}

Keys keys_of(BodyType type) { return choice(type, {"static", "kinematic", "dynamic"}); }
Keys keys_of(PathMode mode) { return choice(mode, {"ping_pong", "loop", "once"}); }
Keys keys_of(Easing easing) { return choice(easing, {"linear", "smooth"}); }
Keys keys_of(OnCrush policy) { return choice(policy, {"halt", "reverse", "phase", "ignore"}); }
Keys keys_of(PortalMode mode) { return choice(mode, {"seamless", "instant"}); }
Keys keys_of(const Reports& reports);
Keys keys_of(const Limits& limits);
Keys keys_of(const Motor& motor);
Keys keys_of(const Spring& spring);
Keys keys_of(const PlatformStart& start);
Keys keys_of(const Attractor& attractor);
Keys keys_of(const Mouth& mouth);

template <class T>
Keys keys_of(const std::vector<T>& items) {
  Keys list = Keys::array();
  for (const T& item : items) list.push_back(keys_of(item));
  return list;
}

template <class T>
Keys keys_of(const std::optional<T>& value) {
  return value ? keys_of(*value) : Keys();
}

// Collects the members of a definition that differ from those of a default one.
template <class Def>
class Changes {
 public:
  explicit Changes(const Def& def) : def_(def) {}

  template <class T>
  Changes& operator()(const char* key, T Def::*member) {
    Keys value = keys_of(def_.*member);
    if (value != keys_of(defaults_.*member)) keys_[key] = std::move(value);
    return *this;
  }
  // For a key that the reader needs, or gives another default.
  template <class T>
  Changes& always(const char* key, T Def::*member) {
    keys_[key] = keys_of(def_.*member);
    return *this;
  }
  Keys keys() { return std::move(keys_); }

 private:
  const Def& def_;
  const Def defaults_{};
  Keys keys_ = Keys::object();
};

Keys with(Keys keys, const Keys& more) {
  keys.update(more);
  return keys;
}

Keys keys_of(const Reports& reports) {
  return Changes(reports)("touch", &Reports::touch)("hit", &Reports::hit)("impulse", &Reports::impulse).keys();
}

Keys keys_of(const Limits& limits) {
  const auto end = [](float value) { return std::abs(value) == unlimited ? Keys() : keys_of(value); };
  return Keys::array({end(limits.lower), end(limits.upper)});
}

Keys keys_of(const Motor& motor) {
  return Changes(motor)("speed", &Motor::speed).always("max_force", &Motor::max_force).keys();
}

Keys keys_of(const Spring& spring) {
  return Changes(spring).always("hertz", &Spring::hertz).always("damping", &Spring::damping).keys();
}

Keys keys_of(const PlatformStart& start) {
  Changes put(start);
  put("next_point", &PlatformStart::next_point);
  put("along", &PlatformStart::along);
  put("reversed", &PlatformStart::reversed);
  put("wait", &PlatformStart::wait);
  return put.keys();
}

Keys keys_of(const Attractor& attractor) {
  Changes put(attractor);
  put.always("strength", &Attractor::strength);
  put("radius", &Attractor::radius);
  put("center", &Attractor::center);
  return put.keys();
}

Keys keys_of(const Mouth& mouth) {
  return Changes(mouth).always("position", &Mouth::position)("angle", &Mouth::angle).keys();
}

struct GeometryKeys {
  static Keys ends(Vec2 a, Vec2 b) { return Keys::array({keys_of(a), keys_of(b)}); }

  Keys operator()(const Circle& circle) const {
    return Changes(circle).always("circle", &Circle::radius)("center", &Circle::center).keys();
  }
  Keys operator()(const Capsule& capsule) const {
    return {{"capsule", ends(capsule.a, capsule.b)}, {"radius", keys_of(capsule.radius)}};
  }
  Keys operator()(const Segment& segment) const { return {{"segment", ends(segment.a, segment.b)}}; }
  Keys operator()(const Box& box) const {
    return Changes(box)
        .always("box", &Box::size)("center", &Box::center)("angle", &Box::angle)("radius", &Box::radius)
        .keys();
  }
  Keys operator()(const Polygon& polygon) const {
    return Changes(polygon)("polygon", &Polygon::points)("radius", &Polygon::radius)("holes", &Polygon::holes).keys();
  }
  Keys operator()(const Chain& chain) const {
    return Changes(chain)("chain", &Chain::points)("loop", &Chain::loop).keys();
  }
  Keys operator()(const Tiles& tiles) const { return {{"tiles", tiles.rows}, {"size", keys_of(tiles.size)}}; }
};

// As in the reader, a kind has the keys for which it has members.
template <class Kind>
Keys joint_keys(const Kind& joint) {
  Changes put(joint);
  if constexpr (requires { joint.anchor; }) put.always("anchor", &Kind::anchor);
  if constexpr (requires { joint.anchor_b; }) put.always("anchor_b", &Kind::anchor_b);
  if constexpr (requires { joint.ground_a; })
    put.always("ground_a", &Kind::ground_a).always("ground_b", &Kind::ground_b);
  if constexpr (requires { joint.ratio; }) put("ratio", &Kind::ratio);
  if constexpr (requires { joint.axis; }) put("axis", &Kind::axis);
  if constexpr (requires { joint.angle; }) put("angle", &Kind::angle);
  if constexpr (requires { joint.length; }) put("length", &Kind::length);
  if constexpr (requires { joint.limits; }) put("limits", &Kind::limits);
  if constexpr (requires { joint.motor; }) put("motor", &Kind::motor);
  if constexpr (requires { joint.spring; }) put("spring", &Kind::spring);
  if constexpr (requires { joint.linear_spring; })
    put("linear_spring", &Kind::linear_spring)("angular_spring", &Kind::angular_spring);
  if constexpr (requires { joint.rest; }) put("rest", &Kind::rest);
  if constexpr (requires { joint.target; }) put("target", &Kind::target);
  if constexpr (requires { joint.max_force; }) put("max_force", &Kind::max_force);
  if constexpr (requires { joint.max_torque; }) put("max_torque", &Kind::max_torque);
  return put.keys();
}

}  // namespace

Keys keys_of(float number) {
  // Whole numbers up to here are exact, and look better without ".0".
  if (std::abs(number) < 1e7f && number == std::trunc(number)) return static_cast<int>(number);
  std::array<char, 32> text{};
  for (int digits = std::numeric_limits<float>::digits10; digits <= std::numeric_limits<float>::max_digits10;
       ++digits) {
    std::snprintf(text.data(), text.size(), "%.*g", digits, static_cast<double>(number));
    const double rounded = std::strtod(text.data(), nullptr);
    if (std::abs(rounded) <= unlimited && static_cast<float>(rounded) == number) return rounded;
  }
  return static_cast<double>(number);
}

Keys keys_of(Vec2 point) { return Keys::array({keys_of(point.x), keys_of(point.y)}); }
Keys keys_of(const Pose& pose) { return {{"position", keys_of(pose.position)}, {"angle", keys_of(pose.angle)}}; }

Keys keys_of(Value value) {
  if (value.is(Value::Kind::null)) return {};
  if (value.is(Value::Kind::boolean)) return value.as<bool>();
  if (value.is(Value::Kind::natural)) return value.bits();
  if (value.is(Value::Kind::real)) return value.number("a number");
  if (value.is(Value::Kind::string)) return value.string();
  Keys copy = value.is(Value::Kind::list) ? Keys::array() : Keys::object();
  for (const Value item : value)
    (copy.is_array() ? copy.emplace_back() : copy[std::string(item.key())]) = keys_of(item);
  return copy;
}

Keys keys_of(const BodyDef& def) {
  Changes put(def);
  put("type", &BodyDef::type);
  put("position", &BodyDef::position);
  put("angle", &BodyDef::angle);
  put("velocity", &BodyDef::velocity);
  put("angular_velocity", &BodyDef::angular_velocity);
  put("linear_damping", &BodyDef::linear_damping);
  put("angular_damping", &BodyDef::angular_damping);
  put("gravity_scale", &BodyDef::gravity_scale);
  put("bullet", &BodyDef::bullet);
  if (def.type != BodyType::static_ && def.enabled) put("awake", &BodyDef::awake);
  put("can_sleep", &BodyDef::can_sleep);
  put("enabled", &BodyDef::enabled);
  put("user_data", &BodyDef::user_data);
  return with(
      put.keys(),
      Changes(def.locks)("fixed_x", &Locks::x)("fixed_y", &Locks::y)("fixed_rotation", &Locks::rotation).keys());
}

Keys keys_of(const Mass& mass) {
  return Changes(mass)
      .always("mass", &Mass::mass)
      .always("center", &Mass::center)
      .always("inertia", &Mass::inertia)
      .keys();
}

Keys keys_of(const Field& field) {
  Changes put(field);
  put("gravity", &Field::gravity);
  put("force", &Field::force);
  put("torque", &Field::torque);
  put("flow", &Field::flow);
  put("angular_flow", &Field::angular_flow);
  put("drag", &Field::drag);
  put("angular_drag", &Field::angular_drag);
  return put.keys();
}

Keys keys_of(const Geometry& geometry) { return std::visit(GeometryKeys(), geometry); }

Keys keys_of(const ShapeDef& def) {
  Changes put(def);
  put("density", &ShapeDef::density);
  put("friction", &ShapeDef::friction);
  put("restitution", &ShapeDef::restitution);
  put("surface_speed", &ShapeDef::surface_speed);
  put("rolling_resistance", &ShapeDef::rolling_resistance);
  put("sensor", &ShapeDef::sensor);
  put("sees_sensors", &ShapeDef::sees_sensors);
  put("reports", &ShapeDef::reports);
  put("user_data", &ShapeDef::user_data);
  return with(
      put.keys(),
      Changes(def.filter)("category", &Filter::category)("mask", &Filter::mask)("group", &Filter::group).keys());
}

Keys keys_of(const JointGeometry& geometry) {
  const Keys type =
      choice(geometry.index(), {"revolute", "prismatic", "wheel", "distance", "weld", "motor", "mouse", "pulley"});
  return with({{"type", type}}, std::visit([](const auto& joint) { return joint_keys(joint); }, geometry));
}

Keys keys_of(const JointDef& def) {
  Changes put(def);
  put("collide", &JointDef::collide);
  put("break_force", &JointDef::break_force);
  put("break_torque", &JointDef::break_torque);
  put("user_data", &JointDef::user_data);
  return put.keys();
}

Keys keys_of(const PlatformDef& def) {
  Changes put(def);
  put("path", &PlatformDef::path);
  put("speed", &PlatformDef::speed);
  put("mode", &PlatformDef::mode);
  put("easing", &PlatformDef::easing);
  put("spin", &PlatformDef::spin);
  put("delay", &PlatformDef::delay);
  put("wait", &PlatformDef::wait);
  put("driven", &PlatformDef::driven);
  put("carry", &PlatformDef::carry);
  put("clearance", &PlatformDef::clearance);
  put("on_crush", &PlatformDef::on_crush);
  put("start", &PlatformDef::start);
  return put.keys();
}

Keys keys_of(const OneWayDef& def) {
  Changes put(def);
  put("direction", &OneWayDef::direction);
  put("fixed_in_world", &OneWayDef::fixed_in_world);
  put("tolerance", &OneWayDef::tolerance);
  return put.keys();
}

Keys keys_of(const AreaDef& def) {
  Changes put(def);
  put("density", &AreaDef::density);
  put("flow", &AreaDef::flow);
  put("drag", &AreaDef::drag);
  put("angular_drag", &AreaDef::angular_drag);
  put("gravity", &AreaDef::gravity);
  put("attractor", &AreaDef::attractor);
  put("priority", &AreaDef::priority);
  return put.keys();
}

Keys keys_of(const CharacterDef& def) {
  Changes put(def);
  put("speed", &CharacterDef::speed);
  put("acceleration_time", &CharacterDef::acceleration_time);
  put("air_control", &CharacterDef::air_control);
  put("max_slope", &CharacterDef::max_slope);
  put("step_height", &CharacterDef::step_height);
  put("jump_height", &CharacterDef::jump_height);
  put("jump_cut", &CharacterDef::jump_cut);
  put("coyote_time", &CharacterDef::coyote_time);
  put("jump_buffer", &CharacterDef::jump_buffer);
  put("air_jumps", &CharacterDef::air_jumps);
  put("max_fall_speed", &CharacterDef::max_fall_speed);
  put("wall_slide_speed", &CharacterDef::wall_slide_speed);
  put("wall_jump", &CharacterDef::wall_jump);
  put("up", &CharacterDef::up);
  put("right", &CharacterDef::right);
  put("corner_slip", &CharacterDef::corner_slip);
  put("ledge_nudge", &CharacterDef::ledge_nudge);
  put("wall_jump_reach", &CharacterDef::wall_jump_reach);
  put("platform_memory", &CharacterDef::platform_memory);
  put("climb_speed", &CharacterDef::climb_speed);
  put("swim_speed", &CharacterDef::swim_speed);
  put("max_push_force", &CharacterDef::max_push_force);
  put("pushes_characters", &CharacterDef::pushes_characters);
  return put.keys();
}

Keys keys_of(CharacterMode mode) { return choice(mode, {"walk", "climb", "swim", "hang", "fly", "manual"}); }

Keys keys_of(const SurfaceDef& def) {
  return Changes(def)("grip", &SurfaceDef::grip)("wall_jump", &SurfaceDef::wall_jump)("ladder", &SurfaceDef::ladder)
      .keys();
}

Keys keys_of(const PortalDef& def) {
  Changes put(def);
  put.always("a", &PortalDef::a).always("b", &PortalDef::b).always("width", &PortalDef::width);
  put("mode", &PortalDef::mode);
  put("mask", &PortalDef::mask);
  put("open", &PortalDef::open);
  put("offset", &PortalDef::offset);
  put("cooldown", &PortalDef::cooldown);
  put("max_speed", &PortalDef::max_speed);
  put("user_data", &PortalDef::user_data);
  return put.keys();
}

}  // namespace ledge::scene
