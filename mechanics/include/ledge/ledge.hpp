// All of Ledge: the engine and the mechanics.
#pragma once

#include <ledge/engine.hpp>
#include <ledge/mechanics/area.hpp>
#include <ledge/mechanics/character.hpp>
#include <ledge/mechanics/one_way.hpp>
#include <ledge/mechanics/platform.hpp>
#include <ledge/mechanics/portal.hpp>
