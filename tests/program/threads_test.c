#include "support/test.h"

enum { THREADS = 2, LAUNCHES = 10000 };

typedef struct shared {
    oclet_kernel *kernel;
    oclet_queue *queues[THREADS];
    oclet_buffer *buffers[THREADS];
} shared;

static bool launch_many(size_t index, void *data) {
    const shared *self = data;
    for (int i = 0; i < LAUNCHES; i++)
        if (oclet_run(self->queues[index], self->kernel, OCLET_RANGE(1), self->buffers[index], i,
                      i * THREADS + (int)index))
            return false;
    return true;
}

static void check_threads(oclet_queue *first, oclet_queue *second) {
    shared self = {test_kernel("kernel void put(global int *a, int at, int value) { a[at] = value; }", "put"),
                   {first, second},
                   {test_buffer(OCLET_INT, LAUNCHES, NULL), test_buffer(OCLET_INT, LAUNCHES, NULL)}};
    test_threads(THREADS, launch_many, &self);
    int *values = test_memory(LAUNCHES * sizeof *values);
    for (int thread = 0; thread < THREADS; thread++) {
        assert_ok(oclet_read(first, self.buffers[thread], 0, LAUNCHES, values, NULL));
        for (int i = 0; i < LAUNCHES; i++)
            assert_int_equal(values[i], i * THREADS + thread);
    }
}

TEST(two_threads_share_a_kernel_and_a_queue) {
    check_threads(test_queue(), test_queue());
}

TEST(two_threads_share_a_kernel_on_their_own_queues) {
    check_threads(test_new_queue(false), test_new_queue(false));
}
