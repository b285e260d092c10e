/* oclet_sort beside Boost.Compute and CUB. Each run starts from the same unsorted data. */
#include "algo/peers.h"
#include "algo/sort_peers.h"
#include "contest.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct task {
    const char *title;
    size_t count;
    oclet_type type; // OCLET_UINT by default
    bool pairs;
    key_pattern keys;
    size_t row_length;
    bool with_boost;
} task;

typedef struct cub_problem {
    cuda_sorting sorting;
    void *unsorted[2];
    size_t bytes[2]; // of the keys and of the values
} cub_problem;

static oclet_status run_boost(trial *self) {
    const raw_objects *raw = self->user;
    boost_sort(raw->queue, raw->in, raw->out, self->count);
    return OCLET_OK;
}

static void run_cub(void *data) {
    ((void (*)(const cuda_sorting *))bench_cuda_function("cub_sort"))(&((cub_problem *)data)->sorting);
}

static void refill_cub(void *data) {
    cub_problem *self = data;
    for (size_t column = 0; column < 2 && self->bytes[column]; column++)
        bench_cuda_copy(self->sorting.columns[column][0], self->unsorted[column], self->bytes[column]);
}

static cub_problem set_up_cub(trial *ours) {
    static void *staging; // kept, as fresh pages would take longer than all the sorts
    static size_t capacity;
    if (capacity < ours->count * sizeof(cl_ulong))
        REQUIRE(staging = realloc(staging, capacity = ours->count * sizeof(cl_ulong)));

    cub_problem self = {{oclet_type_name(ours->key_type), ours->count, ours->row_length}};
    oclet_buffer *columns[] = {ours->in, ours->out};
    MUST(ours->status || ours->work.prepare(ours));
    for (size_t column = 0; column < 2 && columns[column]; column++) {
        size_t bytes = self.bytes[column] = ours->count * oclet_buffer_get_info(columns[column])->layout.element_bytes;
        self.sorting.columns[column][0] = bench_cuda_allocate(bytes);
        self.sorting.columns[column][1] = bench_cuda_allocate(bytes);
        self.unsorted[column] = bench_cuda_allocate(bytes);
        MUST(oclet_read(ours->queue, columns[column], 0, ours->count, staging, NULL));
        bench_cuda_copy(self.unsorted[column], staging, bytes);
    }
    return self;
}

static void free_cub(cub_problem *self) {
    for (size_t column = 0; column < 2 && self->bytes[column]; column++) {
        bench_cuda_free(self->sorting.columns[column][0]);
        bench_cuda_free(self->sorting.columns[column][1]);
        bench_cuda_free(self->unsorted[column]);
    }
}

static void compete(task asked) {
    const trial sorting = {asked.pairs ? sort_pairs : sort_keys,
                           .count = asked.count - (asked.row_length ? asked.count % asked.row_length : 0),
                           .key_type = asked.type, .keys = asked.keys, .row_length = asked.row_length};
    entrant ours = {"oclet", sorting}, boost = {"Boost", sorting, run_boost};
    bench_contender contenders[3] = {entrant_begin(&ours)};
    size_t count = 1;
    cub_problem cub = {0};
    if (bench_has_cuda()) {
        cub = set_up_cub(&ours.trial);
        contenders[count++] = (bench_contender){"CUB", run_cub, refill_cub, &cub};
    }
    if (asked.with_boost)
        contenders[count++] = entrant_begin(&boost);
    bench_time(contenders, count, 0.1);
    MUST(trial_end(&ours.trial) || (asked.with_boost && trial_end(&boost.trial)));
    bench_report(bench_title("%zu %s", sorting.count, asked.title), contenders, count, 1, 0);
    free_cub(&cub);
}

#define COMPETE(...) compete((task){.title = __VA_ARGS__})

static size_t large_count(void) {
    return (size_t)1 << (bench_device()->type == OCLET_DEVICE_CPU ? 24 : 28);
}

BENCH(sort_uint) {
    size_t counts[] = {1 << 20, large_count()};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        COMPETE("keys", .count = counts[i], .with_boost = true);
        COMPETE("pairs", .count = counts[i], .pairs = true, .with_boost = true);
    }
}

