/* Selects devices by any text, and reads that text as a driver's version too. */
#include "fuzz.h"

#include "base/text.h"
#include "device/device.h"
#include "fake/fake.h"

#include <oclet/select.h>

enum { DEVICES = 3 };

static void set_up(void) {
    REQUIRE(oclet_set_driver_path(FAKE_DRIVER) == OCLET_OK);
    fake_add_platform((fake_platform){.name = "Soft"});
    fake_add_device((fake_device){.name = "Many cores", .type = CL_DEVICE_TYPE_CPU});
    fake_add_platform((fake_platform){.name = "Hard"});
    fake_add_device((fake_device){.name = "Small", .extensions = "cl_khr_pci_bus_info", .id = 0x3b});
    fake_add_device((fake_device){.name = "Large", .extensions = "cl_khr_device_uuid"});
}

static size_t matches_of(const char *selector, oclet_device **devices) {
    size_t count;
    oclet_status status = oclet_device_select_all(&(oclet_device_filter){selector}, devices, DEVICES, &count);
    REQUIRE(status == OCLET_OK ? count > 0 && count <= DEVICES
                               : count == 0 && (status == OCLET_ERROR_INVALID || status == OCLET_ERROR_NOT_FOUND));
    return count;
}

// Several matches mean that the selector has no number, so adding one picks from them.
static void check_numbers(const char *selector, oclet_device *const *devices, size_t count) {
    for (size_t i = 0; i <= count; i++) {
        text numbered = {0};
        text_print(&numbered, "%s:%zu", selector, i);
        oclet_device *picked[DEVICES];
        size_t found = matches_of(text_string(&numbered), picked);
        REQUIRE(found == (i < count && numbered.length <= OCLET_MAX_SELECTOR_BYTES));
        REQUIRE(found == 0 || picked[0] == devices[i]);
        text_free(&numbered);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static bool ready;
    if (!ready)
        set_up();
    ready = true;
    char *selector = terminated(data, size, 1);
    oclet_device *devices[DEVICES];
    size_t count = matches_of(selector, devices);
    if (count > 1 && *selector)
        check_numbers(selector, devices, count);
    oclet_version version = version_parse(selector, "OpenCL ");
    REQUIRE(version.major >= 0 && version.minor >= 0);
    free(selector);
    return 0;
}
