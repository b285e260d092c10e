/* Drives, backslashes, long paths and open files. Every path here has letters of several scripts, from test_folder. */
#include "cache/support.h"

#include <errno.h>
#include <windows.h>

static char *with_backslashes(const char *path) {
    char *changed = test_print("%s", path);
    for (char *slash = changed; (slash = strchr(slash, '/'));)
        *slash = '\\';
    return changed;
}

static void assert_file(const oclet_program *program, size_t index, const char *name, const char *contents) {
    assert_string_equal(oclet_program_source(program, index).name, test_path(name));
    assert_string_equal(oclet_program_source(program, index).text, contents);
}

TEST(includes_are_found_with_either_slash_and_read_once_in_any_case) {
    set_up();
    test_text_file("sub/a.h", "#include \"..\\b.h\"\n");
    test_text_file("b.h", "b");
    const char *far_away = with_backslashes(test_text_file("far/c.h", "c"));
    const char *main = test_print("#include \"sub\\a.h\"\n#include \"B.H\"\n#include <%s>\n" SOURCE, far_away);
    oclet_program *program = BUILD(.path = with_backslashes(test_text_file("main.cl", main)));
    assert_file(program, 0, "main.cl", main);
    assert_file(program, 1, "sub/a.h", "#include \"..\\b.h\"\n");
    assert_file(program, 2, "sub/../b.h", "b");
    assert_file(program, 3, "far/c.h", "c");
    assert_null(oclet_program_source(program, 4).name);
}

TEST(a_backslash_in_an_option_separates_folders) {
    set_up();
    test_text_file("new/a.h", "a");
    test_text_file("two words/b.h", "b");
    oclet_program *program = BUILD(.source = "#include <a.h>\n#include <b.h>\n" SOURCE,
                                   .options = with_backslashes(test_print("-I%s/ -I \"%s\" -DS=/\"x/\"",
                                                                          test_path("new"), test_path("two words"))));
    assert_file(program, 1, "new/a.h", "a");
    assert_file(program, 2, "two words/b.h", "b");
    assert_string_equal(oclet_program_options(program), "-DS=\\\"x\\\"");
}

