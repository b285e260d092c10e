/* The conditionals that are open, each from its #if to its #endif. One forks where its condition is unknown. */
#pragma once

#include "program/preprocess/condition.h"
#include "program/preprocess/preprocess.h"

typedef struct branches {
    macro_table *macros;
    const preprocess_hooks *hooks;
    struct conditional *open;
    size_t count, capacity;
} branches;

/* Whether the text here may be compiled. */
bool branches_are_live(const branches *self);

/* `defaulted` is the name that an #ifndef tests, if nothing is known of it; or NULL. */
void branches_open(branches *self, truth condition, symbol *defaulted);

/* At an #elif or an #else. If the first says that a further arm could be compiled, the second must follow. */
bool branches_leave_arm(branches *self);
void branches_enter_arm(branches *self, truth condition);

void branches_close(branches *self);

/* Tells the hook, if there is one. */
void branches_tell_fork(const branches *self, fork_step step);
