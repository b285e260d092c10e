/* Reads any bytes as what tuning has stored. Whatever they hold, the search must go on, and its launches must be valid.
 */
#include "wire.h"

#include "program/tuning/findings.h"

static void check_launches(group_shape wanted, const range_setting *setting, range_plan plan) {
    if (!group_shape_apply(wanted, setting, false, &plan))
        return;
    size_t items = 0;
    for (const range_part *part = plan.parts; part < plan.parts + plan.part_count; part++) {
        REQUIRE(part->local[0] * part->local[1] * part->local[2] <= setting->limits->max_group_size);
        for (unsigned d = 0; d < 3; d++)
            REQUIRE(part->local[d] <= setting->device->max_group_shape[d] &&
                    part->global[d] % MAX(part->local[d], 1) == 0);
        items += part->global[0] * part->global[1] * part->global[2];
    }
    REQUIRE(items == plan.items);
}

// The kind is only a key, so here its bits choose the device and the range.
static void go_on(kind_search *stored, search_costs *costs) {
    const oclet_device_info device = {.type = stored->kind & 1 ? OCLET_DEVICE_CPU : OCLET_DEVICE_GPU,
                                      .compute_units = 4,
                                      .max_group_shape = {1024, 1024, 64}};
    const oclet_kernel_limits limits = {.max_group_size = 1024, .preferred_group_multiple = 32};
    const range_setting setting = {&device, &limits, stored->kind & 2 ? OCLET_FREE : OCLET_FREE_TO_REGROUP};
    range_plan plan = {3, 1, 1, true};
    for (unsigned d = 0; d < 3; d++)
        plan.items *= plan.parts[0].global[d] = 1 + (stored->kind >> (2 + 10 * d)) % 1024;
    shape_search *search = &stored->search;
    search->space = shape_space_of(&setting, &plan);
    check_launches(search->best, &setting, plan);
    for (unsigned launch = 0; launch < 32; launch++) {
        comparison made;
        if (!search_count_launch(search) || !search_begin_comparison(search, costs, &made))
            continue;
        for (unsigned i = 0; i < COMPARED_LAUNCHES; i++)
            made.samples[i] = (sample){1e9, 1e9, plan.items};
        check_launches(made.rival ? made.rival->is : made.best, &setting, plan);
        search_end_comparison(search, costs, &made);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    text file = with_checksum(data, size), written = {0};
    findings found = {0}, again = {0};
    findings_read(&found, bytes_of(&file));
    for (size_t i = 0; i < found.kind_count; i++)
        go_on(found.kinds[i], &found.costs);
    findings_write(&found, &written);
    findings_read(&again, bytes_of(&written));
    REQUIRE(again.kind_count == found.kind_count);
    findings_free(&again);
    findings_free(&found);
    text_free(&written);
    text_free(&file);
    return 0;
}
