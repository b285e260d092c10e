/* Objects, libraries and SPIR-V, on a real driver. */
#include "support/programs.h"

#define COMPILE(...) MADE(oclet_program_compile(test_context(), &(oclet_program_desc){__VA_ARGS__}))
#define TRY_LINK(...) oclet_program_link(test_context(), &(oclet_link_desc){__VA_ARGS__})

static const char caller[] = "#include <twice.h>\n#define VALUE twice(21)\n" GET_VALUE;
static const oclet_source header = {"twice.h", "int twice(int x);"};

TEST(objects_and_libraries_link_into_a_program_that_can_be_saved) {
    oclet_program *main_part = COMPILE(.source = caller, .headers = &header, 1, .label = "main");
    oclet_program *helper = COMPILE(.source = "int twice(int x) { return 2 * x; }");
    assert_not_made(oclet_program_kernel(main_part, "get"), OCLET_ERROR_INVALID, "\"main\" has no kernels until");
    assert_refused(oclet_program_save(main_part, test_path("a"), NULL), "link program \"main\" first");

    oclet_program *library = MADE(TRY_LINK(.inputs = &helper, 1, .library = true));
    oclet_program *linked = MADE(TRY_LINK(.inputs = LIST(oclet_program *, main_part, library)));
    assert_origin(linked, OCLET_FROM_LINKER);
    assert_int_equal(test_value(linked), 42);
    assert_ok(oclet_program_save(linked, test_path("a"), NULL));
    assert_int_equal(test_value(oclet_program_load(test_context(), test_path("a"))), 42);
    assert_not_made(TRY_LINK(.inputs = &linked, 1), OCLET_ERROR_INVALID, "is no object or library");
    if (!test_is_simulated()) // Oclgrind finds out only when a kernel is made
        assert_not_made(TRY_LINK(.inputs = &main_part, 1), OCLET_ERROR_BUILD, "cannot build");
}

TEST(each_kernels_typedefs_are_those_of_its_own_object) {
    oclet_program *linked = MADE(
        TRY_LINK(.inputs = LIST(oclet_program *,
                                COMPILE(.source = "typedef float item; kernel void a(global item *p) { *p = 1; }"),
                                COMPILE(.source = "typedef short item; kernel void b(global item *p) { *p = 2; }"))));
    const oclet_parameter *a = oclet_kernel_signature(MADE(oclet_program_kernel(linked, "a")))->parameters;
    const oclet_parameter *b = oclet_kernel_signature(MADE(oclet_program_kernel(linked, "b")))->parameters;
    skip_unless(a->kind != OCLET_PARAMETER_UNKNOWN, "the driver does not describe a linked kernel's parameters");
    assert_int_equal(a->type, OCLET_FLOAT);
    assert_int_equal(b->type, OCLET_SHORT);
}

#define OP(code, ...) (uint32_t)(sizeof((uint32_t[]){0, __VA_ARGS__}) / 4 << 16 | (code)), __VA_ARGS__

TEST(spirv_builds_from_memory_or_a_file_and_is_cached) {
    enum { GET = 1, VOID, INT, POINTER, FUNCTION, ANSWER, OUT, START, ID_BOUND };
    const uint32_t module[] = {
        0x07230203,
        0x10000,
        0,
        ID_BOUND,
        0,
        OP(17, 4),                       // Capability Addresses
        OP(17, 6),                       // Capability Kernel
        OP(14, 2, 2),                    // MemoryModel Physical64 OpenCL
        OP(15, 6, GET, 0x746567),        // EntryPoint Kernel "get"
        OP(3, 3, 102000),                // Source OpenCL_C 1.2
        OP(21, INT, 32, 0),              // TypeInt
        OP(43, INT, ANSWER, 42),         // Constant
        OP(19, VOID),                    // TypeVoid
        OP(32, POINTER, 5, INT),         // TypePointer CrossWorkgroup
        OP(33, FUNCTION, VOID, POINTER), // TypeFunction
        OP(54, VOID, GET, 0, FUNCTION),  // Function
        OP(55, POINTER, OUT),            // FunctionParameter
        OP(248, START),                  // Label
        OP(62, OUT, ANSWER),             // Store
        1 << 16 | 253,                   // Return
        1 << 16 | 56,                    // FunctionEnd
    };
    assert_not_made(TRY_BUILD(.spirv = {module, sizeof module - 1}), OCLET_ERROR_INVALID, "not a whole SPIR-V module");
    const oclet_cache_desc cache = {.folder = test_path("cache")};
    oclet_program *program = TRY_BUILD(.spirv = {module, sizeof module}, .cache = cache);
    skip_unless(program || oclet_last_error()->status != OCLET_ERROR_UNSUPPORTED, "the device does not take SPIR-V");
    assert_int_equal(test_value(program), 42);
    program = BUILD(.path = test_file("a.spv", module, sizeof module), .cache = cache);
    assert_origin(program, OCLET_FROM_CACHE);
    assert_int_equal(test_value(program), 42);
}

TEST(a_program_may_have_no_kernels) {
    for (int cached = 0; cached < 2; cached++)
        assert_int_equal(oclet_program_kernel_count(test_program("float same(float x) { return x; }")), 0);
}
