/* Waiting and copying across contexts, which share neither events nor memory. No team is needed. */
#ifndef OCLET_ACROSS_H
#define OCLET_ACROSS_H

#include <oclet/buffer.h>
#include <oclet/queue.h>

OCLET_BEGIN_DECLS

/* As oclet_copy, but each buffer has a queue of its own context. Within one context it is oclet_copy on `to_queue`.
 * Otherwise the elements pass through the host, in pieces, and change byte order if the devices differ; the call then
 * waits as oclet_read and oclet_write do, and for its wait list, whose events may be of any contexts. It signals one of
 * `to`'s. */
OCLET_API OCLET_NODISCARD oclet_status oclet_copy_across(oclet_queue *to_queue, oclet_buffer *to, size_t to_offset,
                                                         oclet_queue *from_queue, oclet_buffer *from,
                                                         size_t from_offset, size_t count, const oclet_sync *sync);

/* A barrier for threads and their queues, round after round. */
typedef struct oclet_host_barrier oclet_host_barrier;

typedef struct oclet_host_barrier_desc {
    const char *label;
    size_t parties; /* the calls that make up a round; 1 by default */
} oclet_host_barrier_desc;

/* `desc` may be NULL. */
OCLET_API oclet_host_barrier *oclet_host_barrier_create(const oclet_host_barrier_desc *desc);

/* Waits until all that has been issued to these queues, of any contexts, has ended, and the same holds for every other
 * party. A command that failed fails the round for all of them; the next round starts afresh.
 *
 * A party that gives up, with OCLET_ERROR_TIMEOUT, has not arrived and may call again. Once a round has ended, any
 * party may release the barrier, even if others have yet to return. */
OCLET_API OCLET_NODISCARD oclet_status oclet_host_barrier_wait(oclet_host_barrier *barrier, oclet_queue *const *queues,
                                                               size_t queue_count, double timeout_seconds);

/* For a party that cannot go on: this round and all later ones fail with OCLET_ERROR_CANCELLED. `reason` goes into the
 * message and may be NULL. It leaves the thread's error alone. */
OCLET_API void oclet_host_barrier_cancel(oclet_host_barrier *barrier, const char *reason);

OCLET_END_DECLS
#endif
