#include "base/half.h"
#include "operation/operation.h"
#include "operation/walk.h"
#include "program/number.h"

#include <oclet/random.h>

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    GROUP = 256,
    GPU_BLOCKS = 8,    // that an item draws, to spread the cost of expanding the key
    CPU_BLOCKS = 1024, // in a loop that the compiler makes vectors of
};

typedef enum random_kind { RANDOM_BITS, RANDOM_BOUNDED, RANDOM_UNIFORM, RANDOM_NORMAL } random_kind;

// The program's key.
typedef struct generator {
    random_kind kind;
    oclet_type stored; // a scalar; for integers, the unsigned one
    unsigned group, blocks;
    unsigned is_strided, is_wide;
} generator;

// Where the numbers go.
typedef struct destination {
    const operation *op;
    operand out;
    cl_uint channel_bits; // of a number's index, those that say which channel of an element it is
    bool is_strided, is_wide;
    shape elements;
    walk order;
} destination;

// A float is clamp(number * scale + shift, least, most).
typedef struct scaling {
    double scale, shift, least, most;
} scaling;

static unsigned block_size(oclet_type scalar) {
    return oclet_type_size(scalar) == sizeof(cl_ulong) ? 2 : 4;
}

static void write_source(const void *data, const strategy *how, text *source) {
    const generator *self = data;
    unsigned block = block_size(self->stored);
    bool is_float = oclet_type_is_float(self->stored), is_half = self->stored == OCLET_HALF;
    const char *drawn = is_float ? (block == 2 ? "double" : "float") : (block == 2 ? "ulong" : "uint");
    bool bounded = self->kind == RANDOM_BOUNDED;
    text_print(source, "#define NUMBER %s\n#define STORED %s\n", drawn,
               oclet_type_name(is_half ? OCLET_USHORT : self->stored));
    text_print(source, "#define DRAW oclet_random_%s%s%u%s(seed, stream, block%s)\n",
               self->kind == RANDOM_NORMAL ? "normal_" : "", drawn, block, bounded ? "_below" : "",
               bounded ? ", bound" : "");
    source_define(source, "IS_FLOAT", is_float);
    source_define(source, "IS_HALF", is_half);
    source_define(source, "BLOCK", block);
    source_define(source, "BLOCKS", self->blocks);
    source_define(source, "STRIDED", self->is_strided);
    source_define(source, "WIDE_WALK", self->is_wide);
    source_add_file(source, "bundled/random.cl");
    source_add_lanes(source, how, self->group);
    if (self->is_strided)
        source_add_file(source, "operation/walk.cl");
    source_add_file(source, "algo/random.cl");
}

static bool has_stray_field(const oclet_random_range *range) {
    return (range->kind != OCLET_RANGE_BELOW && range->bound != 0) ||
           (range->kind != OCLET_RANGE_BETWEEN && (range->low != 0 || range->high != 0)) ||
           (range->kind != OCLET_RANGE_AROUND && (range->mean != 0 || range->deviation != 0));
}

static oclet_status check_fields(const oclet_random_desc *desc, const operand *out, const char *call) {
    static const char *const macros[] = {[OCLET_RANGE_BELOW] = "OCLET_BELOW(bound)",
                                         [OCLET_RANGE_BETWEEN] = "OCLET_BETWEEN(low, high)",
                                         [OCLET_RANGE_AROUND] = "OCLET_AROUND(mean, deviation)"};
    const oclet_random_range *range = &desc->range;
    oclet_type scalar = oclet_type_scalar(out->type);
    bool is_float = oclet_type_is_float(scalar), is_normal = desc->distribution == OCLET_NORMAL;
    const char *type = oclet_type_name(scalar);
    if ((unsigned)desc->distribution > OCLET_NORMAL)
        return FAIL_INVALID("%s: %d is not an oclet_distribution", call, (int)desc->distribution);
    if (is_normal && !is_float)
        return FAIL_INVALID("%s: normal numbers are floats, but out holds %s", call, type);
    oclet_random_range_kind kind = is_normal ? OCLET_RANGE_AROUND : is_float ? OCLET_RANGE_BETWEEN : OCLET_RANGE_BELOW;
    if ((range->kind != kind && range->kind != OCLET_RANGE_DEFAULT) || has_stray_field(range))
        return FAIL_INVALID("%s: the range of a %s %s must be %s%s", call, is_normal ? "normal" : "uniform", type,
                            macros[kind],
                            range->kind == OCLET_RANGE_AROUND && !is_normal ? "; or set distribution" : "");
    if (range->kind == OCLET_RANGE_BELOW && range->bound == 0 && out->count > 0)
        return FAIL_INVALID("%s: no integer lies in [0, 0), the range of OCLET_BELOW(0)", call);
    uint64_t greatest = integer_greatest(scalar);
    if (range->bound > 0 && range->bound - 1 > greatest)
        return FAIL_INVALID("%s: the bound is %" PRIu64 ", but %s ends at %" PRIu64, call, range->bound, type,
                            greatest);
    return OCLET_OK;
}

