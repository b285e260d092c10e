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

static size_t launches_for_a_prime(const oclet_program_desc *desc) {
    oclet_kernel *kernel = oclet_program_kernel(oclet_program_build(test_context(), desc), "get");
    oclet_buffer *out = test_buffer(OCLET_INT, 1, NULL);
    size_t before = fake_call_count("clEnqueueNDRangeKernel");
    assert_ok(oclet_run(test_queue(), kernel, OCLET_RANGE(1000003), out));
    return fake_call_count("clEnqueueNDRangeKernel") - before;
}

TEST(the_decision_to_split_covers_headers_and_defines_and_is_kept) {
    set_up();
    const oclet_source harmless[] = {{"local.h", "get_global_id"}}, telling[] = {{"local.h", "get_global_\\\nsize"}};
    const oclet_build_config pasting = {LIST(oclet_define, {"JOIN(a, b)", "a##b"})};
    const char *source = "#include <local.h>\n" SOURCE;
    for (int round = 0; round < 2; round++) {
        assert_int_equal(launches_for_a_prime(&(oclet_program_desc){.source = source, .headers = harmless, 1}), 2);
        assert_int_equal(launches_for_a_prime(&(oclet_program_desc){.source = source, .headers = telling, 1}), 1);
        assert_int_equal(launches_for_a_prime(&(oclet_program_desc){.source = SOURCE, .config = &pasting}), 1);
        assert_int_equal(launches_for_a_prime(&(oclet_program_desc){.source = SOURCE, .options = "-DL=local"}), 1);
        assert_int_equal(fake_call_count("clCreateProgramWithSource"), 4);
    }
    assert_int_equal(launches_for_a_prime(&(oclet_program_desc){.source = "#include F(x)\n" SOURCE}), 1);
    setenv("POCL_EXTRA_BUILD_FLAGS", "-DN=get_global_size", 1);
    assert_int_equal(launches_for_a_prime(&(oclet_program_desc){.source = SOURCE}), 1);
}
