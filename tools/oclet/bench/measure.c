#include "measure.h"

enum { LAUNCH_ITEMS = 256, LEAST_SWEPT_ITEMS = 256 };

const char *const group_names[GROUP_COUNT] = {"transfer", "launch", "algorithm", "sweep"};

const measure measures[] = {
    {GROUP_TRANSFER, &write_plain},
    {GROUP_TRANSFER, &write_pinned},
    {GROUP_TRANSFER, &write_mapped},
    {GROUP_TRANSFER, &read_plain},
    {GROUP_TRANSFER, &read_pinned},
    {GROUP_TRANSFER, &read_mapped},
    {GROUP_TRANSFER, &device_copy},
    {GROUP_TRANSFER, &device_fill},
    {GROUP_LAUNCH, &launch_and_finish, 200, "launch, queued"},
    {GROUP_LAUNCH, &launch_and_finish},
    {GROUP_LAUNCH, &launch_and_read},
    {GROUP_ALGORITHM, &reduce_sum},
    {GROUP_ALGORITHM, &scan_sums},
    {GROUP_ALGORITHM, &select_odd},
    {GROUP_ALGORITHM, &evaluate_line},
    {GROUP_ALGORITHM, &random_floats},
    {GROUP_ALGORITHM, &sort_keys},
    {GROUP_ALGORITHM, &sort_pairs},
    {GROUP_SWEEP, &write_plain},
    {GROUP_SWEEP, &write_pinned},
    {GROUP_SWEEP, &read_plain},
    {GROUP_SWEEP, &read_pinned},
};

const size_t measure_count = COUNT_OF(measures);

const char *measure_title(const measure *self) {
    return self->title ? self->title : self->work->title;
}

// Sorting pairs needs most: two buffers, and scratch that is 1.1 times their size.
size_t most_items(const oclet_device_info *device) {
    uint64_t bytes = MIN(device->max_allocation_bytes * 9 / 10, device->memory_bytes / 5);
    return (size_t)MIN(bytes / sizeof(cl_uint), UINT32_MAX);
}

// Whether a simple kernel takes so long over these items, as in a simulator, that sorting more would take minutes.
static bool is_slow(oclet_queue *queue, size_t items) {
    static const measure probe = {GROUP_ALGORITHM, &evaluate_line};
    figure result;
    return measure_take(&probe, queue, items, 0, &result) == OCLET_OK && result.seconds > 0.01;
}

// It leaves most of the memory to others, such as the display.
size_t default_items(oclet_queue *queue, bench_group group) {
    const oclet_device_info *device = oclet_device_get_info(oclet_queue_get_info(queue)->device);
    size_t wanted = (device->shares_memory ? 32 * MIB : 256 * MIB) / sizeof(cl_uint);
    size_t items = power_of_two_floor(CLAMP(most_items(device) / 2, 1, wanted));
    for (size_t fewer = 4096; group == GROUP_ALGORITHM && fewer < items; fewer *= 16)
        if (is_slow(queue, fewer))
            return fewer;
    return items;
}

size_t list_sizes(bench_group group, size_t items, size_t sizes[MAX_SIZES]) {
    size_t count = 0;
    for (uint64_t fewer = LEAST_SWEPT_ITEMS; group == GROUP_SWEEP && fewer < items; fewer *= 2)
        sizes[count++] = (size_t)fewer;
    sizes[count] = items;
    return count + 1;
}

oclet_status measure_take(const measure *self, oclet_queue *queue, size_t items, double budget_seconds,
                          figure *result) {
    trial timed = {*self->work, queue, self->group == GROUP_LAUNCH ? LAUNCH_ITEMS : items, .launches = self->launches};
    bench_contender contender = trial_begin(&timed, NULL);
    bench_time(&contender, 1, budget_seconds);
    double seconds = contender.seconds / timed.launches, rate = (double)timed.count / seconds;
    *result = (figure){timed.count, seconds, rate * self->work->traffic, self->group == GROUP_ALGORITHM ? rate : 0};
    return trial_end(&timed);
}
