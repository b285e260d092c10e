#include "algo/segments/segments.h"

#include "algo/traversal/operator.h"
#include "memory/contiguous.h"

enum {
    CPU_STARTS = 1 << 16, // that a work-item marks
    GPU_STARTS = 8,
    FEW_WORDS = 1 << 12, // of marks, which one group clears sooner than a command would
};

oclet_status segments_bind(traversal *self, oclet_buffer *starts, oclet_buffer *keys, oclet_axes axes) {
    const char *call = self->base.name;
    if (!starts && !keys)
        return oclet_check_optional("buffer", call, "starts or keys");
    if ((starts && keys) || axes)
        return FAIL_INVALID("%s: give only one of starts, keys and axes", call);
    if (!keys)
        return OCLET_OK;
    TRY(traversal_bind_items(self, keys, "keys", "key"));
    input *added = &self->inputs[self->input_count - 1];
    added->is_keys = true;
    self->variant.segments = SEGMENTS_BY_KEYS;
    return operation_check_type(&self->base, added->from.type, "keys");
}

oclet_status segments_check_size(const traversal *self, size_t segment_count) {
    if (self->count <= NARROW_LIMIT && segment_count <= NARROW_LIMIT - self->count)
        return OCLET_OK;
    return FAIL(OCLET_ERROR_UNSUPPORTED, "%s: with segments, the items and the starts may number at most %zu in all",
                self->base.name, NARROW_LIMIT);
}

oclet_status starts_bind(traversal *self, oclet_buffer *buffer, list *starts) {
    const char *call = self->base.name;
    operand given;
    TRY(operation_operand(&self->base, buffer, "starts", USE_READ | USE_STRIDED, &given));
    TRY(check_index_type(call, given.type, "starts"));
    if (given.count == 0)
        return FAIL_INVALID("%s: starts is empty, but needs one element more than there are segments", call);
    TRY(segments_check_size(self, given.count));
    for (const output *each = self->outputs; each < self->outputs + self->output_count; each++)
        if (operands_overlap(&given, &each->to))
            return FAIL_INVALID("%s: starts overlaps %s", call, each->field);
    self->variant.options |= given.type * STARTS_OPTION;
    fault_expect(&self->faults, FAULT_NO_ROOM, "element ",
                 " of starts is less than the one before it, or is not from 0 to the count of %zu items", self->count);
    return list_of(self, &given, "starts", starts);
}

static size_t lane_starts(const traversal *self) {
    return self->base.strategy->path == PATH_CPU ? CPU_STARTS : GPU_STARTS;
}

void starts_write_settings(const traversal *self, text *source) {
    if (self->variant.options >= STARTS_OPTION)
        text_print(source, "#define START %s\n", oclet_type_name((oclet_type)(self->variant.options / STARTS_OPTION)));
    source_define(source, "LANE_STARTS", lane_starts(self));
}

oclet_status starts_mark(traversal *self, const list *starts, marking *left) {
    size_t words = self->count / 32 + 2, count = starts->elements.count;
    size_t groups = divide_up(count, lane_starts(self) * self->variant.tiles.group);
    const marking work = {*starts, (cl_uint)count, groups == 1 && words <= FEW_WORDS ? (cl_uint)words : 0};
    TRY(operation_scratch_operand(&self->base, OCLET_UINT, words, &self->marks));
    if (left && work.uncleared) {
        *left = work;
        return OCLET_OK;
    }
    if (!work.uncleared)
        TRY(contiguous_fill(self->base.queue, self->marks.buffer, 0, words, &(cl_uint){0}, 1, NULL));
    return RUN_WITH(traversal_launch_without_inputs, self, &self->base.more, "oclet_mark_starts", groups,
                    (cl_uint)self->count, self->marks.whole, MARKING_ARGS(&work));
}

// A piece is two accumulators and two words.
oclet_status pieces_take(traversal *self, size_t groups, operand *pieces) {
    size_t bytes = 3 * operator_accumulator_bytes(self);
    *pieces = (operand){0};
    return groups > 1 ? operation_scratch_operand(&self->base, OCLET_UCHAR, groups * bytes, pieces) : OCLET_OK;
}

oclet_status pieces_join(traversal *self, size_t groups, const operand *pieces, const list *out, cl_ulong capacity) {
    list part = *out;
    part.elements.is_overwritten = false;
    return RUN_WITH(traversal_launch_without_inputs, self, traversal_last_kernel(self), "oclet_join_pieces", 1,
                    pieces->whole, (cl_uint)groups, LIST_ARGS(&part), capacity);
}
