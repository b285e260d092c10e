/* Facts about types that are known to be valid, cheap enough for every argument of every launch. */
#pragma once

#include <oclet/type.h>

enum { TYPE_LANES_SHIFT = 8 };

static inline oclet_type type_scalar(oclet_type type) {
    return (oclet_type)(type & ((1 << TYPE_LANES_SHIFT) - 1));
}

static inline unsigned type_lanes(oclet_type type) {
    unsigned lanes = (unsigned)type >> TYPE_LANES_SHIFT;
    return lanes > 0 ? lanes : 1;
}

static inline size_t scalar_bytes(oclet_type scalar) {
    static const unsigned char bytes[] = {0, 1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8};
    return bytes[scalar];
}

static inline bool scalar_is_float(oclet_type scalar) {
    return scalar >= OCLET_HALF;
}

// Each signed integer comes just before its unsigned twin.
static inline bool scalar_is_signed(oclet_type scalar) {
    return scalar % 2 == 1 || scalar_is_float(scalar);
}
