#include "plugin.hpp"

int main() {
  ledge::World world;
  const void* weather = add_modules(world);
  const bool finds = world.find<Weather>() == weather && &world.add<Weather>() == weather && world.find<Layer<1>>();
  const bool confuses = world.find<Layer<2>>() != nullptr || world.find<Private>() != nullptr;
  return finds && !confuses ? 0 : 1;
}
