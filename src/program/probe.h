#pragma once

#include "program/program.h"
#include "program/source/stage.h"

/* The source whose names are meant. */
typedef struct probe_scope {
    const stage *staged;

    /* Only for a linked program: the objects, which of them has this source, and which of them has each kernel. */
    cl_program *objects;
    size_t object_count, object_index;
    const size_t *kernel_homes;
} probe_scope;

/* Finds out what the typedefs, structs and enums in the program's signatures are, by building the source once more.
 * What cannot be found out stays unresolved. */
oclet_status probe_resolve_types(oclet_program *program, const probe_scope *scope);
