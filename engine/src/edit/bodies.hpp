// Adds, removes and changes bodies, and keeps everything that depends on them right. Arguments are already checked.
#pragma once

#include "model/hooks.hpp"
#include "model/model.hpp"

namespace ledge {

u32 add_body(Model& model, const BodyDef& def);
u32 add_image(Model& model, u32 source, const ImageMap& map);
// Tells the modules first.
void remove_body(Model& model, const Hooks& hooks, u32 body);
void remove_images(Model& model, const Hooks& hooks, u32 source);

// Takes a new shape into its body's mass and size, in time that does not depend on the body's other shapes.
void measure_new_shape(Model& model, u32 shape);
// What some pieces of one body add to its mass.
Mass mass_of_pieces(const Model& model, std::span<const u32> pieces);
// After pieces have gone, come or changed: updates the body's mass, in time that does not depend on its other pieces.
// `gone` is the mass that went, and `come` lists the new and changed ones. Its size may be too large until the next
// step.
void measure_change(Model& model, u32 body, const Mass& gone, std::span<const u32> come);
// Works out a body's mass and size from all its shapes.
void measure_body(Model& model, u32 body);
// Fixes these `MassField`s, besides any that are fixed already. Given none, it frees them all.
void override_mass(Model& model, u32 body, const Mass& mass, u8 fields);
// Puts `BodyInfo::mass`, the type and the locks into effect.
void apply_mass(Model& model, u32 body);
// At the start of a step: finishes what `apply_mass` put off.
void settle_reshaped(Model& model);

// After a change of velocity between steps: holds the locks and limits, and wakes the body if it moves.
void set_in_motion(Model& model, u32 body);
void move_body(Model& model, u32 body, const Pose& pose, bool teleport);
void move_image(Model& model, u32 body, const ImageMap& map);
// Changes the type, and whether it is enabled or a bullet.
void recast_body(Model& model, const Hooks& hooks, u32 body, BodyType type, u16 flags);

inline u16 lock_flags(Locks locks) {
  return (locks.x ? BodyInfo::lock_x : 0) | (locks.y ? BodyInfo::lock_y : 0) |
         (locks.rotation ? BodyInfo::lock_rotation : 0);
}

}  // namespace ledge
