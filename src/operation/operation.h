/* One call of an algorithm, a matrix function or a transform: its operands, program, scratch memory and commands.
 *
 *     operation op;
 *     oclet_status status = operation_begin(&op, queue, desc, sync, __func__);
 *     return operation_end(&op, status == OCLET_OK ? run(&op, desc) : status);
 *
 * A refused call must have no effect. So check, load and allocate all that is needed before the first command that
 * writes to the user's memory.
 *
 * This folder is linked into both the core and oclet-math, so it calls only the public API and the stateless helpers.
 */
#pragma once

#include "base/error.h"
#include "base/util.h"
#include "operation/operand.h"
#include "operation/recipe.h"

#include <oclet/oclet.h>

typedef struct operation {
    const char *name; /* of the public function, which starts every message */
    oclet_queue *queue;
    oclet_context *context;
    oclet_device *device;       /* the queue's */
    size_t units;               /* the device's compute units */
    text label;                 /* names its launches; if it is empty, they go by their kernels' names */
    const oclet_buffer *result; /* for oclet-math: the user's buffer, whose label names its products */

    /* Give `last` to the last command and `more` to every other. Both have the user's wait list, and `last` has the
     * signal list too. If those are one list, it thereby learns that its newest event follows all the earlier ones. The
     * commands follow each other through the buffers that they share. */
    oclet_sync more, last;

    recipe_cache *programs;
    const strategy *strategy; /* the context's, or `narrowed` */
    strategy narrowed;
    oclet_program *program;      /* the one that was loaded last */
    size_t group, allowed_group; /* the size that its recipe asked for, and the largest that all its kernels allow */

    oclet_buffer **held; /* scratch memory and views */
    size_t held_count, held_capacity;
} operation;

/* Checks the queue, and that `desc` is not NULL. Whatever it returns, operation_end must follow. */
oclet_status operation_begin(operation *self, oclet_queue *queue, const void *desc, const oclet_sync *sync,
                             const char *name);

/* Lets go of the program, the scratch memory and the views, and returns `status`. */
oclet_status operation_end(operation *self, oclet_status status);

/* Puts the operation's name before the error that another function has recorded, and returns the error's status. */
static inline oclet_status operation_fail(const operation *self) {
    oclet_status status = oclet_add_error_context(self->name);
    return status != OCLET_OK ? status : OCLET_ERROR_INVALID;
}

/* The same, unless `status` is OCLET_OK. */
static inline oclet_status operation_try(const operation *self, oclet_status status) {
    return status == OCLET_OK ? OCLET_OK : operation_fail(self);
}

/* `label` may be NULL. Each launch copies the label, so it is kept only if a profile or a trace will show it. */
void operation_set_label(operation *self, const char *label);

typedef enum operand_use {
    USE_READ = 1,
    USE_WRITE = 2,
    USE_OPTIONAL = 4,
    USE_OVERWRITE = 8 | USE_WRITE, /* every element is written, which mends what an earlier failure left there */
    USE_STRIDED = 16,              /* it need not be contiguous */
} operand_use;

/* Checks the buffer that messages call `field`: its context, and that its access allows the `use` flags. */
oclet_status operation_operand(const operation *self, oclet_buffer *buffer, const char *field, unsigned use,
                               operand *result);

/* Refuses structs, and doubles unless every device of the context has them. */
oclet_status operation_check_type(const operation *self, oclet_type type, const char *field);

/* Both last until operation_end. Scratch memory starts undefined; for plain bytes, ask for OCLET_UCHAR. */
oclet_status operation_scratch(operation *self, oclet_type type, size_t count, oclet_buffer **scratch);
oclet_status operation_view(operation *self, oclet_buffer *buffer, const oclet_view_desc *desc, oclet_buffer **view);

/* Scratch memory as an operand. */
oclet_status operation_scratch_operand(operation *self, oclet_type type, size_t count, operand *result);

/* Finds or builds the program that operation_launch will take its kernels from. */
oclet_status operation_load(operation *self, const recipe *wanted);

/* A kernel's limit on the size of its groups is known only once it is built. If the loaded recipe is over that limit,
 * this gives the operation a strategy with smaller groups and returns true. The caller then chooses and loads again. */
bool operation_narrow(operation *self);

/* The only command of an operation with nothing to do, so that its event still follows its wait list. */
oclet_status operation_skip(const operation *self, oclet_buffer *any);

/* Runs `groups` groups of a kernel that is declared with KERNEL (lanes.cl). */
oclet_status operation_launch(const operation *self, const oclet_sync *sync, const char *kernel, size_t groups,
                              const oclet_arg *args, size_t arg_count);

/* OPERATION_RUN(operation, sync, kernel, groups, arguments...), with arguments as for oclet_run. */
#define OPERATION_RUN(self, sync, kernel, ...) RUN_WITH(operation_launch, self, sync, kernel, __VA_ARGS__)
#define RUN_WITH(launch, self, sync, kernel, ...)                                                                      \
    RUN_WITH_(launch, self, sync, kernel, OCLET_COUNT_(__VA_ARGS__), __VA_ARGS__, ~)
#define RUN_WITH_(launch, self, sync, kernel, count, groups, ...)                                                      \
    launch(self, sync, kernel, groups, (const oclet_arg[]){OCLET_JOIN_(OCLET_EACH_, count)(__VA_ARGS__)}, count)
