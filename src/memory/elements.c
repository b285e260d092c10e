#include "memory/elements.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

void buffer_set_shape(oclet_buffer *buffer, const shape *elements, bool is_given) {
    oclet_buffer_info *info = &buffer->info;
    info->is_contiguous = shape_is_contiguous(elements);
    info->has_shape = is_given || !info->is_contiguous;
    info->repeats_elements = !info->is_contiguous && shape_overlaps_itself(elements);
    if (!info->has_shape)
        return;
    const shape plain = info->is_contiguous ? shape_contiguous(elements->rank, elements->sizes) : *elements;
    info->rank = plain.rank;
    memcpy(info->shape, plain.sizes, plain.rank * sizeof *plain.sizes);
    memcpy(info->strides, plain.strides, plain.rank * sizeof *plain.strides);
}

static bool is_type_name(const char *name) {
    static const char characters[] = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    const char *keywords = "struct union";
    size_t length = strspn(name, characters);
    if (name[length] == ' ' && text_has_word(keywords, name, length)) {
        name += length + 1;
        length = strspn(name, characters);
    }
    return length > 0 && name[length] == '\0' && *name > '9' && !text_has_word(keywords, name, length);
}

oclet_status buffer_set_struct_name(oclet_buffer *buffer, const char *name, const char *call) {
    if (!name)
        return OCLET_OK;
    if (buffer->info.layout.type != OCLET_STRUCT)
        return FAIL_INVALID("%s: struct_name is for structs, but the elements are %s; leave it out", call,
                            ELEMENTS_OF(&buffer->info.layout));
    if (!is_type_name(name))
        return FAIL_INVALID("%s: struct_name is \"%.120s\", but must be an identifier, alone or after \"struct \" or "
                            "\"union \"",
                            call, name);
    return (buffer->info.struct_name = memory_duplicate_string(name)) ? OCLET_OK : OCLET_ERROR_OUT_OF_MEMORY;
}

oclet_status buffer_check_distinct(const oclet_buffer *buffer, const char *call) {
    if (!buffer->info.repeats_elements)
        return OCLET_OK;
    return FAIL_INVALID("%s: %s is written, but it is a view whose elements overlap each other; write to its parent",
                        call, NAME_OF(buffer));
}
