/* What a build is asked for, and what it refuses. */
#include "fake/compiler.h"
#include "support/programs.h"

#define SOURCE "kernel void k();"
#define assert_invalid(part, ...) assert_not_made(TRY_BUILD(__VA_ARGS__), OCLET_ERROR_INVALID, part)
#define assert_bad_define(part, ...)                                                                                   \
    assert_invalid(part, .source = SOURCE, .config = &(oclet_build_config){LIST(oclet_define, __VA_ARGS__)})

TEST(a_wrong_descriptor_is_refused) {
    assert_invalid("give either", .label = "nothing");
    assert_invalid("give either", .source = SOURCE, .sources = LIST(oclet_source, {"a", SOURCE}));
    assert_invalid("sources and their count", .sources = (oclet_source[]){{"a", SOURCE}});
    assert_invalid("headers and their count", .source = SOURCE, .header_count = 1);
    assert_invalid("source 2 has neither", .sources = LIST(oclet_source, {"a", SOURCE}, {0}));
    assert_invalid("relative name", .source = SOURCE, .headers = LIST(oclet_source, {"a/../../b.h", ""}));
    assert_invalid("relative name", .source = SOURCE, .headers = LIST(oclet_source, {"/b.h", ""}));
    assert_invalid("two headers are named b.h", .source = SOURCE,
                   .headers = LIST(oclet_source, {"b.h", ""}, {"./b.h", ""}));
    assert_invalid("-I needs a path", .source = SOURCE, .options = "-w -I");
    assert_invalid("count of binaries is 2", .binaries = LIST(oclet_bytes, {"a", 1}, {"b", 1}));
    assert_invalid("binary 1", .binaries = LIST(oclet_bytes, {"", 0}));
    assert_int_equal(fake_call_count("clBuildProgram"), 0);
}

TEST(a_wrong_define_is_refused) {
    assert_bad_define("no macro's name", {"A=1"});
    assert_bad_define("no macro's name", {"F(x)\n#error"});
    assert_bad_define("no macro's name", {NULL, "1"});
    assert_bad_define("open comment", {"A", "1 /* "});
    assert_bad_define("final backslash", {"A", "1 \\"});
    assert_bad_define("out of the range of int", OCLET_DEFINE_INT("A", 1LL << 31));
    assert_bad_define("out of the range of uint", OCLET_DEFINE_UINT("A", -1));
    assert_bad_define("out of the range of float", OCLET_DEFINE_FLOAT("A", 1e39));
    assert_bad_define("must have a text", {"A", .real = 0.5});
    assert_bad_define("must have a text", {"A", .type = OCLET_FLOAT, .integer = 2});
}

TEST(the_size_limit_covers_all_files_together) {
    size_t half = OCLET_MAX_SOURCE_BYTES / 2;
    char *comment = memset(test_memory(half + 1), '/', half);
    assert_invalid("with b.h, the source is longer than the limit of 67108864 bytes",
                   .source = "#include <a.h>\n#include <b.h>\n",
                   .headers = LIST(oclet_source, {"a.h", comment}, {"b.h", comment}));
}

TEST(a_pipe_or_a_folder_with_a_headers_name_is_passed_over) {
    assert_true(system_make_special_file(test_path("a.h")) && system_make_folder(test_path("b.h")));
    oclet_program *program = BUILD(.path = test_text_file("main.cl", "#include \"a.h\"\n#include \"b.h\"\n"),
                                   .headers = LIST(oclet_source, {"a.h", "first"}, {"b.h", "second"}));
    assert_string_equal(oclet_program_source(program, 1).text, "first");
    assert_string_equal(oclet_program_source(program, 2).text, "second");
}

TEST(nvidias_lines_are_mapped_and_its_noise_is_dropped) {
    fake_set_log(
        "<kernel>:2:9: warning: a\n<kernel>:5:1: warning: b\n<kernel>:8:3: warning: c\n"
        "(): Warning: Function k is a kernel, so overriding noinline attribute. The function may be inlined.\n\n");
    oclet_program *program = BUILD(.sources = LIST(oclet_source, {"a.cl", "1\n2\n"}, {"b.cl", "1\r\n2\r\n3"}),
                                   .config = &(oclet_build_config){LIST(oclet_define, {"A"})});
    assert_string_equal(oclet_program_log(program, 0),
                        "<defines>:1:9: warning: a\na.cl:2:1: warning: b\nb.cl:2:3: warning: c\n");
}

