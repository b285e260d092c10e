#include "program/range.h"

#include "program/group.h"
#include "program/stack/stack.h"

#include <string.h>

typedef struct planner {
    const char *name;
    const oclet_device_info *device;
    const oclet_kernel_limits *limits;
    range_plan *plan;
} planner;

static oclet_status read_range(planner *self, const oclet_launch_desc *desc) {
    range_part *range = &self->plan->parts[0];
    if (desc->rank < 1 || desc->rank > 3)
        return FAIL_INVALID("%s: the rank is %u, not 1, 2 or 3; use OCLET_RANGE or OCLET_GLOBAL", self->name,
                            desc->rank);
    bool has_local = desc->local[0] || desc->local[1] || desc->local[2];
    for (unsigned d = 0; d < 3; d++) {
        size_t count = desc->global[d], offset = desc->offset[d];
        if (d >= desc->rank && (count > 1 || desc->local[d] > 1 || offset > 0))
            return FAIL_INVALID("%s: the range has %u dimension%s, but dimension %u is given a size or an offset",
                                self->name, desc->rank, plural(desc->rank), d);
        if (count > PTRDIFF_MAX || offset > PTRDIFF_MAX || desc->local[d] > PTRDIFF_MAX)
            return FAIL_INVALID("%s: a size or offset in dimension %u is negative (%td)", self->name, d,
                                (ptrdiff_t)MAX(MAX(count, offset), desc->local[d]));
        if (has_local && desc->local[d] == 0 && count > 1)
            return FAIL_INVALID("%s: the group size is 0 in dimension %u; give 1 or more, or leave all of .local out",
                                self->name, d);
        range->global[d] = d < desc->rank ? count : 1;
        range->offset[d] = offset;
        range->local[d] = has_local ? MAX(desc->local[d], 1) : 0;
    }
    return OCLET_OK;
}

static oclet_status apply_required_group(const planner *self) {
    size_t *local = self->plan->parts[0].local;
    const size_t *required = self->limits->required_group;
    if (!required[0])
        return OCLET_OK;
    if (local[0] && memcmp(local, required, 3 * sizeof *local) != 0)
        return FAIL_INVALID("%s: the group is %zu x %zu x %zu, but the kernel requires %zu x %zu x %zu", self->name,
                            local[0], local[1], local[2], required[0], required[1], required[2]);
    memcpy(local, required, 3 * sizeof *local);
    for (unsigned d = self->plan->rank; d < 3; d++)
        if (required[d] > 1)
            return FAIL_INVALID("%s: the kernel requires groups of %zu x %zu x %zu, but the range has %u dimension%s",
                                self->name, required[0], required[1], required[2], self->plan->rank,
                                plural(self->plan->rank));
    return OCLET_OK;
}

// The kernel's own limit is left to the driver: NVIDIA reports 256 for kernels that run in groups of 1024.
static oclet_status check_group(const planner *self) {
    const range_part *range = &self->plan->parts[0];
    size_t size = 1;
    for (unsigned d = 0; range->local[0] && d < 3; d++) {
        if (range->local[d] > self->device->max_group_shape[d])
            return FAIL_INVALID("%s: a group of %zu in dimension %u is over the device's limit of %zu", self->name,
                                range->local[d], d, self->device->max_group_shape[d]);
        if (range->global[d] % range->local[d] != 0)
            return FAIL_INVALID("%s: %zu items in dimension %u are not a multiple of the group size %zu; leave the "
                                "group size out, or set round_up",
                                self->name, range->global[d], d, range->local[d]);
        size *= range->local[d];
    }
    // The device's limit may be only what every kernel can have: AMD's allows more to one that requires its size.
    if (size > self->device->max_group_size && size > self->limits->max_group_size)
        return FAIL_INVALID("%s: a group of %zu items is over the device's limit of %zu", self->name, size,
                            self->device->max_group_size);
    return OCLET_OK;
}

// Saturates.
static size_t count_items(const range_part *range) {
    size_t items = 1;
    for (unsigned d = 0; d < 3; d++)
        if (__builtin_mul_overflow(items, range->global[d], &items))
            items = SIZE_MAX;
    return items;
}

static oclet_status check_addressable(const planner *self) {
    const range_part *range = &self->plan->parts[0];
    uint64_t largest = self->device->address_bits < 64 ? (UINT64_C(1) << self->device->address_bits) - 1 : INT64_MAX;
    for (unsigned d = 0; d < 3; d++)
        if (self->plan->items == SIZE_MAX || range->global[d] > largest ||
            range->offset[d] > largest - range->global[d])
            return FAIL_INVALID("%s: the range is too large for the device's %u-bit size_t", self->name,
                                self->device->address_bits);
    return OCLET_OK;
}

// The commonest range of all, which needs none of the checks above.
static bool is_plain(const oclet_launch_desc *desc, const oclet_kernel_limits *limits) {
    size_t count = desc->global[0];
    size_t extras = desc->global[1] | desc->global[2] | desc->local[0] | desc->local[1] | desc->local[2] |
                    desc->offset[0] | desc->offset[1] | desc->offset[2] | desc->round_up | limits->required_group[0];
    return desc->rank == 1 && !extras && count <= INT32_MAX;
}

oclet_status range_make_plan(const oclet_kernel *kernel, size_t device_index, const oclet_launch_desc *desc,
                             range_plan *plan) {
    plan->rank = desc->rank;
    if (is_plain(desc, &kernel->limits[device_index]) && !kernel->is_stack_bound) {
        plan->part_count = desc->global[0] > 0;
        plan->items = desc->global[0];
        plan->is_open = true;
        static const range_part line = {.global = {0, 1, 1}};
        memcpy(plan->parts, &line, sizeof line); // which compilers do faster than zeroing
        plan->parts[0].global[0] = desc->global[0];
        return OCLET_OK;
    }
    planner self = {
        .name = kernel->signature.name,
        .device = &context_of(kernel)->info.devices[device_index]->info,
        .limits = &kernel->limits[device_index],
        .plan = plan,
    };
    TRY(read_range(&self, desc));
    TRY(apply_required_group(&self));
    plan->is_open = !plan->parts[0].local[0];
    if (desc->round_up) {
        const range_setting setting = range_setting_of(kernel, device_index);
        group_round_up(&setting, plan);
    }
    plan->items = count_items(&plan->parts[0]);
    TRY(check_group(&self));
    TRY(check_addressable(&self));
    plan->part_count = plan->items > 0;
    const size_t *local = plan->parts[0].local;
    if (!kernel->is_stack_bound || plan->items == 0)
        return OCLET_OK;
    size_t group = local[0] ? local[0] * local[1] * local[2] : 1; // any that is chosen will fit if one item does
    return stack_check_group(kernel, context_of(kernel)->info.devices[device_index], group);
}
