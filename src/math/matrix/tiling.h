/* What every form of the library's own kernel for products shares: tiles.cl, and how its work is divided. */
#pragma once

#include "math/matrix/product.h"

enum { MIN_VECTOR_TILE_ROWS = 16 };

/* It is part of a recipe's key, so it has no padding. */
typedef struct tiling {
    size_t type;                 /* of a and b */
    size_t rows, columns, terms; /* that a group holds at once */
    size_t group, items_down;    /* its items make a rectangle of this height */
    size_t unit_groups;          /* how many groups keep a compute unit busy to the end */
    size_t vector_floats;        /* 0 in the groups of a GPU */
    size_t is_direct;            /* it has no tiles: see direct.cl */
} tiling;

/* The product or its transpose. Neighbouring lanes take neighbouring columns, so those should be neighbours in c,
 * unless there are fewer than `few_columns`. */
product tiling_orient(const product *wanted, size_t few_columns);

/* For a recipe: the settings and tiles.cl, after which the kernel `multiply` must follow. */
void tiling_write(const tiling *self, const strategy *how, text *source);

/* With the loaded program. */
oclet_status tiling_launch(operation *self, const product *wanted, const tiling *tiles, const oclet_sync *sync);