TEST(a_header_in_memory_takes_either_slash_but_no_drive) {
    set_up();
    oclet_program *program =
        BUILD(.source = "#include <lib\\a.h>\n" SOURCE, .headers = LIST(oclet_source, {"lib/a.h", "a"}));
    assert_string_equal(oclet_program_source(program, 1).text, "a");
    const char *names[] = {"C:a.h", "C:\\a.h", "\\a.h", "a\\..\\..\\b.h"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_not_made(TRY_BUILD(.source = SOURCE, .headers = LIST(oclet_source, {names[i], ""})), OCLET_ERROR_INVALID,
                        "relative name");
}

TEST(a_device_with_a_headers_name_is_passed_over) {
    set_up();
    oclet_program *program = BUILD(.source = "#include \"nul\"\n" SOURCE);
    assert_null(oclet_program_source(program, 1).name);
}

TEST(a_folder_that_looks_like_an_escape_is_left_alone_in_messages) {
    set_up();
    fake_set_log("<kernel>:2:9: warning: a\n");
    oclet_program *program = BUILD(.path = with_backslashes(test_text_file("2024/main.cl", SOURCE)));
    assert_string_equal(oclet_program_log(program, 0), test_print("%s:1:9: warning: a\n", test_path("2024/main.cl")));
}

TEST(where_includes_cannot_be_followed_the_compiler_is_given_the_folders) {
    set_up();
    const char *folders[] = {with_backslashes(test_path("one")), test_path("two words")};
    BUILD(.source = "#include F(x)\n" SOURCE, .include_folders = folders, 2);
    assert_mentions(fake_last_options(), test_print(" -I %s -I \"%s\" ", test_path("one"), folders[1]));
}

static char staged_header[MAX_PATH];
static bool staged_header_was_private;

static void look_at_staged_header(const char *source) {
    sscanf(strstr(source, "#include"), "#include \"%259[^\"]", staged_header);
    staged_header_was_private = system_is_private(staged_header);
}

TEST(headers_are_staged_privately_under_a_plain_path_and_old_folders_are_swept_up) {
    set_up();
    test_text_file("my temp/oclet-headers-theirs/copy1", "");
    assert_true(system_let_others_write(test_path("my temp/oclet-headers-theirs")));
    system_set_age(test_path("my temp/oclet-headers-theirs"), 100000);
    assert_compiled(.source = SOURCE, .cache = {.folder = test_path("my temp/oclet-headers-killed")});
    system_set_age(test_path("my temp/oclet-headers-killed"), 100000);

    setenv("TMP", with_backslashes(test_path("my temp")), 1);
    fake_before_build(look_at_staged_header);
    assert_compiled(.source = "#include <a.h>\n" SOURCE, .headers = LIST(oclet_source, {"a.h", ""}));
    for (const char *letter = staged_header; *letter; letter++)
        assert_true(*letter > ' ' && *letter <= '~' && *letter != '\\');
    assert_true(staged_header_was_private);
    assert_false(system_exists(staged_header));
    skip_unless(strchr(staged_header, '~'), "this volume keeps no 8.3 names, so another folder was used");
    assert_string_equal(only_entry(test_path("my temp")), test_path("my temp/oclet-headers-theirs"));
}

TEST(the_cache_is_in_the_local_application_data) {
    set_up();
    unsetenv("OCLET_CACHE_DIR");
    setenv("LOCALAPPDATA", with_backslashes(test_path("Local")), 1);
    assert_lands_in("Local/oclet", test_context(), NULL);
    assert_true(SetCurrentDirectoryW(system_wide(test_folder())));
    assert_lands_in("relative/cache", test_context(), "relative\\cache");
    oclet_cache_info info;
    assert_ok(oclet_cache_query(&(oclet_cache_desc){.folder = "relative\\cache"}, &info));
    assert_string_equal(info.folder, test_path("relative/cache"));
    assert_int_equal(info.entry_count, 1);
    assert_true(SetCurrentDirectoryA(".."));
}

TEST(a_path_may_be_longer_than_260_letters) {
    set_up();
    const char *deep = test_print("%0200d/%0200d", 1, 2);
    test_text_file(test_print("%s/a.h", deep), "a");
    const char *path = test_text_file(test_print("%s/main.cl", deep), "#include \"a.h\"\n" SOURCE);
    const oclet_cache_desc cache = {.folder = test_path(test_print("%s/cache", deep))};
    assert_compiled(.path = path, .cache = cache);
    assert_cached(.path = path, .cache = cache);
    assert_file(BUILD(.path = path), 1, test_print("%s/a.h", deep), "a");
}

TEST(a_path_that_is_not_utf_8_is_refused) {
    assert_not_made(TRY_BUILD(.path = "caf\xe9.cl"), OCLET_ERROR_IO, "cannot read caf", strerror(EILSEQ));
}

static DWORD WINAPI close_shortly(void *file) {
    Sleep(20);
    return !CloseHandle(file);
}

TEST(saving_waits_a_little_for_a_file_that_is_open_and_else_leaves_it_alone) {
    set_up();
    oclet_program *program = BUILD(.source = SOURCE);
    const char *path = test_text_file("out/a", "old");
    HANDLE reader = CreateFileW(system_wide_path(path), GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    assert_fails(oclet_program_save(program, path, NULL), OCLET_ERROR_IO, "cannot write", path);
    assert_string_equal(test_read_file(only_entry(test_path("out"))).data, "old");
    CloseHandle(CreateThread(NULL, 0, close_shortly, reader, 0, NULL));
    assert_ok(oclet_program_save(program, path, NULL));
    assert_origin(oclet_program_load(test_context(), path), OCLET_FROM_SAVED);
}

TEST(saving_keeps_a_files_permissions_and_writes_to_a_device) {
    const char *folder = set_up();
    oclet_program *program = BUILD(.source = SOURCE);
    const char *path = test_path("private");
    assert_true(MoveFileW(system_wide_path(only_entry(folder)), system_wide_path(path)));
    assert_ok(oclet_program_save(program, path, NULL));
    assert_true(system_is_private(path));
    assert_ok(oclet_program_save(program, "NUL", NULL));
}
