/* Workloads that build programs. */
#include "workloads.h"

void write_program_inputs(void) {
    test_text_file("input/add.cl",
                   "#include \"inner/outer.h\"\n#define ANGLE(name) <name.h>\n#include ANGLE(given)\n" ADD_SOURCE);
    test_text_file("input/inner/outer.h", "#include \"inner.h\"\n");
    test_text_file("input/inner/inner.h", "#pragma once\nconstant int inner = ONE;\n");
}

static const oclet_define defines[] = {OCLET_DEFINE_INT("ONE", 1)};
static const oclet_build_config config = {defines, COUNT_OF(defines)};
static const oclet_source given = {"given.h", "constant int given = inner;\n"};
#define FROM_FILES .path = INPUT("add.cl"), .headers = &given, .header_count = 1, .config = &config

static oclet_status expect_adding(oclet_context *context, oclet_program *program) {
    oclet_queue *queue = oclet_queue_create(context, NULL);
    oclet_buffer *buffer = INTS(context, 1, 2, 3);
    TRY(oclet_run(queue, oclet_program_kernel(program, "add"), OCLET_RANGE(3), buffer, OCLET_VALUE(10)));
    return EXPECT_INTS(queue, buffer, 11, 12, 13);
}

oclet_status build_and_add(oclet_context *context) {
    return expect_adding(context,
                         oclet_program_build(context, &(oclet_program_desc){.source = ADD_SOURCE, .cache.off = true}));
}

oclet_status build_with_cache(oclet_context *context) {
    const oclet_program_desc desc = {FROM_FILES, .cache = {.folder = OUTPUT("cache")}};
    TRY(STATUS_OF(oclet_program_build(context, &desc)));
    TRY(expect_adding(context, oclet_program_build(context, &desc)));
    oclet_cache_info info;
    TRY(oclet_cache_query(&desc.cache, &info));
    return oclet_cache_clear(&desc.cache);
}

// The second program reads what the first has learnt.
oclet_status tune_groups(oclet_context *context) {
    enum { ITEMS = 512, LAUNCHES = 16 };
    const oclet_program_desc desc = {.source = ADD_SOURCE, .cache = {.folder = OUTPUT("cache")}};
    oclet_program *program = oclet_program_build(context, &desc);
    oclet_queue *queue = oclet_queue_create(context, NULL);
    oclet_buffer *sums = oclet_buffer_create(context, &(oclet_buffer_desc){.type = OCLET_INT, .count = ITEMS});
    for (int i = 1; i <= LAUNCHES; i++) {
        if (i == LAUNCHES) {
            oclet_release(program);
            program = oclet_program_build(context, &desc);
        }
        TRY(oclet_run(queue, oclet_program_kernel(program, "add"), OCLET_RANGE(ITEMS), sums, OCLET_VALUE(1)));
        if (i % 3 == 0)
            TRY(oclet_queue_finish(queue));
    }
    cl_int expected[ITEMS];
    for (size_t i = 0; i < ITEMS; i++)
        expected[i] = LAUNCHES;
    TRY(expect_ints(queue, sums, expected, ITEMS));
    return oclet_cache_clear(&desc.cache);
}

// The second program finds its checks in the cache. A fault may leave a kernel unchecked, but then it must say so.
oclet_status use_checks(oclet_context *context) {
    const oclet_program_desc desc = {.source = "#ifdef CLK_LOCAL_MEM_FENCE\n" ADD_SOURCE "#endif\n"};
    TRY(expect_adding(context, oclet_program_build(context, &desc)));
    oclet_kernel *kernel = oclet_program_kernel(oclet_program_build(context, &desc), "add");
    oclet_queue *queue = oclet_queue_create(context, NULL);
    oclet_buffer *view = oclet_buffer_view(INTS(context, 1, 2, 3), &(oclet_view_desc){.count = 2});
    TRY(oclet_run(queue, kernel, OCLET_RANGE(3), view, OCLET_VALUE(10)));
    oclet_status status = oclet_queue_finish(queue);
    if (status != OCLET_ERROR_INVALID) {
        EXPECT(status != OCLET_OK || (inject_victim() && oclet_kernel_unchecked(kernel)));
        return status;
    }
    EXPECT(inject_victim() || strstr(oclet_last_error()->message, "<source>:2: add: work-item 2 updates element 2"));
    return OCLET_OK;
}

oclet_status save_and_load(oclet_context *context) {
    oclet_program *program = oclet_program_build(context, &(oclet_program_desc){FROM_FILES});
    for (int replacing = 0; replacing < 2; replacing++)
        TRY(oclet_program_save(program, OUTPUT("add.oclet"), NULL));
    return expect_adding(context, oclet_program_load(context, OUTPUT("add.oclet")));
}

static void pay_callback(oclet_program *program, oclet_status status, void *user) {
    (void)program, (void)status, (void)user;
    callbacks_owed--;
}

oclet_status build_in_background(oclet_context *context) {
    oclet_program *program = oclet_program_start(context, &(oclet_program_desc){FROM_FILES}, pay_callback, NULL);
    callbacks_owed += program != NULL;
    TRY(oclet_program_wait(program));
    oclet_bytes binary;
    TRY(oclet_program_binary(program, 0, &binary));
    return expect_adding(context,
                         oclet_program_build(context, &(oclet_program_desc){.binaries = &binary, .binary_count = 1}));
}

oclet_status compile_and_link(oclet_context *context) {
    oclet_program *object = oclet_program_compile(context, &(oclet_program_desc){FROM_FILES});
    oclet_program *linked = oclet_program_link(context, &(oclet_link_desc){.inputs = &object, .input_count = 1});
    TRY(STATUS_OF(linked));
    TRY(STATUS_OF(oclet_kernel_adopt(context, oclet_kernel_handle(oclet_program_kernel(linked, "add")))));
    return expect_adding(context, linked);
}

// A double for a `real` is converted only if the probe has run, so a probe that fails must not be passed over.
oclet_status use_structs(oclet_context *context) {
    static const char source[] = "typedef float real; typedef struct { int a, b; } pair;\n"
                                 "kernel void put(global int *out, pair p, real r) { *out = p.a + p.b + (int)r; }";
    const struct { cl_int a, b; } pair = {1, 2};
    oclet_queue *queue = oclet_queue_create(context, NULL);
    oclet_program *program = oclet_program_build(context, &(oclet_program_desc){.source = source, .cache.off = true});
    oclet_buffer *out = INTS(context, 0);
    TRY(oclet_run(queue, oclet_program_kernel(program, "put"), OCLET_RANGE(1), out, OCLET_VALUE(pair), 4.0));
    return EXPECT_INTS(queue, out, 7);
}
