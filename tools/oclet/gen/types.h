/* The host's mirrors of a program's types. */
#pragma once

#include "header.h"

typedef struct host_type {
    const char *name;   /* "cl_float4", "struct list_Node *" */
    const char *bounds; /* "[2][3]", or "" */
    oclet_type number;  /* or OCLET_STRUCT, if it is no number or vector */
    long long alignment;
} host_type;

/* Gives names to the types that the user's files declare. */
void types_name_all(header *self);

/* Writes whatever the type needs that is not yet written. Fails, at the declaration `user` or at a field, if the host
 * cannot have such a type. */
oclet_status types_map(header *self, CXType type, CXCursor user, host_type *mapped);

/* Has the device confirm the layouts in a type that has been mapped. */
void types_check_on_device(header *self, CXType type);

/* Writes those of the user's types that no kernel has needed, as far as the host can have them. */
void types_write_rest(header *self);

/* "cl_float name[2]" */
const char *types_declare(host_type type, const char *name);

/* Of a canonical type; OCLET_STRUCT if it is no scalar, or for the second no vector either. */
oclet_type types_scalar_of(CXType type);
oclet_type types_number_of(CXType type);
