#include "math/matrix/plain.h"

enum { BLOCK = 4 }; // as in plain.cl

// These fill MATRIX in plain.cl.
#define MATRIX_ARGS(of)                                                                                                \
    OCLET_ARG(oclet_buffer_get_info((of)->buffer)->whole), OCLET_ARG((cl_ulong)matrix_start(of)),                      \
        OCLET_ARG((cl_ulong)((of)->column_major ? 1 : (of)->stride)),                                                  \
        OCLET_ARG((cl_ulong)((of)->column_major ? (of)->stride : 1))

oclet_status plain_multiply(const operation *self, const product *wanted, const oclet_sync *sync) {
    const oclet_matrix *c = &wanted->c;
    const oclet_arg args[] = {MATRIX_ARGS(c),
                              MATRIX_ARGS(&wanted->a),
                              MATRIX_ARGS(&wanted->b),
                              OCLET_ARG((cl_ulong)c->rows),
                              OCLET_ARG((cl_ulong)c->columns),
                              OCLET_ARG((cl_ulong)wanted->a.columns),
                              OCLET_ARG(wanted->alpha),
                              OCLET_ARG(wanted->beta)};
    oclet_program *program = math_program(self, "matrices", "math/matrix/plain.cl", matrix_type(c));
    oclet_kernel *kernel = program ? oclet_program_kernel(program, "multiply") : NULL;
    const product_label label = label_product(self);
    const oclet_launch_desc range = {OCLET_GLOBAL(divide_up(c->columns, BLOCK), divide_up(c->rows, BLOCK)),
                                     .round_up = true, .label = label.text, .sync = sync};
    bool is_issued = kernel && oclet_launch(self->queue, kernel, &range, args, COUNT_OF(args)) == OCLET_OK;
    oclet_drop(program);
    return is_issued ? OCLET_OK : operation_fail(self);
}
