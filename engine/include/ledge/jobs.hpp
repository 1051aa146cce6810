// Running a step on a game's own threads.
#pragma once

namespace ledge {

/// Lends threads to a world for the length of one step. The thread that called `World::step` does the work
/// that no job takes, so jobs may start late, or only inside `wait`.
class JobSystem {
 public:
  virtual ~JobSystem() = default;

  /// Arranges for `job(context)` to be called `count` times. A job returns when the step's parallel part is over, or
  /// after 20 ms without work. On a thread that is stepping a world, as when it runs inline, it returns at once.
  virtual void start(void (*job)(void* context), void* context, int count) = 0;
  /// Returns once all the jobs of the last `start` have returned.
  virtual void wait() = 0;
};

}  // namespace ledge
