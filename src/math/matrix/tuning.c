#include "math/matrix/tuning.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/os.h"
#include "base/util.h"
#include "driver/quirks.h"

#include <clblast_c.h>

enum { TRANSPOSE, PADDED_TRANSPOSE, PAD, LARGE_PRODUCT, THRESHOLD, KERNEL_COUNT };
enum { MAX_PARAMETERS = 16 };

static const struct kernel {
    const char *name, *parameters[MAX_PARAMETERS];
} kernels[KERNEL_COUNT] = {
    {"Transpose", {"TRA_DIM", "TRA_PAD", "TRA_SHUFFLE", "TRA_WPT"}},
    {"Padtranspose", {"PADTRA_PAD", "PADTRA_TILE", "PADTRA_WPT"}},
    {"Pad", {"PAD_DIMX", "PAD_DIMY", "PAD_WPTX", "PAD_WPTY"}},
    {"Xgemm",
     {"GEMMK", "KREG", "KWG", "KWI", "MDIMA", "MDIMC", "MWG", "NDIMB", "NDIMC", "NWG", "SA", "SB", "STRM", "STRN",
      "VWM", "VWN"}},
    {"GemmRoutine", {"XGEMM_MIN_INDIRECT_SIZE"}},
};

// PoCL's are for AVX2 and AVX-512. They serve only where such a CPU takes a GPU's path, as in a context that has both.
typedef enum family { H100, POCL, POCL_SCALAR, FAMILY_COUNT } family;
typedef size_t entry[KERNEL_COUNT][MAX_PARAMETERS];

// For float and for double, as bench/math/tune.py prints them. The kernel for small products keeps its own
// parameters, as those that won at some sizes lost at others.
// clang-format off
static const entry table[FAMILY_COUNT][2] = {
    [H100] = {
        {{16, 0, 1, 4}, {0, 16, 2}, {64, 2, 4, 1}, {0, 1, 64, 16, 8, 16, 64, 8, 4, 64, 1, 1, 1, 1, 4, 4}, {832}},
        {{32, 1, 1, 2}, {1, 16, 2}, {64, 8, 4, 1}, {0, 1, 32, 16, 32, 16, 64, 32, 8, 64, 1, 1, 1, 1, 2, 2}, {640}}},
    [POCL] = {
        {{4, 0, 0, 8}, {0, 8, 4}, {128, 2, 2, 1}, {0, 1, 64, 4, 4, 4, 64, 16, 16, 64, 1, 1, 0, 0, 8, 4}, {80}},
        {{4, 0, 0, 8}, {0, 8, 4}, {128, 2, 2, 1}, {0, 1, 64, 4, 4, 4, 32, 16, 16, 64, 1, 1, 0, 0, 4, 4}, {80}}},
    [POCL_SCALAR] = {
        {{4, 0, 0, 8}, {0, 8, 4}, {128, 2, 2, 1}, {0, 1, 32, 8, 16, 16, 64, 16, 16, 64, 1, 1, 1, 1, 1, 1}, {576}},
        {{4, 0, 0, 8}, {0, 8, 4}, {128, 2, 2, 1}, {0, 1, 32, 8, 16, 16, 64, 16, 16, 64, 1, 1, 1, 1, 1, 1}, {576}}},
};
// clang-format on

// The tuned parameters are used only on a device that has at least the resources that they need.
enum { LOCAL_BYTES = 48 << 10, GROUP_SIZE = 1024 };

static const entry *find_entry(const oclet_device *device, bool doubles) {
    const oclet_device_info *info = oclet_device_get_info(device);
    cl_uint lanes = 0;
    if (info->local_memory_bytes < LOCAL_BYTES || info->max_group_size < GROUP_SIZE)
        return NULL;
    quirks driver = quirks_of_device(device);
    if (driver.tuned_as_h100)
        return &table[H100][doubles];
    if (!driver.tuned_as_pocl ||
        oclet_device_query(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, sizeof lanes, &lanes, NULL) != OCLET_OK)
        return NULL;
    return lanes < 8 ? NULL : &table[driver.vectors_gain_nothing ? POCL_SCALAR : POCL][doubles];
}

static oclet_status override(const oclet_device *device, bool doubles, const entry *values) {
    for (size_t i = 0; i < KERNEL_COUNT; i++) {
        struct kernel kernel = kernels[i]; // CLBlast takes the names without const
        size_t count = 0;
        while (count < MAX_PARAMETERS && kernel.parameters[count])
            count++;
        CLBlastStatusCode code = CLBlastOverrideParameters(oclet_device_handle(device), kernel.name,
                                                           doubles ? CLBlastPrecisionDouble : CLBlastPrecisionSingle,
                                                           count, kernel.parameters, (*values)[i]);
        if (code != CLBlastSuccess)
            return FAIL(OCLET_ERROR_DRIVER, "CLBlast refused the parameters of %s with its status %d", kernel.name,
                        code);
    }
    return OCLET_OK;
}

// An override is not atomic, so none may be repeated while another thread multiplies.
static oclet_status override_once(const oclet_device *device, bool doubles, const entry *values) {
    static struct tuned {
        const oclet_device *device;
        bool doubles;
    } * done;
    static size_t count, capacity;
    for (size_t i = 0; i < count; i++)
        if (done[i].device == device && done[i].doubles == doubles)
            return OCLET_OK;
    TRY(MEMORY_RESERVE(done, capacity, count + 1));
    TRY(override(device, doubles, values));
    done[count++] = (struct tuned){device, doubles};
    return OCLET_OK;
}

oclet_status tuning_apply(oclet_device *device, bool doubles, size_t *small_side) {
    static os_mutex mutex = OS_MUTEX_INIT;
    const entry *values = find_entry(device, doubles);
    *small_side = values ? (*values)[THRESHOLD][0] : 0;
    if (!values)
        return OCLET_OK;
    os_mutex_lock(&mutex);
    oclet_status status = override_once(device, doubles, values);
    os_mutex_unlock(&mutex);
    return status;
}
