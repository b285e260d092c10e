#include "peers.h"

#include <dlfcn.h>
#include <string.h>

static void *module;

size_t bench_large_count(void) {
    const oclet_device_info *device = bench_device();
    return (size_t)1 << (device->type == OCLET_DEVICE_GPU && device->memory_bytes >> 30 >= 12 ? 28 : 24);
}

bool bench_has_cuda(void) {
    if (strcmp(oclet_platform_get_info(bench_device()->platform)->name, "NVIDIA CUDA") != 0)
        return false;
    if (!module)
        module = dlopen("cuda_peers.so", RTLD_NOW);
    return module && ((bool (*)(void))bench_cuda_function("cuda_has_card"))();
}

oclet_function bench_cuda_function(const char *name) {
    union {
        void *address;
        oclet_function function;
    } found = {module ? dlsym(module, name) : NULL};
    REQUIRE(found.address);
    return found.function;
}

void *bench_cuda_allocate(size_t bytes) {
    return ((void *(*)(size_t))bench_cuda_function("cuda_allocate"))(bytes);
}

void bench_cuda_free(void *memory) {
    ((void (*)(void *))bench_cuda_function("cuda_free"))(memory);
}

void bench_cuda_copy(void *to, const void *from, size_t bytes) {
    ((void (*)(void *, const void *, size_t))bench_cuda_function("cuda_copy"))(to, from, bytes);
}
