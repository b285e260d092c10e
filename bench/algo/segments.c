/* Reduce, scan and sort by segments of several mixes of lengths, beside CUB and Boost.Compute. */
#include "peers.h"
#include "segments_peers.h"

#include <stdlib.h>

enum { ITEMS, KEYS, STARTS, OUT, OUT_KEYS, ARRAYS };

typedef enum kind { BY_KEYS, SCAN, BY_STARTS, UNIQUE, SORT, KINDS } kind;

typedef struct trial {
    kind kind;
    size_t count, segments;
    uint32_t *host[ARRAYS];
    oclet_buffer *buffers[ARRAYS], *results, *runs;
} trial;

static oclet_status issue(const trial *self, oclet_queue *queue) {
    oclet_buffer *const *all = self->buffers;
    switch (self->kind) {
    case BY_KEYS:
        return oclet_reduce(queue,
                            &(oclet_reduce_desc){all[ITEMS], all[OUT], .keys = all[KEYS], .out_keys = all[OUT_KEYS],
                                                 .count = self->runs},
                            NULL);
    case SCAN:
        return oclet_scan(queue, &(oclet_scan_desc){all[ITEMS], all[OUT], .inclusive = true, .keys = all[KEYS]}, NULL);
    case BY_STARTS:
        return oclet_reduce(queue, &(oclet_reduce_desc){all[ITEMS], self->results, .starts = all[STARTS]}, NULL);
    case SORT:
        return oclet_sort(queue, &(oclet_sort_desc){all[OUT], .starts = all[STARTS]}, NULL);
    default:
        return oclet_reduce(
            queue, &(oclet_reduce_desc){.keys = all[KEYS], .out_keys = all[OUT_KEYS], .count = self->runs}, NULL);
    }
}

static void run(void *data) {
    MUST(issue(data, bench_queue()) || oclet_queue_finish(bench_queue()));
}

// The sort is in place, and CUB's is not.
static void unsort(void *data) {
    const trial *self = data;
    MUST(oclet_copy(bench_queue(), self->buffers[OUT], 0, self->buffers[ITEMS], 0, self->count, NULL) ||
         oclet_queue_finish(bench_queue()));
}

static void check_sort(trial *self) {
    const uint32_t *starts = self->host[STARTS];
    uint32_t *found = malloc(self->count * sizeof *found);
    REQUIRE(found);
    unsort(self);
    run(self);
    MUST(oclet_read(bench_queue(), self->buffers[OUT], 0, self->count, found, NULL));
    for (size_t segment = 0; segment < self->segments; segment++) {
        uint32_t difference = 0;
        for (size_t i = starts[segment]; i < starts[segment + 1]; i++) {
            REQUIRE(i == starts[segment] || found[i - 1] <= found[i]);
            difference += found[i] - self->host[ITEMS][i];
        }
        REQUIRE(difference == 0);
    }
    free(found);
}

// Each key is its segment's number.
static void check(trial *self) {
    const uint32_t *starts = self->host[STARTS];
    oclet_buffer *target = self->buffers[self->kind == UNIQUE ? OUT_KEYS : OUT];
    MUST(oclet_fill(bench_queue(), target, 0, self->count, &(uint32_t){UINT32_MAX}, 1, NULL));
    run(self);
    for (size_t part = 0; part <= 8; part++) {
        size_t segment = (self->segments - 1) * part / 8;
        uint32_t sum = 0, found;
        for (size_t i = starts[segment]; i < starts[segment + 1]; i++)
            sum += self->host[ITEMS][i];
        MUST(
            oclet_read(bench_queue(), target, self->kind == SCAN ? starts[segment + 1] - 1 : segment, 1, &found, NULL));
        REQUIRE(found == (self->kind == UNIQUE ? segment : sum));
    }
}

