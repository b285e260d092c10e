/* Chooses where the totals are kept (bins.cl), and launches the kernels that clear, add to and store them. */
#include "algo/bins.h"

#include "algo/traversal/tiling.h"
#include "program/number.h"

#include <inttypes.h>

enum {
    JOB_MASK = 3, // the variant's options, above which is the totals' type
    IS_RANGED = 4,
    IS_CACHED = 8,
    TOTAL_TYPE_SHIFT = 4,

    LOCAL_BYTES = 1 << 15,
    GPU_GROUP = 512,
    GPU_GROUPS = 4, // for each compute unit
    NVIDIA_SLOTS = 16,
    OTHER_SLOTS = 8,
    MIN_CPU_SPAN = 1 << 15,
    CPU_LINE = 32, // totals: cores that wrote nearer to each other would share cache lines
    CPU_GROUP_BINS = 1 << 14,
    LANE_BINS = 4,
};

static bins_job job_of(const traversal *self) {
    return (bins_job)(self->variant.options & JOB_MASK);
}

static oclet_type total_type(const traversal *self) {
    return (oclet_type)(self->variant.options >> TOTAL_TYPE_SHIFT);
}

static bool is_on_cpu(const traversal *self) {
    return self->base.strategy->path == PATH_CPU;
}

static bool is_histogram(const traversal *self) {
    return job_of(self) <= BINS_WEIGH;
}

// How many totals a group has room for in local memory. In a cache, each has a tag that is no larger.
static size_t local_totals(const traversal *self) {
    size_t bytes = LOCAL_BYTES;
    while (bytes > 2 * sizeof(cl_ulong) && !tiling_fits(self, bytes))
        bytes /= 2;
    return bytes / oclet_type_size(total_type(self)) / (self->variant.options & IS_CACHED ? 2 : 1);
}

// The second input is read an element at a time, so lanes must then have neighbouring items.
static tiling choose_tiling(const traversal *self) {
    const strategy *how = self->base.strategy;
    bool is_light = job_of(self) == BINS_COUNT && tiling_streamed_bytes(self) <= sizeof(cl_uint);
    unsigned slots = self->variant.word_bytes ? 1 : how->path == PATH_NVIDIA && is_light ? NVIDIA_SLOTS : OTHER_SLOTS;
    if (is_on_cpu(self))
        return (tiling){1, 1, slots, 1};
    unsigned pack = MIN(tiling_longest_pack(self), slots);
    if (job_of(self) != BINS_COUNT || !addressing_allows_pack(self, pack))
        pack = 1;
    return (tiling){(unsigned)MIN(how->max_group, GPU_GROUP), slots / pack, pack, pack};
}

static size_t bins_in_group(const traversal *self) {
    return is_on_cpu(self) ? CPU_GROUP_BINS : (size_t)self->variant.tiles.group * LANE_BINS;
}

// A sum of floats starts from -0 if it is added to an element, as only that changes no element.
static void write_identity(const traversal *self, text *source) {
    oclet_type type = total_type(self);
    oclet_op op = self->variant.op;
    const char *sign = op == OCLET_MAX ? (oclet_type_is_float(type) ? "-" : "~") : "";
    text_print(source, "#define IDENTITY ((TOTAL)%s", sign);
    if (op == OCLET_SUM || op == OCLET_PRODUCT)
        text_print(source, "%s)\n", op == OCLET_PRODUCT ? "1" : is_histogram(self) ? "0" : "-0.0f");
    else if (oclet_type_is_float(type))
        text_print(source, "INFINITY)\n");
    else
        text_print(source, "%" PRIu64 "ul)\n", integer_greatest(type));
}

