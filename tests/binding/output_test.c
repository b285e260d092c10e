/* The shape and the type that would suit an expression. */
#include "support/test.h"

#include <oclet/binding.h>

TEST(inputs_broadcast_to_a_shape) {
    oclet_buffer *column = MADE(NEW_BUFFER(.type = OCLET_INT, OCLET_SHAPE(3, 1)));
    oclet_buffer *row = test_buffer(OCLET_INT, 4, NULL), *other = test_buffer(OCLET_INT, 5, NULL);
    const oclet_input inputs[] = {OCLET_INPUT("a", 2), OCLET_TABLE("t", other), OCLET_INPUT("c", column),
                                  OCLET_INPUT("r", row), OCLET_INPUT("odd", other)};
    oclet_shape found;
    assert_ok(oclet_inputs_shape(inputs, 2, &found));
    assert_int_equal(found.rank, 0);
    assert_ok(oclet_inputs_shape(inputs, 4, &found));
    assert_true(found.rank == 2 && found.shape[0] == 3 && found.shape[1] == 4);
    assert_refused(oclet_inputs_shape(inputs, 5, &found), "odd has the shape (5)", "(3, 4)");
}

static oclet_status find_type(const char *expression, oclet_type *type) {
    const oclet_input inputs[] = {OCLET_INPUT("x", test_buffer(OCLET_UCHAR, 4, NULL))};
    const oclet_evaluate_desc desc = {.expression = expression, .inputs = inputs, .input_count = 1};
    return oclet_expression_type(test_queue(), &desc, &(oclet_shape){OCLET_SHAPE(3, 4)}, type);
}

TEST(an_expression_has_the_type_that_c_gives_it) {
    oclet_type type;
    assert_ok(find_type("x + x", &type));
    assert_int_equal(type, OCLET_INT);
    assert_ok(find_type("(float2)(x, i1)", &type));
    assert_int_equal(type, OCLET_FLOAT2);
    assert_fails(find_type("y", &type), OCLET_ERROR_BUILD, "expression: y");
    assert_refused(find_type(NULL, &type), "expression is NULL");
}
