// What the world keeps for each body.
#pragma once

#include <ledge/body.hpp>

#include "base/generations.hpp"
#include "base/table.hpp"

namespace ledge {

// The part that every step touches, as 16-byte records for the kernels.
struct alignas(16) Motion {
  Transform place;  // Of the centre of mass.
  struct Speed {
    Vec2 velocity{0, 0};
    float spin = 0;
    float angle = 0;  // Within [-pi, pi]; `place.rotation` is made from it.
  } speed;
  struct Size {
    Vec2 center{0, 0};  // Of mass, in the body's frame.
    float arm = 0;      // From there to the furthest corner.
    float core = 0;     // The radius of a disc that fits in each of its pieces.
  } size;
  struct Inertia {
    float inverse_mass = 0;
    float inverse_inertia = 0;
    float linear_damping = 0;
    float angular_damping = 0;
  } inertia;
  struct Load {
    Vec2 force{0, 0};
    float torque = 0;
    float gravity_scale = 1;
  } load;
  struct Past {
    Vec2 center{0, 0};  // Before the last step.
    float angle = 0;
    float rest_time = 0;  // Seconds.
  } past;
  // What few bodies need.
  struct Rare {
    Vec2 remainder{0, 0};  // What rounding has left out of `place.position`, far from the origin.
    float easing = 0;      // Unless zero, it is pushed out of overlaps as if they were at most one over this deep.
    float unused = 0;
  } rare{};

  Vec2 origin() const { return place.position - place.rotation * size.center; }
  Transform transform() const { return {origin(), place.rotation}; }
  Vec2 velocity_at(Vec2 point) const { return speed.velocity + speed.spin * perp(point - place.position); }
  // As if it had not moved in the last step.
  void forget_past() {
    past.center = place.position;
    past.angle = speed.angle;
    rare.remainder = {0, 0};
  }
};

// A `Field`, as 16-byte records for the kernels.
struct alignas(16) FieldRecord {
  struct Gravity {
    Vec2 acceleration{0, 0};
    float is_own = 0;  // 1 if it replaces the world's.
    float unused = 0;
  } gravity;
  struct Load {
    Vec2 force{0, 0};
    float torque = 0;
    float drag = 0;
  } load;
  struct Flow {
    Vec2 velocity{0, 0};
    float spin = 0;
    float angular_drag = 0;
  } flow;

  static FieldRecord of(const Field& field) {
    return {{field.gravity.value_or(Vec2{0, 0}), field.gravity ? 1.f : 0.f},
            {field.force, field.torque, field.drag},
            {field.flow, field.angular_flow, field.angular_drag}};
  }
  Field field() const {
    return {.gravity = gravity.is_own != 0 ? std::optional(gravity.acceleration) : std::nullopt,
            .force = load.force,
            .torque = load.torque,
            .flow = flow.velocity,
            .angular_flow = flow.spin,
            .drag = load.drag,
            .angular_drag = flow.angular_drag};
  }
};

// The parts of a `Mass`, as bits.
struct MassField {
  static constexpr u8 mass = 1, center = 2, inertia = 4, all = 7;
};

struct BodyInfo {
  enum Flag : u16 {

    enabled = 1,
    bullet = 2,
    can_sleep = 4,
    custom_mass = 8,
    reshaped = 16,  // It is in `Bodies::reshaped`.
    lock_x = 32,
    lock_y = 64,
    lock_rotation = 128,
    mass_by_parts =
        256,         // Its mass has been changed by differences, which gather rounding errors, since the last step.
    strained = 512,  // It was solved exactly in its last step.
    newly_jointed = 1024,  // It has a joint whose strain has not been judged.
    tangled = 2048,        // Until `soft_until`, even its joints are too dense to solve exactly.
  };

  u16 flags = 0;
  BodyType type = BodyType::static_;
  u8 still_derived = 0;  // With `custom_mass`, the `MassField`s that have not been set.
  std::array<u8, 4> unused{};
  u32 awake_index = absent;
  u32 first_shape = 0;  // The newest.
  u32 first_joint = 0;  // An edge.
  u32 source = 0;       // Of an image.
  u32 next_image = 0;   // A source starts the list of its images.
  u32 image_index = 0;  // In `Bodies::images`.

  u64 soft_until = 0;    // The step count before which it is known to be in too large a heap to solve exactly.
  u64 born = 0;          // The step count at its creation.
  Mass mass{.mass = 0};  // Of its shapes, or as set; kept whatever its type.
  u64 user_data = 0;

  bool has(u16 flag) const { return (flags & flag) != 0; }
  void set(u16 flag, bool on) { flags = on ? flags | flag : flags & ~flag; }
  // The `MassField`s that come from its shapes.
  u8 derived_mass() const { return has(custom_mass) ? still_derived : MassField::all; }
  bool is_awake() const { return awake_index != absent; }
  bool is_dynamic() const { return type == BodyType::dynamic; }
};

struct Image {
  u32 body;
  ImageMap map;
};

// Body 0 stands for the world itself: it is static, and at the origin.
struct Bodies {
  Memory* memory;
  Table<BodyInfo> info{memory};
  Generations generations{memory};
  Array<Motion> motion{memory};
  Array<FieldRecord> field{memory};  // As long as `motion`, or empty until some body needs one.
  Array<u32> awake{memory};
  Array<u32> reshaped{memory};     // Their size, and where their pieces are placed from, are out of date.
  Array<u32> fell_asleep{memory};  // In the last step.
  Array<Image> images{memory};
  bool awake_changed = true;  // For the solver's caches.

  BodyId id_of(u32 body) const { return {body, generations[body]}; }
  // An image's source, or else the body itself.
  u32 owner(u32 body) const { return info[body].source != 0 ? info[body].source : body; }
  // With its scale applied.
  Vec2 gravity_on(u32 body, Vec2 world_gravity) const {
    const bool is_own = !field.empty() && field[body].gravity.is_own != 0;
    return motion[body].load.gravity_scale * (is_own ? field[body].gravity.acceleration : world_gravity);
  }
  auto images_of(u32 source) const {
    return walk(info[source].next_image, [this](u32 image) { return info[image].next_image; });
  }

  auto fields() { return std::tie(info, generations, motion, awake, reshaped, fell_asleep, images, field); }
};

}  // namespace ledge
