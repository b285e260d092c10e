#include "advice.h"

#include "../printable.h"

#include <oclet/foreign.h>

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define VENDORS_FOLDER "/etc/OpenCL/vendors"
#define PACKAGES_HEADING "                Debian              Fedora                  Arch\n"

static const char loader_packages[] = "A loader finds the drivers. It is in the package\n" PACKAGES_HEADING
                                      "  loader        ocl-icd-libopencl1  ocl-icd                 ocl-icd\n\n";

static const char driver_packages[] =
    "Each kind of device needs its own driver. They are in the packages\n" PACKAGES_HEADING
    "  NVIDIA GPU    nvidia-opencl-icd   (NVIDIA's own driver)   opencl-nvidia\n"
    "  AMD GPU       mesa-opencl-icd     rocm-opencl             rocm-opencl-runtime\n"
    "  Intel GPU     intel-opencl-icd    intel-compute-runtime   intel-compute-runtime\n"
    "  any CPU       pocl-opencl-icd     pocl                    pocl\n"
    "Debian keeps NVIDIA's in its non-free section.";

static const char device_checks[] =
    "If the machine has a device for one of these drivers, check that\n"
    "  - its kernel module is loaded, and is of the driver's version (restart after an update);\n"
    "  - you may open /dev/dri/renderD*, /dev/kfd or /dev/nvidia* (join the groups render and video);\n"
    "  - a container was given the device, as by docker run --gpus all or --device /dev/dri;\n"
    "  - no variable hides it, such as CUDA_VISIBLE_DEVICES, ROCR_VISIBLE_DEVICES or POCL_DEVICES;\n"
    "  - for Mesa, RUSTICL_ENABLE names its driver, such as radeonsi or iris.\n\n";

// The loader passes over a driver that it cannot load without a word, so the same is tried here.
static void describe_library(GString *advice, const char *namer, const char *library) {
    if (!*library)
        g_string_append_printf(advice, "  %s names no library\n", namer);
    else if (!dlopen(library, RTLD_LAZY))
        g_string_append_printf(advice, "  %s names a library that does not load: %s\n", namer, dlerror());
    else
        g_string_append_printf(advice, "  %s names %s, which loads but offers no platform\n", namer, library);
}

static void describe_registration(GString *advice, const char *path) {
    g_autofree char *library = NULL;
    g_autoptr(GError) error = NULL;
    if (g_file_get_contents(path, &library, NULL, &error))
        describe_library(advice, path, g_strstrip(library));
    else
        g_string_append_printf(advice, "  %s\n", error->message);
}

// Returns whether any driver is registered.
static bool describe_folder(GString *advice, const char *folder, const char *remark) {
    g_string_append_printf(advice, "Drivers register with an .icd file in %s%s:\n", folder, remark);
    bool any = false;
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name; files && (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_str_has_suffix(name, ".icd") && g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            describe_registration(advice, path);
            any = true;
        }
    }
    g_string_append(advice, any ? "\n" : "  there is none\n\n");
    return any;
}

// As libOpenCL(7) has it, the variable names a folder, or else an .icd file, or else a library.
static bool describe_registrations(GString *advice) {
    const char *chosen = getenv("OCL_ICD_VENDORS");
    if (!chosen || !*chosen)
        return describe_folder(advice, VENDORS_FOLDER, "");
    if (g_file_test(chosen, G_FILE_TEST_IS_DIR))
        return describe_folder(advice, chosen, ", as OCL_ICD_VENDORS says");
    g_string_append(advice, "OCL_ICD_VENDORS names no folder, so the loader tries one driver only:\n");
    g_autofree char *usual = g_build_filename(VENDORS_FOLDER, chosen, NULL);
    if (g_str_has_suffix(chosen, ".icd"))
        describe_registration(advice, !strchr(chosen, '/') && g_file_test(usual, G_FILE_TEST_EXISTS) ? usual : chosen);
    else
        describe_library(advice, "it", chosen);
    g_string_append(advice, "\n");
    return true;
}

oclet_status add_advice(oclet_status status) {
    if (status != OCLET_ERROR_NOT_FOUND)
        return status;
    g_autoptr(GString) advice = g_string_new(LAST_MESSAGE);
    if (oclet_device_select(&(oclet_device_filter){.selector = "all"}))
        return status;
    g_string_append(advice, "\n\n");
    oclet_platform *const *platforms;
    size_t count;
    if (!oclet_driver_function("clGetPlatformIDs"))
        g_string_append(advice, loader_packages);
    else if (oclet_platforms(&platforms, &count) == OCLET_OK || describe_registrations(advice))
        g_string_append(advice, device_checks);
    return FAIL(status, "%s%s", advice->str, driver_packages);
}
