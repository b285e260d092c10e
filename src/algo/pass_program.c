/* Writes and loads a pass's program: the user's texts, each in a function, and then the kernels. In that order, none of
 * the kernels' macros can touch a name of the user's. */
#include "algo/fold.h"
#include "algo/tiling.h"
#include "base/error.h"
#include "base/util.h"

#include <stdio.h>
#include <string.h>

static const char *const text_names[TEXT_COUNT] = {"preamble", "expression", "predicate", "combine", "identity"};

// The name of a type that is invalid if variant.needs_vector is not met, and so appears in the compiler's log.
#define VECTOR_CHECK "oclet_needs_vector"

static const struct {
    const char *label;
    const char *files[5];
} algorithms[] = {
    [ALGO_EVALUATE] = {"evaluate", {"algo/evaluate.cl"}},
    [ALGO_REDUCE] = {"reduce", {"algo/operator.cl", "algo/fold.cl", "algo/reduce.cl"}},
    [ALGO_SCAN] = {"scan", {"algo/operator.cl", "algo/fold.cl", "algo/walk.cl", "algo/scan.cl"}},
    [ALGO_SELECT] = {"select", {"algo/operator.cl", "algo/fold.cl", "algo/walk.cl", "algo/select.cl"}},
};

static void write_function(const pass *self, user_text which, const char *type, const char *code, text *source) {
    source_add_text(source, "inputs", "");
    text_print(source, "static inline __attribute__((always_inline)) %s oclet_%s(", type, text_names[which]);
    if (which == TEXT_COMBINE) {
        text_print(source, "const %s a, const %s b", type, type);
    } else if (which == TEXT_IDENTITY) {
        text_print(source, "void");
    } else {
        for (const input *each = self->inputs; each < self->inputs + self->input_count; each++)
            text_print(source, "const %s %s, ", seen_type_name(each->from.type), each->name);
        text_print(source, "const ulong i");
    }
    text_print(source, ") { ");
    if (which == TEXT_EXPRESSION && self->variant.needs_vector) {
        text_print(source, "typedef char " VECTOR_CHECK "[vec_step((");
        source_add_text(source, text_names[which], code);
        source_add_text(source, "inputs", ")) > 1 ? 1 : -1];");
    }
    text_print(source, "return (");
    source_add_text(source, text_names[which], code);
    text_print(source, "); }\n");
}

static void write_user_code(const pass *self, text *source) {
    const char *item = seen_type_name(self->variant.item_type);
    char plain[96];
    if (self->variant.is_dot)
        snprintf(plain, sizeof plain, "convert_%s(convert_%s(x) * convert_%s(y))", item,
                 wrapping_type_name(self->variant.item_type), wrapping_type_name(self->variant.item_type));
    else
        snprintf(plain, sizeof plain, "convert_%s(x)", item);

    text_print(source, "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n");
    if (self->texts[TEXT_PREAMBLE])
        source_add_text(source, text_names[TEXT_PREAMBLE], self->texts[TEXT_PREAMBLE]);
    for (user_text which = TEXT_EXPRESSION; which < TEXT_COUNT; which++)
        if (self->texts[which] || which == TEXT_EXPRESSION)
            write_function(self, which, which == TEXT_PREDICATE ? "bool" : item,
                           self->texts[which] ? self->texts[which] : plain, source);
}

// A built-in type as large as `pack` elements, so that one instruction moves them.
static oclet_type carrier_type(oclet_type type, size_t pack) {
    size_t bytes = pack * oclet_type_size(type);
    if (pack == 1)
        return oclet_type_scalar(type) == OCLET_HALF ? oclet_type_vector(OCLET_USHORT, oclet_type_lanes(type)) : type;
    return bytes < sizeof(cl_uint) ? OCLET_USHORT : oclet_type_vector(OCLET_UINT, (unsigned)(bytes / sizeof(cl_uint)));
}

// The last arguments of DEFINE_FORMAT in tile.cl, such as "PLAIN_FORMAT, float2, uint4" or "HALF_FORMAT, 2, uint4".
static void write_format(oclet_type type, size_t pack, text *source) {
    bool is_half = oclet_type_scalar(type) == OCLET_HALF;
    text_print(source, "%s, %s, %s", is_half ? "HALF_FORMAT" : "PLAIN_FORMAT",
               oclet_type_name(type) + (is_half ? strlen("half") : 0), oclet_type_name(carrier_type(type, pack)));
}

