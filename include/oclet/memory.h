/* How much device memory a context holds, and what it does when there is no more.
 *
 * Released scratch buffers wait in a pool. When the driver or the budget refuses memory, at creation or at first use,
 * the library waits for commands in flight, empties the pool and tries again. After that it asks `on_pressure`, up to
 * OCLET_MAX_PRESSURE_CALLS times. Then the call fails with OCLET_ERROR_OUT_OF_MEMORY, and the context is still usable.
 */
#ifndef OCLET_MEMORY_H
#define OCLET_MEMORY_H

#include <oclet/error.h>

OCLET_BEGIN_DECLS

#define OCLET_MAX_PRESSURE_CALLS 8

typedef struct oclet_memory_policy {
    uint64_t budget_bytes; /* for live and pooled memory together; by default there is none */
    uint64_t pool_bytes;   /* by default an eighth of the device's memory; 1 turns the pool off */

    /* Called when memory has run out. It should release something, and return whether it did. `bytes` is the size of
     * the request, or 0 if it is not known. It runs inside the call that needs the memory, on any thread that makes
     * one. */
    bool (*on_pressure)(size_t bytes, void *user);
    void *user;
} oclet_memory_policy;

/* Replaces the whole policy; NULL restores the default. A budget below what is live only stops further growth. */
OCLET_API OCLET_NODISCARD oclet_status oclet_context_set_memory_policy(oclet_context *context,
                                                                       const oclet_memory_policy *policy);

/* What the library has allocated: adopted memory, and the caller's own, are not counted. Released memory counts until
 * its last command has ended. */
typedef struct oclet_memory_usage {
    uint64_t live_bytes; /* of buffers and images, with up to 17 KiB that the algorithms keep until a trim */
    uint64_t pooled_bytes;
    uint64_t peak_bytes; /* of both together */
    uint64_t host_bytes; /* of host blocks, which the budget does not cover */
} oclet_memory_usage;

/* Zeros on failure. */
OCLET_API oclet_memory_usage oclet_context_memory_usage(oclet_context *context);

/* Empties the pool and frees the staging memory and what the algorithms keep, without waiting. */
OCLET_API void oclet_context_trim(oclet_context *context);

OCLET_END_DECLS
#endif
