/* Freedom and tuning, with a real compiler and a real clock. Nothing here depends on which shape wins. */
#include "disguise.h"

// The compiler is the judge of what the disguises mean: each kernel must see its groups.
TEST(disguised_calls_do_reach_the_group_size) {
    disguised text = disguised_begin();
    say(&text, "kernel void plain(global int *out) { out[get_global_id(0)] = 0; }\n");
    const char *calls = "";
    for (int i = 0; i < 40; i++) {
        disguised_add_kernel(&text, test_print("k%d", i), "get_local_size(0)");
        calls = test_print("%s k%d(out + %d);", calls, i, i);
    }
    say(&text, test_print("kernel void all(global int *out) { if (get_global_id(0) == 0) {%s } }", calls));
    oclet_program *program = disguised_build(&text);
    int seen[40];
    oclet_buffer *out = test_buffer(OCLET_INT, COUNT_OF(seen), NULL);
    assert_ok(oclet_run(test_queue(), oclet_program_kernel(program, "all"), OCLET_LAUNCH(OCLET_GLOBAL(3), .local = {3}),
                        out));
    assert_ok(oclet_read(test_queue(), out, 0, COUNT_OF(seen), seen, NULL));
    for (int i = 0; i < 40; i++) {
        assert_int_equal(seen[i], 3);
        assert_int_equal(oclet_kernel_get_freedom(oclet_program_kernel(program, test_print("k%d", i)))->level,
                         OCLET_NOT_FREE);
    }
    assert_int_equal(oclet_kernel_get_freedom(oclet_program_kernel(program, "plain"))->level, OCLET_FREE);
}

static oclet_program *compiled(const char *source) {
    return MADE(oclet_program_compile(test_context(), &(oclet_program_desc){.source = source}));
}

TEST(a_linked_kernel_is_judged_by_what_it_reaches_in_other_objects) {
    oclet_program *objects[] = {
        compiled("int place(void); int lane(void);\nkernel void plain(global int *out) { *out = place(); }\n"
                 "kernel void tiled(global int *out) { *out = lane(); }"),
        compiled("int place(void) { return get_global_id(0); }\nint lane(void) { return get_local_id(0); }")};
    oclet_program *linked = MADE(oclet_program_link(test_context(), &(oclet_link_desc){.inputs = objects, 2}));
    assert_int_equal(oclet_kernel_get_freedom(oclet_program_kernel(linked, "plain"))->level, OCLET_FREE);
    assert_mentions(oclet_kernel_get_freedom(oclet_program_kernel(linked, "tiled"))->obstacle, ":2 uses get_local_id");

    objects[1] =
        MADE(oclet_program_link(test_context(), &(oclet_link_desc){.inputs = objects + 1, 1, .library = true}));
    linked = MADE(oclet_program_link(test_context(), &(oclet_link_desc){.inputs = objects, 2}));
    assert_int_equal(oclet_kernel_get_freedom(oclet_program_kernel(linked, "tiled"))->level, OCLET_NOT_FREE);
}

enum { WIDTH = 211, HEIGHT = 190, THREADS = 3 };

typedef struct counting {
    oclet_kernel *kernel;
    oclet_buffer *grids[THREADS];
    oclet_queue *queues[THREADS];
    size_t launches;
} counting;

static bool count_visits(size_t index, void *data) {
    const counting *self = data;
    bool passed = true;
    for (size_t i = 0; passed && i < self->launches; i++)
        passed =
            oclet_run(self->queues[index], self->kernel, OCLET_RANGE(WIDTH, HEIGHT), self->grids[index]) == OCLET_OK &&
            (i % 7 > 0 || oclet_queue_finish(self->queues[index]) == OCLET_OK);
    return passed;
}

TEST(threads_share_a_kernel_while_it_is_tuned_and_no_item_runs_twice) {
    counting shared = {oclet_program_kernel(BUILD(.source = "kernel void visit(global int *grid) {\n"
                                                            "    grid[get_global_id(0) * 190 + get_global_id(1)]++;\n}",
                                                  .cache = {.folder = test_path("cache")}),
                                            "visit"),
                       .launches = test_is_simulated() ? 4 : 300};
    for (size_t i = 0; i < THREADS; i++) {
        shared.grids[i] = test_buffer(OCLET_INT, (size_t)WIDTH * HEIGHT, NULL);
        shared.queues[i] = test_new_queue(i == 1);
    }
    test_threads(THREADS, count_visits, &shared);
    int *visits = test_memory(sizeof(int[WIDTH][HEIGHT]));
    for (size_t i = 0; i < THREADS; i++) {
        assert_ok(oclet_read(test_queue(), shared.grids[i], 0, (size_t)WIDTH * HEIGHT, visits, NULL));
        for (size_t k = 0; k < (size_t)WIDTH * HEIGHT; k++)
            assert_int_equal(visits[k], shared.launches);
    }
}

TEST(timed_launches_do_not_wait_behind_a_user_event) {
    oclet_kernel *kernel = test_kernel("kernel void count(global int *x) { x[get_global_id(0)]++; }", "count");
    oclet_buffer *counts = test_buffer(OCLET_INT, 1024, NULL);
    oclet_event *start = MADE(oclet_user_event_create(test_context(), NULL));
    oclet_event_list held = {0};
    assert_ok(oclet_event_list_add(&held, start));
    for (int i = 0; i < 20; i++)
        assert_ok(oclet_run(test_queue(), kernel,
                            OCLET_LAUNCH(OCLET_GLOBAL(1024), .sync = i == 0 ? &(oclet_sync){.wait = &held} : NULL),
                            counts));
    assert_ok(oclet_user_event_complete(start));
    int last;
    assert_ok(oclet_read(test_queue(), counts, 1023, 1, &last, NULL));
    assert_int_equal(last, 20);
    oclet_event_list_clear(&held);
}

static void launch_both(void) {
    oclet_kernel *kernel = test_kernel("kernel void mark(global int *out) { out[get_global_id(0)] = 1; }", "mark");
    oclet_buffer *out = test_buffer(OCLET_INT, 32, NULL);
    assert_ok(
        oclet_run(test_queue(), kernel, OCLET_LAUNCH(OCLET_GLOBAL(32, 1), .local = {8, 1}, .label = "given"), out));
    assert_ok(oclet_run(test_queue(), kernel, OCLET_RANGE(16), out));
    assert_ok(oclet_run(test_queue(), kernel, OCLET_RANGE(32), out));
}

TEST(the_profile_gives_each_range_and_group) {
    const char *table = test_profile(launch_both);
    assert_mentions(table, "launch given (range 32 x 1, group 8 x 1)\n");
    assert_mentions(table, "launch mark (last range 32, group left to the driver)\n");
}
