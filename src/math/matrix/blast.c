/* All but small products are given to CLBlast column-major. Its kernel for large ones then needs one operand transposed
 * rather than two. */
#include "math/matrix/blast.h"

#include "math/matrix/programs.h"
#include "math/matrix/tiles.h"

#include <limits.h>

#define COLUMNS CLBlastLayoutColMajor

typedef struct blast_operand {
    cl_mem memory;
    size_t start, stride;
    CLBlastTranspose turned; // to read it as column-major
} blast_operand;

// What the routine's `enqueue` needs.
typedef struct arguments {
    const blast_state *state;
    oclet_type type;
    CLBlastLayout layout;
    size_t m, n, k;
    double alpha, beta;
    blast_operand a, b, c;
    cl_mem workspace;
    CLBlastStatusCode code;
} arguments;

#define PLACE(of) (of).memory, (of).start, (of).stride

// CLBlast's kernels count in ints.
static bool can_address(const oclet_matrix *matrix) {
    return matrix_is_flat(matrix) &&
           matrix_start(matrix) + (matrix->batch - 1) * matrix->batch_stride + matrix_span(matrix) <= INT_MAX;
}

// Its routines for halves sum in halves.
bool blast_takes(const product *wanted) {
    return matrix_type(&wanted->a) != OCLET_HALF && can_address(&wanted->a) && can_address(&wanted->b) &&
           can_address(&wanted->c);
}

static blast_operand take_operand(const oclet_matrix *matrix) {
    return (blast_operand){oclet_buffer_borrow(matrix->buffer), matrix_start(matrix), matrix->stride,
                           matrix->column_major ? CLBlastTransposeNo : CLBlastTransposeYes};
}

static oclet_status prepare(const operation *self, const product *wanted, arguments *result) {
    *result = (arguments){.type = matrix_type(&wanted->c),
                          .layout = COLUMNS,
                          .m = wanted->c.rows,
                          .n = wanted->c.columns,
                          .k = wanted->a.columns,
                          .alpha = wanted->alpha,
                          .beta = wanted->beta,
                          .a = take_operand(&wanted->a),
                          .b = take_operand(&wanted->b),
                          .c = take_operand(&wanted->c)};
    return blast_build(self, result->type, &result->state);
}

static cl_int enqueue_barrier(cl_command_queue queue, cl_event *done, void *user) {
    return ((const arguments *)user)->state->driver.barrier(queue, 0, NULL, done);
}

// A routine writes its result in its last kernel, so one that was refused has spoilt nothing. But its earlier kernels
// may still be using the workspace.
static oclet_status take_over(operation *self, const product *wanted, oclet_buffer *workspace, arguments *x,
                              const oclet_sync *sync) {
    const oclet_raw_desc barrier = {.label = self->name,
                                    .enqueue = enqueue_barrier,
                                    .user = x,
                                    .uses = {{workspace, OCLET_WRITE_ONLY}},
                                    .use_count = workspace != NULL};
    oclet_clear_error();
    TRY(operation_try(self, oclet_raw_command(self->queue, &barrier, &self->more)));
    return tiles_multiply(self, wanted, sync);
}

// CLBlast has error codes of its own, which oclet_raw_command would report as the driver's, so they are described here.
static oclet_status issue(operation *self, const product *wanted, oclet_buffer *workspace, oclet_raw_desc *command,
                          const oclet_sync *sync) {
    const oclet_matrix *c = &wanted->c;
    bool replaces = wanted->beta == 0 && element_count(c) == layout_of(c->buffer)->count;
    const product_label label = label_product(self);
    command->label = label.text;
    command->uses[0] = (oclet_raw_use){wanted->a.buffer, OCLET_READ_ONLY};
    command->uses[1] = (oclet_raw_use){wanted->b.buffer, OCLET_READ_ONLY};
    command->uses[2] = (oclet_raw_use){c->buffer, replaces ? OCLET_WRITE_ONLY : OCLET_READ_WRITE};
    command->uses[3] = (oclet_raw_use){workspace, OCLET_WRITE_ONLY};
    command->use_count = workspace ? 4 : 3;
    oclet_status status = oclet_raw_command(self->queue, command, sync);
    arguments *x = command->user;
    if (status != OCLET_OK && blast_note_misfit(self, x->state, x->type, x->code))
        return take_over(self, wanted, workspace, x, sync);
    return status != OCLET_OK && x->code <= BLAST_OWN_CODES ? blast_fail(self, x->code) : operation_try(self, status);
}

