/* What checks cost: each kernel with them and without, and on a CPU beside Oclgrind, if that is installed. */
#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TILE = 16, CPU_SIDE = 1024, GPU_SIDE = 4096, INTERPRETED_SIDE = 128 };

typedef struct rig {
    oclet_context *context;
    oclet_queue *queue;
    oclet_program *program;
    oclet_kernel *kernel;
    oclet_buffer *out, *a, *b, *keys;
    size_t side;
} rig;

static rig open_rig(bool check, size_t side) {
    rig self = {oclet_context_create(&(oclet_context_desc){.check = check}), .side = side};
    size_t count = side * side;
    float *numbers = malloc(count * sizeof *numbers);
    int *keys = malloc(count * sizeof *keys);
    REQUIRE(numbers && keys);
    for (size_t i = 0; i < count; i++) {
        keys[i] = (int)((i * 2654435761U >> 7) % count);
        numbers[i] = (float)keys[i] / (float)count;
    }
    const oclet_buffer_desc floats = {.type = OCLET_FLOAT, .count = count, .data = numbers};
    REQUIRE(self.queue = oclet_queue_create(self.context, NULL));
    REQUIRE(self.program = oclet_program_build(self.context, &(oclet_program_desc){.path = CHECKED_KERNELS}));
    REQUIRE((self.out = oclet_buffer_create(self.context, &floats)) &&
            (self.a = oclet_buffer_create(self.context, &floats)) &&
            (self.b = oclet_buffer_create(self.context, &floats)));
    REQUIRE(self.keys = oclet_buffer_create(self.context,
                                            &(oclet_buffer_desc){.type = OCLET_INT, .count = count, .data = keys}));
    free(numbers);
    free(keys);
    return self;
}

static void launch(void *data) {
    const rig *self = data;
    MUST(oclet_run(self->queue, self->kernel, OCLET_LAUNCH(OCLET_GLOBAL(self->side, self->side), .local = {TILE, TILE}),
                   self->out, self->a, self->b, self->keys, self->side));
    MUST(oclet_queue_finish(self->queue));
}

static const char *choose_kernel(rig *self, size_t index) {
    REQUIRE(self->kernel = oclet_program_kernel_at(self->program, index));
    return oclet_kernel_signature(self->kernel)->name;
}

static void require_same_results(rig *first, rig *second) {
    size_t count = first->side * first->side;
    float *results = calloc(2 * count, sizeof *results);
    REQUIRE(results);
    for (size_t i = 0; i < 2; i++) {
        rig *each = i == 0 ? first : second;
        MUST(oclet_write(each->queue, each->out, 0, count, results + i * count, NULL));
        launch(each);
        MUST(oclet_read(each->queue, each->out, 0, count, results + i * count, NULL));
    }
    for (size_t i = 0; i < count; i++)
        REQUIRE(fabsf(results[i] - results[count + i]) <= 1e-5F * fabsf(results[i]));
    free(results);
}

static void compare_with_unchecked(rig *checked) {
    rig plain = open_rig(false, checked->side);
    size_t count = oclet_program_kernel_count(plain.program);
    double logarithms = 0;
    for (size_t i = 0; i < count; i++) {
        const char *name = choose_kernel(&plain, i);
        choose_kernel(checked, i);
        REQUIRE(!oclet_kernel_unchecked(checked->kernel));
        require_same_results(checked, &plain);
        // The launch beforehand has a GPU switch to that context.
        bench_contender all[] = {{"checked", launch, launch, checked},
                                 {"unchecked", launch, launch, &plain, .for_scale = true}};
        bench_time(all, COUNT_OF(all), 0.3);
        bench_report(bench_title("%s, %zu x %zu", name, plain.side, plain.side), all, COUNT_OF(all), 1, 0);
        logarithms += log(all[0].seconds / all[1].seconds);
    }
    printf("  checked kernels take %.2f times as long, as a geometric mean\n", exp(logarithms / (double)count));
    MUST(oclet_context_close(plain.context));
}

// The geometric mean of the kernels' times. An interpreter needs no warming up, and is too slow to repeat.
static double time_small_ranges(bool check) {
    rig self = open_rig(check, INTERPRETED_SIDE);
    size_t count = oclet_program_kernel_count(self.program);
    double logarithms = 0;
    for (size_t i = 0; i < count; i++) {
        choose_kernel(&self, i);
        bench_contender only = {"", launch, .data = &self};
        if (check)
            bench_time(&only, 1, 0.05);
        logarithms += log(check ? only.seconds : bench_time_once(&only));
    }
    MUST(oclet_context_close(self.context));
    return exp(logarithms / (double)count);
}

BENCH_CHILD(interpreted) {
    (void)argument;
    printf("%g\n", time_small_ranges(false));
}

static void compare_with_oclgrind(void) {
    char command[96], line[64] = "";
    snprintf(command, sizeof command, "OCLET_DEVICE= oclgrind /proc/%d/exe --child interpreted - 2>/dev/null",
             getpid());
    FILE *child = popen(command, "r"); // NOLINT(cert-env33-c): the command holds nothing of the user's
    REQUIRE(child);
    bool has_answer = fgets(line, sizeof line, child);
    if (pclose(child) != 0 || !has_answer) {
        puts("  skipped Oclgrind: it could not be run");
        return;
    }
    const bench_contender all[] = {{"checked", .seconds = time_small_ranges(true)},
                                   {"Oclgrind", .seconds = strtod(line, NULL)}};
    bench_report(bench_title("the mean of all, %d x %d", INTERPRETED_SIDE, INTERPRETED_SIDE), all, COUNT_OF(all), 1, 0);
    printf("  that is %.0f times as fast as Oclgrind\n", all[1].seconds / all[0].seconds);
}

BENCH(checks) {
    bool is_cpu = bench_device()->type == OCLET_DEVICE_CPU;
    rig checked = open_rig(true, is_cpu ? CPU_SIDE : GPU_SIDE);
    choose_kernel(&checked, 0);
    const char *obstacle = oclet_kernel_unchecked(checked.kernel);
    if (obstacle)
        printf("  skipped: %s\n", obstacle);
    else
        compare_with_unchecked(&checked);
    if (!obstacle && is_cpu)
        compare_with_oclgrind();
    MUST(oclet_context_close(checked.context));
}