// Floats of one sign are ordered as their bits are.
static uint64_t step_down(uint64_t bits, uint64_t sign) {
    return bits == 0 ? sign + 1 : bits & sign ? bits + 1 : bits - 1;
}

// The greatest value of the type that is below `limit` or, if `or_equal`, is not above it.
static double value_below(double limit, oclet_type scalar, bool or_equal) {
    union {
        double wide;
        uint64_t wide_bits;
        float narrow;
        uint32_t narrow_bits;
    } value = {limit};
    if (scalar != OCLET_FLOAT) {
        value.wide_bits = or_equal ? value.wide_bits : step_down(value.wide_bits, UINT64_C(1) << 63);
        cl_half half = cl_half_from_double(value.wide, CL_HALF_RTN);
        return scalar == OCLET_HALF ? half_to_float(half) : value.wide;
    }
    value.narrow = (float)limit;
    if (or_equal ? value.narrow > limit : value.narrow >= limit)
        value.narrow_bits = (uint32_t)step_down(value.narrow_bits, UINT32_C(1) << 31);
    return value.narrow;
}

static oclet_status choose_scaling(const oclet_random_desc *desc, oclet_type scalar, const char *call,
                                   scaling *result) {
    double greatest = scalar == OCLET_HALF ? CL_HALF_MAX : scalar == OCLET_FLOAT ? FLT_MAX : DBL_MAX;
    const char *type = oclet_type_name(scalar);
    bool is_default = desc->range.kind == OCLET_RANGE_DEFAULT;
    if (desc->distribution == OCLET_NORMAL) {
        double mean = desc->range.mean, deviation = is_default ? 1 : desc->range.deviation;
        *result = (scaling){deviation, mean, -INFINITY, INFINITY};
        if (deviation >= 0 && deviation <= greatest && fabs(mean) <= greatest)
            return OCLET_OK;
        return FAIL_INVALID("%s: there is no normal %s with mean %g and deviation %g", call, type, mean, deviation);
    }
    double low = desc->range.low, high = is_default ? 1 : desc->range.high;
    if (!(fabs(low) <= greatest && fabs(high) <= greatest && high - low <= MAX(greatest, FLT_MAX)))
        return FAIL_INVALID("%s: [%g, %g) is beyond the range of %s", call, low, high, type);
    if (low == high) {
        *result = (scaling){0, low, -INFINITY, INFINITY};
        return OCLET_OK;
    }
    *result = (scaling){high - low, low, -value_below(-low, scalar, true), value_below(high, scalar, false)};
    return result->least <= result->most ? OCLET_OK : FAIL_INVALID("%s: no %s lies in [%g, %g)", call, type, low, high);
}

static generator choose_generator(const strategy *how, const oclet_random_desc *desc, oclet_type scalar) {
    generator self = {desc->distribution == OCLET_NORMAL ? RANDOM_NORMAL : RANDOM_UNIFORM, scalar};
    if (!oclet_type_is_float(scalar)) {
        bool whole_word = block_size(scalar) == 4 && desc->range.bound > UINT32_MAX;
        self.kind = desc->range.bound > 0 && !whole_word ? RANDOM_BOUNDED : RANDOM_BITS;
        self.stored = (oclet_type)(scalar + oclet_type_is_signed(scalar));
    }
    self.group = (unsigned)MIN(how->max_group, GROUP);
    self.blocks = how->path == PATH_CPU ? CPU_BLOCKS : GPU_BLOCKS;
    return self;
}