// Lengths are random, from 1 to `longest`.
static trial begin(size_t count, size_t longest) {
    trial self = {.count = count};
    for (size_t i = ITEMS; i <= STARTS; i++)
        REQUIRE(self.host[i] = calloc(count + 1, sizeof(uint32_t)));
    uint64_t state = 1;
    for (size_t i = 0, end = 0; i < count; i++) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        if (i == end) {
            end += longest >= count ? count : 1 + (state >> 33) % longest;
            self.host[STARTS][self.segments++] = (uint32_t)i;
        }
        self.host[ITEMS][i] = (uint32_t)(state >> 40);
        self.host[KEYS][i] = (uint32_t)self.segments - 1;
    }
    self.host[STARTS][self.segments] = (uint32_t)count;
    for (size_t i = 0; i < ARRAYS; i++)
        self.buffers[i] =
            oclet_buffer_create(bench_context(), &(oclet_buffer_desc){.type = OCLET_UINT,
                                                                      .count = i == STARTS ? self.segments + 1 : count,
                                                                      .data = self.host[i]});
    self.results = oclet_buffer_view(self.buffers[OUT], &(oclet_view_desc){.count = self.segments});
    self.runs = oclet_buffer_create(bench_context(), &(oclet_buffer_desc){.type = OCLET_UINT, .count = 1});
    return self;
}

static segment_data data_of(const trial *self, void *const *arrays) {
    return (segment_data){bench_bare_queue(), arrays[ITEMS],    arrays[KEYS], arrays[STARTS],
                          arrays[OUT],        arrays[OUT_KEYS], self->count,  self->segments};
}

static void time_mix(size_t count, size_t longest, bool with_boost) {
    static const char *const titles[] = {"reduce by keys", "scan by keys", "reduce by starts", "unique",
                                         "sort by starts"};
    static const char *const cuda_names[] = {"cuda_reduce_by_keys", "cuda_scan_by_keys", "cuda_reduce_by_starts",
                                             "cuda_unique", "cuda_sort_by_starts"};
    static void (*const boost_runs[KINDS])(void *data) = {[BY_KEYS] = boost_reduce_by_keys, [UNIQUE] = boost_unique};
    trial self = begin(count, longest);
    void *on_card[ARRAYS] = {0}, *handles[ARRAYS] = {0};
    oclet_buffer *copies[ARRAYS] = {0}; // a buffer whose handle is given out is no longer as fast
    for (size_t i = 0; i < ARRAYS; i++) {
        size_t bytes = (count + 1) * sizeof(uint32_t);
        on_card[i] = bench_has_cuda() ? bench_cuda_allocate(bytes) : NULL;
        if (on_card[i] && self.host[i])
            bench_cuda_copy(on_card[i], self.host[i], bytes);
        if (with_boost)
            handles[i] = oclet_buffer_handle(
                copies[i] = oclet_buffer_create(
                    bench_context(), &(oclet_buffer_desc){.type = OCLET_UINT, .count = count, .data = self.host[i]}));
    }
    segment_data cuda = data_of(&self, on_card), boost = data_of(&self, handles);
    for (self.kind = 0; self.kind < KINDS; self.kind++) {
        bench_contender contenders[3] = {{"oclet", run, self.kind == SORT ? unsort : NULL, &self}};
        size_t entrants = 1;
        if (with_boost && boost_runs[self.kind])
            contenders[entrants++] = (bench_contender){"Boost", boost_runs[self.kind], .data = &boost};
        if (bench_has_cuda() && (self.kind != SORT || longest < count)) // CUB would take a second over one segment
            contenders[entrants++] =
                (bench_contender){"CUB", (void (*)(void *))bench_cuda_function(cuda_names[self.kind]), .data = &cuda};
        (self.kind == SORT ? check_sort : check)(&self);
        for (size_t i = 0; i < entrants; i++) // in turns, each run would include a switch between two contexts
            bench_time(&contenders[i], 1, 0.01);
        bench_report(bench_title("%s, %zu/%zu", titles[self.kind], count, self.segments), contenders, entrants, 1, 0);
    }
    for (size_t i = 0; i < ARRAYS; i++) {
        if (on_card[i])
            bench_cuda_free(on_card[i]);
        oclet_release(copies[i]);
        oclet_release(self.buffers[i]);
        free(self.host[i]);
    }
    oclet_release(self.results);
    oclet_release(self.runs);
}

