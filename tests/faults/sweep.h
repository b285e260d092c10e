/* Runs a workload once for every point at which it can fail. */
#pragma once

#include "inject.h"
#include "support/test.h"

/* Stops at its first error and returns it. Whatever result it gets without one, it checks with EXPECT. */
typedef oclet_status workload(oclet_context *context);

#define TRY(call)                                                                                                      \
    do {                                                                                                               \
        oclet_status tried = call;                                                                                     \
        if (tried != OCLET_OK)                                                                                         \
            return tried;                                                                                              \
    } while (0)

/* The status of a constructor's result. */
#define STATUS_OF(object) ((object) ? OCLET_OK : sweep_last_failure())
oclet_status sweep_last_failure(void);

#define EXPECT(condition) ((condition) ? (void)0 : sweep_fail(#condition, __FILE__, __LINE__))
_Noreturn void sweep_fail(const char *condition, const char *file, int line);

/* A workload adds one for each callback that it has been promised, and the callback takes it off. */
extern atomic_int callbacks_owed;

/* Has the log made up to that level, and not printed. */
void sweep_listen(oclet_log_level level);

/* A context that checks keeps the memory of the latest objects to have gone. Once as many are kept as ever will be, the
 * count of blocks stays flat again. */
void fill_graves(void);

/* A folder, with a slash at its end, that is empty when each run starts; and one for inputs, that stays as it is. */
#define OUTPUT(name) sweep_path((char[PATH_BYTES]){0}, "output/" name)
#define INPUT(name) sweep_path((char[PATH_BYTES]){0}, "input/" name)
enum { PATH_BYTES = 512 };
const char *sweep_path(char path[PATH_BYTES], const char *name);

/* That match a shell's pattern. */
size_t count_files(const char *pattern);

typedef struct fault {
    const char *name;
    operation counted; /* what `nth` counts */
    bool lasting;
    cl_int code;
    void (*arm)(size_t nth, cl_int code); /* in place of inject; 0 disarms */
} fault;

/* Each run must end in a clear error or the right result, keep its promises, and leave no memory, open file, draft or
 * driver object behind. After a fault that does not last, the workload must succeed on the same context. Prints the
 * number of faults. SWEEP_AT=N runs only that one. */
void sweep(workload *run, const fault *faults, size_t fault_count);

/* The faults that any driver can be given. */
void sweep_calls_memory_and_files(workload *run);
