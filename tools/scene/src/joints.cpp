// The keys of joints, at creation and in the script.
#include "site.hpp"

namespace ledge::scene {

// Null leaves that end open.
static void parse(Value value, Limits& out) {
  const auto [lower, upper] = value.two("[lower, upper]");
  out = {lower.is(Value::Kind::null) ? -unlimited : lower.as<float>(),
         upper.is(Value::Kind::null) ? unlimited : upper.as<float>()};
}

static void parse(Value value, Motor& out) {
  Object object(value);
  object.read("speed", out.speed);
  const bool has_force = object.read("max_force", out.max_force);
  object.finish();
  // Such a motor would silently do nothing.
  if (!has_force && out.max_force == 0) object.need("max_force");
}

static void parse(Value value, Spring& out) {
  Object object(value);
  object.read("hertz", out.hertz);
  object.read("damping", out.damping);
  object.finish();
}

namespace {

bool read_def(Object& object, JointDef& def) {
  const bool collide = object.read("collide", def.collide);
  const bool force = object.read("break_force", def.break_force);
  const bool torque = object.read("break_torque", def.break_torque);
  return object.read("user_data", def.user_data) || collide || force || torque;
}

// Each key is named after the member that it sets, so a kind takes the keys for which it has members.
template <class Kind>
Kind read_kind(Object& object) {
  Kind joint;
  if constexpr (requires { joint.anchor; }) parse(object.need("anchor"), joint.anchor);
  if constexpr (requires { joint.anchor_b.x; }) joint.anchor_b = joint.anchor;
  if constexpr (requires { joint.anchor_b; }) object.read("anchor_b", joint.anchor_b);
  if constexpr (requires { joint.axis; }) object.read("axis", joint.axis);
  if constexpr (requires { joint.length; }) object.read("length", joint.length);
  if constexpr (requires { joint.limits; }) object.read("limits", joint.limits);
  if constexpr (requires { joint.motor; }) object.read("motor", joint.motor);
  if constexpr (requires { joint.spring; }) object.read("spring", joint.spring);
  if constexpr (requires { joint.rest; }) object.read("rest", joint.rest);
  if constexpr (requires { joint.angle; }) object.read("angle", joint.angle);
  if constexpr (requires { joint.target; }) object.read("target", joint.target);
  if constexpr (requires { joint.max_force; }) object.read("max_force", joint.max_force);
  if constexpr (requires { joint.max_torque; }) object.read("max_torque", joint.max_torque);
  return joint;
}

Weld read_weld(Object& object) {
  auto weld = read_kind<Weld>(object);
  object.read("spring", weld.linear_spring);
  weld.angular_spring = weld.linear_spring;
  object.read("linear_spring", weld.linear_spring);
  object.read("angular_spring", weld.angular_spring);
  return weld;
}

Pulley read_pulley(Object& object) {
  auto pulley = read_kind<Pulley>(object);
  parse(object.need("ground_a"), pulley.ground_a);
  parse(object.need("ground_b"), pulley.ground_b);
  object.read("ratio", pulley.ratio);
  return pulley;
}

JointGeometry read_geometry(JointKind kind, Object& object) {
  switch (kind) {
    case JointKind::revolute:
      return read_kind<Revolute>(object);
    case JointKind::prismatic:
      return read_kind<Prismatic>(object);
    case JointKind::wheel:
      return read_kind<Wheel>(object);
    case JointKind::distance:
      return read_kind<DistanceJoint>(object);
    case JointKind::weld:
      return read_weld(object);
    case JointKind::motor:
      return read_kind<MotorJoint>(object);
    case JointKind::mouse:
      return read_kind<Mouse>(object);
    default:
      return read_pulley(object);
  }
}

JointId add_gear(Site& site, Object& object, const JointDef& def) {
  Gear gear{.first = site.named<JointId>(object.need("first")), .second = site.named<JointId>(object.need("second"))};
  object.read("ratio", gear.ratio);
  object.finish();
  return site.world.create_joint(gear, def);
}

JointId add_link(Site& site, JointKind kind, Object& object, const JointDef& def) {
  // A body that is left out is the world.
  const auto body = [&](std::string_view key) {
    const std::optional<Value> name = object.find(key);
    return name ? site.named<BodyId>(*name) : BodyId{};
  };
  const BodyId a = body("a");
  const BodyId b = body("b");
  const JointGeometry geometry = read_geometry(kind, object);
  object.finish();
  return site.world.create_joint(a, b, geometry, def);
}

}  // namespace

void add_joint(Site& site, Value value) {
  Object object(value);
  site.check_name<JointId>(object);
  const auto kind = object.need("type").choice<JointKind>(
      {"revolute", "prismatic", "wheel", "distance", "weld", "motor", "mouse", "pulley", "gear"});
  JointDef def;
  read_def(object, def);
  const JointId id = kind == JointKind::gear ? add_gear(site, object, def) : add_link(site, kind, object, def);
  if (id) site.roster.joints.add(id, value.index());
}

void change_joint(Site& site, JointId id, Object& action) {
  const Joint joint = site.world.joint(id);
  action.with<Limits>("limits", [&](const Limits& limits) { joint.set_limits(limits); });
  // What a motor or a spring leaves out stays as it is.
  if (const std::optional<Value> value = action.find("motor")) {
    Motor motor = joint.motor();
    parse(*value, motor);
    joint.set_motor(motor);
  }
  if (const std::optional<Value> value = action.find("spring")) {
    Spring spring = joint.spring();
    parse(*value, spring);
    joint.set_spring(spring);
  }
  action.with<float>("rest", [&](float rest) { joint.set_rest(rest); });
  action.with<Pose>("target", [&](const Pose& target) { joint.set_target(target); });
  if (JointDef def = joint.def(); read_def(action, def)) joint.set_def(def);
}

}  // namespace ledge::scene
