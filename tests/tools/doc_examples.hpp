// What the manual's examples may take for granted.
#pragma once

// An example's `assert` is a check of the tests, in an optimised build too.
#undef NDEBUG

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <functional>
#include <iostream>
#include <ledge/ledge.hpp>
#include <ledge/scene.hpp>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

/// Runs one example in a new world.
inline void run(void (*example)(ledge::World& world)) {
  ledge::World world;
  example(world);
}
