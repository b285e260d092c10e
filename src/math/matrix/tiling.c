/* How many parts the inner dimension is split into depends neither on timing nor on the data, and the parts are added
 * in their order, so a product has the same bits on every run. */
#include "math/matrix/tiling.h"

enum {
    MIN_PART_TERMS = 256,      // so that writing and adding a part costs little beside making it
    MIN_VECTOR_WORK = 1 << 20, // the multiplications that are worth a CPU's waking another core
    VECTOR_SPAN = 256,         // the elements of a row whose parts a CPU's group adds
    MIN_SLICE_TERMS = 4,       // or parts, for an item to sum
    MAX_SLICE_TERMS = 64,      // that an item sums rather than the product being split, if the device has idle units
    NEIGHBOURS = 16,           // items, that should read memory together
    STRIP_TILES = 8,           // so that the groups which run at once share both their inputs in a GPU's cache
};

product tiling_orient(const product *wanted, size_t few_columns) {
    product turned = wanted->c.column_major ? product_transposed(wanted) : *wanted;
    return turned.c.columns < few_columns && turned.c.rows > turned.c.columns ? product_transposed(&turned) : turned;
}

void tiling_write(const tiling *self, const strategy *how, text *source) {
    oclet_type scalar = oclet_type_scalar((oclet_type)self->type);
    math_write_precision(source, scalar);
    source_define(source, "HALVES", scalar == OCLET_HALF);
    source_define(source, "IS_COMPLEX", oclet_type_lanes((oclet_type)self->type) == 2);
    source_define(source, "TILE_ROWS", self->rows);
    source_define(source, "TILE_COLUMNS", self->columns);
    source_define(source, "TILE_TERMS", self->terms);
    source_define(source, "ITEMS_DOWN", self->items_down);
    source_define(source, "STRIP_TILES", self->vector_floats > 0 ? 1 : STRIP_TILES);
    source_define(source, "HAS_VECTORS", self->vector_floats > 0);
    source_add_lanes(source, how, self->group);
    source_add_file(source, "math/matrix/tiles.cl");
}

// How the work is shared among groups.
typedef struct division {
    size_t tile_rows, part_terms, parts, groups;
    bool along_terms; // for direct.cl
} division;

// How many of a group's items, up to `most`, share each of so many neighbouring sums. It is a power of two.
static size_t count_slices(const tiling *tiles, size_t terms, size_t neighbours, size_t most) {
    size_t slices = 1;
    most = MIN(MIN(most, terms / MIN_SLICE_TERMS), tiles->group / MIN(neighbours, NEIGHBOURS));
    while (2 * slices <= most)
        slices *= 2;
    return slices;
}

// Items share a result if units would otherwise be idle, or if its terms are neighbours in the larger input.
static division divide_directly(const operation *self, const product *wanted, const tiling *tiles) {
    const oclet_matrix *c = &wanted->c, larger = c->rows > c->columns ? wanted->a : oclet_transposed(wanted->b);
    size_t k = larger.columns, results = c->batch * element_count(c);
    size_t sharers = MAX(self->units * tiles->unit_groups * tiles->group / results, 1);
    bool along_terms = !larger.column_major || larger.rows < NEIGHBOURS;
    size_t together = along_terms && k >= MAX_SLICE_TERMS ? CLAMP(k / MAX_SLICE_TERMS, NEIGHBOURS, 2 * NEIGHBOURS) : 1;
    size_t slices = count_slices(tiles, k, along_terms ? 1 : larger.rows, MAX(sharers, together));
    size_t parts = k / slices > MAX_SLICE_TERMS ? CLAMP(sharers / slices, 1, k / slices / (2 * MIN_SLICE_TERMS)) : 1;
    size_t part_terms = divide_up(divide_up(k, parts), slices) * slices, in_group = tiles->group / slices;
    parts = divide_up(k, part_terms);
    return (division){in_group, part_terms, parts, divide_up(results * parts, in_group), along_terms};
}

static division divide_in_tiles(const operation *self, const product *wanted, const tiling *tiles) {
    const oclet_matrix *c = &wanted->c;
    size_t k = wanted->a.columns, enough = self->units * tiles->unit_groups;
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
    cl_long4 steps;
} strided;

#define MATRIX_ARGS(of) OCLET_ARG((of).steps), OPERAND_ARGS(&(of).elements)
#define RESULT_ARGS(of, alpha, beta) MATRIX_ARGS(of), OCLET_ARG(alpha), OCLET_ARG(beta)

static oclet_status take(operation *self, oclet_matrix matrix, strided *result) {
    oclet_buffer *view;
    matrix.has_batch = true;
    TRY(matrix_view(self, &matrix, 0, &view));
    const ptrdiff_t *strides = oclet_buffer_get_info(view)->strides;
    *result = (strided){operand_of(view), {{strides[0], strides[1], strides[2], matrix_type(&matrix) == OCLET_HALF}}};
    return OCLET_OK;
}

static oclet_status add_parts(const operation *self, const product *wanted, const tiling *tiles, const strided *c,
                              const operand *sums, size_t parts, const oclet_sync *sync) {
    size_t m = wanted->c.rows, n = wanted->c.columns;
    size_t span = tiles->vector_floats > 0 ? VECTOR_SPAN : tiles->group / count_slices(tiles, parts, n, SIZE_MAX);
    const cl_ulong4 sizes = {{m, n, parts, span}};
    const oclet_arg args[] = {RESULT_ARGS(*c, wanted->alpha, wanted->beta), OPERAND_ARGS(sums), OCLET_ARG(sizes)};
    return operation_launch(self, sync, "add_parts", wanted->c.batch * m * divide_up(n, span), args, COUNT_OF(args));
}

oclet_status tiling_launch(operation *self, const product *wanted, const tiling *tiles, const oclet_sync *sync) {
    size_t m = wanted->c.rows, n = wanted->c.columns;
    strided c, a, b;
    if (self->label.length == 0)
        operation_set_label(self, label_product(self).text);
    TRY(take(self, wanted->c, &c));
    TRY(take(self, wanted->a, &a));
    TRY(take(self, wanted->b, &b));
    c.elements.is_overwritten = wanted->beta == 0;

    const division shares = (tiles->is_direct ? divide_directly : divide_in_tiles)(self, wanted, tiles);
    bool is_split = shares.parts > 1;
    strided target = c;
    if (is_split) {
        target = (strided){.steps = {{(cl_long)(m * n), (cl_long)n, 1}}};
        TRY(operation_scratch_operand(self, sum_type(wanted), wanted->c.batch * shares.parts * m * n,
                                      &target.elements));
        target.elements.is_overwritten = true;
    }
    const cl_ulong8 sizes = {{m, n, wanted->a.columns, shares.tile_rows, shares.part_terms, shares.parts,
                              shares.along_terms, wanted->c.batch}};
    const oclet_arg args[] = {RESULT_ARGS(target, is_split ? 1 : wanted->alpha, is_split ? 0 : wanted->beta),
                              MATRIX_ARGS(a), MATRIX_ARGS(b), OCLET_ARG(sizes)};
    TRY(operation_launch(self, is_split ? &self->more : sync, "multiply", shares.groups, args, COUNT_OF(args)));
    target.elements.is_overwritten = false;
    return is_split ? add_parts(self, wanted, tiles, &c, &target.elements, shares.parts, sync) : OCLET_OK;
}
