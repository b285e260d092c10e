#include "base/type.h"

#include <string.h>

enum { MAX_LANES = 16 };

#define NAMES(name) [1] = #name, [2] = #name "2", [3] = #name "3", [4] = #name "4", [8] = #name "8", [16] = #name "16"

// By scalar and lanes. A type exists if it has a name.
// NOLINTBEGIN(bugprone-suspicious-missing-comma): a name and its lanes are joined on purpose
static const char *const names[][MAX_LANES + 1] = {
    [OCLET_CHAR] = {NAMES(char)},     [OCLET_UCHAR] = {NAMES(uchar)},   [OCLET_SHORT] = {NAMES(short)},
    [OCLET_USHORT] = {NAMES(ushort)}, [OCLET_INT] = {NAMES(int)},       [OCLET_UINT] = {NAMES(uint)},
    [OCLET_LONG] = {NAMES(long)},     [OCLET_ULONG] = {NAMES(ulong)},   [OCLET_HALF] = {NAMES(half)},
    [OCLET_FLOAT] = {NAMES(float)},   [OCLET_DOUBLE] = {NAMES(double)},
};
// NOLINTEND(bugprone-suspicious-missing-comma)

oclet_type oclet_type_vector(oclet_type scalar, unsigned lanes) {
    if ((unsigned)scalar > OCLET_DOUBLE || lanes > MAX_LANES || !names[scalar][lanes])
        return OCLET_STRUCT;
    return lanes == 1 ? scalar : (oclet_type)(scalar | lanes << TYPE_LANES_SHIFT);
}

oclet_type oclet_type_scalar(oclet_type type) {
    return oclet_type_vector(type_scalar(type), type_lanes(type)) == type ? type_scalar(type) : OCLET_STRUCT;
}

unsigned oclet_type_lanes(oclet_type type) {
    return type_lanes(type);
}

size_t oclet_type_size(oclet_type type) {
    return scalar_bytes(oclet_type_scalar(type)) * (type_lanes(type) == 3 ? 4 : type_lanes(type));
}

bool oclet_type_is_float(oclet_type type) {
    return scalar_is_float(oclet_type_scalar(type));
}

bool oclet_type_is_signed(oclet_type type) {
    return scalar_is_signed(oclet_type_scalar(type));
}

const char *oclet_type_name(oclet_type type) {
    oclet_type scalar = oclet_type_scalar(type);
    return scalar == OCLET_STRUCT ? "struct" : names[scalar][type_lanes(type)];
}

oclet_type oclet_type_from_name(const char *name) {
    for (oclet_type scalar = OCLET_CHAR; name && scalar <= OCLET_DOUBLE; scalar++)
        for (unsigned lanes = 1; lanes <= MAX_LANES && *name == *names[scalar][1]; lanes++)
            if (names[scalar][lanes] && strcmp(name, names[scalar][lanes]) == 0)
                return oclet_type_vector(scalar, lanes);
    return OCLET_STRUCT;
}
