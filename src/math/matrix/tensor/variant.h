/* One program for tensor cores. */
#pragma once

#include "math/matrix/tiling.h"

typedef enum tensor_instruction { INSTRUCTION_MMA, INSTRUCTION_WGMMA } tensor_instruction;

/* It is the recipe's key, so it has no padding. Each of the tiling's rows of items is whole warps. */
typedef struct tensor_variant {
    tiling tiles;
    size_t instruction, stages;
    size_t is_plain;                   /* it has the instruction's twin in plain OpenCL C */
    size_t a_along_side, b_along_side; /* neighbours in memory are rows of a, or columns of b, rather than terms */
    size_t a_is_aligned, b_is_aligned; /* those neighbours make lines that all start at multiples of 16 bytes */
} tensor_variant;

/* Makes it the operation's program. One that is newly built must first get a product right. */
oclet_status tensor_variant_load(operation *self, const tensor_variant *wanted);
