/* Random views, and transfers on them, against a model that lists where each element is. */
#include "support/test.h"

#include <oclet/across.h>

enum { ROOT_COUNT = 720, MOST = 1500, MOST_BYTES = 32 };

// The memory of a buffer, as it should be.
typedef struct root {
    oclet_buffer *buffer;
    size_t element_bytes;
    unsigned char bytes[ROOT_COUNT * MOST_BYTES];
} root;

typedef struct view {
    root *root;
    oclet_buffer *buffer;
    oclet_shape sizes;
    size_t count, places[MOST]; // of each element in the root
} view;

static size_t rounds(size_t usual) {
    return getenv("OCLET_TEST_EXHAUSTIVE") ? 30 * usual : usual;
}

static void randomise(unsigned char *bytes, size_t count) {
    for (size_t i = 0; i < count; i++)
        bytes[i] = (unsigned char)test_random();
}

static void make_root(root *self, oclet_context *context, oclet_layout layout, oclet_access access) {
    self->element_bytes = layout.element_bytes;
    randomise(self->bytes, ROOT_COUNT * layout.element_bytes);
    const oclet_buffer_desc desc = {NULL, layout.type, layout.element_bytes, ROOT_COUNT, self->bytes, access};
    self->buffer = MADE(oclet_buffer_create(context, &desc));
}

static void check_root(const root *self, oclet_queue *queue) {
    static unsigned char seen[sizeof self->bytes];
    assert_ok(oclet_read(queue, self->buffer, 0, ROOT_COUNT, seen, NULL));
    assert_memory_equal(seen, self->bytes, ROOT_COUNT * self->element_bytes);
}

static size_t product(const oclet_shape *sizes, unsigned first) {
    size_t count = 1;
    for (unsigned axis = first; axis < sizes->rank; axis++)
        count *= sizes->shape[axis];
    return count;
}

// Which of the parent's elements the view's with that index is.
static ptrdiff_t pick(const oclet_view_desc *desc, size_t index) {
    ptrdiff_t picked = (ptrdiff_t)desc->offset;
    for (unsigned axis = desc->rank; axis-- > 0; index /= desc->shape[axis])
        picked += (ptrdiff_t)(index % desc->shape[axis]) * desc->strides[axis];
    return picked;
}

static bool has_strides(const view *self) {
    oclet_view_desc steps = {.offset = self->places[0], .rank = self->sizes.rank};
    for (unsigned axis = 0; axis < steps.rank && self->count > 0; axis++)
        if ((steps.shape[axis] = self->sizes.shape[axis]) > 1)
            steps.strides[axis] = (ptrdiff_t)(self->places[product(&self->sizes, axis + 1)] - self->places[0]);
    for (size_t i = 0; i < self->count; i++)
        if (pick(&steps, i) != (ptrdiff_t)self->places[i])
            return false;
    return true;
}

static bool repeats(const view *self) {
    bool taken[ROOT_COUNT] = {0};
    for (size_t i = 0; i < self->count; taken[self->places[i++]] = true)
        if (taken[self->places[i]])
            return true;
    return false;
}

static void check_info(const view *self) {
    const oclet_buffer_info *info = oclet_buffer_get_info(self->buffer);
    assert_true(info->has_shape && info->rank == self->sizes.rank && info->layout.count == self->count);
    assert_memory_equal(info->shape, self->sizes.shape, info->rank * sizeof(size_t));
    oclet_view_desc told = {.offset = info->offset_bytes / self->root->element_bytes, .rank = info->rank};
    memcpy(told.shape, info->shape, sizeof told.shape);
    memcpy(told.strides, info->strides, sizeof told.strides);
    bool is_contiguous = true;
    for (size_t i = 0; i < self->count; i++) {
        assert_int_equal(pick(&told, i), self->places[i]);
        is_contiguous &= self->places[i] == self->places[0] + i;
    }
    assert_int_equal(info->is_contiguous, is_contiguous);
    assert_int_equal(info->repeats_elements, repeats(self));
}

// Each of these changes `desc`, which starts as all of the parent, to describe the view that it asks for.
typedef oclet_buffer *derivation(const view *parent, oclet_view_desc *desc);

