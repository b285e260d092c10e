#include "reorder.h"

#include "tool.h"

#include <string.h>

// A tile's columns may all fall in one set of the cache, so there are no more of them than a set has ways.
enum { TILE_ROWS = 128, TILE_COLUMNS = 8 };

static void reverse_words(char *words, size_t bytes, size_t word_bytes) {
    for (char *word = words; word < words + bytes; word += word_bytes) {
        for (char *low = word, *high = word + word_bytes - 1; low < high; low++, high--) {
            char kept = *low;
            *low = *high;
            *high = kept;
        }
    }
}

// NOLINTNEXTLINE(misc-no-recursion): the header's parser limits the depth
static void reorder_field(char *items, size_t count, const npy_field *fields, size_t index) {
    const npy_field *field = &fields[index];
    if (!field->foreign)
        return;
    if (field->word_bytes) {
        reverse_words(items, count * field->bytes, field->word_bytes);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t member = index + 1; member < field->end; member = fields[member].end) {
            reorder_field(items, fields[member].count, fields, member);
            items += fields[member].count * fields[member].bytes;
        }
    }
}

void reorder_bytes(char *items, size_t count, const npy_field *fields) {
    reorder_field(items, count, fields, 0);
}

// A copy of a constant size is one instruction, not a call.
static void copy_item(char *to, const char *from, size_t bytes) {
    if (bytes == 4)
        memcpy(to, from, 4);
    else if (bytes == 8)
        memcpy(to, from, 8);
    else
        memcpy(to, from, bytes);
}

// Given an item's place among the axes between the first and the last in C order, its place in Fortran order.
static size_t fortran_place(const npy_shape *shape, size_t place) {
    size_t result = 0;
    for (size_t axis = shape->rank - 2; axis > 0; axis--) {
        result = result * shape->axes[axis] + place % shape->axes[axis];
        place /= shape->axes[axis];
    }
    return result;
}

// The first axis is contiguous in the source and the last in the result, so those two are tiled.
void reorder_from_fortran(char *to, const char *from, const npy_shape *shape, size_t item_bytes) {
    size_t rows = shape->axes[0], columns = shape->axes[shape->rank - 1], planes = shape->count / rows / columns;
    for (size_t top = 0; top < rows; top += TILE_ROWS) {
        for (size_t plane = 0; plane < planes; plane++) {
            size_t from_plane = fortran_place(shape, plane);
            for (size_t left = 0; left < columns; left += TILE_COLUMNS)
                for (size_t row = top; row < MIN(top + TILE_ROWS, rows); row++)
                    for (size_t column = left; column < MIN(left + TILE_COLUMNS, columns); column++)
                        copy_item(to + ((row * planes + plane) * columns + column) * item_bytes,
                                  from + ((column * planes + from_plane) * rows + row) * item_bytes, item_bytes);
        }
    }
}

void reorder_triples(char *to, size_t to_lanes, const char *from, size_t from_lanes, size_t count, size_t lane_bytes) {
    for (size_t i = 0; i < count; i++)
        memmove(to + i * to_lanes * lane_bytes, from + i * from_lanes * lane_bytes, 3 * lane_bytes);
}
