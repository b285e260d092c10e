/* Whether a kernel could tell that its range was run as two launches with group sizes of the library's choosing.
 * Any doubt means that it could. */
#pragma once

#include <stdbool.h>

/* Of one file. The caller answers for having seen all that it includes. */
bool split_is_invisible(const char *source);
bool split_options_are_safe(const char *options);
