#include "algo/traversal/types.h"

#include "memory/layout.h"
#include "program/number.h"

#include <string.h>

bool type_can_overflow(oclet_type from, oclet_type to) {
    from = type_scalar(from);
    to = type_scalar(to);
    return !scalar_is_float(to) && (scalar_is_float(from) || scalar_is_signed(from) > scalar_is_signed(to) ||
                                    integer_greatest(from) > integer_greatest(to));
}

// Scalars are numbered by size, with the floats last.
static oclet_type common_scalar(oclet_type first, oclet_type second) {
    oclet_type common = MAX(first, second);
    if (scalar_is_float(common))
        return common;
    while (common <= OCLET_ULONG && (type_can_overflow(first, common) || type_can_overflow(second, common)))
        common++;
    return common <= OCLET_ULONG ? common : scalar_is_signed(first) ? OCLET_LONG : OCLET_ULONG;
}

oclet_type type_common(oclet_type first, oclet_type second) {
    return oclet_type_vector(common_scalar(type_scalar(first), type_scalar(second)), type_lanes(first));
}

// The type of x * y. A sum is later widened to suit its output. Nothing widens a min or a max, so it starts wide.
static oclet_type product_type(const traversal *self) {
    oclet_type x = self->inputs[0].from.type, y = self->inputs[1].from.type;
    oclet_type common = oclet_type_is_signed(x) ? type_common(x, y) : type_common(y, x);
    if (self->variant.op == OCLET_SUM || self->variant.op == OCLET_PRODUCT)
        return common;
    return type_common(common, oclet_type_is_signed(common) ? OCLET_LONG : OCLET_ULONG);
}

static bool is_index(const char *expression) {
    return expression && strcmp(expression, "i") == 0;
}

oclet_status traversal_find_own_type(traversal *self, unsigned lanes) {
    const char *expression = self->texts[TEXT_EXPRESSION];
    oclet_type own = self->variant.is_dot ? product_type(self) : self->inputs[0].from.type;
    if (is_index(expression))
        own = OCLET_LONG;
    else if (expression)
        TRY(traversal_probe(self, &own));
    self->variant.own_type = expression && type_lanes(own) == 1 ? oclet_type_vector(own, lanes) : own;
    return OCLET_OK;
}

oclet_status traversal_check_fractions(const traversal *self, oclet_type to, const char *field, bool has_type) {
    oclet_type own = self->variant.own_type;
    if (!oclet_type_is_float(own) || oclet_type_is_float(to))
        return OCLET_OK;
    return FAIL_INVALID("%s: the items are %s, but %s is of type %s, which would drop their fractions; make it a "
                        "float, or %scast them in the expression",
                        self->base.name, oclet_type_name(own), field, oclet_type_name(to),
                        has_type ? "set type, or " : "");
}

// Storing the index `i` is common, and needs no check on the device if the type can hold the count.
static bool is_index_that_fits(const traversal *self, oclet_type type) {
    return is_index(self->texts[TEXT_EXPRESSION]) && self->count <= integer_greatest(type_scalar(type));
}

void traversal_narrow_items(traversal *self, oclet_type type) {
    self->variant.item_type = type;
    self->variant.checks_items = type_can_overflow(self->variant.own_type, type) && !is_index_that_fits(self, type);
    if (self->variant.checks_items)
        fault_expect(&self->faults, FAULT_ITEM, "item ",
                     ", of type %s, does not fit in %s; widen the output, or cast the items in the expression",
                     oclet_type_name(self->variant.own_type), oclet_type_name(type));
}

void traversal_check_results(traversal *self, oclet_type from) {
    const operand *out = main_output(self);
    self->variant.checks_results = type_can_overflow(from, out->type);
    if (self->variant.checks_results)
        fault_expect(&self->faults, FAULT_RESULT, "result ", " does not fit in the %s that out holds; widen out",
                     oclet_type_name(out->type));
}

// Nothing converts a struct, so it can only be stored as it is.
static oclet_status check_structs(const traversal *self) {
    const operand *in = &self->inputs[0].from, *out = main_output(self);
    const char *in_name = struct_name_of(in), *out_name = struct_name_of(out);
    TRY(layout_check_same_elements(&oclet_buffer_get_info(in->buffer)->layout, in->buffer,
                                   &oclet_buffer_get_info(out->buffer)->layout, out->buffer, self->base.name));
    if (in_name && out_name && strcmp(in_name, out_name) != 0)
        return FAIL_INVALID("%s: in holds %s, but out holds %s", self->base.name, in_name, out_name);
    return OCLET_OK;
}

oclet_status traversal_set_stored_types(traversal *self) {
    bool gives_structs = main_output(self)->type == OCLET_STRUCT;
    if (!self->texts[TEXT_EXPRESSION] && (gives_structs || self->inputs[0].from.type == OCLET_STRUCT))
        return check_structs(self);
    if (gives_structs)
        return traversal_check_struct_output(self, &self->outputs[0]);
    TRY(traversal_find_own_type(self, oclet_type_lanes(main_output(self)->type)));
    TRY(traversal_check_fractions(self, main_output(self)->type, "out", false));
    oclet_type scalar = oclet_type_scalar(main_output(self)->type);
    traversal_narrow_items(self, oclet_type_vector(scalar, oclet_type_lanes(self->variant.own_type)));
    return OCLET_OK;
}

oclet_status traversal_check_scalars(const traversal *self, oclet_type type, const char *field) {
    TRY(operation_check_type(&self->base, type, field));
    if (type_lanes(type) == 1)
        return OCLET_OK;
    return FAIL_INVALID("%s: %s must hold scalars, not %s", self->base.name, field, oclet_type_name(type));
}

oclet_status traversal_find_scalar_items(traversal *self) {
    TRY(traversal_find_own_type(self, 1));
    return traversal_check_scalars(self, self->variant.own_type, self->texts[TEXT_EXPRESSION] ? "the items" : "in");
}

operand operand_as_bits(operand elements) {
    static const oclet_type words[] = {[1] = OCLET_UCHAR, [2] = OCLET_USHORT, [4] = OCLET_UINT, [8] = OCLET_ULONG};
    size_t bytes = elements.element_bytes;
    bool is_word = elements.buffer && bytes < COUNT_OF(words) && operand_address(&elements) % bytes == 0;
    elements.type = is_word ? words[bytes] : OCLET_STRUCT;
    return elements;
}
