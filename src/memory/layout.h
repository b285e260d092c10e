/* Element types and counts, with checked arithmetic. */
#pragma once

#include <oclet/buffer.h>

/* Fills in `layout` from a descriptor's fields. Its size in bytes is then known not to overflow. */
oclet_status layout_init(oclet_layout *layout, oclet_type type, size_t element_bytes, size_t count, const char *call);

static inline size_t layout_bytes(const oclet_layout *layout) {
    return layout->count * layout->element_bytes;
}

/* Refuses a range that is not within the object `holder`. */
oclet_status layout_check_range(const oclet_layout *layout, const void *holder, size_t offset, size_t count,
                                const char *call);

/* Refuses two objects whose elements differ. */
oclet_status layout_check_same_elements(const oclet_layout *first, const void *first_holder, const oclet_layout *second,
                                        const void *second_holder, const char *call);

/* For messages: "float", or "20-byte structs". The text lasts as long as the statement. */
typedef struct element_name {
    char text[40];
} element_name;

element_name layout_describe(const oclet_layout *layout);
#define ELEMENTS_OF(layout) (layout_describe(layout).text)
