#include "snapshot/raw.hpp"

#include <array>
#include <memory_resource>
#include <tuple>

#include "snapshot/packing.hpp"

namespace ledge {
namespace {

// Calls `visit` on each array and plain value in a part of a model, with the same one of each of the `others`.
template <class Visit, class Part, class... Others>
void walk_fields(const Visit& visit, Part& part, Others&... others) {
  const auto each = [&]<class Tuple>(Tuple&& fields, auto&&... other_fields) {
    const auto at = [&](auto index) { walk_fields(visit, std::get<index>(fields), std::get<index>(other_fields)...); };
    [&]<std::size_t... I>(std::index_sequence<I...>) { (at(std::integral_constant<std::size_t, I>()), ...); }
    (std::make_index_sequence<std::tuple_size_v<std::remove_cvref_t<Tuple>>>());
  };
  if constexpr (requires { part.fields(); }) {
    each(part.fields(), others.fields()...);
  } else if constexpr (requires { std::tuple_size<Part>::value; }) {
    each(part, others...);
  } else {
    visit(part, others...);
  }
}

struct Saver {
  Target target;
  Writer& out;

  template <class T>
  void operator()(const Array<T>& array) const {
    out.write(array.size());
    if (!array.empty()) pack_rows(target, std::as_bytes(array.span()), sizeof(T), out);
  }
  template <Plain T>
  void operator()(const T& value) const {
    out.write(value);
  }
};

struct Restorer {
  Target target;
  Reader& in;

  template <class T>
  void operator()(Array<T>& array) const {
    u32 count = 0;
    (*this)(count);
    array.clear();
    array.resize(count);
    if (count > 0) unpack_rows(target, in, std::as_writable_bytes(std::span(array.data(), count)), sizeof(T));
  }
  template <Plain T>
  void operator()(T& value) const {
    std::ignore = in.read(value);
  }
};

}  // namespace

void write_raw(const Model& model, Writer& out) {
  walk_fields(Saver{model.targets.widest(), out}, const_cast<Model&>(model));
}

void read_raw(Reader& in, Model& model) { walk_fields(Restorer{model.targets.widest(), in}, model); }

void swap_state(Model& a, Model& b) {
  walk_fields([](auto& ours, auto& theirs) { std::swap(ours, theirs); }, a, b);
}

void discard_state(Model& model) {
  std::array<std::byte, 16'384> room;  // Several times what an empty model takes.
  std::pmr::monotonic_buffer_resource arena(room.data(), room.size());
  Memory memory(&arena);
  Model empty(&memory, model.targets);
  empty.settings = model.settings;
  // Each array has room for its null row already.
  const auto copy = []<class Field>(Field& to, const Field& from) {
    if constexpr (requires { to.clear(); }) {
      to.clear();
      for (const auto& item : from) to.push(item);
    } else {
      to = from;
    }
  };
  walk_fields(copy, model, empty);
}

}  // namespace ledge
