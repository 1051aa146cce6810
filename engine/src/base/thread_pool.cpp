#include "base/thread_pool.hpp"

namespace ledge {

ThreadPool::ThreadPool(int threads) {
  threads_.reserve(static_cast<std::size_t>(threads));
  for (int i = 0; i < threads; ++i) threads_.emplace_back([this] { serve(); });
}

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  posted_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void ThreadPool::start(void (*job)(void*), void* context, int count) {
  {
    const std::lock_guard lock(mutex_);
    job_ = job;
    context_ = context;
    unclaimed_ = count;
  }
  posted_.notify_all();
}

// By now a job has nothing left to do: one that has not started is dropped, and the others are about to return.
void ThreadPool::wait() {
  {
    const std::lock_guard lock(mutex_);
    unclaimed_ = 0;
  }
  while (running_ > 0) std::this_thread::yield();
}

void ThreadPool::serve() {
  std::unique_lock lock(mutex_);
  while (true) {
    posted_.wait(lock, [this] { return closing_ || unclaimed_ > 0; });
    if (closing_) return;
    --unclaimed_;
    ++running_;
    lock.unlock();
    job_(context_);
    --running_;
    lock.lock();
  }
}

}  // namespace ledge
