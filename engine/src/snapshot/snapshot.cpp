// Saves and restores a world: a header, the model's arrays, packed, then each module's part.
#include "snapshot/digest.hpp"
#include "snapshot/packing.hpp"
#include "snapshot/validate.hpp"
#include "world/call.hpp"

namespace ledge {
namespace {

static_assert(std::endian::native == std::endian::little, "saved worlds are little-endian");

struct Header {
  std::array<char, 4> magic{'L', 'D', 'G', 'W'};
  u32 version = 2;  // Any change to a struct that the model's `fields` reach needs a new one.
  u64 size = 0;     // Of what follows.
  u64 digest = 0;   // Likewise.
};

// Calls `visit` on each array and plain value in a part of the model, until it returns false.
template <class Part, class Visit>
bool walk_fields(Part& part, const Visit& visit) {
  const auto all = [&](auto&... fields) { return (walk_fields(fields, visit) && ...); };
  if constexpr (requires { part.fields(); }) {
    return std::apply(all, part.fields());
  } else if constexpr (requires { std::tuple_size<Part>::value; }) {
    return std::apply(all, part);
  } else {
    return visit(part);
  }
}

// These end in four bytes of padding, which hold whatever was on the stack.
template <class T>
constexpr bool is_padded = std::same_as<T, ContactHit> || std::same_as<T, JointBreak>;

struct Saver {
  Target target;
  Writer& out;

  template <class T>
  bool operator()(const Array<T>& array) const {
    out.write(array.size());
    if constexpr (is_padded<T>) {
      for (const T& event : array) {
        out.write_bytes(std::as_bytes(std::span(&event, 1)).first(sizeof event - sizeof(u32)));
        out.write(u32{0});
      }
    } else if (!array.empty()) {
      pack_rows(target, std::as_bytes(array.span()), sizeof(T), out);
    }
    return true;
  }
  template <Plain T>
  bool operator()(const T& value) const {
    out.write(value);
    return true;
  }
};

struct Loader {
  Target target;
  Reader& in;

