/* Chooses the tiles of tiles.cl, and how many parts the inner dimension is split into. Neither depends on timing or on
 * the data, and the parts are added in their order, so a product has the same bits on every run. */
#include "math/matrix/tiles.h"

#include "driver/quirks.h"

enum {
    MIN_VECTOR_FLOATS = 4,
    MAX_VECTOR_FLOATS = 16, // AVX-512, which also has twice the registers
    FEW_COLUMNS = 8,

    VECTOR_TILE_ROWS = 128,
    MIN_VECTOR_TILE_ROWS = 16,
    VECTOR_TILE_ROW_BYTES = 1024,
    VECTOR_TILE_TERMS = 64,

    MAX_GROUP = 256,
    MAX_GROUP_SIDE = 16,
    ITEM_SIDE = 4,          // of the square of results that an item keeps in registers
    GROUP_TERM_BYTES = 128, // a whole cache line, if the terms are neighbours

    UNIT_GROUPS = 4,           // for each compute unit, so that all are busy to the end
    MIN_PART_TERMS = 256,      // so that writing and adding a part costs little beside making it
    MIN_VECTOR_WORK = 1 << 20, // the multiplications that are worth a CPU's waking another core
    SUM_SPAN = 256,            // the elements of a row whose parts one group adds
};

// It is the recipe's key, so it has no padding.
typedef struct tiling {
    size_t type;                 // of a and b
    size_t rows, columns, terms; // that a group holds at once
    size_t vector_floats;        // 0 in the groups of a GPU
    size_t down, across;         // a group's items
} tiling;

// A CPU without vectors of its own, such as llvmpipe, makes them from the items of a group.
oclet_status tiles_vector_floats(const operation *self, size_t *floats) {
    cl_uint native = 0;
    *floats = 0;
    if (self->strategy->path != PATH_CPU)
        return OCLET_OK;
    TRY(operation_try(
        self, oclet_device_query(self->device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, sizeof native, &native, NULL)));
    if (native >= MIN_VECTOR_FLOATS || quirks_of_device(self->device).rereads_local_memory)
        *floats = power_of_two_floor(CLAMP(native, MIN_VECTOR_FLOATS, MAX_VECTOR_FLOATS));
    return OCLET_OK;
}

// The three tiles of tiles_cpu.cl, each of whose rows may have a vector of padding.
static size_t vector_tile_bytes(const tiling *self, size_t sum_bytes) {
    size_t row_bytes = self->columns * sum_bytes + self->vector_floats * sizeof(cl_float);
    return (self->rows + self->terms) * row_bytes + self->rows * self->terms * sum_bytes;
}

static tiling tile_for_vectors(const operation *self, const product *wanted, size_t vector_floats) {
    size_t sum_bytes = oclet_type_size(sum_type(wanted));
    tiling tiles = {matrix_type(&wanted->a),
                    VECTOR_TILE_ROWS,
                    VECTOR_TILE_ROW_BYTES / sum_bytes,
                    VECTOR_TILE_TERMS,
                    vector_floats,
                    1,
                    1};
    while (vector_tile_bytes(&tiles, sum_bytes) > self->strategy->local_bytes && tiles.rows > MIN_VECTOR_TILE_ROWS) {
        tiles.rows /= 2;
        tiles.columns = MAX(tiles.columns / 2, VECTOR_TILE_ROW_BYTES / 4 / sum_bytes);
    }
    while (vector_tile_bytes(&tiles, sum_bytes) > self->strategy->local_bytes && tiles.terms > MAX_VECTOR_FLOATS)
        tiles.terms /= 2;
    return tiles;
}

