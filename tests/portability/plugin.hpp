// Modules that a plug-in adds and its game looks for. Neither has RTTI, and both hide their symbols.
#pragma once

#include <ledge/world.hpp>

struct Weather final : ledge::Module {
  explicit Weather(ledge::World& /*world*/) {}
  std::string_view name() const override { return "weather"; }
};

template <int number>
struct Layer final : ledge::Module {
  explicit Layer(ledge::World& /*world*/) {}
  std::string_view name() const override { return "layer"; }
};

// Each file that includes this has a type of its own by this name.
namespace {
struct Private final : ledge::Module {
  explicit Private(ledge::World& /*world*/) {}
  std::string_view name() const override { return "private"; }
};
}  // namespace

// Adds Weather, Layer<1> and Private, and returns the first.
#ifndef _WIN32
[[gnu::visibility("default")]]
#endif
const void*
add_modules(ledge::World& world);
