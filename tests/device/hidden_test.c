/* What a kernel and a program learn of the library and of extensions. A process lists its devices once, so this one has
 * doubles hidden throughout. */
#include "support/test.h"

TEST(hidden_extensions_are_gone_for_the_host_the_algorithms_and_kernels) {
    setenv("OCLET_HIDE_EXTENSIONS", "cl_khr_fp6, cl_khr_fp64;cl_khr_byte_addressable_store\n#error cl_khr_icd", 1);
    const oclet_device *device = oclet_context_get_info(test_context())->devices[0];
    assert_false(test_device()->doubles);
    assert_false(oclet_device_has_extension(device, "cl_khr_fp64"));
    assert_false(oclet_device_has_extension(device, "cl_khr_byte_addressable_store"));
    assert_false(oclet_platform_has_extension(test_device()->platform, "cl_khr_icd"));
    assert_true(oclet_device_has_extension(device, "cl_khr_global_int32_base_atomics"));
    assert_fails(oclet_random(test_queue(), &(oclet_random_desc){.out = test_buffer(OCLET_DOUBLE, 1, NULL)}, NULL),
                 OCLET_ERROR_UNSUPPORTED, "double");

    oclet_buffer *seen = test_buffer(OCLET_INT, 2, NULL);
    oclet_kernel *report = test_kernel("kernel void report(global int *seen) {\n"
                                       "#if defined(cl_khr_fp64) || defined(__opencl_c_fp64)\n"
                                       "    seen[0] = 64;\n"
                                       "#elif defined(cl_khr_global_int32_base_atomics)\n"
                                       "    seen[0] = 32;\n"
                                       "#endif\n"
                                       "    seen[1] = OCLET_VERSION;\n"
                                       "}",
                                       "report");
    assert_ok(oclet_run(test_queue(), report, OCLET_RANGE(1), seen));
    char *next = (char *)oclet_library_version();
    long version = 0;
    for (int part = 0; part < 3; part++, next++)
        version = 100 * version + strtol(next, &next, 10);
    assert_holds(seen, int, 32, (int)version);
}
