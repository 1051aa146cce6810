// Saves, restores and loads a world with its modules.
//
// For each module a snapshot has its name, its version, a block of its plain bytes, and the length of its tables.
#include <algorithm>

#include "base/out_of_memory.hpp"
#include "snapshot/digest.hpp"
#include "snapshot/raw.hpp"
#include "snapshot/tables.hpp"
#include "world/call.hpp"

namespace ledge {
namespace {

// What one module saved.
struct ModulePart {
  std::string_view name;
  u32 version = 0;
  Bytes plain, tables;
};

// In the order of their hook bits. It has a fixed size, so that a restore allocates nothing.
struct ModuleParts {
  std::array<ModulePart, limits::modules> items{};
  std::size_t count = 0;

  std::span<const ModulePart> all() const { return std::span(items).first(count); }
  const ModulePart* find(std::string_view name) const {
    const auto found = std::ranges::find(all(), name, &ModulePart::name);
    return found != all().end() ? &*found : nullptr;
  }
};

void save_modules(const Hooks& hooks, std::vector<std::byte>& data, std::vector<std::byte>& tables) {
  Writer out(data, tables);
  for (const Hooks::Added& added : hooks.modules) {
    write_text(out, added.module->name());
    out.write(added.module->save_version());
    const std::size_t start = open_block(data), first_table = tables.size();
    added.module->save(out);
    close_block(data, start);
    out.write(tables.size() - first_table);
  }
}

ModuleParts parts_in(Bytes data, Bytes tables) {
  ModuleParts parts;
  Reader in(data), tables_in(tables);
  std::size_t size = 0;
  for (ModulePart part; take_text(in, part.name) && in.read(part.version) && take_block(in, part.plain) &&
                        in.read(size) && take_bytes(tables_in, size, part.tables);) {
    parts.items[parts.count++] = part;
  }
  return parts;
}

// Its hook bit, or 0 if the world lacks it.
u32 bit_of(const Hooks& hooks, std::string_view name) {
  const auto found =
      std::ranges::find(hooks.modules, name, [](const Hooks::Added& added) { return added.module->name(); });
  return found != hooks.modules.end() ? static_cast<u32>(found - hooks.modules.begin()) + 1 : 0;
}

// Why the world cannot take what a module saved, if it cannot.
std::string fault_of_part(const Hooks& hooks, std::string_view name, u32 version) {
  constexpr std::size_t longest_name = 80;  // A damaged one may be of any length.
  const auto quoted = [&] { return '"' + std::string(name.substr(0, longest_name)) + '"'; };
  const u32 bit = bit_of(hooks, name);
  if (bit == 0) return "the saved world needs the module " + quoted() + ", which this world lacks";
  const u32 ours = hooks.modules[bit - 1].module->save_version();
  if (version <= ours) return {};
  return "the saved world has version " + std::to_string(version) + " of the module " + quoted() +
         ", and this world's reads up to version " + std::to_string(ours);
}

// A module without a part goes back to how it was when it was added. Returns the first that refuses.
const Module* restore_modules(const Hooks& hooks, const ModuleParts& parts) {
  for (const Hooks::Added& added : hooks.modules) {
    const ModulePart* part = parts.find(added.module->name());
    Reader in = part != nullptr ? Reader(part->plain, part->tables, part->version)
                                : Reader(added.fresh_plain, added.fresh_tables, added.module->save_version());
    if (!added.module->restore(in)) return added.module.get();
  }
  return nullptr;
}

// Moves hook bits and words from where the saved world had each module to where this one has it.
void renumber_hooks(Model& model, const Hooks& hooks, const ModuleParts& parts) {
  std::array<u32, limits::modules + 1> to{};
  bool moved = false;
  for (u32 bit = 1; bit <= parts.count; ++bit) {
    to[bit] = bit_of(hooks, parts.items[bit - 1].name);
    moved = moved || to[bit] != bit;
  }
  if (!moved) return;
  auto words = array_of<Array<u32>, limits::modules + 1>(model.contacts.memory);
  for (u32 bit = 0; bit <= parts.count; ++bit) words[to[bit]].swap(model.contacts.words[bit]);
  model.contacts.words.swap(words);
  for (ShapeInfo& shape : model.shapes.rows) {
    const u32 saved = std::exchange(shape.hooks, 0);
    for (u32 bit = 0; bit <= parts.count; ++bit) shape.hooks |= static_cast<u16>((saved >> bit & 1) << to[bit]);
  }
}

Archive archive_of(const Model& model, const ModuleParts& parts) {
  Archive archive;
  std::vector<std::string_view> names;
  for (const ModulePart& part : parts.all()) {
    names.push_back(part.name);
    archive.modules.push_back({std::string(part.name), part.version, part.plain, sheets_in(part.tables)});
  }
  std::ranges::sort(archive.modules, {}, &SavedModule::name);
  describe_model(model, names, archive);
  return archive;
}

std::vector<std::byte> file_of(Bytes data, const ModuleParts& parts) {
  Memory memory(nullptr);
  Model model(&memory, Targets::choose(Simd::avx512));
  Reader in(data);
  read_raw(in, model);
  std::vector<std::byte> file;
  write_file(archive_of(model, parts), file);
  return file;
}

// Puts the modules back as they were, unless it is dismissed. If even that fails, the world is ruined.
class ModuleUndo {
 public:
  explicit ModuleUndo(WorldState& world) : world_(&world) {
    if (!world.ruined) save_modules(world.hooks, data_, tables_);
  }
  ModuleUndo(const ModuleUndo&) = delete;
  ModuleUndo& operator=(const ModuleUndo&) = delete;
  ~ModuleUndo() {
    if (world_ == nullptr || world_->ruined) return;
    if (catch_out_of_memory([&] { restore_modules(world_->hooks, parts_in(data_, tables_)); })) world_->ruin();
  }

