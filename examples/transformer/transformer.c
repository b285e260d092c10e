/* transformer [TEXT]: continues a text with a small model of GPT-2's shape, one byte at a time, and prints each byte
 * and its probability. The weights are random, so the bytes mean nothing. It has no kernel of its own: every step is a
 * product, an expression or a reduction over views, and the text's growing length is only an argument of those. */
#include <oclet/math.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VOCABULARY = 256, CONTEXT = 64, WIDTH = 64, HEADS = 4, HEAD = WIDTH / HEADS, LAYERS = 2, NEW_BYTES = 8 };
enum { WEIGHTS = (VOCABULARY + CONTEXT + 2 + LAYERS * (12 * WIDTH + 13)) * WIDTH };

static oclet_context *context;
static oclet_queue *queue;

static void check(oclet_status status) {
    if (status != OCLET_OK) {
        fprintf(stderr, "%s\n", oclet_last_error()->message);
        exit(1);
    }
}

#define EVALUATE(to, text, ...)                                                                                        \
    check(oclet_evaluate(queue, &(oclet_evaluate_desc){to, text, OCLET_INPUTS(__VA_ARGS__)}, NULL))
#define REDUCE(...) check(oclet_reduce(queue, &(oclet_reduce_desc){__VA_ARGS__}, NULL))
#define MULTIPLY(c, a, b) check(oclet_matmul(queue, c, a, b, NULL))
#define IN OCLET_INPUT
#define LAST OCLET_AXIS(-1)

// The arrays and views of one pass, which are released together.
static oclet_buffer *made[128 * LAYERS];
static size_t made_count;

static oclet_buffer *keep(oclet_buffer *buffer) {
    return made[made_count++] = buffer;
}

#define ARRAY(...)                                                                                                     \
    keep(oclet_buffer_create(                                                                                          \
        context,                                                                                                       \
        &(oclet_buffer_desc){.type = OCLET_FLOAT, .scratch = true, .queue = queue, OCLET_SHAPE(__VA_ARGS__)}))
#define VIEW(parent, ...) keep(oclet_buffer_view(parent, &(oclet_view_desc){__VA_ARGS__}))

// The weights lie end to end, in the order in which a pass takes them.
static oclet_buffer *weights;
static size_t weights_taken;

static oclet_buffer *take_weights(size_t rows, size_t columns) {
    weights_taken += rows * columns;
    return VIEW(weights, .offset = weights_taken - rows * columns, OCLET_SHAPE(rows, columns));
}

static oclet_buffer *normalise(oclet_buffer *x, size_t length) {
    oclet_buffer *gain = take_weights(1, WIDTH), *bias = take_weights(1, WIDTH);
    oclet_buffer *sum = ARRAY(length, 1), *squares = ARRAY(length, 1), *y = ARRAY(length, WIDTH);
    REDUCE(.in = x, .out = sum, .axes = LAST);
    REDUCE(.in = x, .out = squares, .axes = LAST, .expression = "pown(x - sum / n, 2)",
           OCLET_INPUTS(IN("sum", sum), IN("n", (float)WIDTH)));
    EVALUATE(y, "(x - sum / n) * rsqrt(squares / n + 1e-5f) * (1 + gain) + bias", IN("x", x), IN("sum", sum),
             IN("squares", squares), IN("n", (float)WIDTH), IN("gain", gain), IN("bias", bias));
    return y;
}

// Each row of `matrix` has the weights of one output.
static oclet_buffer *project(oclet_buffer *x, size_t length, oclet_buffer *matrix, size_t outputs) {
    oclet_buffer *y = ARRAY(length, outputs);
    MULTIPLY(oclet_matrix_of(y), oclet_matrix_of(x), oclet_transposed(oclet_matrix_of(matrix)));
    return y;
}

// `finish` makes each element of `out` from the product `y`, its `bias` and the element `old` that was there.
static void dense(oclet_buffer *out, const char *finish, oclet_buffer *x, size_t length, size_t outputs,
                  size_t inputs) {
    oclet_buffer *y = project(x, length, take_weights(outputs, inputs), outputs), *bias = take_weights(1, outputs);
    EVALUATE(out, finish, IN("y", y), IN("bias", bias), IN("old", out));
}

// Each row of x becomes probabilities. Its position i1 sees the positions i2 that are not later.
static void causal_softmax(oclet_buffer *x, size_t length) {
    oclet_buffer *top = ARRAY(HEADS, length, 1), *total = ARRAY(HEADS, length, 1);
    REDUCE(.in = x, .out = top, .axes = LAST, .op = OCLET_MAX, .expression = "i2 <= i1 ? x : -INFINITY");
    EVALUATE(x, "i2 <= i1 ? exp((x - top) * rsqrt(n)) : 0", IN("x", x), IN("top", top), IN("n", (float)HEAD));
    REDUCE(.in = x, .out = total, .axes = LAST);
    EVALUATE(x, "x / total", IN("x", x), IN("total", total));
}

