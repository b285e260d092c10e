/* Makes what the library asks of the system fail. The library is linked statically, and the linker sends its calls
 * here. */
#pragma once

#include <oclet/base.h>

#include <stdatomic.h>

typedef enum operation {
    DRIVER_CALL,
    ALLOCATION, /* of memory or of a thread */
    FILE_OPERATION,
    COMMAND, /* only counted: it takes the fake driver to fail one */
    OPERATION_COUNT,
} operation;

/* The `nth` such operation from now fails, counting from 1, and if it is `lasting` so do all later ones. An `nth` of 0
 * fails none. Every count starts again. Driver calls fail with `code`. */
void inject(operation what, size_t nth, bool lasting, cl_int code);

size_t inject_count(operation what);

/* The function that failed first, or NULL. */
const char *inject_victim(void);

/* Of heap memory, that the library and the tests hold. A driver's own are not counted. */
extern atomic_long live_blocks;

/* For the wrappers: counts one operation, and says whether it is to fail. */
bool inject_strikes(operation what, const char *function);
bool inject_is_lasting(void);
cl_int inject_code(void);
