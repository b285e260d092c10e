/* Converting one number to another scalar type, as a C call would, but refusing to lose more than rounding. */
#pragma once

#include "base/text.h"
#include "base/type.h"

typedef struct number {
    enum { NUMBER_NEGATIVE, NUMBER_NATURAL, NUMBER_REAL } form;
    union {
        int64_t negative;
        uint64_t natural;
        double real;
    };
} number;

typedef enum number_fit { NUMBER_FITS, NUMBER_OUT_OF_RANGE, NUMBER_NOT_WHOLE } number_fit;

static inline uint64_t integer_greatest(oclet_type scalar) {
    return UINT64_MAX >> (64 - 8 * scalar_bytes(scalar) + scalar_is_signed(scalar));
}

/* Neither pointer need be aligned. */
number number_load(oclet_type scalar, const void *source);
number_fit number_store(number value, oclet_type scalar, void *destination);

void number_print(number value, text *target);
