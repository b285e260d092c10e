/* The choice of groups by measuring. The fake's clock runs on a model of each kernel, so no test depends on real time.
 */
#include "fake/fake.h"
#include "support/programs.h"

#include <math.h>

enum { MICROSECOND = 1000, MILLISECOND = 1000 * MICROSECOND, MOST_VARIANTS = 256 };

static struct {
    double (*slowness)(const size_t local[3]); // 1 for the driver's choice
    double (*work)(size_t launch);             // optional: 1 on average
    double nanoseconds;                        // that the driver's choice takes for the whole range
    double compiling;                          // of each new group size
} model;

static struct {
    size_t launch, range_items;
    size_t items, parts;  // of the current launch
    double ours, drivers; // nanoseconds so far
    size_t variants[MOST_VARIANTS][4], variant_count;
} ran;

// PoCL compiles for each group size, with an offset and without; here its own choice is new for each range.
static bool is_new_variant(const fake_launch *launch) {
    const size_t *size = launch->local[0] ? launch->local : launch->global;
    const size_t variant[] = {size[0], size[1], size[2], launch->offset[0] || launch->offset[1] || launch->offset[2]};
    for (size_t i = 0; i < ran.variant_count; i++)
        if (memcmp(ran.variants[i], variant, sizeof variant) == 0)
            return false;
    memcpy(ran.variants[ran.variant_count++ % MOST_VARIANTS], variant, sizeof variant);
    return true;
}

static void run_model(const fake_launch *launch) {
    size_t items = launch->global[0] * launch->global[1] * launch->global[2];
    size_t index = (size_t) * (const int *)launch->arguments[0];
    double plain = model.nanoseconds * (model.work ? model.work(index) : 1) * (double)items / (double)ran.range_items;
    const size_t local[] = {launch->local[0], launch->rank > 1 ? launch->local[1] : 1,
                            launch->rank > 2 ? launch->local[2] : 1};
    double running = plain * (local[0] ? model.slowness(local) : 1);
    double compiling = is_new_variant(launch) ? model.compiling : 0;
    fake_take_time(compiling, running);
    ran.drivers += plain + (ran.ours == 0 ? compiling : 0);
    ran.ours += running + compiling;
    ran.items += items;
    ran.parts++;
}

static double small_group_cost(const size_t local[3]) {
    return fmax(128.0 / (double)(local[0] * local[1] * local[2]), 1);
}

// The driver takes rows of 256. For this kernel nothing is gained down to 32 across, and 4 across is 8 times as fast.
static double walks_columns(const size_t local[3]) {
    return fmin(fmax((double)local[0], 4), 32) / 32 * small_group_cost(local);
}

static double walks_rows(const size_t local[3]) {
    return fmax(16 / (double)local[0], 1) * small_group_cost(local);
}

static double always_slower(const size_t local[3]) {
    (void)local;
    return 1.25;
}

#define FREE_KERNEL "kernel void model(int launch) { get_global_id(0); }"

static oclet_kernel *start_on(oclet_context *context, const char *source, bool is_cached) {
    memset(&ran, 0, sizeof ran);
    const oclet_program_desc desc = {.source = source, .cache = {.off = !is_cached, .folder = test_path("cache")}};
    return MADE(oclet_program_kernel(oclet_program_build(context, &desc), "model"));
}

static oclet_kernel *start(void) {
    return start_on(test_context(), FREE_KERNEL, false);
}

static void set_up(double (*slowness)(const size_t local[3]), double nanoseconds) {
    unsetenv("OCLET_CACHE");
    fake_add_kernel("model", "int launch", run_model);
    model.slowness = slowness;
    model.nanoseconds = nanoseconds;
}

static oclet_group_choice issue(oclet_queue *queue, oclet_kernel *kernel, oclet_launch_desc range) {
    oclet_group_choice choice;
    range.choice = &choice;
    ran.range_items = range.global[0] * (range.rank > 1 ? range.global[1] : 1) * (range.rank > 2 ? range.global[2] : 1);
    assert_ok(oclet_run(queue, kernel, &range, ran.launch++));
    return choice;
}

