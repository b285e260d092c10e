/* Moving an array's bytes into the order that a kernel expects. */
#pragma once

#include "npy_header.h"

/* Puts `count` items of the dtype that `fields` describes into the host's byte order. */
void reorder_bytes(char *items, size_t count, const npy_field *fields);

/* Copies an array of two or more axes from Fortran order to C order. */
void reorder_from_fortran(char *to, const char *from, const npy_shape *shape, size_t item_bytes);

/* Copies the first three lanes of each of `count` vectors. `to` may be `from` if its vectors are the shorter. */
void reorder_triples(char *to, size_t to_lanes, const char *from, size_t from_lanes, size_t count, size_t lane_bytes);
