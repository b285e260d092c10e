/* A real driver's binaries, coming back from the cache, from a saved file and from the user. */
#include "support/programs.h"

#include <oclet/addon.h>

static const char source[] = "typedef float2 pair;\n"
                             "typedef struct { long a; char b; } record;\n"
                             "kernel void take(global const pair *pairs, record r, local pair *room) {}\n"
                             "#define VALUE 42\n" GET_VALUE;

static void assert_fully_checked(oclet_program *program, int value) {
    assert_int_equal(test_value(program), value);
    oclet_kernel *take = MADE(oclet_program_kernel(program, "take"));
    const oclet_parameter *parameters = oclet_kernel_signature(take)->parameters;
    assert_string_equal(parameters[0].declaration, "global const pair *");
    assert_int_equal(parameters[0].type, OCLET_FLOAT2);
    assert_int_equal(parameters[2].kind, OCLET_PARAMETER_LOCAL);
    struct {
        int a;
    } small = {0};
    assert_refused(oclet_run(test_queue(), take, OCLET_RANGE(1), OCLET_NULL, OCLET_VALUE(small), OCLET_LOCAL(1)),
                   "argument 2 (r) is record (16 bytes)");
}

TEST(a_cached_or_saved_program_is_checked_exactly_as_a_fresh_one) {
    const oclet_program_desc desc = {.source = source, .cache = {.folder = test_path("cache")}};
    const oclet_program_origin origins[] = {OCLET_FROM_SOURCE, test_origin_of_a_repeat()};
    for (size_t i = 0; i < COUNT_OF(origins); i++) {
        oclet_program *program = MADE(oclet_program_build(test_context(), &desc));
        assert_origin(program, origins[i]);
        assert_fully_checked(program, 42);
        assert_string_equal(oclet_program_source(program, 0).text, source);
        assert_ok(oclet_program_save(program, test_path("saved"), &(oclet_save_desc){.without_source = true}));
        assert_ok(test_close_context());

        program = MADE(oclet_program_load(test_context(), test_path("saved")));
        assert_origin(program, OCLET_FROM_SAVED);
        assert_fully_checked(program, 42);
    }
}

TEST(a_binary_that_was_asked_back_makes_a_program) {
    oclet_bytes binary;
    assert_ok(oclet_program_binary(BUILD(.source = source), 0, &binary));
    oclet_program *program = BUILD(.binaries = &binary, 1);
    assert_origin(program, OCLET_FROM_BINARIES);
    assert_int_equal(test_value(program), 42);
    assert_null(oclet_program_source(program, 0).text);
    assert_refused(oclet_program_binary(program, 1, &binary), "not built for device 1");
}

TEST(a_program_whose_binary_is_replaced_keeps_its_types) {
    oclet_bytes binary;
    char *other = test_print("%s", source);
    *strstr(other, "42") = '5';
    assert_ok(oclet_program_binary(BUILD(.source = other), 0, &binary));
    const oclet_program_desc desc = {.source = source, .cache = {.folder = test_path("cache")}};
    oclet_program *program = MADE(oclet_program_build(test_context(), &desc));
    assert_refused(oclet_program_replace_binary(program, (oclet_bytes){0}), "empty");
    assert_ok(oclet_program_replace_binary(program, binary));
    assert_fully_checked(program, 52);
    assert_refused(oclet_program_replace_binary(program, binary), "no kernel in use");
    assert_ok(test_close_context());
    assert_fully_checked(MADE(oclet_program_build(test_context(), &desc)), 42);
}

TEST(a_file_of_version_1_from_other_hardware_is_built_from_its_source) {
    oclet_program *program = BUILD(.path = FIXTURES "/version-1.oclet", .cache = {.off = true});
    assert_origin(program, OCLET_FROM_SOURCE);
    assert_int_equal(test_value(program), 3 + 4);
}

TEST(a_kernel_and_a_parameter_may_be_named_like_built_in_functions) {
    const oclet_program_desc desc = {.source = "kernel void step(global int *length) { *length = 5; }",
                                     .cache = {.folder = test_path("cache")}};
    for (oclet_program_origin origin = OCLET_FROM_SOURCE; origin <= test_origin_of_a_repeat(); origin++) {
        oclet_program *program = oclet_program_build(test_context(), &desc);
        skip_unless(program || oclet_last_error()->status != OCLET_ERROR_BUILD, "the compiler reserves the name");
        assert_origin(program, origin);
        oclet_kernel *step = MADE(oclet_program_kernel(program, "step"));
        assert_string_equal(oclet_kernel_signature(step)->parameters[0].name, "length");
        oclet_buffer *out = test_buffer(OCLET_INT, 1, NULL);
        assert_ok(oclet_run(test_queue(), step, OCLET_RANGE(1), out));
        assert_holds(out, int, 5);
    }
}

TEST(taking_a_binary_leaves_program_scope_variables_alone) {
    const oclet_program_desc desc = {.source = "global int counter = 40;\n#define VALUE counter++\n" GET_VALUE,
                                     .options = "-cl-std=CL3.0",
                                     .cache = {.folder = test_path("cache")}};
    oclet_program *first = oclet_program_build(test_context(), &desc);
    skip_unless(first || oclet_last_error()->status != OCLET_ERROR_BUILD, "the device has no program-scope variables");
    oclet_program_desc uncached = desc;
    uncached.cache.off = true;
    oclet_program *object = MADE(oclet_program_compile(test_context(), &desc));
    oclet_program *programs[] = {
        first,
        oclet_program_build(test_context(), &desc),
        oclet_program_build(test_context(), &uncached),
        oclet_program_link(test_context(), &(oclet_link_desc){.inputs = &object, 1}),
    };
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        oclet_bytes binary;
        assert_ok(oclet_program_binary(programs[i], 0, &binary));
        assert_int_equal(test_value(programs[i]), 40);
        assert_ok(oclet_program_save(programs[i], test_path("saved"), NULL));
        assert_int_equal(test_value(programs[i]), 41);
    }
    assert_int_equal(test_value(MADE(oclet_program_load(test_context(), test_path("saved")))), 40);
}