  template <class T>
  bool operator()(Array<T>& array) const {
    u32 count = 0;
    if (!in.read(count) || count > best_packing * in.rest().size() / sizeof(T)) return false;
    array.clear();
    array.resize(count);
    const std::span<std::byte> bytes = std::as_writable_bytes(std::span(array.data(), count));
    return is_padded<T> || count == 0 ? in.read_bytes(bytes) : unpack_rows(target, in, bytes, sizeof(T));
  }
  template <Plain T>
  bool operator()(T& value) const {
    return in.read(value);
  }
};

// Writes the length of a part, and then has `write` write it.
template <class Write>
void write_part(std::vector<std::byte>& data, const Write& write) {
  Writer out(data);
  out.write(u64{0});
  const std::size_t start = data.size();
  write(out);
  const u64 size = data.size() - start;
  std::memcpy(data.data() + start - sizeof size, &size, sizeof size);
}

// Takes one such part off the front of `bytes`.
bool take_part(std::span<const std::byte>& bytes, std::span<const std::byte>& part) {
  Reader in(bytes);
  u64 size = 0;
  if (!in.read(size) || size > in.rest().size()) return false;
  part = in.rest().first(size);
  bytes = in.rest().subspan(size);
  return true;
}

void save_modules(const Hooks& hooks, std::vector<std::byte>& data) {
  for (const Hooks::Added& added : hooks.modules) {
    write_part(data, [&](Writer& out) { out.write_bytes(std::as_bytes(std::span(added.module->name()))); });
    std::vector<std::byte> plain, tables;
    Writer state(plain, tables);
    added.module->save(state);
    write_part(data, [&](Writer& out) {
      out.write(added.module->save_version());
      out.write(plain);
      out.write_bytes(tables);
    });
  }
}

using ModuleParts = std::array<std::span<const std::byte>, limits::modules>;

// Returns what is wrong, if the saved modules are not this world's.
std::string split_modules(const Hooks& hooks, std::span<const std::byte> bytes, ModuleParts& parts) {
  for (std::size_t i = 0; i < hooks.modules.size() || !bytes.empty(); ++i) {
    const std::string_view ours = i < hooks.modules.size() ? hooks.modules[i].module->name() : "";
    if (bytes.empty()) return "this world has the module \"" + std::string(ours) + "\", and the saved one has not";
    std::span<const std::byte> name;
    if (i == parts.size() || !take_part(bytes, name) || !take_part(bytes, parts[i]))
      return "the saved world is damaged: its modules are cut short";
    const std::string_view theirs(reinterpret_cast<const char*>(name.data()), name.size());
    if (i >= hooks.modules.size() || theirs != ours) {
      return "the saved world needs the module \"" + std::string(theirs.substr(0, 80)) + "\" as number " +
             std::to_string(i + 1);
    }
  }
  return {};
}

// Returns the first module that refuses its part.
const Module* restore_modules(const Hooks& hooks, const ModuleParts& parts, bool versioned = true) {
  for (std::size_t i = 0; i < hooks.modules.size(); ++i) {
    Reader part(parts[i]);
    u32 version = 1;
    std::vector<std::byte> plain;
    if (versioned && !(part.read(version) && part.read(plain))) return hooks.modules[i].module.get();
    Reader in = versioned ? Reader(plain, part.rest(), version) : Reader(parts[i], {}, 1);
    if (!hooks.modules[i].module->restore(in)) return hooks.modules[i].module.get();
  }
  return nullptr;
}

bool read_model(Model& model, std::span<const std::byte> part) {
  Reader in(part);
  return walk_fields(model, Loader{model.targets.widest(), in}) && in.rest().empty();
}

// The bytes are known to be sound.
void adopt_model(WorldState& world, std::span<const std::byte> part) {
  read_model(world.model, part);
  world.solver.layout.reset(world.model);
}

std::string check_header(std::span<const std::byte> bytes) {
  Header header;
  Reader in(bytes);
  if (!in.read(header) || header.magic != Header().magic) return "it is not a saved Ledge world";
  if (header.version != 1 && header.version != Header().version) {
    return "the saved world has format version " + std::to_string(header.version) + ", and this Ledge reads version " +
           std::to_string(Header().version);
  }
  if (header.size != in.rest().size()) return "the saved world is damaged: it is cut short, or has bytes added";
  return header.digest == digest_of(in.rest()) ? "" : "the saved world is damaged: its checksum is wrong";
}

}  // namespace

// The digest is left until now, since rollback never needs it.
std::span<const std::byte> Snapshot::bytes() {
  if (data_.empty()) return {};
  const std::span<const std::byte> body = std::span(data_).subspan(sizeof(Header));
  const Header header{.size = body.size(), .digest = digest_of(body)};
  std::memcpy(data_.data(), &header, sizeof header);
  return data_;
}

void World::save(Snapshot& out) const {
  if (!Call(*state_, "World::save").unlocked()) return;
  out.data_.resize(sizeof(Header));  // `Snapshot::bytes` fills it in.
  write_part(out.data_, [&](Writer& writer) {
    walk_fields(state_->model, Saver{state_->model.targets.widest(), writer});
  });
  save_modules(state_->hooks, out.data_);
}

void World::restore(const Snapshot& snapshot) {
  const Call call(*state_, "World::restore");
  if (!call.between_steps() || !call.need(!snapshot.data_.empty(), "nothing has been saved into the snapshot")) return;
  std::span<const std::byte> rest = std::span(snapshot.data_).subspan(sizeof(Header)), model;
  take_part(rest, model);
  ModuleParts parts;
  const std::string fault = split_modules(state_->hooks, rest, parts);
  if (!call.need(fault.empty(), fault)) return;
  adopt_model(*state_, model);
  const Module* refused = restore_modules(state_->hooks, parts);
  if (refused != nullptr)
    call.refuse(ErrorKind::bad_value, refused->name(), ": this module could not read what it saved");
}

Status World::load(std::span<const std::byte> bytes) {
  if (!Call(*state_, "World::load").between_steps()) return {"a world cannot be loaded from inside a hook"};
  if (std::string fault = check_header(bytes); !fault.empty()) return {std::move(fault)};
  std::span<const std::byte> rest = bytes.subspan(sizeof(Header)), model;
  Model trial(&state_->memory, state_->model.targets);
  if (!take_part(rest, model) || !read_model(trial, model)) return {"the saved world is damaged: a table is cut short"};
  const Hooks& hooks = state_->hooks;
  ModuleParts parts;
  if (std::string fault = split_modules(hooks, rest, parts); !fault.empty()) return {std::move(fault)};
  if (const std::string_view fault = find_fault(trial); !fault.empty())
    return {"the saved world is damaged: " + std::string(fault)};

  std::vector<std::byte> before;
  save_modules(hooks, before);
  if (const Module* refused = restore_modules(hooks, parts, bytes[4] != std::byte{1})) {
    split_modules(hooks, before, parts);
    restore_modules(hooks, parts);
    return {"the saved world is damaged: the module \"" + std::string(refused->name()) + "\" cannot read its part"};
  }
  adopt_model(*state_, model);
  return {};
}

std::uint64_t World::hash() const {
  const FloatMode mode;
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