static oclet_buffer *slice(const view *parent, oclet_view_desc *desc) {
    size_t axis = test_random_below(desc->rank), size = desc->shape[axis], length = 1 + test_random_below(2);
    size_t skipped = test_random_below(size / 3 + 1), count = (size - skipped + length - 1) / length;
    bool backwards = size > 0 && test_random_below(2);
    size_t first = backwards ? size - 1 - skipped : skipped;
    ptrdiff_t step = backwards ? -(ptrdiff_t)length : (ptrdiff_t)length;
    desc->offset = first * (size_t)desc->strides[axis];
    desc->shape[axis] = count = test_random_below(30) ? count : 0;
    desc->strides[axis] *= step;
    return oclet_buffer_slice(parent->buffer, (int)axis - (test_random_below(2) ? (int)desc->rank : 0), first, count,
                              step);
}

static oclet_buffer *transpose(const view *parent, oclet_view_desc *desc) {
    const oclet_view_desc old = *desc;
    int order[OCLET_MAX_RANK] = {0};
    bool reverses = test_random_below(3) == 0;
    for (unsigned axis = 1; axis < old.rank; axis++) {
        size_t other = test_random_below(axis + 1);
        order[axis] = order[other];
        order[other] = (int)axis;
    }
    for (unsigned axis = 0; axis < old.rank; axis++) {
        unsigned from = reverses ? old.rank - 1 - axis : (unsigned)order[axis];
        desc->shape[axis] = old.shape[from];
        desc->strides[axis] = old.strides[from];
    }
    return oclet_buffer_transpose(parent->buffer, reverses ? NULL : order, reverses ? 0 : old.rank);
}

static void describe_contiguous(const oclet_shape *sizes, oclet_view_desc *desc) {
    *desc = (oclet_view_desc){.rank = sizes->rank, .has_strides = true};
    for (unsigned axis = 0; axis < sizes->rank; axis++) {
        desc->shape[axis] = sizes->shape[axis];
        desc->strides[axis] = (ptrdiff_t)product(sizes, axis + 1);
    }
}

static oclet_buffer *reshape(const view *parent, oclet_view_desc *desc) {
    oclet_shape sizes = {1 + (unsigned)test_random_below(OCLET_MAX_RANK), {parent->count}};
    for (unsigned axis = 1; axis < sizes.rank; axis++) {
        size_t size = 1 + test_random_below(12);
        while (sizes.shape[0] % size != 0)
            size--;
        sizes.shape[0] /= sizes.shape[axis] = size;
    }
    describe_contiguous(&sizes, desc);
    return oclet_buffer_reshape(parent->buffer, &sizes);
}

static oclet_buffer *broadcast(const view *parent, oclet_view_desc *desc) {
    const oclet_view_desc old = *desc;
    unsigned added = old.rank < OCLET_MAX_RANK && test_random_below(2);
    oclet_shape sizes = {desc->rank += added};
    for (unsigned axis = 0; axis < sizes.rank; axis++) {
        bool is_kept = axis >= added && old.shape[axis - added] != 1;
        desc->shape[axis] = sizes.shape[axis] = is_kept ? old.shape[axis - added] : 1 + test_random_below(2);
        desc->strides[axis] = is_kept ? old.strides[axis - added] : 0;
    }
    return oclet_buffer_broadcast(parent->buffer, &sizes);
}

static oclet_buffer *stride_anyhow(const view *parent, oclet_view_desc *desc) {
    size_t longest = parent->count >> (1 + test_random_below(5));
    *desc = (oclet_view_desc){.offset = test_random_below(parent->count + 1),
                              .rank = 1 + (unsigned)test_random_below(4),
                              .has_strides = true};
    for (unsigned axis = 0; axis < desc->rank; axis++) {
        desc->shape[axis] = 1 + test_random_below(5);
        desc->strides[axis] = (ptrdiff_t)test_random_below(longest + 1) - (ptrdiff_t)longest / 2;
    }
    return oclet_buffer_view(parent->buffer, desc);
}

