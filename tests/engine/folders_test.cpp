// The engine's folders depend on each other one way only.
#include "support/fixture.hpp"

#include <filesystem>
#include <fstream>
#include <map>
#include <set>

TEST_CASE("No folders of the engine include each other, directly or through others") {
  namespace fs = std::filesystem;
  const fs::path root = fs::path(LEDGE_TEST_DIR).parent_path() / "engine" / "src";
  std::map<std::string, std::set<std::string>> uses;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
    if (!entry.is_regular_file()) continue;
    const std::string folder = entry.path().lexically_relative(root).begin()->string();
    std::set<std::string>& used = uses[folder];
    std::ifstream file(entry.path());
    constexpr std::string_view directive = "#include \"";
    for (std::string line; std::getline(file, line);) {
      if (line.starts_with(directive)) used.insert(line.substr(directive.size(), line.find('/') - directive.size()));
    }
    used.erase(folder);
  }
  REQUIRE(uses["world"].contains("model"));

  // Take away the folders that use none of the rest, until only cycles and their users are left.
  const auto is_leaf = [&](const auto& folder) {
    return std::ranges::none_of(folder.second, [&](const std::string& used) { return uses.contains(used); });
  };
  for (auto leaf = uses.begin(); (leaf = std::ranges::find_if(uses, is_leaf)) != uses.end();) uses.erase(leaf);
  std::string left;
  for (const auto& [folder, used] : uses) left += folder + " ";
  INFO(left);
  CHECK(left.empty());
}
