// A small game for `settings` to build in many ways. It prints where a ball comes to rest.
#if defined(XLIB_FIRST) && __has_include(<X11/Xlib.h>)
#include <X11/Xlib.h>
#elif defined(WINDOWS_FIRST)
#define max(a, b) ((a) > (b) ? (a) : (b))
#endif

#include <ledge/engine.hpp>

#include <cstdio>

int main() {
  ledge::World world;
  const ledge::BodyId ground = world.create_body({.type = ledge::BodyType::static_});
  world.create_shape(ground, ledge::Polygon{.points = {{-9, 0}, {9, 0}, {0, -1}}});
  const ledge::BodyId ball = world.create_body({.position = glm::vec2(1, 5)});
  world.create_shape(ball, ledge::Circle{.radius = 1});
  world.body(ball).set_velocity({0.5f, 0});
  for (int step = 0; step < 120; ++step) world.step(1 / 60.f);

  const ledge::Status status = world.load({});
  const ledge::Convex piece = ledge::Convex::of(ledge::Circle{});
  const ledge::Vec2 position = world.body(ball).position();
  std::printf("%a %a %a %d\n", position.x, position.y, piece.radius, status.error.empty());
}
