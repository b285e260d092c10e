/* Builds in the background. */
#include "fake/compiler.h"
#include "support/programs.h"

#include <stdatomic.h>
#include <unistd.h>

static const oclet_program_desc good = {.source = "kernel void k();"};

typedef struct outcome {
    atomic_int calls;
    oclet_status status;
    bool usable, explained;
    oclet_program *kept;
} outcome;

static void note(oclet_program *program, oclet_status status, void *user) {
    outcome *seen = user;
    seen->status = status;
    seen->explained = strstr(oclet_last_error()->message, "#error on B");
    seen->usable = oclet_program_wait(program) == OCLET_OK && oclet_program_kernel(program, "k");
    usleep(2000);
    seen->calls++;
}

TEST(it_returns_before_the_build_and_needs_nothing_of_the_descriptor) {
    fake_add_kernel("k", "", NULL);
    fake_hold_builds(true);
    outcome seen = {0};
    char source[] = "kernel void k();";
    oclet_program *program =
        MADE(oclet_program_start(test_context(), &(oclet_program_desc){.source = source}, note, &seen));
    memcpy(source, "#error", 7);
    assert_false(oclet_program_poll(program));
    fake_hold_builds(false);
    MADE(oclet_program_kernel(program, "k"));
    assert_true(oclet_program_poll(program));
    assert_ok(oclet_program_wait(program));
    assert_true(seen.calls == 1 && seen.status == OCLET_OK && seen.usable);
}

TEST(a_failed_build_has_a_status_and_a_log_for_each_device) {
    fake_add_kernel("k", "", NULL);
    fake_add_device((fake_device){"A"});
    fake_add_device((fake_device){"B"});
    oclet_context *context = oclet_context_create(&(oclet_context_desc){.every_match = true});
    outcome seen = {0};
    oclet_program *program =
        MADE(oclet_program_start(context, &(oclet_program_desc){.source = "#error on B"}, note, &seen));
    assert_fails(oclet_program_wait(program), OCLET_ERROR_BUILD, "on device \"B\"", "#error on B");
    assert_true(seen.status == OCLET_ERROR_BUILD && seen.explained && !seen.usable);
    assert_int_equal(oclet_program_status(program, 0), OCLET_BUILD_SUCCEEDED);
    assert_int_equal(oclet_program_status(program, 1), OCLET_BUILD_FAILED);
    assert_string_equal(oclet_program_log(program, 0), "");
    assert_mentions(oclet_program_log(program, 1), "#error on B");
    assert_not_made(oclet_program_kernel(program, "k"), OCLET_ERROR_BUILD, "#error on B");
    assert_int_equal(oclet_program_kernel_count(program), 0);

    assert_not_made(oclet_program_start(context, &(oclet_program_desc){.path = "none.cl"}, note, &seen),
                    OCLET_ERROR_NOT_FOUND, "none.cl");
    assert_ok(oclet_context_close(context));
    assert_int_equal(seen.calls, 1);
}

TEST(closing_waits_for_every_callback) {
    fake_add_kernel("k", "", NULL);
    outcome seen[20] = {0};
    for (size_t i = 0; i < COUNT_OF(seen); i++)
        oclet_release(MADE(oclet_program_start(test_context(), &good, note, &seen[i])));
    assert_ok(test_close_context());
    for (size_t i = 0; i < COUNT_OF(seen); i++)
        assert_true(seen[i].calls == 1 && seen[i].usable);
}

static void keep_late(oclet_program *program, oclet_status status, void *user) {
    (void)status;
    usleep(20000);
    ((outcome *)user)->kept = oclet_retain(program);
}

TEST(a_callback_may_retain_what_everybody_else_has_released) {
    fake_add_kernel("k", "", NULL);
    oclet_context *context = oclet_context_create(NULL);
    outcome seen = {0};
    oclet_program *program = MADE(oclet_program_start(context, &good, keep_late, &seen));
    oclet_release(program);
    oclet_release(context);
    assert_ok(oclet_program_wait(program));
    assert_ptr_equal(seen.kept, program);
    MADE(oclet_program_kernel(program, "k"));
    oclet_release(program);
}

static void release(oclet_program *program, oclet_status status, void *user) {
    (void)status, (void)user;
    oclet_release(program);
}

TEST(a_callback_may_release_the_very_last_handle) {
    oclet_context *context = oclet_context_create(NULL);
    fake_hold_builds(true);
    MADE(oclet_program_start(context, &good, release, NULL));
    oclet_release(context);
    fake_hold_builds(false);
    while (fake_live_objects() > 0)
        usleep(100);
    assert_int_equal(fake_call_count("clReleaseContext"), 1);
}
