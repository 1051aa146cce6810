// The whole engine, without the mechanics.
#pragma once

#include <ledge/world.hpp>
