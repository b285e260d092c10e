#include "memory/layout.h"

#include "base/object.h"

#include <stdio.h>
#include <string.h>

oclet_status layout_init(oclet_layout *layout, oclet_type type, size_t element_bytes, size_t count, const char *call) {
    size_t type_bytes = oclet_type_size(type), total;
    if (type != OCLET_STRUCT && type_bytes == 0)
        return FAIL_INVALID("%s: %d is not an oclet_type", call, (int)type);
    if (type == OCLET_STRUCT && element_bytes == 0)
        return FAIL_INVALID("%s: give a type, or element_bytes for a struct", call);
    if (type != OCLET_STRUCT && element_bytes != 0 && element_bytes != type_bytes)
        return FAIL_INVALID("%s: element_bytes is %zu, but %s takes %zu", call, element_bytes, oclet_type_name(type),
                            type_bytes);
    *layout = (oclet_layout){type, type_bytes ? type_bytes : element_bytes, count};
    if (count > PTRDIFF_MAX)
        return FAIL_INVALID("%s: the count is negative (%td)", call, (ptrdiff_t)count);
    if (__builtin_mul_overflow(count, layout->element_bytes, &total) || total > PTRDIFF_MAX)
        return FAIL_INVALID("%s: %zu elements of %zu bytes are more than can be addressed", call, count,
                            layout->element_bytes);
    return OCLET_OK;
}

oclet_status layout_check_range(const oclet_layout *layout, const void *holder, size_t offset, size_t count,
                                const char *call) {
    if (offset <= layout->count && count <= layout->count - offset)
        return OCLET_OK;
    return FAIL_INVALID("%s: %zu element%s from offset %zu, but %s has %zu", call, count, plural(count), offset,
                        NAME_OF(holder), layout->count);
}

oclet_status layout_check_same_elements(const oclet_layout *first, const void *first_holder, const oclet_layout *second,
                                        const void *second_holder, const char *call) {
    if (first->type == second->type && first->element_bytes == second->element_bytes)
        return OCLET_OK;
    bool alike = strcmp(NAME_OF(first_holder), NAME_OF(second_holder)) == 0;
    return FAIL_INVALID("%s: %s holds %s, but %s holds %s", call, alike ? "the source" : NAME_OF(first_holder),
                        ELEMENTS_OF(first), alike ? "the destination" : NAME_OF(second_holder), ELEMENTS_OF(second));
}

element_name layout_describe(const oclet_layout *layout) {
    element_name name;
    if (layout->type == OCLET_STRUCT)
        snprintf(name.text, sizeof name.text, "%zu-byte structs", layout->element_bytes);
    else
        snprintf(name.text, sizeof name.text, "%s", oclet_type_name(layout->type));
    return name;
}
