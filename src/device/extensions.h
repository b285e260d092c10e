/* The extensions that $OCLET_HIDE_EXTENSIONS names, so that a program's fallbacks can be tried on a device that needs
 * none. */
#pragma once

#include "base/text.h"

bool extension_is_hidden(const char *name);

/* Takes them out of a driver's list, which may be NULL, and returns it. */
char *extensions_hide(char *list);

/* Appends a line that undefines each one's macros, for a kernel's source. */
void extensions_undefine_hidden(text *source);
