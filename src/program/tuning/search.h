/* The search for the best shape for one kernel, device and kind of range. It knows nothing of queues or clocks.
 *
 * It learns from comparisons. A comparison is three of the user's launches in a row, all timed. The first or the last,
 * picked at random, has a rival shape, and is compared with the other. So work that varies, in whatever pattern, looks
 * like noise and never like a gain. The middle one has the best shape too, and shows how much launches differ anyway.
 *
 * Trials are paid for out of a share of the time that the kernel has used, and of what a better shape has saved.
 */
#pragma once

#include "program/tuning/shape.h"

enum { COMPARED_LAUNCHES = 3, MAX_RIVALS = 48 };

/* In nanoseconds. */
typedef struct sample {
    double run;   /* 0 if the launch failed, or its time could not be had */
    double total; /* from when it could have started, so with any compiling */
    size_t items;
} sample;

typedef struct comparison {
    group_shape best;
    double best_cost;
    struct rival *rival; /* NULL if all three have the best shape */
    unsigned rival_place;
    bool is_first_use; /* of the rival, or else of the best */
    double risk;
    sample samples[COMPARED_LAUNCHES];
} comparison;

typedef struct rival {
    group_shape is;
    bool is_beaten; /* or it is the best, or has been */
    bool is_slower; /* than the best was then */
    bool was_used;
    unsigned untimed;    /* comparisons that gave no times */
    unsigned awaited;    /* comparisons */
    unsigned count;      /* of its differences from the best */
    double sum, squares; /* of those */
} rival;

/* What holds for the kernel on this device, whatever the range. Starts as {0}. */
typedef struct search_costs {
    double compiling;     /* the longest that a shape's first launch has been held up */
    double storing;       /* what was learnt */
    double earned, spent; /* nanoseconds that trials may lose, and have lost */
} search_costs;

/* Starts as {0}, with a space. */
typedef struct shape_search {
    shape_space space;
    group_shape best;
    bool is_settled;
    bool has_news;    /* that are worth storing now */
    bool has_changed; /* at all, since it was stored */
    rival rivals[MAX_RIVALS];
    size_t rival_count;

    double gain;              /* how many times as long the first shape took as the best, less 1 */
    double shortest, longest; /* of the best shape's latest launches; 0 before any */
    double noise;             /* the mean square difference between like launches */
    unsigned noise_count;
    uint64_t launches, priced; /* all so far, and those that `earned` counts */
    uint64_t next_look;        /* the launch before which nothing new can be afforded */
    uint64_t next_observation;
    unsigned awaited; /* comparisons */
    double awaited_risk;
    uint32_t random;
} shape_search;

/* Counts a launch, and says whether to ask search_begin_comparison about it. */
static inline bool search_count_launch(shape_search *self) {
    return ++self->launches > self->next_look && !self->is_settled;
}

/* How many more can be counted before that is so. */
static inline uint64_t search_quiet_launches(const shape_search *self) {
    return self->is_settled ? UINT64_MAX : self->next_look - MIN(self->launches, self->next_look);
}

/* Says whether this launch is the first of a comparison, and if so fills that in. */
bool search_begin_comparison(shape_search *self, search_costs *costs, comparison *made);

/* When all its samples are in. */
void search_end_comparison(shape_search *self, search_costs *costs, const comparison *ended);

/* Charges for other work, if it can be afforded. */
bool search_spend(const shape_search *self, search_costs *costs, double nanoseconds);

/* NULL if there is no room. */
rival *search_add_rival(shape_search *self, group_shape is);
