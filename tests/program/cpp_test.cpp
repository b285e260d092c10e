// The headers as strict C++17.
#include "support/test.h"

namespace {

const char source[] =
    "typedef struct { int a; float b; } pair;\n"
    "kernel void sum(global float *out, float x, int2 v, pair p, local int *tile, global int *none, int mode) {\n"
    "    out[get_global_id(1) * 2 + get_global_id(0)] = x + v.y + p.a + p.b + !none + mode;\n"
    "}\n";

enum class mode : short { fast = 100 };

struct pair {
    cl_int a;
    cl_float b;
};

} // namespace

TEST(oclet_run_takes_every_kind_of_argument) {
    oclet_kernel *sum = test_kernel(source, "sum");
    oclet_buffer *const out = test_buffer(OCLET_FLOAT, 4, nullptr);
    const cl_int2 vector = {{0, 20}};
    int width = 2;
    assert_ok(oclet_run(test_queue(), sum, OCLET_LAUNCH(OCLET_GLOBAL(width, 2), .local = {2, 1}), out, 0.25, vector,
                        OCLET_VALUE(pair{3, 0.5f}), OCLET_LOCAL(4), OCLET_NULL, mode::fast));
    float values[4];
    assert_ok(oclet_read(test_queue(), out, 0, 4, values, nullptr));
    for (float value : values)
        assert_true(value == 124.75f);
    assert_refused(oclet_run(test_queue(), sum, OCLET_RANGE(1), out, 1, vector, OCLET_VALUE(pair{}), OCLET_LOCAL(4),
                             OCLET_NULL, 2.5),
                   "2.5 is not a whole number");
}
