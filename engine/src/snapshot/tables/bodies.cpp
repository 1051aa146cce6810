// The saved columns of bodies and images.
#include "snapshot/tables.hpp"

namespace ledge {

static void list_columns(Columns& column, BodyInfo& body) {
  column("type", body.type);
  column("user_data", body.user_data);
  column("source", body.source);
  column("born", body.born);
  column("mass", body.mass.mass);
  column("mass_center", body.mass.center);
  column("inertia", body.mass.inertia);
  column.bit("enabled", body.flags, BodyInfo::enabled);
  column.bit("bullet", body.flags, BodyInfo::bullet);
  column.bit("can_sleep", body.flags, BodyInfo::can_sleep);
  column.bit("custom_mass", body.flags, BodyInfo::custom_mass);
  column.bit("derived_mass", body.still_derived, MassField::mass);
  column.bit("derived_center", body.still_derived, MassField::center);
  column.bit("derived_inertia", body.still_derived, MassField::inertia);
  column.bit("reshaped", body.flags, BodyInfo::reshaped);
  column.bit("mass_by_parts", body.flags, BodyInfo::mass_by_parts);
  column.bit("lock_x", body.flags, BodyInfo::lock_x);
  column.bit("lock_y", body.flags, BodyInfo::lock_y);
  column.bit("lock_rotation", body.flags, BodyInfo::lock_rotation);
  column.bit("strained", body.flags, BodyInfo::strained);
  column.bit("newly_jointed", body.flags, BodyInfo::newly_jointed);
  column("cache.soft_until", body.soft_until);
  column("cache.flags", body.flags);
  column("cache.awake_index", body.awake_index);
  column("cache.first_shape", body.first_shape);
  column("cache.first_joint", body.first_joint);
  column("cache.next_image", body.next_image);
  column("cache.image_index", body.image_index);
}

static void list_columns(Columns& column, Motion& motion) {
  column("velocity", motion.speed.velocity);
  column("angular_velocity", motion.speed.spin);
  column("center", motion.place.position);
  column("angle", motion.speed.angle);
  column("rotation", motion.place.rotation);
  column("local_center", motion.size.center);
  column("arm", motion.size.arm);
  column("core", motion.size.core);
  column("inverse_mass", motion.inertia.inverse_mass);
  column("inverse_inertia", motion.inertia.inverse_inertia);
  column("linear_damping", motion.inertia.linear_damping);
  column("angular_damping", motion.inertia.angular_damping);
  column("force", motion.load.force);
  column("torque", motion.load.torque);
  column("gravity_scale", motion.load.gravity_scale);
  column("previous_center", motion.past.center);
  column("previous_angle", motion.past.angle);
  column("rest_time", motion.past.rest_time);
  column("center_remainder", motion.rare.remainder);
  column("easing", motion.rare.easing);
}

static void list_columns(Columns& column, FieldRecord& field) {
  column("gravity", field.gravity.acceleration);
  column("has_gravity", field.gravity.is_own);
  column("force", field.load.force);
  column("torque", field.load.torque);
  column("drag", field.load.drag);
  column("flow", field.flow.velocity);
  column("angular_flow", field.flow.spin);
  column("angular_drag", field.flow.angular_drag);
}

static void list_columns(Columns& column, Image& image) {
  column("body", image.body);
  column("from", image.map.from);
  column("to", image.map.to);
}

void list_bodies(Tables& table) {
  Bodies& bodies = table.model.bodies;
  table("bodies", {bodies.generations, bodies.info.rows, bodies.motion, named("awake", table.staging.awake),
                   named("field", bodies.field), named("cache.colors", table.model.contacts.colors)});
  table("free_bodies", {bodies.info.free});
  table("fell_asleep", {bodies.fell_asleep});
  table("images", {bodies.images});
  table("cache.awake_bodies", {bodies.awake});
  table("cache.reshaped_bodies", {bodies.reshaped});
}

}  // namespace ledge
