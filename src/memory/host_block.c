#include "memory/host_block.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

// A page: enough for any element type, and for drivers that use host memory in place.
#define ALIGNMENT (4 * KIB)

static void destroy(object *self) {
    oclet_host_block *block = (oclet_host_block *)self;
    resource_free(&block->resource);
    if (block->on_release)
        block->on_release(block->data, block->user);
    pinned_free(&block->pinned);
    free(block->allocation);
}

const object_class host_block_class = {.kind = "host block", .destroy = destroy};

static oclet_status allocate(oclet_host_block *block) {
    const oclet_context_info *context = &context_of(block)->info;
    size_t bytes = layout_bytes(&block->layout);
    if (!context->shares_memory && bytes > 0 && bytes <= context->max_allocation_bytes &&
        pinned_allocate(&block->pinned, block->schedule, bytes)) {
        block->data = memset(block->pinned.data, 0, bytes);
        return OCLET_OK;
    }
    // calloc, unlike aligned_alloc, need not touch the pages to zero them.
    if (!(block->allocation = memory_allocate(1, bytes + ALIGNMENT)))
        return OCLET_ERROR_OUT_OF_MEMORY;
    block->data = (char *)block->allocation + (-(uintptr_t)block->allocation & (ALIGNMENT - 1));
    return OCLET_OK;
}

static oclet_status describe(oclet_context *context, const oclet_host_block_desc *desc, oclet_layout *layout) {
    const char *call = "oclet_host_block_create";
    TRY(object_check(context, &context_class, NULL, call));
    if (!desc)
        return FAIL_INVALID("%s: the descriptor is NULL", call);
    return layout_init(layout, desc->type, desc->element_bytes, desc->count, call);
}

oclet_host_block *oclet_host_block_create(oclet_context *context, const oclet_host_block_desc *desc) {
    oclet_layout layout;
    schedule *owner = describe(context, desc, &layout) == OCLET_OK ? schedule_of(context) : NULL;
    oclet_host_block *block =
        owner ? object_create(&host_block_class, sizeof *block, &context->owner, desc->label) : NULL;
    if (!block)
        return NULL;
    block->schedule = owner;
    block->layout = layout;
    block->resource.holder = &block->base;
    block->data = desc->data;
    oclet_status status = block->data ? OCLET_OK : allocate(block);
    if (status == OCLET_OK) {
        block->on_release = desc->on_release;
        block->user = desc->user;
    }
    return object_publish(block, status);
}

const oclet_layout *oclet_host_block_layout(const oclet_host_block *block) {
    return block ? &block->layout : NULL;
}

void *oclet_host_block_acquire(oclet_host_block *block) {
    if (object_check(block, &host_block_class, NULL, __func__) != OCLET_OK ||
        resource_acquire(block->schedule, &block->resource) != OCLET_OK)
        return NULL;
    return block->data;
}