// A batch with a matrix for each head. They lie side by side in x's rows, from column `first` on.
static oclet_matrix heads(oclet_buffer *x, size_t first) {
    const oclet_matrix all = oclet_matrix_of(x);
    return (oclet_matrix){
        x, all.rows, HEAD, .stride = all.columns, .offset = first, .batch = HEADS, .batch_stride = HEAD};
}

static oclet_buffer *attend(oclet_buffer *x, size_t length) {
    enum { QUERIES = 0, KEYS = WIDTH, VALUES = 2 * WIDTH, ROW = 3 * WIDTH };
    oclet_buffer *parts = ARRAY(length, ROW), *scores = ARRAY(HEADS, length, length), *y = ARRAY(length, WIDTH);
    dense(parts, "y + bias", x, length, ROW, WIDTH);
    MULTIPLY(oclet_matrix_of(scores), heads(parts, QUERIES), oclet_transposed(heads(parts, KEYS)));
    causal_softmax(scores, length);
    MULTIPLY(heads(y, 0), oclet_matrix_of(scores), heads(parts, VALUES));
    return y;
}

// Appends the likeliest next byte to the first `length` tokens, and returns its probability.
static float predict(oclet_buffer *tokens, size_t length) {
    enum { HIDDEN = 4 * WIDTH };
    weights_taken = 0;
    oclet_buffer *words = take_weights(VOCABULARY, WIDTH), *places = take_weights(CONTEXT, WIDTH);
    oclet_buffer *x = ARRAY(length, WIDTH), *hidden = ARRAY(length, HIDDEN);
    EVALUATE(x, "words(token, i1) + place", OCLET_TABLE("words", words),
             IN("token", VIEW(tokens, OCLET_SHAPE(length, 1))),
             IN("place", keep(oclet_buffer_slice(places, 0, 0, length, 1))));
    for (int layer = 0; layer < LAYERS; layer++) {
        dense(x, "old + y + bias", attend(normalise(x, length), length), length, WIDTH, WIDTH);
        dense(hidden, "(y + bias) / 2 * (1 + tanh(0.7978846f * (y + bias + 0.044715f * pown(y + bias, 3))))",
              normalise(x, length), length, HIDDEN, WIDTH);
        dense(x, "old + y + bias", hidden, length, WIDTH, HIDDEN);
    }
    oclet_buffer *last = keep(oclet_buffer_slice(normalise(x, length), 0, length - 1, 1, 1));
    oclet_buffer *logits = project(last, 1, words, VOCABULARY), *top = ARRAY(1);
    float total;
    REDUCE(.in = logits, .op = OCLET_ARGMAX, .out = tokens, .out_offset = length);
    REDUCE(.in = logits, .op = OCLET_MAX, .out = top);
    REDUCE(.in = logits, .expression = "exp(x - top)", OCLET_INPUTS(IN("top", top)), .result = OCLET_RESULT(total));
    while (made_count > 0)
        oclet_release(made[--made_count]);
    return 1 / total;
}

int main(int argc, char **argv) {
    const char *text = argc > 1 ? argv[1] : "Hello, shapes";
    size_t length = strlen(text);
    if (length < 1 || length > CONTEXT - NEW_BYTES) {
        fprintf(stderr, "The text must have from 1 to %d bytes.\n", CONTEXT - NEW_BYTES);
        return 2;
    }
    int bytes[CONTEXT] = {0};
    for (size_t i = 0; i < length; i++)
        bytes[i] = (unsigned char)text[i];

    context = oclet_context_create(NULL);
    queue = oclet_queue_create(context, NULL);
    weights = oclet_buffer_create(context, &(oclet_buffer_desc){.type = OCLET_FLOAT, .count = WEIGHTS});
    oclet_buffer *tokens = oclet_buffer_create(context, &(oclet_buffer_desc){.count = CONTEXT, OCLET_DATA(bytes)});
    check(oclet_random(queue, &(oclet_random_desc){.out = weights, .seed = 2, .range = OCLET_BETWEEN(-0.25, 0.25)},
                       NULL));
    for (size_t end = length + NEW_BYTES; length < end; length++) {
        float probability = predict(tokens, length);
        check(oclet_read(queue, tokens, length, 1, &bytes[length], NULL));
        printf("%3d %.6f\n", bytes[length], probability);
    }
    check(oclet_context_close(context));
    return 0;
}
