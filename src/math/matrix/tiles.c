/* Chooses the tiles of tiles_cpu.cl and tiles_gpu.cl, or direct.cl. */
#include "math/matrix/tiles.h"

#include "driver/quirks.h"
#include "math/matrix/tiling.h"

enum {
    MIN_VECTOR_FLOATS = 4,
    MAX_VECTOR_FLOATS = 16, // AVX-512, which also has twice the registers
    FEW_COLUMNS = 8,
    UNIT_GROUPS = 4,

    VECTOR_TILE_ROWS = 128,
    VECTOR_TILE_ROW_BYTES = 1024,
    VECTOR_TILE_TERMS = 64,

    MAX_GROUP = 256,
    MAX_GROUP_SIDE = 16,
    ITEM_SIDE = 4,          // of the square of results that an item keeps in registers
    GROUP_TERM_BYTES = 128, // a whole cache line, if the terms are neighbours

    DIRECT_UNIT_GROUPS = 6,
    FEW_RESULTS = 16,   // of a matrix, which would leave most of the smallest tile empty
    TINY_RESULTS = 128, // or so many, if they have at most TINY_TERMS
    TINY_TERMS = 64,
};

bool tiles_would_not_pay(const product *wanted) {
    size_t results = element_count(&wanted->c);
    return matrix_is_vector(&wanted->c) || results <= (wanted->a.columns <= TINY_TERMS ? TINY_RESULTS : FEW_RESULTS);
}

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
                    .group = 1,
                    .items_down = 1,
                    .unit_groups = UNIT_GROUPS,
                    .vector_floats = vector_floats};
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
    size_t group = MIN(self->strategy->loose_group, MAX_GROUP);
    if (tiles_would_not_pay(wanted))
        return (tiling){matrix_type(&wanted->a), .group = group, .unit_groups = DIRECT_UNIT_GROUPS, .is_direct = true};
    size_t rows = m <= 4 && n > 16 ? 4 : m <= 16 ? 16 : 64, columns = n <= 16 ? 16 : 64;
    size_t down = MIN(rows, MAX_GROUP_SIDE);
    while (down > 1 && down * down > group)
        down /= 2;
    size_t across = MIN(columns, group / down);
    tiling tiles = {matrix_type(&wanted->a),
                    MIN(rows, down * ITEM_SIDE),
                    MIN(columns, across * ITEM_SIDE),
                    GROUP_TERM_BYTES / sum_bytes,
                    down * across,
                    down,
                    UNIT_GROUPS};
    while ((tiles.rows + tiles.columns + 2) * tiles.terms * sum_bytes > self->strategy->local_bytes && tiles.terms > 1)
        tiles.terms /= 2;
    return tiles;
}

static void write_source(const void *data, const strategy *how, text *source) {
    const tiling *self = data;
    if (self->vector_floats > 0) {
        bool has_doubles = oclet_type_scalar((oclet_type)self->type) == OCLET_DOUBLE;
        source_define(source, "VECTOR_REALS", self->vector_floats / (has_doubles ? 2 : 1));
        source_define(source, "BLOCK_VECTORS", self->vector_floats == MAX_VECTOR_FLOATS ? 4 : 2);
    }
    tiling_write(self, how, source);
    source_add_file(source, self->vector_floats > 0 ? "math/matrix/tiles_cpu.cl"
                            : self->is_direct       ? "math/matrix/direct.cl"
                                                    : "math/matrix/tiles_gpu.cl");
}

static oclet_status load(operation *self, const product *wanted, tiling *tiles) {
    size_t vector_floats;
    TRY(tiles_vector_floats(self, &vector_floats));
    do {
        *tiles = vector_floats > 0 ? tile_for_vectors(self, wanted, vector_floats) : tile_for_groups(self, wanted);
        TRY(operation_load(self, &(recipe){"products", write_source, tiles, tiles, sizeof *tiles, .group = tiles->group,
                                           .device = self->device}));
    } while (operation_narrow(self));
    return OCLET_OK;
}

oclet_status tiles_multiply(operation *self, const product *wanted, const oclet_sync *sync) {
    const product turned = tiling_orient(wanted, FEW_COLUMNS);
    tiling tiles;
    TRY(load(self, &turned, &tiles));
    return tiling_launch(self, &turned, &tiles, sync);
}
