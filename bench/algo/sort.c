/* oclet_sort beside Boost.Compute and CUB. Each run starts from the same unsorted data. */
#include "algo/peers.h"
#include "algo/sort_peers.h"

#include <oclet/sort.h>

#include <stdio.h>
#include <stdlib.h>

typedef enum pattern { RANDOM, SORTED, EQUAL, SMALL, SKEWED } pattern;

typedef struct task {
    const char *title;
    size_t count;
    oclet_type type; // OCLET_UINT by default
    bool pairs;
    pattern keys;
    size_t row_length;
    bool with_boost;
} task;

// The check needs no reference: keys in order with the same checksum, and values that lead back to their keys.
static const char source[] =
    "ulong mix(ulong x) {\n"
    "    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;\n"
    "    x = (x ^ x >> 27) * 0x94d049bb133111eb;\n"
    "    return x ^ x >> 31;\n"
    "}\n"
    "KEY key_at(ulong i, int pattern) {\n"
    "    long r = mix((i + 1) * 0x9e3779b97f4a7c15), skewed = r & mix(r) & mix(~r);\n"
    "    return pattern == 0 ? r : pattern == 1 ? i : pattern == 2 ? 7 : pattern == 3 ? r & 0xffff : skewed;\n"
    "}\n"
    "kernel void fill(global KEY *keys, global uint *values, int pattern) {\n"
    "    size_t i = get_global_id(0);\n"
    "    keys[i] = key_at(i, pattern);\n"
    "    if (values) values[i] = i;\n"
    "}\n"
    "kernel void check(global KEY *keys, global uint *values, int pattern, ulong row, ulong count, global uint *bad) "
    "{\n"
    "    uint sum = 0;\n"
    "    for (ulong i = get_global_id(0); i < count; i += get_global_size(0)) {\n"
    "        sum += mix((long)keys[i] + i / row) - mix((long)key_at(i, pattern) + i / row);\n"
    "        bool tie = i % row && keys[i - 1] == keys[i];\n"
    "        if ((i % row && keys[i - 1] > keys[i]) ||\n"
    "            (values && (keys[i] != key_at(values[i], pattern) || (tie && values[i - 1] >= values[i]))))\n"
    "            bad[0] = 1;\n"
    "    }\n"
    "    atomic_add(&bad[1], sum);\n"
    "}\n";

typedef struct contest {
    task asked;
    oclet_program *program;
    oclet_sort_desc desc;
    cuda_sorting cuda;
    void *cuda_unsorted[2];
} contest;

static oclet_arg values_of(const contest *self) {
    return self->desc.values ? OCLET_ARG(self->desc.values) : OCLET_NULL;
}

static void fill(void *data) {
    contest *self = data;
    MUST(oclet_run(bench_queue(), oclet_program_kernel(self->program, "fill"), OCLET_RANGE(self->asked.count),
                   self->desc.keys, values_of(self), (int)self->asked.keys));
    MUST(oclet_queue_finish(bench_queue()));
}

static oclet_buffer *new_buffer(oclet_type type, size_t count) {
    return oclet_buffer_create(bench_context(), &(oclet_buffer_desc){.type = type, .count = count});
}

static void check(contest *self, void (*run)(void *data)) {
    fill(self);
    run(self);
    size_t count = self->asked.count, row = self->asked.row_length ? self->asked.row_length : count;
    oclet_buffer *verdict = new_buffer(OCLET_UINT, 2);
    cl_uint bad[2];
    MUST(oclet_run(bench_queue(), oclet_program_kernel(self->program, "check"), OCLET_RANGE(count / 4096 * 256 + 256),
                   self->desc.keys, values_of(self), (int)self->asked.keys, row, count, verdict));
    MUST(oclet_read(bench_queue(), verdict, 0, 2, bad, NULL));
    REQUIRE(bad[0] == 0 && bad[1] == 0);
    oclet_release(verdict);
}

static void run_oclet(void *data) {
    MUST(oclet_sort(bench_queue(), &((contest *)data)->desc, NULL));
    MUST(oclet_queue_finish(bench_queue()));
}

static void run_boost(void *data) {
    const oclet_sort_desc *desc = &((contest *)data)->desc;
    boost_sort(bench_bare_queue(), oclet_buffer_handle(desc->keys),
               desc->values ? oclet_buffer_handle(desc->values) : NULL, ((contest *)data)->asked.count);
}

static void run_cub(void *data) {
    ((void (*)(const cuda_sorting *))bench_cuda_function("cub_sort"))(&((contest *)data)->cuda);
}

static size_t column_bytes(const contest *self, size_t column) {
    return self->asked.count * (column == 0 ? oclet_type_size(self->asked.type) : sizeof(cl_uint));
}

