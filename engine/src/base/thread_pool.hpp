// The job system of a world that was given threads but no job system.
#pragma once

#include <ledge/jobs.hpp>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

namespace ledge {

// Its threads sleep between steps.
class ThreadPool final : public JobSystem {
 public:
  explicit ThreadPool(int threads);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool() override;

  void start(void (*job)(void*), void* context, int count) override;
  void wait() override;

 private:
  void serve();

  std::mutex mutex_;
  std::condition_variable posted_;
  void (*job_)(void*) = nullptr;
  void* context_ = nullptr;
  int unclaimed_ = 0;
  std::atomic<int> running_ = 0;
  bool closing_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace ledge