// Every launch runs its items once. Returns the last one's groups.
static oclet_group_choice run_on(oclet_queue *queue, oclet_kernel *kernel, const oclet_launch_desc *range,
                                 size_t count) {
    oclet_group_choice choice = {0};
    for (size_t i = 0; i < count; i++) {
        ran.items = ran.parts = 0;
        choice = issue(queue, kernel, *range);
        assert_ok(oclet_queue_finish(queue));
        assert_int_equal(ran.items, ran.range_items);
        assert_int_equal(ran.parts, 1 + choice.tail_count);
    }
    return choice;
}

#define SQUARE OCLET_RANGE(4096, 4096)
#define run(...) run_on(test_queue(), __VA_ARGS__)

static void assert_near_best(oclet_group_choice choice) {
    assert_true(choice.local[0] > 0 && model.slowness(choice.local) <= 1.1 / 8);
}

static void assert_loses_little(void) {
    if (ran.ours - ran.drivers > fmax(0.1 * ran.drivers, 2 * MILLISECOND))
        fail_msg("%zu launches of %g ns took %g, and %g with the driver's choice", ran.launch, model.nanoseconds,
                 ran.ours, ran.drivers);
}

TEST(the_best_shape_is_found_within_200_launches_whatever_they_take) {
    set_up(walks_columns, 0);
    for (int power = 0; power < 5; power++) {
        model.nanoseconds = 200 * MICROSECOND * pow(10, power);
        oclet_group_choice choice = run(start(), SQUARE, 200);
        assert_near_best(choice);
        assert_int_equal(choice.grounds, OCLET_GROUP_SETTLED);
    }
}

TEST(launches_that_are_all_queued_at_once_find_it_too) {
    set_up(walks_columns, MILLISECOND);
    oclet_kernel *kernel = start();
    for (int i = 0; i < 200; i++)
        issue(test_queue(), kernel, *SQUARE);
    assert_ok(oclet_queue_finish(test_queue()));
    assert_loses_little();
    oclet_group_choice choice;
    while ((choice = run(kernel, SQUARE, 1)).grounds == OCLET_GROUP_ON_TRIAL) {
    }
    assert_near_best(choice);
}

static void check_every_length_of_run(void) {
    double (*const kinds[])(const size_t local[3]) = {walks_rows, walks_columns, always_slower};
    for (size_t i = 0; i < 6 * COUNT_OF(kinds); i++) {
        size_t power = i / COUNT_OF(kinds);
        model.slowness = kinds[i % COUNT_OF(kinds)];
        model.nanoseconds = 5 * MICROSECOND * pow(8, (double)power);
        oclet_kernel *kernel = start();
        for (int launch = 0; launch < 2000; launch++) {
            run(kernel, SQUARE, 1);
            assert_loses_little();
        }
    }
}

TEST(however_soon_a_run_ends_it_has_lost_at_most_a_tenth_or_2_ms) {
    set_up(NULL, 0);
    check_every_length_of_run();
}

TEST(that_holds_with_the_compiling_of_each_shape_on_a_cpu) {
    fake_add_device((fake_device){.type = CL_DEVICE_TYPE_CPU, .max_group_size = 4096});
    set_up(NULL, 0);
    model.compiling = 150 * MILLISECOND;
    check_every_length_of_run();
    model.slowness = walks_columns;
    model.nanoseconds = 20 * MILLISECOND;
    assert_near_best(run(start(), SQUARE, 500));
}

static size_t period;

static double is_heavy_in_turn(size_t launch) {
    return launch % period == 0 ? 5 : 0.5;
}

static double is_light_in_turn(size_t launch) {
    return launch % period == 0 ? 0.1 : 1;
}

static double dwindles(size_t launch) {
    return 1 / (1 + (double)launch / (double)period);
}

static double is_random(size_t launch) {
    (void)launch;
    return exp((double)test_random_below(1000) / 500 - 1);
}

