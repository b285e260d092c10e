/* One call of the library's beside the driver's calls that do the same. */
#pragma once

#include "bench.h"

/* Each file that has pairs defines it, for what they work on. */
typedef struct workbench workbench;

typedef struct pair {
    const char *name;
    int (*ours)(workbench *w), (*bare)(workbench *w); /* 0 for success */

    /* Optional: an easier job in bare calls. */
    const char *scale_name;
    int (*for_scale)(workbench *w);
} pair;

/* Defines the pair NAME from two expressions of the workbench `w`. */
#define PAIR(name, ours, theirs)                                                                                       \
    static int name##_oclet(workbench *w) {                                                                            \
        return (void)w, (int)(ours);                                                                                   \
    }                                                                                                                  \
    static int name##_bare(workbench *w) {                                                                             \
        return (void)w, (int)(theirs);                                                                                 \
    }                                                                                                                  \
    static const pair name = {#name, name##_oclet, name##_bare};

/* Times `repeats` of each side, and then a wait for its queue, and reports the time of one. `detail` may be NULL. */
void pair_time(const pair *timed, workbench *w, size_t repeats, const char *detail);

/* Releases what a constructor returned. 0 unless that was NULL. */
int made_and_released(void *object);
