#include "program/number.h"

#include "base/half.h"
#include "base/type.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef union scalar_bits {
    int8_t i8;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
} scalar_bits;

static number from_signed(int64_t value) {
    return value < 0 ? (number){NUMBER_NEGATIVE, .negative = value}
                     : (number){NUMBER_NATURAL, .natural = (uint64_t)value};
}

number number_load(oclet_type scalar, const void *source) {
    scalar_bits bits = {.u64 = 0};
    size_t bytes = scalar_bytes(scalar);
    memcpy(&bits, source, bytes);
    if (scalar_is_float(scalar))
        return (number){NUMBER_REAL, .real = bytes == 2 ? half_to_float(bits.u16) : bytes == 4 ? bits.f32 : bits.f64};
    if (scalar_is_signed(scalar))
        return from_signed(bytes == 1 ? bits.i8 : bytes == 2 ? bits.i16 : bytes == 4 ? bits.i32 : bits.i64);
    return (number){NUMBER_NATURAL, .natural = bytes == 1   ? bits.u8
                                               : bytes == 2 ? bits.u16
                                               : bytes == 4 ? bits.u32
                                                            : bits.u64};
}

// An integer goes straight to float: through double it would be rounded twice.
static number_fit to_real(number value, oclet_type scalar, scalar_bits *bits) {
    double real = value.form == NUMBER_REAL      ? value.real
                  : value.form == NUMBER_NATURAL ? (double)value.natural
                                                 : (double)value.negative;
    double stored = real;
    if (scalar == OCLET_HALF) {
        bits->u16 = cl_half_from_double(real, CL_HALF_RTE);
        stored = half_to_float(bits->u16);
    } else if (scalar == OCLET_FLOAT) {
        bits->f32 = value.form == NUMBER_REAL      ? (float)real
                    : value.form == NUMBER_NATURAL ? (float)value.natural
                                                   : (float)value.negative;
        stored = bits->f32;
    } else {
        bits->f64 = real;
    }
    return isinf(stored) && !isinf(real) ? NUMBER_OUT_OF_RANGE : NUMBER_FITS;
}

static number_fit make_whole(number *value) {
    double real = value->real;
    if (isnan(real))
        return NUMBER_NOT_WHOLE;
    if (real < -0x1p63 || real >= 0x1p64)
        return NUMBER_OUT_OF_RANGE;
    *value = real < 0 ? from_signed((int64_t)real) : (number){NUMBER_NATURAL, .natural = (uint64_t)real};
    double whole = value->form == NUMBER_NATURAL ? (double)value->natural : (double)value->negative;
    return whole < real || whole > real ? NUMBER_NOT_WHOLE : NUMBER_FITS;
}

static number_fit to_integer(number value, oclet_type scalar, scalar_bits *bits) {
    number_fit fit = value.form == NUMBER_REAL ? make_whole(&value) : NUMBER_FITS;
    if (fit != NUMBER_FITS)
        return fit;
    size_t bytes = scalar_bytes(scalar);
    bool is_signed = scalar_is_signed(scalar);
    uint64_t largest = integer_greatest(scalar);
    if (value.form == NUMBER_NATURAL ? value.natural > largest : !is_signed || value.negative < -(int64_t)largest - 1)
        return NUMBER_OUT_OF_RANGE;
    if (bytes == 1)
        bits->u8 = (uint8_t)value.natural;
    else if (bytes == 2)
        bits->u16 = (uint16_t)value.natural;
    else if (bytes == 4)
        bits->u32 = (uint32_t)value.natural;
    else
        bits->u64 = value.natural;
    return NUMBER_FITS;
}

number_fit number_store(number value, oclet_type scalar, void *destination) {
    scalar_bits bits = {.u64 = 0};
    number_fit fit = scalar_is_float(scalar) ? to_real(value, scalar, &bits) : to_integer(value, scalar, &bits);
    memcpy(destination, &bits, scalar_bytes(scalar));
    return fit;
}

void number_print(number value, text *target) {
    if (value.form == NUMBER_REAL)
        text_print(target, "%.15g", value.real);
    else if (value.form == NUMBER_NATURAL)
        text_print(target, "%" PRIu64, value.natural);
    else
        text_print(target, "%" PRId64, value.negative);
}
