/* A context joins devices of one platform and owns everything that is made from it. */
#ifndef OCLET_CONTEXT_H
#define OCLET_CONTEXT_H

#include <oclet/cache.h>
#include <oclet/select.h>

OCLET_BEGIN_DECLS

typedef struct oclet_context_desc {
    const char *label;

    /* The context has exactly `devices`, if they are given. Otherwise it has the best match of `filter` and, if
     * `every_match` is set, the other matches on the same platform too. */
    oclet_device *const *devices;
    size_t device_count;
    oclet_device_filter filter;
    bool every_match;

    /* Receives the driver's error notifications, on any thread, until the context is closed. They are also logged. */
    void (*on_driver_message)(const char *message, void *user);
    void *user;

    oclet_cache_desc cache; /* for every program, the library's own included */
    bool no_tuning;         /* chooses groups by rule alone, and neither times launches nor uses shapes in the cache */

    /* Finds bugs, at some cost in speed, as OCLET_CHECK=1 does for every context. A kernel's access outside the buffer,
     * view or array that its pointer came from is suppressed, and fails the command with the file and line. Scratch
     * buffers start full of NaNs, and a handle that is used after its release gives an error. It implies `no_tuning`.
     * See also oclet_kernel_unchecked. */
    bool check;

    /* For clCreateContext, after CL_CONTEXT_PLATFORM: pairs of a name and a value, and then a 0. */
    const cl_context_properties *properties;
} oclet_context_desc;

/* With a NULL descriptor: the best device, or the one that $OCLET_DEVICE selects. */
OCLET_API oclet_context *oclet_context_create(const oclet_context_desc *desc);

/* Retains a context that was made elsewhere; closing the result only releases it again. The descriptor may be NULL, and
 * its filter is not used. Its `devices` may name some of the context's (see oclet_device_adopt), which is also how to
 * keep sub-devices on PoCL 3, whose contexts report their parents instead. */
OCLET_API oclet_context *oclet_context_adopt(cl_context handle, const oclet_context_desc *desc);

/* Fails unset user events, waits for all work, then ends the context and every handle made from it. Returns the
 * failure of any command that no wait has reported; the context is gone either way. No other thread may be using it.
 * Event lists may still be cleared afterwards.
 *
 * The call is refused, and does nothing, in two cases: while a team (team.h) has a worker on the context; and from a
 * callback that runs inside another call of the library, namely one for the log, a driver's message, memory pressure
 * or released memory. */
OCLET_API OCLET_NODISCARD oclet_status oclet_context_close(oclet_context *context);

/* What holds on every device of the context. */
typedef struct oclet_context_info {
    oclet_platform *platform;
    oclet_device *const *devices;
    size_t device_count;
    void *user;                  /* from the descriptor */
    oclet_version version;       /* the oldest */
    oclet_byte_order byte_order; /* 0 if the devices differ */
    uint32_t address_bits;       /* the fewest */
    uint32_t alignment_bytes;    /* the strictest */
    uint64_t max_allocation_bytes;
    bool doubles; /* this and the next four are as in oclet_device_info */
    bool halves;
    bool images;
    bool svm;
    bool shares_memory;
} oclet_context_info;

/* NULL only for a NULL context. */
OCLET_API const oclet_context_info *oclet_context_get_info(const oclet_context *context);

/* Stores up to `capacity` of the objects made from the context that still have a handle, oldest first, and returns how
 * many there are. Each stored one is retained: release it. Use it with oclet_kind and oclet_label to hunt leaks. */
OCLET_API size_t oclet_context_live_objects(oclet_context *context, void **objects, size_t capacity);

OCLET_API cl_context oclet_context_handle(const oclet_context *context);

OCLET_END_DECLS
#endif
