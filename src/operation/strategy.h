/* How the library's kernels use a context's devices. One program serves them all, so this holds on every one. */
#pragma once

#include "base/text.h"

#include <oclet/context.h>

typedef enum algo_path {
    PATH_CPU,        /* groups of one item, each with a contiguous chunk */
    PATH_LOCAL,      /* any device: lanes talk through local memory */
    PATH_SUB_GROUPS, /* lanes talk through the Khronos or Intel extension */
    PATH_NVIDIA,     /* lanes talk through PTX. Only here may a group wait for one that started earlier. */
} algo_path;

typedef struct strategy {
    algo_path path;
    size_t max_group;       /* a power of two, perhaps 1; at most 256, or 1024 on PATH_NVIDIA */
    size_t loose_group;     /* the size for items that share nothing, which a CPU's compiler makes vectors of */
    size_t local_bytes;     /* what a kernel may declare, besides the exchange of lanes.cl */
    size_t max_lanes;       /* a power of two, at most 32 */
    bool can_require_lanes; /* through cl_intel_required_subgroup_size */
    bool keeps_loops;       /* some device must not unroll them */
    const char *options;    /* for the compiler */
} strategy;

/* Takes the best path that every device can run, or the one that $OCLET_ALGO_PATH names. */
oclet_status strategy_choose(const oclet_context *context, strategy *self);

/* The major number of an NVIDIA device's compute capability, or 0 if its kernels may not hold PTX. */
enum { VOLTA = 7, AMPERE = 8, HOPPER = 9 };
unsigned ptx_generation(const oclet_device *device);

/* LANES in lanes.cl, for groups of `group` items. */
size_t strategy_lanes(const strategy *self, size_t group);
