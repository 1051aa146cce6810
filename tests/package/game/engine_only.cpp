// Prints the library's version, if a ball falls.
#include <iostream>
#include <ledge/engine.hpp>
#include <ledge/version.hpp>

int main() {
  ledge::World world;
  const ledge::BodyId ball = world.create_body();
  world.create_shape(ball, ledge::Circle{});
  ledge::FixedStep(world).advance(0.1f);
  if (world.body(ball).position().y >= 0) return 1;
  std::cout << "ledge " << ledge::version << '\n';
}
