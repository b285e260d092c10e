/* Saved programs, moving between devices and drivers. */
#include "support.h"

static const oclet_source header = {"lib/a.h", "// the header"};
static const oclet_define define = {"N", "4"};
static const oclet_program_desc desc = {.source = "#include <lib/a.h>\n#if 0\n#include <missing.h>\n#endif\n" SOURCE,
                                        .headers = &header,
                                        1,
                                        .config = &(const oclet_build_config){&define, 1, .mad = true}};

// Platform 0 has a device A, 1 has B, 2 has both in the other order, and 3 has A with a newer driver.
static void set_up_machines(oclet_context *machines[4]) {
    set_up();
    setenv("OCLET_CACHE", "0", 1);
    const fake_device a = {"A"}, b = {"B"}, devices[4][2] = {{a}, {b}, {b, a}, {{"A", .driver_version = "2"}}};
    for (size_t i = 0; i < 4; i++) {
        fake_add_platform((fake_platform){0});
        for (size_t d = 0; d < 2 && devices[i][d].name; d++)
            fake_add_device(devices[i][d]);
    }
    for (size_t i = 0; i < 4; i++)
        machines[i] = context_on_platform(i);
}

static void close_machines(oclet_context *machines[4]) {
    for (size_t i = 0; i < 4; i++)
        assert_ok(oclet_context_close(machines[i]));
}

static void assert_loads(oclet_context *context, const char *path, oclet_program_origin origin) {
    oclet_program *program = MADE(oclet_program_load(context, path));
    assert_origin(program, origin);
    assert_mentions(fake_last_options(), "-cl-mad-enable");
    assert_string_equal(oclet_kernel_signature(oclet_program_kernel(program, "get"))->parameters[0].declaration,
                        "global int *");
    for (size_t i = 0; i < oclet_context_get_info(context)->device_count; i++)
        assert_int_equal(test_value_on(program, i), 7);
}

TEST(other_hardware_falls_back_to_the_source_or_is_told_why_it_cannot) {
    oclet_context *machines[4];
    set_up_machines(machines);
    const char *whole = test_path("whole.oclet"), *bare = test_path("bare.oclet");
    oclet_program *program = oclet_program_build(machines[0], &desc);
    assert_ok(oclet_program_save(program, whole, NULL));
    assert_ok(oclet_program_save(program, bare, &(oclet_save_desc){.without_source = true}));
    for (size_t i = 0; i < 4; i++)
        assert_loads(machines[i], whole, i == 0 ? OCLET_FROM_SAVED : OCLET_FROM_SOURCE);
    assert_string_equal(oclet_program_source(oclet_program_load(machines[1], whole), 2).text, header.text);

    assert_loads(machines[0], bare, OCLET_FROM_SAVED);
    oclet_bytes saved = test_read_file(bare);
    for (size_t i = 0; i < saved.size; i++)
        assert_true(strncmp((const char *)saved.data + i, header.text, strlen(header.text)) != 0);
    assert_not_made(oclet_program_load(machines[3], bare), OCLET_ERROR_UNSUPPORTED, bare, "without its source",
                    "no binary for A (Fake, driver 2), only for A (Fake, driver 1)");
    fake_fail_call("clCreateProgramWithBinary", 1, CL_INVALID_BINARY, true);
    assert_not_made(oclet_program_load(machines[0], bare), OCLET_ERROR_UNSUPPORTED, "the driver rejects its binary");
    assert_loads(machines[0], whole, OCLET_FROM_SOURCE);
    close_machines(machines);
}

TEST(one_file_gathers_binaries_which_are_matched_by_identity) {
    oclet_context *machines[4];
    set_up_machines(machines);
    const char *path = test_path("all.oclet");
    oclet_program *on_a = oclet_program_build(machines[0], &desc), *on_b = oclet_program_build(machines[1], &desc);
    assert_ok(oclet_program_save(on_a, path, &(oclet_save_desc){.others = &on_b, 1}));
    assert_ok(oclet_program_save(oclet_program_load(machines[3], path), path, &(oclet_save_desc){true}));
    for (size_t i = 0; i < 4; i++)
        assert_loads(machines[i], path, OCLET_FROM_SAVED);

    oclet_program *stranger = oclet_program_build(machines[1], &(oclet_program_desc){.source = SOURCE});
    assert_refused(oclet_program_save(on_a, path, &(oclet_save_desc){.others = &stranger, 1}),
                   "not known to have the source and configuration");
    close_machines(machines);
}

