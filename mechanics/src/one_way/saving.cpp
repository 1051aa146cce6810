// The one-way shapes' part of a snapshot or a file.
#include "common/check.hpp"
#include "common/version_1.hpp"
#include "one_way/rule.hpp"

namespace ledge::one_way {

static void list_columns(Columns& column, Ledge& ledge) {
  column("shape", ledge.id);
  column("body", ledge.body);
  column("direction", ledge.direction);
  column("tolerance", ledge.tolerance);
  column("fixed_in_world", ledge.fixed_in_world);
}

static void list_columns(Columns& column, Drop& drop) {
  column("body", drop.id);
  column("ground", drop.ground);
  column("start", drop.start);
  column("normal", drop.normal);
  column("tolerance", drop.tolerance);
  column("age", drop.age);
}

static void list_columns(Columns& column, Defaults& defaults) { column("up", defaults.up); }

namespace {

using namespace version_1;

// Release 0.1's layouts, which never change.
struct SavedLedge {
  SavedId id, body;
  SavedVector direction;
  float tolerance;
  std::uint32_t fixed_in_world;
};
struct SavedDrop {
  SavedId id, ground;
  SavedVector start, normal;
  float tolerance, age;
};

Ledge upgrade_ledge(const SavedLedge& old) {
  return {old.id, old.body, *old.direction, old.tolerance, old.fixed_in_world};
}
Drop upgrade_drop(const SavedDrop& old) {
  return {old.id, old.ground, *old.start, *old.normal, old.tolerance, old.age};
}

bool is_sound_ledge(const Ledge& ledge) {
  return is_unit(ledge.direction) && within(ledge.tolerance, 0, limits::magnitude);
}
bool is_sound_drop(const Drop& drop) {
  return is_unit(drop.normal) && is_finite(drop.start) && is_finite(drop.tolerance) && is_finite(drop.age);
}

}  // namespace

void Rule::save(Writer& out) const {
  out.write_row("defaults", defaults);
  ledges.save(out, "ledges");
  drops.save(out, "drops");
}

bool Rule::restore(Reader& in) {
  if (in.version() != 1) {
    return in.read_row("defaults", defaults) && ledges.restore(in, "ledges", is_sound_ledge) &&
           drops.restore(in, "drops", is_sound_drop);
  }
  SavedVector up{};
  if (!in.read(up)) return false;
  defaults.up = up.y < 0 ? -1 : 1;
  return ledges.restore_v1<SavedLedge>(in, upgrade_ledge, is_sound_ledge) &&
         drops.restore_v1<SavedDrop>(in, upgrade_drop, is_sound_drop);
}

}  // namespace ledge::one_way
