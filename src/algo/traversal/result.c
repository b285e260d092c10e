#include "algo/traversal/result.h"

#include "memory/contiguous.h"
#include "program/number.h"

#include <oclet/reduce.h>

#include <string.h>

oclet_status result_check(const operation *op, const oclet_result *result) {
    bool is_absent = !result->address && result->bytes == 0 && result->type == OCLET_STRUCT;
    bool is_whole = result->address && result->bytes > 0 && result->bytes == oclet_type_size(result->type) &&
                    (!result->is_bool || result->type == OCLET_UCHAR);
    return is_absent || is_whole
               ? OCLET_OK
               : FAIL_INVALID("%s: result needs both an address and a type; write .result = OCLET_RESULT(variable)",
                              op->name);
}

static const char *name_of(const oclet_result *result) {
    return result->is_bool ? "bool" : oclet_type_name(result->type);
}

oclet_status result_check_type(const operation *op, const oclet_result *result, oclet_type type, result_kind kind) {
    unsigned lanes = type_lanes(type), room = type_lanes(result->type);
    if (room != lanes && !(room == 4 && lanes == 3))
        return FAIL_INVALID("%s: the value is %s, but result is %s, with another number of channels", op->name,
                            oclet_type_name(type), name_of(result));
    if (kind == RESULT_INDEX && (oclet_type_is_float(result->type) || result->is_bool))
        return FAIL_INVALID("%s: result receives an index, so it must be an integer, not %s", op->name,
                            name_of(result));
    if (kind == RESULT_COUNT && oclet_type_is_float(result->type))
        return FAIL_INVALID("%s: result receives a count, so it must be an integer, not %s", op->name, name_of(result));
    if (type_scalar(type) == OCLET_HALF && result->type == OCLET_USHORT)
        return FAIL_INVALID("%s: C cannot tell a cl_half from an unsigned short, so make result a float", op->name);
    return OCLET_OK;
}

static bool is_negative(number value) {
    return value.form == NUMBER_REAL ? value.real < 0 : value.form == NUMBER_NEGATIVE;
}

static number nearest_limit(number value, oclet_type scalar) {
    uint64_t greatest = integer_greatest(scalar);
    if (is_negative(value) && scalar_is_signed(scalar))
        return (number){NUMBER_NEGATIVE, .negative = -(int64_t)greatest - 1};
    return (number){NUMBER_NATURAL, .natural = is_negative(value) ? 0 : greatest};
}

static bool store(number value, const oclet_result *result, result_kind kind, void *to) {
    oclet_type scalar = type_scalar(result->type);
    if (kind == RESULT_INDEX && value.natural == OCLET_NO_INDEX) {
        memset(to, 0xff, scalar_bytes(scalar));
        return true;
    }
    if (result->is_bool && kind == RESULT_IDENTITY && is_negative(value))
        value = nearest_limit(value, scalar);
    if (result->is_bool)
        value = (number){NUMBER_NATURAL, .natural = value.form == NUMBER_REAL ? value.real != 0 : value.natural != 0};
    if (number_store(value, scalar, to) == NUMBER_FITS)
        return true;
    return kind == RESULT_IDENTITY && !scalar_is_float(scalar) &&
           number_store(nearest_limit(value, scalar), scalar, to) == NUMBER_FITS;
}

static oclet_status refuse_value(const operation *op, const oclet_result *result, number value) {
    text printed = {0};
    number_print(value, &printed);
    oclet_status status = FAIL_INVALID("%s: the answer is %s, which result, of type %s, cannot hold", op->name,
                                       text_string(&printed), name_of(result));
    text_free(&printed);
    return status;
}

oclet_status result_read(operation *op, const oclet_result *result, const operand *from, result_kind kind) {
    unsigned char found[sizeof(cl_double16)] = {0}, converted[sizeof found] = {0};
    TRY(contiguous_read(op->queue, from->buffer, 0, 1, found, &op->last));
    oclet_type scalar = type_scalar(from->type);
    for (unsigned lane = 0; lane < type_lanes(from->type); lane++) {
        number value = number_load(scalar, found + lane * scalar_bytes(scalar));
        if (!store(value, result, kind, converted + lane * scalar_bytes(type_scalar(result->type))))
            return refuse_value(op, result, value);
    }
    memcpy(result->address, converted, result->bytes);
    return OCLET_OK;
}
