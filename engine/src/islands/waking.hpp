// Waking bodies and putting them to sleep. A sleeping body and its contacts are in no list that a step walks.
#pragma once

#include "model/model.hpp"

namespace ledge {

// Wakes a body and everything that rests with it, and restarts its wait for sleep. Static and disabled bodies are left.
void wake(Model& model, u32 body);
// For the narrowphase, which goes on to find the contacts of any that were made asleep, and so need not search for
// them.
void wake_by_contact(Model& model, u32 body);
// Wakes whatever has contact points with a piece.
void wake_touching(Model& model, u32 piece);
// Wakes the dynamic bodies next to a piece, whether or not they have a contact with it yet.
void wake_around(Model& model, u32 piece);

// Puts one body to sleep. The caller does the same for everything that it rests with.
void put_to_sleep(Model& model, u32 body);
// Puts a body to sleep with everything that it rests with.
void put_island_to_sleep(Model& model, u32 body);

// Lists a joint as awake or not, as its bodies are.
void update_joint_sleep(Model& model, u32 joint);

}  // namespace ledge
