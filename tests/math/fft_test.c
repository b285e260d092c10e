/* What surrounds a transform: buffers, order, plans and the cache. numpy_test.py has the many shapes. */
#include "matrices.h"

#include <ftw.h>
#include <locale.h>
#include <math.h>
#include <unistd.h>

#if !HAS_FFT
TEST(a_transform_says_what_is_missing) {
    oclet_buffer *x = test_buffer(OCLET_FLOAT2, 4, NULL);
    assert_fails(oclet_fft(test_queue(), &(oclet_fft_desc){x, x, .size = {4}}, NULL), OCLET_ERROR_UNSUPPORTED,
                 "without VkFFT", "libvkfft-dev");
}

TEST(transforms) {
    test_skip("there is no VkFFT");
}
#else
enum { N = 4, PRIME = 19 };

static const cl_float2 fractions[N] = {{{1}}, {{1 / 2.0f}}, {{1 / 3.0f}}, {{1 / 4.0f}}};
static const cl_float2 spectrum[N] = {{{25 / 12.0f}}, {{2 / 3.0f, -0.25f}}, {{7 / 12.0f}}, {{2 / 3.0f, 0.25f}}};

static bool holds(oclet_queue *queue, oclet_buffer *buffer, const cl_float2 *expected) {
    cl_float2 got[PRIME];
    size_t count = oclet_buffer_get_info(buffer)->layout.count;
    bool near = oclet_read(queue, buffer, 0, count, got, NULL) == OCLET_OK;
    for (size_t i = 0; near && i < count; i++)
        near = hypotf(got[i].s[0] - expected[i].s[0], got[i].s[1] - expected[i].s[1]) < 2e-5;
    return near;
}

static oclet_status transform(oclet_queue *queue, oclet_buffer *in, oclet_buffer *out) {
    const oclet_buffer_info *info = oclet_buffer_get_info(in);
    return oclet_fft(queue, &(oclet_fft_desc){in, out, .size = {info ? info->layout.count : 0}}, NULL);
}

static bool transforms_fractions(oclet_context *context) {
    oclet_queue *queue = oclet_queue_create(context, NULL);
    oclet_buffer *data = oclet_buffer_create(context, &(oclet_buffer_desc){NULL, OCLET_FLOAT2, 0, N, fractions});
    bool right = transform(queue, data, data) == OCLET_OK && holds(queue, data, spectrum);
    oclet_release(data);
    oclet_release(queue);
    return right;
}

TEST(the_transform_of_four_fractions_is_known) {
    oclet_buffer *x = test_buffer(OCLET_FLOAT2, N, fractions), *y = test_buffer(OCLET_FLOAT2, N, NULL);
    assert_ok(oclet_fft(test_queue(), &(oclet_fft_desc){.in = x, .out = y, .size = {N}}, NULL));
    assert_true(holds(test_queue(), y, spectrum));
    assert_true(holds(test_queue(), x, fractions));
}

TEST(views_may_have_gaps_or_run_backwards) {
    oclet_buffer *all = test_buffer(OCLET_FLOAT2, 2 * N, NULL), *even = oclet_buffer_slice(all, 0, 0, N, 2);
    oclet_buffer *const outs[] = {even, NEW_VIEW(all, .count = N), oclet_buffer_slice(all, 0, N, N, -1)};
    for (size_t i = 0; i < COUNT_OF(outs); i++) {
        assert_ok(oclet_write(test_queue(), even, 0, N, fractions, NULL));
        assert_ok(transform(test_queue(), even, outs[i]));
        assert_true(holds(test_queue(), outs[i], spectrum));
    }
    assert_refused(transform(test_queue(), even, NEW_VIEW(all, OCLET_SHAPE(N), OCLET_STRIDES(0))), "`out`", "overlap");
}

