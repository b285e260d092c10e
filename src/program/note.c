#include "program/note.h"

#include <stdio.h>
#include <stdlib.h>

static void print_counts(char *out, size_t room, const size_t counts[3], unsigned rank, const char *ending) {
    size_t length = 0;
    for (unsigned d = 0; d < rank; d++)
        length += (size_t)snprintf(out + length, room - length, "%s%zu", d > 0 ? " x " : "", counts[d]);
    snprintf(out + length, room - length, "%s", ending);
}

launch_note *note_of_plan(const range_plan *plan, oclet_group_grounds grounds) {
    launch_note *note = calloc(1, sizeof *note);
    if (!note)
        return NULL;
    const size_t *local = plan->parts[0].local;
    size_t global[3] = {0};
    for (const range_part *part = plan->parts; part < plan->parts + plan->part_count; part++)
        for (unsigned d = 0; d < 3; d++)
            global[d] = MAX(global[d], part->offset[d] + part->global[d] - plan->parts[0].offset[d]);
    char ending[32];
    snprintf(ending, sizeof ending, "%s%s",
             !local[0]              ? "left to the driver"
             : plan->part_count > 1 ? " and a tail"
                                    : "",
             grounds == OCLET_GROUP_ON_TRIAL ? ", on trial" : "");
    print_counts(note->range, sizeof note->range, global, plan->rank, "");
    print_counts(note->group, sizeof note->group, local, local[0] ? plan->rank : 0, ending);
    return note;
}