TEST(work_that_varies_does_not_make_a_slower_shape_win) {
    double (*const patterns[])(size_t launch) = {is_heavy_in_turn, is_light_in_turn, dwindles, is_random};
    set_up(always_slower, MILLISECOND);
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        model.work = patterns[i];
        for (period = 2; period <= 16; period++) {
            oclet_group_choice choice = run(start(), SQUARE, 1500);
            if (choice.local[0] > 0 && choice.grounds != OCLET_GROUP_ON_TRIAL)
                fail_msg("fooled by pattern %zu, with a period of %zu", i, period);
        }
    }
}

TEST(nor_does_it_hide_a_faster_one) {
    double (*const patterns[])(size_t launch) = {is_heavy_in_turn, dwindles, is_random};
    set_up(walks_columns, MILLISECOND);
    for (size_t i = 0; i < 3 * COUNT_OF(patterns); i++) {
        model.work = patterns[i % COUNT_OF(patterns)];
        period = 2 + 3 * (i / COUNT_OF(patterns));
        oclet_kernel *kernel = start();
        oclet_group_choice choice = run(kernel, SQUARE, 3000);
        while (choice.grounds == OCLET_GROUP_ON_TRIAL)
            choice = run(kernel, SQUARE, 1);
        assert_near_best(choice);
    }
}

TEST(the_next_context_starts_tuned_for_that_kind_of_range_only) {
    set_up(walks_columns, MILLISECOND);
    oclet_group_choice found = run(start_on(test_context(), FREE_KERNEL, true), SQUARE, 200);
    oclet_context *next = MADE(oclet_context_create(NULL));
    oclet_queue *queue = oclet_queue_create(next, NULL);
    oclet_kernel *kernel = start_on(next, FREE_KERNEL, true);
    size_t timed = fake_call_count("clGetEventProfilingInfo");
    oclet_group_choice first = run_on(queue, kernel, OCLET_RANGE(4160, 5120), 1);
    assert_memory_equal(first.local, found.local, sizeof found.local);
    assert_int_equal(first.grounds, OCLET_GROUP_SETTLED);
    assert_int_equal(fake_call_count("clGetEventProfilingInfo"), timed);
    assert_int_equal(run_on(queue, kernel, OCLET_RANGE(512, 512), 1).local[0], 0);
    assert_int_equal(run_on(queue, start_on(next, FREE_KERNEL " // edited", true), SQUARE, 1).local[0], 0);
    assert_ok(oclet_context_close(next));
}

TEST(damaged_findings_are_passed_over) {
    set_up(walks_columns, MILLISECOND);
    run(start_on(test_context(), FREE_KERNEL, true), SQUARE, 200);
    assert_ok(test_close_context());
    const char *paths[2];
    assert_int_equal(test_list_folder(test_path("cache"), paths, 2), 2);
    for (size_t i = 0; i < 2; i++) {
        FILE *file = MADE(system_open(paths[i], "r+b"));
        assert_true(fseek(file, 24, SEEK_SET) == 0 && fputc(0x55, file) != EOF && fclose(file) == 0);
    }
    oclet_kernel *kernel = start_on(test_context(), FREE_KERNEL, true);
    assert_int_equal(run(kernel, SQUARE, 1).local[0], 0);
    assert_near_best(run(kernel, SQUARE, 200));
}

static void assert_never_tuned(oclet_queue *queue, oclet_kernel *kernel, const oclet_launch_desc *range,
                               oclet_group_grounds grounds) {
    size_t timed = fake_call_count("clGetEventProfilingInfo");
    oclet_group_choice choice = run_on(queue, kernel, range, 100);
    assert_int_equal(choice.grounds, grounds);
    assert_memory_equal(choice.local, range->local, 2 * sizeof(size_t));
    assert_int_equal(ran.variant_count, 1);
    assert_int_equal(fake_call_count("clGetEventProfilingInfo"), timed);
}

TEST(a_given_group_and_a_kernel_that_could_tell_are_left_alone) {
    set_up(walks_columns, MILLISECOND);
    assert_never_tuned(test_queue(), start(), OCLET_LAUNCH(OCLET_GLOBAL(4096, 4096), .local = {256, 1}),
                       OCLET_GROUP_GIVEN);
    assert_never_tuned(test_queue(), start_on(test_context(), "kernel void model(int n) { get_local_id(0); }", false),
                       SQUARE, OCLET_GROUP_BY_RULE);
}

