/* Keeps the names in the library's OpenCL C apart from those in a user's, when both are in one program. */
#pragma once

#include "base/text.h"

/* Appends `library`, which source_add_text and its like have written, so that it leaves no name behind for the code
 * that follows but those that start with oclet_. Its macros are undefined at its end, and its INLINE functions and
 * typedefs get that prefix, as does a tag of the same name. Each must start its line. Any other name, such as a
 * kernel's or one that a macro pastes together, must have the prefix already. With the prefix, no name may be one that
 * a bundled header defines, as a preamble may include that.
 *
 * The user's code must come after it, as nothing could protect it from earlier macros. */
void names_add_hidden(text *source, const text *library);
