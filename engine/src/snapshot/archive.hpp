// A world's state as sheets: what a file holds, whichever version it has.
#pragma once

#include <memory>

#include "snapshot/sheet.hpp"

namespace ledge {

struct SavedModule {
  std::string name;
  u32 version = 1;
  Bytes plain{};
  std::vector<Sheet> sheets{};
};

struct Archive {
  std::vector<Sheet> sheets;
  std::vector<SavedModule> modules;                  // By name.
  std::vector<std::shared_ptr<const void>> storage;  // What the sheets view, if that is neither a world nor a file.
};

// Sheets and columns with this prefix hold what only an exact continuation needs: orders, colours, trees and so on.
// A build that differs from the one that wrote them ignores them, and works them out afresh.
inline bool is_cache(std::string_view name) { return name.starts_with("cache."); }

const Sheet* find_sheet(std::span<const Sheet> sheets, std::string_view name);

// Replaces `file`.
void write_file(const Archive& archive, std::vector<std::byte>& file);
// Returns what is wrong, if anything. The archive may view `file`.
std::string read_file(Bytes file, Archive& archive);
// Reads what follows the header in a file of version 1. False if it is damaged.
bool read_version_1(Bytes body, Archive& archive);

u64 checksum_of(const Archive& archive);

}  // namespace ledge
