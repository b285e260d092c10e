#include "support/test.h"

#include "shapes.cl.h"

TEST(wrappers_are_plain_functions_in_cpp) {
    const shapes_kernels kernels = shapes_kernels_build(test_context());
    oclet_buffer_desc desc{};
    desc.element_bytes = sizeof(shapes_Pair);
    desc.count = 1;
    oclet_buffer *out = MADE(oclet_buffer_create(test_context(), &desc));
    assert_ok(shapes_transform(test_queue(), &kernels, OCLET_RANGE(1), out, {1, 2}));
    shapes_Pair pair{};
    assert_ok(oclet_read(test_queue(), out, 0, 1, &pair, nullptr));
    assert_int_equal(pair.a, 12);
    assert_int_equal(pair.b, 120);
}
