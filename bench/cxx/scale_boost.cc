#include <boost/compute/container/vector.hpp>
#include <boost/compute/core.hpp>
namespace compute = boost::compute;

int main() {
    const char *text = "kernel void scale(global float *x, float a) { x[get_global_id(0)] *= a; }";
    auto &q = compute::system::default_queue();
    auto scale = compute::program::build_with_source(text, q.get_context()).create_kernel("scale");
    compute::vector<float> x{std::vector<float>{1, 2, 3}, q};
    scale.set_args(x, 2.0f);
    q.enqueue_1d_range_kernel(scale, 0, x.size(), 0);
    std::vector<float> result(x.size());
    compute::copy(x.begin(), x.end(), result.begin(), q);
    return result[2] != 6;
}
