/* Listing and choosing devices. */
#include "fake/fake.h"
#include "support/test.h"

#define SELECT(...) oclet_device_select(&(oclet_device_filter){__VA_ARGS__})
#define assert_chooses(name, ...) assert_string_equal(oclet_label(MADE(SELECT(__VA_ARGS__))), name)
#define assert_not_found(call, ...) assert_not_made(call, OCLET_ERROR_NOT_FOUND, __VA_ARGS__)

static void add_workstation(void) {
    fake_add_platform((fake_platform){"Portable Computing Language", "The pocl project"});
    fake_add_device((fake_device){"Intel Xeon", .type = CL_DEVICE_TYPE_CPU, .compute_units = 256, .svm = true,
                                  .memory_bytes = 1ull << 38, .extensions = "cl_khr_fp64 cl_khr_fp16_x"});
    fake_add_platform((fake_platform){"Intel Graphics", "Intel Corporation", "OpenCL 2.1 "});
    fake_add_device((fake_device){"Iris", .compute_units = 96, .unified_memory = true, .images = true,
                                  .extensions = "cl_khr_fp16 cl_APPLE_gl_sharing"});
    fake_add_platform((fake_platform){"NVIDIA CUDA", "NVIDIA Corporation"});
    fake_add_device((fake_device){"  Small ", .compute_units = 10, .id = 0x3b, .in_order_only = true,
                                  .extensions = "cl_khr_gl_sharing cl_khr_pci_bus_info cl_khr_device_uuid"});
    fake_add_device((fake_device){"Big H100", .compute_units = 80, .big_endian = true});
}

TEST(a_child_process_would_see_every_driver) {
#ifdef _WIN32
    test_skip("on Windows, the loader works on a copy of the variable");
#endif
    setenv("OCL_ICD_FILENAMES", "fake_one.so:fake_two.so", 1);
    assert_string_equal(test_device()->name, "Fake GPU");
    assert_string_equal(getenv("OCL_ICD_FILENAMES"), "fake_one.so:fake_two.so");
}

TEST(no_loader_is_named_and_another_can_be_tried) {
    assert_ok(oclet_set_driver_path("/nonexistent/libOpenCL.so"));
    assert_not_found(oclet_context_create(NULL), "no OpenCL loader", "/nonexistent/libOpenCL.so");
    assert_ok(oclet_set_driver_path(FAKE_DRIVER_FOLDER "/libfake_opencl_1_1.so"));
    assert_not_made(oclet_context_create(NULL), OCLET_ERROR_UNSUPPORTED, "has no clEnqueue", "OpenCL 1.2");
    assert_ok(oclet_set_driver_path(FAKE_DRIVER_FOLDER "/libfake_opencl.so"));
    assert_string_equal(test_device()->name, "Fake GPU");
    assert_refused(oclet_set_driver_path("other.so"), "already open");
}

TEST(no_platform_is_named) {
    fake_list_no_platforms();
    assert_not_found(oclet_context_create(NULL), "no OpenCL platform", "PoCL");
}

TEST(no_device_is_named) {
    fake_add_platform((fake_platform){"Empty"});
    fake_add_platform((fake_platform){"Broken", .device_list_error = CL_OUT_OF_RESOURCES});
    assert_not_found(oclet_context_create(NULL), "no OpenCL device:", "Empty has no devices",
                     "Broken failed: CL_OUT_OF_RESOURCES");
}

