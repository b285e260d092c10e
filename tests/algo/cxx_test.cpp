#include "support/test.h"

// The numbers are temporaries, which are gone before the call.
TEST(inputs_keep_their_numbers) {
    oclet_buffer *out = test_buffer(OCLET_FLOAT, 2, nullptr);
    const oclet_input inputs[] = {OCLET_INPUT("a", 2.5f), OCLET_INPUT("b", 7), OCLET_INPUT("x", out)};
    oclet_evaluate_desc desc{out, "a * i + b + x", inputs, COUNT_OF(inputs)};
    float found[2];
    assert_ok(oclet_evaluate(test_queue(), &desc, nullptr));
    assert_ok(oclet_read(test_queue(), out, 0, 2, found, nullptr));
    assert_true(found[0] == 7 && found[1] == 9.5f);
}