TEST(falling_back_to_the_source_uses_the_cache) {
    oclet_context *machines[4];
    set_up_machines(machines);
    unsetenv("OCLET_CACHE");
    assert_ok(oclet_program_save(oclet_program_build(machines[0], &desc), test_path("a"), NULL));
    assert_loads(machines[1], test_path("a"), OCLET_FROM_SOURCE);
    assert_loads(machines[1], test_path("a"), OCLET_FROM_CACHE);
    close_machines(machines);
}

TEST(a_damaged_file_is_refused) {
    set_up();
    assert_ok(oclet_program_save(oclet_program_build(test_context(), &desc), test_path("a"), NULL));
    oclet_bytes file = test_read_file(test_path("a"));
    unsigned char *bytes = (unsigned char *)file.data;
    for (size_t i = 0; i < file.size; i++) {
        const char *cause = i < 6 ? "not a saved program" : "damaged or cut short";
        assert_not_made(oclet_program_load(test_context(), test_file("cut", bytes, i)), OCLET_ERROR_INVALID, cause);
        bytes[i] ^= 0x10;
        assert_not_made(TRY_BUILD(.saved = file), OCLET_ERROR_INVALID, cause);
        bytes[i] ^= 0x10;
    }
    assert_origin(BUILD(.saved = file), OCLET_FROM_SAVED);
    assert_origin(BUILD(.path = test_path("a")), OCLET_FROM_SAVED);
    assert_not_made(TRY_BUILD(.saved = file, .options = "-D N=5"), OCLET_ERROR_INVALID,
                    "cannot change a saved program");
    assert_not_made(TRY_BUILD(.saved = file, .config = desc.config), OCLET_ERROR_INVALID,
                    "cannot change a saved program");
    assert_not_made(oclet_program_load(test_context(), test_path("none")), OCLET_ERROR_NOT_FOUND, "none");
}

TEST(saving_replaces_a_file_whole_or_leaves_it_alone) {
    set_up();
    const char *path = test_text_file("out/a", "old");
    oclet_program *unfollowed = BUILD(.source = "#include F(x)\n" SOURCE);
    assert_refused(oclet_program_save(unfollowed, path, NULL), "only without its source", "<source>:1");
    assert_string_equal(test_read_file(path).data, "old");
    assert_fails(oclet_program_save(BUILD(.source = SOURCE), test_path("none/a"), NULL), OCLET_ERROR_IO,
                 "cannot write");

    assert_ok(oclet_program_save(unfollowed, path, &(oclet_save_desc){.without_source = true}));
    assert_origin(oclet_program_load(test_context(), path), OCLET_FROM_SAVED);
    assert_int_equal(test_list_folder(test_path("out"), NULL, 0), 1);
}

TEST(a_name_may_be_as_long_as_the_file_system_allows_and_a_folder_is_not_replaced) {
    set_up();
    oclet_program *program = BUILD(.source = SOURCE);
    const char *path = test_path(test_print("%063d\u00e9%0190d", 0, 0));
    assert_ok(oclet_program_save(program, path, NULL));
    assert_origin(oclet_program_load(test_context(), path), OCLET_FROM_SAVED);
    assert_fails(oclet_program_save(program, test_folder(), NULL), OCLET_ERROR_IO, "Is a directory");
}

TEST(a_file_of_version_1_still_gives_its_binary) {
    set_up();
    oclet_program *program = MADE(oclet_program_load(test_context(), FIXTURES "/version-1.oclet"));
    assert_origin(program, OCLET_FROM_SAVED);
    assert_int_equal(test_value(program), 7);
    assert_string_equal(oclet_program_options(program), "-cl-mad-enable");
    const oclet_parameter *out = oclet_kernel_signature(oclet_program_kernel(program, "get"))->parameters;
    assert_string_equal(out->name, "out");
    assert_true(out->kind == OCLET_PARAMETER_GLOBAL && out->type == OCLET_INT && out->element_bytes == 4);
}
