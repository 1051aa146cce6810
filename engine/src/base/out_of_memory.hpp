// Running out of memory. In a build without exceptions that ends the program, and nothing here can prevent it.
#pragma once

#include <exception>
#include <memory_resource>
#include <new>
#include <tuple>

namespace ledge {

// Calls `work`, and returns the `std::bad_alloc` that ended it, or null.
template <class Work>
std::exception_ptr catch_out_of_memory(const Work& work) {
#ifdef __cpp_exceptions
  try {
    work();
  } catch (const std::bad_alloc&) {
    return std::current_exception();
  }
#else
  work();
#endif
  return nullptr;
}

// Fails as an allocation does, for a size too large to ask for.
inline void run_out_of_memory() { std::ignore = std::pmr::null_memory_resource()->allocate(1); }

}  // namespace ledge
