/* Random commands on random queues must give what a serial run on the host gives, however late or early the driver
 * runs them. */
#include "fake/fake.h"
#include "support/test.h"

// Long enough for the staging pipeline; short ranges take the other transfer paths.
enum { BUFFERS = 4, QUEUES = 3, LENGTH = 100003, STEPS = 600 };

static void mix(cl_uint *to, const cl_uint *from, cl_uint salt, size_t first, size_t count) {
    for (size_t i = first; i < first + count; i++)
        to[i] = to[i] * 31 + from[i] + salt;
}

static void mix_kernel(const fake_launch *launch) {
    mix(launch->arguments[0], launch->arguments[1], *(cl_uint *)launch->arguments[2], launch->offset[0],
        launch->global[0]);
}

typedef struct world {
    oclet_queue *queues[QUEUES];
    size_t queue_count;
    oclet_kernel *kernels[2];
    oclet_buffer *buffers[BUFFERS];
    oclet_host_block *block;
    cl_uint *models[BUFFERS], *block_model, *scratch;
} world;

static void take_step(world *self) {
    oclet_queue *queue = self->queues[test_random_below(self->queue_count)];
    size_t a = test_random_below(BUFFERS), b = test_random_below(BUFFERS);
    size_t count = test_random_below(3) ? 1 + test_random_below(6000) : LENGTH - test_random_below(2) * 9000;
    size_t first = test_random_below(LENGTH - count + 1) / 2, bytes = count * sizeof(cl_uint);
    cl_uint salt = (cl_uint)test_random(), *model = self->models[a] + first;
    switch (test_random_below(9)) {
    case 0:
        for (size_t i = 0; i < count; i++)
            self->scratch[i] = model[i] = salt + (cl_uint)i;
        assert_ok(oclet_write(queue, self->buffers[a], first, count, self->scratch, NULL));
        memset(self->scratch, 0xee, bytes);
        break;
    case 1:
        assert_ok(oclet_read(queue, self->buffers[a], first, count, self->scratch, NULL));
        assert_true(memcmp(self->scratch, model, bytes) == 0);
        break;
    case 2:
        assert_ok(oclet_write_async(queue, self->buffers[a], first, count, self->block, 0, NULL));
        memcpy(model, self->block_model, bytes);
        break;
    case 3:
        assert_ok(oclet_read_async(queue, self->buffers[a], first, count, self->block, 0, NULL));
        memcpy(self->block_model, model, bytes);
        break;
    case 4: {
        cl_uint *data = MADE(oclet_host_block_acquire(self->block));
        assert_true(memcmp(data, self->block_model, LENGTH * sizeof *data) == 0);
        data[0] = self->block_model[0] = salt;
        break;
    }
    default:
        assert_ok(oclet_run(queue, self->kernels[salt % 2], OCLET_LAUNCH(OCLET_GLOBAL(count), .offset = {first}),
                            self->buffers[a], self->buffers[b], salt));
        mix(self->models[a], self->models[b], salt, first, count);
    }
}

static void run_world(unsigned shuffle_seed) {
    fake_shuffle(shuffle_seed);
    world self = {.block_model = test_memory(LENGTH * sizeof(cl_uint)),
                  .scratch = test_memory(LENGTH * sizeof(cl_uint))};
    self.kernels[0] = test_kernel("from_global", "from_global");
    self.kernels[1] = test_kernel("from_constant", "from_constant");
    self.block =
        MADE(oclet_host_block_create(test_context(), &(oclet_host_block_desc){.type = OCLET_UINT, .count = LENGTH}));
    for (size_t i = 0; i < BUFFERS; i++) {
        self.buffers[i] = test_buffer(OCLET_UINT, LENGTH, NULL);
        self.models[i] = test_memory(LENGTH * sizeof(cl_uint));
    }
    // Queues join as it goes, so that the first starts with no driver events.
    for (size_t step = 0; step < STEPS; step++) {
        if (step % (STEPS / QUEUES) == 0) {
            self.queues[self.queue_count] =
                self.queue_count == 0 ? test_queue() : test_new_queue(self.queue_count == 1);
            self.queue_count++;
        }
        take_step(&self);
    }
    for (size_t i = 0; i < BUFFERS; i++)
        test_check_contents(self.buffers[i], self.models[i], LENGTH * sizeof(cl_uint), __FILE__, __LINE__);
    assert_ok(test_close_context());
}

TEST(random_commands_equal_a_serial_model) {
    fake_add_kernel("from_global", "global uint *to, global const uint *from, uint salt", mix_kernel);
    fake_add_kernel("from_constant", "global uint *to, constant uint *from, uint salt", mix_kernel);
    for (unsigned seed = 0; seed < 8; seed++)
        run_world(seed % 2 * seed);
}
