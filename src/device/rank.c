#include "device/rank.h"

#include "device/device.h"

#include <string.h>

// Criteria of the default order that a user has no reason to name.
enum { PREFER_COMPILER = -1, PREFER_OWN_MEMORY = -2 };

static const int default_order[] = {
    PREFER_COMPILER, OCLET_PREFER_GPU, OCLET_PREFER_CPU, PREFER_OWN_MEMORY, OCLET_PREFER_COMPUTE, OCLET_PREFER_MEMORY,
};

static uint64_t score(const oclet_device_info *info, int criterion) {
    switch (criterion) {
    case PREFER_COMPILER:
        return info->compiler;
    case PREFER_OWN_MEMORY:
        return !info->shares_memory;
    case OCLET_PREFER_GPU:
        return info->type == OCLET_DEVICE_GPU;
    case OCLET_PREFER_CPU:
        return info->type == OCLET_DEVICE_CPU;
    case OCLET_PREFER_ACCELERATOR:
        return info->type == OCLET_DEVICE_ACCELERATOR;
    case OCLET_PREFER_COMPUTE:
        // A CPU's driver reports the clock of the moment, which would change the choice from run to run.
        return (uint64_t)info->compute_units * (info->type == OCLET_DEVICE_CPU ? 3000 : MAX(info->clock_mhz, 1));
    case OCLET_PREFER_MEMORY:
        return info->memory_bytes;
    case OCLET_PREFER_NEWEST:
        return (uint64_t)info->version.major << 32 | (uint64_t)info->version.minor;
    case OCLET_PREFER_DOUBLES:
        return info->doubles;
    case OCLET_PREFER_IMAGES:
        return info->images;
    case OCLET_PREFER_OUT_OF_ORDER:
        return info->out_of_order;
    case OCLET_PREFER_HOST_BYTE_ORDER:
        return info->byte_order == oclet_host_byte_order();
    case OCLET_PREFER_SHARED_MEMORY:
        return info->shares_memory;
    case OCLET_PREFER_GL_SHARING:
        return info->gl_sharing;
    default:
        return 0;
    }
}

static int compare(const oclet_device_info *a, const oclet_device_info *b, int criterion) {
    uint64_t score_a = score(a, criterion), score_b = score(b, criterion);
    return (score_a < score_b) - (score_a > score_b);
}

bool rank_same_kind(const oclet_device *a, const oclet_device *b) {
    return a->info.type == b->info.type && a->info.shares_memory == b->info.shares_memory;
}

bool rank_prefers(const oclet_device *a, const oclet_device *b, const oclet_preference prefer[OCLET_MAX_PREFERENCES]) {
    const oclet_device_info *x = &a->info, *y = &b->info;
    int order = 0;
    for (size_t i = 0; order == 0 && i < OCLET_MAX_PREFERENCES && prefer[i]; i++)
        order = compare(x, y, (int)prefer[i]);
    for (size_t i = 0; order == 0 && i < COUNT_OF(default_order); i++)
        order = compare(x, y, default_order[i]);

    // The loader lists platforms in directory order, so position is the last resort.
    const char *names[][2] = {
        {x->platform->info.name, y->platform->info.name},
        {x->name, y->name},
        {x->bus_id, y->bus_id},
        {x->uuid, y->uuid},
    };
    for (size_t i = 0; order == 0 && i < COUNT_OF(names); i++)
        order = strcmp(names[i][0], names[i][1]);
    return order < 0;
}
