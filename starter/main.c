/* Moves bodies one step on the best device, and checks them on the host. The kernel is built into the program. */
#include "motion.cl.h"

#include <stdio.h>

enum { COUNT = 1000 };
static motion_Body bodies[COUNT];

static int step_on_device(float seconds) {
    oclet_context *context = oclet_context_create(NULL);
    oclet_queue *queue = oclet_queue_create(context, NULL);
    const motion_kernels kernels = motion_kernels_build(context);
    oclet_buffer *buffer = oclet_buffer_create(
        context, &(oclet_buffer_desc){.element_bytes = sizeof(motion_Body), .count = COUNT, .data = bodies});

    int failed = motion_step_bodies(queue, &kernels, OCLET_RANGE(COUNT), buffer, seconds) ||
                 oclet_read(queue, buffer, 0, COUNT, bodies, NULL);
    if (failed)
        fprintf(stderr, "%s\n", oclet_last_error()->message);
    return oclet_context_close(context) || failed;
}

int main(void) {
    const float seconds = 0.5f;
    for (int i = 0; i < COUNT; i++)
        bodies[i].velocity.s[0] = (float)i;
    if (step_on_device(seconds) != 0)
        return 1;
    for (int i = 0; i < COUNT; i++) {
        const float *position = bodies[i].position.s;
        if (position[0] != (float)i * seconds || position[2] != motion_GRAVITY * seconds * seconds) {
            fprintf(stderr, "body %d is in the wrong place\n", i);
            return 1;
        }
    }
    printf("starter: all %d results are right\n", COUNT);
    return 0;
}
