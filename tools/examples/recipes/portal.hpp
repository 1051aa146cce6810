// A teleporter that turns a body and its velocity, on a sensor and a hook.
// `ledge::Portals` makes seamless holes in walls instead.
#pragma once

#include <ledge/engine.hpp>

namespace recipes {

/// Puts `body` `offset` in front of `exit`. A mouth faces along its angle, so what goes in turns by half a turn more
/// than the mouths differ.
inline void teleport(ledge::Body body, const ledge::Pose& entry, const ledge::Pose& exit, float offset) {
  const float turn = exit.angle - entry.angle + ledge::pi;
  body.set_pose({exit.transform() * ledge::Vec2{offset, 0}, body.angle() + turn});
  body.set_velocity(ledge::Rotation::of(turn) * body.velocity());
}

/// Sends each dynamic body that touches `entry` to `exit`. `offset` must take it clear of any mouth there.
inline void add_teleporter(ledge::World& world, const ledge::Pose& entry, const ledge::Pose& exit, float width,
                           float offset) {
  const ledge::BodyId frame =
      world.create_body({.type = ledge::BodyType::static_, .position = entry.position, .angle = entry.angle});
  const ledge::ShapeId mouth =
      world.create_shape(frame, ledge::Segment{{0, -width / 2}, {0, width / 2}}, {.sensor = true});
  world.on_after_step([=, &world](float) {
    for (const ledge::SensorEvent& event : world.events().sensor_begin) {
      if (event.sensor.shape != mouth || !world.contains(event.visitor.body)) continue;
      const ledge::Body visitor = world.body(event.visitor.body);
      if (visitor.type() == ledge::BodyType::dynamic) teleport(visitor, entry, exit, offset);
    }
  });
}

}  // namespace recipes
