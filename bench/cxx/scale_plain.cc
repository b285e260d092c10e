#include <oclet/oclet.h>

int main() {
    float items[] = {1, 2, 3};
    const oclet_program_desc code{.source =
                                      "kernel void scale(global float *x, float a) { x[get_global_id(0)] *= a; }"};
    const oclet_buffer_desc floats{.type = OCLET_FLOAT, .count = 3, .data = items};
    oclet_context *ctx = oclet_context_create(nullptr);
    oclet_queue *q = oclet_queue_create(ctx, nullptr);
    oclet_kernel *scale = oclet_program_kernel(oclet_program_build(ctx, &code), "scale");
    oclet_buffer *x = oclet_buffer_create(ctx, &floats);
    const bool failed = oclet_run(q, scale, OCLET_RANGE(3), x, 2) || oclet_read(q, x, 0, 3, items, nullptr);
    return oclet_context_close(ctx) || failed || items[2] != 6;
}
