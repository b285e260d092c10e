#pragma once

#include "support/test.h"

/* Call it before the test's context is first used. */
static inline void use_checks(void) {
    assert_int_equal(setenv("OCLET_CHECK", "1", 1), 0);
}

static inline void stop_checking(void) {
    assert_ok(test_close_context());
    assert_int_equal(unsetenv("OCLET_CHECK"), 0);
}

static inline size_t count_of(const char *part, const char *whole) {
    size_t count = 0;
    for (; (whole = strstr(whole, part)); whole++)
        count++;
    return count;
}
