/* What an entry is found by. */
#include "support.h"

#define assert_new_entry(...)                                                                                          \
    do {                                                                                                               \
        assert_compiled(__VA_ARGS__);                                                                                  \
        assert_cached(__VA_ARGS__);                                                                                    \
    } while (0)

TEST(a_second_build_never_reaches_the_compiler_and_is_checked_like_the_first) {
    set_up();
    assert_compiled(.source = SOURCE);
    assert_ok(test_close_context());
    oclet_program *program = BUILD(.source = SOURCE, .label = "another label");
    assert_origin(program, OCLET_FROM_CACHE);
    assert_int_equal(fake_call_count("clCreateProgramWithSource"), 1);
    assert_refused(oclet_run(test_queue(), oclet_program_kernel(program, "get"), OCLET_RANGE(1),
                             test_buffer(OCLET_FLOAT, 1, NULL)),
                   "get: argument 1 (out) is global int *");
}

TEST(everything_that_the_compiler_is_given_counts) {
    set_up();
    assert_new_entry(.source = SOURCE);
    assert_new_entry(.source = SOURCE " ");
    assert_new_entry(.sources = LIST(oclet_source, {"named.cl", SOURCE}));
    assert_new_entry(.source = SOURCE, .options = "-D A");
    assert_new_entry(.source = SOURCE, .config = &(oclet_build_config){.mad = true});
    assert_mentions(fake_last_options(), "-cl-mad-enable");
    assert_new_entry(.source = SOURCE, .config = &(oclet_build_config){LIST(oclet_define, OCLET_DEFINE_INT("A", 1))});
    assert_new_entry(.source = SOURCE, .config = &(oclet_build_config){LIST(oclet_define, OCLET_DEFINE_INT("A", 2))});
    assert_new_entry(.source = "#include <a.h>\n" SOURCE, .headers = LIST(oclet_source, {"a.h", "1"}));
    assert_new_entry(.source = "#include <a.h>\n" SOURCE, .headers = LIST(oclet_source, {"a.h", "2"}));
    assert_cached(.source = SOURCE, .headers = LIST(oclet_source, {"unused.h", "3"}), .options = "-I nowhere");
}

TEST(a_forced_include_counts) {
    set_up();
    const char *options = test_print("-include %s", test_text_file("forced.h", "1"));
    assert_new_entry(.source = SOURCE, .options = options);
    test_text_file("forced.h", "2");
    assert_new_entry(.source = SOURCE, .options = options);
}

TEST(a_drivers_variables_count_unless_they_cannot_change_code) {
    set_up();
    assert_new_entry(.source = SOURCE);
    setenv("POCL_CACHE_DIR", "/elsewhere", 1);
    assert_cached(.source = SOURCE);
    setenv("POCL_EXTRA_BUILD_FLAGS", "-D A=1", 1);
    assert_new_entry(.source = SOURCE);
    setenv("POCL_EXTRA_BUILD_FLAGS", "-D A=2", 1);
    assert_new_entry(.source = SOURCE);
    setenv("AMD_OCL_BUILD_OPTIONS_APPEND", "-I/unseen", 1);
    assert_compiled(.source = SOURCE);
    assert_compiled(.source = SOURCE);
}

TEST(what_cannot_be_followed_or_tells_the_time_is_never_cached) {
    const char *folder = set_up();
    const char *sources[] = {
        "#include NAME(x)\n",
        "#include UNDEFINED\n",
        "#define H \"a.h\"\n#include H\n#undef H\n#define H \"b.h\"\n",
        "#include_next <a.h>\n",
        "#import \"a.h\"\n",
        "#embed \"a.bin\"\n",
        "#define HAS __has_include\n",
        "#define HAS(x) __has_include(x)\n",
        "?\?=include \"a.h\"\n",
        "R\"(\")\" /*\n#include \"a.h\"\n*/\n",
        "#warning /*\n#include \"a.h\"\n// */\n",
        "\xc2\xa0#include \"a.h\"\n",
        "__TI\\\nME__\n",
        "__DATE__\n",
    };
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        assert_compiled(.source = test_print("%s" SOURCE, sources[i]));
    const char *options[] = {"-imacros a.h", "-isystem .", "@more", "-Wp,-include,a.h", "-DT=__TIME__", "-fplugin=a"};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        assert_compiled(.source = SOURCE, .options = options[i]);
    assert_compiled(.source = "#ifndef H\n#define H \"a.h\"\n#endif\n#include H\n" SOURCE, .options = "-DH=<b.h>");
    assert_int_equal(test_list_folder(folder, NULL, 0), 0);
}

static char staged_header[4096], header_as_compiled[256];

static void edit_header_then_read_what_is_included(const char *source) {
    test_text_file("a.h", "edited");
    assert_int_equal(sscanf(strstr(source, "#include"), "#include \"%4095[^\"]", staged_header), 1);
    snprintf(header_as_compiled, sizeof header_as_compiled, "%s", (const char *)test_read_file(staged_header).data);
}

TEST(a_header_that_is_edited_during_a_build_is_compiled_as_it_was_hashed) {
    set_up();
    const char *path = test_text_file("main.cl", "#include \"a.h\"\n" SOURCE);
    test_text_file("a.h", "original");
    setenv("TMPDIR", "/no/such folder", 1);
    fake_before_build(edit_header_then_read_what_is_included);
    assert_compiled(.path = path);
    assert_mentions(header_as_compiled, "original");
    assert_compiled(.path = path);
    assert_mentions(header_as_compiled, "edited");
    *strrchr(staged_header, '/') = '\0';
    assert_false(system_exists(staged_header));
}

