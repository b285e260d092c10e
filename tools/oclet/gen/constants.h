#pragma once

#include "header.h"

/* Writes a macro for each of the user's macros, enumerators and `constant` variables that is one number, unless it
 * is seen to depend on the device. */
oclet_status constants_write(header *self);
