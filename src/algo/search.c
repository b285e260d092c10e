#include "algo/traversal/addressing.h"
#include "algo/traversal/tiling.h"

enum {
    SEARCH_RIGHT = 1, // the variant's options, above which is the keys' type
    KEY_TYPE_SHIFT = 1,

    TOP_BYTES = 1 << 15,
    CPU_SEARCHES = 32, // that a lane has in flight
    GPU_SEARCHES = 4,
    UNIT_GROUPS = 4, // for each compute unit
    MIN_CPU_SPAN = 1024,

    // A search's last few probes share a cache line, which more searches in flight would push out between them.
    NVIDIA_UNIT_SEARCHES = 1024,
};

static tiling choose_tiling(const traversal *self) {
    const strategy *how = self->base.strategy;
    if (how->path == PATH_CPU)
        return (tiling){1, 1, CPU_SEARCHES, 1};
    return (tiling){(unsigned)how->max_group, how->path == PATH_NVIDIA ? 1 : GPU_SEARCHES, 1, 1};
}

// How many nodes of the search tree a group has room for in local memory.
static size_t top_capacity(const traversal *self) {
    size_t bytes = oclet_type_size(seen_type(self->variant.item_type));
    size_t nodes = self->base.strategy->path == PATH_CPU ? 1 : TOP_BYTES / bytes;
    while (nodes > 1 && !tiling_fits(self, nodes * bytes))
        nodes /= 2;
    return nodes;
}

static void write_settings(const traversal *self, text *source) {
    oclet_type keys = (oclet_type)(self->variant.options >> KEY_TYPE_SHIFT);
    text_print(source, "#define KEY %s\n", seen_type_name(keys));
    source_define(source, "HALF_KEYS", keys == OCLET_HALF);
    source_define(source, "FLOAT_ITEMS", oclet_type_is_float(self->variant.item_type));
    source_define(source, "FROM_RIGHT", self->variant.options & SEARCH_RIGHT);
    source_define(source, "TOP_CAPACITY", top_capacity(self));
}

static const algorithm search_algorithm = {"search", {"algo/search.cl"}, choose_tiling, write_settings};

static oclet_status bind_keys(const traversal *self, oclet_buffer *sorted, list *keys) {
    operand given;
    TRY(operation_operand(&self->base, sorted, "sorted", USE_READ | USE_STRIDED, &given));
    TRY(traversal_check_scalars(self, given.type, "sorted"));
    return list_of(self, &given, "sorted", keys);
}

// A float holds every integer of half its size, but not of its own.
static bool holds_exactly(oclet_type wide, oclet_type type) {
    if (oclet_type_is_float(wide) && !oclet_type_is_float(type))
        return oclet_type_size(type) < oclet_type_size(wide);
    return !type_can_overflow(type, wide);
}

static oclet_status set_types(traversal *self, oclet_type keys) {
    TRY(traversal_find_scalar_items(self));
    oclet_type own = self->variant.own_type, common = seen_type(type_common(own, keys));
    bool has_doubles = oclet_context_get_info(self->base.context)->doubles;
    if (common == OCLET_FLOAT && has_doubles && !(holds_exactly(common, own) && holds_exactly(common, keys)))
        common = OCLET_DOUBLE;
    self->variant.item_type = common;
    if (holds_exactly(common, own) && holds_exactly(common, keys))
        return OCLET_OK;
    return FAIL_INVALID("%s: the items are %s and sorted holds %s, which cannot be compared exactly; cast the items "
                        "in the expression",
                        self->base.name, oclet_type_name(own), oclet_type_name(keys));
}

static size_t count_groups(const traversal *self, size_t key_count) {
    algo_path path = self->base.strategy->path;
    if (path == PATH_CPU)
        return MIN(divide_up(self->count, MIN_CPU_SPAN), self->base.units * UNIT_GROUPS);
    size_t tile = tile_items(&self->variant.tiles);
    bool is_limited = path == PATH_NVIDIA && key_count > top_capacity(self);
    size_t each_unit = is_limited ? divide_up(NVIDIA_UNIT_SEARCHES, tile) : UNIT_GROUPS;
    return MIN(divide_up(self->count, tile), self->base.units * each_unit);
}

// A group loads no more keys for the top of the tree than it has items.
static oclet_status launch(traversal *self, const operand *keys, cl_long stride) {
    size_t groups = count_groups(self, keys->count), tile = tile_items(&self->variant.tiles);
    size_t span = divide_up(divide_up(self->count, groups), tile) * tile;
    cl_uint levels = 0;
    while ((size_t)2 << levels <= MIN(top_capacity(self), span) && (size_t)1 << levels < keys->count)
        levels++;
    return TRAVERSAL_RUN(self, traversal_last_kernel(self), "oclet_search_tiles", divide_up(self->count, span),
                         (cl_ulong)span, OPERAND_ARGS(keys), (cl_long)keys->count, stride, levels,
                         OPERAND_ARGS(main_output(self)));
}

static oclet_status search(traversal *self, const oclet_search_desc *desc) {
    list sorted;
    operand *keys = &sorted.elements;
    self->texts[TEXT_PREAMBLE] = desc->preamble;
    self->texts[TEXT_EXPRESSION] = desc->expression;
    TRY(bind_keys(self, desc->sorted, &sorted));
    TRY(traversal_bind_items(self, desc->in, "in", "x"));
    TRY(traversal_bind_inputs(self, desc->inputs, desc->input_count));
    TRY(traversal_bind_output(self, desc->out, "out", OUTPUT_ITEMS));
    TRY(traversal_check_counter(self, main_output(self)->type, keys->count, "out"));
    TRY(traversal_check_scalars(self, main_output(self)->type, "out"));
    const operand in = self->inputs[0].from;
    TRY(addressing_set_shape(self, &in, "in"));
    TRY(set_types(self, keys->type));
    self->variant.options = (unsigned)keys->type << KEY_TYPE_SHIFT | (desc->right ? SEARCH_RIGHT : 0);
    addressing_plan_lines(self, ~0u, FIXED_NONE);
    TRY(traversal_load(self, desc->label));
    if (self->count == 0)
        return operation_skip(&self->base, main_output(self)->buffer);
    TRY(traversal_prepare(self));
    TRY(operands_overlap(keys, main_output(self)) ? traversal_copy_input(self, keys) : OCLET_OK);
    TRY(launch(self, keys, sorted.stride));
    return traversal_finish(self, NULL, RESULT_VALUE);
}

oclet_status oclet_search(oclet_queue *queue, const oclet_search_desc *desc, const oclet_sync *sync) {
    traversal self;
    oclet_status status = traversal_begin(&self, &search_algorithm, queue, desc, sync, __func__);
    return traversal_end(&self, status == OCLET_OK ? search(&self, desc) : status);
}
