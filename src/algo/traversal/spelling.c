#include "algo/traversal/spelling.h"

#include "base/type.h"

#include <stdio.h>

oclet_type seen_type(oclet_type type) {
    return type_scalar(type) == OCLET_HALF ? oclet_type_vector(OCLET_FLOAT, type_lanes(type)) : type;
}

const char *seen_type_name(oclet_type type) {
    return oclet_type_name(seen_type(type));
}

type_name operand_type_name(const operand *of) {
    type_name name;
    if (of->type == OCLET_STRUCT)
        snprintf(name.text, sizeof name.text, "oclet_struct%zu", of->element_bytes);
    else
        snprintf(name.text, sizeof name.text, "%s", seen_type_name(of->type));
    return name;
}

oclet_type table_layout_type(const input *table) {
    return oclet_type_vector(OCLET_ULONG, 2 * (unsigned)power_of_two_floor(2 * table->index_count - 1));
}

const char *wrapping_type_name(oclet_type type) {
    oclet_type scalar = type_scalar(type) >= OCLET_LONG ? OCLET_ULONG : OCLET_UINT;
    return seen_type_name(oclet_type_is_float(type) ? type : oclet_type_vector(scalar, type_lanes(type)));
}
