#include "base/util.h"

#include <oclet/type.h>

#include <string.h>

enum { LANES_SHIFT = 8, SCALAR_MASK = 0xff };

static const unsigned lane_counts[] = {1, 2, 3, 4, 8, 16};

#define NAMES(scalar)                                                                                                  \
    { scalar, scalar "2", scalar "3", scalar "4", scalar "8", scalar "16" }

static const struct {
    const char *names[COUNT_OF(lane_counts)];
    size_t bytes;
    bool is_signed;
} scalars[] = {
    [OCLET_CHAR] = {NAMES("char"), 1, true},     [OCLET_UCHAR] = {NAMES("uchar"), 1, false},
    [OCLET_SHORT] = {NAMES("short"), 2, true},   [OCLET_USHORT] = {NAMES("ushort"), 2, false},
    [OCLET_INT] = {NAMES("int"), 4, true},       [OCLET_UINT] = {NAMES("uint"), 4, false},
    [OCLET_LONG] = {NAMES("long"), 8, true},     [OCLET_ULONG] = {NAMES("ulong"), 8, false},
    [OCLET_HALF] = {NAMES("half"), 2, true},     [OCLET_FLOAT] = {NAMES("float"), 4, true},
    [OCLET_DOUBLE] = {NAMES("double"), 8, true},
};

static size_t lane_index(unsigned lanes) {
    size_t index = 0;
    while (index < COUNT_OF(lane_counts) && lane_counts[index] != lanes)
        index++;
    return index;
}

oclet_type oclet_type_vector(oclet_type scalar, unsigned lanes) {
    if (scalar < OCLET_CHAR || scalar > OCLET_DOUBLE || lane_index(lanes) == COUNT_OF(lane_counts))
        return OCLET_STRUCT;
    return lanes == 1 ? scalar : (oclet_type)(scalar | lanes << LANES_SHIFT);
}

unsigned oclet_type_lanes(oclet_type type) {
    return MAX((unsigned)type >> LANES_SHIFT, 1);
}

oclet_type oclet_type_scalar(oclet_type type) {
    oclet_type scalar = (oclet_type)(type & SCALAR_MASK);
    return oclet_type_vector(scalar, oclet_type_lanes(type)) == type ? scalar : OCLET_STRUCT;
}

size_t oclet_type_size(oclet_type type) {
    unsigned lanes = oclet_type_lanes(type);
    return scalars[oclet_type_scalar(type)].bytes * (lanes == 3 ? 4 : lanes);
}

bool oclet_type_is_float(oclet_type type) {
    return oclet_type_scalar(type) >= OCLET_HALF;
}

bool oclet_type_is_signed(oclet_type type) {
    return scalars[oclet_type_scalar(type)].is_signed;
}

const char *oclet_type_name(oclet_type type) {
    oclet_type scalar = oclet_type_scalar(type);
    return scalar == OCLET_STRUCT ? "struct" : scalars[scalar].names[lane_index(oclet_type_lanes(type))];
}

oclet_type oclet_type_from_name(const char *name) {
    for (oclet_type scalar = OCLET_CHAR; name && scalar <= OCLET_DOUBLE; scalar++)
        for (size_t i = 0; i < COUNT_OF(lane_counts); i++)
            if (strcmp(name, scalars[scalar].names[i]) == 0)
                return oclet_type_vector(scalar, lane_counts[i]);
    return OCLET_STRUCT;
}
