/* Errors and the log. */
#include "fake/fake.h"
#include "support/test.h"

#include <CL/cl_ext.h>

TEST(every_code_has_its_name) {
    for (cl_int code = 0; code >= CL_MAX_SIZE_RESTRICTION_EXCEEDED; code--)
        assert_int_equal(strncmp(oclet_cl_code_name(code), "CL_", 3) == 0, code > -20 || code <= -30);
    assert_string_equal(oclet_cl_code_name(-54), "CL_INVALID_WORK_GROUP_SIZE");
    assert_string_equal(oclet_cl_code_name(CL_PLATFORM_NOT_FOUND_KHR), "CL_PLATFORM_NOT_FOUND_KHR");
    assert_string_equal(oclet_cl_code_name(-12345), "unknown OpenCL code");
    assert_string_equal(oclet_status_name(OCLET_ERROR_BUILD), "OCLET_ERROR_BUILD");
}

TEST(one_check_ends_a_chain_and_shows_the_root_cause_once) {
    fake_fail_call("clCreateContext", 1, CL_DEVICE_NOT_AVAILABLE, false);
    oclet_context *context = oclet_context_create(NULL);
    oclet_queue *queue = oclet_queue_create(context, NULL);
    oclet_program *program = oclet_program_build(context, &(oclet_program_desc){.source = "k"});
    oclet_buffer *buffer = oclet_buffer_create(context, &(oclet_buffer_desc){.type = OCLET_INT, .count = 1});
    assert_int_equal(oclet_run(queue, oclet_program_kernel(program, "k"), OCLET_RANGE(1), buffer), OCLET_ERROR_DRIVER);
    assert_int_equal(oclet_last_error()->cl_code, CL_DEVICE_NOT_AVAILABLE);
    assert_string_equal(oclet_last_error()->message,
                        "oclet_run: the queue is NULL, after this error: cannot create a context on device "
                        "\"Fake GPU\": CL_DEVICE_NOT_AVAILABLE (-2)");
    assert_refused(oclet_context_close(context), "CL_DEVICE_NOT_AVAILABLE");
}

TEST(an_error_that_has_been_read_is_quoted_but_not_blamed) {
    fake_fail_call("clCreateCommandQueue", 1, CL_OUT_OF_HOST_MEMORY, false);
    assert_not_made(oclet_queue_create(test_context(), NULL), OCLET_ERROR_OUT_OF_MEMORY, "cannot create a queue");

    assert_null(oclet_buffer_view(NULL, NULL));
    assert_int_equal(oclet_queue_finish(NULL), OCLET_ERROR_INVALID);
    assert_int_equal(oclet_last_error()->cl_code, CL_SUCCESS);
    assert_string_equal(oclet_last_error()->message,
                        "oclet_queue_finish: the queue is NULL; an earlier error, which may be unrelated: cannot "
                        "create a queue on device \"Fake GPU\": CL_OUT_OF_HOST_MEMORY (-6)");

    oclet_buffer *huge = NEW_BUFFER(.type = OCLET_INT, .count = 1u << 30);
    assert_fails(oclet_read(test_queue(), huge, 0, 0, NULL, NULL), OCLET_ERROR_OUT_OF_MEMORY, "after this error");
}

// A loop that waits again after each time-out would never end.
TEST(a_null_event_does_not_inherit_a_time_out) {
    oclet_event *unset = MADE(oclet_user_event_create(test_context(), NULL));
    assert_int_equal(oclet_event_wait_for(unset, 0), OCLET_ERROR_TIMEOUT);
    assert_int_equal(oclet_event_wait_for(NULL, 0), OCLET_ERROR_INVALID);
    assert_string_equal(oclet_last_error()->message, "oclet_event_wait_for: the event is NULL");
    assert_ok(oclet_user_event_complete(unset));
}

TEST(tracing_a_failed_build_does_not_count_as_reading_its_error) {
    setenv("OCLET_TRACE", test_text_file("trace.json", ""), 1);
    fake_fail_call("clBuildProgram", 1, CL_BUILD_PROGRAM_FAILURE, false);
    oclet_program *program = oclet_program_build(test_context(), &(oclet_program_desc){.source = "k"});
    assert_not_made(oclet_program_kernel(program, "k"), OCLET_ERROR_BUILD, "after this error");
}

