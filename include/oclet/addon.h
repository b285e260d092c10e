/* For libraries that add commands to Oclet, as oclet-math does. An application needs none of this. */
#ifndef OCLET_ADDON_H
#define OCLET_ADDON_H

#include <oclet/buffer.h>
#include <oclet/launch.h>
#include <oclet/program.h>

OCLET_BEGIN_DECLS

/* Checks an argument of the function `call` as the library's own functions do: the process has not forked, and the
 * object is not NULL, is of that kind (see oclet_kind) and, if `context` is given, was made from it. */
OCLET_API OCLET_NODISCARD oclet_status oclet_check_argument(const void *object, const char *kind,
                                                            const oclet_context *context, const char *call,
                                                            const char *parameter);

/* Puts "<context>: " before the message of the thread's last error, and returns that error's status. Unlike with
 * oclet_last_error, the error does not then count as read. */
OCLET_API oclet_status oclet_add_error_context(const char *context);

/* Whether a profile or a trace will show the labels of the queue's commands. If not, there is no need to make any. */
OCLET_API bool oclet_queue_is_observed(const oclet_queue *queue);

/* Whether the context checks kernels' accesses, by its descriptor's `check` or by OCLET_CHECK. */
OCLET_API bool oclet_context_is_checked(const oclet_context *context);

/* Call this at the end of a function that creates a buffer; it returns `made`. If that is NULL, a later call with an
 * optional buffer will treat the NULL as a failure, and not as "none" (error.h). */
OCLET_API oclet_buffer *oclet_buffer_constructed(oclet_buffer *made);

/* The same for a library's own things, each named by a `kind` that lasts. oclet_check_optional is for a field that is
 * NULL: it fails with the root cause if making that kind of thing has failed, and the error has not been read. */
OCLET_API void *oclet_constructed(const char *kind, void *made);
OCLET_API OCLET_NODISCARD oclet_status oclet_check_optional(const char *kind, const char *call, const char *field);

/* Has the device's compiler confirm something about a program, such as the layout of a struct: builds its source again,
 * through the cache, with `checks` after it. They include nothing. OCLET_ERROR_BUILD if they do not compile, and
 * OCLET_ERROR_UNSUPPORTED if the program's source is not known. */
OCLET_API OCLET_NODISCARD oclet_status oclet_program_confirm(oclet_program *program, oclet_source checks);

/* Builds a changed copy of a program's binary in its place. Its kernels keep what was learnt from the source, such as
 * their parameters' types, so all that must still hold. The program must be for one device, no kernel may have been
 * asked for yet, and no other thread may be using it. After a failure it is as it was. */
OCLET_API OCLET_NODISCARD oclet_status oclet_program_replace_binary(oclet_program *program, oclet_bytes binary);

/* State on a context */

/* Describes state that a library keeps on each context. The struct's address is the key to that state, so make it
 * static. */
typedef struct oclet_attachment {
    size_t bytes; /* the size of the state */
    /* Fills in zeroed state. Two threads may race to do so; the loser's is destroyed. */
    oclet_status (*init)(void *state, oclet_context *context);
    /* Optional: gives up memory that is only kept for later use. Called from any thread, under no lock. */
    void (*trim)(void *state);
    /* Optional: the context is closing. Ends all work and lets go of objects; every attachment is still there. */
    oclet_status (*close)(void *state);
    /* After the last object has gone, newest attachment first. Also called if `init` failed. */
    void (*destroy)(void *state);
} oclet_attachment;

/* The state, which is made on first need and lasts as long as the context; NULL on failure. */
OCLET_API void *oclet_context_attach(oclet_context *context, const oclet_attachment *attachment);

/* Keeps an object usable, as oclet_retain does, but does not keep its context open, and is not among the context's live
 * objects. Drop it when the context closes, if not before. NULL passes through both. */
OCLET_API void *oclet_keep(void *object);
OCLET_API void oclet_drop(void *object);

/* Launches of which it is known exactly what they read and write */

/* The bytes of a buffer that a kernel touches through one parameter. */
typedef struct oclet_footprint {
    size_t first, end;
    bool is_overwritten;      /* it writes them all and reads none */
    const oclet_buffer *view; /* optional, in place of `first` and `end`: the bytes are this view's elements */
} oclet_footprint;

/* An argument for oclet_launch_exactly. `whole` is not a view, and the kernel still gets all of it. */
OCLET_API oclet_arg oclet_footprint_arg(oclet_buffer *whole, oclet_footprint part);

/* As oclet_launch, but failures are tracked for the footprints alone. The launch is refused only for failed bytes
 * inside them, its own failure spoils only them, and it clears an earlier failure only in one that it overwrites. */
OCLET_API OCLET_NODISCARD oclet_status oclet_launch_exactly(oclet_queue *queue, oclet_kernel *kernel,
                                                            const oclet_launch_desc *desc, const oclet_arg *args,
                                                            size_t arg_count);

/* The host memory that a buffer's allocation was made over, or NULL. It is for finding how the buffer is aligned. */
OCLET_API const void *oclet_buffer_borrow_host(const oclet_buffer *buffer);

/* Commands made of raw calls */

/* The raw handles, for queries and for use inside a raw command only. Unlike oclet_buffer_handle and
 * oclet_queue_handle, these never wait, and do not affect the library's pooling and ordering.
 *
 * A buffer's cl_mem is that of its whole allocation, which its views share, and is NULL if the allocation is empty.
 * The buffer starts in it at the `offset_bytes` of its info. */
OCLET_API cl_mem oclet_buffer_borrow(const oclet_buffer *buffer);
OCLET_API cl_command_queue oclet_queue_borrow(const oclet_queue *queue);

#define OCLET_MAX_RAW_USES 8

typedef struct oclet_raw_use {
    oclet_buffer *buffer;
    oclet_access access; /* OCLET_WRITE_ONLY promises to write every element */
} oclet_raw_use;

typedef struct oclet_raw_desc {
    const char *label;
    oclet_raw_use uses[OCLET_MAX_RAW_USES]; /* every buffer that the work touches */
    size_t use_count;

    /* Enqueues the work, whose parts it must order itself if the queue is out of order. Unless `done` is NULL, it
     * receives an event that follows them all. It runs under the context's lock, so it must not wait or call the
     * library. If it says that memory ran out, it is called again after some has been freed. */
    cl_int (*enqueue)(cl_command_queue queue, cl_event *done, void *user);
    void *user;
} oclet_raw_desc;

/* Issues the work as one command. Unlike with oclet_outside_begin, other threads may use the same buffers meanwhile. */
OCLET_API OCLET_NODISCARD oclet_status oclet_raw_command(oclet_queue *queue, const oclet_raw_desc *desc,
                                                         const oclet_sync *sync);

OCLET_END_DECLS
#endif
