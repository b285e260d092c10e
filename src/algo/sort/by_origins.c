/* Sorts a packed copy of what is compared, beside the numbers of the keys that it came from. Only the last command
 * writes to the user's memory: it stores those origins as indices, or moves the keys and the values as they say. */
#include "algo/evaluate.h"
#include "algo/sort/steps.h"
#include "algo/traversal/addressing.h"
#include "algo/traversal/tiling.h"
#include "algo/traversal/types.h"

enum { GPU_GROUP = 256 };

/* Scratch memory with an element for each key, line after line. */
typedef struct packed {
    oclet_buffer *flat;
    oclet_buffer *shaped; /* in the shape of the keys */
} packed;

typedef struct ordering {
    operation *op;
    const sort_job *job;
    const char *label;
    packed compared, origins;
} ordering;

static oclet_status take_packed(const ordering *self, oclet_view_desc desc, packed *made) {
    const sort_job *job = self->job;
    oclet_buffer *bytes;
    desc.count = job->keys.count * (desc.type == OCLET_STRUCT ? desc.element_bytes : oclet_type_size(desc.type));
    TRY(operation_scratch(self->op, OCLET_UCHAR, desc.count, &bytes));
    TRY(operation_view(self->op, bytes, &desc, &made->flat));
    made->shaped = made->flat;
    if (!job->keys.shaped)
        return OCLET_OK;
    const shape *keys = &job->rows.keys;
    oclet_view_desc lines = {.rank = keys->rank, .has_strides = true};
    size_t stride = job->desc->axes ? job->rows.length : 1;
    for (unsigned axis = keys->rank; axis-- > 0;) {
        bool is_sorted = job->desc->axes && axis == job->rows.axis;
        lines.shape[axis] = keys->sizes[axis];
        lines.strides[axis] = is_sorted ? 1 : (ptrdiff_t)stride;
        stride *= is_sorted ? 1 : keys->sizes[axis];
    }
    return operation_view(self->op, made->flat, &lines, &made->shaped);
}

static oclet_status take_origins(ordering *self) {
    return take_packed(self, (oclet_view_desc){.type = OCLET_UINT}, &self->origins);
}

static oclet_status pack_keys(ordering *self) {
    operation *op = self->op;
    const operand *keys = &self->job->keys;
    const oclet_view_desc elements = {oclet_label(keys->buffer), .type = keys->type,
                                      .element_bytes = keys->element_bytes, .struct_name = struct_name_of(keys)};
    TRY(take_packed(self, elements, &self->compared));
    TRY(take_origins(self));
    TRY(evaluate_copy(op->queue, self->compared.shaped, keys->buffer, &op->more, op->name));
    const oclet_evaluate_desc numbers = {self->origins.shaped, "i", .label = self->label};
    return operation_try(op, oclet_evaluate(op->queue, &numbers, &op->more));
}

// Small keys with no values can move as the values of that sort, which spares reading them in a random order.
static bool carries_keys(const sort_job *job) {
    const oclet_sort_desc *desc = job->desc;
    return desc->expression && !desc->values && !desc->indices && job->keys.element_bytes <= WIDEST_CARRIED &&
           job->rows.layout == ROWS_PACKED && operand_is_contiguous(&job->keys);
}

static oclet_status pack_expression(ordering *self) {
    const oclet_sort_desc *desc = self->job->desc;
    traversal *items = &self->job->steps->evaluating;
    TRY(traversal_begin(items, &evaluate_algorithm, self->op->queue, self, &self->op->more, self->op->name));
    items->texts[TEXT_PREAMBLE] = desc->preamble;
    items->texts[TEXT_EXPRESSION] = desc->expression;
    TRY(traversal_bind_items(items, desc->keys, "keys", "x"));
    TRY(traversal_bind_inputs(items, desc->inputs, desc->input_count));
    TRY(addressing_set_shape(items, &self->job->keys, "keys"));
    TRY(traversal_find_scalar_items(items));
    TRY(take_packed(self, (oclet_view_desc){"expression", .type = items->variant.own_type}, &self->compared));
    TRY(carries_keys(self->job) ? OCLET_OK : take_origins(self));
    const oclet_output outputs[] = {{self->compared.shaped, desc->expression}, {self->origins.shaped, "i"}};
    return evaluate_outputs(items, outputs, self->origins.flat ? 2 : 1, self->label);
}

