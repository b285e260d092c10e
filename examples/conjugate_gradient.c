/* Solves A x = b by conjugate gradients, where A is a sparse matrix: the Laplacian of a square grid. Every scalar of
 * the method stays on the device, so an iteration only queues work. The host looks at the residual once in 50. */
#include <oclet/oclet.h>

#include <math.h>
#include <stdio.h>

enum { SIDE = 128, COUNT = SIDE * SIDE, ROUND = 50, MAX_ITERATIONS = 2000 };

typedef struct solver {
    oclet_queue *q;
    oclet_buffer *values, *columns, *starts; // A, in compressed sparse rows
    oclet_buffer *x, *r, *p, *ap;            // the estimate, the residual, the direction, and A times that
    oclet_buffer *rr, *next_rr, *pap;        // dot products, of one element each
} solver;

static oclet_buffer *zeros(oclet_context *ctx, size_t count) {
    return oclet_buffer_create(ctx, &(oclet_buffer_desc){.type = OCLET_FLOAT, .count = count});
}

static void make_laplacian(solver *s, oclet_context *ctx) {
    static float values[5 * COUNT];
    static int columns[5 * COUNT], starts[COUNT + 1];
    int count = 0;
    for (int row = 0; row < COUNT; starts[++row] = count) {
        const int steps[] = {-SIDE, -1, 0, 1, SIDE}, x = row % SIDE, y = row / SIDE;
        const bool is_inside[] = {y > 0, x > 0, true, x + 1 < SIDE, y + 1 < SIDE};
        for (int k = 0; k < 5; count += is_inside[k++]) {
            columns[count] = row + steps[k];
            values[count] = steps[k] == 0 ? 4 : -1;
        }
    }
    s->values = oclet_buffer_create(ctx, &(oclet_buffer_desc){.count = (size_t)count, OCLET_DATA(values)});
    s->columns = oclet_buffer_create(ctx, &(oclet_buffer_desc){.count = (size_t)count, OCLET_DATA(columns)});
    s->starts = oclet_buffer_create(ctx, &(oclet_buffer_desc){.count = COUNT + 1, OCLET_DATA(starts)});
}

// Each row of A is a segment of its values.
static oclet_status apply(const solver *s, oclet_buffer *out, oclet_buffer *in) {
    oclet_reduce_desc desc = {
        .in = s->values,
        .starts = s->starts,
        .out = out,
        .expression = "x * v(column)",
        OCLET_INPUTS(OCLET_INPUT("column", s->columns), OCLET_TABLE("v", in)),
    };
    return oclet_reduce(s->q, &desc, NULL);
}

static oclet_status dot(const solver *s, oclet_buffer *out, oclet_buffer *a, oclet_buffer *b) {
    return oclet_reduce(s->q, &(oclet_reduce_desc){.in = a, .dot = b, .out = out}, NULL);
}

// out = u + sign * top / bottom * v. Once the residual is exactly 0, so is `bottom`.
static oclet_status step(const solver *s, oclet_buffer *out, oclet_buffer *u, float sign, oclet_buffer *top,
                         oclet_buffer *bottom, oclet_buffer *v) {
    oclet_evaluate_desc desc = {
        .out = out,
        .expression = "bottom == 0 ? u : u + sign * top / bottom * v",
        OCLET_INPUTS(OCLET_INPUT("u", u), OCLET_INPUT("v", v), OCLET_INPUT("sign", sign), OCLET_INPUT("top", top),
                     OCLET_INPUT("bottom", bottom)),
    };
    return oclet_evaluate(s->q, &desc, NULL);
}

static int iterate(solver *s) {
    int failed = apply(s, s->ap, s->p) ||                          // Ap
                 dot(s, s->pap, s->p, s->ap) ||                    // alpha = rr / pap
                 step(s, s->x, s->x, +1, s->rr, s->pap, s->p) ||   // x += alpha p
                 step(s, s->r, s->r, -1, s->rr, s->pap, s->ap) ||  // r -= alpha Ap
                 dot(s, s->next_rr, s->r, s->r) ||                 // beta = next_rr / rr
                 step(s, s->p, s->r, +1, s->next_rr, s->rr, s->p); // p = r + beta p
    oclet_buffer *spare = s->rr;
    s->rr = s->next_rr;
    s->next_rr = spare;
    return failed;
}

// Makes b from a known answer. The estimate starts as 0, so the residual and the direction start as b.
static int start(const solver *s, oclet_buffer *answer) {
    return oclet_random(s->q, &(oclet_random_desc){.out = answer, .seed = 1}, NULL) || apply(s, s->r, answer) ||
           apply(s, s->p, answer) || dot(s, s->rr, s->r, s->r);
}

int main(void) {
    oclet_context *ctx = oclet_context_create(NULL);
    oclet_buffer *answer = zeros(ctx, COUNT);
    solver s = {.q = oclet_queue_create(ctx, NULL)};
    make_laplacian(&s, ctx);
    s.x = zeros(ctx, COUNT), s.r = zeros(ctx, COUNT), s.p = zeros(ctx, COUNT), s.ap = zeros(ctx, COUNT);
    s.rr = zeros(ctx, 1), s.next_rr = zeros(ctx, 1), s.pap = zeros(ctx, 1);

    int failed = start(&s, answer), iterations = 0;
    float rr = INFINITY, error = INFINITY;
    while (!failed && rr > 1e-10f && iterations < MAX_ITERATIONS)
        failed = iterate(&s) || (++iterations % ROUND == 0 && oclet_read(s.q, s.rr, 0, 1, &rr, NULL));

    oclet_reduce_desc worst = {
        .in = s.x,
        .expression = "fabs(x - answer)",
        OCLET_INPUTS(OCLET_INPUT("answer", answer)),
        .op = OCLET_MAX,
        .result = OCLET_RESULT(error),
    };
    failed = failed || oclet_reduce(s.q, &worst, NULL);
    if (failed)
        fprintf(stderr, "%s\n", oclet_last_error()->message);
    else
        printf("%d unknowns, %d iterations: residual %.1e, largest error %.1e\n", COUNT, iterations, sqrtf(rr), error);
    return oclet_context_close(ctx) || failed || !(error <= 1e-3f);
}
