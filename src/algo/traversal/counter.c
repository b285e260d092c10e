#include "algo/traversal/counter.h"

static const output *shortest_output(const traversal *self) {
    const output *shortest = self->outputs;
    for (const output *each = self->outputs; each->kind != OUTPUT_UNTYPED; each++)
        shortest = each->to.count < shortest->to.count ? each : shortest;
    return shortest;
}

cl_ulong counter_capacity(const traversal *self) {
    return shortest_output(self)->to.count;
}

oclet_status counter_bind(traversal *self, oclet_buffer *count, size_t offset, const oclet_result *result,
                          const char *counted) {
    const char *call = self->base.name;
    TRY(result_check(&self->base, result));
    TRY(traversal_bind_value(self, count, offset, "count", OUTPUT_UNTYPED));
    const operand *counter = counter_of(self);
    if (count && oclet_type_lanes(counter->type) != 1)
        return FAIL_INVALID("%s: count must hold scalars, not %s", call, oclet_type_name(counter->type));
    for (const output *each = self->outputs; &each->to != counter; each++)
        if (operands_overlap(counter, &each->to))
            return FAIL_INVALID("%s: count lies within %s", call, each->field);
    if (count)
        TRY(traversal_check_counter(self, counter->type, self->count, "count"));

    if (result->address) {
        TRY(result_check_type(&self->base, result, OCLET_ULONG, RESULT_COUNT));
        return traversal_add_answer(self, OCLET_ULONG, self->output_count - 1);
    }
    const output *shortest = shortest_output(self);
    if (!count && shortest->to.count < self->count)
        fault_expect(&self->faults, FAULT_NO_ROOM, "",
                     "%s, but %s holds only %zu; make it longer, or give count or result to keep the first", counted,
                     shortest->field, shortest->to.count);
    return OCLET_OK;
}
