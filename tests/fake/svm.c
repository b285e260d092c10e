/* Shared virtual memory. */
#include "svm.h"

#include "internal.h"

#include <stdint.h>

enum { ALIGNMENT = sizeof(cl_long16) };

typedef struct region {
    handle base;
    struct region *next;
    char *first;
    size_t bytes;
    char room[];
} region;

static region *regions;

static region **find(const void *address) {
    region **link = &regions;
    while (*link && (uintptr_t)address - (uintptr_t)(*link)->first >= (*link)->bytes)
        link = &(*link)->next;
    return link;
}

bool svm_contains(const void *address) {
    return *find(address) != NULL;
}

static void destroy_region(void *self) {
    *find(((region *)self)->first) = ((region *)self)->next;
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t bytes, cl_uint alignment) {
    ENTER_CONSTRUCTOR(NULL);
    handle_check(context, CONTEXT);
    (void)flags;
    if (!context->devices[0]->desc.svm || bytes == 0 || alignment > ALIGNMENT)
        violation("shared virtual memory is unsupported, empty or aligned too strictly");
    region *made = handle_create(MEMORY, sizeof *made + bytes + ALIGNMENT, destroy_region);
    made->first = memset(made->room + -(uintptr_t)made->room % ALIGNMENT, 0xa5, bytes);
    made->bytes = bytes;
    made->next = regions;
    regions = made;
    return made->first;
}

void clSVMFree(cl_context context, void *address) {
    ENTER_INFALLIBLE;
    handle_check(context, CONTEXT);
    region *freed = *find(address);
    if (!freed || freed->first != address)
        violation("what is freed is not from clSVMAlloc");
    handle_release(freed);
}
