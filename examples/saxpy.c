/* y += 2x on the best device, checked on the host. Run it in the folder that holds saxpy.cl. */
#include <oclet/oclet.h>

#include <stdio.h>

static int saxpy(float *y, const float *x, size_t n) {
    oclet_context *ctx = oclet_context_create(NULL); // best device, or $OCLET_DEVICE
    oclet_queue *q = oclet_queue_create(ctx, NULL);
    oclet_program *prog = oclet_program_build(ctx, &(oclet_program_desc){.path = "saxpy.cl"});
    oclet_buffer *dy = oclet_buffer_create(ctx, &(oclet_buffer_desc){.type = OCLET_FLOAT, .count = n, .data = y});
    oclet_buffer *dx = oclet_buffer_create(ctx, &(oclet_buffer_desc){.type = OCLET_FLOAT, .count = n, .data = x});

    int failed = oclet_run(q, oclet_program_kernel(prog, "saxpy"), OCLET_RANGE(n), dy, dx, 2.0f) ||
                 oclet_read(q, dy, 0, n, y, NULL);
    if (failed)
        fprintf(stderr, "%s\n", oclet_last_error()->message);
    return oclet_context_close(ctx) || failed; // waits, then frees everything made from it
}

enum { COUNT = 1000003 }; // a prime: any count runs at full speed
static float x[COUNT], y[COUNT];

int main(void) {
    for (int i = 0; i < COUNT; i++) {
        x[i] = (float)i;
        y[i] = 1;
    }
    if (saxpy(y, x, COUNT) != 0)
        return 1;
    for (int i = 0; i < COUNT; i++) {
        if (y[i] != (float)(2 * i + 1)) {
            fprintf(stderr, "y[%d] is %g, not %d\n", i, y[i], 2 * i + 1);
            return 1;
        }
    }
    printf("saxpy: all %d results are right on %s\n", COUNT, oclet_device_get_info(oclet_device_select(NULL))->name);
    return 0;
}