BENCH(segments_even) {
    time_mix(MIN(bench_large_count(), (size_t)1 << 26), 127, true);
    time_mix((size_t)1 << 20, 127, true);
    time_mix(1000, 127, true);
}

BENCH(segments_skewed) {
    size_t count = MIN(bench_large_count(), (size_t)1 << 26);
    time_mix(count, 1, false);
    time_mix(count, 9, false);
    time_mix(count, count, false);
}

typedef struct product {
    oclet_buffer *values, *columns, *starts, *x, *y;
} product;

static void multiply(void *data) {
    const product *self = data;
    const oclet_reduce_desc desc = {self->values, self->y, .starts = self->starts, .expression = "x * v(column)",
                                    OCLET_INPUTS(OCLET_INPUT("column", self->columns), OCLET_TABLE("v", self->x))};
    MUST(oclet_reduce(bench_queue(), &desc, NULL) || oclet_queue_finish(bench_queue()));
}

// The five-point Laplacian of a square grid, times ones.
BENCH(segments_sparse) {
    enum { SIDE = 2048, ROWS = SIDE * SIDE };
    int *starts = calloc(ROWS + 1, sizeof *starts), *columns = calloc((size_t)5 * ROWS, sizeof *columns), count = 0;
    float *values = calloc((size_t)5 * ROWS, sizeof *values), edge, middle;
    REQUIRE(starts && columns && values);
    for (int row = 0; row < ROWS; starts[++row] = count) {
        const int steps[] = {-SIDE, -1, 0, 1, SIDE};
        const bool exists[] = {row >= SIDE, row % SIDE > 0, true, row % SIDE < SIDE - 1, row < ROWS - SIDE};
        for (size_t k = 0; k < COUNT_OF(steps); count += exists[k++])
            columns[count] = row + steps[k], values[count] = steps[k] ? -1 : 4;
    }
#define NEW(...) oclet_buffer_create(bench_context(), &(oclet_buffer_desc){__VA_ARGS__})
    product self = {NEW(.count = (size_t)count, OCLET_DATA(values)), NEW(.count = (size_t)count, OCLET_DATA(columns)),
                    NEW(.count = ROWS + 1, OCLET_DATA(starts)), NEW(.type = OCLET_FLOAT, .count = ROWS),
                    NEW(.type = OCLET_FLOAT, .count = ROWS)};
    MUST(oclet_fill(bench_queue(), self.x, 0, ROWS, &(float){1}, 1, NULL));
    bench_contender contenders[2] = {{"oclet", multiply, .data = &self}};
    bench_time(contenders, 1, 0.02);
    if (bench_has_cuda()) {
        const sparse_data matrix = {values, columns, starts, ROWS};
        void *ready = ((void *(*)(const sparse_data *))bench_cuda_function("cuda_sparse_begin"))(&matrix);
        contenders[1] =
            (bench_contender){"cuSPARSE", (void (*)(void *))bench_cuda_function("cuda_sparse_multiply"), .data = ready};
        bench_time(&contenders[1], 1, 0.02);
        ((void (*)(void *))bench_cuda_function("cuda_sparse_end"))(ready);
    }
    MUST(oclet_read(bench_queue(), self.y, ROWS - 2, 1, &edge, NULL) ||
         oclet_read(bench_queue(), self.y, ROWS / 2 + 5, 1, &middle, NULL));
    REQUIRE(edge == 1 && middle == 0);
    bench_report("Laplacian of 2048 x 2048 in CSR", contenders, 1 + bench_has_cuda(), 1, 0);
    free(starts);
    free(columns);
    free(values);
}
