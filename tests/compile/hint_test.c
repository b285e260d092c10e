/* What a failed build says beyond the compiler's log. */
#include "support/programs.h"

static const char *failure_of(const char *source) {
    assert_not_made(TRY_BUILD(.source = source), OCLET_ERROR_BUILD, "cannot build");
    return test_print("%s", oclet_last_error()->message);
}

TEST(a_character_that_looks_like_ascii_is_named_with_its_line) {
    assert_mentions(failure_of("// \xe2\x80\x9cquoted\xe2\x80\x9d\n"
                               "kernel void k(global int *x) { \\\n"
                               "    *x = 2 \xe2\x88\x92 1;\n"
                               "}\n"),
                    "line 3 of <source> has a typographic minus (U+2212)");
    assert_mentions(failure_of("kernel void k(global\xc2\xa0int *x) { missing; }"),
                    "line 1 of <source> has a no-break space");
}

TEST(such_a_character_in_a_comment_or_a_string_is_not_blamed) {
    assert_null(
        strstr(failure_of("/* \xc2\xa0 */ constant char s[] = \"\xe2\x80\x94\";\n#error \xe2\x80\x94\n"), "U+"));
}

TEST(an_ambiguous_call_gets_advice) {
    const char *message = failure_of("kernel void k(global float *x) { *x = abs(*x); }");
    assert_mentions(message, "write fabs(x)");
    assert_null(strstr(message, "failed to build the program"));
}

TEST(a_path_that_is_given_as_text_is_recognised) {
    assert_mentions(failure_of("kernels/blur.cl"), "give it as the path");
}
