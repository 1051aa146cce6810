// Writing a file without ever harming the one that was there.
#pragma once

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <span>

namespace ledge::tools {

/// Writes beside a file, and takes its place on `commit`. Without a commit it leaves nothing behind.
/// A device or a pipe is written directly. Each failure throws a `std::runtime_error` that names the file.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  std::ostream& stream() { return stream_; }
  void write(std::span<const std::byte> bytes);
  /// Throws if a write has failed.
  void check() const;
  void commit();

 private:
  [[noreturn]] void fail(std::error_code cause) const;

  std::filesystem::path path_;
  std::filesystem::path target_;  // The path, with links followed.
  std::filesystem::path draft_;   // Empty when there is nothing to rename or remove.
  std::ofstream stream_;
};

}  // namespace ledge::tools
