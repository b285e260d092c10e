/* Writes a traversal's program: the kernels, with their names hidden (names.h), and then each of the user's texts in a
 * function. The preamble may define any macro, so all names written after it start with oclet_. */
#pragma once

#include "algo/traversal/traversal.h"

extern const char *const user_text_names[TEXT_COUNT];

/* Whether the program depends on its type. */
static inline bool is_typed(const output *each) {
    return each->kind != OUTPUT_UNTYPED && each->to.buffer;
}

/* How many outputs have an element for each item. They come first. */
static inline size_t item_output_count(const traversal *self) {
    return self->outputs[0].kind == OUTPUT_ITEMS ? self->output_count : 0;
}

/* Whether the texts see `i`. A comparison has two items, and they have moved. */
static inline bool has_index(const traversal *self) {
    return !self->texts[TEXT_LESS];
}

/* In the program, outputs are called oclet_out, oclet_out1 and so on. */
#define OUTPUT_FORMAT "oclet_out%.0zu"

/* The `write` of a recipe, whose data is the traversal. (source.c) */
void write_traversal(const void *data, const strategy *how, text *source);

/* The same for a kernel whose required group size spells out the expression's type. (user_code.c) */
void write_probe(const void *data, const strategy *how, text *source);

/* The three parts of a program that concern the user's texts: the types that come before the kernels, the
 * declarations among them, and the functions after them. (user_code.c) */
void write_opening(const traversal *self, text *source);
void write_declarations(const traversal *self, text *source);
void write_user_code(const traversal *self, text *source);
