/* Puts the user's texts in functions that the kernels can call. */
#include "algo/traversal/source.h"
#include "algo/traversal/spelling.h"

#include <stdio.h>
#include <string.h>

const char *const user_text_names[TEXT_COUNT] = {"preamble", "expression", "predicate", "less", "combine", "identity"};

static void declare_struct_bytes(const traversal *self, const operand *of, text *source) {
    static const char *const words[] = {[1] = "uchar", [2] = "ushort", [4] = "uint", [8] = "uint2", [16] = "uint4"};
    size_t bytes = of->element_bytes, word = self->variant.word_bytes;
    if (of->type == OCLET_STRUCT && of->buffer)
        text_print(source,
                   "#ifndef OCLET_STRUCT%zu\n#define OCLET_STRUCT%zu\n"
                   "typedef struct { %s oclet_words[%zu]; } %s;\n#endif\n",
                   bytes, bytes, words[word], bytes / word, TYPE_NAME_OF(of));
}

// A table's own type comes with the kernels, so a probe passes one element in its place.
static void write_input_types(const traversal *self, bool has_kernels, text *source) {
    text_print(source, "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n");
    text_print(source, "typedef const long oclet_index;\n");
    if (self->faults.tables.length > 0)
        text_print(source, "typedef struct { long oclet_indices[%d]; } oclet_place;\n", OCLET_MAX_RANK);
    for (size_t i = 0; i < self->input_count; i++) {
        declare_struct_bytes(self, &self->inputs[i].from, source);
        if (self->inputs[i].kind != INPUT_TABLE || !has_kernels)
            text_print(source, "typedef const %s oclet_in%zu_type;\n", TYPE_NAME_OF(&self->inputs[i].from), i);
    }
}

void write_opening(const traversal *self, text *source) {
    write_input_types(self, true, source);
    for (const output *each = self->outputs; each < self->outputs + self->output_count; each++)
        declare_struct_bytes(self, &each->to, source);
    if (item_output_count(self) < 2)
        return;
    text_print(source, "typedef struct {");
    for (size_t i = 0; i < self->output_count; i++)
        text_print(source, " %s " OUTPUT_FORMAT ";", TYPE_NAME_OF(&self->outputs[i].to), i);
    text_print(source, " } oclet_values;\n");
}

// These reach the user's text under their own names through a macro or a variable.
static bool is_wrapped(const input *each) {
    return each->kind == INPUT_TABLE || each->is_named;
}

static void write_parameters(const traversal *self, bool named, text *source) {
    for (size_t i = 0; i < self->input_count; i++) {
        text_print(source, "oclet_in%zu_type ", i);
        if (is_wrapped(&self->inputs[i]))
            text_print(source, "oclet_in%zu, ", i);
        else
            text_print(source, "%s, ", named ? self->inputs[i].name : "");
    }
    text_print(source, "oclet_index %s", !named ? "" : has_index(self) ? "i" : "oclet_i");
}

static void write_heading(const traversal *self, user_text which, bool named, text *source) {
    const char *type = which == TEXT_EXPRESSION ? "own" : which < TEXT_COMBINE ? "truth" : "item";
    text_print(source, "oclet_%s oclet_%s(", type, user_text_names[which]);
    if (which == TEXT_COMBINE)
        text_print(source, "oclet_operand %s, oclet_operand %s", named ? "a" : "", named ? "b" : "");
    else if (which == TEXT_IDENTITY)
        text_print(source, "void");
    else
        write_parameters(self, named, source);
    text_print(source, ")");
}

// What stands in for an expression: the element of `in`, or its product with that of `dot`; or an input for each of two
// outputs.
static void write_plain_expression(const traversal *self, text *source) {
    const char *own = seen_type_name(self->variant.own_type), *wide = wrapping_type_name(self->variant.own_type);
    text_print(source, "INLINE oclet_own oclet_expression(");
    for (size_t i = 0; i < self->input_count; i++)
        text_print(source, "oclet_in%zu_type in%zu, ", i, i);
    text_print(source, "oclet_index i) { return ");
    if (self->variant.own_type == OCLET_STRUCT)
        text_print(source, "%s; }\n", item_output_count(self) > 1 ? "(oclet_own){in0, in1}" : "in0");
    else if (self->variant.is_dot)
        text_print(source, "convert_%s(convert_%s(in0) * convert_%s(in1)); }\n", own, wide, wide);
    else
        text_print(source, "convert_%s(in0); }\n", own);
}

void write_declarations(const traversal *self, text *source) {
    text_print(source, "typedef OWN oclet_own;\ntypedef ITEM oclet_item;\ntypedef const ITEM oclet_operand;\n"
                       "typedef bool oclet_truth;\n");
    if (!self->texts[TEXT_EXPRESSION])
        write_plain_expression(self, source);
    for (user_text which = TEXT_EXPRESSION; which < TEXT_COUNT; which++) {
        if (!self->texts[which])
            continue;
        text_print(source, "INLINE ");
        write_heading(self, which, false, source);
        text_print(source, ";\n");
    }
}

// The union turns the bytes into the user's struct, and back. The array's name is what a compiler will complain of.
static void declare_struct(const operand *of, const char *role, size_t number, text *source) {
    const char *name = struct_name_of(of), *space = name ? strchr(name, ' ') : NULL;
    if (!name)
        return;
    source_add_text(source, "struct_name", "");
    text_print(source, "typedef %s oclet_%s%zu_named;\n", name, role, number);
    text_print(source, "typedef union { %s oclet_bytes; oclet_%s%zu_named oclet_value; } oclet_%s%zu_both;\n",
               TYPE_NAME_OF(of), role, number, role, number);
    text_print(source, "typedef char oclet_%s%zu_size_of_%s_must_be_%zu_bytes_as_in_its_buffer[", role, number,
               space ? space + 1 : name, of->element_bytes);
    text_print(source, "sizeof(%s) == %zu ? 1 : -1];\n", name, of->element_bytes);
}