static void refill_cuda(void *data) {
    contest *self = data;
    for (size_t column = 0; column <= self->asked.pairs; column++)
        bench_cuda_copy(self->cuda.columns[column][0], self->cuda_unsorted[column], column_bytes(self, column));
}

static void set_up_cuda(contest *self) {
    static void *staging; // kept, as fresh pages would take longer than all the sorts
    static size_t capacity;
    if (capacity < self->asked.count * sizeof(cl_ulong))
        REQUIRE(staging = realloc(staging, capacity = self->asked.count * sizeof(cl_ulong)));

    self->cuda = (cuda_sorting){.type_name = oclet_type_name(self->asked.type),
                                .count = self->asked.count,
                                .row_length = self->asked.row_length};
    fill(self);
    for (size_t column = 0; column <= self->asked.pairs; column++) {
        size_t bytes = column_bytes(self, column);
        self->cuda.columns[column][0] = bench_cuda_allocate(bytes);
        self->cuda.columns[column][1] = bench_cuda_allocate(bytes);
        self->cuda_unsorted[column] = bench_cuda_allocate(bytes);
        MUST(oclet_read(bench_queue(), column ? self->desc.values : self->desc.keys, 0, self->asked.count, staging,
                        NULL));
        bench_cuda_copy(self->cuda_unsorted[column], staging, bytes);
    }
}

static void free_cuda(contest *self) {
    for (size_t column = 0; column <= self->asked.pairs; column++) {
        bench_cuda_free(self->cuda.columns[column][0]);
        bench_cuda_free(self->cuda.columns[column][1]);
        bench_cuda_free(self->cuda_unsorted[column]);
    }
}

static contest set_up(task asked) {
    asked.type = asked.type ? asked.type : OCLET_UINT;
    asked.count -= asked.row_length ? asked.count % asked.row_length : 0;
    char options[32];
    snprintf(options, sizeof options, "-D KEY=%s", oclet_type_name(asked.type));
    return (contest){
        .asked = asked,
        .program = oclet_program_build(bench_context(), &(oclet_program_desc){.source = source, .options = options}),
        .desc = {.keys = new_buffer(asked.type, asked.count),
                 .values = asked.pairs ? new_buffer(OCLET_UINT, asked.count) : NULL,
                 .row_length = asked.row_length}};
}

static void compete(task asked) {
    contest self = set_up(asked);
    check(&self, run_oclet);
    bench_contender contenders[3] = {{"oclet", run_oclet, fill, &self, 0}};
    size_t count = 1;
    if (bench_has_cuda()) {
        set_up_cuda(&self);
        contenders[count++] = (bench_contender){"CUB", run_cub, refill_cuda, &self, 0};
    }
    if (asked.with_boost)
        contenders[count++] = (bench_contender){"Boost", run_boost, fill, &self, 0};
    bench_time(contenders, count, 0.1);

    char title[64];
    snprintf(title, sizeof title, "%zu %s", self.asked.count, asked.title);
    bench_report(title, contenders, count, 1, 0);
    if (bench_has_cuda())
        free_cuda(&self);
    oclet_release(self.desc.keys);
    oclet_release(self.desc.values);
    oclet_release(self.program);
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
    static const size_t counts[] = {1000, 5003, 10007, 30011, 100003, 4000037, 16777213};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        COMPETE("keys", .count = counts[i]);
        COMPETE("pairs", .count = counts[i], .pairs = true);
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
    COMPETE("sorted", .count = count, .keys = SORTED);
    COMPETE("all equal", .count = count, .keys = EQUAL);
    COMPETE("below 65536", .count = count, .keys = SMALL);
    COMPETE("one bit in 8 set", .count = count, .keys = SKEWED);
}

BENCH(sort_rows) {
    static const size_t lengths[] = {4, 16, 32, 50, 100, 1000, 1500, 4096, 8192, 10000, 30000, 100000, 1000000};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        char title[32];
        snprintf(title, sizeof title, "pairs, rows of %zu", lengths[i]);
        COMPETE(title, .count = large_count() / 4, .pairs = true, .row_length = lengths[i]);
    }
}

BENCH_CHILD(sort_first_call) {
    contest self = set_up((task){.count = strtoul(argument, NULL, 10)});
    fill(&self);
    double start = bench_now();
    run_oclet(&self);
    printf("%g\n", bench_now() - start);
}

BENCH(sort_first_call) {
    for (int process = 1; process <= 2; process++) {
        bench_contender first = {.name = "oclet"};
        bench_run_child("sort_first_call", "1048576", &first.seconds, 1);
        bench_report(process == 1 ? "1048576 keys, in a new process" : "and in another", &first, 1, 1, 0);
    }
}
