/* What the user's texts make use of. Those that they include are not read. */
#pragma once

#include "algo/traversal/traversal.h"

/* Whether a text other than the preamble has that name in it; and whether one might get it from the preamble. */
bool mentions_name(const traversal *self, const char *name);
bool may_mention_name(const traversal *self, const char *name);

/* How many arguments follow the name where it is first called, or 0 if it never is. */
unsigned mentions_arguments(const traversal *self, const char *name);

/* A bit for each of i0 to i7 that occurs and is not the preamble's own, and MENTIONS_NUMBER unless it is certain that
 * `i` is not used. */
enum { MENTIONS_NUMBER = 1 << OCLET_MAX_RANK };
unsigned mentions_indices(const traversal *self);
