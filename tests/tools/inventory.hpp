// Lists what a world holds, as text. The lists beside the kept saves were made with this by the release that wrote
// them, so it may not change what it prints.
#pragma once

#include <ledge/ledge.hpp>

#include <algorithm>
#include <cstdint>
#include <iomanip>
#include <sstream>
#include <string>
#include <vector>

namespace ledge::test {

/// A game's module, written as release 0.1's manual shows. Shapes that it hooks turn to ice after 20 steps of contact.
struct Frost final : Module {
  explicit Frost(World& /*world*/) {}

  std::string_view name() const override { return "frost"; }
  void pre_solve(Contact& contact) override {
    contact.set_word(contact.word() + 1);
    oldest = std::max(oldest, contact.word());
    if (contact.word() > 20) contact.set_friction(0);
  }
  void save(Writer& out) const override {
    out.write(oldest);
    out.write(chilled);
  }
  bool restore(Reader& in) override { return in.read(oldest) && in.read(chilled); }

  std::uint32_t oldest = 0;  ///< The most steps that a contact has lasted.
  std::vector<BodyId> chilled;
};

class Inventory {
 public:
  explicit Inventory(const World& world) : world_(world) {
    text_ << std::setprecision(9);
    line("world", world.step_count(), world.time_step(), world.units_per_meter(), world.gravity());
    const Events events = world.events();
    line("events", events.contact_begin.size(), events.contact_end.size(), events.contact_hit.size(),
         events.contact_impulse.size(), events.sensor_begin.size(), events.sensor_end.size(),
         events.joint_break.size());
    if (const auto* frost = world.find<Frost>()) line("frost", frost->oldest, frost->chilled.size());
    if (const auto* portals = world.find<Portals>()) add_portals(*portals);
    std::vector<JointId> joints;
    world.joints(joints);
    for (const JointId joint : joints) add_joint(world.joint(joint));
    std::vector<BodyId> bodies;
    world.bodies(bodies);
    for (const BodyId body : bodies) add_body(world.body(body));
  }

  /// A long list is cut, and ends with a digest of the whole.
  std::string text() const {
    constexpr std::size_t longest = 12'000;
    std::string all = text_.str();
    if (all.size() <= longest) return all;
    std::uint64_t digest = 0;
    for (const char letter : all) digest = digest * 1'000'003 + static_cast<unsigned char>(letter);
    return all.substr(0, all.find('\n', longest) + 1) + "digest " + std::to_string(digest) + "\n";
  }

 private:
  void put(const char* word) { text_ << word; }
  void put(Vec2 v) { text_ << ' ' << v.x + 0.f << ',' << v.y + 0.f; }
  template <class Tag>
  void put(Id<Tag> id) {
    text_ << ' ' << id.index << '#' << id.generation;
  }
  template <class T>
  void put(T value) {
    if constexpr (std::is_enum_v<T>) {
      text_ << ' ' << static_cast<int>(value);
    } else {
      text_ << ' ' << value + T{};
    }
  }
  void line(auto... values) {
    (put(values), ...);
    text_ << '\n';
  }

  void add_portals(const Portals& portals) {
    std::vector<PortalId> ids;
    portals.portals(ids);
    for (const PortalId id : ids) {
      const PortalDef def = portals.def(id);
      line("portal", id, def.a.position, def.a.angle, def.a.body, def.b.position, def.b.angle, def.b.body, def.width,
           def.mode, def.mask, def.open, def.offset, def.cooldown, def.user_data);
    }
    std::vector<Passage> passages;
    portals.passages(passages);
    for (const Passage& passage : passages) line("passage", passage.portal, passage.body, passage.image);
  }

  void add_joint(ConstJoint joint) {
    line("joint", joint.id(), joint.kind(), joint.body_a(), joint.body_b(), joint.anchor_a(), joint.anchor_b(),
         joint.axis(), joint.angle(), joint.limits().lower, joint.limits().upper, joint.motor().speed,
         joint.motor().max_force, joint.spring().hertz, joint.spring().damping, joint.reaction_force(),
         joint.def().collide, joint.def().break_force, joint.def().user_data);
  }

  void add_body(ConstBody body) {
    line("body", body.id(), body.type(), body.source(), body.center(), body.angle(), body.velocity(),
         body.angular_velocity(), body.mass().mass, body.mass().inertia, body.linear_damping(), body.angular_damping(),
         body.gravity_scale(), body.locks().x, body.locks().y, body.locks().rotation, body.is_bullet(), body.is_awake(),
         body.can_sleep(), body.is_enabled(), body.user_data());
    std::vector<ShapeId> shapes;
    body.shapes(shapes);
    for (const ShapeId shape : shapes) add_shape(world_.shape(shape));
    std::vector<Touch> touches;
    body.contacts(touches);
    std::ranges::sort(touches, {}, [](const Touch& touch) { return std::pair(touch.shape_b, touch.impulse); });
    for (const Touch& touch : touches) line("  touch", touch.shape_b, touch.impulse);

    if (const auto* platforms = world_.find<Platforms>(); platforms != nullptr && platforms->contains(body.id())) {
      const PlatformState state = platforms->state(body.id());
      line("  platform", state.next_point, state.reversed, state.waiting, state.finished, state.paused, state.pinched);
    }
    if (const auto* characters = world_.find<Characters>(); characters != nullptr && characters->contains(body.id())) {
      const CharacterDef def = characters->def(body.id());
      const CharacterState state = characters->state(body.id());
      line("  character", def.speed.value_or(-1), def.jump_height.value_or(-1), def.step_height.value_or(-1),
           def.air_jumps, def.wall_jump, state.grounded, state.ground, state.ground_normal);
    }
  }

  void add_shape(ConstShape shape) {
    std::vector<Convex> pieces;
    shape.local_pieces(pieces);
    Aabb bounds = pieces.empty() ? Aabb{} : pieces.front().bounds();
    for (const Convex& piece : pieces) bounds = bounds.merged(piece.bounds());
    std::vector<ShapeId> overlaps;
    if (shape.is_sensor()) shape.overlaps(overlaps);
    const Material material = shape.material();
    line("  shape", shape.id(), shape.kind(), shape.source(), pieces.size(), bounds.lower, bounds.upper,
         shape.density(), material.friction, material.restitution, material.surface_speed, material.rolling_resistance,
         shape.filter().category, shape.filter().mask, shape.filter().group, shape.is_sensor(), overlaps.size(),
         shape.reports().touch, shape.reports().hit, shape.reports().impulse, shape.user_data());
    if (const auto* one_ways = world_.find<OneWays>(); one_ways != nullptr && one_ways->contains(shape.id())) {
      line("    one-way", one_ways->direction(shape.id()));
    }
  }

  const World& world_;
  std::ostringstream text_;
};

}  // namespace ledge::test