TEST(views_may_start_anywhere_and_overlap) {
    size_t aligned = oclet_context_get_info(test_context())->alignment_bytes / sizeof(cl_float2);
    const size_t starts[] = {0, 1, 2, aligned - 1, aligned}, count = aligned + 2 * N;
    oclet_queue *queue = test_new_queue(true);
    for (size_t i = 0; i < COUNT_OF(starts) * COUNT_OF(starts); i++) {
        size_t from = starts[i / COUNT_OF(starts)], to = starts[i % COUNT_OF(starts)];
        cl_float2 *before = test_memory(count * sizeof *before), *after = test_memory(count * sizeof *after);
        memcpy(before + from, fractions, sizeof fractions);
        oclet_buffer *all = test_buffer(OCLET_FLOAT2, count, before), *out = NEW_VIEW(all, .offset = to, .count = N);
        assert_ok(transform(queue, NEW_VIEW(all, .offset = from, .count = N), out));
        assert_true(holds(queue, out, spectrum));
        assert_ok(oclet_read(queue, all, 0, count, after, NULL));
        memcpy(before + to, after + to, sizeof spectrum);
        assert_memory_equal(after, before, count * sizeof *after);
    }
}

TEST(the_input_may_be_read_only_and_the_output_write_only) {
    oclet_buffer *x = NEW_BUFFER(.type = OCLET_FLOAT2, .count = N, .data = fractions, .access = OCLET_READ_ONLY);
    oclet_buffer *y = NEW_BUFFER(.type = OCLET_FLOAT2, .count = N, .access = OCLET_WRITE_ONLY);
    assert_ok(transform(test_queue(), x, y));
    assert_true(holds(test_queue(), y, spectrum));
}

TEST(an_empty_transform_still_follows_its_wait_list) {
    oclet_buffer *real = test_buffer(OCLET_FLOAT, 0, NULL), *complex = test_buffer(OCLET_FLOAT2, 0, NULL);
    oclet_event *user_event = MADE(oclet_user_event_create(test_context(), NULL));
    oclet_event_list events = {0};
    assert_ok(oclet_event_list_add(&events, user_event));
    const oclet_fft_desc descs[] = {{complex, complex, .size = {0}},
                                    {real, complex, OCLET_SIZE(0, 5), .batch = 2},
                                    {complex, real, OCLET_SIZE(8, 0), .inverse = true},
                                    {real, complex, .size = {8}, .batch = 0}};
    for (size_t i = 0; i < COUNT_OF(descs); i++)
        assert_ok(oclet_fft(test_queue(), &descs[i], &(oclet_sync){&events, &events}));
    assert_int_equal(events.count, 1 + COUNT_OF(descs));
    assert_false(oclet_event_poll(events.events[1]));
    assert_ok(oclet_user_event_complete(user_event));
    assert_ok(oclet_event_list_wait(&events));
    oclet_event_list_clear(&events);
}

// An impulse at 1, and its spectrum. A prime length has tables, which every run reads.
static const cl_float2 impulse[PRIME] = {[1] = {{1}}};

static bool transforms_impulse(oclet_queue *queue) {
    cl_float2 turns[PRIME];
    for (int k = 0; k < PRIME; k++)
        turns[k] = (cl_float2){{(float)cos(2 * M_PI * k / PRIME), (float)-sin(2 * M_PI * k / PRIME)}};
    oclet_buffer *data =
        oclet_buffer_create(oclet_context_of(queue), &(oclet_buffer_desc){NULL, OCLET_FLOAT2, 0, PRIME, impulse});
    bool right = transform(queue, data, data) == OCLET_OK && holds(queue, data, turns);
    oclet_release(data);
    return right;
}