TEST(a_failing_or_empty_platform_or_device_hides_nothing) {
    fake_add_platform((fake_platform){"Broken", .device_list_error = CL_INVALID_PLATFORM});
    fake_add_platform((fake_platform){"Empty"});
    fake_add_platform((fake_platform){"Good"});
    fake_add_device((fake_device){"Mute", .query_error = CL_INVALID_DEVICE});
    fake_add_device((fake_device){"Busy", .unavailable = true, .compute_units = 99});
    fake_add_device((fake_device){"Ancient", .version = "OpenCL 1.1 old", .compute_units = 99});
    fake_add_device((fake_device){"Garbled", .version = "three", .compute_units = 99});
    fake_add_device((fake_device){"Works"});
    assert_string_equal(test_device()->name, "Works");
    assert_not_found(SELECT(.doubles = true), "Busy (Good): is not available",
                     "Ancient (Good): has OpenCL 1.1, not 1.2", "Works (Good): unsupported: doubles");

    oclet_platform *const *platforms;
    size_t count;
    assert_ok(oclet_platforms(&platforms, &count));
    assert_int_equal(count, 3);
    assert_int_equal(oclet_platform_get_info(platforms[0])->status, CL_INVALID_PLATFORM);
    assert_int_equal(oclet_platform_get_info(platforms[2])->device_count, 4);
}