static cl_int enqueue_gemm(cl_command_queue queue, cl_event *done, void *user) {
    arguments *x = user;
#define GEMM(letter, factor)                                                                                           \
    CLBlast##letter##gemmWithTempBuffer(x->layout, x->a.turned, x->b.turned, x->m, x->n, x->k, factor(x->alpha),       \
                                        PLACE(x->a), PLACE(x->b), factor(x->beta), PLACE(x->c), &queue, done,          \
                                        x->workspace)
    return x->code = BLAST_CALL(x->type, GEMM);
}

// Large products go through padded copies. Left to itself, CLBlast would allocate memory for them at every call.
static oclet_status measure_workspace(const operation *self, const arguments *x, size_t *bytes) {
    cl_command_queue queue = oclet_queue_borrow(self->queue);
#define MEASURE(letter, factor) CLBlast##letter##GemmTempBufferSize
    CLBlastStatusCode code =
        BLAST_CALL(x->type, MEASURE)(COLUMNS, x->a.turned, x->b.turned, x->m, x->n, x->k, x->a.start, x->a.stride,
                                     x->b.start, x->b.stride, x->c.start, x->c.stride, &queue, bytes);
    return code == CLBlastSuccess ? OCLET_OK : blast_fail(self, code);
}

// Padding can make the copies of a long product many times larger than its matrices.
static size_t workspace_limit(const operation *self, const product *wanted) {
    size_t element_bytes = oclet_type_size(matrix_type(&wanted->c));
    uint64_t elements = (uint64_t)element_count(&wanted->a) + element_count(&wanted->b) + element_count(&wanted->c);
    uint64_t bytes = MIN(2 * elements + 16 * MIB, INT_MAX) * element_bytes;
    return (size_t)MIN(bytes, oclet_context_get_info(self->context)->max_allocation_bytes);
}

static void describe_by_rows(arguments *x) {
    const arguments by_columns = *x;
    x->layout = CLBlastLayoutRowMajor;
    x->m = by_columns.n;
    x->n = by_columns.m;
    x->a = by_columns.b;
    x->b = by_columns.a;
}

// A product, or a part of one, and how to do it.
typedef struct piece {
    product product;
    arguments arguments;
    size_t workspace_bytes;
    bool is_halved;
} piece;

static oclet_status plan_piece(const operation *self, const product *wanted, piece *result) {
    arguments *x = &result->arguments;
    result->product = *wanted;
    result->workspace_bytes = 0;
    const product by_columns = wanted->c.column_major ? *wanted : product_transposed(wanted);
    TRY(prepare(self, &by_columns, x));
    size_t side = blast_small_side(self, x->state, x->type);
    bool is_small = (double)x->m * (double)x->n * (double)x->k < (double)(side * side * side);
    if (is_small && !wanted->c.column_major)
        describe_by_rows(x); // which that kernel does faster
    result->is_halved = false;
    if (is_small)
        return OCLET_OK;
    TRY(measure_workspace(self, x, &result->workspace_bytes));
    result->is_halved = result->workspace_bytes > workspace_limit(self, wanted) && MAX(MAX(x->m, x->n), x->k) > 1;
    return OCLET_OK;
}

