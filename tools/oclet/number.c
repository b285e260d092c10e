#include "number.h"

#include "tool.h"

#include <ctype.h>
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char out_of_range[] = "out of its range";

static size_t lane_length(const char *text) {
    return strcspn(text, ",");
}

static const char *next_lane(const char *text) {
    const char *comma = strchr(text, ',');
    return comma ? comma + 1 : NULL;
}

size_t number_list_length(const char *text) {
    size_t length = 0;
    for (; text; text = next_lane(text), length++) {
        char *end;
        (void)strtod(text, &end);
        if (end == text || end != text + lane_length(text))
            return 0;
    }
    return length;
}

static double read_rounded(const char *text, int direction) {
    fesetround(direction);
    double value = strtod(text, NULL);
    fesetround(FE_TONEAREST);
    return value;
}

// Each of these returns what is wrong with the number, or NULL.

// A float or a half is rounded twice. If the first rounding is to the odd neighbour, the two act as one.
static const char *read_real(const char *text, oclet_type scalar, double *value) {
    double below = read_rounded(text, FE_DOWNWARD), above = read_rounded(text, FE_UPWARD);
    *value = strtod(text, NULL);
    if (isinf(*value) && below < above)
        return out_of_range;
    uint64_t bits;
    memcpy(&bits, &below, sizeof bits);
    if (scalar != OCLET_DOUBLE)
        *value = bits & 1 ? below : above;
    return NULL;
}

static const char *read_whole(const char *text, bool *negative, uint64_t *magnitude) {
    while (isspace((unsigned char)*text))
        text++;
    *negative = *text == '-';
    text += *text == '-' || *text == '+';
    char *end;
    errno = 0;
    *magnitude = strtoull(text, &end, text[0] == '0' && tolower((unsigned char)text[1]) == 'x' ? 16 : 10);
    if (end == text + lane_length(text))
        return errno == ERANGE ? out_of_range : NULL;

    // Such as 1e6 or 2.0.
    double below = read_rounded(text, FE_DOWNWARD), above = read_rounded(text, FE_UPWARD);
    if (below >= 0x1p64)
        return out_of_range;
    if (below < above && below >= 0x1p53)
        return "too long to be exact with a point or an exponent; write out its digits";
    if (isnan(below) || floor(below) < above)
        return "not a whole number";
    *magnitude = (uint64_t)below;
    return NULL;
}

// Stores a negative number as its two's complement.
static const char *read_integer(const char *text, bool is_signed, uint64_t *bits) {
    bool negative;
    uint64_t magnitude;
    const char *problem = read_whole(text, &negative, &magnitude);
    if (problem)
        return problem;
    uint64_t limit = is_signed ? (uint64_t)INT64_MAX + negative : negative ? 0 : UINT64_MAX;
    *bits = negative ? -magnitude : magnitude;
    return magnitude > limit ? out_of_range : NULL;
}

oclet_status number_list_read(const char *text, const oclet_parameter *parameter, wide_vector *lanes, oclet_arg *arg) {
    oclet_type scalar = oclet_type_scalar(parameter->type);
    oclet_type wide = oclet_type_is_float(scalar)                          ? OCLET_DOUBLE
                      : oclet_type_is_signed(scalar) || parameter->is_enum ? OCLET_LONG
                                                                           : OCLET_ULONG;
    unsigned lane_count = oclet_type_lanes(parameter->type);
    size_t given = number_list_length(text);
    if (given != lane_count)
        return FAIL_INVALID("%s is %zu number%s, not %u", text, given, plural(given), lane_count);
    for (unsigned lane = 0; text; text = next_lane(text), lane++) {
        const char *problem = wide == OCLET_DOUBLE ? read_real(text, scalar, &lanes->reals[lane])
                                                   : read_integer(text, wide == OCLET_LONG, &lanes->integers[lane]);
        if (problem)
            return FAIL_INVALID("%.*s is %s", (int)lane_length(text), text, problem);
    }
    oclet_type type = oclet_type_vector(wide, lane_count);
    *arg = (oclet_arg){OCLET_ARG_VALUE, type, oclet_type_size(type), lanes};
    return OCLET_OK;
}

size_t number_read_counts(const char *text, size_t *counts, size_t capacity) {
    size_t length = number_list_length(text);
    if (length == 0 || length > capacity)
        return 0;
    for (; text; text = next_lane(text)) {
        uint64_t count;
        if (read_integer(text, false, &count) || count > PTRDIFF_MAX)
            return 0;
        *counts++ = (size_t)count;
    }
    return length;
}
