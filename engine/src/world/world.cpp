// A world's life, settings and modules.
#include <chrono>
#include <cstdio>
#include <new>

#include "islands/waking.hpp"
#include "snapshot/raw.hpp"
#include "world/call.hpp"

namespace ledge {
namespace {

void print_error(const Error& error) {
  std::fprintf(stderr, "ledge: %.*s: %.*s\n", static_cast<int>(error.call.size()), error.call.data(),
               static_cast<int>(error.cause.size()), error.cause.data());
}

bool is_thread_count(int threads) { return threads >= 1 && threads <= static_cast<int>(limits::threads); }

// Differs between worlds, even one made where another has just been freed. The simulation never depends on it.
u32 fresh_seed(const void* world) {
  const auto now = static_cast<u64>(std::chrono::steady_clock::now().time_since_epoch().count());
  return static_cast<u32>((now ^ std::hash<const void*>()(world)) * 0x9e37'79b9'7f4a'7c15 >> 32);
}

void wake_all(Model& model) {
  for (u32 body = 1; body < model.bodies.info.size(); ++body) {
    if (model.bodies.info[body].is_dynamic()) wake(model, body);
  }
}

template <class Signature>
HookId add_lambda(WorldState& world, std::string_view name, LambdaList<Signature>& list,
                  std::function<Signature> hook) {
  const Call call(world, name);
  if (!call.unlocked() || !call.need(static_cast<bool>(hook), "the hook is empty")) return {};
  Lambdas& lambdas = world.hooks.lambdas;
  list.add(++lambdas.added, std::move(hook));
  return {lambdas.added, lambdas.generation};
}

}  // namespace

WorldState::WorldState(const WorldDef& def)
    : memory(def.allocator),
      model(&memory, Targets::choose(def.max_simd)),
      crew(&memory, is_thread_count(def.threads) ? def.threads : 1, def.jobs, def.adaptive_threads) {
  hooks.on_error = def.on_error ? def.on_error : print_error;
  const Call call(*this, "World::World");
  Settings& settings = model.settings;
  const bool scaled = call.need(def.units_per_meter >= 1e-3f && def.units_per_meter <= 1e4f,
                                "units_per_meter is not between 0.001 and 10,000");
  settings.tuning = {.meter = scaled ? def.units_per_meter : 1};
  const float meter = settings.tuning.meter;
  // The defaults of these two follow from units_per_meter, so they share its fault.
  settings.gravity = scaled && call.number(def.gravity, "gravity") ? def.gravity : Vec2{0, -10 * meter};
  const bool fixed_bounce = scaled && def.bounce_speed && call.amount(*def.bounce_speed, "bounce_speed");
  settings.bounce_speed = fixed_bounce ? *def.bounce_speed : meter;
  settings.scaled_bounce = fixed_bounce ? 0 : 1;
  settings.surface_sign = settings.gravity.y > 0 ? -1 : 1;
  if (call.need(def.substeps >= 1 && def.substeps <= Tuning::max_substeps, "substeps is not from 1 to 64")) {
    settings.min_substeps = static_cast<u32>(def.substeps);
  }
  call.need(is_thread_count(def.threads), "threads is not from 1 to limits::threads");
  call.need(def.max_simd <= Simd::avx512, "max_simd is not a Simd");
  settings.sleep = def.sleep ? 1 : 0;
  settings.id_seed = def.id_seed != 0 ? def.id_seed : fresh_seed(this);
  hooks.lambdas.generation = settings.id_seed;
}

void WorldState::ruin() {
  ruined = true;
  discard_state(model);
  const auto renew = [this]<class Stage>(Stage& stage) {
    std::destroy_at(&stage);
    new (&stage) Stage{&memory};
  };
  std::apply([&](auto&... stages) { (renew(stages), ...); },
             std::tie(look_ahead, narrowphase, solver, islands, escaped));
}

void WorldState::start_over() {
  ruined = false;
  solver.layout.reset(model);
}

World::World(const WorldDef& def) : state_(std::make_unique<WorldState>(def)) {}

// Newest first, while the world is whole.
World::~World() {
  Hooks& hooks = state_->hooks;
  hooks.order = {{&hooks.lambdas, 0}};
  while (!hooks.modules.empty()) {
    const std::unique_ptr<Module> module = std::move(hooks.modules.back().module);
    hooks.modules.pop_back();
  }
}

Module& World::add_keyed(std::unique_ptr<Module> module, const detail::TypeKey* key) {
  const Call call(*state_, "World::add");
  Hooks& hooks = state_->hooks;
  Module& added = *module;
  const bool unique = std::ranges::none_of(
      hooks.modules, [&](const Hooks::Added& other) { return other.module->name() == added.name(); });
  if (!call.unlocked() || !call.room(hooks.modules.size() + 1, limits::modules, "limits::modules") ||
      !call.need(unique, "another module has that name")) {
    // The caller is owed a reference, so it lives on, but is never called.
    return *hooks.refused.emplace_back(std::move(module));
  }

  Hooks::Added entry{std::move(module), key};
  Writer fresh(entry.fresh_plain, entry.fresh_tables);
  added.save(fresh);
  hooks.order.reserve(hooks.order.size() + 1);  // So that nothing fails once it is listed.
  hooks.modules.push_back(std::move(entry));
  const auto count = static_cast<u32>(hooks.modules.size());
  const auto lower = [&](const Hooks::Entry& other) { return other.module->priority() < added.priority(); };
  hooks.order.insert(std::find_if(hooks.order.begin(), hooks.order.end() - 1, lower), {&added, count});
  u32 place = count - 1;
  for (; place > 0 && hooks.inwards[place - 1]->priority() > added.priority(); --place)
    hooks.inwards[place] = hooks.inwards[place - 1];
  hooks.inwards[place] = &added;
  return added;
}

Module* World::find_keyed(const detail::TypeKey& key) const {
  for (const Hooks::Added& added : state_->hooks.modules) {
    if (added.key != nullptr && added.key->matches(key)) return added.module.get();
  }
  return nullptr;
}

Module* World::add_module(std::unique_ptr<Module> module) {
  if (!Call(*state_, "World::add").need(module != nullptr, "the module is null")) return nullptr;
  Module& added = add_keyed(std::move(module), nullptr);
  if (find_module(added.name()) == &added) return &added;
  state_->hooks.refused.pop_back();
  return nullptr;
}

Module* World::find_module(std::string_view name) {
  for (const Hooks::Added& added : state_->hooks.modules) {
    if (added.module->name() == name) return added.module.get();
  }
  return nullptr;
}

HookId World::on_before_step(std::function<void(float)> hook) {
  return add_lambda(*state_, "World::on_before_step", state_->hooks.lambdas.before, std::move(hook));
}

HookId World::on_pre_solve(std::function<void(Contact&)> hook) {
  return add_lambda(*state_, "World::on_pre_solve", state_->hooks.lambdas.solve, std::move(hook));
}

HookId World::on_accept_hit(std::function<bool(const PendingHit&)> hook) {
  return add_lambda(*state_, "World::on_accept_hit", state_->hooks.lambdas.accept, std::move(hook));
}

HookId World::on_after_step(std::function<void(float)> hook) {
  return add_lambda(*state_, "World::on_after_step", state_->hooks.lambdas.after, std::move(hook));
}

void World::remove_hook(HookId hook) {
  const Call call(*state_, "World::remove_hook");
  Lambdas& lambdas = state_->hooks.lambdas;
  if (!call.unlocked()) return;
  if (!hook || hook.generation != lambdas.generation || !lambdas.remove(hook.index)) {
    call.refuse(ErrorKind::bad_id, "the hook was removed already, or is not this world's");
  } else if (!state_->stepping) {
    lambdas.purge();
  }
}

void World::report(const Error& error) const { state_->hooks.on_error(error); }
bool World::check_unlocked(std::string_view call) const { return Call(*state_, call).unlocked(); }
bool World::is_busy() const { return state_->stepping || state_->hooks.holds > 0; }

Events World::events() const {
  if (!Call(*state_, "World::events").usable()) return {};
  const EventLists& lists = state_->model.events.published;
  return {lists.contact_begin.span(), lists.contact_end.span(), lists.contact_hit.span(), lists.contact_impulse.span(),
          lists.sensor_begin.span(),  lists.sensor_end.span(),  lists.joint_break.span(), lists.blown_up.span()};
}

Vec2 World::gravity() const { return state_->model.settings.gravity; }

void World::set_gravity(Vec2 gravity) {
  const Call call(*state_, "World::set_gravity");
  if (!call.unlocked() || !call.number(gravity, "gravity")) return;
  if (std::exchange(state_->model.settings.gravity, gravity) != gravity) wake_all(state_->model);
}

void World::set_sleep(bool enabled) {
  if (!check_unlocked("World::set_sleep")) return;
  state_->model.settings.sleep = enabled ? 1 : 0;
  if (!enabled) wake_all(state_->model);
}

WorldDef World::def() const {
  const Settings& settings = state_->model.settings;
  return {.units_per_meter = settings.tuning.meter,
          .gravity = settings.gravity,
          .sleep = settings.sleep != 0,
          .substeps = static_cast<int>(settings.min_substeps),
          .bounce_speed = settings.scaled_bounce != 0 ? std::nullopt : std::optional(settings.bounce_speed),
          .threads = static_cast<int>(state_->crew.size()),
          .max_simd = simd(),
          .id_seed = settings.id_seed};
}

bool World::is_y_down() const { return state_->model.settings.surface_sign < 0; }
float World::units_per_meter() const { return state_->model.tuning().meter; }
float World::slop() const { return state_->model.tuning().slop; }
float World::time_step() const { return state_->model.settings.time_step; }
std::uint64_t World::step_count() const { return state_->model.settings.step_count; }
float World::top_speed() const { return state_->model.settings.top_speed; }
Simd World::simd() const { return state_->model.targets.simd; }
std::pmr::memory_resource& World::allocator() const { return state_->memory; }

void World::set_profiling(bool enabled) {
  if (!Call(*state_, "World::set_profiling").between_steps()) return;
  state_->profiling = enabled;
  if (!enabled) state_->stage_ms = {};
}

Stats World::stats() const {
  if (!Call(*state_, "World::stats").usable()) return {};
  const Model& model = state_->model;
  return {.bodies = model.bodies.info.live(),
          .awake_bodies = model.bodies.awake.size(),
          .shapes = model.shapes.live(),
          .pieces = model.pieces.info.live(),
          .joints = model.joints.info.live(),
          .pairs = model.contacts.links.live(),
          .solved_contacts = state_->solver.layout.contact_count,
          .swept_bodies = state_->solver.strayed.size(),
          .memory_bytes = state_->memory.bytes() + sizeof(WorldState),
          .stage_ms = state_->stage_ms};
}

}  // namespace ledge
