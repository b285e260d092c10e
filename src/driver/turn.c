#include "driver/turn.h"

#include "base/lock.h"
#include "driver/wrap.h"

static os_mutex turn = OS_MUTEX_INIT;
static _Thread_local unsigned depth;
static driver_table unguarded;

void turn_begin(void) {
    if (depth++ == 0)
        lock_acquire(&turn);
}

void turn_end(void) {
    if (--depth == 0)
        lock_release(&turn);
}

#define CALL(name, version, habits, kind, type, parameters)                                                            \
    static type CL_API_CALL guarded_##name(PARAMETERS_OF(parameters)) {                                                \
        turn_begin();                                                                                                  \
        KEEP_##kind(type) unguarded.name(ARGUMENTS_OF(parameters));                                                    \
        turn_end();                                                                                                    \
        RETURN_##kind;                                                                                                 \
    }
#include "driver/calls.def"
#undef CALL

void turn_guard_objects(void) {
    if (unguarded.clFlush)
        return;
    unguarded = driver_calls;
#define CALL(name, version, habits, ...)                                                                               \
    if ((habits)&TAKES_TURN)                                                                                           \
        driver_calls.name = guarded_##name;
#include "driver/calls.def"
}