static void write_settings(const traversal *self, text *source) {
    static const char *const jobs[] = {"COUNT", "WEIGH", "COMBINE", "REPLACE"};
    static const char *const operators[] = {"SUM", "PRODUCT", "MIN", "MAX"};
    oclet_type type = total_type(self);
    text_print(source, "#define JOB_%s\n#define TOTALS_%s\n#define TOTAL %s\n#define REAL %s\n", jobs[job_of(self)],
               operators[self->variant.op], oclet_type_name(type),
               oclet_context_get_info(self->base.context)->doubles ? "double" : "float");
    write_identity(self, source);
    source_define(source, "FLOAT_TOTALS", oclet_type_is_float(type));
    source_define(source, "WIDE_TOTALS", oclet_type_size(type) == sizeof(cl_ulong));
    source_define(source, "HISTOGRAM", is_histogram(self));
    source_define(source, "RANGED", (self->variant.options & IS_RANGED) != 0);
    source_define(source, "CACHED", (self->variant.options & IS_CACHED) != 0);
    source_define(source, "LOCAL_TOTALS", local_totals(self));
    source_define(source, "LANE_BINS", is_on_cpu(self) || self->variant.word_bytes ? 1 : LANE_BINS);
    source_define(source, "GROUP_BINS", bins_in_group(self));
}

static void write_scatter_label(const traversal *self, text *label) {
    if (job_of(self) == BINS_COMBINE)
        operator_write_label(self, label);
}

#define BINS_FILES                                                                                                     \
    { "algo/totals.cl", "algo/bins.cl" }
const algorithm histogram_algorithm = {"histogram", BINS_FILES, choose_tiling, write_settings};
const algorithm scatter_algorithm = {"scatter", BINS_FILES, choose_tiling, write_settings, write_scatter_label};

// To find the last item, a bin's total is the greatest of their numbers, counted from 1.
static oclet_type choose_total_type(const traversal *self, bins_job job) {
    oclet_type out = seen_type(main_output(self)->type);
    if (job == BINS_COUNT || job == BINS_REPLACE)
        return self->count > UINT32_MAX ? OCLET_ULONG : OCLET_UINT;
    return MAX(out, OCLET_INT);
}

static oclet_status check_limits(const traversal *self) {
    const oclet_context_info *context = oclet_context_get_info(self->base.context);
    if (main_output(self)->count >= UINT32_MAX)
        return FAIL(OCLET_ERROR_UNSUPPORTED, "%s: out has %zu elements, but the limit is %" PRIu32, self->base.name,
                    main_output(self)->count, UINT32_MAX - 1);
    bool needs_wide_atomics = !is_on_cpu(self) && oclet_type_size(total_type(self)) == sizeof(cl_ulong);
    for (size_t i = 0; needs_wide_atomics && i < context->device_count; i++)
        if (!oclet_device_has_extension(context->devices[i], "cl_khr_int64_base_atomics"))
            return FAIL(OCLET_ERROR_UNSUPPORTED,
                        "%s: a device lacks cl_khr_int64_base_atomics, so out must hold a type of up to 32 bits, and "
                        "there must be fewer than 2^32 items",
                        self->base.name);
    return OCLET_OK;
}

typedef struct plan {
    size_t groups, span;
    cl_uint copies; // of the totals in global memory; with none, the kernel that adds also stores
    cl_ulong pitch; // between them
    bool is_direct; // the only copy is the output itself
    cl_uint spread; // the logarithm of the number of copies in a group's local memory
    operand totals;
} plan;

static bool can_add_to_output(const traversal *self) {
    const operand *out = main_output(self);
    oclet_type type = total_type(self);
    bool has_same_bits = out->type == type || (job_of(self) == BINS_COUNT && out->type + 1 == type);
    return job_of(self) != BINS_REPLACE && has_same_bits && operand_is_contiguous(out) &&
           oclet_buffer_get_info(out->buffer)->access == OCLET_READ_WRITE;
}

// A core gets a copy of its own only if it has more items to add than bins to clear.
static size_t most_groups(const traversal *self) {
    size_t bins = main_output(self)->count;
    if (!is_on_cpu(self))
        return self->base.units * GPU_GROUPS;
    return job_of(self) == BINS_REPLACE ? 1 : CLAMP(self->count / MAX(2 * bins, MIN_CPU_SPAN), 1, self->base.units);
}

