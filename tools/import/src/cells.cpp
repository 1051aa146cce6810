#include "cells.hpp"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <memory>
#include <new>

namespace ledge::importer {
namespace {

static_assert(std::endian::native == std::endian::little, "Tiled's binary layers are little-endian");

using Bytes = std::vector<unsigned char>;
using Cells = std::vector<std::uint32_t>;

constexpr std::size_t block_size = std::size_t{1} << 16U;

bool is_space(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

Cells from_list(const Json& data) {
  Cells cells;
  cells.reserve(data.size());
  for (const Json& item : data.get_ref<const Json::array_t&>()) {
    const double value = item.is_number() ? item.get<double>() : as_number(item, "a cell");
    if (value < 0 || value > std::numeric_limits<std::uint32_t>::max() || value != std::floor(value)) {
      throw Fault("cell " + std::to_string(cells.size()) + " is not a whole number of 32 bits");
    }
    cells.push_back(static_cast<std::uint32_t>(value));
  }
  return cells;
}

Cells from_csv(std::string_view text) {
  Cells cells;
  cells.reserve(static_cast<std::size_t>(std::ranges::count(text, ',')) + 1);
  const char* const end = text.data() + text.size();
  const auto skip_spaces = [end](const char* at) { return std::find_if_not(at, end, is_space); };
  for (const char* at = skip_spaces(text.data()); at != end;) {
    const auto [after, error] = std::from_chars(at, end, cells.emplace_back());
    const char* const next = skip_spaces(after);
    if (error != std::errc() || (next != end && *next != ',')) {
      throw Fault("cell " + std::to_string(cells.size() - 1) + " is " + quote({at, std::find(at, end, ',')}) +
                  ", not a whole number of 32 bits");
    }
    at = next == end ? end : skip_spaces(next + 1);
  }
  return cells;
}

Bytes from_base64(std::string_view text) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<int, 256> values{};
  values.fill(-1);
  for (std::size_t i = 0; i < digits.size(); ++i) values[static_cast<unsigned char>(digits[i])] = static_cast<int>(i);
  Bytes bytes;
  bytes.reserve(text.size() / 4 * 3);
  std::uint32_t held = 0, bits = 0;
  for (const char c : text) {
    const int value = values[static_cast<unsigned char>(c)];
    if (value < 0) {
      if (is_space(c) || c == '=') continue;
      throw Fault("its data is not base64: it has " + quote({&c, 1}));
    }
    held = held << 6U | static_cast<std::uint32_t>(value);
    bits += 6;
    if (bits < 8) continue;
    bits -= 8;
    bytes.push_back(static_cast<unsigned char>(held >> bits));
  }
  return bytes;
}

// Both of these stop once they have more than `most` bytes.
Bytes from_zlib(const Bytes& packed, std::size_t most) {
  constexpr int either_header = 32;  // zlib's or gzip's.
  z_stream stream{};
  if (inflateInit2(&stream, MAX_WBITS + either_header) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> guard(&stream, inflateEnd);
  stream.next_in = packed.data();
  stream.avail_in = static_cast<uInt>(packed.size());
  Bytes bytes;
  for (int status = Z_OK; status != Z_STREAM_END && bytes.size() <= most;) {
    const std::size_t room = std::min(block_size, most + 1 - bytes.size());
    bytes.resize(bytes.size() + room);
    stream.next_out = bytes.data() + bytes.size() - room;
    stream.avail_out = static_cast<uInt>(room);
    status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) {
      throw Fault(std::string("its compressed data is damaged: ") +
                  (stream.msg != nullptr ? stream.msg : "it is cut short"));
    }
    bytes.resize(bytes.size() - stream.avail_out);
  }
  return bytes;
}

Bytes from_zstd(const Bytes& packed, std::size_t most) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_inBuffer in{packed.data(), packed.size(), 0};
  Bytes bytes;
  for (std::size_t left = 1; left != 0 && bytes.size() <= most;) {
    const std::size_t had = bytes.size();
    bytes.resize(std::min(had + block_size, most + 1));
    ZSTD_outBuffer out{bytes.data() + had, bytes.size() - had, 0};
    left = ZSTD_decompressStream(context.get(), &out, &in);
    if (ZSTD_isError(left) != 0) throw Fault(std::string("its compressed data is damaged: ") + ZSTD_getErrorName(left));
    if (left != 0 && in.pos == in.size && out.pos < out.size)
      throw Fault("its compressed data is damaged: it is cut short");
    bytes.resize(had + out.pos);
  }
  return bytes;
}

Cells from_binary(std::string_view text, std::size_t count, std::string_view compression) {
  const std::size_t size = count * sizeof(std::uint32_t);
  Bytes bytes = from_base64(text);
  if (compression == "zlib" || compression == "gzip") {
    bytes = from_zlib(bytes, size);
  } else if (compression == "zstd") {
    bytes = from_zstd(bytes, size);
  } else if (!compression.empty()) {
    throw Fault("its compression is " + quote(compression) + ", not zlib, gzip or zstd");
  }
  if (bytes.size() > size) throw Fault("its data unpacks to more than the " + counted(count, "cell") + " of its size");
  Cells cells(bytes.size() / sizeof(std::uint32_t));
  if (!cells.empty()) std::memcpy(cells.data(), bytes.data(), cells.size() * sizeof(std::uint32_t));
  return cells;
}

}  // namespace

std::vector<std::uint32_t> unpack_cells(const Json& data, std::size_t count, std::string_view encoding,
                                        std::string_view compression) {
  Cells cells;
  if (data.is_array()) {
    cells = from_list(data);
  } else if (!data.is_string()) {
    throw Fault("it has no list of cells");
  } else if (encoding == "base64") {
    cells = from_binary(data.get_ref<const std::string&>(), count, compression);
  } else if (encoding == "csv") {
    cells = from_csv(data.get_ref<const std::string&>());
  } else {
    throw Fault("its encoding is " + quote(encoding) + ", not csv or base64");
  }
  if (cells.size() != count) {
    throw Fault("it has " + counted(cells.size(), "cell") + ", where its size needs " + std::to_string(count));
  }
  return cells;
}

}  // namespace ledge::importer
