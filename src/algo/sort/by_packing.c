/* Sorts rows that have gaps, such as the columns of a matrix, a slab of them at a time: a copy packs the slab, it is
 * sorted there, and another copy puts it back. A slab has at most half of the rows, so it and its spare are no larger
 * than the spare of all would be. */
#include "algo/evaluate.h"
#include "algo/sort/by_rows.h"
#include "algo/traversal/types.h"

enum {
    MOST_SLABS = 3,
    SHORT_ROW = 64,        // such rows are read and written only once, and several together
    CACHED_KEYS = 1 << 13, // for each compute unit; with fewer, gaps cost less than the launches would
};

typedef struct slab {
    size_t rows;
    oclet_buffer_info keys, values, packed; /* only their shapes and strides */
    traversal packing, unpacking;
} slab;

// Slabs are cut across the slowest axis of the walk. This is the fewest steps along it that make whole rows.
static size_t thinnest_slab(const sort_job *job) {
    size_t rows = job->rows.count, steps = job->rows.order.sizes[job->rows.order.rank - 1], common = steps;
    for (size_t rest; rows > 0; common = rows, rows = rest)
        rest = common % rows;
    return steps / common;
}

bool sort_gains_by_packing(const operation *op, const sort_job *job) {
    const sort_rows *rows = &job->rows;
    return rows->have_gaps && rows->length > SHORT_ROW && job->keys.count >= CACHED_KEYS * op->units &&
           job->values.element_bytes <= WIDEST_CARRIED && thinnest_slab(job) < rows->order.sizes[rows->order.rank - 1];
}

// The walk's axes as an array, of which the slowest has only `steps` from `first`.
static operand cut(operand from, const shape *array, const walk *order, size_t first, size_t steps,
                   oclet_buffer_info *seen) {
    seen->rank = order->rank;
    for (unsigned axis = 0; axis < order->rank; axis++) {
        seen->shape[axis] = axis == 0 ? steps : order->sizes[order->rank - 1 - axis];
        seen->strides[axis] = walk_stride(order, array, order->rank - 1 - axis);
    }
    from.offset_bytes += first * (size_t)seen->strides[0] * from.element_bytes;
    from.count = from.count / order->sizes[order->rank - 1] * steps;
    from.shaped = seen;
    return from;
}

// One launch moves the keys and the values, so that no failure parts them.
static oclet_status load_copy(traversal *copy, const operation *op, const char *label, const oclet_sync *sync,
                              const operand *to, const operand *from) {
    static const char *const fields[] = {"keys", "values"}, *const names[] = {"x", "y"};
    TRY(traversal_begin(copy, &evaluate_algorithm, op->queue, to, sync, op->name));
    for (size_t i = 0; i < COUNT_OF(fields) && to[i].buffer; i++) {
        copy->outputs[copy->output_count++] = (output){fields[i], OUTPUT_ITEMS, operand_as_bits(to[i])};
        TRY(traversal_add_input(copy, &(input){names[i], fields[i], INPUT_ITEMS, operand_as_bits(from[i])}));
    }
    return evaluate_load(copy, label ? label : "sort");
}

static oclet_status load_slab(slab *self, const operation *op, const sort_job *job, const sort_job *packed,
                              size_t first, size_t steps) {
    const walk *order = &job->rows.order;
    const operand own[] = {cut(job->keys, &job->rows.keys, order, first, steps, &self->keys),
                           cut(job->values, &job->rows.values, order, first, steps, &self->values)};
    const shape rows = shape_contiguous(order->rank, self->keys.shape);
    operand copies[] = {packed->keys, packed->values};
    self->packed = self->keys;
    for (unsigned axis = 0; axis < rows.rank; axis++)
        self->packed.strides[axis] = rows.strides[axis];
    for (operand *copy = copies; copy < copies + COUNT_OF(copies); copy++) {
        copy->shaped = &self->packed;
        copy->count = own->count;
    }
    self->rows = own->count / job->rows.length;
    bool is_last = first + steps == order->sizes[order->rank - 1];
    TRY(load_copy(&self->packing, op, job->desc->label, &op->more, copies, own));
    return load_copy(&self->unpacking, op, job->desc->label, is_last ? &op->last : &op->more, own, copies);
}

// Makes `like` scratch memory for `count` of its elements.
static oclet_status replace_with_scratch(operation *op, size_t count, operand *like) {
    operand bytes;
    if (!like->buffer)
        return OCLET_OK;
    TRY(operation_scratch_operand(op, OCLET_UCHAR, count * like->element_bytes, &bytes));
    *like = (operand){bytes.buffer, bytes.whole, bytes.offset_bytes, like->type, like->element_bytes, count};
    return OCLET_OK;
}

static oclet_status sort_slabs(operation *op, const sort_job *job, slab *slabs) {
    size_t all_steps = job->rows.order.sizes[job->rows.order.rank - 1], thinnest = thinnest_slab(job);
    size_t parts = all_steps / thinnest, slab_count = 0;
    size_t steps = divide_up(parts, parts % 2 ? MOST_SLABS : 2) * thinnest;
    size_t count = job->keys.count / all_steps * steps;
    sort_job packed = *job;
    packed.rows = (sort_rows){count / job->rows.length, job->rows.length};
    TRY(replace_with_scratch(op, count, &packed.keys));
    TRY(replace_with_scratch(op, count, &packed.values));
    sorting rows;
    TRY(sorting_prepare(&rows, op, &packed));
    for (size_t first = 0; first < all_steps; first += steps)
        TRY(load_slab(&slabs[slab_count++], op, job, &packed, first, MIN(steps, all_steps - first)));

    for (slab *each = slabs; each < slabs + slab_count; each++) {
        TRY(evaluate_launch(&each->packing));
        TRY(sorting_issue(&rows, each->rows, &op->more));
        TRY(evaluate_launch(&each->unpacking));
    }
    return OCLET_OK;
}

oclet_status sort_by_packing(operation *op, const sort_job *job) {
    slab slabs[MOST_SLABS] = {0};
    oclet_status status = sort_slabs(op, job, slabs);
    for (slab *each = slabs; each < slabs + MOST_SLABS; each++)
        status = traversal_end(&each->packing, traversal_end(&each->unpacking, status));
    return status;
}
