/* Random strided arrays, each with a copy on the host. Elements are small whole numbers, which every type holds. */
#pragma once

#include "common.h"

typedef struct sizes {
    unsigned rank;
    size_t of[OCLET_MAX_RANK];
} sizes;

typedef struct array {
    sizes shape;
    ptrdiff_t strides[OCLET_MAX_RANK];
    size_t offset, parent_count;
    oclet_type type;
    uint64_t *values; /* what the parent should hold */
    oclet_buffer *parent, *view;
} array;

static inline bool one_in(size_t chances) {
    return test_random_below(chances) == 0;
}

static inline size_t count_of(const sizes *shape) {
    size_t count = 1;
    for (unsigned axis = 0; axis < shape->rank; axis++)
        count *= shape->of[axis];
    return count;
}

/* Sizes near the lengths of packs, tiles and blocks are likely, and so is one long axis. */
static inline sizes random_sizes(unsigned most_axes, size_t most_items) {
    static const size_t likely[] = {1, 2, 3, 4, 4, 5, 8, 12, 16, 17, 31, 32, 33, 64, 65, 100, 256, 257};
    sizes shape = {1 + (unsigned)test_random_below(most_axes)};
    size_t room = most_items, first = test_random_below(shape.rank);
    for (unsigned turn = 0; turn < shape.rank; turn++) {
        size_t size = likely[test_random_below(shape.rank > 4 ? 5 : COUNT_OF(likely))];
        if (turn + 1 == shape.rank && one_in(2))
            size = (1 + test_random_below(room)) & ~(size_t)(room > 8 && one_in(2) ? 3 : 0);
        size = size > room || size == 0 ? room : size;
        room /= size;
        shape.of[(first + turn) % shape.rank] = one_in(60) ? 0 : size;
    }
    return shape;
}

/* The indices of the item with that number. */
static inline void unravel(const sizes *shape, size_t number, size_t *indices) {
    for (unsigned axis = shape->rank; axis-- > 0; number /= shape->of[axis])
        indices[axis] = number % shape->of[axis];
}

/* The element for an item of a shape that the array broadcasts to. */
static inline uint64_t *element(const array *self, const sizes *items, const size_t *indices) {
    ptrdiff_t at = (ptrdiff_t)self->offset;
    for (unsigned axis = 0, skipped = items->rank - self->shape.rank; axis < self->shape.rank; axis++)
        at += self->shape.of[axis] > 1 ? (ptrdiff_t)indices[skipped + axis] * self->strides[axis] : 0;
    return self->values + at;
}

static inline uint64_t *element_at(const array *self, size_t number) {
    size_t indices[OCLET_MAX_RANK];
    unravel(&self->shape, number, indices);
    return element(self, &self->shape, indices);
}

#define EACH_ARRAY_TYPE(X)                                                                                             \
    X(OCLET_UCHAR, uint8_t)                                                                                            \
    X(OCLET_USHORT, uint16_t) X(OCLET_UINT, uint32_t) X(OCLET_ULONG, uint64_t) X(OCLET_FLOAT, float)

/* The parent's contents, as the device should have them. The caller frees them. */
static inline void *encode(const array *self) {
    void *bytes = malloc(self->parent_count * sizeof(uint64_t) + 1);
#define ENCODE(tag, c_type)                                                                                            \
    for (size_t i = 0; self->type == (tag) && i < self->parent_count; i++)                                             \
        ((c_type *)bytes)[i] = (c_type)self->values[i];
    EACH_ARRAY_TYPE(ENCODE)
    return bytes;
}

typedef enum layout { CONTIGUOUS, ANY_STRIDES, MAY_REPEAT } layout;

static inline void choose_strides(array *self, layout kind) {
    unsigned rank = self->shape.rank, order[OCLET_MAX_RANK];
    bool is_permuted = kind != CONTIGUOUS && one_in(2), is_sliced = kind != CONTIGUOUS && one_in(2);
    for (unsigned axis = 0; axis < rank; axis++) {
        unsigned other = is_permuted ? (unsigned)test_random_below(axis + 1) : axis;
        order[axis] = axis == other ? axis : order[other];
        order[other] = axis;
    }
    size_t span = 1;
    self->offset = one_in(3) ? test_random_below(5) : 0;
    for (unsigned turn = rank; turn-- > 0;) {
        unsigned axis = order[turn];
        size_t size = self->shape.of[axis], stride = span;
        if (is_sliced && one_in(3))
            stride += turn + 1 == rank || one_in(2) ? 1 : 4;
        if (kind == MAY_REPEAT && one_in(12))
            stride = 0;
        bool is_reversed = is_sliced && size > 0 && one_in(5);
        self->strides[axis] = is_reversed ? -(ptrdiff_t)stride : (ptrdiff_t)stride;
        self->offset += is_reversed ? (size - 1) * stride : 0;
        span = stride > 0 && size > 0 ? stride * size : span;
    }
    self->parent_count = span + 5;
}

static inline oclet_buffer *view_of(const array *self) {
    oclet_view_desc desc = {.offset = self->offset, .rank = self->shape.rank, .has_strides = true};
    memcpy(desc.shape, self->shape.of, self->shape.rank * sizeof *desc.shape);
    memcpy(desc.strides, self->strides, self->shape.rank * sizeof *desc.strides);
    return MADE(oclet_buffer_view(self->parent, &desc));
}

/* Its parent is full of numbers below `bound`. */
static inline array random_array(sizes shape, oclet_type type, layout kind, uint64_t bound) {
    array self = {shape, .type = type};
    choose_strides(&self, kind);
    self.values = malloc(self.parent_count * sizeof *self.values);
    for (size_t i = 0; i < self.parent_count; i++)
        self.values[i] = test_random() % bound;
    void *bytes = encode(&self);
    self.parent = test_buffer(type, self.parent_count, bytes);
    self.view = view_of(&self);
    free(bytes);
    return self;
}

/* A shape that broadcasts to that one. */
static inline sizes random_part(const sizes *whole) {
    sizes part = {whole->rank - (one_in(3) ? (unsigned)test_random_below(whole->rank) : 0)};
    bool shrinks = one_in(2);
    for (unsigned axis = 0; axis < part.rank; axis++)
        part.of[axis] = shrinks && one_in(2) ? 1 : whole->of[whole->rank - part.rank + axis];
    return part;
}

static inline void print_array(const char *name, const array *self) {
    print_error("%s: %s at %zu,", name, oclet_type_name(self->type), self->offset);
    for (unsigned axis = 0; axis < self->shape.rank; axis++)
        print_error(" %zu by %td", self->shape.of[axis], self->strides[axis]);
    print_error("\n");
}

/* Whether the whole parent, gaps and all, holds what it should. */
static inline bool is_as_expected(const array *self) {
    size_t bytes = oclet_type_size(self->type), i = 0;
    char *expected = encode(self), *found = malloc(self->parent_count * bytes);
    assert_ok(oclet_read(test_queue(), self->parent, 0, self->parent_count, found, NULL));
    while (i < self->parent_count && memcmp(found + i * bytes, expected + i * bytes, bytes) == 0)
        i++;
    if (i < self->parent_count)
        print_error("element %zu of the parent should be %" PRIu64 "\n", i, self->values[i]);
    free(expected);
    free(found);
    return i == self->parent_count;
}

static inline void array_free(array *self) {
    oclet_release(self->view);
    oclet_release(self->parent);
    free(self->values);
}
