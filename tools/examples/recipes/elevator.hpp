// An elevator that does not crush its one rider, on the engine's hooks and queries alone.
// `ledge::Platforms` does this for any number of bodies, in any direction.
#pragma once

#include <ledge/engine.hpp>

#include <algorithm>
#include <vector>

namespace recipes {

/// What the elevator does about a ceiling.
enum class Safety {
  halt,           ///< Stands still while the rider touches both it and the ceiling.
  reverse,        ///< Goes back down from that pinch.
  headroom_ray,   ///< Stands still while a short ray from the rider's head meets something.
  phase_through,  ///< Goes on through the pinched rider.
};

/// Raises a kinematic body. Call `before_step` from `World::on_before_step`.
struct Elevator {
  ledge::BodyId cabin{};
  ledge::ShapeId deck{};  ///< The cabin's shape.
  ledge::BodyId rider{};
  Safety safety = Safety::halt;
  ledge::Vec2 up{0, 1};
  float bottom = 0;  ///< The cabin's lowest height, along `up`.
  float top = 1;     ///< Its greatest.
  float speed = 1;
  float headroom = 0.1f;  ///< The length of the ray.

  bool blocked = false;  ///< Whether the safety acted in this step.
  bool rising = true;

  void before_step(ledge::World& world, float dt) {
    blocked = rising && (safety == Safety::headroom_ray ? lacks_headroom(world) : is_pinched(world));
    if (safety == Safety::reverse && blocked) rising = false;
    if (safety == Safety::phase_through) {
      const ledge::Shape shape = world.shape(deck);
      const bool clear = !shape.bounds().grown(world.slop()).overlaps(world.body(rider).bounds());
      if (blocked || clear) shape.set_sensor(blocked);
    }
    // It moves by velocity, never by teleport, so that its contacts see the motion.
    const bool halted = blocked && (safety == Safety::halt || safety == Safety::headroom_ray);
    const float remaining = (rising ? top : bottom) - glm::dot(world.body(cabin).position(), up);
    world.body(cabin).set_velocity(up * (halted ? 0 : std::clamp(remaining / dt, -speed, speed)));
  }

  bool is_pinched(const ledge::World& world) const {
    std::vector<ledge::Touch> touches;
    world.body(rider).contacts(touches);
    bool carried = false, capped = false;
    for (const ledge::Touch& touch : touches) {
      carried |= touch.body_b == cabin;
      capped |=
          world.body(touch.body_b).type() == ledge::BodyType::static_ && glm::dot(touch.manifold.normal, up) > 0.5f;
    }
    return carried && capped;
  }

  bool lacks_headroom(const ledge::World& world) const {
    const ledge::Aabb box = world.body(rider).bounds();
    const ledge::Vec2 head = (box.lower + box.upper + up * (box.upper - box.lower)) / 2.f;
    return world.cast_ray_any({head, head + headroom * up}, {.kinematics = false, .dynamics = false}).has_value();
  }
};

}  // namespace recipes
