/* Matrices and Fourier transforms. Link with oclet-math.
 *
 *     oclet_matmul(queue, (oclet_matrix){c, m, n}, (oclet_matrix){a, m, k}, (oclet_matrix){b, k, n}, NULL);
 *     oclet_fft(queue, &(oclet_fft_desc){.in = x, .out = y, .size = {n}}, NULL);
 *
 * Each is a command like any other (queue.h): it works on any queue and from any thread, and on views that start at any
 * element. The first call of a kind builds its kernels, which can take seconds. In profiles and traces, a product or a
 * transpose goes by its function's name and the label of its result's buffer.
 */
#ifndef OCLET_MATH_H
#define OCLET_MATH_H

#include <oclet/oclet.h>

OCLET_BEGIN_DECLS

/* Matrices */

/* A matrix, or a batch of matrices of one shape. It is a plain value over a buffer, which it only borrows. No call
 * touches the rest of the buffer.
 *
 * The strides and the offset count the buffer's elements in their order, as a view's do (buffer.h). So over a view that
 * is not contiguous, a matrix is refused if no strides in memory could reach its elements. */
typedef struct oclet_matrix {
    oclet_buffer *buffer;
    size_t rows, columns;
    size_t stride;     /* from one row to the next; by default there is no gap */
    size_t offset;     /* of the first element */
    bool column_major; /* the stride is from one column to the next */

    /* How many matrices there are. An input with no batch, or a batch of 1, is shared by all of the result's. */
    size_t batch;
    /* From one matrix to the next; by default `stride` times the rows, or the columns if it is column-major. They may
     * interleave, but those of a result may share no element. */
    size_t batch_stride;
    bool has_batch; /* makes a `batch` of 0 mean no matrices at all, rather than one */
} oclet_matrix;

/* The matrix whose rows and columns are the last two axes of a buffer or view (shape.h), whatever its strides. Any
 * earlier axes together make the batch, and a single axis makes one column. A wrong handle is an error, and gives a
 * NULL buffer, which fails the call that the matrix is given to. */
OCLET_API oclet_matrix oclet_matrix_of(oclet_buffer *buffer);

/* These two return another view of the same memory, for each matrix of a batch, and move nothing. A block that does not
 * fit is an error, and has a NULL buffer. */
OCLET_API oclet_matrix oclet_transposed(oclet_matrix matrix);
OCLET_API oclet_matrix oclet_matrix_block(oclet_matrix matrix, size_t first_row, size_t first_column, size_t rows,
                                          size_t columns);

/* c = a b, for each matrix of c's batch. c may share a buffer with the others, but no element.
 *
 *     a and b   c               summed in
 *     half      half or float   float, on any device
 *     float     float           float
 *     double    double          double
 *     float2    float2          float, as complex numbers with the real part first
 *     double2   double2         double, likewise
 *
 * The same call on the same device gives the same bits every time. */
OCLET_API OCLET_NODISCARD oclet_status oclet_matmul(oclet_queue *queue, oclet_matrix c, oclet_matrix a, oclet_matrix b,
                                                    const oclet_sync *sync);

/* c = alpha a b + beta c. As in BLAS, what a zero multiplies is not read, so it may hold NaN. The factors are rounded
 * to the precision of the sums, and a half is rounded only once, to the nearest. */
OCLET_API OCLET_NODISCARD oclet_status oclet_gemm(oclet_queue *queue, oclet_matrix c, double alpha, oclet_matrix a,
                                                  oclet_matrix b, double beta, const oclet_sync *sync);

/* y = a x. For alpha, beta or a batch, call oclet_gemm with matrices of one column, which runs the same kernel. */
OCLET_API OCLET_NODISCARD oclet_status oclet_matvec(oclet_queue *queue, oclet_buffer *y, oclet_matrix a,
                                                    oclet_buffer *x, const oclet_sync *sync);

/* Both have one element type, which may be any, even a struct; every bit is kept. They may overlap, or be the same: it
 * is as if all were read before any was written. */
