// Tracks which solid pieces overlap which sensors.
#pragma once

#include "model/hooks.hpp"
#include "model/model.hpp"

namespace ledge {

// Right after the search for pairs: removes the sensor pairs whose boxes have parted.
void prune_sensor_pairs(Model& model);
// After the pieces have been placed: raises the step's begin and end events.
void update_sensors(Model& model, const Hooks& hooks);

}  // namespace ledge
