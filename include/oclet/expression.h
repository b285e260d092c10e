/* Element-wise expressions, and the named inputs that every algorithm's expressions may use.
 *
 *     oclet_evaluate(queue, &(oclet_evaluate_desc){
 *         .out = y,
 *         .expression = "a * x + y",
 *         OCLET_INPUTS(OCLET_INPUT("a", 2.0f), OCLET_INPUT("x", x), OCLET_INPUT("y", y)),
 *     }, NULL);
 *
 * An expression is OpenCL C. It sees each input under its name, and the item's index as `long i`; halves appear as
 * floats. If the items have a shape (shape.h), `i0`, `i1` and so on are the item's indices along its axes. A buffer of
 * structs needs a struct_name that the preamble declares. An expression may be evaluated more than once for an item.
 * The first call with a given text and given types compiles it, and the context keeps the result, so pass numbers that
 * change as inputs and not as text. If it does not compile, the status is OCLET_ERROR_BUILD, and the message calls each
 * text by the name of its field.
 *
 * A preamble may define any name that does not start with oclet_ or OCLET_. A call sees the headers that it includes as
 * they are at that time.
 */
#ifndef OCLET_EXPRESSION_H
#define OCLET_EXPRESSION_H

#include <oclet/buffer.h>
#include <oclet/launch.h>

OCLET_BEGIN_DECLS

#define OCLET_MAX_INPUTS 256
#define OCLET_MAX_OUTPUTS 8

/* Made by OCLET_INPUT. It holds a copy of a number, but only borrows its name and its buffer. */
typedef struct oclet_input {
    const char *name;
    oclet_arg_kind kind;
    oclet_type type;
    union {
        oclet_buffer *buffer;
        unsigned char number[sizeof(cl_double16)];
    } value;
    bool is_table;
} oclet_input;

/* `name` is a C identifier. The value is a number or vector, which keeps its C type; a buffer whose shape broadcasts to
 * that of the items, as in NumPy; a flat buffer with an element for each item; or a buffer of one element, which is a
 * scalar that lives on the device. The call that is given it checks it. */
#define OCLET_INPUT(name, ...) oclet_input_make(name, OCLET_ARG(__VA_ARGS__))
OCLET_API oclet_input oclet_input_make(const char *name, oclet_arg value);

/* An input that the expression reads at any index: as name(k), which counts all its elements, or with an index for each
 * axis, as name(row, column). An index out of range reads nothing, and fails the command. */
#define OCLET_TABLE(name, buffer) oclet_table_make(name, buffer)
OCLET_API oclet_input oclet_table_make(const char *name, oclet_buffer *table);

/* In C, sets a descriptor's `inputs` and `input_count`. */
#define OCLET_INPUTS(...) OCLET_LIST_(oclet_input, inputs, input_count, __VA_ARGS__)

typedef struct oclet_output {
    oclet_buffer *out;
    const char *expression;
} oclet_output;

/* In C, sets `outputs` and `output_count`, as in OCLET_OUTPUTS({sines, "sin(x)"}, {cosines, "cos(x)"}). */
#define OCLET_OUTPUTS(...) OCLET_LIST_(oclet_output, outputs, output_count, __VA_ARGS__)

typedef struct oclet_evaluate_desc {
    oclet_buffer *out;      /* may be, or overlap, any input */
    const char *expression; /* converted to the type of `out` as by an assignment */
    const oclet_input *inputs;
    size_t input_count;
    const char *preamble; /* functions, macros and includes for the expression */
    const char *label;    /* names the call in profiles and traces; by default its expression does */

    /* Beside `out` or in its place: outputs that are written in the same pass, up to OCLET_MAX_OUTPUTS in all. They
     * have one shape, and none overlaps another. Every expression sees the inputs as they were before the call. */
    const oclet_output *outputs;
    size_t output_count;
} oclet_evaluate_desc;

/* Sets each element of `out` to the expression's value. The items have the shape of `out` or, if that is flat, the one
 * that the inputs broadcast to. */
OCLET_API OCLET_NODISCARD oclet_status oclet_evaluate(oclet_queue *queue, const oclet_evaluate_desc *desc,
                                                      const oclet_sync *sync);

OCLET_END_DECLS
#endif
