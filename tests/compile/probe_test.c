/* Parameter types that take more than a name to know. */
#include "support/programs.h"

static const oclet_parameter *parameters_of(const char *source, oclet_version language) {
    oclet_program *program =
        BUILD(.source = source, .config = &(oclet_build_config){.language = language}, .cache = {.off = true});
    return oclet_kernel_signature(MADE(oclet_program_kernel(program, "k")))->parameters;
}

TEST(incomplete_types_leave_any_number_of_others_resolved) {
    enum { TYPES = 40 };
    const char *types = "struct hidden; typedef float matrix[4][4];\n",
               *list = "global struct hidden *h, global matrix *m";
    for (int i = 0; i < TYPES; i++) {
        types = test_print("%stypedef %s t%d;\n", types, i % 8 ? "short2" : "struct hidden", i);
        list = test_print("%s, global t%d *p%d", list, i, i);
    }
    const oclet_parameter *parameters =
        parameters_of(test_print("%skernel void k(%s) {}", types, list), (oclet_version){0});
    assert_int_equal(parameters[0].element_bytes + parameters[1].element_bytes, 0);
    for (int i = 0; i < TYPES; i++)
        assert_int_equal(parameters[2 + i].element_bytes, i % 8 ? 4 : 0);
}

TEST(bools_and_atomics_have_the_types_that_the_host_holds) {
    skip_unless(oclet_version_at_least(test_device()->version, 3, 0), "the device is older than OpenCL 3.0");
    const oclet_parameter *parameters =
        parameters_of("typedef bool flag; typedef atomic_uint counter;\n"
                      "kernel void k(global bool *a, global flag *b, global atomic_int *c, global counter *d) {}",
                      (oclet_version){3, 0});
    const oclet_type expected[] = {OCLET_UCHAR, OCLET_UCHAR, OCLET_INT, OCLET_UINT};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_int_equal(parameters[i].type, expected[i]);
}

TEST(macros_that_rename_types_mislead_nothing) {
    const oclet_parameter *parameters =
        parameters_of("#define uint unsigned int\n#define float3 float4\n#define double float\n"
                      "typedef uint count; typedef float3 point; typedef double real; typedef short late;\n"
                      "kernel void k(count a, global point *b, real c, late d) {}\n#define late long",
                      (oclet_version){0});
    const oclet_type expected[] = {OCLET_UINT, OCLET_FLOAT4, OCLET_FLOAT, OCLET_SHORT};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_int_equal(parameters[i].type, expected[i]);
}