// The "| 0" refuses an index that is not an integer.
static void define_table(const input *table, size_t number, bool has_kernels, text *source) {
    bool is_struct = table->is_named;
    text_print(source, "#undef %s\n#define %s(", table->name, table->name);
    for (unsigned axis = 0; axis < table->index_count; axis++)
        text_print(source, "%soclet_%u", axis ? ", " : "", axis);
    text_print(source, ") (");
    if (is_struct)
        text_print(source, "(oclet_in%zu_both){", number);
    if (has_kernels)
        text_print(source, "oclet_in%zu_read(oclet_in%zu, (oclet_place){{", number, number);
    else
        text_print(source, "((oclet_place){{");
    for (unsigned axis = 0; axis < table->index_count; axis++)
        text_print(source, "(oclet_%u) | 0, ", axis);
    if (has_kernels)
        text_print(source, "}})");
    else
        text_print(source, "}}, oclet_in%zu)", number);
    text_print(source, "%s)\n", is_struct ? "}.oclet_value" : "");
}

static void write_preamble(const traversal *self, bool has_kernels, text *source) {
    if (self->texts[TEXT_PREAMBLE])
        source_add_text(source, user_text_names[TEXT_PREAMBLE], self->texts[TEXT_PREAMBLE]);
    for (size_t i = 0; i < self->input_count; i++)
        if (self->inputs[i].is_named)
            declare_struct(&self->inputs[i].from, "in", i, source);
    for (size_t i = 0; has_kernels && self->texts[TEXT_EXPRESSION] && i < self->output_count; i++)
        declare_struct(&self->outputs[i].to, "out", i, source);
    source_add_text(source, "inputs", "");
    for (size_t i = 0; i < self->input_count; i++)
        if (self->inputs[i].kind == INPUT_TABLE)
            define_table(&self->inputs[i], i, has_kernels, source);
}

static void unwrap_structs(const traversal *self, text *source) {
    for (size_t i = 0; i < self->input_count; i++)
        if (self->inputs[i].kind != INPUT_TABLE && self->inputs[i].is_named)
            text_print(source, " const oclet_in%zu_named %s = (oclet_in%zu_both){oclet_in%zu}.oclet_value;", i,
                       self->inputs[i].name, i, i);
}

// Each output's value is assigned to a variable of its type, which for a struct is the only check of that type.
static void write_values(const traversal *self, text *source) {
    size_t count = MAX(item_output_count(self), 1);
    text_print(source, " oclet_own oclet_result;");
    for (size_t i = 0; i < count; i++) {
        const output *each = &self->outputs[i];
        char target[48] = "oclet_result";
        if (count > 1)
            snprintf(target, sizeof target, "oclet_result." OUTPUT_FORMAT, i);
        if (each->to.type == OCLET_STRUCT)
            text_print(source, " oclet_out%zu_both oclet_%zu = {0}; oclet_%zu.oclet_value = (", i, i, i);
        else
            text_print(source, " %s = (", target);
        source_add_text(source, i == 0 ? user_text_names[TEXT_EXPRESSION] : each->field,
                        i == 0 ? self->texts[TEXT_EXPRESSION] : each->expression);
        source_add_text(source, "inputs", ");");
        if (each->to.type == OCLET_STRUCT)
            text_print(source, "%s = oclet_%zu.oclet_bytes;", target, i);
    }
    text_print(source, " return oclet_result; }\n");
}

static void write_function(const traversal *self, user_text which, text *source) {
    source_add_text(source, "inputs", "");
    write_heading(self, which, true, source);
    text_print(source, " {");
    if (which < TEXT_COMBINE)
        unwrap_structs(self, source);
    if (which == TEXT_EXPRESSION && self->variant.own_type == OCLET_STRUCT) {
        write_values(self, source);
        return;
    }
    text_print(source, " return (");
    source_add_text(source, user_text_names[which], self->texts[which]);
    text_print(source, "); }\n");
}

void write_user_code(const traversal *self, text *source) {
    write_preamble(self, true, source);
    for (user_text which = TEXT_EXPRESSION; which < TEXT_COUNT; which++) {
        for (size_t i = 0; which == TEXT_COMBINE && i < self->input_count; i++)
            if (self->inputs[i].kind == INPUT_TABLE)
                text_print(source, "#undef %s\n", self->inputs[i].name);
        if (self->texts[which])
            write_function(self, which, source);
    }
}

// The attribute has to see the inputs, so it is on a declaration inside a function of which they are the parameters.
void write_probe(const void *data, const strategy *how, text *source) {
    const traversal *self = data;
    (void)how;
    write_input_types(self, false, source);
    source_add_file(source, "algo/traversal/probe.cl");
    write_preamble(self, false, source);
    text_print(source, "void oclet_scope(");
    write_parameters(self, true, source);
    text_print(source, ") {");
    unwrap_structs(self, source);
    text_print(source, " typedef __typeof__(((void)0, (");
    source_add_text(source, user_text_names[TEXT_EXPRESSION], self->texts[TEXT_EXPRESSION]);
    source_add_text(source, "inputs", "))) oclet_own; OCLET_DECLARE_PROBE; }\nOCLET_DEFINE_PROBE");
}