static void write_operands(const pass *self, text *source) {
    static const char *const kinds[] = {"ITEMS", "DEVICE_SCALAR", "HOST_SCALAR"};
    unsigned pack = self->variant.tiles.pack;
    text_print(source, "#define EACH_INPUT(ITEMS, DEVICE_SCALAR, HOST_SCALAR)");
    for (size_t i = 0; i < self->input_count; i++)
        text_print(source, " %s(in%zu, %s)", kinds[self->inputs[i].kind], i, seen_type_name(self->inputs[i].from.type));
    text_print(source, "\n#define EACH_FORMAT(X) X(out, ");
    write_format(self->variant.out_type, self->variant.algorithm == ALGO_REDUCE ? 1 : pack, source);
    for (size_t i = 0; i < self->input_count; i++) {
        text_print(source, ") X(in%zu, ", i);
        write_format(self->inputs[i].from.type, self->inputs[i].kind == INPUT_ITEMS ? pack : 1, source);
    }
    text_print(source, ")\n#define ITEM %s\n#define OUT %s\n", seen_type_name(self->variant.item_type),
               seen_type_name(self->variant.out_type));
}

static void write_source(const void *data, const strategy *plan, text *source) {
    const pass *self = data;
    const tiling *tiles = &self->variant.tiles;
    write_user_code(self, source);
    source_add_text(source, "settings", "");
    write_operands(self, source);
    source_define(source, "ROWS", tiles->rows);
    source_define(source, "RUN", tiles->run);
    source_define(source, "PACK", tiles->pack);
    source_define(source, "INCLUSIVE", self->variant.inclusive);
    source_define(source, "HAS_PREDICATE", self->texts[TEXT_PREDICATE] != NULL);
    if (self->variant.algorithm != ALGO_EVALUATE)
        fold_write_settings(self, source);
    strategy_write_lanes(plan, tiles->group, source);
    source_add_file(source, "algo/tile.cl");
    for (const char *const *file = algorithms[self->variant.algorithm].files; *file; file++)
        source_add_file(source, *file);
}

static void write_key(const pass *self, text *key) {
    text_append(key, (const char *)&self->variant, sizeof self->variant);
    for (user_text which = 0; which < TEXT_COUNT; which++) {
        const char *code = self->texts[which];
        text_append(key, code ? "+" : "-", 1);
        if (code)
            text_append(key, code, strlen(code) + 1);
    }
    for (const input *each = self->inputs; each < self->inputs + self->input_count; each++) {
        text_append(key, (const char *)(unsigned[]){each->kind, each->from.type}, 2 * sizeof(unsigned));
        text_append(key, each->name, strlen(each->name) + 1);
    }
}

// Not every compiler quotes the line that it objects to, and none says what the names stood for.
static oclet_status explain_failed_build(const pass *self) {
    const oclet_error *error = error_last();
    if (self->variant.needs_vector && strstr(error->message, "'" VECTOR_CHECK "'"))
        return FAIL_INVALID("%s: the expression gives a scalar, but type is left to be that of in, %s; set type",
                            self->job.call, oclet_type_name(self->variant.item_type));
    text message = {0};
    text_print(&message, "%s", error->message);
    while (message.length > 0 && message.data[message.length - 1] == '\n')
        message.length--;
    for (user_text which = TEXT_EXPRESSION; which < TEXT_COUNT; which++)
        if (self->texts[which])
            text_print(&message, "\n%s: %s", text_names[which], self->texts[which]);
    text_print(&message, "\ninputs: ");
    for (const input *each = self->inputs; each < self->inputs + self->input_count; each++)
        text_print(&message, "%s %s, ", seen_type_name(each->from.type), each->name);
    text_print(&message, "ulong i; items are %s", seen_type_name(self->variant.item_type));
    oclet_status status = oclet_set_error(error->status, error->cl_code, "%s", text_string(&message));
    text_free(&message);
    return status;
}

// Without an expression, there is only a conversion between them, which keeps the channels.
static oclet_status check_channels(const pass *self) {
    oclet_type item = self->variant.item_type;
    for (size_t i = 0; !self->texts[TEXT_EXPRESSION] && i <= self->variant.is_dot; i++)
        if (oclet_type_lanes(self->inputs[i].from.type) != oclet_type_lanes(item))
            return FAIL_INVALID("%s: %s holds %s, which does not convert to %s", self->job.call, i == 0 ? "in" : "dot",
                                oclet_type_name(self->inputs[i].from.type), oclet_type_name(item));
    if (oclet_type_lanes(item) != oclet_type_lanes(self->variant.out_type))
        return FAIL_INVALID("%s: items are %s, but out holds %s, with another number of channels", self->job.call,
                            oclet_type_name(item), oclet_type_name(self->variant.out_type));
    return OCLET_OK;
}

oclet_status pass_load(pass *self) {
    self->variant.out_type = self->out.type;
    TRY(check_channels(self));
    self->variant.tiles = tiling_choose(self);
    text key = {0};
    write_key(self, &key);
    recipe wanted = {
        .label = algorithms[self->variant.algorithm].label,
        .write = write_source,
        .data = self,
        .key = key.data,
        .key_bytes = key.length,
        .max_registers = self->variant.tiles.registers,
        .group = self->variant.tiles.group,
    };
    oclet_status status = key.failed ? error_out_of_memory() : job_load(&self->job, &wanted);
    text_free(&key);
    return status == OCLET_ERROR_BUILD ? explain_failed_build(self) : status;
}
