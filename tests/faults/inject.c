#include "inject.h"

static atomic_size_t counts[OPERATION_COUNT], first_failure[OPERATION_COUNT];
static atomic_bool lasts;
static atomic_int driver_code;
static _Atomic(const char *) victim;

void inject(operation what, size_t nth, bool lasting, cl_int code) {
    for (size_t i = 0; i < OPERATION_COUNT; i++)
        first_failure[i] = counts[i] = 0;
    lasts = lasting;
    driver_code = code;
    victim = NULL;
    first_failure[what] = nth;
}

size_t inject_count(operation what) {
    return counts[what];
}

const char *inject_victim(void) {
    return victim;
}

bool inject_strikes(operation what, const char *function) {
    size_t count = ++counts[what], first = first_failure[what];
    if (count == first)
        victim = function;
    return first > 0 && (count == first || (count > first && lasts));
}

bool inject_is_lasting(void) {
    return lasts;
}

cl_int inject_code(void) {
    return driver_code;
}
