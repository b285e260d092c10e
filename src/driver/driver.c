#include "driver/driver.h"

#include "base/error.h"
#include "base/lock.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/util.h"

#include <oclet/device.h>

#include <stdlib.h>
#include <string.h>

enum { FLOOR_VERSION = 12 };

driver_table driver_calls;

static const struct {
    const char *name;
    size_t offset;
    int version;
} entries[] = {
#define CALL(name, version, ...) {#name, offsetof(driver_table, name), version},
#include "driver/calls.def"
#undef CALL
};

static os_mutex mutex = OS_MUTEX_INIT;
static char *chosen_path;
static void *library; // never closed: drivers run threads and exit handlers of their own

// Returns the name of a call that is needed and missing, or NULL.
static const char *fill_table(void *opened) {
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        void *symbol = os_library_symbol(opened, entries[i].name);
        if (!symbol && entries[i].version <= FLOOR_VERSION)
            return entries[i].name;
        memcpy((char *)&driver_calls + entries[i].offset, &symbol, sizeof symbol);
    }
    return NULL;
}

// What the program is linked to or has preloaded comes first, as it does for the program's own calls. That is how
// Oclgrind and tracing tools step in.
static bool use_process_library(void) {
    void *process = os_opencl_in_process();
    library = process && !fill_table(process) ? process : NULL;
    return library != NULL;
}

// Opens the first that is there. A failure is explained by the first name's.
static oclet_status open_any(const char *const *names, const char *advice, void **opened, const char **name) {
    text reason = {0};
    for (; (*name = *names) && !(*opened = os_library_open(*name)); names++)
        if (reason.length == 0)
            text_print(&reason, "%s", os_library_error());
    oclet_status status =
        *name ? OCLET_OK : FAIL(OCLET_ERROR_NOT_FOUND, "no OpenCL loader: %s; %s", text_string(&reason), advice);
    text_free(&reason);
    return status;
}

static oclet_status open_library(void) {
    if (os_is_fully_static())
        return FAIL(OCLET_ERROR_UNSUPPORTED,
                    "this program was linked with -static, so it cannot load OpenCL's drivers, which need the shared C "
                    "library; leave -static out, and link -l:liboclet.a or oclet::oclet_static");
    const char *override = chosen_path ? chosen_path : os_variable("OCLET_DRIVER"), *path;
    if (!override && use_process_library())
        return OCLET_OK;
    void *opened = NULL;
    TRY(override ? open_any((const char *[]){override, NULL},
                            "check the path given by OCLET_DRIVER or oclet_set_driver_path", &opened, &path)
                 : open_any(os_opencl_libraries, os_opencl_advice, &opened, &path));
    const char *missing = fill_table(opened);
    if (missing) {
        os_library_close(opened);
        return FAIL(OCLET_ERROR_UNSUPPORTED, "%s has no %s, so it is not a library for OpenCL 1.2 or later", path,
                    missing);
    }
    library = opened;
    LOG(OCLET_LOG_INFO, "opened %s", path);
    return OCLET_OK;
}

oclet_status driver_open(void) {
    TRY(error_if_forked());
    lock_acquire(&mutex);
    oclet_status status = OCLET_OK;
    if (!library && (status = open_library()) == OCLET_OK)
        os_watch_forks();
    lock_release(&mutex);
    return status;
}

void *driver_symbol(const char *name) {
    return os_library_symbol(library, name);
}

static oclet_status choose_path(const char *path) {
    if (library)
        return FAIL_INVALID("oclet_set_driver_path: an OpenCL library is already open");
    char *copy = memory_duplicate_string(path);
    if (!copy)
        return OCLET_ERROR_OUT_OF_MEMORY;
    free(chosen_path);
    chosen_path = copy;
    return OCLET_OK;
}

oclet_status oclet_set_driver_path(const char *path) {
    TRY(error_if_forked());
    if (!path || !*path)
        return FAIL_INVALID("oclet_set_driver_path: the path is empty");
    lock_acquire(&mutex);
    oclet_status status = choose_path(path);
    lock_release(&mutex);
    return status;
}
