/* What OCLET_TRACE, OCLET_PROFILE and OCLET_SYNC ask of a context. */
#pragma once

#include "queue/command.h"

typedef struct observer {
    bool traces, profiles, synchronous;
    bool is_on; /* either of the first two: every command is then marked and timed */
    struct profile_row *rows;
    size_t row_count, row_capacity;
} observer;

/* A queue's rows in the trace: one, and more only where its commands overlap. */
typedef struct trace_lanes {
    struct {
        unsigned track;
        int64_t busy_until;
    } lanes[8];
    int64_t outside_began; /* 0 unless outside work has begun and not ended */
} trace_lanes;

/* The payload of a launch, while the observer is on. */
typedef struct launch_note {
    char range[72], group[104];
} launch_note;

void observer_init(observer *self);

/* As a command retires, under the mutex. */
void observer_add(observer *self, command *issued);

/* Prints the profile, and completes the trace. */
void observer_close(observer *self, const oclet_context *context);
void observer_destroy(observer *self);
