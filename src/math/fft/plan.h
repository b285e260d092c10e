/* A plan is the list of launches that make one transform. It does not change once it is made, so any number of threads
 * and queues may run it at once. */
#pragma once

#include "math/common.h"

/* All that a plan depends on. */
typedef struct fft_shape {
    oclet_device *device;
    size_t size[3]; /* axes of length 1 are last, but for a real transform's first */
    size_t batch;
    oclet_type scalar;
    bool real, inverse, in_place;
} fft_shape;

static inline size_t point_count(const fft_shape *geometry) {
    return geometry->size[0] * geometry->size[1] * geometry->size[2];
}

/* Of the spectrum of real data. */
static inline size_t half_width(const fft_shape *geometry) {
    return geometry->size[0] / 2 + 1;
}

/* The buffers that each run supplies. From ROLE_WORK on they are scratch memory, of scalars. */
typedef enum fft_role { ROLE_NONE, ROLE_IN, ROLE_OUT, ROLE_WORK, ROLE_SPARE, ROLE_OTHER_SPARE, ROLE_COUNT } fft_role;

enum { MAX_STEP_ARGUMENTS = 6, MAX_STEPS = 48 };

typedef struct fft_step {
    oclet_kernel *kernel;
    oclet_launch_desc range;
    size_t argument_count;
    fft_role roles[MAX_STEP_ARGUMENTS];
    oclet_buffer *tables[MAX_STEP_ARGUMENTS]; /* where there is no role; read-only, so that runs need not take turns */
    cl_ulong numbers[8];                      /* four at a time, where there is neither */
} fft_step;

typedef struct fft_plan {
    lru_entry entry; /* its device_bytes are those of the tables */
    fft_shape shape;
    fft_step steps[MAX_STEPS]; /* their kernels and tables are kept */
    size_t step_count;
    size_t max_group;     /* the most that a kernel is expected to allow */
    size_t allowed_group; /* less than that, once a kernel has turned out to allow fewer items than its groups have */
    char label[128];      /* for profiles and traces: "oclet_fft inverse 640 x 480" */
    size_t scratch_counts[ROLE_COUNT];
} fft_plan;

/* The context's plan for that shape, which is made if need be. The caller must lru_release it; NULL on failure. */
fft_plan *plan_get(const operation *op, const fft_shape *geometry);

/* Fails, recording no error, if the step's kernel does not allow its groups. plan_get then tries smaller ones. */
oclet_status plan_check_group(fft_plan *self, const fft_step *step);

/* Adds a step of `count` items, in groups of whatever size that kernel allows. `program` may be NULL, having failed. */
oclet_status plan_add_loose_step(fft_plan *self, oclet_program *program, const char *name, size_t count, fft_step step);

/* Keeps what the step uses. */
oclet_status plan_add_step(fft_plan *self, const fft_step *step);

/* Gives `buffers` to the arguments that have roles. */
oclet_status step_launch(const fft_step *self, oclet_queue *queue, oclet_buffer *const buffers[ROLE_COUNT],
                         const char *label, const oclet_sync *sync);
