/* How the library's kernels address a buffer. operand.cl is the kernels' side.
 *
 * A view may start at any element, but a driver's sub-buffers must be aligned. So a kernel is given the whole
 * allocation and an offset. */
#pragma once

#include "base/shape.h"

#include <oclet/addon.h>

typedef struct operand {
    oclet_buffer *buffer; /* NULL if the operand is absent */
    oclet_buffer *whole;
    cl_ulong offset_bytes; /* of the first element, which need not be the lowest */
    oclet_type type;
    size_t element_bytes, count;
    const oclet_buffer_info *shaped; /* NULL if it is flat */
    bool is_overwritten;             /* any kernel that is given it writes every element, and reads none */
} operand;

/* All the elements of a buffer. */
operand operand_of(oclet_buffer *buffer);

shape operand_shape(const operand *self);

static inline bool operand_is_contiguous(const operand *self) {
    return !self->shaped || self->shaped->is_contiguous;
}

/* Leaves only the element with that index. */
void operand_narrow(operand *self, size_t index);

/* All the memory from its lowest element to its highest, as a flat operand. */
operand operand_span(const operand *self);

/* The arguments for INPUT or OUTPUT in operand.cl. They point into the operand, which must last until the launch. */
#define OPERAND_ARGS(from) operand_memory(from), operand_offset(from)

/* The first of them. It is a null pointer if the operand is absent. */
oclet_arg operand_memory(const operand *self);

static inline oclet_arg operand_offset(const operand *self) {
    return (oclet_arg){OCLET_ARG_VALUE, OCLET_ULONG, sizeof self->offset_bytes, &self->offset_bytes};
}

/* A number with the same alignment as the address at which a kernel will find the first element. */
size_t operand_address(const operand *self);

/* Whether they share any byte. */
bool operands_overlap(const operand *a, const operand *b);

/* A new view of the bytes of the operand's span; NULL on failure. */
oclet_buffer *operand_view(const operand *self);
