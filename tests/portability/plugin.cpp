#include "plugin.hpp"

const void* add_modules(ledge::World& world) {
  world.add<Layer<1>>();
  world.add<Private>();
  return &world.add<Weather>();
}