static oclet_status sort_packed(const ordering *self, oclet_buffer *values, const oclet_sync *sync) {
    oclet_sort_desc desc = *self->job->desc;
    desc.keys = self->compared.flat;
    desc.values = values;
    desc.row_length = desc.starts ? 0 : self->job->rows.length;
    desc.axes = 0;
    desc.indices = NULL;
    desc.expression = NULL;
    desc.input_count = desc.less ? desc.input_count : 0;
    operation step;
    oclet_status status = operation_begin(&step, self->op->queue, &desc, sync, self->op->name);
    return operation_end(&step, status == OCLET_OK ? sort_issue(&step, &desc, self->job->steps) : status);
}

// An origin counts all the keys, and `inner` of those lie between neighbours in a line.
static oclet_status store_indices(const ordering *self) {
    const sort_job *job = self->job;
    const cl_uint inner = job->desc->axes ? (cl_uint)shape_count_along(&job->rows.keys, ~1u << job->rows.axis) : 1;
    const oclet_input inputs[] = {OCLET_INPUT("x", self->origins.shaped), OCLET_INPUT("inner", inner),
                                  OCLET_INPUT("length", (cl_uint)job->rows.length)};
    const char *place = job->rows.count > 1 ? "x / inner % length" : "x";
    const oclet_evaluate_desc desc = {job->indices.buffer, place, inputs, COUNT_OF(inputs), .label = self->label};
    return operation_try(self->op, oclet_evaluate(self->op->queue, &desc, sort_last_kernel(self->op, job->steps)));
}

static tiling choose_tiling(const traversal *self) {
    const strategy *how = self->base.strategy;
    return (tiling){how->path == PATH_CPU ? 1 : (unsigned)MIN(how->max_group, GPU_GROUP), 1, 1, 1};
}

static void write_settings(const traversal *self, text *source) {
    source_define(source, "HAS_VALUES", self->output_count > 1);
    source_define(source, "TURNS_EACH", tiling_turns_each(self));
}

static const algorithm permute_algorithm = {"sort", {"algo/sort/permute.cl"}, choose_tiling, write_settings};

// Binds the keys or the values as an output, and copies them.
static oclet_status bind_moved(traversal *items, const operand *moved, const char *field, operand *old) {
    operation *op = &items->base;
    output *added = &items->outputs[items->output_count++];
    *added = (output){field, OUTPUT_ITEMS, operand_as_bits(*moved)};
    TRY(traversal_check_elements(items, &added->to, field));
    oclet_buffer *copy;
    TRY(operation_scratch_operand(op, OCLET_UCHAR, moved->count * moved->element_bytes, old));
    TRY(operation_view(op, old->buffer, &(oclet_view_desc){.count = old->count, .element_bytes = moved->element_bytes},
                       &copy));
    return evaluate_copy(op->queue, copy, moved->buffer, &op->more, op->name);
}

static oclet_status launch_permute(const ordering *self, traversal *items) {
    const sort_job *job = self->job;
    operand old_keys, old_values = {0};
    TRY(bind_moved(items, &job->keys, "keys", &old_keys));
    TRY(job->values.buffer ? bind_moved(items, &job->values, "values", &old_values) : OCLET_OK);
    TRY(traversal_bind_items(items, self->origins.shaped, "origins", "x"));
    TRY(addressing_set_shape(items, &job->keys, "keys"));
    items->variant.item_type = items->variant.own_type = OCLET_UINT;
    addressing_plan_lines(items, (1u << items->shape.rank) - 1, FIXED_NONE);
    TRY(traversal_load(items, self->label));
    size_t groups = tiling_plain_groups(items, items->count);
    return TRAVERSAL_RUN(items, &items->base.last, "oclet_permute", groups, OPERAND_ARGS(&items->outputs[0].to),
                         OPERAND_ARGS(&items->outputs[1].to), operand_memory(&old_keys), operand_memory(&old_values));
}

static oclet_status permute(const ordering *self) {
    traversal items;
    const operation *op = self->op;
    const oclet_sync *sync = sort_last_kernel(op, self->job->steps);
    oclet_status status = traversal_begin(&items, &permute_algorithm, op->queue, self, sync, op->name);
    return traversal_end(&items, status == OCLET_OK ? launch_permute(self, &items) : status);
}

oclet_status sort_by_origins(operation *op, const sort_job *job) {
    const oclet_sort_desc *desc = job->desc;
    ordering self = {op, job, desc->label ? desc->label : "sort"};
    TRY(desc->indices ? check_index_type(op->name, job->indices.type, "indices") : OCLET_OK);
    TRY(desc->expression ? pack_expression(&self) : pack_keys(&self));
    if (carries_keys(job))
        return sort_packed(&self, desc->keys, sort_last_kernel(op, job->steps));
    TRY(sort_packed(&self, self.origins.flat, &op->more));
    return desc->indices ? store_indices(&self) : permute(&self);
}
