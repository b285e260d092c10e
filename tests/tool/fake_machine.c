/* Loaded through OCLET_DRIVER, this gives the tool a machine of fake devices. Nothing on it is compiled, so a run takes
 * milliseconds, and tests of files and numbers can afford hundreds. */
#include "fake/fake.h"

#include <CL/cl_icd.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static void add_devices(void) {
    fake_add_platform((fake_platform){.name = "Soft"});
    fake_add_device((fake_device){.name = "Many cores", .type = CL_DEVICE_TYPE_CPU, .compute_units = 128});
    fake_add_platform((fake_platform){.name = "Broken", .device_list_error = CL_OUT_OF_RESOURCES});
    static cl_icd_dispatch table;
    memset(&table, 1, sizeof table);
    table.clEnqueueNativeKernel = NULL;
    fake_add_platform((fake_platform){.name = "Hard", .dispatch = &table});
    fake_add_device((fake_device){.name = "Small GPU", .extensions = "cl_khr_pci_bus_info", .id = 0x3b});
    fake_add_device(
        (fake_device){.name = "Large GPU", .extensions = "cl_khr_device_uuid cl_khr_fp64", .compute_units = 64});
    fake_add_device((fake_device){.name = "Sleeping GPU", .unavailable = true});
    fake_add_device((fake_device){.name = "Backward", .type = CL_DEVICE_TYPE_ACCELERATOR, .big_endian = true});
}

// It is old, and its text and its memory are as awkward as can be. A second, which is not available, is a problem.
static void add_odd_devices(void) {
    static const char name[] =
        "<script>alert(\"&amp;\")</script> %s caf\xc3\xa9 \xff\xc3 \xf4\x90\x80\x80 \x1b[2J\n\xc2\x9b";
    fake_add_platform((fake_platform){.name = name, .vendor = name, .version = "OpenCL 1.2 <b>"});
    fake_add_device((fake_device){
        .name = name, .driver_version = name, .extensions = name, .images = true, .memory_bytes = CL_ULONG_MAX});
    fake_add_device((fake_device){.name = name, .unavailable = true});
}

static void add_machine(void) {
    const char *nothing = getenv("FAKE_NOTHING"), *memory = getenv("FAKE_MEMORY_BYTES");
    if (nothing && strcmp(nothing, "platform") == 0)
        fake_list_no_platforms();
    else if (nothing)
        fake_add_platform((fake_platform){0});
    else if (memory)
        fake_add_device((fake_device){.memory_bytes = strtoull(memory, NULL, 10)});
    else
        add_devices();
    if (getenv("FAKE_ODD_DEVICE"))
        add_odd_devices();
}

// Copies to the first argument, a buffer, as many bytes of the second as there are work-items.
static void copy_bytes(const fake_launch *launch) {
    if (launch->arguments[1])
        memcpy((char *)launch->arguments[0] + launch->offset[0], (char *)launch->arguments[1] + launch->offset[0],
               launch->global[0]);
    else
        raise(SIGSEGV); // as on a CPU device; sanitizers would stop a real fault first
}

// The kernel "copy" has the parameters that $FAKE_PARAMETERS declares.
__attribute__((constructor)) static void set_up(void) {
    add_machine();
    fake_add_kernel("saxpy", "global float *y, global const float *x, float a, uint row", NULL); // does nothing
    const char *parameters = getenv("FAKE_PARAMETERS");
    if (parameters)
        fake_add_kernel("copy", parameters, copy_bytes);
    if (getenv("FAKE_FAILING_CALL"))
        fake_fail_call(getenv("FAKE_FAILING_CALL"), 1, CL_OUT_OF_RESOURCES, true);
}
