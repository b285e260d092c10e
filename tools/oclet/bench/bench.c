/* oclet bench */
#include "../number.h"
#include "../source.h"
#include "report.h"

#include <string.h>
#include <unistd.h>

static const char help[] =
    "Usage: oclet bench [transfer] [launch] [algorithm] [sweep] [OPTION...]\n\n"
    "Measures a device, in a few seconds, and checks each result. It runs the groups that are named, or the first "
    "three:\n"
    "  transfer            bandwidth each way for plain, pinned and mapped memory, and on the device\n"
    "  launch              what a small kernel costs, queued and awaited\n"
    "  algorithm           reduce, scan, select, evaluate, random and sort\n"
    "  sweep               bandwidth each way for plain and pinned memory, at sizes that double from 1 KiB\n\n"
    "Options:\n"
    "  --items N           the 32-bit items in a transfer or an algorithm; by default as suits the device\n"
    "  --milliseconds N    how long each measure is repeated for, but five times at least; 100 by default\n"
    "  --json              print JSON instead of a table\n"
    "  --html              print a web page instead, which draws the sweep's curves\n" DEVICE_HELP "\n"
    "Example:\n"
    "  oclet bench\n"
    "  oclet bench transfer --device gpu --items 1e6 --json\n"
    "  oclet bench sweep --html > sweep.html\n";

enum { OPTION_ITEMS = SOURCE_OPTIONS_END, OPTION_MILLISECONDS, OPTION_JSON, OPTION_HTML };
enum { PROGRESS_WIDTH = 48 };

typedef struct invocation {
    const char *selector;
    unsigned groups; // a bit for each, or none for the usual ones
    size_t items, milliseconds;
    bool json, html;

    oclet_queue *queue;
    json_t *results;
    size_t done, total, failed;
} invocation;

static oclet_status take_group(invocation *self, const char *name) {
    for (bench_group group = 0; group < GROUP_COUNT; group++) {
        if (strcmp(name, group_names[group]) == 0) {
            self->groups |= 1u << group;
            return OCLET_OK;
        }
    }
    return FAIL_USAGE("the groups are transfer, launch, algorithm and sweep, not %s", name);
}

static oclet_status take_word(void *data, int code, char *value) {
    invocation *self = data;
    switch (code) {
    case OPERAND:
        return take_group(self, value);
    case OPTION_ITEMS:
        if (!number_read_counts(value, &self->items, 1) || self->items == 0)
            return FAIL_USAGE("--items takes a count of 1 or more, not \"%s\"", value);
        return OCLET_OK;
    case OPTION_MILLISECONDS:
        if (!number_read_counts(value, &self->milliseconds, 1))
            return FAIL_USAGE("--milliseconds takes a whole number, not \"%s\"", value);
        return OCLET_OK;
    case OPTION_JSON:
    case OPTION_HTML:
        *(code == OPTION_JSON ? &self->json : &self->html) = true;
        return self->json && self->html ? FAIL_USAGE("give --json or --html, not both") : OCLET_OK;
    default:
        self->selector = value;
        return OCLET_OK;
    }
}

static bool is_chosen(const invocation *self, bench_group group) {
    return self->groups ? self->groups >> group & 1 : group != GROUP_SWEEP;
}

// On a terminal only. Each call writes over the last one's line, and NULL leaves it blank.
static void show_progress(const invocation *self, const char *doing) {
    if (!isatty(STDERR_FILENO))
        return;
    char line[PROGRESS_WIDTH + 1] = "";
    if (doing)
        snprintf(line, sizeof line, "[%zu/%zu] %s...", self->done + 1, self->total, doing);
    fflush(stdout);
    fprintf(stderr, "\r%-*s\r", PROGRESS_WIDTH, line);
}

static json_t *json_of_rate(double rate) {
    return rate > 0 ? json_real(rate) : NULL;
}