TEST(a_failed_buffer_is_not_a_null_argument) {
    fake_add_kernel("k", "global int *a", NULL);
    oclet_kernel *kernel = test_kernel("k", "k");
    oclet_buffer *huge = NEW_BUFFER("huge", OCLET_INT, .count = 1u << 30);
    assert_fails(oclet_run(test_queue(), kernel, OCLET_RANGE(1), huge), OCLET_ERROR_OUT_OF_MEMORY,
                 "k: argument 1 (a) is NULL", "buffer \"huge\" needs");
    assert_int_equal(fake_call_count("clEnqueueNDRangeKernel"), 0);
}

static bool fail_in_own_way(size_t index, void *data) {
    (void)data;
    char expected[32];
    snprintf(expected, sizeof expected, "thread %zu", index);
    bool passed = oclet_last_error()->status == OCLET_OK && *oclet_last_error()->message == '\0';
    for (int i = 0; i < 1000; i++) {
        oclet_set_error(OCLET_ERROR_IO, CL_SUCCESS, "thread %zu", index);
        passed &= strcmp(oclet_last_error()->message, expected) == 0;
    }
    return passed;
}

TEST(the_last_error_is_the_threads_own) {
    oclet_set_error(OCLET_ERROR_TIMEOUT, CL_SUCCESS, "main");
    test_threads(4, fail_in_own_way, NULL);
    oclet_set_error(OCLET_ERROR_TIMEOUT, CL_SUCCESS, "%s again", oclet_last_error()->message);
    assert_string_equal(oclet_last_error()->message, "main again");
}

TEST(labels_stay_text) {
    oclet_buffer *buffer = MADE(NEW_BUFFER("%s%n", OCLET_INT));
    assert_refused(oclet_read(test_queue(), buffer, 0, 1, &(int){0}, NULL), "buffer \"%s%n\"");
}

static char heard[512];

// It takes the context's locks, which would hang if the library held one.
static void use_library(oclet_log_level level, const char *message, void *queue) {
    snprintf(heard, sizeof heard, "%d %s %d", (int)level, message, (int)oclet_queue_finish(queue));
}

TEST(the_log_callback_hears_errors_with_no_lock_held) {
    oclet_set_log_callback(OCLET_LOG_ERROR, use_library, test_queue());
    assert_null(oclet_queue_create(test_context(), &(oclet_queue_desc){.device_index = 7}));
    assert_string_equal(heard, "1 oclet_queue_create: device_index is 7, but the context has 1 device 0");
    oclet_set_log_callback(OCLET_LOG_ERROR, NULL, NULL);
    assert_null(oclet_queue_create(test_context(), &(oclet_queue_desc){.device_index = 8}));
    assert_non_null(strstr(heard, "is 7"));
}

static const char *printed_by_an_error(void) {
    test_capture_begin();
    oclet_queue_create(test_context(), &(oclet_queue_desc){.device_index = 7});
    return test_capture_end();
}

TEST(nothing_is_printed_unasked) {
    unsetenv("OCLET_LOG");
    assert_string_equal(printed_by_an_error(), "");
}

TEST(the_variable_may_say_off) {
    setenv("OCLET_LOG", "off", 1);
    assert_string_equal(printed_by_an_error(), "");
}

TEST(the_variable_prints_the_log) {
    setenv("OCLET_LOG", "error", 1);
    assert_string_equal(printed_by_an_error(),
                        "oclet: error: oclet_queue_create: device_index is 7, but the context has 1 device\n");
}

TEST(adopting_the_handle_of_what_was_not_made_keeps_the_cause) {
    oclet_context *context = test_context();
    oclet_buffer *huge = NEW_BUFFER("huge", OCLET_INT, .count = 1u << 30);
    assert_null(oclet_buffer_adopt(context, oclet_buffer_handle(huge), &(oclet_buffer_desc){.type = OCLET_INT}));
    assert_null(oclet_image_adopt(context, oclet_image_handle(NULL), NULL));
    assert_null(oclet_context_adopt(oclet_context_handle(NULL), NULL));
    assert_not_made(oclet_device_adopt(oclet_device_handle(NULL)), OCLET_ERROR_OUT_OF_MEMORY, "\"huge\" needs");
}
