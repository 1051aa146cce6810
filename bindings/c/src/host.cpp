#include "host.hpp"

#include <cstdio>
#include <new>

#include "generated/mirrors.hpp"

namespace ledge::c {
namespace {

// Fixed in size, so that keeping it cannot fail when memory has run out. Longer texts are cut.
struct KeptError {
  LedgeErrorKind kind;
  char call[128];
  char cause[2048];

  static KeptError of(const Error& error) {
    KeptError kept{static_cast<LedgeErrorKind>(error.kind), {}, {}};
    error.call.copy(kept.call, sizeof kept.call - 1);
    error.cause.copy(kept.cause, sizeof kept.cause - 1);
    return kept;
  }
  LedgeError view() const { return {kind, call, cause}; }
};

thread_local KeptError latest;
thread_local bool has_failed = false;

void keep(const KeptError& error) {
  latest = error;
  has_failed = true;
}

ErrorKind kind_of(LedgeErrorKind kind) { return static_cast<ErrorKind>(kind); }

}  // namespace

Host::Host(const LedgeWorldDef* def) {
  if (def == nullptr) return;
  jobs_ = def->jobs;
  allocator_ = def->allocator;
  on_error_ = def->on_error;
}

WorldDef Host::adopt(const LedgeWorldDef* def) {
  WorldDef made = default_or_cpp<WorldDef>(def, "def");
  if ((jobs_.start == nullptr) != (jobs_.wait == nullptr)) refuse("jobs", " has only one of its callbacks");
  if ((allocator_.allocate == nullptr) != (allocator_.deallocate == nullptr)) {
    refuse("allocator", " has only one of its callbacks");
  }
  if (jobs_.start != nullptr) made.jobs = this;
  if (allocator_.allocate != nullptr) made.allocator = this;
  made.on_error = [this](const Error& error) { report(error); };
  return made;
}

void Host::describe(LedgeWorldDef& def) const {
  def.jobs = jobs_;
  def.allocator = allocator_;
  def.on_error = on_error_;
}

void Host::report(const Error& error) const {
  const KeptError kept = KeptError::of(error);
  const LedgeError view = kept.view();
  if (on_error_.report != nullptr) {
    on_error_.report(on_error_.context, &view);
  } else {
    std::fprintf(stderr, "ledge: %s: %s\n", kept.call, kept.cause);
  }
  // After the handler, whose own calls may fail. A body that blows up is no fault of the call.
  if (error.kind != ErrorKind::blown_up) keep(kept);
}

void Host::start(void (*job)(void*), void* context, int count) { jobs_.start(jobs_.context, job, context, count); }
void Host::wait() { jobs_.wait(jobs_.context); }

void* Host::do_allocate(std::size_t size, std::size_t alignment) {
  void* memory = allocator_.allocate(allocator_.context, size, alignment);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void Host::do_deallocate(void* memory, std::size_t size, std::size_t alignment) {
  allocator_.deallocate(allocator_.context, memory, size, alignment);
}

void report_exception(const Host* host, const char* call) noexcept {
  const Host printing;
  const Host& to = host != nullptr ? *host : printing;
  try {
    throw;
  } catch (const Refusal& refusal) {
    to.report({refusal.kind, call, refusal.cause});
  } catch (const std::bad_alloc&) {
    to.report({kind_of(LEDGE_ERROR_KIND_OUT_OF_MEMORY), call, "memory ran out"});
  } catch (const std::exception& failure) {
    to.report({kind_of(LEDGE_ERROR_KIND_FAILURE), call, failure.what()});
  } catch (...) {
    to.report({kind_of(LEDGE_ERROR_KIND_FAILURE), call, "a callback threw an exception"});
  }
}

bool is_out_of_memory() noexcept {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return true;
  } catch (...) {
    return false;
  }
}

bool succeeded(const char* call, const Status& status) {
  if (!status) keep(KeptError::of({kind_of(LEDGE_ERROR_KIND_BAD_DATA), call, status.error}));
  return static_cast<bool>(status);
}

}  // namespace ledge::c

bool ledge_take_error(LedgeError* out) {
  using namespace ledge::c;
  if (has_failed && out != nullptr) *out = latest.view();
  return std::exchange(has_failed, false);
}
