#include "snapshot/tables.hpp"

#include <ledge/version.hpp>

#include <algorithm>
#include <limits>

#include "base/out_of_memory.hpp"
#include "snapshot/digest.hpp"
#include "snapshot/raw.hpp"
#include "snapshot/rebuild.hpp"
#include "snapshot/validate.hpp"

namespace ledge {
namespace {

struct Generation {
  u32 value;

  friend void list_columns(Columns& column, Generation& generation) { column.generation("", generation.value); }
};

void number_places(auto&& list, Array<u32>& places) {
  u32 count = 0;
  for ([[maybe_unused]] const u32 row : list) ++count;
  for (const u32 row : list) places[row] = --count;
}

void stage(const Model& model, Staging& staging) {
  staging.awake.resize(model.bodies.info.size());
  staging.shape_places.assign(model.shapes.size(), 0);
  for (u32 body = 0; body < model.bodies.info.size(); ++body) {
    staging.awake[body] = model.bodies.info[body].is_awake();
    number_places(model.shapes_of(body), staging.shape_places);
  }
  const Pieces& pieces = model.pieces;
  staging.piece_places.assign(pieces.info.size(), 0);
  for (u32 shape = 1; shape < model.shapes.size(); ++shape) number_places(model.pieces_of(shape), staging.piece_places);

  // Whether a kernel writes the corners that a piece does not have depends on what shares its lanes.
  staging.placed.assign(pieces.placed.size(), {});
  staging.more_placed.assign(pieces.more_placed.size(), {});
  for (u32 piece = 1; piece < pieces.info.size(); ++piece) {
    const PieceInfo& info = pieces.info[piece];
    if (info.shape == 0) continue;
    staging.placed[piece] = pieces.placed[piece];
    if (info.count <= 2) staging.placed[piece].corners23 = {};
    if (info.count > 4) staging.more_placed[piece] = pieces.more_placed[piece];
  }

  staging.pairs.assign(model.contacts.links.size(), {});
  for (const Array<Pair>& bucket : model.contacts.buckets) {
    for (const Pair& pair : bucket) staging.pairs[pair.tail.contact] = pair;
  }
}

// Differs between builds whose caches mean different things: by release, tuning, and the names of all columns.
const u64& build_stamp() {
  static const u64 stamp = [] {
    Memory memory(nullptr);
    Model model(&memory, Targets::choose(Simd{}));
    Staging staging{&memory};
    stage(model, staging);
    static const Tuning tuning;
    u64 digest = digest_of(std::as_bytes(std::span(&tuning, 1)));
    const auto take_in = [&](std::string_view text) {
      digest = stir(digest, digest_of(std::as_bytes(std::span(text))));
    };
    take_in(version);
    for (const Sheet& sheet : Tables(model, staging, {}, nullptr).sheets) {
      take_in(sheet.name);
      for (const Column& column : sheet.columns) take_in(column.name);
    }
    return digest;
  }();
  return stamp;
}

constexpr const char* stamp_sheet = "cache.build";

// Puts the staged caches where the model keeps them. `find_fault` then notices any place that two pairs claim.
bool unstage(Staging& staging, Model& model) {
  model.pieces.placed.swap(staging.placed);
  model.pieces.more_placed.swap(staging.more_placed);
  Contacts& contacts = model.contacts;
  std::array<u32, bucket_count> sizes{};
  for (u32 contact = 1; contact < staging.pairs.size(); ++contact) {
    const auto bucket = static_cast<u32>(contacts.links[contact].bucket);
    if (bucket >= bucket_count) return false;
    sizes[bucket] += staging.pairs[contact].piece_a != 0 ? 1 : 0;
  }
  for (u32 bucket = 0; bucket < bucket_count; ++bucket) contacts.buckets[bucket].assign(sizes[bucket], {});
  for (u32 contact = 1; contact < staging.pairs.size(); ++contact) {
    if (staging.pairs[contact].piece_a == 0) continue;
    const ContactLink& link = contacts.links[contact];
    if (link.index >= contacts.bucket(link.bucket).size()) return false;
    (contacts.pair(contact) = staging.pairs[contact]).tail.contact = contact;
  }
  return true;
}

std::string fill(const std::vector<Sheet>& saved, std::span<const std::string_view> modules, Model& model,
                 Staging& staging) {
  staging.awake.push(false);
  staging.shape_places.push(0);
  staging.piece_places.push(0);
  staging.pairs.push({});
  staging.placed.push({});
  for (const Sheet& sheet : Tables(model, staging, modules, &saved).sheets) {
    const Sheet* source = find_sheet(saved, sheet.name);
    if (source == nullptr) continue;
    if (source->rows != sheet.rows) return "its table " + sheet.name + " has too many rows";
    if (const Column* column = copy_columns(*source, sheet))
      return sheet.name + "." + column->name + " is out of range";
  }
  Tuning& tuning = model.settings.tuning;
  tuning = {.meter = tuning.meter};
  // The spare lanes of a batch read these, so they are this build's whatever the file says.
  model.bodies.motion[0] = {};
  if (!model.bodies.field.empty()) model.bodies.field[0] = {};
  model.contacts.records[0] = {};
  if (!model.contacts.extras.empty()) model.contacts.extras[0] = {};
  model.joints.records[0] = {};
  return {};
}

bool read_with_caches(const Archive& archive, std::span<const std::string_view> modules, Model& model, Memory* memory) {
  const Sheet* stamp = find_sheet(archive.sheets, stamp_sheet);
  if (stamp == nullptr || stamp->columns.empty() || stamp->columns[0].cell(0) != build_stamp()) return false;
  Staging staging{memory};
  return fill(archive.sheets, modules, model, staging).empty() && unstage(staging, model) && find_fault(model).empty();
}

}  // namespace

Part::Part(Generations& generations) : Part(of<Generation>("generation", generations.values)) {}

Tables::Tables(Model& viewed, Staging& staged, std::span<const std::string_view> names, const std::vector<Sheet>* saved)
    : model(viewed), staging(staged), modules(names), saved_(saved) {
  for (const auto list :
       {list_world, list_bodies, list_shapes, list_tiles, list_joints, list_contacts, list_events, list_broadphase}) {
    list(*this);
  }
}

void Tables::operator()(std::string name, std::initializer_list<Part> parts) {
  const Sheet* source = saved_ != nullptr ? find_sheet(*saved_, name) : nullptr;
  const Part& first = *parts.begin();
  Sheet& sheet = sheets.emplace_back(
      Sheet{std::move(name), source != nullptr && first.array != nullptr ? source->rows : first.rows});
  // No row is as long as this, so no array's size in bytes can overflow, even with 32-bit addresses.
  constexpr std::size_t longest_row = 1024;
  if (sheet.rows > std::min<std::size_t>(std::numeric_limits<std::size_t>::max() / longest_row, absent / 2))
    run_out_of_memory();
  for (const Part& part : parts) {
    void* data = part.data;
    if (source != nullptr && part.array != nullptr) {
      Sheet wanted;
      if (part.rows == 0 && &part != &first) wanted.add(*part.columns, nullptr, part.prefix);
      const auto is_saved = [&](const Column& column) { return source->find(column.name) != nullptr; };
      if (!wanted.columns.empty() && std::ranges::none_of(wanted.columns, is_saved)) continue;
      data = part.resize(part.array, sheet.rows);
    } else if (part.rows != sheet.rows) {
      assert(part.rows == 0);
      continue;
    }
    sheet.add(*part.columns, data, part.prefix);
  }
}

void describe_model(const Model& model, std::span<const std::string_view> modules, Archive& archive) {
  struct Staged {
    Memory memory{nullptr};
    Staging staging{&memory};
  };
  const auto staged = std::make_shared<Staged>();
  archive.storage.push_back(staged);
  stage(model, staged->staging);
  archive.sheets = Tables(const_cast<Model&>(model), staged->staging, modules, nullptr).sheets;
  std::erase_if(archive.sheets, [](const Sheet& sheet) { return sheet.rows == 0; });
  archive.sheets.emplace_back(Sheet{stamp_sheet, 1}).add(Columns::of<u64>(), &build_stamp());
}

std::string read_model(const Archive& archive, std::span<const std::string_view> modules, Model& model) {
  Memory* const memory = model.bodies.memory;
  if (read_with_caches(archive, modules, model, memory)) return {};

  std::vector<Sheet> logical = archive.sheets;
  std::erase_if(logical, [](const Sheet& sheet) { return is_cache(sheet.name); });
  for (Sheet& sheet : logical) std::erase_if(sheet.columns, [](const Column& column) { return is_cache(column.name); });
  Model blank(memory, model.targets);
  swap_state(model, blank);
  Staging staging{memory};
  std::string fault = fill(logical, modules, model, staging);
  if (fault.empty()) fault = rebuild_caches(model, staging);
  return fault.empty() ? std::string(find_fault(model)) : fault;
}

}  // namespace ledge
