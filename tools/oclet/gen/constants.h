#pragma once

#include "header.h"

/* Writes a macro for each of the user's macros, enumerators and `constant` variables that is one number. */
oclet_status constants_write(header *self);