OCLET_API OCLET_NODISCARD oclet_status oclet_matrix_copy(oclet_queue *queue, oclet_matrix to, oclet_matrix from,
                                                         const oclet_sync *sync);
OCLET_API OCLET_NODISCARD oclet_status oclet_transpose(oclet_queue *queue, oclet_matrix to, oclet_matrix from,
                                                       const oclet_sync *sync);

typedef struct oclet_matrix_input {
    const char *name;
    oclet_matrix matrix;
} oclet_matrix_input;

/* In C, sets a descriptor's `matrices` and `matrix_count`, as in OCLET_MATRICES({"a", a}, {"b", b}). */
#define OCLET_MATRICES(...) OCLET_LIST_(oclet_matrix_input, matrices, matrix_count, __VA_ARGS__)

/* As oclet_evaluate_desc (expression.h). The items are the elements, row by row, so `i` is row * columns + column.
 * A batch is one more axis, before those two. */
typedef struct oclet_matrix_evaluate_desc {
    oclet_matrix out; /* may be, or overlap, any input */
    const char *expression;
    const oclet_matrix_input *matrices; /* each has the shape of `out` */
    size_t matrix_count;
    const oclet_input *inputs;
    size_t input_count;
    const char *preamble;
    const char *label;
} oclet_matrix_evaluate_desc;

OCLET_API OCLET_NODISCARD oclet_status oclet_matrix_evaluate(oclet_queue *queue, const oclet_matrix_evaluate_desc *desc,
                                                             const oclet_sync *sync);

/* oclet_reduce (reduce.h) over the elements, row by row. In its `axes`, -2 counts the rows and -1 the columns, and
 * a batch is one more axis, before those. Leave the descriptor's `in` out:
 *
 *     oclet_matrix_reduce(queue, matrix, &(oclet_reduce_desc){.op = OCLET_MAX, .result = OCLET_RESULT(most)}, NULL);
 */
OCLET_API OCLET_NODISCARD oclet_status oclet_matrix_reduce(oclet_queue *queue, oclet_matrix in,
                                                           const oclet_reduce_desc *desc, const oclet_sync *sync);

/* Fourier transforms */

/* A context keeps this many plans, with tables of this many bytes in all, and drops those that were used longest ago.
 * The latest two stay whatever their size. */
#define OCLET_MAX_FFT_PLANS 32
#define OCLET_MAX_FFT_TABLE_BYTES (128u << 20)

/* The buffers' types choose among NumPy's transforms. Complex is OCLET_FLOAT2 or OCLET_DOUBLE2, the real part first.
 *
 *     in        out       forward   inverse
 *     complex   complex   fftn      ifftn
 *     real      complex   rfftn
 *     complex   real                irfftn
 *
 * So the forward transform sums x[j] exp(-2 pi i j k / n), and the inverse one divides by the number of points. The
 * spectrum of real data has size[0] / 2 + 1 elements in a row. Each buffer must hold exactly what is transformed,
 * and may be any view.
 */
typedef struct oclet_fft_desc {
    oclet_buffer *in;  /* is not changed, unless `out` overlaps it */
    oclet_buffer *out; /* may be, or overlap, `in` */

    /* Width, height and depth, of any length: NumPy's shape in reverse. If `rank` is 0, trailing zeros in `size` are
     * axes that are left out. OCLET_SIZE sets `rank` too, and a size of 0 then means an empty transform. */
    unsigned rank;
    size_t size[3];

    size_t batch; /* how many transforms lie end to end; by default 1, or 0 if both buffers are empty */
    bool inverse;
    const char *label; /* names the call in profiles and traces; by default its shape does */
} oclet_fft_desc;

OCLET_API OCLET_NODISCARD oclet_status oclet_fft(oclet_queue *queue, const oclet_fft_desc *desc,
                                                 const oclet_sync *sync);

OCLET_END_DECLS
#endif