TEST(a_program_is_built_only_for_the_chosen_devices) {
    fake_add_kernel("k", "", NULL);
    fake_add_device((fake_device){"A"});
    fake_add_device((fake_device){"B"});
    oclet_context *context = MADE(oclet_context_create(&(oclet_context_desc){.every_match = true}));
    oclet_device *const *devices = oclet_context_get_info(context)->devices;
    oclet_build_config config = {.devices = &devices[1], 1};
    const oclet_program_desc desc = {
        .source = "#error on A\n" SOURCE, .config = &config, .cache = {.folder = test_path("c")}};
    unsetenv("OCLET_CACHE");
    for (oclet_program_origin origin = OCLET_FROM_SOURCE; origin <= OCLET_FROM_CACHE; origin++) {
        oclet_program *program = MADE(oclet_program_build(context, &desc));
        assert_origin(program, origin);
        assert_int_equal(oclet_program_status(program, 0), OCLET_BUILD_NONE);
        assert_int_equal(oclet_program_status(program, 1), OCLET_BUILD_SUCCEEDED);
        oclet_kernel *kernel = MADE(oclet_program_kernel(program, "k"));
        assert_null(oclet_kernel_get_limits(kernel, 0));
        assert_ok(
            oclet_run(oclet_queue_create(context, &(oclet_queue_desc){.device_index = 1}), kernel, OCLET_RANGE(1)));
        assert_refused(oclet_run(oclet_queue_create(context, NULL), kernel, OCLET_RANGE(1)),
                       "not built for device \"A\"");
    }
    assert_invalid("device \"B\" is not in", .source = SOURCE, .config = &config);
    config = (oclet_build_config){.devices = LIST(oclet_device *, devices[0], devices[0])};
    assert_invalid("listed twice", .source = SOURCE, .config = &config);
    assert_ok(oclet_context_close(context));
}

TEST(adoption_refuses_what_it_cannot_use_and_leaks_nothing) {
    fake_add_kernel("k", "?", NULL);
    oclet_context *other = MADE(oclet_context_create(NULL));
    const char *source = SOURCE;
    cl_program raw = clCreateProgramWithSource(oclet_context_handle(other), 1, &source, NULL, NULL);
    assert_not_made(oclet_program_adopt(other, raw), OCLET_ERROR_INVALID, "has not been built");
    assert_int_equal(clBuildProgram(raw, 0, NULL, NULL, NULL, NULL), CL_SUCCESS);
    assert_not_made(oclet_program_adopt(test_context(), raw), OCLET_ERROR_INVALID, "another driver context");
    assert_not_made(oclet_context_adopt(NULL, NULL), OCLET_ERROR_INVALID, "NULL");
    assert_not_made(oclet_platform_adopt(NULL), OCLET_ERROR_NOT_FOUND, "no such platform");

    cl_kernel handle = clCreateKernel(raw, "k", NULL);
    oclet_kernel *kernel = NULL;
    for (size_t nth = 1; !kernel; nth++) {
        fake_fail_call(NULL, nth, CL_OUT_OF_RESOURCES, false);
        oclet_context *twin = oclet_context_adopt(oclet_context_handle(other), NULL);
        kernel = oclet_kernel_adopt(twin, handle);
        assert_true(kernel || oclet_last_error()->cl_code == CL_OUT_OF_RESOURCES);
        oclet_release(twin);
    }
    fake_fail_call(NULL, 0, CL_SUCCESS, false);
    assert_int_equal(oclet_kernel_signature(kernel)->parameters[0].kind, OCLET_PARAMETER_UNKNOWN);
    oclet_release(kernel);
    clReleaseKernel(handle);
    clReleaseProgram(raw);
    assert_ok(oclet_context_close(other));
}

TEST(a_device_without_spirv_says_so) {
    const uint32_t module[8] = {0x07230203};
    assert_not_made(TRY_BUILD(.spirv = {module, sizeof module}), OCLET_ERROR_UNSUPPORTED, "does not take SPIR-V");
}

TEST(kernels_are_listed_by_name) {
    fake_add_kernel("zeta", "int a", NULL);
    fake_add_kernel("alpha", "int a", NULL);
    oclet_program *program = BUILD(.source = "zeta alpha");
    assert_int_equal(oclet_program_kernel_count(program), 2);
    assert_string_equal(oclet_label(oclet_program_kernel_at(program, 0)), "alpha");
    assert_ptr_equal(MADE(oclet_program_kernel_at(program, 1)), oclet_program_kernel(program, "zeta"));
    assert_not_made(oclet_program_kernel_at(program, 2), OCLET_ERROR_INVALID, "has 2 kernels");
}