static oclet_status make_plan(traversal *self, plan *made) {
    size_t bins = main_output(self)->count, tile = tile_items(&self->variant.tiles);
    size_t lanes = strategy_lanes(self->base.strategy, self->variant.tiles.group);
    *made = (plan){.span = MAX(divide_up(divide_up(self->count, most_groups(self)), tile), 1) * tile};
    made->groups = MAX(divide_up(self->count, made->span), 1);
    if (is_on_cpu(self))
        made->copies = job_of(self) == BINS_REPLACE ? 0 : (cl_uint)made->groups;
    else
        made->copies = made->groups > 1 || self->variant.options & IS_CACHED;
    // More copies than the items could fill would only have to be cleared and summed.
    while ((size_t)2 << made->spread <= MIN(lanes, MIN(local_totals(self), self->count) / MAX(bins, 1)))
        made->spread++;
    made->pitch = bins + CPU_LINE;
    made->is_direct = made->copies == 1 && can_add_to_output(self);
    if (made->is_direct)
        made->totals = *main_output(self);
    else if (made->copies > 0)
        TRY(operation_scratch_operand(&self->base, total_type(self), (size_t)(made->copies * made->pitch),
                                      &made->totals));
    return OCLET_OK;
}

static oclet_status launch(traversal *self, plan *how, const bins_range *range) {
    const operand absent = {0}, *out = main_output(self), *stored = how->copies == 0 ? out : &absent;
    const oclet_sync *more = &self->base.more, *last = traversal_last_kernel(self);
    const cl_uint bins = (cl_uint)out->count;
    const size_t bin_groups = MAX(divide_up(out->count, bins_in_group(self)), 1);
    const cl_uint clears = how->copies > 0 && (!how->is_direct || is_histogram(self));
    if (clears && !is_on_cpu(self)) {
        TRY(RUN_WITH(traversal_launch_without_inputs, self, more, "oclet_clear_bins", bin_groups,
                     OPERAND_ARGS(&how->totals), bins));
        how->totals.is_overwritten = false;
    }
    const double width = range ? range->high - range->low : 1;
    const oclet_arg args[] = {OCLET_ARG((cl_ulong)how->span),
                              OPERAND_ARGS(&how->totals),
                              OCLET_ARG(bins),
                              OCLET_ARG(how->pitch),
                              OCLET_ARG(clears),
                              OCLET_ARG(how->spread),
                              OPERAND_ARGS(stored),
                              OCLET_ARG(range ? range->low : 0.0),
                              OCLET_ARG(range ? range->high : 0.0),
                              OCLET_ARG(width / MAX(bins, 1)),
                              OCLET_ARG(bins / width)};
    enum { RANGE_ARGS = 4 };
    bool is_done = how->copies == 0 || how->is_direct;
    TRY(traversal_launch(self, is_done ? last : more, "oclet_add_to_bins", how->groups, args,
                         COUNT_OF(args) - (range ? 0 : RANGE_ARGS)));
    if (is_done)
        return OCLET_OK;
    return TRAVERSAL_RUN(self, last, "oclet_store_bins", bin_groups, OPERAND_ARGS(&how->totals), bins, how->pitch,
                         how->copies, OPERAND_ARGS(out));
}

oclet_status bins_run(traversal *self, bins_job job, const bins_range *range, const char *label) {
    variant *chosen = &self->variant;
    size_t bins = main_output(self)->count;
    chosen->options = job | (range ? IS_RANGED : 0) | (unsigned)choose_total_type(self, job) << TOTAL_TYPE_SHIFT;
    chosen->options |= !is_on_cpu(self) && bins > local_totals(self) ? IS_CACHED : 0;
    chosen->op = job == BINS_REPLACE ? OCLET_MAX : chosen->op;
    TRY(check_limits(self));
    addressing_plan_lines(self, ~0u, job == BINS_REPLACE ? FIXED_COMBINED : FIXED_NONE);
    addressing_walk_output(self);
    TRY(traversal_load(self, label));
    if (is_histogram(self) ? bins == 0 : self->count == 0)
        return operation_skip(&self->base, main_output(self)->buffer);
    plan how;
    TRY(make_plan(self, &how));
    TRY(traversal_prepare(self));
    TRY(launch(self, &how, range));
    return traversal_finish(self, NULL, RESULT_VALUE);
}