TEST(a_transform_that_is_held_back_does_not_hold_back_another_with_its_plan) {
    oclet_buffer *held = test_buffer(OCLET_FLOAT2, PRIME, impulse);
    oclet_event *user_event = MADE(oclet_user_event_create(test_context(), NULL));
    oclet_event_list events = {0};
    assert_ok(oclet_event_list_add(&events, user_event));
    assert_ok(oclet_marker(test_queue(), &(oclet_sync){&events})); // the plan is made behind it, too
    assert_ok(oclet_fft(test_queue(), &(oclet_fft_desc){held, held, .size = {PRIME}}, &(oclet_sync){&events, &events}));
    assert_int_equal(events.count, 2);
    assert_true(transforms_impulse(test_new_queue(false)));
    assert_false(oclet_event_poll(events.events[1]));
    assert_ok(oclet_user_event_complete(user_event));
    oclet_event_list_clear(&events);
}

static bool transform_often(size_t index, void *context) {
    oclet_queue *queue = oclet_queue_create(context, &(oclet_queue_desc){.out_of_order_if_possible = index % 2});
    bool right = true;
    for (int i = 0; i < 50; i++)
        right &= transforms_impulse(queue);
    return right;
}

TEST(threads_make_and_share_a_plan) {
    skip_unless(!test_is_simulated(), "Oclgrind aborts when two threads run kernels");
    test_threads(4, transform_often, test_context());
}

static void note_cache_hit(oclet_log_level level, const char *message, void *hit) {
    (void)level;
    *(bool *)hit |= strstr(message, "\"FFT\" came from the cache") != NULL;
}

// Whether the plan came from the cache.
static bool run_in_new_context(void) {
    bool hit = false;
    oclet_set_log_callback(OCLET_LOG_INFO, note_cache_hit, &hit);
    oclet_context *context = oclet_context_create(&(oclet_context_desc){.cache.folder = test_folder()});
    bool right = transforms_fractions(context);
    oclet_set_log_callback(OCLET_LOG_INFO, NULL, NULL);
    assert_ok(oclet_context_close(context));
    assert_true(right);
    return hit;
}

static int damage(const char *path, const struct stat *facts, int kind) {
    return kind == FTW_F ? truncate(path, facts->st_size / 2) : 0;
}

TEST(a_plan_comes_from_the_cache_unless_its_entry_is_damaged) {
    skip_unless(!test_is_simulated(), "Oclgrind's builds are not cached");
    assert_false(run_in_new_context());
    assert_true(run_in_new_context());
    assert_int_equal(ftw(test_folder(), damage, 4), 0);
    assert_false(run_in_new_context());
    assert_true(run_in_new_context());
}

TEST(a_german_locale_is_neither_used_nor_changed) {
    oclet_queue *queue = test_queue();
    setenv("LOCPATH", LOCALES, 1);
    skip_unless(setlocale(LC_NUMERIC, "de_DE"), "there is no German locale");
    bool right = transforms_impulse(queue);
    const char *half = test_print("%.1f", 0.5);
    setlocale(LC_NUMERIC, "C");
    assert_true(right);
    assert_string_equal(half, "0,5");
}

// A plan of VkFFT's builds its kernels whenever it is made, which shows in the log.
static void use_plan(size_t batch) {
    oclet_buffer *x = test_buffer(OCLET_FLOAT2, N * batch, NULL);
    assert_ok(oclet_fft(test_queue(), &(oclet_fft_desc){x, x, .size = {N}, .batch = batch}, NULL));
}

// Real transforms of one point differ in their batch, but share a program.
static void use_cheap_plan(size_t batch) {
    oclet_buffer *x = test_buffer(OCLET_FLOAT, batch, NULL), *y = test_buffer(OCLET_FLOAT2, batch, NULL);
    assert_ok(oclet_fft(test_queue(), &(oclet_fft_desc){x, y, .size = {1}, .batch = batch}, NULL));
}

static bool is_made_again(size_t batch) {
    bool hit = false;
    oclet_set_log_callback(OCLET_LOG_INFO, note_cache_hit, &hit);
    use_plan(batch);
    oclet_set_log_callback(OCLET_LOG_INFO, NULL, NULL);
    return hit;
}

