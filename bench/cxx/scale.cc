#include <oclet/oclet.hpp>

int main() {
    const char *text = "kernel void scale(global float *x, float a) { x[get_global_id(0)] *= a; }";
    oclet::context ctx;
    oclet::queue q{ctx};
    auto program = oclet::program::from_source(ctx, text);
    oclet::buffer<float> x{ctx, std::vector<float>{1, 2, 3}};
    q.run(program["scale"], x.size(), x, 2);
    std::vector<float> result = q.read(x);
    return result[2] != 6;
}
