// The characters' part of a snapshot or a file.
#include "character/controller.hpp"
#include "character/version_1.hpp"
#include "common/check.hpp"

#include <algorithm>

namespace ledge::character {

void list_columns(Columns& column, Tuning& tuning) {
  column("speed", tuning.speed);
  column("acceleration_time", tuning.acceleration_time);
  column("air_control", tuning.air_control);
  column("max_slope", tuning.max_slope);
  column("step_height", tuning.step_height);
  column("jump_height", tuning.jump_height);
  column("jump_cut", tuning.jump_cut);
  column("coyote_time", tuning.coyote_time);
  column("jump_buffer", tuning.jump_buffer);
  column("max_fall_speed", tuning.max_fall_speed);
  column("wall_slide_speed", tuning.wall_slide_speed);
  column("air_jumps", tuning.air_jumps);
  column("wall_jump", tuning.wall_jump);
  column("has_up", tuning.has_up);
  column("up", tuning.up);
  column("right", tuning.right);
  column("steepest", tuning.steepest);
  column("corner_slip", tuning.corner_slip);
  column("ledge_nudge", tuning.ledge_nudge);
  column("wall_jump_reach", tuning.wall_jump_reach);
  column("platform_memory", tuning.platform_memory);
  column("climb_speed", tuning.climb_speed);
  column("swim_speed", tuning.swim_speed);
  column("max_push_force", tuning.max_push_force);
  column("pushes_characters", tuning.pushes_characters);
}

void list_columns(Columns& column, Ground& ground) {
  column("body", ground.body);
  column("shape", ground.shape);
  column("image", ground.image);
  column("normal", ground.normal);
  column("point", ground.point);
  column("velocity", ground.velocity);
  column("belt", ground.belt);
  column("edge", ground.edge);
  column("contacts", ground.contacts);
}

void list_columns(Columns& column, Wall& wall) {
  column("normal", wall.normal);
  column("velocity", wall.velocity);
  column("body", wall.body);
  column("shape", wall.shape);
}

void list_columns(Columns& column, Jumping& jumping) {
  column("since_press", jumping.since_press);
  column("since_ground", jumping.since_ground);
  column("since_wall", jumping.since_wall);
  column("air_jumps_used", jumping.air_jumps_used);
  column("released", jumping.released);
  column("rising", jumping.rising);
  column("rise", jumping.rise);
  column("forced", jumping.forced);
  column("forced_height", jumping.forced_height);
  column("pull", jumping.pull);
  column("boost", jumping.boost);
  column("since_boost", jumping.since_boost);
}

void list_columns(Columns& column, Launched& launched) {
  column("velocity", launched.velocity);
  column("hold_time", launched.hold_time);
  column("end_share", launched.end_share);
  column("stun_time", launched.stun_time);
  column("brakes", launched.brakes);
}

void list_columns(Columns& column, Walker& walker) {
  column("id", walker.id);
  column("shape", walker.shape);
  column("tuning", walker.tuning);
  column("up", walker.up);
  column("right", walker.right);
  column("upright", walker.upright);
  column("was_locked", walker.was_locked);
  column("input", walker.input);
  column("mode", walker.mode_word);
  column("mode_is_set", walker.mode_is_set);
  column("hold", walker.hold);
  column("load", walker.load);
  column("jumping", walker.jumping);
  column("launched", walker.launched);
  column("carried", walker.carried);
  column("own_speed", walker.own_speed);
  column("ground", walker.ground);
  column("walls", walker.walls);
  column("ceiling", walker.ceiling);
  column("last_wall", walker.last_wall);
  column("image", walker.image);
  column("air_time", walker.air_time);
  column("step_wait", walker.step_wait);
  column("jumped", walker.jumped);
  column("landed", walker.landed);
  column("landing_speed", walker.landing_speed);
}

void list_columns(Columns& column, Surface& surface) {
  column("id", surface.id);
  column("grip", surface.grip);
  column("wall_jump", surface.wall_jump);
  column("ladder", surface.ladder);
}

void list_columns(Columns& column, Load& load) {
  column("id", load.id);
  column("carrier", load.carrier);
  column("offset", load.offset);
  column("angle", load.angle);
  column("was_locked", load.was_locked);
  column("held", load.held);
  column("apart", load.apart);
  column("map", load.map);
}

namespace {

// The most that `WorldDef::units_per_meter` can be. A module is restored before the world takes the saved units.
constexpr float longest_meter = 10'000;
constexpr float unit_rounding = 0.01f;  // Far more than a unit vector is ever off, and too little to do harm.
constexpr float widest_angle = 2 * pi;

bool is_unit(Vec2 v) { return within(glm::length(v), 1 - unit_rounding, 1 + unit_rounding); }
bool is_unit_or_zero(Vec2 v) { return v == Vec2{0, 0} || is_unit(v); }
bool is_in_range(Vec2 v) { return within(v, limits::magnitude); }

bool is_sane(const Wall& wall) { return is_unit_or_zero(wall.normal) && is_in_range(wall.velocity); }

// Whether damaged bytes have left a character fit to be stepped.
bool is_sane(const Walker& walker) {
  const Ground& ground = walker.ground;
  const Jumping& jumping = walker.jumping;
  const Launched& launched = walker.launched;
  const std::array vectors{walker.carried,
                           ground.point,
                           ground.velocity,
                           jumping.boost,
                           launched.velocity,
                           Vec2{walker.own_speed, ground.belt},
                           Vec2{jumping.forced_height, 0}};
  // These may be any finite size. A pull is a gravity times its scales, so it can pass `limits::magnitude`.
  const std::array amounts{jumping.since_press,   jumping.since_ground, jumping.since_wall,  jumping.rise,
                           jumping.forced_height, jumping.pull,         jumping.since_boost, launched.hold_time,
                           launched.stun_time,    walker.air_time,      walker.step_wait,    walker.landing_speed};
  const std::array walls{walker.walls[0], walker.walls[1], walker.ceiling, walker.last_wall};
  return walker.tuning.fault(longest_meter).empty() && is_unit(walker.up) && is_unit(walker.right) &&
         within(walker.input, 1) && within(walker.upright, -widest_angle, widest_angle) &&
         walker.mode_word <= static_cast<std::uint32_t>(CharacterMode::manual) && within(launched.end_share, 0, 1) &&
         jumping.air_jumps_used >= 0 && (ground ? is_unit(ground.normal) : is_unit_or_zero(ground.normal)) &&
         is_unit_or_zero(ground.edge) && walker.stride.foothold_count <= walker.stride.footholds.size() &&
         std::ranges::all_of(vectors, is_in_range) &&
         std::ranges::all_of(amounts, [](float amount) { return within(amount, 0, unlimited); }) &&
         std::ranges::all_of(walls, [](const Wall& wall) { return is_sane(wall); });
}

bool is_sane(const Surface& surface) { return within(surface.grip, 0, 1); }

bool is_sane(const Load& load) {
  return load.id != load.carrier && is_in_range(load.offset) && within(load.angle, -widest_angle, widest_angle) &&
         is_in_range(load.map.position) && is_unit({load.map.rotation.cos, load.map.rotation.sin});
}

}  // namespace
}  // namespace ledge::character

namespace ledge {

void Characters::save(Writer& out) const {
  state_->walkers.save(out, "characters");
  state_->surfaces.save(out, "surfaces");
  state_->loads.save(out, "loads");
}

bool Characters::restore(Reader& in) {
  namespace old = character::version_1;
  const auto is_sane = [](const auto& row) { return character::is_sane(row); };
  const bool has_walkers = in.version() == 1 ? state_->walkers.restore_v1<old::Walker>(in, old::upgrade, is_sane)
                                             : state_->walkers.restore(in, "characters", is_sane);
  return has_walkers && state_->surfaces.restore(in, "surfaces", is_sane) &&
         state_->loads.restore(in, "loads", is_sane);
}

}  // namespace ledge
