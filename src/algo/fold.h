/* The host's side of operator.cl and walk.cl: operators, and the memory through which groups share their totals. */
#pragma once

#include "algo/tiling.h"

/* What kernels compute with in place of `type`: a half is a float. */
const char *seen_type_name(oclet_type type);

/* A type in which sums and products of `type` are defined whatever their size. */
const char *wrapping_type_name(oclet_type type);

static inline bool op_gives_index(oclet_op op) {
    return op == OCLET_ARGMIN || op == OCLET_ARGMAX;
}

/* Checks and sets the operator and the type of the items. `type` is the descriptor's, and `out` may be NULL. */
oclet_status fold_set_operator(pass *self, oclet_op op, oclet_type type, const oclet_buffer *out);

/* The size of fold_value. */
size_t fold_value_bytes(const pass *self);

void fold_write_settings(const pass *self, text *source);

/* What a kernel takes as WALK_PARAMETERS, and the groups to run. */
typedef struct walk {
    operand shared;
    cl_ulong stride;
    size_t groups;
} walk;

#define WALK_ARGS(from) operand_memory(&(from)->shared), (from)->stride

/* Issues whatever must come before a kernel that walks. */
oclet_status walk_prepare(pass *self, walk *result);
