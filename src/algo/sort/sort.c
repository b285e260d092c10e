/* Checks a sort, and chooses the way to carry it out. */
#include "algo/sort/sort.h"

#include "algo/sort/steps.h"
#include "base/object.h"
#include "memory/contiguous.h"

#include <limits.h>

static oclet_status check_fields(const char *call, const oclet_sort_desc *desc) {
    if (!!desc->starts + !!desc->runs + (desc->axes || desc->row_length) > 1)
        return FAIL_INVALID("%s: give only one of starts, runs, row_length and axes", call);
    if (desc->expression && desc->less)
        return FAIL_INVALID("%s: expression and less are both set; give only one", call);
    if (desc->less && desc->key_bits)
        return FAIL_INVALID("%s: key_bits has no meaning with less", call);
    if (desc->input_count > 0 && !desc->expression && !desc->less)
        return FAIL_INVALID("%s: there are inputs, but neither expression nor less to use them", call);
    if (desc->indices && desc->values)
        return FAIL_INVALID("%s: with indices nothing moves, so there can be no values; for a sort that also tells "
                            "where each key came from, give 0, 1, 2, ... as the values",
                            call);
    return OCLET_OK;
}

static oclet_status take_order(const char *call, sort_job *job) {
    const oclet_sort_desc *desc = job->desc;
    oclet_type type = job->keys.type;
    if (type == OCLET_STRUCT || oclet_type_lanes(type) != 1)
        return FAIL_INVALID("%s: keys must be scalars, but %s holds %s; give expression or less", call,
                            NAME_OF(desc->keys), oclet_type_name(type));

    unsigned width = (unsigned)job->keys.element_bytes * CHAR_BIT;
    job->key_bits = desc->key_bits ? desc->key_bits : width;
    if (job->key_bits > width)
        return FAIL_INVALID("%s: key_bits is %u, but a key of type %s has %u", call, desc->key_bits,
                            oclet_type_name(type), width);
    if (job->key_bits < width && oclet_type_is_float(type))
        return FAIL_INVALID("%s: key_bits is for integer keys, but %s holds %s", call, NAME_OF(desc->keys),
                            oclet_type_name(type));
    job->flip = (cl_ulong)oclet_type_is_signed(type) << (width - 1) ^ (desc->descending ? CL_ULONG_MAX : 0);
    return OCLET_OK;
}

static oclet_status take_buffers(const operation *op, sort_job *job) {
    const oclet_sort_desc *desc = job->desc;
    unsigned moved = USE_READ | USE_STRIDED | (desc->indices ? 0 : USE_WRITE);
    TRY(operation_operand(op, desc->keys, "keys", moved, &job->keys));
    if (!desc->expression && !desc->less)
        TRY(take_order(op->name, job));
    TRY(operation_operand(op, desc->values, "values", moved | USE_OPTIONAL, &job->values));
    TRY(operation_operand(op, desc->indices, "indices", USE_OVERWRITE | USE_STRIDED | USE_OPTIONAL, &job->indices));
    TRY(sort_find_rows(op->name, desc, &job->keys, desc->indices ? &job->indices : &job->values, &job->rows));
    if (desc->values && operands_overlap(&job->keys, &job->values))
        return FAIL_INVALID("%s: the keys and the values overlap in %s", op->name, NAME_OF(job->keys.whole));
    return OCLET_OK;
}

// How many runs there are is known only on the device, so any starts that are left over make empty segments at the end.
static oclet_status find_starts(operation *op, const sort_job *job, oclet_buffer **starts) {
    const cl_uint count = (cl_uint)job->keys.count;
    operand runs;
    TRY(operation_operand(op, job->desc->runs, "runs", USE_READ | USE_STRIDED, &runs));
    TRY(operation_check_type(op, runs.type, "runs"));
    const shape own = operand_shape(&runs), keys = operand_shape(&job->keys);
    if (runs.count != count || (runs.shaped && job->keys.shaped && !shapes_have_same_sizes(&own, &keys)))
        return FAIL_INVALID("%s: keys has the shape %s, but runs has %s", op->name, SHAPE_NAME(&keys),
                            SHAPE_NAME(&own));
    TRY(operation_scratch(op, OCLET_UINT, (size_t)count + 1, starts));
    TRY(contiguous_fill(op->queue, *starts, 0, (size_t)count + 1, &count, 1, NULL));
    const oclet_reduce_desc firsts = {.keys = runs.buffer,
                                      .out = *starts,
                                      .op = OCLET_MIN,
                                      .type = OCLET_UINT,
                                      .expression = "i",
                                      .label = job->desc->label};
    return operation_try(op, oclet_reduce(op->queue, &firsts, &op->more));
}

oclet_status sort_issue(operation *op, const oclet_sort_desc *given, sort_steps *steps) {
    oclet_sort_desc desc = *given;
    sort_job job = {&desc, steps};
    TRY(check_fields(op->name, &desc));
    TRY(take_buffers(op, &job));
    bool merges = desc.starts || desc.runs || desc.less, is_indirect = desc.expression || desc.indices;
    if (!merges && !is_indirect)
        return sort_gains_by_packing(op, &job) ? sort_by_packing(op, &job) : sort_by_rows(op, &job);

    size_t most = desc.runs ? NARROW_LIMIT / 2 : NARROW_LIMIT;
    if (job.keys.count > most)
        return FAIL(OCLET_ERROR_UNSUPPORTED, "%s: there are %zu keys, but the limit for this kind of sort is %zu",
                    op->name, job.keys.count, most);
    if (desc.runs)
        TRY(find_starts(op, &job, &desc.starts));
    desc.runs = NULL;
    if (is_indirect || job.rows.layout != ROWS_PACKED || !operand_is_contiguous(&job.keys) ||
        job.values.element_bytes > WIDEST_CARRIED)
        return sort_by_origins(op, &job);
    return sort_by_merging(op, &job);
}

// After a fault the keys are in some order, each with its value. So the failure is given none of their elements: it
// stops whatever uses them until it has been reported, and then they can be read.
static oclet_status check_faults(operation *op, const oclet_sort_desc *desc, sort_steps *steps) {
    const operand written = desc->indices ? operand_of(desc->indices) : (operand){desc->keys}, values = {desc->values};
    const operand *const outputs[] = {&written, &values};
    fault_watch *first = &steps->evaluating.faults, *second = &steps->merging.faults;
    if (first->log.buffer)
        TRY(fault_check(first, op, second->log.buffer ? &op->more : &op->last, outputs, COUNT_OF(outputs)));
    return second->log.buffer ? fault_check(second, op, &op->last, outputs, COUNT_OF(outputs)) : OCLET_OK;
}

static oclet_status sort(operation *op, const oclet_sort_desc *desc) {
    sort_steps steps = {0};
    oclet_status status = sort_issue(op, desc, &steps);
    if (status == OCLET_OK)
        status = check_faults(op, desc, &steps);
    return traversal_end(&steps.evaluating, traversal_end(&steps.merging, status));
}

oclet_status oclet_sort(oclet_queue *queue, const oclet_sort_desc *desc, const oclet_sync *sync) {
    operation op;
    oclet_status status = operation_begin(&op, queue, desc, sync, __func__);
    return operation_end(&op, status == OCLET_OK ? sort(&op, desc) : status);
}