TEST(on_a_cpu_a_kernel_whose_rounding_could_follow_its_groups_is_left_alone) {
    fake_add_device((fake_device){.type = CL_DEVICE_TYPE_CPU});
    set_up(walks_columns, 500 * MILLISECOND);
    const char *source = "float wave(float x) { return sin(x); }\nkernel void model(int n) { WHAT(n); }";
    const char *const options[] = {"-DWHAT=wave", "-DWHAT=sqrt -cl-fast-relaxed-math", "-DWHAT=sqrt"};
    for (size_t i = 0; i < 2 * COUNT_OF(options); i++) { // the second round is from the cache
        oclet_program *program = BUILD(.source = source, .options = options[i % 3], .cache.folder = test_path("cache"));
        oclet_group_choice choice = run(oclet_program_kernel(program, "model"), SQUARE, 100);
        assert_int_equal(choice.grounds == OCLET_GROUP_BY_RULE, i % 3 < 2);
    }
}

TEST(a_context_or_a_variable_switches_it_off_and_the_cache_is_then_ignored) {
    set_up(walks_columns, MILLISECOND);
    run(start_on(test_context(), FREE_KERNEL, true), SQUARE, 200);
    for (int by_variable = 0; by_variable < 2; by_variable++) {
        setenv("OCLET_TUNE", by_variable ? "0" : "1", 1);
        oclet_context *context = MADE(oclet_context_create(&(oclet_context_desc){.no_tuning = !by_variable}));
        assert_never_tuned(oclet_queue_create(context, NULL), start_on(context, FREE_KERNEL, true), SQUARE,
                           OCLET_GROUP_BY_RULE);
        assert_ok(oclet_context_close(context));
    }
}

TEST(a_kernel_that_asks_for_the_global_size_is_regrouped_but_never_split) {
    set_up(walks_columns, MILLISECOND);
    oclet_kernel *kernel = start_on(test_context(), "kernel void model(int n) { get_global_size(0); }", false);
    for (int i = 0; i < 200; i++)
        assert_int_equal(run(kernel, OCLET_RANGE(1000, 3003), 1).tail_count, 0);
    assert_true(walks_columns(run(kernel, OCLET_RANGE(1000, 3003), 1).local) < 0.2);
}

// The fake aborts on a group that is too large or that does not divide its range.
TEST(every_trial_covers_a_random_range_exactly) {
    static const size_t limits[] = {1, 12, 256, 4096};
    for (size_t i = 0; i < 2 * COUNT_OF(limits); i++)
        fake_add_device((fake_device){.max_group_size = limits[i / 2], .type = i % 2 ? CL_DEVICE_TYPE_CPU : 0});
    set_up(walks_columns, 500 * MILLISECOND);
    oclet_context *context = oclet_context_create(&(oclet_context_desc){.every_match = true});
    for (size_t i = 0; i < 160; i++) {
        oclet_queue *queue =
            oclet_queue_create(context, &(oclet_queue_desc){.device_index = i % 8, .out_of_order = i % 3 == 0});
        oclet_kernel *kernel = start_on(context, FREE_KERNEL, false);
        oclet_launch_desc range = {1 + (unsigned)test_random_below(3)};
        for (unsigned d = 0; d < range.rank; d++) {
            range.global[d] = 1 + test_random_below((size_t)2 << test_random_below(11));
            range.offset[d] = test_random_below(2) * 7;
        }
        for (int step = 0; step < 30; step++, range.global[0] += i % 5 == 0)
            run_on(queue, kernel, &range, 5);
    }
    assert_ok(oclet_context_close(context));
}

TEST(a_range_that_keeps_changing_uses_few_group_sizes_on_a_cpu) {
    fake_add_device((fake_device){.type = CL_DEVICE_TYPE_CPU, .max_group_size = 4096});
    set_up(walks_rows, 20 * MICROSECOND);
    const char *const sources[] = {FREE_KERNEL, "kernel void model(int n) { get_global_size(0); }"};
    for (size_t i = 0; i < 3 * COUNT_OF(sources); i++) {
        oclet_kernel *kernel = start_on(test_context(), sources[i % 2], false);
        for (size_t n = 200; n > 0; n--)
            run(kernel, i < 2 ? OCLET_RANGE(n, n) : i < 4 ? OCLET_RANGE(n * 1021) : OCLET_RANGE(3, n * 512 + 1), 1);
        assert_in_range(ran.variant_count, 1, 9);
    }
}

