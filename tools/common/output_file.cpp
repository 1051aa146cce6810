#include "common/output_file.hpp"

#include <cerrno>
#include <random>
#include <stdexcept>
#include <string>

namespace ledge::tools {

namespace fs = std::filesystem;

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  std::error_code error;
  const fs::file_status old = fs::status(path_, error);
  if (fs::exists(old)) {
    // This also refuses a folder and a read-only file, which a rename would replace.
    stream_.open(path_, std::ios::binary | std::ios::app);
    check();
    if (!fs::is_regular_file(old)) return;
    stream_.close();
  }
  target_ = fs::weakly_canonical(path_, error);
  if (error) fail(error);
  draft_ = target_.parent_path() / (".ledge-" + std::to_string(std::random_device{}()) + ".part");
  stream_.open(draft_, std::ios::binary);
  check();
  if (fs::exists(old)) fs::permissions(draft_, old.permissions(), error);
}

OutputFile::~OutputFile() {
  stream_.close();
  std::error_code ignored;
  if (!draft_.empty()) fs::remove(draft_, ignored);
}

void OutputFile::write(std::span<const std::byte> bytes) {
  stream_.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
}

void OutputFile::check() const {
  if (!stream_) fail({errno, std::generic_category()});
}

void OutputFile::commit() {
  stream_.close();
  check();
  std::error_code error;
  if (!draft_.empty()) fs::rename(draft_, target_, error);
  if (error) fail(error);
  draft_.clear();
}

void OutputFile::fail(std::error_code cause) const {
  throw std::runtime_error(path_.string() + ": cannot be written: " + cause.message());
}

}  // namespace ledge::tools
