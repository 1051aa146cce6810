// The calls of the Characters module, and the outline of its step.
#include "character/walker.hpp"
#include "common/check.hpp"

#include <algorithm>

namespace ledge {

using character::Crowd;
using character::Tuning;
using character::Walker;

namespace {

Check check_character(const Crowd& crowd, std::string_view call, BodyId body) {
  return Check(crowd.world, call).body(body).id(crowd.walkers.find(body) != nullptr, "the body is not a character");
}

// The character that a call may change, or null once the reason has been reported.
Walker* to_change(Crowd& crowd, std::string_view call, BodyId body) {
  return check_character(crowd, call, body).unlocked() ? crowd.walkers.find(body) : nullptr;
}

bool can_walk(const World& world, const Walker& walker) {
  return world.contains(walker.id) && world.body(walker.id).type() == BodyType::dynamic &&
         world.body(walker.id).is_enabled();
}

// Whether damaged bytes have left a character fit to be stepped.
bool is_sane(const Walker& walker, float meter) {
  const auto is_unit = [](Vec2 v) { return within(glm::length(v), 0.99f, 1.01f); };
  const character::Ground& ground = walker.ground;
  const std::array vectors{walker.carried,
                           ground.normal,
                           ground.point,
                           ground.velocity,
                           ground.edge,
                           walker.walls[0].normal,
                           walker.walls[0].velocity,
                           walker.walls[1].normal,
                           walker.walls[1].velocity,
                           walker.last_wall.normal,
                           walker.last_wall.velocity,
                           walker.start.position,
                           walker.weight,
                           Vec2{walker.own_speed, walker.pace},
                           Vec2{ground.belt, walker.start.angle}};
  const std::array amounts{walker.since_press, walker.since_ground, walker.since_wall, walker.step_wait, walker.grip};
  return walker.tuning.fault(meter).empty() && is_unit(walker.up) && is_unit(walker.right) &&
         within(walker.input, -1, 1) && within(walker.upright, -4, 4) &&
         walker.foothold_count <= walker.footholds.size() &&
         std::ranges::all_of(vectors, [](Vec2 v) { return within(v, unlimited); }) &&
         std::ranges::all_of(amounts, [](float amount) { return within(amount, 0, unlimited); });
}

}  // namespace

Characters::Characters(World& world) : state_(std::make_unique<State>(world, *this)) {}

Characters::~Characters() = default;

void Characters::add(BodyId body, const CharacterDef& def) {
  World& world = state_->world;
  const Tuning tuning = Tuning::of(def, world.units_per_meter());
  const std::string_view fault = tuning.fault(world.units_per_meter());
  Check check(world, "Characters::add");
  if (!check.unlocked().body(body, BodyType::dynamic).value(!contains(body), "the body is a character already")) return;
  const ShapeId shape = state_->solid_shape(body);
  check.value(static_cast<bool>(shape), "the body does not have exactly one solid shape, a capsule, box or circle");
  if (!check.value(fault.empty(), fault)) return;

  const Body view = world.body(body);
  Locks locks = view.locks();
  Walker& walker =
      state_->walkers.put({.id = body, .shape = shape, .tuning = tuning, .was_locked = locks.rotation ? 1U : 0U});
  state_->orient(walker);
  walker.upright = view.angle();
  locks.rotation = true;
  view.set_locks(locks);
  view.wake();
  world.shape(shape).set_hooked(*this, true);
}

void Characters::remove(BodyId body) {
  const Walker* walker = to_change(*state_, "Characters::remove", body);
  if (!walker) return;
  World& world = state_->world;
  Locks locks = world.body(body).locks();
  locks.rotation = walker->was_locked != 0;
  world.body(body).set_locks(locks);
  world.body(body).wake();
  if (world.contains(walker->shape)) world.shape(walker->shape).set_hooked(*this, false);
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
  World& world = state_->world;
  const Tuning tuning = Tuning::of(def, world.units_per_meter());
  const std::string_view fault = tuning.fault(world.units_per_meter());
  if (!check_character(*state_, "Characters::set_def", body).unlocked().value(fault.empty(), fault)) return;
  state_->walkers.find(body)->tuning = tuning;
  world.body(body).wake();
}

void Characters::move(BodyId body, float input) {
  Check check = check_character(*state_, "Characters::move", body);
  if (!check.unlocked().value(is_finite(input), "input is not finite")) return;
  state_->walkers.find(body)->input = glm::clamp(input, -1.f, 1.f);
}

void Characters::jump(BodyId body) {
  Walker* walker = to_change(*state_, "Characters::jump", body);
  if (!walker) return;
  walker->since_press = 0;
  walker->released = 0;
}

void Characters::release_jump(BodyId body) {
  if (Walker* walker = to_change(*state_, "Characters::release_jump", body)) walker->released = 1;
}

CharacterState Characters::state(BodyId body) const {
  if (!check_character(*state_, "Characters::state", body)) return {};
  const World& world = state_->world;
  const Walker& walker = *state_->walkers.find(body);
  const character::Ground& ground = walker.ground;
  return {.grounded = static_cast<bool>(ground),
          .ground = world.contains(ground.body) ? world.body(ground.body).source() : ground.body,
          .ground_shape = world.contains(ground.shape) ? world.shape(ground.shape).source() : ground.shape,
          .ground_normal = ground.normal,
          .ground_velocity = ground.velocity,
          .wall_left = static_cast<bool>(walker.walls[0]),
          .wall_right = static_cast<bool>(walker.walls[1]),
          .ceiling = walker.ceiling != 0,
          .jumped = walker.jumped != 0,
          .landed = walker.landed != 0};
}

void Characters::before_step(float dt) {
  const World& world = state_->world;
  for (Walker& walker : state_->walkers.rows()) {
    walker.jumped = walker.landed = walker.stepping = walker.foothold_count = 0;
    walker.image = {};
    if (!world.contains(walker.id)) continue;
    if (walker.input == 0 && walker.since_press == unlimited && !world.body(walker.id).is_awake()) continue;
    if (can_walk(world, walker)) {
      state_->steer(walker, dt);
    } else {
      walker.since_press = unlimited;
    }
  }
}

void Characters::pre_solve(Contact& contact) { state_->edit(contact); }

void Characters::after_step(float dt) {
  const World& world = state_->world;
  for (Walker& walker : state_->walkers.rows()) {
    // One that was asleep may have been woken by a contact.
    if (!walker.stepping && walker.foothold_count == 0) continue;
    if (can_walk(world, walker) && world.contains(walker.shape)) state_->sense(walker, dt);
  }
}

void Characters::body_destroyed(BodyId body) { state_->walkers.erase(body); }

void Characters::origin_shifted(Vec2 origin) {
  for (Walker& walker : state_->walkers.rows()) {
    walker.ground.point -= origin;
    walker.start.position -= origin;
  }
}

void Characters::save(Writer& out) const { state_->walkers.save(out); }

bool Characters::restore(Reader& in) {
  return state_->walkers.restore(in, [&](const Walker& walker) { return is_sane(walker, state_->meter); });
}

}  // namespace ledge
