#pragma once

#include "program/program.h"

#include <oclet/kernel.h>

/* How much a compiler may choose about the last bits of a kernel's results. */
typedef enum arithmetic {
    ARITHMETIC_RELAXED,     /* by its options, or for all that is known */
    ARITHMETIC_APPROXIMATE, /* only in built-in functions such as sin */
    ARITHMETIC_EXACT,
} arithmetic;

/* See check/twin.h. */
typedef struct kernel_checks {
    oclet_kernel *twin; /* NULL if it runs unchecked */
    const char *gap;    /* why it does, or what part of it does; NULL if all is checked */
    bool looks_up;
    atomic_bool was_named, was_named_partial;
} kernel_checks;

/* Part of its program. The signature is there from the build; the rest comes when the user first asks for it. */
struct oclet_kernel {
    object base;
    oclet_signature signature;    /* owns its strings and parameters */
    oclet_kernel_freedom freedom; /* owns its obstacle */
    arithmetic arithmetic;
    uint64_t stack_bytes; /* see stack/stack.h; 0 where that does not apply */
    bool is_stack_bound;  /* so the driver must not choose its groups */
    atomic_bool open, was_launched;
    cl_kernel handle;
    oclet_kernel_limits *limits; /* one a device */
    struct group_memo *memos;    /* likewise */
    kernel_checks checks;

    /* For launches with shared virtual memory, under the schedule's mutex. */
    cl_kernel svm_handle;
    uint64_t svm_parameters; /* that were given it */
    void *idle_reach;        /* one byte of it, to stand for an empty list */
};

extern const object_class kernel_class;

static inline oclet_program *kernel_program(const oclet_kernel *kernel) {
    return (oclet_program *)kernel->base.whole;
}

/* PoCL's macros put this before the name of every built-in function, and so of a kernel or a parameter called `step`.
 * Signatures have the names that the user wrote. */
#define KERNEL_RENAMED_PREFIX "_cl_"

/* Takes over `name`. */
void kernel_init(oclet_kernel *kernel, oclet_program *program, const char *name);

/* A driver kernel with no arguments set; NULL on failure. */
cl_int kernel_new_handle(const oclet_kernel *kernel, cl_kernel *handle);

/* Makes sure that it has a driver handle. */
oclet_status kernel_create_handle(oclet_kernel *kernel);

static inline oclet_status kernel_check_device(const oclet_kernel *kernel, size_t device_index) {
    if (kernel_program(kernel)->builds[device_index].status == OCLET_BUILD_SUCCEEDED)
        return OCLET_OK;
    return FAIL_INVALID("%s: its program was not built for %s", kernel->signature.name,
                        NAME_OF(context_of(kernel)->info.devices[device_index]));
}
