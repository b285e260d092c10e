/* Gives an algorithm any expression, preamble and name for a table. Zero bytes divide the input into those. The fake
 * driver builds nothing, so each call ends in an error once its program has been written. */
#include "fake_context.h"

enum { EXPRESSION, PREAMBLE, NAME, PARTS };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static oclet_queue *queue;
    static oclet_buffer *grid;
    if (!queue) {
        oclet_context *context = open_fake_context();
        queue = oclet_queue_create(context, NULL);
        grid = oclet_buffer_create(context, &(oclet_buffer_desc){.type = OCLET_INT, OCLET_SHAPE(2, 3)});
        REQUIRE(queue && grid);
        fake_fail_call("clBuildProgram", 1, CL_BUILD_PROGRAM_FAILURE, true);
    }
    char *copy = terminated(data, size, PARTS);
    const char *parts[PARTS];
    divide(copy, parts, PARTS);
    const oclet_evaluate_desc desc = {grid, parts[EXPRESSION],
                                      OCLET_INPUTS(OCLET_INPUT("x", grid), OCLET_TABLE(parts[NAME], grid)),
                                      .preamble = parts[PREAMBLE]};
    REQUIRE(oclet_evaluate(queue, &desc, NULL) != OCLET_OK && *oclet_last_error()->message);
    free(copy);
    return 0;
}