static destination find_destination(const operation *op, const operand *out, size_t channels) {
    destination self = {op, *out, .is_strided = !operand_is_contiguous(out)};
    if (!self.is_strided)
        return self;
    while ((size_t)1 << self.channel_bits < channels)
        self.channel_bits++;
    self.elements = operand_shape(out);
    self.order = walk_make(&self.elements, 1, NULL, self.elements.rank);
    self.is_wide = walk_needs_width(&self.order, &self.elements);
    return self;
}

// Puts the OUT_PARAMETERS of random.cl before the other arguments.
static oclet_status launch(const destination *self, const oclet_sync *sync, const char *kernel, size_t groups,
                           const oclet_arg *others, size_t other_count) {
    enum { OPERAND = 2, LAYOUT = 3, MOST_OTHERS = 9 };
    oclet_arg args[OPERAND + LAYOUT + MOST_OTHERS] = {OPERAND_ARGS(&self->out)};
    walk_value walked[2];
    size_t count = OPERAND;
    if (self->is_strided) {
        args[count++] = walk_arg(&self->order, self->is_wide, &walked[0]);
        args[count++] = walk_steps_arg(&self->order, &self->elements, self->is_wide, &walked[1]);
        args[count++] = (oclet_arg){OCLET_ARG_VALUE, OCLET_UINT, sizeof self->channel_bits, &self->channel_bits};
    }
    memcpy(args + count, others, other_count * sizeof *others);
    return operation_launch(self->op, sync, kernel, groups, args, count + other_count);
}

static oclet_status fill(operation *op, const oclet_random_desc *desc) {
    operand out;
    scaling floats = {0};
    TRY(operation_operand(op, desc->out, "out", USE_OVERWRITE | USE_STRIDED, &out));
    TRY(operation_check_type(op, out.type, "out"));
    oclet_type scalar = oclet_type_scalar(out.type);
    TRY(check_fields(desc, &out, op->name));
    if (oclet_type_is_float(scalar))
        TRY(choose_scaling(desc, scalar, op->name, &floats));
    size_t channels = out.element_bytes / oclet_type_size(scalar);
    cl_ulong count = out.count * channels;
    if (count == 0)
        return operation_skip(op, out.whole);
    if (count - 1 > UINT64_MAX - desc->offset)
        return FAIL_INVALID("%s: %" PRIu64 " numbers from offset %" PRIu64 " pass the stream's end", op->name, count,
                            desc->offset);

    operation_set_label(op, desc->label);
    const destination to = find_destination(op, &out, channels);
    generator self;
    do {
        self = choose_generator(op->strategy, desc, scalar);
        self.is_strided = to.is_strided;
        self.is_wide = to.is_wide;
        TRY(operation_load(op, &(recipe){"random", write_source, &self, &self, sizeof self, .group = self.group}));
    } while (operation_narrow(op));
    unsigned block = block_size(scalar), skipped = (unsigned)(desc->offset % block);
    size_t groups = divide_up(count + skipped, (size_t)self.group * self.blocks * block);
    if (oclet_type_is_float(scalar))
        return RUN_WITH(launch, &to, &op->last, "random_fill", groups, count, desc->seed, desc->stream,
                        desc->offset / block, skipped, floats.scale, floats.shift, floats.least, floats.most);
    return RUN_WITH(launch, &to, &op->last, "random_fill", groups, count, desc->seed, desc->stream,
                    desc->offset / block, skipped, self.kind == RANDOM_BOUNDED ? desc->range.bound : 0);
}

oclet_status oclet_random(oclet_queue *queue, const oclet_random_desc *desc, const oclet_sync *sync) {
    operation op;
    oclet_status status = operation_begin(&op, queue, desc, sync, __func__);
    return operation_end(&op, status == OCLET_OK ? fill(&op, desc) : status);
}
