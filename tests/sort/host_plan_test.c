/* What the plans for strided rows must keep to, on devices and at sizes that no test could run. */
#include "algo/sort/plan.h"
#include "support/test.h"

static const struct {
    strategy how;
    size_t units;
} devices[] = {
    {{PATH_CPU, .max_group = 1, .local_bytes = 1 << 19}, 2},
    {{PATH_CPU, .max_group = 1, .local_bytes = 1 << 15}, 24},
    {{PATH_LOCAL, .max_group = 256, .local_bytes = 31 << 10}, 40},
    {{PATH_NVIDIA, .max_group = 1024, .local_bytes = 47 << 10}, 132},
};

static size_t of_any_magnitude(unsigned bits) {
    return 1 + test_random_below((size_t)1 << test_random_below(bits));
}

static sort_problem random_columns(void) {
    return (sort_problem){.rows = of_any_magnitude(14),
                          .row_length = 1 + of_any_magnitude(24),
                          .key_bytes = 4,
                          .layout = ROWS_LINES,
                          .lie_side_by_side = test_random() % 2};
}

TEST(scratch_memory_is_at_most_one_copy_and_a_tenth) {
    for (size_t i = 0; i < 40000; i++) {
        sort_problem problem = random_columns();
        problem.key_bytes = (size_t)1 << test_random_below(4);
        sort_plan plan =
            sort_choose(&problem, &devices[i % COUNT_OF(devices)].how, devices[i % COUNT_OF(devices)].units);
        size_t row_bytes = problem.row_length * problem.key_bytes;
        size_t scratch = plan.spare_rows * row_bytes + plan.table_bytes + plan.note_count * sizeof(cl_uint);
        assert_in_range(scratch, 0, problem.rows * row_bytes * 11 / 10);
    }
}

// A device has up to seven sizes of merge, and three other methods.
TEST(all_shapes_share_a_few_programs) {
    for (size_t device = 0; device < COUNT_OF(devices); device++) {
        sort_variant seen[7 + 3 + 1];
        size_t count = 0;
        for (size_t i = 0; i < 10000; i++) {
            const sort_problem problem = random_columns();
            seen[count] = sort_choose(&problem, &devices[device].how, devices[device].units).variant;
            size_t match = 0;
            while (memcmp(&seen[match], &seen[count], sizeof *seen) != 0)
                match++;
            count += match == count;
            assert_in_range(count, 1, COUNT_OF(seen) - 1);
        }
    }
}
