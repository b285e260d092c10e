#include "test.h"

void test_skip(const char *reason) {
    print_message("skipped: %s\n", reason);
    skip();
    abort();
}

static _Noreturn void fail_at(const char *file, int line) {
    _fail(file, line);
    abort();
}

void test_check_ok(oclet_status status, const char *call, const char *file, int line) {
    if (status == OCLET_OK)
        return;
    print_error("%s gave %s: %s\n", call, oclet_status_name(status), oclet_last_error()->message);
    fail_at(file, line);
}

void *test_check_made(const void *object, const char *call, const char *file, int line) {
    if (object)
        return (void *)object;
    print_error("%s gave NULL: %s\n", call, oclet_last_error()->message);
    fail_at(file, line);
}

void test_check_error(oclet_status status, oclet_status expected, const char *file, int line, ...) {
    const oclet_error *error = oclet_last_error();
    const char *missing;
    va_list parts;
    va_start(parts, line);
    while ((missing = va_arg(parts, const char *)) && strstr(error->message, missing)) {
    }
    va_end(parts);
    if (status == expected && error->status == expected && !missing)
        return;
    print_error("expected %s with \"%s\", but got %s with \"%.800s\"\n", oclet_status_name(expected),
                missing ? missing : "", oclet_status_name(status), error->message);
    fail_at(file, line);
}

void test_check_contents(oclet_buffer *buffer, const void *expected, size_t bytes, const char *file, int line) {
    const oclet_layout *layout = &oclet_buffer_get_info(buffer)->layout;
    _assert_int_equal(layout->count * layout->element_bytes, bytes, file, line);
    void *actual = test_memory(bytes);
    test_check_ok(oclet_read(test_queue(), buffer, 0, layout->count, actual, NULL), "oclet_read", file, line);
    _assert_memory_equal(actual, expected, bytes, file, line);
}
