/* The log of the driver's calls. */
#include "fake/fake.h"
#include "support/test.h"

#include <inttypes.h>

static char heard[1 << 16];

static void listen(oclet_log_level level, const char *message, void *user) {
    (void)level, (void)user;
    size_t length = strlen(heard);
    snprintf(heard + length, sizeof heard - length, "%s\n", message);
}

#define assert_heard(...) check_heard(test_print(__VA_ARGS__))

static void check_heard(const char *words) {
    if (!strstr(heard, words))
        fail_msg("the log lacks %s:\n%s", words, heard);
}

static void do_nothing(const fake_launch *launch) {
    (void)launch;
}

TEST(a_launch_is_spelt_out) {
    fake_add_kernel("mark", "global int *a, int k", do_nothing);
    oclet_kernel *mark = test_kernel("kernel void mark() {}", "mark");
    oclet_buffer *out = test_buffer(OCLET_INT, 4, NULL);
    oclet_queue *queue = test_queue();
    oclet_set_log_callback(OCLET_LOG_DEBUG, listen, NULL);
    assert_ok(oclet_run(queue, mark, OCLET_LAUNCH(.global = {64, 6}, .local = {16, 2}), out, 0x1234));
    assert_ok(oclet_queue_finish(queue));
    assert_heard("(mark), index=1, value_bytes=4, value=[0x1234]) = CL_SUCCESS\n");
    assert_heard("clEnqueueNDRangeKernel(queue=0x%" PRIxPTR ", kernel=0x", (uintptr_t)oclet_queue_handle(queue));
    assert_heard("(mark), count=2, offset=NULL, range={64, 6}, group={16, 2}");
    assert_heard("value=CL_COMPLETE) = CL_SUCCESS\n");
}

TEST(failures_have_their_codes_by_name) {
    oclet_queue *queue = test_queue();
    oclet_buffer *buffer = test_buffer(OCLET_INT, 4, (int[]){1, 2, 3, 4});
    oclet_set_log_callback(OCLET_LOG_DEBUG, listen, NULL);
    fake_fail_call("clCreateBuffer", 1, CL_INVALID_BUFFER_SIZE);
    assert_null(NEW_BUFFER(.type = OCLET_INT, .count = 1001, .data = test_memory(4004)));
    assert_heard(") = NULL, CL_INVALID_BUFFER_SIZE\n");
    oclet_clear_error();
    fake_fail_call("clEnqueueFillBuffer", 1, CL_INVALID_OPERATION);
    assert_fails(oclet_fill(queue, buffer, 1, 2, &(int){7}, 1, NULL), OCLET_ERROR_DRIVER, "CL_INVALID_OPERATION");
    assert_heard("pattern=[0x7], value_bytes=4, offset=4, bytes=8) = CL_INVALID_OPERATION\n");
}

TEST(a_build_is_logged_before_it_starts_and_its_options_stay_on_one_line) {
    oclet_context *context = test_context();
    oclet_set_log_callback(OCLET_LOG_DEBUG, listen, NULL);
    MADE(oclet_program_build(context, &(oclet_program_desc){.source = "", .options = "-DQUOTE=\"%s\""}));
    assert_heard("-DQUOTE=\\x22%%s\\x22");
    assert_heard("user=NULL) ...\nclBuildProgram(");
}
