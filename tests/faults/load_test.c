/* Eight threads of mixed work, in rounds, after each of which the process must hold no more than it did. It runs a few
 * rounds, or as many as fit in $LOAD_SECONDS. Only then does it add the workloads that have many programs to build. */
#include "support/programs.h"
#include "workloads.h"

#include <malloc.h>
#include <time.h>

enum { THREADS = 8, STEPS = 48, ITEMS = 1000, WARM_ROUNDS = 2, LEAST_ROUNDS = 4 };

// Events that have ended may not have been retired yet.
enum { SLACK_BLOCKS = 64 };

typedef struct shared {
    oclet_context *context;
    oclet_queue *queue;
    oclet_program *program;
    bool is_long;
    oclet_context *passing; // for one round
} shared;

static void pay_callback(oclet_status status, void *user) {
    (void)status, (void)user;
    callbacks_owed--;
}

// On a context that outlives it, so it releases all that it makes.
static void use_shared_context(const shared *all, size_t step) {
    oclet_queue *own = oclet_queue_create(all->context, &(oclet_queue_desc){.out_of_order_if_possible = step % 2});
    oclet_program *program = step % 16 == 0
                                 ? oclet_program_build(all->context, &(oclet_program_desc){.source = ADD_SOURCE})
                                 : oclet_retain(all->program);
    oclet_buffer *items =
        oclet_buffer_create(all->context, &(oclet_buffer_desc){.type = OCLET_INT, .count = ITEMS, .scratch = step % 3});
    oclet_event_list events = {0};
    cl_int sum = 0;
    callbacks_owed++;
    EXPECT(!oclet_fill(own, items, 0, ITEMS, &(cl_int){1}, 1, &(oclet_sync){.signal = &events}) &&
           !oclet_event_list_on_end(&events, pay_callback, NULL) &&
           !oclet_run(all->queue, oclet_program_kernel(program, "add"), OCLET_RANGE(ITEMS), items, step) &&
           !oclet_reduce(own, &(oclet_reduce_desc){.in = items, .result = OCLET_RESULT(sum)}, NULL));
    EXPECT((size_t)sum == ITEMS * (1 + step));
    oclet_event_list_clear(&events);
    oclet_release(items);
    oclet_release(program);
    oclet_release(own);
}

static void use_own_context(size_t thread) {
    static const struct {
        workload *run;
        bool check;
    } workloads[] = {
        {use_buffers},      {use_host_blocks}, {use_events}, {use_reduce_and_scan}, {use_team}, {tune_groups},
#ifdef GENERATOR
        {use_checks, true},
#endif
    };
    size_t chosen = thread % COUNT_OF(workloads);
    oclet_context *context = oclet_context_create(&(oclet_context_desc){.check = workloads[chosen].check});
    EXPECT(workloads[chosen].run(context) == OCLET_OK && oclet_context_close(context) == OCLET_OK);
}

// Two threads start on each at once, so they race to build its programs.
static void use_passing_context(oclet_context *context, size_t thread) {
    static workload *const workloads[] = {
        use_strided_views, use_axes_and_tables, use_segments,        use_bins,        use_top,
        use_orders,        use_columns,         use_select_and_sort, use_expressions,
#ifdef HAS_MATH
        use_matrices,      use_batches,
#endif
    };
    for (size_t i = thread / 2; i < COUNT_OF(workloads); i += THREADS / 2)
        EXPECT(workloads[i](context) == OCLET_OK);
}

static bool work(size_t thread, void *data) {
    const shared *all = data;
    if (all->is_long)
        use_passing_context(all->passing, thread);
    for (size_t step = 0; step < STEPS; step++) {
        use_shared_context(all, step);
        if (step == thread * STEPS / THREADS)
            use_own_context(thread);
    }
    return true;
}

typedef struct holdings {
    size_t heap_bytes; // with the driver's, which is only shown
    size_t blocks, files, threads, handles, device_bytes;
} holdings;

// A thread that was joined, or that a driver has told to stop, may still be listed for a while.
static size_t count_threads_once_at_most(size_t most) {
    for (int naps = 0; naps < 3000 && count_files("/proc/self/task/*") > most; naps++)
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    return count_files("/proc/self/task/*");
}

static holdings run_round(shared *all) {
    all->passing = MADE(oclet_context_create(NULL));
    test_threads(THREADS, work, all);
    assert_ok(oclet_context_close(all->passing));
    live_blocks--; // test_threads keeps one until the test ends
    assert_ok(oclet_queue_finish(all->queue));
    oclet_context_trim(all->context);
    struct mallinfo2 heap = mallinfo2();
    return (holdings){heap.uordblks + heap.hblkhd,
                      (size_t)live_blocks,
                      count_files("/proc/self/fd/*"),
                      count_files("/proc/self/task/*"),
                      oclet_context_live_objects(all->context, NULL, 0),
                      oclet_context_memory_usage(all->context).live_bytes};
}

static void print_holdings(size_t round, holdings held) {
    print_message(
        "round %zu: %zu KiB of heap, %zu blocks, %zu files, %zu threads, %zu handles, %zu bytes on the device\n", round,
        held.heap_bytes >> 10, held.blocks, held.files, held.threads, held.handles, held.device_bytes);
}

TEST(memory_and_handles_stay_flat) {
#ifdef GENERATOR
    assert_int_equal(setenv("OCLET_GENERATOR", GENERATOR, 1), 0);
#endif
    skip_unless(!test_is_simulated(), "Oclgrind crashes when threads load programs in one context");
    const char *seconds = getenv("LOAD_SECONDS");
    time_t end = time(NULL) + (seconds ? strtol(seconds, NULL, 10) : 0);
    shared all = {test_context(), test_queue(), test_program(ADD_SOURCE), .is_long = seconds != NULL};
    test_text_file("output/made", "");
    fill_graves();
    holdings first = {0}, last = {0};
    size_t round = 0;
    for (; round < WARM_ROUNDS; round++)
        first = run_round(&all);
    print_holdings(round, first);
    for (; round < LEAST_ROUNDS || time(NULL) < end; round++) {
        sweep_listen(round % 2 ? OCLET_LOG_DEBUG : OCLET_LOG_WARNING);
        last = run_round(&all);
    }
    print_holdings(round, last);
    assert_in_range(last.blocks, 0, first.blocks + SLACK_BLOCKS);
    assert_int_equal(last.files, first.files);
    assert_in_range(count_threads_once_at_most(first.threads + THREADS), 0, first.threads + THREADS);
    assert_int_equal(last.handles, first.handles);
    assert_in_range(last.device_bytes, 0, first.device_bytes + THREADS * ITEMS * sizeof(cl_int));
    assert_ok(test_close_context());
    assert_int_equal(callbacks_owed, 0);
}
