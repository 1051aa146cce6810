// The whole engine, without the mechanics.
#pragma once

#include <ledge/fixed_step.hpp>
#include <ledge/world.hpp>
