/* Running a kernel.
 *
 *     oclet_run(queue, kernel, OCLET_RANGE(n), y, x, 2.0f);
 *     oclet_run(queue, kernel, OCLET_LAUNCH(OCLET_GLOBAL(w, h), .local = {16, 16}),
 *               pixels, OCLET_LOCAL(256), OCLET_VALUE(params), OCLET_NULL);
 *
 * A launch carries all its arguments, and each is checked against the kernel's signature:
 *
 *   A number or a cl_* vector  converts as in a C call. Rounding is fine; overflow, or a fraction for an integer, is
 *                              refused. A vector must have the parameter's lanes. If the parameter's type cannot be
 *                              learnt, there is nothing to convert to, and the number is refused.
 *   A buffer                   must hold the pointer's element type. Scalars may also feed a pointer to their arrays or
 *                              vectors, except to 3-vectors, which are padded.
 *   An image                   must be of the parameter's kind and allow its access. If it is written, no other
 *                              parameter may be given it too.
 *   A sampler                  is for a sampler_t.
 *   A cl_mem                   is ordered like a buffer, but its element type is not checked.
 *   OCLET_VALUE(x)             a struct, which must have the parameter's size; or a number that has exactly the type of
 *                              a parameter whose type cannot be learnt.
 *   OCLET_LOCAL(count)         local memory, in elements of the parameter's type; or OCLET_LOCAL_BYTES(bytes).
 *   OCLET_NULL                 a null pointer. A NULL buffer is always an error.
 *   OCLET_HALF_BITS(bits)      a cl_half, which C cannot tell from an unsigned short.
 *
 * Any other C type does not compile. Arguments are evaluated once and copied before the call returns.
 */
#ifndef OCLET_LAUNCH_H
#define OCLET_LAUNCH_H

#include <oclet/event.h>
#include <oclet/type.h>

OCLET_BEGIN_DECLS

typedef enum oclet_group_grounds {
    OCLET_GROUP_GIVEN,       /* by the launch, or by the kernel's required size */
    OCLET_GROUP_BY_RULE,     /* as it cannot be tuned, or tuning is off */
    OCLET_GROUP_BEST_SO_FAR, /* other shapes may yet be tried */
    OCLET_GROUP_ON_TRIAL,
    OCLET_GROUP_SETTLED,
} oclet_group_grounds;

/* How a launch was run. */
typedef struct oclet_group_choice {
    size_t local[3];     /* zeros if the driver chose, as it does not say what */
    unsigned tail_count; /* further launches, for the items that those groups left over */
    oclet_group_grounds grounds;
} oclet_group_choice;

/* Exactly `global` items run, even for a prime count, at close to the speed of a round one. If a count is 0, none do.
 */
typedef struct oclet_launch_desc {
    unsigned rank;    /* 1 to 3 */
    size_t global[3]; /* the number of work-items in each dimension */
    /* The work-group's size in each dimension, which must divide `global`. By default it is the kernel's required
     * size. Failing that, if the kernel is free (kernel.h), the library times shapes over its launches and keeps the
     * best. */
    size_t local[3];
    size_t offset[3];             /* the first global id in each dimension */
    bool round_up;                /* rounds `global` up to whole groups; the kernel must ignore the extra items */
    const oclet_sync *sync;       /* optional: the launch's events (event.h) */
    oclet_buffer *const *reaches; /* SVM buffers that the kernel gets at only through pointers in other memory */
    size_t reach_count;
    const char *label;          /* names the launch in profiles and traces, in place of the kernel's name */
    oclet_group_choice *choice; /* optional: is told the groups before the call returns */
} oclet_launch_desc;

typedef enum oclet_arg_kind {
    OCLET_ARG_VALUE = 1,   /* `size` bytes at `pointer`: a number or vector of `type`, or a struct */
    OCLET_ARG_OBJECT,      /* `pointer` is a buffer, an image or a sampler */
    OCLET_ARG_LOCAL,       /* `size` elements */
    OCLET_ARG_LOCAL_BYTES, /* `size` bytes */
    OCLET_ARG_NULL,
    OCLET_ARG_MEM,    /* `pointer` is a cl_mem */
    OCLET_ARG_COPY,   /* as OCLET_ARG_VALUE, but the value is in `bytes` */
    OCLET_ARG_NUMBER, /* as OCLET_ARG_COPY, but only for a parameter whose type is known, so that it can be converted */
} oclet_arg_kind;

/* Enough for any number or vector. */
#define OCLET_MAX_COPY_BYTES 128

typedef struct oclet_arg {
    oclet_arg_kind kind;
    oclet_type type;
    size_t size;
    const void *pointer;
    unsigned char bytes[OCLET_MAX_COPY_BYTES];
} oclet_arg;

/* Issues the launch and returns. This is the function under oclet_run, for other languages and for argument lists that
 * are made at run time, whose elements come from OCLET_ARG and the macros beside it. */
OCLET_API OCLET_NODISCARD oclet_status oclet_launch(oclet_queue *queue, oclet_kernel *kernel,
                                                    const oclet_launch_desc *desc, const oclet_arg *args,
                                                    size_t arg_count);

OCLET_END_DECLS

#include <oclet/detail/sugar.h>

/* oclet_run(queue, kernel, range, arguments...) takes up to 64 arguments in C, and any number in C++. */
#ifndef __cplusplus
#define oclet_run(queue, kernel, ...) OCLET_RUN_(queue, kernel, OCLET_COUNT_(__VA_ARGS__), __VA_ARGS__, ~)
#endif

/* One to three counts. OCLET_GLOBAL sets the first two fields of a descriptor; name any others after it.
 *
 * In C, a range is the address of a compound literal. In C++ it is an object that holds the descriptor: keep it in an
 * `auto` variable, which converts to the descriptor's address. In both, `*` gives the descriptor itself. */
#define OCLET_RANGE(...) OCLET_RANGE_(__VA_ARGS__)
#define OCLET_GLOBAL(...) OCLET_JOIN_(OCLET_SIZES_, OCLET_COUNT_(~, __VA_ARGS__))(global, __VA_ARGS__)
#define OCLET_LAUNCH(...) OCLET_LAUNCH_(__VA_ARGS__)

/* Each of these is an oclet_arg that holds its own copy of a value, so it may be kept for any time. The exception is
 * OCLET_VALUE of a struct over OCLET_MAX_COPY_BYTES, which compiles only as an argument of oclet_run. */
#define OCLET_ARG(...) OCLET_KEPT_ARG_((__VA_ARGS__))
#define OCLET_VALUE(...) OCLET_VALUE_((__VA_ARGS__))
#define OCLET_LOCAL(count) oclet_arg_make_(OCLET_ARG_LOCAL, OCLET_STRUCT, (size_t)(count), NULL)
#define OCLET_LOCAL_BYTES(bytes) oclet_arg_make_(OCLET_ARG_LOCAL_BYTES, OCLET_STRUCT, (size_t)(bytes), NULL)
#define OCLET_NULL oclet_arg_make_(OCLET_ARG_NULL, OCLET_STRUCT, 0, NULL)
#define OCLET_HALF_BITS(bits) oclet_arg_half_((cl_half)((bits) | 0)) /* a float does not compile */

/* A struct of any size, which is not copied: it is read through the pointer at each launch that is given it. */
#define OCLET_VALUE_AT(pointer) OCLET_VALUE_AT_((pointer))

#endif