// The fake aborts if it is given another driver's bytes.
TEST(another_driver_or_device_has_its_own_entry) {
    set_up();
    const fake_device devices[] = {{0}, {.driver_version = "2"}, {.name = "Other"}, {.extensions = "cl_khr_fp16"}, {0}};
    for (size_t i = 0; i < COUNT_OF(devices); i++) {
        fake_add_platform((fake_platform){0});
        fake_add_device(devices[i]);
    }
    for (size_t i = 0; i < COUNT_OF(devices); i++) {
        oclet_context *context = context_on_platform(i);
        assert_int_equal(origin_in(context, &(oclet_program_desc){.source = SOURCE}),
                         i + 1 < COUNT_OF(devices) ? OCLET_FROM_SOURCE : OCLET_FROM_CACHE);
        assert_ok(oclet_context_close(context));
    }
}

TEST(a_build_for_a_debugger_skips_the_cache) {
    set_up();
    fake_add_device((fake_device){.type = CL_DEVICE_TYPE_CPU});
    fake_add_platform((fake_platform){0});
    fake_add_device((fake_device){0});
    oclet_context *cpu = context_on_platform(0), *gpu = context_on_platform(1);
    const oclet_program_desc desc = {.source = SOURCE};
    assert_int_equal(origin_in(cpu, &desc), OCLET_FROM_SOURCE);
    setenv("OCLET_DEBUG", "1", 1);
    assert_int_equal(origin_in(cpu, &desc), OCLET_FROM_SOURCE);
    assert_mentions(fake_last_options(), " -g -cl-opt-disable");
    origin_in(gpu, &desc);
    assert_null(strstr(fake_last_options(), " -g"));
    assert_ok(oclet_context_close(cpu));
    assert_ok(oclet_context_close(gpu));
}

static char given_to_driver[2][1024];

static void note_what_the_driver_is_given(const char *source) {
    memcpy(given_to_driver[1], given_to_driver[0], sizeof given_to_driver[0]);
    snprintf(given_to_driver[0], sizeof given_to_driver[0], "%s", source);
}

static bool driver_sees_the_same_twice(oclet_context *context, const char *source) {
    const oclet_program_desc desc = {.source = source, .headers = LIST(oclet_source, {"a.h", ""}), .cache.off = true};
    origin_in(context, &desc);
    const char *options = test_print("%s", fake_last_options());
    origin_in(context, &desc);
    return strcmp(given_to_driver[0], given_to_driver[1]) == 0 && strcmp(options, fake_last_options()) == 0;
}

TEST(what_is_not_cached_leaves_the_drivers_cache_working_unless_that_could_be_stale) {
    fake_add_known_device((fake_device){0});
    fake_add_platform((fake_platform){"Unheard of"});
    fake_add_device((fake_device){0});
    set_up();
    fake_before_build(note_what_the_driver_is_given);
    for (size_t i = 0; i < 2; i++) {
        oclet_context *context = context_on_platform(i);
        assert_true(driver_sees_the_same_twice(context, "#include <a.h>\n" SOURCE));
        assert_int_equal(driver_sees_the_same_twice(context, "#include_next <a.h>\n" SOURCE), i == 0);
        assert_ok(oclet_context_close(context));
    }
}

// Says whether it was made from a binary.
static bool use_kernels(const oclet_program_desc *desc, oclet_program_origin origin, size_t count) {
    size_t loaded = fake_call_count("clCreateProgramWithBinary");
    oclet_program *program = MADE(oclet_program_build(test_context(), desc));
    assert_origin(program, origin);
    oclet_buffer *out = test_buffer(OCLET_INT, 1, NULL);
    for (size_t i = 0; i < count; i++)
        assert_ok(oclet_run(test_queue(), oclet_program_kernel_at(program, i), OCLET_RANGE(1), out));
    assert_holds(out, int, count > 0 ? 7 : 0);
    oclet_release(program);
    return fake_call_count("clCreateProgramWithBinary") > loaded;
}

TEST(where_a_binary_compiles_every_kernel_it_is_taken_only_once_all_have_been_used) {
    fake_add_platform((fake_platform){"Portable Computing Language"});
    fake_add_device((fake_device){0});
    set_up();
    fake_add_kernel("other", "global int *out", NULL);
    oclet_program_desc desc = {.source = SOURCE "kernel void other();"};
    use_kernels(&desc, OCLET_FROM_SOURCE, 1);
    assert_false(use_kernels(&desc, OCLET_FROM_CACHE, 1));
    assert_false(use_kernels(&desc, OCLET_FROM_CACHE, 2));
    assert_true(use_kernels(&desc, OCLET_FROM_CACHE, 1));

    const oclet_program_desc at_once[] = {{.source = SOURCE}, {.source = SOURCE " other", .cache.eager = true}};
    for (size_t i = 0; i < COUNT_OF(at_once); i++) {
        use_kernels(&at_once[i], OCLET_FROM_SOURCE, 0);
        assert_true(use_kernels(&at_once[i], OCLET_FROM_CACHE, 1));
    }
    desc.source = test_print(SOURCE "%40000s", "// long");
    use_kernels(&desc, OCLET_FROM_SOURCE, 1);
    assert_false(use_kernels(&desc, OCLET_FROM_CACHE, 1));
}
