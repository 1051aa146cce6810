// The saved columns of contacts.
#include "snapshot/tables.hpp"

namespace ledge {

static void list_columns(Columns& column, Pair& pair) {
  column("piece_a", pair.piece_a);
  column("piece_b", pair.piece_b);
  column.bit("one_point", pair.tail.state, Pair::one_point);
  column.bit("two_points", pair.tail.state, Pair::two_points);
  column("cache.state", pair.tail.state);
  column("cache.body_a", pair.body_a);
  column("cache.body_b", pair.body_b);
  column("cache.friction", pair.tail.friction);
  column("cache.restitution", pair.tail.restitution);
}

static void list_columns(Columns& column, ContactLink& link) {
  column.bit("touching", link.flags, ContactLink::touching);
  column.bit("reported", link.flags, ContactLink::reported);
  column.bit("disabled", link.flags, ContactLink::disabled);
  column.bit("has_words", link.flags, ContactLink::hooked);
  column("cache.flags", link.flags);
  column("cache.next", link.next);
  column("cache.previous", link.previous);
  column("cache.index", link.index);
  column("cache.bucket", link.bucket);
  column("cache.home", link.home);
}

static void list_columns(Columns& column, ContactRecord::Point& point) {
  column("along_a", point.along_a);
  column("along_b", point.along_b);
  column("separation", point.separation);
}

static void list_columns(Columns& column, ContactRecord& record) {
  column("normal", record.plane.normal);
  column("depth_a", record.plane.depth_a);
  column("depth_b", record.plane.depth_b);
  column("first", record.first);
  column("second", record.second);
  column("friction", record.first.material);
  column("restitution", record.second.material);
  column("first_impulse", record.impulses.first);
  column("second_impulse", record.impulses.second);
  column("friction_impulse", record.impulses.friction);
  column("total_impulse", record.impulses.total);
}

static void list_columns(Columns& column, ContactExtras& extras) {
  column("surface_speed", extras.settings.surface_speed);
  column("max_friction", extras.settings.max_friction);
  column("rolling", extras.settings.rolling);
  column("rolling_impulse", extras.impulses.rolling);
  column("total_friction_impulse", extras.impulses.total_friction);
}

void list_contacts(Tables& table) {
  Contacts& contacts = table.model.contacts;
  table("contacts", {table.staging.pairs, contacts.links.rows, contacts.records});
  table("free_contacts", {contacts.links.free});
  table("cache.contact_extras", {contacts.extras});
  table("contact_words", {contacts.words[0]});
  for (u32 bit = 1; bit <= table.modules.size(); ++bit) {
    table("contact_words_of." + std::string(table.modules[bit - 1]), {contacts.words[bit]});
  }
}

}  // namespace ledge