BENCH(sort_sizes) {
    static const size_t counts[] = {7, 1000, 5003, 10007, 30011, 100003, 4000037, 16777213};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        bool with_boost = !bench_has_cuda() && counts[i] < 1 << 20;
        COMPETE("keys", .count = counts[i], .with_boost = with_boost);
        COMPETE("pairs", .count = counts[i], .pairs = true, .with_boost = with_boost);
    }
}

BENCH(sort_types) {
    static const oclet_type types[] = {OCLET_UCHAR, OCLET_USHORT, OCLET_FLOAT, OCLET_ULONG, OCLET_DOUBLE};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i] != OCLET_DOUBLE || bench_device()->doubles)
            COMPETE(oclet_type_name(types[i]), .count = large_count() / 4, .type = types[i]);
    COMPETE("ulong pairs", .count = large_count() / 4, .type = OCLET_ULONG, .pairs = true);
}

BENCH(sort_patterns) {
    size_t count = large_count() / 4;
    COMPETE("random", .count = count);
    COMPETE("sorted", .count = count, .keys = KEYS_SORTED);
    COMPETE("all equal", .count = count, .keys = KEYS_EQUAL);
    COMPETE("below 65536", .count = count, .keys = KEYS_SMALL);
    COMPETE("one bit in 8 set", .count = count, .keys = KEYS_SKEWED);
}

BENCH(sort_rows) {
    static const size_t lengths[] = {4, 16, 32, 50, 100, 1000, 1500, 4096, 8192, 10000, 30000, 100000, 1000000};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        char title[32];
        snprintf(title, sizeof title, "pairs, rows of %zu", lengths[i]);
        COMPETE(title, .count = large_count() / 4, .pairs = true, .row_length = lengths[i]);
    }
}

static oclet_status run_on_columns(trial *self) {
    const oclet_shape matrix = {OCLET_SHAPE(self->row_length, self->count / self->row_length)};
    oclet_buffer *keys = oclet_buffer_reshape(self->in, &matrix);
    oclet_status status =
        oclet_sort(self->queue, &(oclet_sort_desc){.keys = keys, .values = self->out, .axes = OCLET_AXIS(0)}, NULL);
    oclet_release(keys);
    return trial_finish(self, status);
}

// A value is the place that its key came from.
static oclet_status check_columns(trial *self) {
    size_t count = self->count, width = count / self->row_length, at = 0;
    cl_uint *keys = malloc(3 * count * sizeof *keys);
    REQUIRE(keys);
    cl_uint *origins = keys + count, *unsorted = origins + count;
    MUST(oclet_read(self->queue, self->in, 0, count, keys, NULL));
    MUST(oclet_read(self->queue, self->out, 0, count, origins, NULL));
    MUST(self->work.prepare(self) || oclet_read(self->queue, self->in, 0, count, unsorted, NULL));
    while (at < count && origins[at] < count && origins[at] % width == at % width &&
           keys[at] == unsorted[origins[at]] &&
           (at < width || keys[at - width] < keys[at] ||
            (keys[at - width] == keys[at] && origins[at - width] < origins[at])))
        at++;
    free(keys);
    return trial_verdict(at == count);
}

BENCH(sort_columns) {
    static const size_t lengths[] = {16, 50, 1000, 4096, 10000, 100000, 1000000};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        const trial rows = {sort_pairs, .count = large_count() / 4 / lengths[i] * lengths[i], .row_length = lengths[i]};
        entrant entrants[] = {{"oclet", rows}, {"as rows", rows, .for_scale = true}};
        entrants[0].trial.work.run = run_on_columns;
        entrants[0].trial.work.check = check_columns;
        contest(bench_title("%zu pairs, columns of %zu", rows.count, lengths[i]), entrants, COUNT_OF(entrants), 0.1);
    }
}

BENCH_CHILD(sort_first_call) {
    contest_print_first_run((trial){sort_keys, .count = strtoul(argument, NULL, 10)});
}

BENCH(sort_first_call) {
    for (int process = 1; process <= 2; process++) {
        bench_contender first = {.name = "oclet"};
        bench_run_child("sort_first_call", "1048576", &first.seconds, 1);
        bench_report(process == 1 ? "1048576 keys, in a new process" : "and in another", &first, 1, 1, 0);
    }
}
