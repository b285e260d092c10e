/* The sorts that oclet_sort is timed against. Values are uint. Each returns when the device has finished. */
#ifndef SORT_PEERS_H
#define SORT_PEERS_H

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#ifdef __cplusplus
extern "C" {
#endif

/* For uint keys. `values` may be NULL. */
void boost_sort(cl_command_queue queue, cl_mem keys, cl_mem values, size_t count);

typedef struct cuda_sorting {
    const char *type_name;
    size_t count;
    size_t row_length;   /* 0 for one row; only with uint pairs */
    void *columns[2][2]; /* the keys and the values, if any, each with a spare copy */
} cuda_sorting;

/* Leaves the result in either copy, which is CUB's fastest form. */
void cub_sort(const cuda_sorting *asked);

#ifdef __cplusplus
}
#endif
#endif
