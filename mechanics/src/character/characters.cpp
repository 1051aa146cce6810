// The calls of the Characters module, and the outline of its step.
#include <ledge/float_mode.hpp>
#include <ledge/mechanics/portal.hpp>

#include "character/controller.hpp"
#include "common/check.hpp"

#include <algorithm>

namespace ledge {

using character::Controller;
using character::Tuning;
using character::Walker;

namespace {

constexpr std::string_view wrong_shapes = "the body does not have exactly one solid shape, a capsule, box or circle";

Check check_character(const Controller& controller, std::string_view call, BodyId body) {
  return Check(controller.world, call)
      .body(body)
      .id(controller.walkers.find(body) != nullptr, "the body is not a character");
}

// The character that a call may change, or null once the reason has been reported.
Walker* to_change(Controller& controller, std::string_view call, BodyId body, std::string_view fault = {}) {
  return check_character(controller, call, body).unlocked().value(fault.empty(), fault) ? controller.walkers.find(body)
                                                                                        : nullptr;
}

void lock_rotation(const Body& body, bool locked) {
  Locks locks = body.locks();
  locks.rotation = locked;
  body.set_locks(locks);
  body.wake();
}

bool is_speed(Vec2 velocity, float meter) { return within(glm::length(velocity), 0, limits::speed * meter); }

std::string_view fault_of(const Launch& launch, float meter) {
  if (!is_speed(launch.velocity, meter)) return "velocity is not finite, or is past limits::speed";
  if (!within(launch.hold_time, 0, unlimited)) return "hold_time is negative or not finite";
  if (!within(launch.end_share, 0, 1)) return "end_share is not from 0 to 1";
  if (!within(launch.stun_time, 0, unlimited)) return "stun_time is negative or not finite";
  return {};
}

// Whether a sleeping character has nothing to wake for.
bool is_idle(const Walker& walker) {
  const character::Jumping& jumping = walker.jumping;
  return walker.input == Vec2{0, 0} && jumping.since_press == unlimited && !jumping.forced &&
         jumping.since_boost == 0 && !walker.is_dashing() && walker.launched.stun_time == 0 &&
         walker.mode() != CharacterMode::climb;
}

}  // namespace

Characters::Characters(World& world) : state_(std::make_unique<State>(world, *this)) {}

Characters::~Characters() = default;

bool Characters::add(BodyId body, const CharacterDef& def) {
  const FloatMode floats;
  World& world = state_->world;
  const Tuning tuning = Tuning::of(def, state_->meter());
  const std::string_view fault = tuning.fault(state_->meter());
  Check check(world, "Characters::add");
  if (!check.unlocked().body(body, BodyType::dynamic)) return false;
  const ShapeId shape = state_->solid_shape(body);
  if (!check.value(static_cast<bool>(shape), wrong_shapes).value(fault.empty(), fault)) return false;
  if (contains(body)) {
    set_def(body, def);
    return true;
  }

  const Body view = world.body(body);
  const character::Load* load = state_->loads.find(body);
  const bool was_locked = load && load->held ? load->was_locked != 0 : view.locks().rotation;
  Walker& walker =
      state_->walkers.put({.id = body, .shape = shape, .tuning = tuning, .was_locked = was_locked ? 1U : 0U});
  state_->orient(walker);
  walker.upright = view.angle();
  lock_rotation(view, true);
  world.shape(shape).set_hooked(*this, true);
  return true;
}

void Characters::remove(BodyId body) {
  Walker* walker = to_change(*state_, "Characters::remove", body);
  if (!walker) return;
  World& world = state_->world;
  state_->let_go(*walker);
  if (character::Load* load = state_->loads.find(body); load && load->held) {
    load->was_locked = walker->was_locked;
  } else {
    lock_rotation(world.body(body), walker->was_locked != 0);
    if (world.contains(walker->shape) && !load) world.shape(walker->shape).set_hooked(*this, false);
  }
  state_->walkers.erase(body);
}

bool Characters::contains(BodyId body) const { return state_->walkers.find(body) != nullptr; }

void Characters::characters(std::vector<BodyId>& out) const {
  out.clear();
  for (const Walker& walker : state_->walkers.rows()) out.push_back(walker.id);
}

CharacterDef Characters::def(BodyId body) const {
  return check_character(*state_, "Characters::def", body) ? state_->walkers.find(body)->tuning.def() : CharacterDef{};
}

void Characters::set_def(BodyId body, const CharacterDef& def) {
  const FloatMode floats;
  const Tuning tuning = Tuning::of(def, state_->meter());
  Walker* walker = to_change(*state_, "Characters::set_def", body, tuning.fault(state_->meter()));
  if (!walker) return;
  walker->tuning = tuning;
  state_->world.body(body).wake();
}

CharacterState Characters::state(BodyId body) const {
  if (!check_character(*state_, "Characters::state", body)) return {};
  const World& world = state_->world;
  const Walker& walker = *state_->walkers.find(body);
  const auto touch_of = [&](const auto& other) {
    return CharacterTouch{world.contains(other.body) ? world.body(other.body).source() : other.body,
                          world.contains(other.shape) ? world.shape(other.shape).source() : other.shape, other.normal};
  };
  const CharacterTouch ground = touch_of(walker.ground);
  const character::Load* load = state_->loads.find(walker.load);
  return {.grounded = static_cast<bool>(walker.ground),
          .ground = ground.body,
          .ground_shape = ground.shape,
          .ground_normal = ground.normal,
          .ground_velocity = walker.ground.velocity,
          .wall_left = static_cast<bool>(walker.walls[0]),
          .wall_right = static_cast<bool>(walker.walls[1]),
          .ceiling = static_cast<bool>(walker.ceiling),
          .jumped = walker.jumped != 0,
          .landed = walker.landed != 0,
          .landing_speed = walker.landing_speed,
          .touch_left = touch_of(walker.walls[0]),
          .touch_right = touch_of(walker.walls[1]),
          .touch_above = touch_of(walker.ceiling),
          .mode = walker.mode(),
          .mode_is_set = walker.mode_is_set != 0,
          .hold = walker.hold,
          .air_jumps_left = std::max(walker.tuning.air_jumps - walker.jumping.air_jumps_used, 0),
          .hold_time = walker.launched.hold_time,
          .stun_time = walker.launched.stun_time,
          .load = walker.load,
          .load_offset = load ? load->offset : Vec2{0, 0},
          .input = walker.input,
          .up = walker.up,
          .right = walker.right};
}

void Characters::move(BodyId body, float input) { move(body, Vec2{input, 0}); }

void Characters::move(BodyId body, Vec2 input) {
  if (Walker* walker = to_change(*state_, "Characters::move", body, is_finite(input) ? "" : "input is not finite"))
    walker->input = glm::clamp(input, -1.f, 1.f);
}

void Characters::jump(BodyId body) {
  Walker* walker = to_change(*state_, "Characters::jump", body);
  if (!walker) return;
  walker->jumping.since_press = 0;
  walker->jumping.released = 0;
}

void Characters::release_jump(BodyId body) {
  if (Walker* walker = to_change(*state_, "Characters::release_jump", body)) walker->jumping.released = 1;
}

void Characters::force_jump(BodyId body, std::optional<float> height) {
  const bool is_sound = within(height.value_or(0), 0, limits::coordinate * state_->meter());
  Walker* walker = to_change(*state_, "Characters::force_jump", body,
                             is_sound ? "" : "height is negative, not finite or past the limit");
  if (!walker) return;
  walker->jumping.forced = 1;
  walker->jumping.forced_height = height.value_or(walker->tuning.jump_height);
  walker->jumping.released = 0;
}

void Characters::refill_air_jumps(BodyId body) {
  if (Walker* walker = to_change(*state_, "Characters::refill_air_jumps", body)) walker->jumping.air_jumps_used = 0;
}

void Characters::launch(BodyId body, const Launch& launch) {
  const FloatMode floats;
  Walker* walker = to_change(*state_, "Characters::launch", body, fault_of(launch, state_->meter()));
  if (walker && Check(state_->world, "Characters::launch").body(body, BodyType::dynamic))
    state_->launch(*walker, launch);
}

void Characters::set_mode(BodyId body, CharacterMode mode, BodyId hold) {
  const FloatMode floats;
  World& world = state_->world;
  Check check = check_character(*state_, "Characters::set_mode", body);
  check.unlocked().value(mode <= CharacterMode::manual, "mode is not a CharacterMode");
  if (hold) {
    check.body(hold)
        .value(mode == CharacterMode::climb, "only a climber has a hold")
        .value(hold != body, "it cannot hold itself");
  }
  if (!check) return;
  Walker& walker = *state_->walkers.find(body);
  hold = hold ? world.body(hold).source() : hold;
  if (mode == walker.mode() && hold == walker.hold && (walker.mode_is_set || mode == CharacterMode::walk)) return;
  // Ladders and water are part of walking, so a game may ask for that in every frame.
  if (mode == CharacterMode::walk && !walker.mode_is_set) return;

  const Body view = world.body(body);
  if (mode == CharacterMode::climb && walker.mode() != mode && view.type() == BodyType::dynamic) {
    walker.carried = hold ? world.body(hold).velocity_at(view.center()) : Vec2{0, 0};
    view.set_velocity(walker.carried);
  }
  if (mode == CharacterMode::walk && walker.mode() != CharacterMode::hang)
    walker.own_speed =
        walker.mode() == CharacterMode::manual ? 0 : glm::dot(view.velocity() - walker.carried, walker.right);
  if (mode != CharacterMode::walk) {
    walker.launched.hold_time = 0;
    walker.jumping.rising = 0;
  }
  walker.enter(mode, true, hold);
  if (mode != CharacterMode::manual) lock_rotation(view, true);
  view.wake();
}

Vec2 Characters::size(BodyId body) const {
  const FloatMode floats;
  if (!check_character(*state_, "Characters::size", body)) return {0, 0};
  const World& world = state_->world;
  const Walker& walker = *state_->walkers.find(body);
  std::vector<Convex> pieces;
  if (world.contains(walker.shape)) world.shape(walker.shape).local_pieces(pieces);
  if (pieces.empty()) return {0, 0};
  const Vec2 up = Controller::local_up(walker);
  return {character::extent(pieces[0], character::along(up)), character::extent(pieces[0], up)};
}

bool Characters::resize(BodyId body, Vec2 size) {
  const FloatMode floats;
  // The least that leaves a capsule a length and a radius within `limits::size`.
  const float least = 100 * limits::size * state_->meter();
  const float most = limits::coordinate * state_->meter();
  Check check = check_character(*state_, "Characters::resize", body);
  check.unlocked().body(body, BodyType::dynamic);
  if (!check.value(within(size.x, least, most) && within(size.y, least, most),
                   "size is under 10 cm, not finite or past the limit"))
    return false;
  Walker& walker = *state_->walkers.find(body);
  if (!check.value(state_->find_shape(walker) && state_->solid_shape(body) == walker.shape, wrong_shapes)) return false;
  const bool is_circle = state_->world.shape(walker.shape).kind() == ShapeKind::circle;
  return check.value(!is_circle || size.x == size.y, "a circle's width and height must be equal") &&
         state_->resize(walker, size);
}

bool Characters::carry(BodyId body, BodyId load, Vec2 offset) {
  const FloatMode floats;
  const character::Load* as_load = state_->loads.find(body);
  const Walker* as_carrier = state_->walkers.find(load);
  Check check = check_character(*state_, "Characters::carry", body);
  check.unlocked()
      .body(load, BodyType::dynamic)
      .value(load != body, "it cannot carry itself")
      .value(!(as_load && as_load->held) && !(as_carrier && as_carrier->load), "a load cannot carry another")
      .value(within(offset, limits::coordinate * state_->meter()), "offset is not finite, or is past the limit");
  if (check) state_->pick_up(*state_->walkers.find(body), load, offset);
  return static_cast<bool>(check);
}

BodyId Characters::throw_load(BodyId body, Vec2 velocity) {
  const FloatMode floats;
  Walker* walker = to_change(*state_, "Characters::throw_load", body,
                             is_speed(velocity, state_->meter()) ? "" : "velocity is not finite, or is past the limit");
  const character::Load* load = walker ? state_->loads.find(walker->load) : nullptr;
  if (!load) return {};
  World& world = state_->world;
  state_->let_go(*walker);
  if (!state_->is_loose(load->id)) return load->id;
  velocity = load->map.rotation * (world.body(body).velocity() + velocity);
  if (Walker* thrown = state_->walkers.find(load->id)) {
    thrown->ground = {};
    state_->launch(*thrown, {.velocity = velocity});
  } else {
    world.body(load->id).set_velocity(velocity);
  }
  return load->id;
}

void Characters::set_surface(ShapeId shape, const SurfaceDef& def) {
  World& world = state_->world;
  Check check(world, "Characters::set_surface");
  if (!check.unlocked().shape(shape).value(within(def.grip, 0, 1), "grip is not from 0 to 1")) return;
  check.value(world.shape(shape).source() == shape, "the shape belongs to an image")
      .value(!def.ladder || world.shape(shape).is_sensor(), "a ladder must be a sensor");
  if (!check) return;
  if (def.grip == 1 && def.wall_jump && !def.ladder) {
    state_->surfaces.erase(shape);
  } else {
    state_->surfaces.put({shape, def.grip, def.wall_jump ? 1U : 0U, def.ladder ? 1U : 0U});
  }
  // One that sleeps on a slope may have to slide now. Sleepers of a level that is being built sleep on.
  if (world.step_count() == 0) return;
  for (const Walker& walker : state_->walkers.rows()) {
    if (walker.ground.shape == shape && world.contains(walker.id)) world.body(walker.id).wake();
  }
}

SurfaceDef Characters::surface(ShapeId shape) const {
  if (!Check(state_->world, "Characters::surface").shape(shape)) return {};
  const character::Surface surface = state_->surface_of(shape);
  return {surface.grip, surface.wall_jump != 0, surface.ladder != 0};
}

void Characters::before_step(float dt) {
  const World& world = state_->world;
  for (Walker& walker : state_->walkers.rows()) {
    walker.jumped = walker.landed = 0;
    walker.landing_speed = 0;
    if (!state_->is_loose(walker.id)) {
      walker.jumping.since_press = unlimited;
      walker.jumping.forced = 0;
    } else if (!is_idle(walker) || world.body(walker.id).is_awake()) {
      state_->steer(walker, dt);
    }
    walker.image = {};
  }
  state_->move_loads();
}

void Characters::pre_solve(Contact& contact) { state_->edit(contact); }

bool Characters::accept_hit(const PendingHit& hit) const { return !state_->load_passes(hit.mover, hit.obstacle); }

void Characters::after_step(float dt) {
  const World& world = state_->world;
  if (const Portals* portals = world.find<Portals>()) {
    for (const Crossing& crossing : portals->crossings()) {
      state_->follow_crossing(crossing.body, crossing.map);
      if (Walker* walker = state_->walkers.find(crossing.body)) {
        walker->stride.crossed = 1;
        walker->stride.turn += crossing.turn;
      }
    }
  }
  for (Walker& walker : state_->walkers.rows()) {
    if (walker.stride.begun && state_->is_loose(walker.id) && world.contains(walker.shape)) state_->sense(walker, dt);
    walker.stride = {};
  }
  state_->place_loads();
}

void Characters::body_destroyed(BodyId body) {
  state_->walkers.erase(body);
  if (const character::Load* load = state_->loads.find(body)) {
    if (Walker* carrier = state_->walkers.find(load->carrier); carrier && load->held) carrier->load = {};
    state_->loads.erase(body);
  }
  if (state_->surfaces.rows().empty()) return;
  state_->world.body(body).shapes(state_->shapes);
  for (const ShapeId shape : state_->shapes) state_->surfaces.erase(shape);
}

void Characters::origin_shifted(Vec2 origin) {
  for (Walker& walker : state_->walkers.rows()) {
    walker.ground.point -= origin;
    if (walker.stride.begun) walker.stride.start.position -= origin;
  }
  for (character::Load& load : state_->loads.rows()) load.map.position += load.map.rotation * origin - origin;
}

}  // namespace ledge
