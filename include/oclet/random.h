/* Random numbers, from the counter-based generator Philox4x32-10. It is not for cryptography.
 *
 *     oclet_random(queue, &(oclet_random_desc){.out = noise, .seed = 42, .distribution = OCLET_NORMAL}, NULL);
 *     oclet_random(queue, &(oclet_random_desc){.out = dice, .seed = 43, .range = OCLET_BELOW(6)}, NULL);
 *
 * There is no state: a number depends only on the descriptor and its position, and has the same bits on every device.
 * A kernel gets the same numbers from #include <oclet/random.cl>.
 */
#ifndef OCLET_RANDOM_H
#define OCLET_RANDOM_H

#include <oclet/buffer.h>

OCLET_BEGIN_DECLS

typedef enum oclet_distribution {
    OCLET_UNIFORM,
    OCLET_NORMAL, /* for floats only */
} oclet_distribution;

typedef enum oclet_random_range_kind {
    OCLET_RANGE_DEFAULT,
    OCLET_RANGE_BELOW,
    OCLET_RANGE_BETWEEN,
    OCLET_RANGE_AROUND,
} oclet_random_range_kind;

/* Make this with one of the macros below. They set `kind`, so that a 0 among the numbers means 0 and not "the
 * default". Fields that the kind does not use are zero. */
typedef struct oclet_random_range {
    oclet_random_range_kind kind;
    uint64_t bound;
    double low, high;
    double mean, deviation;
} oclet_random_range;

/* Integers in [0, bound), without bias. A bound of 0 is refused. */
#define OCLET_BELOW(bound) OCLET_RANDOM_RANGE_(OCLET_RANGE_BELOW, (uint64_t)(bound), 0, 0, 0, 0)

/* Uniform floats in [low, high). If the two are equal, every number is `low`. */
#define OCLET_BETWEEN(low, high) OCLET_RANDOM_RANGE_(OCLET_RANGE_BETWEEN, 0, (double)(low), (double)(high), 0, 0)

/* For OCLET_NORMAL. With a deviation of 0, every number is the mean. */
#define OCLET_AROUND(mean, deviation)                                                                                  \
    OCLET_RANDOM_RANGE_(OCLET_RANGE_AROUND, 0, 0, 0, (double)(mean), (double)(deviation))

#ifdef __cplusplus
#define OCLET_RANDOM_RANGE_(...) (oclet_random_range{__VA_ARGS__})
#else
#define OCLET_RANDOM_RANGE_(...) ((oclet_random_range){__VA_ARGS__})
#endif

typedef struct oclet_random_desc {
    oclet_buffer *out; /* of any type. A vector takes a number for each channel, and a 3-vector takes four. */
    uint64_t seed;
    uint32_t stream; /* one seed has many streams, each independent of the others */
    uint64_t offset; /* how many numbers of the stream to skip, to carry on from an earlier call */
    oclet_distribution distribution;

    /* OCLET_BELOW, OCLET_BETWEEN or OCLET_AROUND. By default integers take any value, uniform floats lie in [0, 1), and
     * normal ones have mean 0 and deviation 1. */
    oclet_random_range range;

    const char *label; /* names the call in profiles and traces */
} oclet_random_desc;

/* Fills `out`, which may have any strides. Its elements get the numbers in their order (shape.h), as those of a
 * contiguous buffer would, and its gaps are not touched. */
OCLET_API OCLET_NODISCARD oclet_status oclet_random(oclet_queue *queue, const oclet_random_desc *desc,
                                                    const oclet_sync *sync);

OCLET_END_DECLS
#endif
