#include "algo/traversal/operator.h"

#include "device/context.h"
#include "program/number.h"

#include <inttypes.h>

oclet_status operator_set(traversal *self, oclet_op op, bool skip_nan) {
    const char *call = self->base.name;
    if ((unsigned)op > OCLET_ARGMAX)
        return FAIL_INVALID("%s: %d is not an oclet_op", call, (int)op);
    if (!self->texts[TEXT_COMBINE] != !self->texts[TEXT_IDENTITY])
        return FAIL_INVALID("%s: give both combine and identity, or neither", call);
    if (self->texts[TEXT_COMBINE] && op != OCLET_SUM)
        return FAIL_INVALID("%s: give either op or combine", call);
    self->variant.op = op;
    self->variant.skip_nan = skip_nan;
    return OCLET_OK;
}

// The type that the host's variable needs items to be combined in. A bool needs only that a sum does not wrap to zero.
static oclet_type type_for_result(const traversal *self, const oclet_result *result) {
    oclet_type own = self->variant.own_type, scalar = type_scalar(result->type);
    if (!result->address || (result->is_bool && self->texts[TEXT_COMBINE]))
        return own;
    if (result->is_bool || (scalar == OCLET_DOUBLE && !oclet_context_get_info(self->base.context)->doubles))
        return type_common(own, OCLET_LONG);
    return oclet_type_vector(scalar, type_lanes(own));
}

static oclet_status choose_item_type(traversal *self, const oclet_result *result) {
    variant *chosen = &self->variant;
    oclet_type out = main_output(self)->type;
    TRY(traversal_find_own_type(self, main_output(self)->buffer ? type_lanes(out) : 1));
    chosen->item_type = chosen->own_type;
    if (op_gives_index(chosen->op))
        return OCLET_OK;

    oclet_type wanted = type_for_result(self, result);
    if (main_output(self)->buffer)
        TRY(traversal_check_fractions(self, out, "out", true));
    TRY(traversal_check_fractions(self, wanted, "result", true));
    out = main_output(self)->buffer ? oclet_type_vector(type_scalar(out), type_lanes(wanted)) : wanted;
    if (self->texts[TEXT_COMBINE]) {
        // The user's operator is written for one type, and might mean something else in a wider one.
        traversal_narrow_items(self, result->address && !result->is_bool ? type_common(out, wanted) : out);
    } else if (chosen->op <= OCLET_PRODUCT && !result->address && !oclet_type_is_float(out)) {
        // Arithmetic that wraps gives the same bits in `out` whether it is done wide or narrow.
        chosen->item_type = out;
    } else {
        chosen->item_type = type_common(type_common(chosen->own_type, wanted), out);
    }
    return OCLET_OK;
}

oclet_status operator_set_types(traversal *self, oclet_type type, unsigned axes, const oclet_result *result) {
    variant *chosen = &self->variant;
    bool is_given = type != OCLET_STRUCT, gives_index = op_gives_index(chosen->op);
    if (main_output(self)->buffer)
        TRY(operation_check_type(&self->base, main_output(self)->type, "out"));
    if (!self->texts[TEXT_EXPRESSION])
        for (size_t i = 0; i <= chosen->is_dot; i++)
            TRY(operation_check_type(&self->base, self->inputs[i].from.type, self->inputs[i].field));
    if (main_output(self)->buffer && gives_index)
        TRY(traversal_check_counter(self, main_output(self)->type, shape_count_along(&self->shape, axes), "out"));
    if (is_given) {
        TRY(operation_check_type(&self->base, type, "the items"));
        chosen->item_type = chosen->own_type = type;
    } else {
        TRY(choose_item_type(self, result));
    }

    bool wraps = !is_given && !self->texts[TEXT_COMBINE] && chosen->op <= OCLET_PRODUCT;
    if (main_output(self)->buffer && !gives_index && !wraps)
        traversal_check_results(self, chosen->item_type);
    return OCLET_OK;
}

oclet_type operator_result_type(const traversal *self) {
    oclet_type item = self->variant.item_type;
    return op_gives_index(self->variant.op) ? oclet_type_vector(OCLET_ULONG, type_lanes(item)) : seen_type(item);
}

static const char *operator_name(const traversal *self) {
    static const char *const names[] = {"SUM", "PRODUCT", "MIN", "MAX", "ARGMIN", "ARGMAX"};
    return self->variant.is_count ? "COUNT" : self->texts[TEXT_COMBINE] ? "CUSTOM" : names[self->variant.op];
}

void operator_write_label(const traversal *self, text *label) {
    if (self->texts[TEXT_COMBINE]) {
        text_print(label, " by %s", self->texts[TEXT_COMBINE]);
        return;
    }
    text_print(label, " ");
    for (const char *letter = operator_name(self); *letter; letter++)
        text_print(label, "%c", *letter - 'A' + 'a');
}

size_t operator_partial_bytes(const traversal *self) {
    oclet_type item = self->variant.item_type;
    if (self->variant.is_count)
        return sizeof(cl_ulong);
    if (op_gives_index(self->variant.op))
        return 2 * oclet_type_size(oclet_type_vector(OCLET_ULONG, oclet_type_lanes(item)));
    return oclet_type_size(seen_type(item));
}

size_t operator_accumulator_bytes(const traversal *self) {
    size_t bytes = operator_partial_bytes(self);
    return self->variant.segments ? 2 * MAX(bytes, sizeof(cl_uint)) : bytes;
}

static bool constants_crash(const quirks *driver, oclet_type item) {
    if (oclet_type_size(oclet_type_scalar(item)) == 1)
        return driver->byte_constants_crash;
    return driver->word_constants_crash && !oclet_type_is_float(item);
}

void operator_write_settings(const traversal *self, text *source) {
    oclet_type item = self->variant.item_type;
    text_print(source, "#define OPERATOR_%s\n#define RESULT %s\n#define LANE_SUFFIX %.0u\n", operator_name(self),
               oclet_type_name(operator_result_type(self)), type_lanes(item) > 1 ? type_lanes(item) : 0);
    source_define(source, "COUNTS_SEGMENTS", self->variant.counts_segments);
    source_define(source, "HAS_VALUES", !self->variant.has_no_values);
    for (size_t i = 0; i < self->input_count; i++)
        if (self->inputs[i].is_keys)
            text_print(source, "#define KEYS oclet_in%zu\n#define KEY %s\n#define KEY_CHANNELS %u\n", i,
                       TYPE_NAME_OF(&self->inputs[i].from), type_lanes(self->inputs[i].from.type));
    source_define(source, "FLOAT_ITEMS", oclet_type_is_float(item));
    source_define(source, "SKIP_NAN", self->variant.skip_nan && oclet_type_is_float(item));
    source_define(source, "CHECKS_RESULTS", self->variant.checks_results);
    source_define(source, "HIDES_CONSTANTS", constants_crash(&self->base.context->quirks, item));
    if (self->variant.is_count) // its items may be structs, and are not compared
        return;
    if (oclet_type_is_float(item)) {
        text_print(source, "#define GREATEST INFINITY\n#define LEAST (-INFINITY)\n#define WHOLE_PART trunc\n");
        return;
    }
    const char *scalar = oclet_type_name(oclet_type_scalar(item));
    text_print(source, "#define WHOLE_PART\n");
    text_print(source, "#define GREATEST ((%s)%" PRIu64 "ul)\n#define LEAST ((%s)~GREATEST)\n", scalar,
               integer_greatest(oclet_type_scalar(item)), scalar);
}
