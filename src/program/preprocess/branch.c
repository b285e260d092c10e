#include "program/preprocess/branch.h"

#include "base/memory.h"
#include "base/util.h"

typedef struct conditional {
    bool is_live;    // this arm may be compiled
    bool is_decided; // no later arm can be
    bool has_forked;
    macro_fork arms;
    symbol *defaulted; // in the later arms, the driver must have defined it
} conditional;

void branches_tell_fork(const branches *self, fork_step step) {
    if (self->hooks->fork && macros_are_sound(self->macros))
        self->macros->out_of_memory |= !self->hooks->fork(self->hooks->data, step);
}

bool branches_are_live(const branches *self) {
    return self->count == 0 || self->open[self->count - 1].is_live;
}

void branches_enter_arm(branches *self, truth condition) {
    conditional *group = &self->open[self->count - 1];
    if (!(group->is_live = !group->is_decided && condition != TRUTH_FALSE))
        return;
    group->is_decided = condition == TRUTH_TRUE;
    if (group->has_forked) {
        branches_tell_fork(self, FORK_TURNS);
        macros_set(self->macros, group->defaulted, MACRO_DRIVERS);
    } else if (condition == TRUTH_UNKNOWN) {
        group->has_forked = true;
        group->arms = macros_fork(self->macros);
        branches_tell_fork(self, FORK_BEGINS);
    }
}

bool branches_leave_arm(branches *self) {
    conditional *group = &self->open[self->count - 1];
    if (group->is_live && group->has_forked)
        macros_end_arm(self->macros, &group->arms);
    group->is_live = false;
    return !group->is_decided;
}

void branches_open(branches *self, truth condition, symbol *defaulted) {
    const conditional group = {.is_decided = !branches_are_live(self), .defaulted = defaulted};
    if (!macros_check(self->macros, MEMORY_RESERVE(self->open, self->capacity, MAX(self->count + 1, 16))))
        return;
    self->open[self->count++] = group;
    branches_enter_arm(self, condition);
}

void branches_close(branches *self) {
    const conditional *group = &self->open[self->count - 1];
    branches_leave_arm(self);
    if (group->has_forked) {
        branches_enter_arm(self, TRUTH_TRUE); // with no #else, it may be that no arm is compiled
        branches_leave_arm(self);
        macros_join(self->macros, &group->arms);
        branches_tell_fork(self, FORK_ENDS);
    }
    self->count--;
}
