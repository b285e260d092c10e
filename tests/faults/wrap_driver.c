/* Failing forms of every OpenCL call, on any driver. The library gets them when it looks the real ones up.
 *
 * Each OpenCL parameter fits a word, and none has more than 14, so on Linux one signature can pass them all on. */
#include "inject.h"

#include <stdarg.h>
#include <stdint.h>
#include <string.h>

typedef uintptr_t word;
typedef word (*any_call)(word first, ...);
enum { MAX_ARGUMENTS = 14 };

static bool starts_with(const char *name, const char *start) {
    return strncmp(name, start, strlen(start)) == 0;
}

// A driver that is in fact still running must be able to say when it has done with the host's memory.
static bool can_fail(const char *name) {
    bool is_waiting = strstr("clFlush clFinish clGetEventInfo clWaitForEvents clSetUserEventStatus", name);
    return !starts_with(name, "clRelease") && !starts_with(name, "clSVMFree") && !(is_waiting && inject_is_lasting());
}

// How often a wait polls depends on timing.
static bool is_repeated_poll(const char *name, word event) {
    static _Thread_local word last_polled;
    bool polls = starts_with(name, "clGetEventInfo"), repeated = polls && event == last_polled;
    last_polled = polls ? event : 0;
    return repeated;
}

static word refuse(const char *name, const word *arguments) {
    static const struct {
        const char *name;
        size_t code_at;
    } constructors[] = {
        {"clCreateBuffer", 4},
        {"clCreateCommandQueue", 3},
        {"clCreateContext", 5},
        {"clCreateImage", 5},
        {"clCreateKernel", 2},
        {"clCreateProgramWithBinary", 6},
        {"clCreateProgramWithIL", 3},
        {"clCreateProgramWithSource", 4},
        {"clCreateSampler", 4},
        {"clCreateSubBuffer", 4},
        {"clCreateUserEvent", 1},
        {"clEnqueueMapBuffer", 9},
        {"clEnqueueMapImage", 11},
        {"clLinkProgram", 8},
        {"clSVMAlloc"},
        {"clGetExtensionFunctionAddressForPlatform"},
    };
    for (size_t i = 0; i < sizeof constructors / sizeof *constructors; i++) {
        if (strcmp(name, constructors[i].name) != 0)
            continue;
        if (constructors[i].code_at && arguments[constructors[i].code_at])
            *(cl_int *)arguments[constructors[i].code_at] = inject_code(); // NOLINT(performance-no-int-to-ptr)
        return 0;
    }
    return (word)inject_code();
}

// It reads past the arguments that there are, and the driver ignores those.
__attribute__((no_sanitize_address)) static word intercept(const char *name, any_call real, word first, va_list rest) {
    word a[MAX_ARGUMENTS] = {first};
    for (size_t i = 1; i < MAX_ARGUMENTS; i++)
        a[i] = va_arg(rest, word);
    if (can_fail(name) && !is_repeated_poll(name, first) && inject_strikes(DRIVER_CALL, name))
        return refuse(name, a);
    if (starts_with(name, "clEnqueue"))
        inject_strikes(COMMAND, name);
    return real(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13]);
}

#define CALL(name, version, ...)                                                                                       \
    static any_call real_##name;                                                                                       \
    static word failing_##name(word first, ...) {                                                                      \
        va_list rest;                                                                                                  \
        va_start(rest, first);                                                                                         \
        word result = intercept(#name, real_##name, first, rest);                                                      \
        va_end(rest);                                                                                                  \
        return result;                                                                                                 \
    }
#include "driver/calls.def"
#undef CALL

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
any_call __real_dlsym(void *library, const char *symbol);
any_call __wrap_dlsym(void *library, const char *symbol);

any_call __wrap_dlsym(void *library, const char *symbol) {
    any_call found = __real_dlsym(library, symbol);
#define CALL(name, version, ...)                                                                                       \
    if (found && strcmp(symbol, #name) == 0)                                                                           \
        return real_##name = found, failing_##name;
#include "driver/calls.def"
    return found;
}
// NOLINTEND(bugprone-reserved-identifier)
