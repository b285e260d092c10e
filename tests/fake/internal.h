#pragma once

#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "fake.h"

#include <stdlib.h>
#include <string.h>

#include "../support/reply.h"

typedef enum handle_kind { CONTEXT = 0x0fa4e001, QUEUE, MEMORY, PROGRAM, KERNEL, EVENT, SAMPLER } handle_kind;

typedef struct handle {
    handle_kind kind;
    size_t references;
    void (*destroy)(void *self);
} handle;

struct _cl_platform_id {
    const void *dispatch; /* as cl_khr_icd asks; nothing is called through it */
    fake_platform desc;
};

struct _cl_device_id {
    fake_device desc;
    cl_platform_id platform;
    cl_device_id parent;
    cl_int loss; /* the code that it fails with once `commands_left` is 0 */
    size_t commands_left;
};

enum { MAX_DEVICES = 16 };

struct _cl_context {
    handle base;
    cl_device_id devices[MAX_DEVICES];
    cl_uint device_count;
    cl_ulong allocated_bytes;
    void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *);
    void *user;
    cl_context next;
    cl_context_properties properties[16];
};

typedef struct fake_image {
    cl_mem_object_type type; /* 0 for a buffer */
    cl_image_format format;
    size_t pixel_bytes, size[3], row_pitch;
} fake_image;

struct _cl_mem {
    handle base;
    cl_context context;
    cl_mem_flags flags;
    size_t bytes;
    char *data;
    char *host; /* with CL_MEM_USE_HOST_PTR; it agrees with `data` only across a map and an unmap */
    cl_mem parent;
    fake_image image;
};

cl_mem image_create(cl_context context, cl_mem_flags flags, const cl_image_format *format, const cl_image_desc *desc,
                    cl_int *error);

struct _cl_command_queue {
    handle base;
    cl_context context;
    cl_device_id device;
    cl_command_queue_properties properties;
    cl_event oldest, newest; /* that have not ended */
    size_t barriers;         /* among those */
};

/* What a command does when its time comes. `data` is copied; `held` are retained until then. */
typedef struct work {
    void (*run)(void *data);
    const void *data;
    size_t data_bytes;
    void *held[FAKE_MAX_ARGUMENTS];
    bool follows_all; /* a marker with no wait list */
    bool holds_back;  /* a barrier */
    bool blocking;
} work;

cl_int enqueue(cl_command_queue queue, work what, cl_uint wait_count, const cl_event *waits, cl_event *event);

_Noreturn void violation(const char *what);

/* Zeroed, with one reference. */
void *handle_create(handle_kind kind, size_t bytes, void (*destroy)(void *self));
void handle_check(const void *self, handle_kind kind);
void *handle_retain(void *self);
void handle_release(void *self);

/* Every entry point starts with one of these. They hold the driver's one lock until it returns. */
int driver_lock(void);
void driver_unlock(const int *guard);
cl_int count_call(const char *name, bool can_fail);
bool device_is_lost(void);
void *fail_with(cl_int code, cl_int *error);
void *succeed_with(void *result, cl_int *error);

#define LOCKED __attribute__((cleanup(driver_unlock), unused)) int guard = driver_lock()
#define ENTER_INFALLIBLE                                                                                               \
    LOCKED;                                                                                                            \
    count_call(__func__, false)
#define ENTER                                                                                                          \
    LOCKED;                                                                                                            \
    cl_int injected = count_call(__func__, true);                                                                      \
    if (injected != CL_SUCCESS)                                                                                        \
    return injected
#define ENTER_CONSTRUCTOR(error)                                                                                       \
    LOCKED;                                                                                                            \
    cl_int injected = count_call(__func__, true);                                                                      \
    if (injected != CL_SUCCESS)                                                                                        \
    return fail_with(injected, error)

/* Defines clRetainNAME and clReleaseNAME. */
#define COUNTED(NAME, type, kind)                                                                                      \
    cl_int clRetain##NAME(type self) {                                                                                 \
        ENTER_INFALLIBLE;                                                                                              \
        handle_check(self, kind);                                                                                      \
        handle_retain(self);                                                                                           \
        return CL_SUCCESS;                                                                                             \
    }                                                                                                                  \
    cl_int clRelease##NAME(type self) {                                                                                \
        ENTER_INFALLIBLE;                                                                                              \
        handle_check(self, kind);                                                                                      \
        handle_release(self);                                                                                          \
        return CL_SUCCESS;                                                                                             \
    }