  void dismiss() { world_ = nullptr; }

 private:
  WorldState* world_;
  std::vector<std::byte> data_, tables_;
};

std::string load_world(WorldState& world, Bytes file) {
  Archive archive;
  if (std::string fault = read_file(file, archive); !fault.empty()) return fault;
  ModuleParts parts;
  std::array<std::vector<std::byte>, limits::modules> tables;
  for (const SavedModule& module : archive.modules) {
    if (std::string fault = fault_of_part(world.hooks, module.name, module.version); !fault.empty()) return fault;
    for (const Sheet& sheet : module.sheets) write_sheet(sheet, tables[parts.count]);
    parts.items[parts.count] = {module.name, module.version, module.plain, tables[parts.count]};
    ++parts.count;
  }

  std::vector<std::string_view> names;
  names.reserve(world.hooks.modules.size());
  for (const Hooks::Added& added : world.hooks.modules) names.push_back(added.module->name());
  Model model(&world.memory, world.model.targets);
  if (const std::string fault = read_model(archive, names, model); !fault.empty())
    return "the saved world is damaged: " + fault;

  ModuleUndo undo(world);
  if (const Module* refused = restore_modules(world.hooks, parts)) {
    return "the saved world is damaged: the module \"" + std::string(refused->name()) + "\" cannot read its part";
  }
  undo.dismiss();
  swap_state(world.model, model);
  world.start_over();
  return {};
}

}  // namespace

std::span<const std::byte> Snapshot::bytes() {
  if (file_.empty() && !model_.empty()) file_ = file_of(model_, parts_in(modules_, tables_));
  return file_;
}

std::size_t Snapshot::size() const {
  return file_.empty() && !model_.empty() ? file_of(model_, parts_in(modules_, tables_)).size() : file_.size();
}

void World::save(Snapshot& out) const {
  if (!Call(*state_, "World::save").settled()) return;
  // If memory runs out, `out` is left empty rather than half written.
  Snapshot saved = std::move(out);
  for (std::vector<std::byte>* bytes : {&saved.model_, &saved.modules_, &saved.tables_, &saved.file_}) bytes->clear();
  Writer writer(saved.model_);
  write_raw(state_->model, writer);
  save_modules(state_->hooks, saved.modules_, saved.tables_);
  out = std::move(saved);
}

void World::restore(const Snapshot& snapshot) {
  const Call call(*state_, "World::restore");
  if (!call.may_replace()) return;
  const auto refuse = [&](std::string_view cause) { report({ErrorKind::bad_value, "World::restore", cause}); };
  if (snapshot.model_.empty()) return refuse("nothing has been saved into the snapshot");
  const ModuleParts parts = parts_in(snapshot.modules_, snapshot.tables_);
  for (const ModulePart& part : parts.all()) {
    const std::string fault = fault_of_part(state_->hooks, part.name, part.version);
    if (!fault.empty()) return refuse(fault);
  }
  const Module* refused = nullptr;
  const std::exception_ptr failure = catch_out_of_memory([&] {
    Reader in(snapshot.model_);
    read_raw(in, state_->model);
    renumber_hooks(state_->model, state_->hooks, parts);
    state_->start_over();
    refused = restore_modules(state_->hooks, parts);
  });
  if (failure) {
    state_->ruin();
    std::rethrow_exception(failure);
  }
  if (refused != nullptr)
    call.refuse(ErrorKind::bad_value, refused->name(), ": this module could not read what it saved");
}

Status World::load(std::span<const std::byte> bytes) {
  const Call call(*state_, "World::load");
  if (!call.may_replace()) return {"a world cannot be loaded from inside a hook"};
  Status status;
  if (catch_out_of_memory([&] { status.error = load_world(*state_, bytes); })) status.error = "out of memory";
  return status;
}

std::uint64_t World::checksum() const {
  if (!Call(*state_, "World::checksum").settled()) return 0;
  std::vector<std::byte> data, tables;
  save_modules(state_->hooks, data, tables);
  return checksum_of(archive_of(state_->model, parts_in(data, tables)));
}

std::uint64_t World::hash() const {
  const FloatMode mode;  // A call's own quick check misses flushing of results alone.
  const Call call(*state_, "World::hash");
  if (!call.usable()) return 0;
  const Bodies& bodies = state_->model.bodies;
  u64 hash = 1;
  for (u32 body = 1; body < bodies.info.size(); ++body) {
    if (!bodies.generations.in_use(body)) continue;
    const Motion& motion = bodies.motion[body];
    hash = stir(hash, 2 * u64{body} + (bodies.info[body].is_awake() ? 1 : 0));
    for (const float value : {motion.place.position.x, motion.place.position.y, motion.speed.angle,
                              motion.speed.velocity.x, motion.speed.velocity.y, motion.speed.spin}) {
      hash = stir(hash, std::bit_cast<u32>(value + 0.f));  // Adding zero drops the sign of a zero.
    }
  }
  return hash;
}

}  // namespace ledge