// Each shape of tile is another program, so there are few.
static tiling tile_for_groups(const operation *self, const product *wanted) {
    size_t m = wanted->c.rows, n = wanted->c.columns, sum_bytes = oclet_type_size(sum_type(wanted));
    size_t rows = m <= 4 && n > 16 ? 4 : m <= 16 ? 16 : 64, columns = n <= 16 ? 16 : 64;
    size_t group = MIN(self->strategy->loose_group, MAX_GROUP), down = MIN(rows, MAX_GROUP_SIDE);
    while (down > 1 && down * down > group)
        down /= 2;
    size_t across = MIN(columns, group / down);
    tiling tiles = {matrix_type(&wanted->a),
                    MIN(rows, down * ITEM_SIDE),
                    MIN(columns, across * ITEM_SIDE),
                    GROUP_TERM_BYTES / sum_bytes,
                    0,
                    down,
                    across};
    while ((tiles.rows + tiles.columns + 2) * tiles.terms * sum_bytes > self->strategy->local_bytes && tiles.terms > 1)
        tiles.terms /= 2;
    return tiles;
}

static void write_source(const void *data, const strategy *how, text *source) {
    const tiling *self = data;
    oclet_type scalar = oclet_type_scalar((oclet_type)self->type);
    math_write_precision(source, scalar);
    source_define(source, "HALVES", scalar == OCLET_HALF);
    source_define(source, "IS_COMPLEX", oclet_type_lanes((oclet_type)self->type) == 2);
    source_define(source, "TILE_ROWS", self->rows);
    source_define(source, "TILE_COLUMNS", self->columns);
    source_define(source, "TILE_TERMS", self->terms);
    source_define(source, "SUM_SPAN", SUM_SPAN);
    if (self->vector_floats > 0) {
        source_define(source, "VECTOR_REALS", self->vector_floats / (scalar == OCLET_DOUBLE ? 2 : 1));
        source_define(source, "BLOCK_VECTORS", self->vector_floats == MAX_VECTOR_FLOATS ? 4 : 2);
    } else {
        source_define(source, "ITEMS_DOWN", self->down);
        source_define(source, "ITEMS_ACROSS", self->across);
    }
    source_add_lanes(source, how, self->down * self->across);
    source_add_file(source, "math/matrix/tiles.cl");
    source_add_file(source, self->vector_floats > 0 ? "math/matrix/tiles_cpu.cl" : "math/matrix/tiles_gpu.cl");
}

static oclet_status load(operation *self, const product *wanted, tiling *tiles) {
    size_t vector_floats;
    TRY(tiles_vector_floats(self, &vector_floats));
    do {
        *tiles = vector_floats > 0 ? tile_for_vectors(self, wanted, vector_floats) : tile_for_groups(self, wanted);
        TRY(operation_load(self, &(recipe){"products", write_source, tiles, tiles, sizeof *tiles,
                                           .group = tiles->down * tiles->across, .device = self->device}));
    } while (operation_narrow(self));
    return OCLET_OK;
}

// How the work is shared among groups.
typedef struct division {
    size_t tile_rows, part_terms, parts, groups;
} division;

static division divide(const operation *self, const product *wanted, const tiling *tiles) {
    const oclet_matrix *c = &wanted->c;
    size_t k = wanted->a.columns, enough = self->units * UNIT_GROUPS;
    size_t across = c->batch * divide_up(c->columns, tiles->columns), tile_rows = tiles->rows;
    if (tiles->vector_floats > 0) {
        double work = (double)c->batch * (double)element_count(c) * (double)k;
        enough = (size_t)CLAMP(work / MIN_VECTOR_WORK, 1, (double)enough);
        // Such a tile may have fewer rows than it has room for, which shares out a product too short to split.
        while (tile_rows > 2 * MIN_VECTOR_TILE_ROWS &&
               across * divide_up(c->rows, tile_rows) * divide_up(k, MIN_PART_TERMS) < enough)
            tile_rows /= 2;
    }
    size_t count = across * divide_up(c->rows, tile_rows);
    size_t parts = CLAMP(k / MIN_PART_TERMS, 1, MAX(enough / count, 1));
    size_t part_terms = divide_up(divide_up(k, parts), tiles->terms) * tiles->terms;
    parts = divide_up(k, part_terms);
    return (division){tile_rows, part_terms, parts, count * parts};
}