TEST(the_plan_that_was_used_longest_ago_is_dropped) {
    skip_unless(test_device()->max_group_size >= 256, "the device's groups are too small for VkFFT");
    skip_unless(!test_is_simulated(), "Oclgrind's builds are not cached");
    use_plan(OCLET_MAX_FFT_PLANS + 1); // so that its kernels are in the cache
    for (size_t batch = 1; batch <= OCLET_MAX_FFT_PLANS; batch++)
        (batch <= 2 ? use_plan : use_cheap_plan)(batch);
    assert_false(is_made_again(1));
    assert_true(is_made_again(OCLET_MAX_FFT_PLANS + 1));
    assert_false(is_made_again(1));
    assert_true(is_made_again(2));
}

TEST(plans_neither_keep_a_context_open_nor_outlast_it) {
    cl_context handle = oclet_context_handle(test_context());
    cl_uint before = references_to(handle);
    oclet_context *inner = MADE(oclet_context_adopt(handle, NULL));
    oclet_queue *queue = oclet_queue_create(inner, NULL);
    assert_true(transforms_impulse(queue));
    oclet_release(queue);
    assert_int_equal(oclet_context_live_objects(inner, NULL, 0), 0);
    oclet_release(inner);
    assert_references_fall_to(handle, before);
}

TEST(a_plan_that_does_not_fit_the_budget_is_refused_and_leaves_nothing) {
    oclet_buffer *data = test_buffer(OCLET_FLOAT2, PRIME, impulse);
    uint64_t live = oclet_context_memory_usage(test_context()).live_bytes;
    assert_ok(oclet_context_set_memory_policy(test_context(), &(oclet_memory_policy){.budget_bytes = live + 600}));
    assert_fails(transform(test_queue(), data, data), OCLET_ERROR_OUT_OF_MEMORY, "cannot plan for 19 points");
    assert_true(holds(test_queue(), data, impulse));
    assert_int_equal(oclet_context_memory_usage(test_context()).live_bytes, live);
    assert_ok(oclet_context_set_memory_policy(test_context(), NULL));
    assert_true(transforms_impulse(test_queue()));
}

static void transform_twice(void) {
    oclet_buffer *x = test_buffer(OCLET_FLOAT2, N, fractions);
    assert_ok(transform(test_queue(), x, x));
    assert_ok(oclet_fft(test_queue(), &(oclet_fft_desc){x, x, .size = {N}, .label = "echo"}, NULL));
}

TEST(a_transform_is_profiled_by_its_label_or_its_shape) {
    const char *table = test_profile(transform_twice);
    assert_non_null(strstr(table, "launch oclet_fft 4 ("));
    assert_non_null(strstr(table, "launch echo ("));
}

TEST(the_tables_of_kept_plans_are_bounded) {
    skip_unless(getenv("OCLET_TEST_EXHAUSTIVE"), "it is slow; set OCLET_TEST_EXHAUSTIVE=1");
    enum { LARGE_PRIME = 1000003, BATCHES = 6 };
    assert_ok(oclet_context_set_memory_policy(test_context(), &(oclet_memory_policy){.pool_bytes = 1}));
    uint64_t one_plan = 0, live = 0;
    for (size_t batch = 1; batch <= BATCHES; batch++) {
        oclet_buffer *x = test_buffer(OCLET_FLOAT2, LARGE_PRIME * batch, NULL);
        assert_ok(oclet_fft(test_queue(), &(oclet_fft_desc){x, x, .size = {LARGE_PRIME}, .batch = batch}, NULL));
        oclet_release(x);
        assert_ok(oclet_queue_finish(test_queue()));
        live = oclet_context_memory_usage(test_context()).live_bytes;
        one_plan = one_plan ? one_plan : live;
    }
    assert_true(BATCHES * one_plan > OCLET_MAX_FFT_TABLE_BYTES);
    assert_in_range(live, one_plan, OCLET_MAX_FFT_TABLE_BYTES);
}
#endif
