#include "c/through_c.hpp"

#include <map>

namespace ledge {
namespace {

using namespace c;

std::map<const World*, WorldState*> states;
std::map<const Module*, const LedgeModule*> module_handles;

// Without `draw`, `save` and `restore`, which api_test.cpp covers.
LedgeModuleDef forwarding_to(Module& module, const std::string& name) {
  static constexpr auto of = [](void* context) -> Module& { return *static_cast<Module*>(context); };
  return {.name = name.c_str(),
          .priority = module.priority(),
          .save_version = module.save_version(),
          .context = &module,
          .before_step = [](void* self, float dt) { of(self).before_step(dt); },
          .pre_solve =
              [](void* self, LedgeContact* handle) {
                Contact contact(*reinterpret_cast<ContactEdit*>(handle));
                of(self).pre_solve(contact);
              },
          .accept_hit = [](void* self,
                           const LedgePendingHit* hit) { return of(self).accept_hit(received<PendingHit>(*hit)); },
          .accept_overlap =
              [](void* self, const LedgePendingOverlap* overlap) {
                return of(self).accept_overlap(received<PendingOverlap>(*overlap));
              },
          .after_step = [](void* self, float dt) { of(self).after_step(dt); },
          .body_destroyed = [](void* self, LedgeBodyId body) { of(self).body_destroyed(received<BodyId>(body)); },
          .origin_shifted = [](void* self, LedgeVec2 origin) { of(self).origin_shifted(received<Vec2>(origin)); },
          .draw = nullptr,
          .save = nullptr,
          .restore = nullptr,
          .destroy = nullptr};
}

}  // namespace

Status c::status_of(bool succeeded) {
  LedgeError error;
  if (succeeded) return {};
  if (!ledge_take_error(&error)) std::abort();
  return {error.cause};
}

const LedgeModule* c::module_handle(const Module& module) { return module_handles.at(&module); }

LedgeWorld* c::adding_mechanic(World& world) {
  states.at(&world)->is_adding_mechanic = true;
  return states.at(&world)->handle;
}

World::World(const WorldDef& def) : state_(std::make_unique<WorldState>()) {
  states[this] = state_.get();
  state_->on_error = def.on_error;
  auto in_c = to_c<LedgeWorldDef>(def);
  const auto report = [](void* handler, const LedgeError* error) {
    (*static_cast<ErrorHandler*>(handler))({static_cast<ErrorKind>(error->kind), error->call, error->cause});
  };
  if (def.on_error) in_c.on_error = {report, &state_->on_error};
  state_->handle = ledge_world_create(&in_c);
}

World::~World() { ledge_world_destroy(state_->handle); }

Module& World::add_keyed(std::unique_ptr<Module> module, const detail::TypeKey* key) {
  if (!std::exchange(state_->is_adding_mechanic, false)) {
    const std::string name(module->name());
    const LedgeModuleDef def = forwarding_to(*module, name);
    module_handles[module.get()] = ledge_world_add_module(state_->handle, &def);
  }
  state_->modules.push_back({std::move(module), key});
  return *state_->modules.back().module;
}

Module* World::find_keyed(const detail::TypeKey& key) const {
  const auto found = std::ranges::find(state_->modules, &key, &WorldState::Added::key);
  return found != state_->modules.end() ? found->module.get() : nullptr;
}

// A C++ snapshot may be copied, so it holds the bytes of a C one.
void World::save(Snapshot& out) const {
  const std::unique_ptr<LedgeSnapshot, void (*)(LedgeSnapshot*)> saved(ledge_snapshot_create(), ledge_snapshot_destroy);
  ledge_world_save(state_->handle, saved.get());
  out.file_ = received<std::vector<std::byte>>(ledge_snapshot_bytes(saved.get()));
}

void World::restore(const Snapshot& snapshot) {
  const Status status = load(snapshot.file_);
  if (!status) report({ErrorKind::bad_value, "World::restore", status.error});
}

std::span<const std::byte> Snapshot::bytes() { return file_; }

}  // namespace ledge
