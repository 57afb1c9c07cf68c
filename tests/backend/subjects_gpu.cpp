#include "kernels/cuda/cuda_backend.hpp"
#include "tests/backend/subject.hpp"

namespace ringsweep::test {
namespace {

std::unique_ptr<Backend> open_gpu(std::string& reason) {
  cuda::Availability gpu = cuda::open_backend();
  reason = "no usable GPU: " + gpu.reason;
  return std::move(gpu.backend);
}

INSTANTIATE_TEST_SUITE_P(Gpu, BackendTest, testing::Values(Subject{"cuda", open_gpu, 4'000'000}),
                         subject_name);

}  // namespace
}  // namespace ringsweep::test