// A view is refused exactly if it leaves its parent, or if no strides describe it. `self` then stays as it is.
static void derive(view *self, derivation *how) {
    static view next;
    oclet_view_desc desc;
    describe_contiguous(&self->sizes, &desc);
    oclet_buffer *made = how(self, &desc);
    next.sizes.rank = desc.rank;
    memcpy(next.sizes.shape, desc.shape, sizeof desc.shape);
    if ((next.count = product(&next.sizes, 0)) > MOST) {
        oclet_release(MADE(made));
        return;
    }
    for (size_t i = 0; i < next.count; i++) {
        size_t picked = (size_t)pick(&desc, i);
        if (picked >= self->count) {
            assert_not_made(made, OCLET_ERROR_INVALID, "reaches");
            return;
        }
        next.places[i] = self->places[picked];
    }
    // Strides that are given by hand may wrap round a parent's axis, and be evenly spaced only by chance.
    if (!has_strides(&next) || (!made && how == stride_anyhow && !oclet_buffer_get_info(self->buffer)->is_contiguous)) {
        assert_not_made(made, OCLET_ERROR_INVALID, "no strides");
        return;
    }
    next.root = self->root;
    next.buffer = MADE(made);
    oclet_release(self->buffer);
    *self = next;
    check_info(self);
}

static void make_view(view *self, root *of) {
    static derivation *const ways[] = {slice, slice, slice, transpose, transpose, reshape, broadcast, stride_anyhow};
    *self = (view){of, oclet_retain(of->buffer), {OCLET_SHAPE(ROOT_COUNT)}, ROOT_COUNT};
    for (size_t i = 0; i < ROOT_COUNT; i++)
        self->places[i] = i;
    derive(self, test_random_below(4) ? reshape : stride_anyhow);
    for (size_t steps = test_random_below(6); steps > 0; steps--)
        derive(self, ways[test_random_below(COUNT_OF(ways))]);
}

TEST(chains_of_views_have_the_elements_of_the_model) {
    static root memory;
    static view self;
    make_root(&memory, test_context(), (oclet_layout){OCLET_STRUCT, 3}, OCLET_READ_WRITE);
    for (size_t round = rounds(10000); round > 0; round--) {
        make_view(&self, &memory);
        oclet_release(self.buffer);
    }
}

static void gather(const view *self, size_t offset, size_t count, unsigned char *to) {
    size_t bytes = self->root->element_bytes;
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * bytes, self->root->bytes + self->places[offset + i] * bytes, bytes);
}

static void scatter(const view *self, size_t offset, size_t count, const unsigned char *pattern, size_t period) {
    size_t bytes = self->root->element_bytes;
    for (size_t i = 0; i < count; i++)
        memcpy(self->root->bytes + self->places[offset + i] * bytes, pattern + i % period * bytes, bytes);
}

typedef enum transfer { READ, READ_ASYNC, WRITE, WRITE_ASYNC, FILL, COPY, COPY_AGAIN, TRANSFER_COUNT } transfer;

// Only a copy uses `from`.
static void transfer_at_random(oclet_queue *queue, oclet_host_block *block, const view *self, const view *from) {
    static unsigned char host[MOST * MOST_BYTES], expected[sizeof host];
    transfer kind = (transfer)test_random_below(TRANSFER_COUNT);
    size_t most = kind >= COPY && from->count < self->count ? from->count : self->count;
    size_t count = test_random_below(2) ? most : test_random_below(most + 1), period = count;
    size_t offset = test_random_below(self->count - count + 1), unit = self->root->element_bytes;
    oclet_event_list events = {0};
    const oclet_sync *sync = &(oclet_sync){&events, &events};
    oclet_status status;
    randomise(host, count * unit);
    if (kind == READ || kind == READ_ASYNC) {
        gather(self, offset, count, expected);
        assert_ok(kind == READ ? oclet_read(queue, self->buffer, offset, count, host, sync)
                               : oclet_read_async(queue, self->buffer, offset, count, block, 1, sync));
        assert_memory_equal(kind == READ ? host : (unsigned char *)MADE(oclet_host_block_acquire(block)) + unit,
                            expected, count * unit);
        status = OCLET_OK;
    } else if (kind == WRITE) {
        status = oclet_write(queue, self->buffer, offset, count, host, sync);
    } else if (kind == WRITE_ASYNC) {
        memcpy((char *)MADE(oclet_host_block_acquire(block)) + unit, host, count * unit);
        status = oclet_write_async(queue, self->buffer, offset, count, block, 1, sync);
    } else if (kind == FILL) {
        for (period = 1 + test_random_below(4); count % period != 0;)
            period--;
        status = oclet_fill(queue, self->buffer, offset, count, host, period, sync);
    } else {
        size_t from_offset = test_random_below(from->count - count + 1);
        gather(from, from_offset, count, host);
        status = oclet_copy(queue, self->buffer, offset, from->buffer, from_offset, count, sync);
    }
    if (kind >= WRITE && repeats(self)) {
        assert_refused(status, "elements overlap each other");
        assert_int_equal(events.count, 0);
        return;
    }
    assert_ok(status);
    assert_int_equal(events.count, 1);
    assert_ok(oclet_event_list_wait(&events));
    oclet_event_list_clear(&events);
    if (kind >= WRITE)
        scatter(self, offset, count, host, period);
}