// Splits a product in two along its longest dimension.
static oclet_status halve(const operation *self, const product *whole, piece halves[2]) {
    size_t m = whole->c.rows, n = whole->c.columns, k = whole->a.columns, longest = MAX(MAX(m, n), k);
    for (size_t i = 0; i < 2; i++) {
        size_t first = i * (longest / 2), count = i == 0 ? longest / 2 : longest - first;
        product half = *whole;
        if (longest == m) {
            half.a = oclet_matrix_block(whole->a, first, 0, count, k);
            half.c = oclet_matrix_block(whole->c, first, 0, count, n);
        } else if (longest == n) {
            half.b = oclet_matrix_block(whole->b, 0, first, k, count);
            half.c = oclet_matrix_block(whole->c, 0, first, m, count);
        } else {
            half.a = oclet_matrix_block(whole->a, 0, first, m, count);
            half.b = oclet_matrix_block(whole->b, first, 0, count, n);
            half.beta = i == 0 ? whole->beta : 1;
        }
        TRY(plan_piece(self, &half, &halves[i]));
    }
    return OCLET_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): each level halves the product
static oclet_status find_largest_workspace(const operation *self, const piece *whole, size_t *bytes) {
    if (!whole->is_halved) {
        *bytes = MAX(*bytes, whole->workspace_bytes);
        return OCLET_OK;
    }
    piece halves[2];
    TRY(halve(self, &whole->product, halves));
    TRY(find_largest_workspace(self, &halves[0], bytes));
    return find_largest_workspace(self, &halves[1], bytes);
}

// NOLINTNEXTLINE(misc-no-recursion)
static oclet_status issue_pieces(operation *self, piece *whole, oclet_buffer *workspace, const oclet_sync *sync) {
    if (!whole->is_halved) {
        whole->arguments.workspace = oclet_buffer_borrow(workspace);
        oclet_raw_desc command = {.enqueue = enqueue_gemm, .user = &whole->arguments};
        return issue(self, &whole->product, workspace, &command, sync);
    }
    piece halves[2];
    TRY(halve(self, &whole->product, halves));
    TRY(issue_pieces(self, &halves[0], workspace, &self->more));
    return issue_pieces(self, &halves[1], workspace, sync);
}

// The matrices of a batch share the workspace.
static oclet_status gemm(operation *self, piece *whole, oclet_buffer **workspace, const oclet_sync *sync) {
    size_t bytes = 0;
    TRY(find_largest_workspace(self, whole, &bytes));
    if (bytes > (*workspace ? layout_of(*workspace)->count : 0))
        TRY(operation_scratch(self, OCLET_UCHAR, bytes, workspace));
    return issue_pieces(self, whole, *workspace, sync);
}

// The second half of a product may read its result, so one that cannot be read is left to the tiles.
static oclet_status multiply_one(operation *self, const product *wanted, oclet_buffer **workspace,
                                 const oclet_sync *sync) {
    bool can_run;
    TRY(blast_can_run(self, matrix_type(&wanted->c), &can_run));
    if (can_run) {
        piece whole;
        TRY(plan_piece(self, wanted, &whole));
        if (!whole.is_halved || oclet_buffer_get_info(wanted->c.buffer)->access == OCLET_READ_WRITE)
            return gemm(self, &whole, workspace, sync);
    }
    return tiles_multiply(self, wanted, sync);
}

static oclet_matrix one_of(oclet_matrix batch, size_t index) {
    batch.offset += index * batch.batch_stride;
    batch.batch = 1;
    batch.batch_stride = 0;
    return batch;
}

oclet_status blast_multiply(operation *self, const product *wanted, const oclet_sync *sync) {
    oclet_buffer *workspace = NULL;
    for (size_t i = 0, count = wanted->c.batch; i < count; i++) {
        const product one = {one_of(wanted->c, i), one_of(wanted->a, i), one_of(wanted->b, i), wanted->alpha,
                             wanted->beta};
        TRY(multiply_one(self, &one, &workspace, i + 1 < count ? &self->more : sync));
    }
    return OCLET_OK;
}
