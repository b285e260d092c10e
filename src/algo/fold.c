#include "algo/fold.h"

#include "base/error.h"
#include "base/util.h"
#include "program/number.h"

#include <inttypes.h>

enum {
    TICKET_WORDS = 16,          // LINE_BYTES in walk.cl
    PREFETCH_BYTES = 24 * 1024, // for each compute unit: about what is in flight at full speed
};

static oclet_type seen_type(oclet_type type) {
    return oclet_type_scalar(type) == OCLET_HALF ? oclet_type_vector(OCLET_FLOAT, oclet_type_lanes(type)) : type;
}

const char *seen_type_name(oclet_type type) {
    return oclet_type_name(seen_type(type));
}

const char *wrapping_type_name(oclet_type type) {
    oclet_type scalar = oclet_type_scalar(type) >= OCLET_LONG ? OCLET_ULONG : OCLET_UINT;
    return seen_type_name(oclet_type_is_float(type) ? type : oclet_type_vector(scalar, oclet_type_lanes(type)));
}

oclet_status fold_set_operator(pass *self, oclet_op op, oclet_type type, const oclet_buffer *out) {
    const char *call = self->job.call;
    if ((unsigned)op > OCLET_ARGMAX)
        return FAIL_INVALID("%s: %d is not an oclet_op", call, (int)op);
    if (!self->texts[TEXT_COMBINE] != !self->texts[TEXT_IDENTITY])
        return FAIL_INVALID("%s: give both combine and identity, or neither", call);
    if (self->texts[TEXT_COMBINE] && op != OCLET_SUM)
        return FAIL_INVALID("%s: give either op or combine", call);
    self->variant.op = op;

    oclet_type out_type = out ? oclet_buffer_get_info(out)->layout.type : OCLET_STRUCT;
    if (out && op_gives_index(op))
        TRY(pass_check_counter(self, out_type, "out"));
    if (type == OCLET_STRUCT)
        type = out && !op_gives_index(op) ? out_type : self->inputs[0].from.type;
    self->variant.item_type = type;
    return job_check_type(&self->job, type, "the items");
}

size_t fold_value_bytes(const pass *self) {
    oclet_type item = self->variant.item_type;
    if (self->variant.algorithm == ALGO_SELECT)
        return sizeof(cl_ulong);
    if (op_gives_index(self->variant.op))
        return 2 * oclet_type_size(oclet_type_vector(OCLET_ULONG, oclet_type_lanes(item)));
    return oclet_type_size(seen_type(item));
}

void fold_write_settings(const pass *self, text *source) {
    static const char *const names[] = {"SUM", "PRODUCT", "MIN", "MAX", "ARGMIN", "ARGMAX"};
    oclet_type item = self->variant.item_type;
    const char *name = self->variant.algorithm == ALGO_SELECT ? "COUNT"
                       : self->texts[TEXT_COMBINE]            ? "CUSTOM"
                                                              : names[self->variant.op];
    text_print(source, "#define FOLD_%s\n#define WRAPPING %s\n#define LANE_SUFFIX %.0u\n", name,
               wrapping_type_name(item), oclet_type_lanes(item) > 1 ? oclet_type_lanes(item) : 0);
    source_define(source, "CHANNELS", oclet_type_lanes(item));
    if (oclet_type_is_float(item)) {
        text_print(source, "#define GREATEST INFINITY\n#define LEAST (-INFINITY)\n");
        return;
    }
    const char *scalar = oclet_type_name(oclet_type_scalar(item));
    text_print(source, "#define GREATEST ((%s)%" PRIu64 "ul)\n#define LEAST ((%s)~GREATEST)\n", scalar,
               integer_greatest(oclet_type_scalar(item)), scalar);
}

// A ticket counter, and then an entry for each tile and for each block of tiles, all zero.
static oclet_status prepare_look_back(pass *self, walk *result) {
    size_t tile = tile_items(&self->variant.tiles), tiles = MAX(divide_up(self->count, tile), 1);
    size_t ahead = divide_up(self->job.units * PREFETCH_BYTES, tile * tiling_streamed_bytes(self));
    *result = (walk){.stride = ahead * tile, .groups = tiles};
    if (tiles == 1)
        return OCLET_OK;
    size_t entries = tiles + divide_up(tiles, strategy_lanes(self->job.plan, self->variant.tiles.group));
    size_t words = TICKET_WORDS + entries * divide_up(fold_value_bytes(self), sizeof(cl_uint));
    TRY(job_scratch(&self->job, OCLET_ULONG, words, &result->shared));
    return JOB_RUN(&self->job, STEP_MORE, "walk_clear", divide_up(words, self->variant.tiles.group),
                   result->shared.whole, (cl_ulong)words);
}

// Of each half of every span but the last. Halves keep both cores busy where there are only two.
static oclet_status prepare_totals(pass *self, walk *result) {
    spans parts = tiling_spans(self);
    *result = (walk){.stride = parts.items, .groups = parts.count};
    if (parts.count == 1)
        return OCLET_OK;
    size_t halves = 2 * (parts.count - 1);
    TRY(job_scratch(&self->job, OCLET_UCHAR, halves * fold_value_bytes(self), &result->shared));
    return PASS_RUN(self, STEP_MORE, "walk_totals", halves, WALK_ARGS(result));
}

oclet_status walk_prepare(pass *self, walk *result) {
    return self->job.plan->path == PATH_NVIDIA ? prepare_look_back(self, result) : prepare_totals(self, result);
}
