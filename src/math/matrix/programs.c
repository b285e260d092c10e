#include "math/matrix/programs.h"

#include "base/memory.h"
#include "base/os.h"
#include "math/matrix/tuning.h"

#include <oclet/foreign.h>

#include <stdlib.h>
#include <string.h>

#define DRIVER_FUNCTION(name) ((__typeof__(name) *)oclet_driver_function(#name))

enum { TYPE_COUNT = 4 }; // float and double, real and complex

typedef struct blast_target {
    atomic_uint built; // the era in which it was, or 0
    atomic_bool misfits;
    atomic_size_t small_side;
} blast_target;

// Counts the times that CLBlast's programs have been freed.
static atomic_uint era = 1;

// CLBlast calls the library that it is linked to, whichever Oclet has opened. Only with cl_khr_icd may they differ.
static bool shares_library(const driver_calls *driver) {
    void *process = os_opencl_in_process();
    void *linked = process ? os_library_symbol(process, "clReleaseEvent") : NULL;
    return memcmp((void *)&linked, (const void *)&driver->release_event, sizeof linked) == 0;
}

static oclet_status init(void *state, oclet_context *context) {
    blast_state *self = state;
    driver_calls *driver = &self->driver;
    const oclet_context_info *info = oclet_context_get_info(context);
    if (!(driver->barrier = DRIVER_FUNCTION(clEnqueueBarrierWithWaitList)) ||
        !(driver->release_event = DRIVER_FUNCTION(clReleaseEvent)))
        return OCLET_ERROR_NOT_FOUND;
    self->reaches_driver = oclet_platform_has_extension(info->platform, "cl_khr_icd") || shares_library(driver);
    self->targets = memory_allocate(TYPE_COUNT * info->device_count, sizeof *self->targets);
    return self->targets ? OCLET_OK : OCLET_ERROR_OUT_OF_MEMORY;
}

// CLBlast's programs keep their context alive, and it can free only those of all contexts at once. That is safe even
// while other threads are using CLBlast: they build their programs again.
static void free_programs(void) {
    CLBlastClearCache();
    era++;
}

static oclet_status close_context(void *state) {
    (void)state;
    free_programs();
    return OCLET_OK;
}

// For a context that is never closed. CLBlast's own destructor runs after those of the driver's compiler, and crashes.
static void free_programs_at_exit(void) {
    static atomic_flag arranged = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&arranged))
        atexit(free_programs);
}

static void destroy(void *state) {
    free(((blast_state *)state)->targets);
}

static blast_target *target_of(const operation *self, const blast_state *state, oclet_type type) {
    size_t index = 2 * (oclet_type_lanes(type) - 1) + (oclet_type_scalar(type) == OCLET_DOUBLE);
    return &state->targets[TYPE_COUNT * oclet_queue_get_info(self->queue)->device_index + index];
}

// A routine builds its program before it looks at its arguments, so an empty product does just that.
static CLBlastStatusCode run_empty(oclet_type type, cl_command_queue queue) {
#define NOTHING NULL, 0, 1
#define GEMM(letter, factor)                                                                                           \
    CLBlast##letter##gemm(CLBlastLayoutColMajor, CLBlastTransposeNo, CLBlastTransposeNo, 0, 0, 0, factor(1), NOTHING,  \
                          NOTHING, factor(0), NOTHING, &queue, NULL)
    return BLAST_CALL(type, GEMM);
}

static const oclet_attachment attachment = {sizeof(blast_state), init, NULL, close_context, destroy};

oclet_status blast_can_run(const operation *self, oclet_type type, bool *can) {
    const blast_state *state = oclet_context_attach(self->context, &attachment);
    *can = state && state->reaches_driver && !target_of(self, state, type)->misfits;
    return state ? OCLET_OK : operation_fail(self);
}

// Drivers also give CL_OUT_OF_RESOURCES for a group that is too large, but that may have a cause which passes.
bool blast_note_misfit(const operation *self, const blast_state *state, oclet_type type, CLBlastStatusCode code) {
    bool lasts = code == CLBlastInvalidLocalThreadsTotal || code == CLBlastInvalidLocalThreadsDim ||
                 code == CLBlastInvalidLocalMemUsage;
    if (lasts)
        target_of(self, state, type)->misfits = true;
    return lasts || code == CLBlastOpenCLOutOfResources;
}

oclet_status blast_build(const operation *self, oclet_type type, const blast_state **state) {
    if (!(*state = oclet_context_attach(self->context, &attachment)))
        return operation_fail(self);
    blast_target *target = target_of(self, *state, type);
    unsigned now = era;
    if (target->built == now)
        return OCLET_OK;
    size_t small_side = 0;
    if (oclet_type_lanes(type) == 1)
        TRY(operation_try(self, tuning_apply(self->device, type == OCLET_DOUBLE, &small_side)));
    target->small_side = small_side;
    CLBlastStatusCode code = run_empty(type, oclet_queue_borrow(self->queue));
    if (code != CLBlastInvalidDimension && code != CLBlastSuccess)
        return blast_fail(self, code);
    free_programs_at_exit();
    target->built = now;
    return OCLET_OK;
}

size_t blast_small_side(const operation *self, const blast_state *state, oclet_type type) {
    return target_of(self, state, type)->small_side;
}

oclet_status blast_fail(const operation *self, CLBlastStatusCode code) {
    if (code <= BLAST_OWN_CODES)
        return FAIL(OCLET_ERROR_DRIVER, "%s: CLBlast failed with its status %d", self->name, code);
    oclet_status status = code == CLBlastOpenCLBuildProgramFailure ? OCLET_ERROR_BUILD
                          : code == CLBlastOpenCLOutOfHostMemory   ? OCLET_ERROR_OUT_OF_MEMORY
                                                                   : OCLET_ERROR_DRIVER;
    oclet_set_error(status, code, "%s: CLBlast failed: %s (%d)", self->name, oclet_cl_code_name(code), code);
    return status;
}
