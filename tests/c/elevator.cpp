// What bindings/c/examples/elevator.c does, in C++.
#include <ledge/ledge.hpp>

#include <iostream>

int main() {
  using namespace ledge;
  World world;
  Platforms& platforms = world.add<Platforms>();
  Portals& portals = world.add<Portals>();
  Characters& characters = world.add<Characters>();
  const auto add_box = [&](BodyType type, Vec2 position, Vec2 size) {
    const BodyId body = world.create_body({.type = type, .position = position});
    world.create_shape(body, Box{.size = size});
    return body;
  };

  add_box(BodyType::static_, {6, 4}, {8, 1});
  add_box(BodyType::static_, {-30, 0}, {40, 1});
  const BodyId elevator = add_box(BodyType::kinematic, {0, 0}, {4, 1});
  const BodyId hero = add_box(BodyType::dynamic, {0, 1.25f}, {0.5f, 1.5f});
  characters.add(hero);
  platforms.add(elevator, {.path = {{0, 0}, {0, 4}}, .speed = 2, .mode = PathMode::once});
  portals.add({.a = {{6, 5.75f}, pi}, .b = {{-40, 1.75f}}, .width = 3});

  for (int step = 0; step < 300; ++step) {
    if (platforms.state(elevator).finished) characters.move(hero, 1);
    world.step(1 / 60.f);
  }
  std::cout << world.hash() << '\n';
}
