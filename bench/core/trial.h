/* Workloads that check their own results. `oclet bench` times them alone, and `make bench` beside the bare driver and
 * other libraries, each of which is the same workload with another `run`. They use only the public API. */
#pragma once

#include "base/util.h"
#include "timing.h"

#include <oclet/oclet.h>

typedef struct trial trial;
typedef oclet_status (*trial_step)(trial *self);

typedef struct workload {
    const char *title;
    trial_step set_up;
    trial_step run; /* timed; returns when the device has finished */
    trial_step check;
    trial_step prepare; /* optional, not timed, before each run */
    double traffic;     /* the bytes that a run must move for each item, or 0 */
} workload;

typedef enum key_pattern { KEYS_RANDOM, KEYS_SORTED, KEYS_EQUAL, KEYS_SMALL, KEYS_SKEWED } key_pattern;

struct trial {
    workload work;
    oclet_queue *queue;
    size_t count; /* of items, which have 32 bits unless they are keys of another type */

    /* Optional, for launches. */
    size_t rows;       /* more than 1 makes the range 2D */
    unsigned launches; /* in a run */

    /* Optional, for sorts. */
    oclet_type key_type;
    key_pattern keys;
    size_t row_length;

    void *user;

    /* The workload's own. A sort has its keys in `in` and its values in `out`. */
    oclet_buffer *in, *out;
    oclet_host_block *block;
    oclet_program *program;
    oclet_kernel *kernel;
    cl_uint *host;
    uint64_t result; /* a reduction's sum, or the number of items that were selected */
    size_t runs;
    oclet_status status; /* the first failure, after which no step is taken */
};

/* Sets the trial up. It must not move until it has ended. */
bench_contender trial_begin(trial *self, const char *name);

/* Checks the result, frees everything and returns the first failure. */
oclet_status trial_end(trial *self);

/* Between the host and the device, from malloc's memory, a host block and a mapping; and on the device. */
extern const workload write_plain, write_pinned, write_mapped, read_plain, read_pinned, read_mapped;
extern const workload device_copy, device_fill;

/* A saxpy of four arguments: `launches` of them and a wait, or a read of one item in its place. */
extern const workload launch_and_finish, launch_and_read;

extern const workload reduce_sum, scan_sums, select_odd, evaluate_line, random_floats, sort_keys, sort_pairs;

/* What workloads are made of */

/* Input that looks random, and is never zero. */
static inline cl_uint item_at(size_t index) {
    cl_uint bits = ((cl_uint)index + 1) * 2654435761u;
    return (bits ^ bits >> 15) | 2;
}

/* Zeros. */
oclet_status trial_make_buffer(const trial *self, oclet_type type, size_t count, oclet_buffer **buffer);

/* Sets each element of a buffer of 32-bit items to `value_at` its index. */
oclet_status trial_upload(const trial *self, oclet_buffer *buffer, cl_uint (*value_at)(size_t index));

/* Hands `are_right` the buffer's first `count` 32-bit items, a piece at a time and in order. */
typedef bool (*piece_check)(const cl_uint *items, size_t first, size_t count, void *state);
oclet_status trial_inspect(const trial *self, oclet_buffer *buffer, size_t count, piece_check are_right, void *state);

/* A piece_check: whether each is item_at its index. */
bool are_items(const cl_uint *items, size_t first, size_t count, void *state);

/* Set-ups: `out` holds zeros, and `in` holds the items. */
oclet_status trial_make_output(trial *self);
oclet_status trial_make_input(trial *self);
oclet_status trial_make_both(trial *self);

/* Builds `program`, and sets `kernel` to the one with that name. */
oclet_status trial_build(trial *self, const char *source, const char *options, const char *kernel_name);

/* Waits, unless the command that gave `status` was refused. */
oclet_status trial_finish(const trial *self, oclet_status status);

/* OCLET_OK, or an error that says that the result is wrong. */
oclet_status trial_verdict(bool right);

/* OCLET_OK, or the status of the constructor that returned NULL. */
oclet_status trial_made(const void *object);