TEST(the_default_order_is_discrete_then_integrated_then_cpu) {
    add_workstation();
    static const char *const expected[] = {"Big H100", "Small", "Iris", "Intel Xeon"};
    oclet_device *devices[8];
    size_t count;
    assert_ok(oclet_device_select_all(NULL, devices, COUNT_OF(devices), &count));
    assert_int_equal(count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_string_equal(oclet_label(devices[i]), expected[i]);
    assert_string_equal(test_device()->name, "Big H100");
}

static void check_tie(cl_uchar first, cl_uchar second) {
    fake_add_device((fake_device){"Twin", .extensions = "cl_khr_pci_bus_info", .id = first});
    fake_add_device((fake_device){"Twin", .extensions = "cl_khr_pci_bus_info", .id = second});
    assert_string_equal(test_device()->bus_id, "0000:01:00.0");
    assert_string_equal(oclet_device_get_info(MADE(SELECT("twin:1")))->bus_id, "0000:02:00.0");
}

TEST(a_tie_goes_to_the_lower_address) {
    check_tie(1, 2);
}

TEST(a_tie_does_not_depend_on_the_order_of_listing) {
    check_tie(2, 1);
}

TEST(selectors) {
    add_workstation();
    static const char *const cases[][2] = {
        {"gpu", "Big H100"},
        {"CPU", "Intel Xeon"},
        {"gpu:1", "Small"},
        {"gpu:2", "Iris"},
        {"3", "Intel Xeon"},
        {"nvidia", "Big H100"},
        {" NVIDIA , gpu : 1 ", "Small"},
        {"pocl", "Intel Xeon"},
        {"intel", "Iris"},
        {"xeon", "Intel Xeon"},
        {"h100", "Big H100"},
        {"0000:3b:00.0", "Small"},
        {"ab010203-0405-0607-0809-0a0b0c0d0e3b", "Small"},
        {"all", "Big H100"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_chooses(cases[i][1], cases[i][0]);

    assert_not_found(SELECT("gpu:3"), "\"gpu:3\"", "Iris (Intel Graphics): is match number 2",
                     "Intel Xeon (Portable Computing Language): its type is cpu");
    assert_not_found(SELECT("radeon"), "does not match \"radeon\"");
    assert_not_found(SELECT("99999999999999999999999"), "is match number 3");
    const char *const malformed[] = {"gpu:", "gpu,,cpu", ",", "a,b,c,d,e,f,g,h,i",
                                     memset(test_memory(5000), 'x', 5000)};
    for (size_t i = 0; i < COUNT_OF(malformed); i++)
        assert_not_made(SELECT(malformed[i]), OCLET_ERROR_INVALID, "device selector");
}

TEST(the_variable_selects_unless_the_filter_has_a_selector) {
    add_workstation();
    setenv("OCLET_DEVICE", "cpu", 1);
    assert_string_equal(test_device()->name, "Intel Xeon");
    assert_chooses("Big H100", .selector = "all");
    assert_not_found(SELECT(.images = true), "OCLET_DEVICE=\"cpu\"", "unsupported: images");
}

static bool has_short_name(oclet_device *device, void *limit) {
    return strlen(oclet_label(device)) <= *(size_t *)limit;
}

TEST(hard_filters) {
    add_workstation();
    assert_chooses("Intel Xeon", .platform = "POCL");
    assert_chooses("Intel Xeon", .types = OCLET_DEVICE_CPU | OCLET_DEVICE_ACCELERATOR);
    assert_chooses("Iris", .extensions = "cl_khr_fp16");
    assert_chooses("Small", .extensions = " cl_khr_device_uuid  cl_khr_gl_sharing");
    assert_chooses("Iris", .halves = true);
    assert_chooses("Intel Xeon", .doubles = true);
    assert_chooses("Intel Xeon", .svm = true);
    assert_chooses("Small", .gl_sharing = true);
    assert_chooses("Iris", .gl_sharing = true, .out_of_order = true);
    assert_chooses("Small", .byte_order = OCLET_LITTLE_ENDIAN);
    assert_chooses("Intel Xeon", .min_memory_bytes = 1ull << 31);
    assert_chooses("Intel Xeon", .min_allocation_bytes = 1ull << 30);
    assert_chooses("Iris", .accept = has_short_name, .user = &(size_t){4});
    assert_not_found(SELECT(.images = true, .min_version = {3, 0}), "has OpenCL 2.1, not 3.0");
    assert_not_found(SELECT("h100", .svm = true), "unsupported: shared virtual memory");
    assert_not_found(SELECT("cpu", .extensions = "cl_khr_fp16"), "unsupported: cl_khr_fp16");
}

TEST(preferences_apply_in_order) {
    add_workstation();
    assert_chooses("Intel Xeon", .prefer = {OCLET_PREFER_MEMORY});
    assert_chooses("Small", .prefer = {OCLET_PREFER_HOST_BYTE_ORDER});
    assert_chooses("Iris", .prefer = {OCLET_PREFER_GPU, OCLET_PREFER_COMPUTE});
    assert_chooses("Intel Xeon", .prefer = {OCLET_PREFER_SHARED_MEMORY, OCLET_PREFER_NEWEST});
    assert_chooses("Small", .prefer = {OCLET_PREFER_NEWEST, OCLET_PREFER_GL_SHARING});
}

TEST(properties_are_typed_and_parsed) {
    add_workstation();
    oclet_device *iris = MADE(SELECT("iris"));
    const oclet_device_info *info = oclet_device_get_info(iris);
    assert_true(info->version.major == 2 && info->version.minor == 1);
    assert_true(info->c_version.major == 1 && info->c_version.minor == 2);
    assert_int_equal(info->alignment_bytes, 128); // the driver says 1024 bits
    assert_string_equal(info->uuid, "");
    assert_true(oclet_device_has_extension(iris, "cl_khr_fp16"));
    assert_false(oclet_device_has_extension(iris, "cl_khr_fp1") || oclet_device_has_extension(iris, ""));

    cl_uint units = 0;
    assert_ok(oclet_device_query(iris, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
    assert_int_equal(units, 96);
    assert_fails(oclet_device_query(iris, 0xdead, 0, NULL, NULL), OCLET_ERROR_DRIVER, "0xdead", "CL_INVALID_VALUE");
}

TEST(extension_functions_resolve_per_platform) {
    add_workstation();
    oclet_platform *const *platforms;
    size_t count;
    assert_ok(oclet_platforms(&platforms, &count));
    oclet_function first = oclet_platform_function(platforms[0], "clFakeFunction");
    assert_true(first && first != oclet_platform_function(platforms[1], "clFakeFunction"));
    assert_not_made(oclet_platform_function(platforms[0], "clOther"), OCLET_ERROR_UNSUPPORTED,
                    "has no function clOther");
}

TEST(a_platform_has_its_handle_and_its_extensions) {
    add_workstation();
    const oclet_device_info *xeon = oclet_device_get_info(MADE(SELECT("xeon")));
    assert_string_equal(oclet_device_type_name(xeon->type), "cpu");
    assert_ptr_equal(oclet_platform_adopt(oclet_platform_handle(xeon->platform)), xeon->platform);
    assert_true(oclet_platform_has_extension(xeon->platform, "cl_khr_icd"));
    assert_false(oclet_platform_has_extension(xeon->platform, "cl_khr_fp64"));
}
