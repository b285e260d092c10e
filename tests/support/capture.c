#include "test.h"

#include <unistd.h>

static FILE *captured;
static int real_stderr;

void test_capture_begin(void) {
    captured = tmpfile();
    assert_non_null(captured);
    real_stderr = dup(STDERR_FILENO);
    dup2(fileno(captured), STDERR_FILENO);
}

const char *test_capture_end(void) {
    dup2(real_stderr, STDERR_FILENO);
    close(real_stderr);
    size_t bytes = (size_t)lseek(fileno(captured), 0, SEEK_END);
    char *printed = test_memory(bytes);
    assert_int_equal(pread(fileno(captured), printed, bytes, 0), bytes);
    fclose(captured);
    return printed;
}
