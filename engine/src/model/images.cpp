#include "model/images.hpp"

namespace ledge {
namespace {

Vec2 velocity_at(const Frame& frame, Vec2 point) {
  return frame.velocity + frame.angular_velocity * perp(point - frame.pose.position);
}

}  // namespace

void pose_image(Bodies& bodies, const Image& image) {
  const Motion& source = bodies.motion[bodies.owner(image.body)];
  const auto& [from, to] = image.map;
  const float turn = turn_of(image.map);
  const Rotation rotation = Rotation::of(turn);
  Motion& motion = bodies.motion[image.body];
  motion = source;
  motion.speed.angle = wrap_angle(source.speed.angle + turn);
  motion.place = {to.pose.position + rotation * (source.place.position - from.pose.position),
                  Rotation::of(motion.speed.angle)};
  motion.speed.velocity = rotation * (source.speed.velocity - velocity_at(from, source.place.position)) +
                          velocity_at(to, motion.place.position);
  motion.speed.spin = source.speed.spin - from.angular_velocity + to.angular_velocity;
  motion.forget_past();
}

void advance_image(Bodies& bodies, Image& image, float dt) {
  for (Frame* frame : {&image.map.from, &image.map.to}) {
    frame->pose = {frame->pose.position + dt * frame->velocity,
                   wrap_angle(frame->pose.angle + dt * frame->angular_velocity)};
  }
  const Motion before = bodies.motion[image.body];
  pose_image(bodies, image);
  bodies.motion[image.body].past.center = before.place.position;
  bodies.motion[image.body].past.angle = before.speed.angle;
}

}  // namespace ledge
