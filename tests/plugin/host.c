/* A plain OpenCL program that loads a plug-in on a thread, lends it its objects, unloads it, and goes on. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <dlfcn.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static const char *plugin_path;
static cl_context context;
static cl_command_queue queue;
static cl_mem data;
static cl_event written;

static void *use_plugin(void *result) {
    int (*scale)(cl_context, cl_command_queue, cl_mem, cl_event);
    void *plugin = dlopen(plugin_path, RTLD_NOW), *symbol = plugin ? dlsym(plugin, "plugin_scale") : NULL;
    memcpy(&scale, &symbol, sizeof scale);
    *(int *)result = !symbol || scale(context, queue, data, written) || dlclose(plugin);
    return NULL;
}

static void the_host_goes_on_after_each_unload(void **state) {
    (void)state;
    cl_platform_id platform;
    cl_device_id device;
    assert_int_equal(clGetPlatformIDs(1, &platform, NULL), CL_SUCCESS);
    assert_int_equal(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), CL_SUCCESS);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    data = clCreateBuffer(context, CL_MEM_READ_WRITE, 4 * sizeof(int), NULL, NULL);

    for (int round = 0; round < 3; round++) {
        const int input[4] = {1, 2, 3, round}, expected[4] = {10, 20, 30, 10 * round};
        int output[4], result = -1;
        pthread_t thread;
        assert_int_equal(clEnqueueWriteBuffer(queue, data, CL_FALSE, 0, sizeof input, input, 0, NULL, &written), 0);
        assert_int_equal(pthread_create(&thread, NULL, use_plugin, &result) || pthread_join(thread, NULL), 0);
        assert_int_equal(result, 0);
        assert_null(dlopen(plugin_path, RTLD_NOW | RTLD_NOLOAD));
        assert_int_equal(clEnqueueReadBuffer(queue, data, CL_TRUE, 0, sizeof output, output, 0, NULL, NULL), 0);
        assert_memory_equal(output, expected, sizeof output);
        clReleaseEvent(written);
    }
    assert_int_equal(clReleaseMemObject(data) || clReleaseCommandQueue(queue) || clReleaseContext(context), 0);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_host_goes_on_after_each_unload)};
    plugin_path = argv[argc - 1];
    return cmocka_run_group_tests(tests, NULL, NULL);
}
