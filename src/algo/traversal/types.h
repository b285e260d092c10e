/* The types that a traversal computes in. */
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

/* Whether `to` is of integers, and some value of `from` lies outside its range. Channels are not compared. */
bool type_can_overflow(oclet_type from, oclet_type to);

/* The narrowest type for the values of both, with the channels of the first. A float wins over an integer, as in C. No
 * integer holds both a ulong and a negative number, so then it has 64 bits and the sign of the first. */
oclet_type type_common(oclet_type first, oclet_type second);

/* Sets variant.own_type, once the inputs are bound. For an expression that means asking the compiler. A scalar
 * expression is copied to each of `lanes` channels. */
oclet_status traversal_find_own_type(traversal *self, unsigned lanes);

/* Refuses to store float items in the integers of `field`. `has_type` is whether the descriptor has a `type` to set. */
oclet_status traversal_check_fractions(const traversal *self, oclet_type to, const char *field, bool has_type);

/* Has the items converted to `type`. If one might not fit, the kernels check each, and fail the call. */
void traversal_narrow_items(traversal *self, oclet_type type);
