/* CLBlast's programs. It keeps them itself, for the whole process; this builds them in good time, and frees them. */
#pragma once

#include "math/common.h"

#include <clblast_c.h>

#include <stdatomic.h>

/* CLBlast's status codes are OpenCL's, and its own from here down. */
#define BLAST_OWN_CODES CLBlastInsufficientMemoryY

/* call(letter, factor) for the type: the letter that starts its routines' names, and what makes an alpha or a beta. */
#define BLAST_CALL(type, call)                                                                                         \
    ((type) == OCLET_FLOAT    ? call(S, (float))                                                                       \
     : (type) == OCLET_DOUBLE ? call(D, (double))                                                                      \
     : (type) == OCLET_FLOAT2 ? call(C, COMPLEX_FLOAT)                                                                 \
                              : call(Z, COMPLEX_DOUBLE))
#define COMPLEX_FLOAT(real) ((cl_float2){{(float)(real), 0}})
#define COMPLEX_DOUBLE(real) ((cl_double2){{real, 0}})

typedef struct driver_calls {
    __typeof__(clEnqueueBarrierWithWaitList) *barrier;
    __typeof__(clReleaseEvent) *release_event;
} driver_calls;

/* A context's. */
typedef struct blast_state {
    driver_calls driver;
    bool reaches_driver;
    struct blast_target *targets; /* for each device, one for each type */
} blast_state;

/* Whether CLBlast can reach the call's device and, as far as is known, run the routine's kernels there. */
oclet_status blast_can_run(const operation *self, oclet_type type, bool *can);

/* Whether the code says that the device does not allow the groups, or the local memory, of one of the routine's
 * kernels. That is then remembered. */
bool blast_note_misfit(const operation *self, const blast_state *state, oclet_type type, CLBlastStatusCode code);

/* Builds the routine for the call's device, unless that is done, so that its command can be enqueued at once. */
oclet_status blast_build(const operation *self, oclet_type type, const blast_state **state);

/* After that: products smaller than a cube of this side need no workspace. 0 if that is not known. */
size_t blast_small_side(const operation *self, const blast_state *state, oclet_type type);

/* Records the error. */
oclet_status blast_fail(const operation *self, CLBlastStatusCode code);
