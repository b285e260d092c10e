/* The cache's folder, and all that can go wrong with it. */
#include "support.h"

static const char *name_in_test_folder(const char *path) {
    return path + strlen(test_folder()) + 1;
}

// The fake aborts if a damaged binary reaches it.
TEST(an_entry_that_is_cut_short_or_flipped_anywhere_is_replaced) {
    const char *folder = set_up();
    assert_compiled(.source = SOURCE);
    const char *name = name_in_test_folder(only_entry(folder));
    oclet_bytes entry = test_read_file(only_entry(folder));
    unsigned char *bytes = (unsigned char *)entry.data;
    for (size_t i = 0; i < entry.size; i++) {
        test_file(name, bytes, i);
        assert_compiled(.source = SOURCE);
        bytes[i] ^= (unsigned char)(1 << i % 8);
        test_file(name, bytes, entry.size);
        bytes[i] ^= (unsigned char)(1 << i % 8);
        assert_compiled(.source = SOURCE);
    }
    assert_cached(.source = SOURCE);
    assert_int_equal(oclet_last_error()->status, OCLET_OK);
}

TEST(an_entry_under_another_name_or_that_others_could_write_is_passed_over) {
    const char *folder = set_up();
    assert_compiled(.source = SOURCE " // another");
    oclet_bytes other = test_read_file(only_entry(folder));
    assert_ok(oclet_cache_clear(NULL));
    assert_compiled(.source = SOURCE);
    const char *path = only_entry(folder);
    test_file(name_in_test_folder(path), other.data, other.size);
    assert_compiled(.source = SOURCE);
    assert_true(system_let_others_write(path));
    assert_compiled(.source = SOURCE);
    assert_cached(.source = SOURCE);
}

TEST(a_driver_that_rejects_its_own_binary_is_given_the_source) {
    set_up();
    assert_compiled(.source = SOURCE);
    fake_fail_call("clCreateProgramWithBinary", 1, CL_INVALID_BINARY, false);
    assert_compiled(.source = SOURCE);
    fake_fail_call("clBuildProgram", 1, CL_BUILD_PROGRAM_FAILURE, false);
    assert_compiled(.source = SOURCE);
    assert_int_equal(fake_failure_count(), 2);
}

TEST(any_driver_call_may_fail_without_spoiling_the_cache) {
    set_up();
    test_context();
    for (int warm = 0; warm < 2; warm++) {
        for (size_t nth = 1, before = SIZE_MAX; fake_failure_count() != before; nth++) {
            if (!warm)
                assert_ok(oclet_cache_clear(NULL));
            before = fake_failure_count();
            fake_fail_call(NULL, nth, CL_OUT_OF_RESOURCES, false);
            oclet_program *program = TRY_BUILD(.source = SOURCE);
            fake_fail_call(NULL, 0, CL_SUCCESS, false);
            if (program || warm)
                assert_int_equal(test_value(program), 7);
            origin_in(test_context(), &(oclet_program_desc){.source = SOURCE});
        }
    }
}

TEST(a_folder_that_cannot_be_made_costs_no_binary) {
    set_up();
    assert_compiled(.source = SOURCE, .cache = {.folder = test_print("%s/below", test_text_file("a file", ""))});
    size_t queries = fake_call_count("clGetProgramInfo");
    assert_compiled(.source = SOURCE, .cache = {.off = true});
    assert_int_equal(fake_call_count("clGetProgramInfo"), 2 * queries);
}

TEST(the_nearest_setting_names_the_folder_and_it_is_private) {
    set_up();
    setenv("OCLET_CACHE_DIR", test_path("variable"), 1);
    assert_lands_in("variable", test_context(), NULL);
    oclet_context *context = oclet_context_create(&(oclet_context_desc){.cache = {.folder = test_path("context")}});
    assert_lands_in("context", context, NULL);
    assert_lands_in("program", context, test_path("program"));
    assert_ok(oclet_context_close(context));
}

TEST(any_setting_can_switch_it_off) {
    const char *folder = set_up();
    assert_compiled(.source = SOURCE);
    assert_compiled(.source = SOURCE, .cache = {.off = true});
    oclet_context *context = oclet_context_create(&(oclet_context_desc){.cache = {.off = true}});
    assert_int_equal(origin_in(context, &(oclet_program_desc){.source = SOURCE}), OCLET_FROM_SOURCE);
    assert_ok(oclet_context_close(context));
    setenv("OCLET_CACHE", "0", 1);
    assert_compiled(.source = SOURCE, .cache = {.folder = folder});
    assert_compiled(.source = SOURCE " ");
    only_entry(folder);
}

TEST(the_entries_that_were_used_longest_ago_make_room) {
    const char *folder = set_up(), *paths[3];
    assert_compiled(.source = SOURCE "0");
    const oclet_cache_desc cache = {.max_bytes = test_read_file(only_entry(folder)).size * 7 / 2};
    assert_compiled(.source = SOURCE "1", .cache = cache);
    assert_compiled(.source = SOURCE "2", .cache = cache);
    assert_int_equal(test_list_folder(folder, paths, 3), 3);
    for (size_t i = 0; i < 3; i++)
        system_set_age(paths[i], 100);
    assert_cached(.source = SOURCE "0");
    assert_cached(.source = SOURCE "2");
    assert_compiled(.source = SOURCE "3", .cache = cache);
    assert_cached(.source = SOURCE "0");
    assert_cached(.source = SOURCE "2");
    assert_cached(.source = SOURCE "3");
    assert_int_equal(test_list_folder(folder, NULL, 0), 3);
    assert_compiled(.source = SOURCE "too big to keep", .cache = {.max_bytes = 10});
    assert_int_equal(test_list_folder(folder, NULL, 0), 3);
}

TEST(the_count_of_entries_is_bounded_and_other_files_are_never_touched) {
    const char *folder = set_up();
    for (int i = 0; i < OCLET_MAX_CACHE_ENTRIES + 10; i++)
        test_text_file(test_print("home/cache/%032x.oclet", i), "x");
    test_text_file("home/cache/mine.oclet", "the user's");
    test_text_file(test_print("home/cache/%032x.txt", 0), "the user's");
    assert_compiled(.source = SOURCE);
    assert_cached(.source = SOURCE);

    oclet_cache_info info;
    assert_ok(oclet_cache_query(NULL, &info));
    assert_string_equal(info.folder, folder);
    assert_int_equal(info.entry_count, OCLET_MAX_CACHE_ENTRIES);
    assert_ok(oclet_cache_clear(NULL));
    assert_ok(oclet_cache_query(NULL, &info));
    assert_int_equal(info.bytes, 0);
    assert_int_equal(test_list_folder(folder, NULL, 0), 2);
    assert_ok(oclet_cache_clear(&(oclet_cache_desc){.folder = test_path("not there")}));
}
