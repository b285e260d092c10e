#pragma once

#include "device/context.h"
#include "program/cache/archive.h"
#include "program/cache/store.h"
#include "program/source/stage.h"

#include <oclet/kernel.h>
#include <oclet/program.h>

typedef struct device_build {
    oclet_build_status status; /* for a chosen device, OCLET_BUILD_FAILED until the build succeeds */
    char *log;                 /* may be NULL */
    oclet_bytes binary;        /* once the user has asked for it */
} device_build;

void device_build_free(const device_build *build);

typedef enum build_phase {
    PHASE_SETTLED, /* no build is running; a program built in the foreground is always in this phase */
    PHASE_BUILDING,
    PHASE_CALLING_BACK,
} build_phase;

struct oclet_program {
    object base;
    cl_program handle;
    oclet_program_origin origin;
    bool linkable;          /* an object or a library, which has no kernels */
    source source;          /* always has the options */
    archive saved;          /* the file that it was loaded from, if any */
    stage_settings staging; /* how the source was set out for the compiler; owns its aliases */

    cache_store cache;
    digest cache_key; /* once its entry has been looked for */
    /* Optional: completes its entry there, when the user has done with it. */
    void (*_Atomic complete_entry)(oclet_program *program);

    bool keeps_binaries;  /* in `builds`, from the start; see binary.h */
    device_build *builds; /* one for each device of the context */
    size_t *targets;      /* the indices of those that it is built for, in the order in which they were chosen */
    cl_device_id *target_handles;
    cl_uint target_count;

    oclet_kernel *kernels; /* sorted by name */
    size_t kernel_count;
    oclet_kernel_freedom freedom; /* that of its least free function; owns its obstacle */

    /* See check/twin.h. */
    struct twin *twin;
    void (*release_twin)(struct twin *twin);

    os_mutex mutex; /* for opening kernels, taking binaries and changing phase */
    os_condition phase_changed;
    _Atomic build_phase phase;
    saved_error failure; /* of a build in the background */
};

extern const object_class program_class;

/* With one reference, and no devices yet. `cache` may be NULL. */
oclet_program *program_create(oclet_context *context, const char *label, const oclet_cache_desc *cache);
void program_add_target(oclet_program *program, size_t device_index);

static inline oclet_device *program_target(const oclet_program *program, size_t index) {
    return context_of(program)->info.devices[program->targets[index]];
}

/* Finds a kernel by a name of `length` bytes, or returns NULL. It may not be open yet. */
oclet_kernel *kernel_find(const oclet_program *program, const char *name, size_t length);

/* A program owns its kernels and their signatures, so it is what frees them. */
void program_forget_kernels(oclet_program *program);
void parameter_free(const oclet_parameter *parameter);

/* Takes over `handle`, which may be NULL, in place of the driver's program. No kernel may be open yet. */
void program_replace_handle(oclet_program *program, cl_program handle);

/* Forgets the driver's program, the kernels and the logs, so that it can be built another way. */
void program_reset(oclet_program *program);

/* Waits until the phase is not `phase`. */
void program_wait_out(const oclet_program *program, build_phase phase);

/* Checks an argument of the public function `call`, waits for its build, and fails if that did. */
oclet_status program_check(const oclet_program *program, const object_owner *owner, const char *call);

/* Waits for the build of a program that may be NULL, and says whether there is one to look at. There is none
 * behind a stale handle, whose memory a context that checks has kept. */
bool program_is_there(const oclet_program *program);
