/* What a real compiler's messages say. */
#include "support/programs.h"

#include <time.h>

#define UNCACHED .cache = {.off = true}

static void assert_no_temporary_name(void) {
    assert_null(strstr(oclet_last_error()->message, "/copy"));
    assert_null(strstr(oclet_last_error()->message, "/link"));
    assert_null(strstr(oclet_last_error()->message, "/dev/null"));
}

TEST(errors_name_the_users_file_and_line) {
    const char *header = test_text_file("it's \"d\xc3\xa9j\xc3\xa0\"/bad.h", "\n\nconstant int a = in_header;\n");
    const char *path =
        test_text_file("main.cl", "#include <ba\\\nd.h>\n#include \"memory.h\"\nconstant int b = in_main;\n");
    const oclet_build_config config = {.defines = LIST(oclet_define, {"ONE", "1"}, {"TWO", "1 +\n1"})};
    assert_not_made(TRY_BUILD(.sources = LIST(oclet_source, {path}, {.text = "\nconstant int c = in_text;"}),
                              .include_folders = LIST(const char *, test_path("it's \"d\xc3\xa9j\xc3\xa0\"")),
                              .headers = LIST(oclet_source, {"memory.h", "constant int d = in_memory;"}),
                              .config = &config),
                    OCLET_ERROR_BUILD, test_print("\n%s:3:18: error: ", header), test_print("\n%s:4:18: error: ", path),
                    "\nmemory.h:1:18: error: ", "\n<source 2>:2:18: error: ");
    assert_no_temporary_name();
}

TEST(they_do_so_too_when_the_compiler_finds_the_files) {
    const char *header = test_text_file("a folder/bad.h", "\n\nconstant int a = in_header;\n");
    const char *path =
        test_text_file("main.cl", "#define HAS(x) __has_include(x)\n#include <bad.h>\n#include \"memory.h\"\n"
                                  "constant int b = in_main;\n");
    assert_not_made(TRY_BUILD(.path = path, .include_folders = LIST(const char *, test_path("a folder")),
                              .headers = LIST(oclet_source, {"memory.h", "constant int d = in_memory;"})),
                    OCLET_ERROR_BUILD, test_print("\n%s:3:18: error: ", header), test_print("\n%s:4:18: error: ", path),
                    "\nmemory.h:1:18: error: ");
    assert_no_temporary_name();
}

TEST(a_missing_header_is_named_where_it_is_included) {
    assert_not_made(TRY_BUILD(.source = "\n#include \"lib/nowhere.h\"\n"), OCLET_ERROR_BUILD,
                    "<source>:2:10: ", "'lib/nowhere.h' file not found");
    assert_no_temporary_name();
}

TEST(a_missing_brace_is_reported_on_the_last_line) {
    assert_not_made(TRY_BUILD(.source = "kernel void k() {\n;\n"), OCLET_ERROR_BUILD, "<source>:2:2: error: ");
}

TEST(files_as_windows_saves_them_give_the_same_program_and_lines) {
    const char *path =
        test_text_file("main.cl", "\xef\xbb\xbf#include \"h.h\"\r\n#define VALUE \\\r\n  (H + __LINE__)\r\n"
                                  "kernel void get(global int *out) { *out = VALUE; }");
    const char *header = test_text_file("h.h", "\xef\xbb\xbf#define H \\\r\n  30");
    assert_int_equal(test_value(BUILD(.path = path, UNCACHED)), 34);
    test_text_file("h.h", "\xef\xbb\xbf#define H \\\r\n  30\r\nconstant int a = wrong;");
    assert_not_made(TRY_BUILD(.path = path), OCLET_ERROR_BUILD, test_print("%s:3:18: error: ", header));
    test_file("h.h", "\xff\xfe#\0d\0", 6);
    assert_not_made(TRY_BUILD(.path = path), OCLET_ERROR_BUILD, header, "UTF-16");
    assert_not_made(TRY_BUILD(.path = header), OCLET_ERROR_INVALID, header, "UTF-16");
    static const char terminated[] = "#define H 40\n\0";
    test_file("h.h", terminated, sizeof terminated);
    assert_int_equal(test_value(BUILD(.path = path)), 44);
    test_file("h.h", "#\0d\0", 4);
    assert_not_made(TRY_BUILD(.path = header), OCLET_ERROR_INVALID, header, "UTF-16");
    const char *unreached = test_text_file("main.cl", "#if 0\n#include \"h.h\"\n#endif\n#define VALUE 3\n" GET_VALUE);
    assert_int_equal(test_value(BUILD(.path = unreached)), 3);
}

TEST(a_long_log_arrives_whole_and_is_kept_by_the_cache) {
    need_warnings();
    enum { WARNINGS = 500, WIDTH = 200 };
    char *source = test_memory(WARNINGS * (WIDTH + 20) + 100), *end = source;
    for (int i = 0; i < WARNINGS; i++)
        end += sprintf(end, "#warning w%0*d\n", WIDTH, i);
    // A driver's own cache may not keep the log.
    sprintf(end, "kernel void k(global int *out) { *out = %ld; }", (long)time(NULL));
    const oclet_program_desc desc = {.source = source, .cache = {.folder = test_path("cache")}};
    const char *log = oclet_program_log(MADE(oclet_program_build(test_context(), &desc)), 0);
    assert_true(strlen(log) > 100000);
    for (int i = 0; i < WARNINGS; i++)
        assert_mentions(log, test_print("<source>:%d:2: warning: w%0*d", i + 1, WIDTH, i));
    oclet_program *cached = MADE(oclet_program_build(test_context(), &desc));
    assert_origin(cached, test_origin_of_a_repeat());
    assert_string_equal(oclet_program_log(cached, 0), log);
}

TEST(a_clean_build_has_an_empty_log_and_knows_its_files_name) {
    oclet_program *program =
        BUILD(.sources = LIST(oclet_source, {"a b.cl", "#define VALUE sizeof __FILE__\n" GET_VALUE}), UNCACHED);
    assert_string_equal(oclet_program_log(program, 0), "");
    assert_int_equal(oclet_program_status(program, 0), OCLET_BUILD_SUCCEEDED);
    assert_int_equal(test_value(program), sizeof "a b.cl");
}

TEST(a_warning_moves_with_its_line_whatever_the_driver_has_cached) {
    need_warnings();
    const char *code = test_print("kernel void k(global int *out) { *out == %ld; }", (long)time(NULL));
    assert_mentions(oclet_program_log(BUILD(.source = code, UNCACHED), 0), "<source>:1:");
    assert_mentions(oclet_program_log(BUILD(.source = test_print("\n\n%s", code), UNCACHED), 0), "<source>:3:");
}
