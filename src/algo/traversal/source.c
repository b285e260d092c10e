/* The settings that fit the library's kernels to a traversal. */
#include "algo/traversal/source.h"

#include "algo/traversal/names.h"
#include "algo/traversal/spelling.h"

#include <string.h>

// A built-in type as large as `pack` elements, so that one instruction moves them.
static oclet_type carrier_type(oclet_type type, size_t pack) {
    size_t bytes = pack * oclet_type_size(type);
    if (pack == 1)
        return oclet_type_scalar(type) == OCLET_HALF ? oclet_type_vector(OCLET_USHORT, oclet_type_lanes(type)) : type;
    return bytes < sizeof(cl_uint) ? OCLET_USHORT : oclet_type_vector(OCLET_UINT, (unsigned)(bytes / sizeof(cl_uint)));
}

// The last arguments of DEFINE_FORMAT in operands.cl, such as "PLAIN_FORMAT, float2, uint4)" or "HALF_FORMAT, 2,
// uint4)".
static void write_format(const operand *of, size_t pack, text *source) {
    if (of->type == OCLET_STRUCT) {
        text_print(source, "PLAIN_FORMAT, %s, %s)", TYPE_NAME_OF(of), TYPE_NAME_OF(of));
        return;
    }
    bool is_half = oclet_type_scalar(of->type) == OCLET_HALF;
    text_print(source, "%s, %s, %s)", is_half ? "HALF_FORMAT" : "PLAIN_FORMAT",
               oclet_type_name(of->type) + (is_half ? strlen("half") : 0),
               oclet_type_name(carrier_type(of->type, pack)));
}

// The lists through which the kernels declare, load and store the operands. Each calls one macro for each operand.
static void write_lists(const traversal *self, text *source) {
    static const char *const kinds[] = {"ITEMS", "DEVICE_SCALAR", "HOST_SCALAR", "TABLE", "AXIS"};
    const input *inputs = self->inputs;
    unsigned pack = self->variant.tiles.pack, tables = 0;
    text_print(source, "#define EACH_INPUT(ITEMS, DEVICE_SCALAR, HOST_SCALAR, TABLE, AXIS)");
    for (size_t i = 0; i < self->input_count; i++)
        text_print(source, " %s(oclet_in%zu, %s)", kinds[inputs[i].kind], i,
                   inputs[i].kind == INPUT_TABLE ? oclet_type_name(table_layout_type(&inputs[i]))
                                                 : TYPE_NAME_OF(&inputs[i].from));
    text_print(source, "\n#define EACH_TABLE(X)");
    for (size_t i = 0; i < self->input_count; i++)
        if (inputs[i].kind == INPUT_TABLE)
            text_print(source, " X(oclet_in%zu, %s, %s, %u, %u)", i, TYPE_NAME_OF(&inputs[i].from),
                       oclet_type_name(table_layout_type(&inputs[i])), inputs[i].index_count, tables++);
    text_print(source, "\n#define EACH_ITEM_OUTPUT(X)");
    for (size_t i = 0; i < item_output_count(self); i++)
        text_print(source, " X(" OUTPUT_FORMAT ", %s)", i, TYPE_NAME_OF(&self->outputs[i].to));
    text_print(source, "\n#define EACH_FORMAT(X)");
    for (size_t i = 0; i < self->output_count; i++) {
        if (!is_typed(&self->outputs[i]))
            continue;
        text_print(source, " X(" OUTPUT_FORMAT ", ", i);
        write_format(&self->outputs[i].to, self->outputs[i].kind == OUTPUT_VALUE ? 1 : pack, source);
    }
    for (size_t i = 0; i < self->input_count; i++) {
        text_print(source, " X(oclet_in%zu, ", i);
        write_format(&inputs[i].from, inputs[i].kind == INPUT_ITEMS ? pack : 1, source);
    }
    text_print(source, "\n");
}

// Items that are structs are the elements of the only output, or else the values of all.
static void write_types(const traversal *self, text *source) {
    const variant *chosen = &self->variant;
    const type_name out = operand_type_name(main_output(self));
    const char *whole = item_output_count(self) > 1 ? "oclet_values" : out.text;
    bool has_structs = chosen->item_type == OCLET_STRUCT;
    text_print(source, "#define OWN %s\n#define ITEM %s\n#define OUT %s\n",
               has_structs ? whole : seen_type_name(chosen->own_type),
               has_structs ? whole : seen_type_name(chosen->item_type), out.text);
    if (!has_structs)
        text_print(source, "#define WRAPPING %s\n", wrapping_type_name(chosen->item_type));
    source_define(source, "STRUCT_ITEMS", has_structs);
    source_define(source, "CHANNELS", oclet_type_lanes(chosen->item_type));
}

static void write_library(const traversal *self, const strategy *how, text *source) {
    const variant *chosen = &self->variant;
    write_lists(self, source);
    write_types(self, source);
    source_define(source, "ROWS", chosen->tiles.rows);
    source_define(source, "RUN", chosen->tiles.run);
    source_define(source, "PACK", chosen->tiles.pack);
    source_define(source, "STRIDED", chosen->is_strided);
    source_define(source, "SEGMENTED", chosen->segments);
    source_define(source, "WIDE_WALK", chosen->is_wide);
    source_define(source, "HAS_RESULTS_WALK", chosen->has_results_walk);
    source_define(source, "HAS_PREDICATE", self->texts[TEXT_PREDICATE] != NULL);
    source_define(source, "HAS_TABLES", self->faults.tables.length > 0);
    source_define(source, "CHECKS_ITEMS", chosen->checks_items);
    source_define(source, "HAS_FAULTS", chosen->has_faults);
    source_define(source, "HAS_ANSWER", chosen->has_answer);
    if (self->algorithm->write_settings)
        self->algorithm->write_settings(self, source);
    source_add_lanes(source, how, chosen->tiles.group);
    if (chosen->is_strided || chosen->segments || chosen->has_results_walk || self->algorithm->divides)
        source_add_file(source, "operation/walk.cl");
    if (chosen->has_faults)
        source_add_file(source, "memory/fault.cl");
    source_add_file(source, "algo/traversal/operands.cl");
    source_add_text(source, "settings", "");
    write_declarations(self, source);
    source_add_file(source, "algo/traversal/item.cl");
    source_add_file(source, chosen->is_strided ? "algo/traversal/strided.cl" : "algo/traversal/tile.cl");
    for (const char *const *file = self->algorithm->files; *file; file++)
        source_add_file(source, *file);
}

void write_traversal(const void *data, const strategy *how, text *source) {
    text library = {0};
    write_library(data, how, &library);
    write_opening(data, source);
    names_add_hidden(source, &library);
    text_free(&library);
    write_user_code(data, source);
}
