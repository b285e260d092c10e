/* Fills the TRAVERSAL_PARAMETERS and EXTRA_PARAMETERS of item.cl. */
#include "algo/traversal/addressing.h"
#include "algo/traversal/spelling.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

// A value that is made here lies in the argument itself.
static void add_copy(oclet_arg **next, oclet_arg made) {
    oclet_arg *added = (*next)++;
    memcpy(added->bytes, made.pointer, made.size);
    added->kind = made.kind;
    added->type = made.type;
    added->size = made.size;
    added->pointer = added->bytes;
}

static void add_table_layout(oclet_arg **next, const input *table) {
    shape read;
    cl_ulong layout[OCLET_MAX_RANK][2] = {{0}};
    addressing_of_table(table, &read);
    for (unsigned axis = 0; axis < read.rank; axis++) {
        layout[axis][0] = read.sizes[axis];
        layout[axis][1] = (cl_ulong)(cl_long)read.strides[axis];
    }
    oclet_type type = table_layout_type(table);
    add_copy(next, (oclet_arg){OCLET_ARG_VALUE, type, oclet_type_size(type), layout});
}

static void add_inputs(const traversal *self, oclet_arg **next) {
    for (const input *each = self->inputs; each < self->inputs + self->input_count; each++) {
        if (each->kind == INPUT_HOST_SCALAR)
            *(*next)++ =
                (oclet_arg){OCLET_ARG_VALUE, each->number_type, oclet_type_size(each->number_type), each->number};
        if (each->from.buffer) {
            *(*next)++ = operand_memory(&each->from);
            *(*next)++ = operand_offset(&each->from);
        }
        if (each->kind == INPUT_TABLE)
            add_table_layout(next, each);
    }
}

static void add_walks(const traversal *self, oclet_arg **next) {
    const addressing *plan = &self->addressing;
    bool is_wide = self->variant.is_wide;
    walk_value value;
    if (self->variant.is_strided)
        add_copy(next, walk_arg(&plan->items, is_wide, &value));
    for (size_t i = 0; self->variant.is_strided && i < plan->array_count; i++)
        add_copy(next, walk_steps_arg(&plan->items, &plan->arrays[i], is_wide, &value));
    if (self->variant.segments > SEGMENTS_BY_LENGTH)
        *(*next)++ = operand_memory(&self->marks);
    if (self->variant.segments == SEGMENTS_BY_LENGTH)
        add_copy(next, walk_arg(&(walk){2, {plan->length, plan->outer}}, is_wide, &value));
}

static void add_extras(const traversal *self, oclet_arg **next) {
    const addressing *plan = &self->addressing;
    walk_value value;
    if (self->variant.has_results_walk) {
        add_copy(next, walk_arg(&plan->results, self->variant.is_wide, &value));
        add_copy(next, walk_steps_arg(&plan->results, &plan->results_array, self->variant.is_wide, &value));
    }
    if (self->variant.has_faults)
        *(*next)++ = operand_memory(&self->faults.log);
    if (self->variant.has_answer)
        *(*next)++ = operand_memory(&self->answer);
}

static oclet_status launch(traversal *self, bool with_inputs, const oclet_sync *sync, const char *kernel, size_t groups,
                           const oclet_arg *args, size_t arg_count) {
    enum { EACH_INPUT = 3, OTHERS = 7, ON_STACK = 32 };
    size_t most = EACH_INPUT * self->input_count + self->addressing.array_count + arg_count + OTHERS;
    oclet_arg few[ON_STACK], *all = most <= ON_STACK ? few : memory_allocate(most, sizeof *all), *next = all;
    if (!all)
        return OCLET_ERROR_OUT_OF_MEMORY;
    const cl_ulong count = self->count;
    if (with_inputs) {
        add_inputs(self, &next);
        add_walks(self, &next);
        *next++ = (oclet_arg){OCLET_ARG_VALUE, OCLET_ULONG, sizeof count, &count};
    }
    memcpy(next, args, arg_count * sizeof *args);
    next += arg_count;
    add_extras(self, &next);
    oclet_status status = operation_launch(&self->base, sync, kernel, groups, all, (size_t)(next - all));
    if (all != few)
        free(all);
    return status;
}

oclet_status traversal_launch(traversal *self, const oclet_sync *sync, const char *kernel, size_t groups,
                              const oclet_arg *args, size_t arg_count) {
    return launch(self, true, sync, kernel, groups, args, arg_count);
}

oclet_status traversal_launch_without_inputs(traversal *self, const oclet_sync *sync, const char *kernel, size_t groups,
                                             const oclet_arg *args, size_t arg_count) {
    return launch(self, false, sync, kernel, groups, args, arg_count);
}