static void check_transfers(oclet_layout layout) {
    static root roots[4];
    static view self, from;
    oclet_queue *queues[] = {test_queue(), test_new_queue(true)};
    oclet_host_block *block = MADE(NEW_BLOCK(NULL, layout.type, layout.element_bytes, MOST + 1));
    for (size_t i = 0; i < COUNT_OF(roots); i++)
        make_root(&roots[i], test_context(), layout, (oclet_access)(i % 3));
    for (size_t round = rounds(150); round > 0; round--) {
        make_view(&self, &roots[test_random_below(COUNT_OF(roots))]);
        make_view(&from, &roots[test_random_below(COUNT_OF(roots))]);
        if (test_random_below(4) == 0) { // of the same count, and overlapping
            oclet_release(from.buffer);
            from = self;
            oclet_retain(from.buffer);
            derive(&from, transpose);
        }
        transfer_at_random(queues[round % 2], block, &self, &from);
        check_root(self.root, test_queue());
        oclet_release(self.buffer);
        oclet_release(from.buffer);
    }
}

TEST(transfers_of_numbers_match_the_model) {
    check_transfers((oclet_layout){OCLET_FLOAT, 4});
}

TEST(transfers_of_odd_structs_match_the_model) {
    check_transfers((oclet_layout){OCLET_STRUCT, 7});
}

TEST(transfers_of_other_sizes_match_the_model) {
    static const oclet_layout layouts[] = {{OCLET_UCHAR, 1}, {OCLET_HALF, 2},    {OCLET_DOUBLE, 8},
                                           {OCLET_INT3, 16}, {OCLET_STRUCT, 12}, {OCLET_LONG4, 32}};
    skip_unless(getenv("OCLET_TEST_EXHAUSTIVE"), "it is slow; set OCLET_TEST_EXHAUSTIVE=1");
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        check_transfers(layouts[i]);
}

TEST(copies_across_contexts_match_the_model) {
    static root here, there;
    static view to, from;
    static unsigned char host[MOST * sizeof(float)];
    oclet_context *other = MADE(oclet_context_create(NULL));
    oclet_queue *queue = MADE(oclet_queue_create(other, NULL));
    make_root(&here, test_context(), (oclet_layout){OCLET_FLOAT, 4}, OCLET_WRITE_ONLY);
    make_root(&there, other, (oclet_layout){OCLET_FLOAT, 4}, OCLET_READ_WRITE);
    for (size_t round = rounds(30); round > 0; round--) {
        make_view(&to, &there);
        make_view(&from, &here);
        size_t count = test_random_below((to.count < from.count ? to.count : from.count) + 1);
        size_t to_offset = to.count - count, from_offset = (from.count - count) / 2;
        oclet_status status =
            oclet_copy_across(queue, to.buffer, to_offset, test_queue(), from.buffer, from_offset, count, NULL);
        if (repeats(&to)) {
            assert_refused(status, "oclet_copy_across", "elements overlap each other");
        } else {
            assert_ok(status);
            gather(&from, from_offset, count, host);
            scatter(&to, to_offset, count, host, count);
        }
        check_root(&there, queue);
    }
    assert_ok(oclet_context_close(other));
}