TEST(a_range_that_stays_gets_groups_of_its_own_however_late_it_comes) {
    fake_add_device((fake_device){.type = CL_DEVICE_TYPE_CPU, .max_group_size = 4096});
    set_up(walks_rows, 20 * MICROSECOND);
    oclet_kernel *kernel = start_on(test_context(), "kernel void model(int n) { get_global_size(0); }", false);
    for (size_t count = 1000100; count < 1010000; count += 200)
        assert_int_equal(run(kernel, OCLET_RANGE(count), 2).local[0], 0);
    assert_int_equal(run(kernel, OCLET_RANGE(20000100), 1).local[0], 0);
    assert_int_equal(run(kernel, OCLET_RANGE(4, 4, 64 * 1001), 1).local[2], 64);
}

static double grows_late(size_t launch) {
    return launch < 1015 ? 0.001 : 1;
}

TEST(neither_work_that_grows_nor_many_kinds_of_range_stretch_the_budget) {
    fake_add_device((fake_device){.type = CL_DEVICE_TYPE_CPU, .max_group_size = 4096});
    fake_add_device((fake_device){0});
    set_up(always_slower, 100 * MICROSECOND);
    oclet_kernel *kernel = start();
    for (size_t i = 0; i < 64; i++) {
        run(kernel, OCLET_RANGE((size_t)64 << i % 8, (size_t)64 << i / 8), 20);
        assert_loses_little();
    }
    oclet_context *cpu = MADE(oclet_context_create(&(oclet_context_desc){.filter.selector = "cpu"}));
    oclet_queue *queue = oclet_queue_create(cpu, NULL);
    model.nanoseconds = 10 * MILLISECOND;
    model.compiling = 60 * MILLISECOND;
    model.work = grows_late;
    kernel = start_on(cpu, FREE_KERNEL, false);
    for (int i = 0; i < 1500; i++) {
        run_on(queue, kernel, SQUARE, 1);
        assert_loses_little();
    }
    assert_ok(oclet_context_close(cpu));
}

static bool is_profiled(oclet_queue *queue) {
    cl_command_queue_properties mode;
    clGetCommandQueueInfo(oclet_queue_handle(queue), CL_QUEUE_PROPERTIES, sizeof mode, &mode, NULL);
    return mode & CL_QUEUE_PROFILING_ENABLE;
}

TEST(where_profiling_is_dear_it_is_on_only_for_the_timed_launches) {
    fake_add_known_device((fake_device){0});
    set_up(walks_columns, MILLISECOND);
    oclet_kernel *kernel = start();
    assert_near_best(run(kernel, SQUARE, 200));
    size_t switches = fake_call_count("clSetCommandQueueProperty");
    run(kernel, SQUARE, 1000);
    assert_int_equal(fake_call_count("clSetCommandQueueProperty"), switches);
    assert_false(is_profiled(test_queue()));
}

TEST(a_launch_that_fails_is_reported_once_and_the_search_goes_on) {
    set_up(walks_columns, MILLISECOND);
    for (size_t before = 0; before < 30; before++) {
        oclet_kernel *kernel = start();
        run(kernel, SQUARE, before);
        if (before % 2) {
            fake_fail_call("clEnqueueNDRangeKernel", 1, CL_INVALID_OPERATION, false);
            assert_fails(oclet_run(test_queue(), kernel, SQUARE, 0), OCLET_ERROR_DRIVER, "the launch");
        } else {
            fake_fail_command(1, CL_INVALID_OPERATION);
            issue(test_queue(), kernel, *SQUARE);
            assert_fails(oclet_queue_finish(test_queue()), OCLET_ERROR_DRIVER, "the launch");
        }
        assert_near_best(run(kernel, SQUARE, 300));
    }
}
