/* How the algorithms use a context's devices. One program serves them all, so this is what holds on every one. */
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
    size_t loose_group;     /* for items that share nothing: a CPU's compiler makes vectors of those */
    size_t local_bytes;     /* what a kernel may declare, besides the exchange of lanes.cl */
    size_t max_lanes;       /* a power of two, at most 32 */
    bool can_require_lanes; /* through cl_intel_required_subgroup_size */
    const char *options;    /* for the compiler */
} strategy;

/* Decides, or obeys $OCLET_ALGO_PATH. */
oclet_status strategy_choose(const oclet_context *context, strategy *plan);

/* LANES in lanes.cl, for groups of `group` items. */
size_t strategy_lanes(const strategy *plan, size_t group);

/* Appends lanes.cl, set up for groups of `group` items: a power of two up to max_group or loose_group. */
void strategy_write_lanes(const strategy *plan, size_t group, text *source);
