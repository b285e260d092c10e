#include "queue/observer.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/trace.h"
#include "queue/queue.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ROWS = 512 }; // and then one more for each kind

typedef struct profile_row {
    oclet_command_kind kind;
    char *name;
    size_t count;
    int64_t total, longest;
    uint64_t bytes;
    launch_note latest;
    bool has_other_ranges;
} profile_row;

void observer_init(observer *self) {
    self->traces = trace_is_on();
    self->profiles = os_variable_is_on("OCLET_PROFILE");
    self->synchronous = os_variable_is_on("OCLET_SYNC");
    self->is_on = self->traces || self->profiles;
}

void observer_destroy(observer *self) {
    for (size_t i = 0; i < self->row_count; i++)
        free(self->rows[i].name);
    free(self->rows);
}

// The device's clock is tied to the host's at each command, as the two drift. An adopted queue may keep no times, and
// then all that is known is when the command was issued and when it was seen to end.
static void find_span(const command *issued, trace_slice *slice) {
    oclet_event_times times;
    slice->start = issued->timing.issued;
    slice->end = os_now();
    if ((!issued->queue->timed && !issued->progress.by_host) || issued->progress.status != CL_COMPLETE ||
        command_read_times(issued, &times) != CL_SUCCESS || times.ended < times.started)
        return;
    slice->start += times.started > times.queued ? (int64_t)(times.started - times.queued) : 0;
    slice->end = slice->start + (int64_t)(times.ended - times.started);
}

// Slices on one track must not overlap.
static void place_on_track(oclet_queue *queue, trace_slice *slice) {
    size_t lane = 0, last = queue->info.out_of_order ? COUNT_OF(queue->lanes.lanes) - 1 : 0;
    while (lane < last && queue->lanes.lanes[lane].busy_until > slice->start)
        lane++;
    __typeof__(queue->lanes.lanes[0]) *chosen = &queue->lanes.lanes[lane];
    if (!chosen->track) {
        text name = {0};
        text_print(&name, "%s on %s", *queue->base.label ? queue->base.label : "queue", queue->info.device->info.name);
        if (lane > 0)
            text_print(&name, " (%zu)", lane + 1);
        chosen->track = trace_add_track(text_string(&name));
        text_free(&name);
    }
    int64_t delay = MAX(chosen->busy_until - slice->start, 0);
    slice->track = chosen->track;
    slice->start += delay;
    slice->end = queue->timed ? slice->end + delay : MAX(slice->end, slice->start);
    chosen->busy_until = slice->end;
}

static profile_row *find_row(observer *self, oclet_command_kind kind, const char *name) {
    for (size_t i = 0; i < self->row_count; i++)
        if (self->rows[i].kind == kind && strcmp(self->rows[i].name, name) == 0)
            return &self->rows[i];
    return NULL;
}

static void add_to_profile(observer *self, oclet_command_kind kind, const char *name, const trace_slice *slice,
                           const launch_note *note) {
    profile_row *row = find_row(self, kind, name);
    if (!row && self->row_count >= MAX_ROWS)
        row = find_row(self, kind, name = "(others)");
    if (!row) {
        if (MEMORY_RESERVE(self->rows, self->row_capacity, self->row_count + 1) != OCLET_OK)
            return;
        row = &self->rows[self->row_count];
        *row = (profile_row){.kind = kind, .name = memory_duplicate_string(name)};
        if (!row->name)
            return;
        self->row_count++;
    }
    row->count++;
    row->total += slice->end - slice->start;
    row->longest = MAX(row->longest, slice->end - slice->start);
    row->bytes += slice->bytes;
    if (!note)
        return;
    row->has_other_ranges |= *row->latest.range && strcmp(row->latest.range, note->range) != 0;
    row->latest = *note;
}

void observer_add(observer *self, command *issued) {
    const char *kind = oclet_command_name(issued->kind);
    const char *label = *issued->base.label ? issued->base.label : issued->holds.items[0]->label;
    const failure *cause = command_failure(issued);
    trace_slice slice = {.category = kind, .bytes = issued->timing.bytes, .failure = cause ? cause->message : NULL};
    const launch_note *note = issued->kind == OCLET_COMMAND_LAUNCH ? issued->payload : NULL;
    slice.range = note ? note->range : NULL;
    slice.group = note ? note->group : NULL;
    find_span(issued, &slice);
    trace_lanes *lanes = &issued->queue->lanes;
    if (issued->timing.mark == OUTSIDE_BEGINS) {
        lanes->outside_began = slice.end;
        return;
    }
    if (issued->timing.mark == OUTSIDE_ENDS && lanes->outside_began) {
        slice.start = MIN(MAX(lanes->outside_began, lanes->lanes[0].busy_until), slice.start);
        lanes->outside_began = 0;
    }
    bool only_marks = issued->kind == OCLET_COMMAND_MARKER || issued->kind == OCLET_COMMAND_BARRIER;
    if (self->profiles && !only_marks)
        add_to_profile(self, issued->kind, label, &slice, note);
    if (!self->traces)
        return;
    text name = {0};
    bool label_says_all = issued->kind == OCLET_COMMAND_LAUNCH || *issued->base.label;
    text_print(&name, "%s%s%s", label_says_all ? "" : kind, label_says_all || !*label ? "" : " ", label);
    slice.name = text_string(&name);
    place_on_track(issued->queue, &slice);
    trace_add(&slice);
    text_free(&name);
}

static int compare_totals(const void *a, const void *b) {
    int64_t first = ((const profile_row *)a)->total, second = ((const profile_row *)b)->total;
    return (first < second) - (first > second);
}

static void print_row(profile_row *row, text *table) {
    for (char *letter = row->name; *letter; letter++) // a label must not steer the terminal
        if ((unsigned char)*letter < ' ' || *letter == 0x7f)
            *letter = '?';
    double total = (double)row->total;
    text_print(table, "%12.3f %9zu %12.1f %12.1f ", total / MILLISECOND, row->count,
               total / MICROSECOND / (double)row->count, (double)row->longest / MICROSECOND);
    if (row->bytes > 0 && row->total > 0)
        text_print(table, "%8.2f", (double)row->bytes / total);
    else
        text_print(table, "%8s", "");
    const char *kind = oclet_command_name(row->kind);
    text_print(table, "  %s %s", kind, strcmp(row->name, kind) == 0 ? "" : row->name);
    if (*row->latest.range)
        text_print(table, " (%srange %s, group %s)", row->has_other_ranges ? "last " : "", row->latest.range,
                   row->latest.group);
    text_print(table, "\n");
}

void observer_close(observer *self, const oclet_context *context) {
    trace_flush();
    if (self->row_count == 0)
        return;
    qsort(self->rows, self->row_count, sizeof *self->rows, compare_totals);
    text table = {0};
    text_print(&table, "oclet: profile of %s on %s\n%12s %9s %12s %12s %8s  command\n", NAME_OF(context),
               context->info.devices[0]->info.name, "total ms", "count", "mean us", "longest us", "GB/s");
    for (size_t i = 0; i < self->row_count; i++)
        print_row(&self->rows[i], &table);
    fputs(text_string(&table), stderr);
    text_free(&table);
}
