/* What the algorithms' tests share. */
#ifndef ALGO_COMMON_H
#define ALGO_COMMON_H

#include "support/test.h"

#include <inttypes.h>

/* These run on test_queue, and take a descriptor's fields. */
#define EVALUATE(...) oclet_evaluate(test_queue(), &(oclet_evaluate_desc){__VA_ARGS__}, NULL)
#define REDUCE(...) oclet_reduce(test_queue(), &(oclet_reduce_desc){__VA_ARGS__}, NULL)
#define SCAN(...) oclet_scan(test_queue(), &(oclet_scan_desc){__VA_ARGS__}, NULL)
#define SELECT(...) oclet_select(test_queue(), &(oclet_select_desc){__VA_ARGS__}, NULL)
#define RANDOM(...) oclet_random(test_queue(), &(oclet_random_desc){__VA_ARGS__}, NULL)

/* A buffer of `type` that holds these values of the C type. */
#define BUFFER(type, c_type, ...)                                                                                      \
    test_buffer(type, sizeof((c_type[]){__VA_ARGS__}) / oclet_type_size(type), (c_type[]){__VA_ARGS__})

/* OCLET_TEST_EXHAUSTIVE=1 adds every type and operator, and counts beyond 2^32. It takes many minutes. */
static inline bool is_exhaustive(void) {
    return getenv("OCLET_TEST_EXHAUSTIVE") != NULL;
}

static inline bool is_oclgrind(void) {
    return strcmp(oclet_platform_get_info(test_device()->platform)->name, "Oclgrind") == 0;
}

/* Oclgrind interprets kernels, so it gets small inputs. */
static inline size_t affordable(size_t count) {
    return is_oclgrind() && count > 9001 ? 9001 : count;
}

static inline uint32_t *random_words(size_t count) {
    uint32_t *words = test_memory(count * sizeof *words);
    for (size_t i = 0; i < count; i++)
        words[i] = (uint32_t)test_random();
    return words;
}

/* The whole buffer, in test_memory. */
static inline void *contents(oclet_buffer *buffer) {
    const oclet_layout *layout = &oclet_buffer_get_info(buffer)->layout;
    void *data = test_memory(layout->count * layout->element_bytes);
    assert_ok(oclet_read(test_queue(), buffer, 0, layout->count, data, NULL));
    return data;
}

/* The buffer starts with these words. */
static inline void assert_words(oclet_buffer *buffer, const uint32_t *expected, size_t count) {
    uint32_t *found = malloc(count * sizeof *found + 1);
    assert_ok(oclet_read(test_queue(), buffer, 0, count, found, NULL));
    size_t i = 0;
    while (i < count && found[i] == expected[i])
        i++;
    uint32_t wrong = i < count ? found[i] : 0;
    free(found);
    if (i < count)
        fail_msg("word %zu of %zu is %" PRIu32 ", not %" PRIu32, i, count, wrong, expected[i]);
}

/* Philox4x32-10 on the host, for the block's four words. random_test.c checks it against the published vectors. */
static inline void reference_philox(uint32_t words[4], uint64_t key) {
    for (uint32_t round = 0; round < 10; round++) {
        uint64_t left = words[0] * UINT64_C(0xD2511F53), right = words[2] * UINT64_C(0xCD9E8D57);
        words[0] = (uint32_t)(right >> 32) ^ words[1] ^ ((uint32_t)key + round * 0x9E3779B9);
        words[2] = (uint32_t)(left >> 32) ^ words[3] ^ ((uint32_t)(key >> 32) + round * 0xBB67AE85);
        words[1] = (uint32_t)right;
        words[3] = (uint32_t)left;
    }
}

/* The stream's number at `position`, of 32 or 64 bits, as docs/algorithms.md lays it out. */
static inline uint64_t reference_bits(uint64_t seed, uint32_t stream, uint64_t position, unsigned bits,
                                      uint32_t attempt) {
    uint64_t block = position / (128 / bits);
    uint32_t words[4] = {(uint32_t)block, (uint32_t)(block >> 32), stream, attempt};
    reference_philox(words, seed);
    return bits == 32 ? words[position % 4] : (uint64_t)words[position % 2 * 2 + 1] << 32 | words[position % 2 * 2];
}

/* For a test that CTest also runs with OCLET_ALGO_PATH set. */
static inline void skip_unless_the_path_is_open(void) {
    oclet_status status = RANDOM(.out = test_buffer(OCLET_UINT, 0, NULL));
    skip_unless(status != OCLET_ERROR_UNSUPPORTED, "the device cannot take this path");
}

#endif
