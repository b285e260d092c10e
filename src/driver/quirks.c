#include "driver/quirks.h"

#include "base/util.h"

#include <string.h>

static const struct {
    const char *platform;
    unsigned quirks;
} table[] = {
    {"NVIDIA CUDA", QUIRK_PHANTOM_LOCAL_BYTE | QUIRK_NEEDS_A_PARAMETER | QUIRK_SUB_BUFFERS_CANNOT_OVERLAP |
                        QUIRK_FIRST_LAYER_ONLY | QUIRK_3D_FILL_BLOCKS | QUIRK_COMPLETE_IS_VISIBLE},
    {"Portable Computing Language", QUIRK_BLIND_TO_TYPEDEFS},
    {"Oclgrind", QUIRK_FLUSH_BLOCKS | QUIRK_ONE_THREAD_AT_A_TIME},
};

unsigned quirks_of_platform(const char *name) {
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (strcmp(name, table[i].platform) == 0)
            return table[i].quirks;
    return 0;
}
