// The saved columns of the settings, and of the events.
#include "snapshot/tables.hpp"

namespace ledge {

static void list_columns(Columns& column, Settings& settings) {
  column("step_count", settings.step_count);
  column("units_per_meter", settings.tuning.meter);  // The rest of the tuning follows from it.
  column("gravity", settings.gravity);
  column("bounce_speed", settings.bounce_speed);
  column("scaled_bounce", settings.scaled_bounce);
  column("surface_sign", settings.surface_sign);
  column("substeps", settings.min_substeps);
  column("sleep", settings.sleep);
  column("id_seed", settings.id_seed);
  column("time_step", settings.time_step);
  column("substep", settings.substep);
  column("top_speed", settings.top_speed);
  column("top_kinematic_speed", settings.top_kinematic_speed);
}

static void list_columns(Columns& column, Party& party) {
  column("shape", party.shape);
  column("body", party.body);
  column("shape_data", party.shape_data);
  column("body_data", party.body_data);
  column("cell", party.cell);
}

static void list_columns(Columns& column, ContactBegin& event) {
  column("a", event.a);
  column("b", event.b);
  column("normal", event.normal);
}

static void list_columns(Columns& column, ContactEnd& event) {
  column("a", event.a);
  column("b", event.b);
}

static void list_columns(Columns& column, ContactHit& event) {
  column("a", event.a);
  column("b", event.b);
  column("point", event.point);
  column("normal", event.normal);
  column("speed", event.speed);
}

static void list_columns(Columns& column, ContactImpulse& event) {
  column("a", event.a);
  column("b", event.b);
  column("point", event.point);
  column("normal", event.normal);
  column("normal_impulse", event.normal_impulse);
  column("friction_impulse", event.friction_impulse);
}

static void list_columns(Columns& column, SensorEvent& event) {
  column("sensor", event.sensor);
  column("visitor", event.visitor);
}

static void list_columns(Columns& column, JointBreak& event) {
  column("joint", event.joint);
  column("body_a", event.body_a);
  column("body_b", event.body_b);
  column("user_data", event.user_data);
  column("force", event.force);
  column("torque", event.torque);
}

void list_world(Tables& table) { table("world", {single("", table.model.settings)}); }

void list_events(Tables& table) {
  const auto list = [&](const std::string& queue, EventLists& events) {
    table(queue + "contact_begin", {events.contact_begin});
    table(queue + "contact_end", {events.contact_end});
    table(queue + "contact_hit", {events.contact_hit});
    table(queue + "contact_impulse", {events.contact_impulse});
    table(queue + "sensor_begin", {events.sensor_begin});
    table(queue + "sensor_end", {events.sensor_end});
    table(queue + "joint_break", {events.joint_break});
    table(queue + "blown_up", {events.blown_up});
  };
  list("events.", table.model.events.published);
  list("pending_events.", table.model.events.pending);
}

}  // namespace ledge
