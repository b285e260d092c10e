/* How a traversal's types are written in its program. */
#pragma once

#include "algo/traversal/traversal.h"

/* The type that an expression sees for an element of `type`. It is the same, except that a half is seen as a float. */
oclet_type seen_type(oclet_type type);
const char *seen_type_name(oclet_type type);

/* The same for an operand. To the library's kernels, a struct is only so many bytes. */
typedef struct type_name {
    char text[32];
} type_name;

type_name operand_type_name(const operand *of);
#define TYPE_NAME_OF(of) (operand_type_name(of).text)

/* The vector that has a size and a stride for each of a table's indices. */
oclet_type table_layout_type(const input *table);

/* A type in which sums and products of `type` cannot overflow, but wrap. */
const char *wrapping_type_name(oclet_type type);