// A measure that fails gets no figure, and does not stop the others.
static json_t *take(invocation *self, const measure *taken, size_t items) {
    g_autofree char *doing = taken->group == GROUP_SWEEP
                                 ? g_strdup_printf("%s, %s", measure_title(taken), BYTES_TEXT(items * sizeof(cl_uint)))
                                 : g_strdup(measure_title(taken));
    show_progress(self, doing);
    figure got;
    oclet_status status = measure_take(taken, self->queue, items, (double)self->milliseconds * 1e-3, &got);
    show_progress(self, NULL);
    self->done++;
    json_t *result = json_pack("{ss ss}", "group", group_names[taken->group], "name", measure_title(taken));
    if (status == OCLET_OK || taken->group == GROUP_SWEEP)
        json_object_set_new(result, "items", json_of_count(got.items));
    if (status == OCLET_OK) {
        json_object_update_new(result, json_pack("{sf so* so*}", "seconds", got.seconds, "bytes_per_second",
                                                 json_of_rate(got.bytes_per_second), "items_per_second",
                                                 json_of_rate(got.items_per_second)));
    } else {
        json_object_set_new(result, "error", json_of_text(LAST_MESSAGE));
        g_autofree char *message = g_strdup_printf("%s: %s", doing, LAST_MESSAGE);
        print_message(message);
        self->failed++;
    }
    return result;
}

// The algorithms' default size takes timing, which waits for their turn; they have one size whatever it is.
static size_t count_measures(const invocation *self) {
    size_t items = self->items ? self->items : default_items(self->queue, GROUP_SWEEP), sizes[MAX_SIZES], count = 0;
    for (const measure *next = measures; next < measures + measure_count; next++)
        if (is_chosen(self, next->group))
            count += list_sizes(next->group, items, sizes);
    return count;
}

static void run_group(invocation *self, bench_group group) {
    show_progress(self, "choosing a size");
    size_t sizes[MAX_SIZES];
    size_t count = list_sizes(group, self->items ? self->items : default_items(self->queue, group), sizes);
    for (size_t i = 0; i < count; i++) {
        for (const measure *next = measures; next < measures + measure_count; next++)
            if (next->group == group) {
                json_array_append_new(self->results, take(self, next, sizes[i]));
                if (!self->json && !self->html)
                    report_print_latest(self->results);
            }
    }
}

static oclet_status run_invocation(invocation *self, oclet_context *context) {
    TRY(trial_made(self->queue = oclet_queue_create(context, NULL)));
    const oclet_device *device = oclet_queue_get_info(self->queue)->device;
    const oclet_device_info *info = oclet_device_get_info(device);
    if (self->items > most_items(info))
        return FAIL(OCLET_ERROR_OUT_OF_MEMORY, "--items is %zu, but the device has room for %zu", self->items,
                    most_items(info));
    self->total = count_measures(self);

    json_auto_t *document = json_pack("{ss so so}", "oclet", oclet_library_version(), "device", json_of_device(device),
                                      "results", self->results = json_array());
    g_autofree char *title = report_title(info);
    if (!self->json && !self->html)
        puts(title);
    for (bench_group group = 0; group < GROUP_COUNT; group++)
        if (is_chosen(self, group))
            run_group(self, group);
    if (self->json)
        json_print(document);
    else if (self->html)
        report_print_page(title, self->results);
    else
        report_print_sweep(self->results);
    return self->failed ? FAIL(OCLET_ERROR_DRIVER, "%zu of %zu measures failed", self->failed, self->total) : OCLET_OK;
}

static oclet_status bench(int argc, char **argv) {
    static const struct option names[] = {
        {"items", required_argument, NULL, OPTION_ITEMS},
        {"milliseconds", required_argument, NULL, OPTION_MILLISECONDS},
        {"json", no_argument, NULL, OPTION_JSON},
        {"html", no_argument, NULL, OPTION_HTML},
        DEVICE_NAME,
        COMMON_NAMES,
    };
    invocation self = {.milliseconds = 100};
    TRY(read_command_line(argc, argv, COMMON_LETTERS, names, take_word, &self));
    json_start();
    oclet_context *context = oclet_context_create(&(oclet_context_desc){.filter = {.selector = self.selector}});
    TRY(trial_made(context));
    oclet_status status = run_invocation(&self, context), closed = oclet_context_close(context);
    return status != OCLET_OK ? status : closed;
}

const subcommand bench_subcommand = {"bench", "measure transfers, launches and algorithms on a device", help, bench};
