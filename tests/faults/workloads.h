/* Between them, these touch every part of the library. */
#pragma once

#include "sweep.h"

/* These run on any driver. The fake needs to be given this kernel, which adds `step` to each item. */
#define ADD_SOURCE "kernel void add(global int *a, int step) { a[get_global_id(0)] += step; }\n"
workload use_buffers, use_large_transfers, use_host_blocks, use_images, use_events;
workload use_team, use_pictures, build_and_add, build_with_cache, save_and_load, build_in_background, tune_groups;

/* This needs a context that checks. The fake needs the kernel's checked form too. */
workload use_checks;

/* Those that build from files read these. */
void write_program_inputs(void);

/* These need a real driver. */
workload use_raw_handles, compile_and_link, use_structs, use_reduce_and_scan, use_select_and_sort, use_expressions;
workload use_strided_views, use_axes_and_tables, use_segments, use_bins, use_top, use_orders, use_columns;

/* These need oclet-math too. */
workload use_matrices, use_batches, use_transforms;

/* Reads the whole buffer, which must hold the `count` ints of `expected`. */
oclet_status expect_ints(oclet_queue *queue, oclet_buffer *buffer, const cl_int *expected, size_t count);
#define EXPECT_INTS(queue, buffer, ...)                                                                                \
    expect_ints(queue, buffer, (cl_int[]){__VA_ARGS__}, sizeof((cl_int[]){__VA_ARGS__}) / sizeof(cl_int))

#define INTS(context, ...)                                                                                             \
    oclet_buffer_create(context, &(oclet_buffer_desc){.type = OCLET_INT,                                               \
                                                      .count = sizeof((cl_int[]){__VA_ARGS__}) / sizeof(cl_int),       \
                                                      .data = (cl_int[]){__VA_ARGS__}})
