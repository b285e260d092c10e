/* The CUDA kernels that those written with <oclet/group.cl> are timed against. */
#ifndef GROUP_PEERS_H
#define GROUP_PEERS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { PEER_GROUP = 256 };

typedef enum group_job {
    JOB_ATOMIC_ADD, /* adds every item to out[0] */
    JOB_REDUCE,     /* gives each group's sum */
    JOB_SCAN,       /* gives each item the sum of its group up to and including it */
} group_job;

/* `count` is a multiple of PEER_GROUP. Returns when the device has finished. */
void cuda_group_job(group_job job, float *out, const float *in, size_t count);

#ifdef __cplusplus
}
#endif
#endif
