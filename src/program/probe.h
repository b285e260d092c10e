#pragma once

#include "program/program.h"

/* Finds out what the typedefs, structs and enums in the program's signatures are, by building `source` once more.
 * What cannot be found out stays unresolved. */
oclet_status probe_resolve_types(oclet_program *program, const char *source, const char *options);
