/* The group shapes that are worth trying, and how one is laid over a range. */
#pragma once

#include "program/group.h"

/* One of these two, or else three powers of two. */
typedef uint16_t group_shape;
enum { SHAPE_BY_RULE, SHAPE_BY_DRIVER };

/* The shapes that suit one kind of range. Sizes are given as their logarithms. */
typedef struct shape_space {
    int most[3];
    int least_items, most_items;
    bool on_cpu;
    bool doubts_its_rule; /* the rule splits it, and it is so small that the second launch may be a loss */
} shape_space;

shape_space shape_space_of(const range_setting *setting, const range_plan *whole);

typedef struct shape_proposal {
    group_shape is;
    double risk; /* how much longer it is likely to take at worst, in launches */
    /* It is worth trying only while this other one has not shown itself slower; SHAPE_BY_RULE for always. */
    group_shape follows;
} shape_proposal;

enum { MAX_PROPOSALS = 20 };

/* A few shapes that lie far apart, and then the neighbours of the best so far. Returns how many. */
size_t group_shape_propose(const shape_space *space, group_shape best, shape_proposal proposals[MAX_PROPOSALS]);

/* Turns a plan of one whole part into launches of about that shape. False, with the plan unchanged, for SHAPE_BY_RULE
 * or if nothing like the shape fits. With `is_passing`, it keeps to powers of two. */
bool group_shape_apply(group_shape wanted, const range_setting *setting, bool is_passing, range_plan *plan);
