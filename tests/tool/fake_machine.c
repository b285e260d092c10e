/* Loaded through OCLET_DRIVER, this gives the tool a machine of fake devices. Nothing on it is compiled, so a run takes
 * milliseconds, and tests of files and numbers can afford hundreds. */
#include "fake/fake.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

static void add_devices(void) {
    fake_add_platform((fake_platform){.name = "Soft"});
    fake_add_device((fake_device){.name = "Many cores", .type = CL_DEVICE_TYPE_CPU, .compute_units = 128});
    fake_add_platform((fake_platform){.name = "Broken", .device_list_error = CL_OUT_OF_RESOURCES});
    fake_add_platform((fake_platform){.name = "Hard"});
    fake_add_device((fake_device){.name = "Small GPU", .extensions = "cl_khr_pci_bus_info", .id = 0x3b});
    fake_add_device(
        (fake_device){.name = "Large GPU", .extensions = "cl_khr_device_uuid cl_khr_fp64", .compute_units = 64});
    fake_add_device((fake_device){.name = "Sleeping GPU", .unavailable = true});
    fake_add_device((fake_device){.name = "Backward", .type = CL_DEVICE_TYPE_ACCELERATOR, .big_endian = true});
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
    add_devices();
    const char *parameters = getenv("FAKE_PARAMETERS");
    if (parameters)
        fake_add_kernel("copy", parameters, copy_bytes);
    if (getenv("FAKE_DEVICE_FAULT"))
        fake_fail_call("clEnqueueNDRangeKernel", 1, CL_OUT_OF_RESOURCES, true);
}