// A batch of matrices as a kernel takes it.
typedef struct strided {
    operand elements;
    cl_long next, down, across;
} strided;

#define MATRIX_ARGS(of) OCLET_ARG((of).next), OCLET_ARG((of).down), OCLET_ARG((of).across), OPERAND_ARGS(&(of).elements)
#define RESULT_ARGS(of, alpha, beta)                                                                                   \
    MATRIX_ARGS(of), OCLET_ARG(alpha), OCLET_ARG(beta), OCLET_ARG((cl_uint)((of).elements.type == OCLET_HALF))

static oclet_status take(operation *self, oclet_matrix matrix, strided *result) {
    oclet_buffer *view;
    matrix.has_batch = true;
    TRY(matrix_view(self, &matrix, 0, &view));
    const ptrdiff_t *strides = oclet_buffer_get_info(view)->strides;
    *result = (strided){operand_of(view), strides[0], strides[1], strides[2]};
    return OCLET_OK;
}

static oclet_status add_parts(const operation *self, const product *wanted, const strided *c, const operand *sums,
                              size_t parts, const oclet_sync *sync) {
    size_t m = wanted->c.rows, n = wanted->c.columns;
    const oclet_arg args[] = {RESULT_ARGS(*c, wanted->alpha, wanted->beta), OPERAND_ARGS(sums), OCLET_ARG((cl_ulong)m),
                              OCLET_ARG((cl_ulong)n), OCLET_ARG((cl_ulong)parts)};
    return operation_launch(self, sync, "add_parts", wanted->c.batch * m * divide_up(n, SUM_SPAN), args,
                            COUNT_OF(args));
}

static oclet_status multiply(operation *self, const product *wanted, const oclet_sync *sync) {
    size_t m = wanted->c.rows, n = wanted->c.columns;
    tiling tiles;
    strided c, a, b;
    TRY(load(self, wanted, &tiles));
    TRY(take(self, wanted->c, &c));
    TRY(take(self, wanted->a, &a));
    TRY(take(self, wanted->b, &b));
    c.elements.is_overwritten = wanted->beta == 0;

    const division shares = divide(self, wanted, &tiles);
    bool is_split = shares.parts > 1;
    strided target = c;
    if (is_split) {
        target = (strided){.next = (cl_long)(m * n), .down = (cl_long)n, .across = 1};
        TRY(operation_scratch_operand(self, sum_type(wanted), wanted->c.batch * shares.parts * m * n,
                                      &target.elements));
        target.elements.is_overwritten = true;
    }
    const oclet_arg args[] = {RESULT_ARGS(target, is_split ? 1 : wanted->alpha, is_split ? 0 : wanted->beta),
                              MATRIX_ARGS(a),
                              MATRIX_ARGS(b),
                              OCLET_ARG((cl_ulong)m),
                              OCLET_ARG((cl_ulong)n),
                              OCLET_ARG((cl_ulong)wanted->a.columns),
                              OCLET_ARG((cl_ulong)shares.tile_rows),
                              OCLET_ARG((cl_ulong)shares.part_terms),
                              OCLET_ARG((cl_ulong)shares.parts)};
    TRY(operation_launch(self, is_split ? &self->more : sync, "multiply", shares.groups, args, COUNT_OF(args)));
    target.elements.is_overwritten = false;
    return is_split ? add_parts(self, wanted, &c, &target.elements, shares.parts, sync) : OCLET_OK;
}

// Neighbouring lanes take neighbouring columns. So those should be neighbours in c, unless there are too few of them.
oclet_status tiles_multiply(operation *self, const product *wanted, const oclet_sync *sync) {
    product turned = wanted->c.column_major ? product_transposed(wanted) : *wanted;
    if (turned.c.columns < FEW_COLUMNS && turned.c.rows > turned.c.columns)
        turned = product_transposed(&turned);
    if (self->label.length == 0)
        operation_set_label(self, label_product(self).text);
    return multiply(self, &turned, sync);
}