static oclet_buffer *odd_ones(oclet_buffer *of_six) {
    return MADE(oclet_buffer_slice(of_six, 0, 1, 3, 2));
}

TEST(byte_order_is_converted) {
    oclet_byte_order other = oclet_host_byte_order() == OCLET_BIG_ENDIAN ? OCLET_LITTLE_ENDIAN : OCLET_BIG_ENDIAN;
    oclet_buffer *all = test_buffer(OCLET_UINT, 6, NULL),
                 *odd = NEW_VIEW(odd_ones(all), .count = 3, .host_byte_order = other);
    assert_ok(oclet_fill(test_queue(), odd, 0, 3, &(cl_uint){0x01000000}, 1, NULL));
    assert_ok(oclet_write(test_queue(), odd, 1, 2, (cl_uint[]){0x02000000, 0x03000000}, NULL));
    assert_holds(all, cl_uint, 0, 1, 0, 2, 0, 3);
    assert_holds(odd, cl_uint, 0x01000000, 0x02000000, 0x03000000);
    assert_fails(oclet_read_async(test_queue(), odd, 0, 3, NEW_BLOCK(.type = OCLET_UINT, .count = 3), 0, NULL),
                 OCLET_ERROR_UNSUPPORTED, "byte order");
}

TEST(a_transfer_follows_its_wait_list) {
    oclet_queue *queue = test_new_queue(true);
    oclet_buffer *all = test_buffer(OCLET_INT, 6, NULL), *odd = odd_ones(all);
    oclet_event *gate = MADE(oclet_user_event_create(test_context(), NULL));
    oclet_event_list waits = {0}, done = {0};
    assert_ok(oclet_event_list_add(&waits, gate));
    int source[] = {1, 2, 3};
    assert_ok(oclet_write(queue, odd, 0, 3, source, &(oclet_sync){&waits, &done}));
    source[0] = 9;
    assert_ok(oclet_queue_flush(queue));
    assert_fails(oclet_event_wait_for(done.events[0], 0.02), OCLET_ERROR_TIMEOUT, "");
    assert_ok(oclet_user_event_complete(gate));
    assert_holds(all, int, 0, 1, 0, 2, 0, 3);
    oclet_event_list_clear(&waits);
    oclet_event_list_clear(&done);
}

TEST(a_refused_transfer_changes_nothing) {
    oclet_queue *queue = test_queue();
    oclet_buffer *all = MADE(NEW_BUFFER("all", OCLET_INT, .count = 6)), *odd = odd_ones(all);
    int two[] = {1, 2};
    float wrong[3] = {0};
    assert_refused(oclet_write(queue, odd, 2, 2, two, NULL), "oclet_write", "buffer \"all\" has 3");
    assert_refused(oclet_write(queue, odd, 0, 3, two, NULL), "`source` has only 8");
    assert_refused(oclet_read(queue, odd, 0, 3, wrong, NULL), "oclet_read", "points to float");
    assert_refused(oclet_fill(queue, odd, 0, 3, wrong, 1, NULL), "oclet_fill", "buffer \"all\" holds int");
    assert_refused(oclet_fill(queue, odd, 0, 3, two, 2, NULL), "whole number of patterns");
    assert_refused(oclet_copy(queue, odd, 0, test_buffer(OCLET_FLOAT, 3, NULL), 0, 3, NULL), "holds float");
    assert_refused(oclet_copy(queue, odd, 0, NULL, 0, 3, NULL), "oclet_copy", "NULL");
    assert_refused(oclet_write_async(queue, odd, 0, 3, NEW_BLOCK(.type = OCLET_INT, .count = 2), 0, NULL), "has 2");
    oclet_mapping *mapping = MADE(oclet_map(queue, all, 0, 6, OCLET_MAP_READ, NULL));
    assert_refused(oclet_write(queue, odd, 0, 2, two, NULL), "is mapped");
    oclet_release(mapping);
    assert_holds(all, int, 0, 0, 0, 0, 0, 0);
}
