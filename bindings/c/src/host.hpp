// What a game lends to a world, and where its errors go.
#pragma once

#include <ledge/ledge.h>

#include <ledge/world.hpp>

#include <memory_resource>

namespace ledge::c {

// Stands for the C callbacks of a definition. It must outlive the worlds that use it.
class Host final : private JobSystem, private std::pmr::memory_resource {
 public:
  explicit Host(const LedgeWorldDef* def = nullptr);

  // The definition in C++, with this host's services.
  WorldDef adopt(const LedgeWorldDef* def);
  // Puts the C callbacks back in a definition.
  void describe(LedgeWorldDef& def) const;
  // Keeps the error for `ledge_take_error`, and passes it to the handler.
  void report(const Error& error) const;

 private:
  void start(void (*job)(void*), void* context, int count) override;
  void wait() override;
  void* do_allocate(std::size_t size, std::size_t alignment) override;
  void do_deallocate(void* memory, std::size_t size, std::size_t alignment) override;
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  LedgeJobSystem jobs_{};
  LedgeAllocator allocator_{};
  LedgeErrorHandler on_error_{};
};

// Reports the exception that is being handled. Without a host it is printed.
[[gnu::cold]] void report_exception(const Host* host, const char* call) noexcept;
// Whether the exception that is being handled says so.
bool is_out_of_memory() noexcept;
// Keeps a failure for `ledge_take_error`. As in C++, it does not go to the handler.
bool succeeded(const char* call, const Status& status);

}  // namespace ledge::c
