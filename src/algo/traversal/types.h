/* The types that a traversal computes in. */
#pragma once

#include "algo/traversal/spelling.h"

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

/* If a result of that type might not fit the main output, has the kernels check each, and fail the call. */
void traversal_check_results(traversal *self, oclet_type from);

/* Sets the types for items that are stored in the main output one by one, and so may be structs. */
oclet_status traversal_set_stored_types(traversal *self);

/* Refuses vectors and structs. The second does so for the items, whose own type it finds. */
oclet_status traversal_check_scalars(const traversal *self, oclet_type type, const char *field);
oclet_status traversal_find_scalar_items(traversal *self);

/* The same elements as unsigned numbers or as nameless structs, so that no bit changes and few programs serve all. */
operand operand_as_bits(operand elements);
