/* Checks and binds a traversal's inputs. */
#include "algo/traversal/addressing.h"
#include "algo/traversal/mentions.h"
#include "base/memory.h"

#include <string.h>

oclet_status traversal_add_input(traversal *self, const input *added) {
    TRY(MEMORY_RESERVE(self->inputs, self->input_capacity, self->input_count + 1));
    self->inputs[self->input_count++] = *added;
    return OCLET_OK;
}

static oclet_status take_buffer(const traversal *self, oclet_buffer *buffer, const char *field, input *added) {
    TRY(operation_operand(&self->base, buffer, field, USE_READ | USE_STRIDED, &added->from));
    TRY(traversal_check_elements(self, &added->from, field));
    if (added->from.type != OCLET_STRUCT)
        return OCLET_OK;
    // Structs that are only moved need no type.
    bool is_used = mentions_name(self, added->name);
    added->is_named = struct_name_of(&added->from) && may_mention_name(self, added->name);
    return is_used && !added->is_named ? traversal_refuse_nameless(self, field) : OCLET_OK;
}

oclet_status traversal_bind_items(traversal *self, oclet_buffer *buffer, const char *field, const char *name) {
    input added = {name, field, INPUT_ITEMS};
    TRY(take_buffer(self, buffer, field, &added));
    return traversal_add_input(self, &added);
}

static bool is_identifier(const char *name) {
    const char *next = name;
    while ((*next >= 'a' && *next <= 'z') || (*next >= 'A' && *next <= 'Z') || *next == '_' ||
           (*next >= '0' && *next <= '9' && next > name))
        next++;
    return next > name && !*next;
}

static oclet_status check_name(const traversal *self, const char *name) {
    if (!is_identifier(name))
        return FAIL_INVALID("%s: the input name \"%s\" is not a C identifier", self->base.name, name);
    if (strcmp(name, "i") == 0)
        return FAIL_INVALID("%s: the input name \"i\" is taken by the item's index", self->base.name);
    for (const input *each = self->inputs; each < self->inputs + self->input_count; each++)
        if (strcmp(name, each->name) == 0)
            return FAIL_INVALID("%s: the input name \"%s\" is taken by %s%s", self->base.name, name,
                                each->field ? "the element of " : "an earlier input", each->field ? each->field : "");
    return OCLET_OK;
}

oclet_input oclet_input_make(const char *name, oclet_arg value) {
    oclet_input made = {.name = name, .kind = value.kind};
    if (value.kind == OCLET_ARG_OBJECT)
        made.value.buffer = (oclet_buffer *)value.pointer;
    const void *number = oclet_arg_value_(&value);
    if (number)
        made.kind = OCLET_ARG_VALUE;
    if (number && value.size == oclet_type_size(value.type)) {
        made.type = value.type;
        memcpy(made.value.number, number, value.size);
    }
    return made;
}

oclet_input oclet_table_make(const char *name, oclet_buffer *table) {
    return (oclet_input){.name = name, .kind = OCLET_ARG_OBJECT, .value.buffer = table, .is_table = true};
}

// The launch converts the value. So a half needs no extension, and 0.5 will do on a device without doubles.
static oclet_type parameter_type(const traversal *self, oclet_type given) {
    oclet_type scalar = oclet_type_scalar(given);
    bool as_float =
        scalar == OCLET_HALF || (scalar == OCLET_DOUBLE && !oclet_context_get_info(self->base.context)->doubles);
    return as_float ? oclet_type_vector(OCLET_FLOAT, oclet_type_lanes(given)) : given;
}

static oclet_status take_table(traversal *self, input *added) {
    const shape whole = operand_shape(&added->from);
    unsigned given = mentions_arguments(self, added->name);
    added->kind = INPUT_TABLE;
    added->index_count = given ? given : whole.rank;
    shape read;
    if (!addressing_of_table(added, &read))
        return FAIL_INVALID("%s: the table %s is read with %u %s, but its shape is %s%s", self->base.name, added->name,
                            given, given == 1 ? "index" : "indices", SHAPE_NAME(&whole),
                            given == 1 ? " and it is not contiguous; give an index for each axis" : "");
    fault_expect_index(&self->faults, added->name);
    return OCLET_OK;
}

static oclet_status bind_input(traversal *self, const oclet_input *given) {
    input added = {.name = given->name ? given->name : "", .kind = INPUT_ITEMS};
    TRY(check_name(self, added.name));
    if (given->kind == OCLET_ARG_OBJECT) {
        TRY(take_buffer(self, given->value.buffer, added.name, &added));
        TRY(given->is_table ? take_table(self, &added) : OCLET_OK);
    } else if (given->kind == OCLET_ARG_VALUE && !given->is_table) {
        added.kind = INPUT_HOST_SCALAR;
        added.from.type = parameter_type(self, given->type);
        added.number = given->value.number;
        added.number_type = given->type;
        TRY(operation_check_type(&self->base, added.from.type, added.name));
    } else {
        return FAIL_INVALID("%s: %s is %s a buffer", self->base.name, added.name,
                            given->is_table ? "a table, but not" : "neither a number nor");
    }
    return traversal_add_input(self, &added);
}

oclet_status traversal_bind_inputs(traversal *self, const oclet_input *inputs, size_t count) {
    if (count > OCLET_MAX_INPUTS)
        return FAIL_INVALID("%s: %zu inputs are over the limit of %d", self->base.name, count, OCLET_MAX_INPUTS);
    if (count > 0 && !inputs)
        return FAIL_INVALID("%s: input_count is %zu, but inputs is NULL", self->base.name, count);
    for (size_t i = 0; i < count; i++)
        TRY(bind_input(self, &inputs[i]));
    return OCLET_OK;
}
