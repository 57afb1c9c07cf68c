#pragma once

#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

namespace ringsweep {

// Runs tasks on several threads, and hands their products on in the order of the tasks.
template <class Input, class Product>
class Pipeline {
 public:
  // Products that may exist at once, per thread. This is what bounds a sweep's memory.
  static constexpr unsigned kBacklog = 2;

  using Processor = std::function<Product(Input&&)>;

  std::function<std::optional<Input>()> next;  // called by one thread at a time
  std::function<Processor()> make_processor;   // once on each thread
  std::function<void(Product&&)> consume;      // called by one thread at a time, in order

  // Rethrows the first failure, once all threads have stopped.
  void run(unsigned threads) {
    window_ = std::uint64_t{kBacklog} * threads;
    {
      std::vector<std::jthread> helpers;
      guarded([&] {
        for (unsigned i = 1; i < threads; ++i)
          helpers.emplace_back([&] { guarded([&] { work(); }); });
        work();
      });
    }
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void guarded(const std::function<void()>& action) {
    try {
      action();
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
      advanced_.notify_all();
    }
  }

  void work() {
    const Processor process = make_processor();
    while (true) {
      std::unique_lock lock(mutex_);
      advanced_.wait(lock, [&] { return failure_ || issued_ - consumed_ < window_; });
      std::optional<Input> input = failure_ ? std::nullopt : next();
      if (!input) return;
      const std::uint64_t ticket = issued_++;
      lock.unlock();

      Product product = process(std::move(*input));
      lock.lock();
      finished_.emplace(ticket, std::move(product));
      // Only the thread that holds the oldest product advances the count, so there is one consumer.
      while (auto oldest = finished_.extract(consumed_)) {
        lock.unlock();
        consume(std::move(oldest.mapped()));
        lock.lock();
        ++consumed_;
        advanced_.notify_all();
      }
    }
  }

  std::mutex mutex_;
  std::condition_variable advanced_;
  std::map<std::uint64_t, Product> finished_;
  std::uint64_t window_ = 0;
  std::uint64_t issued_ = 0;
  std::uint64_t consumed_ = 0;
  std::exception_ptr failure_;
};

}  // namespace ringsweep
