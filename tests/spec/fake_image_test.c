/* Rules that the specification sets for images. */
#include "fake/fake.h"
#include "support/test.h"

// The fake aborts if it is given a pixel that is not aligned.
TEST(pixels_may_lie_anywhere_on_the_host) {
    enum { WIDTH = 64, HEIGHT = 200, BYTES = WIDTH * HEIGHT * 4 };
    fake_add_device((fake_device){.images = true, .unified_memory = true});
    unsigned char *given = (unsigned char *)test_memory(BYTES + 1) + 1,
                  *seen = (unsigned char *)test_memory(BYTES + 3) + 3;
    for (size_t i = 0; i < BYTES; i++)
        given[i] = (unsigned char)test_random();
    oclet_image *image =
        oclet_image_create(test_context(), &(oclet_image_desc){OCLET_SIZE(WIDTH, HEIGHT), .data = given});
    assert_ok(oclet_image_read(test_queue(), image, NULL, seen, NULL));
    assert_memory_equal(seen, given, BYTES);

    oclet_host_block *block = NEW_BLOCK(.type = OCLET_UCHAR, .count = BYTES + 1);
    assert_ok(oclet_image_read_async(test_queue(), image, NULL, block, 1, NULL));
    assert_memory_equal((char *)MADE(oclet_host_block_acquire(block)) + 1, given, BYTES);
}
