/* Sorts of seeded views, against qsort on the host. CTest runs this on every path.
 *
 * A driver takes long to build, so each test keeps to a few programs unless the run is exhaustive. */
#include "sort/reference.h"

typedef enum division { ALONG_AN_AXIS, BY_ROW_LENGTH, ALL_TOGETHER } division;

// What a test's trials have in common.
typedef struct family {
    oclet_type type;
    size_t value_bytes;
    division rows_are;
    size_t shortest, longest; // of one axis, which is the sorted one if there is one
    size_t fewest, most;      // lines along that axis
    bool is_deep;             // more than four axes, no two of which can be merged
    unsigned trials;
} family;

static size_t between(size_t least, size_t most) {
    return least + test_random_below(most - least + 1);
}

static size_t count_of(const oclet_view_desc *view) {
    size_t count = 1;
    for (unsigned axis = 0; axis < view->rank; axis++)
        count *= view->shape[axis];
    return count;
}

static oclet_view_desc choose_sizes(const family *kind, unsigned *long_axis) {
    oclet_view_desc view;
    size_t lines, largest = kind->is_deep ? 3 : kind->most;
    do {
        view = (oclet_view_desc){.rank = (unsigned)(kind->is_deep ? between(5, 8) : between(1, 4))};
        for (unsigned axis = 0; axis < view.rank; axis++)
            view.shape[axis] = between(kind->is_deep ? 2 : 1, largest);
        *long_axis = (unsigned)test_random_below(view.rank);
        view.shape[*long_axis] = 1;
        lines = count_of(&view);
    } while (lines < kind->fewest || lines > kind->most);
    view.shape[*long_axis] = between(kind->shortest, kind->longest);
    return view;
}

// Lays the axes out in any order and direction, and returns the size of an array that holds the view and a margin.
static size_t scatter_axes(oclet_view_desc *view, size_t step, bool pads_all) {
    unsigned order[OCLET_MAX_RANK] = {0};
    for (unsigned axis = 0; axis < view->rank; axis++) {
        size_t other = test_random_below(axis + 1);
        order[axis] = order[other];
        order[other] = axis;
    }
    size_t stride = step * between(1, 2);
    view->offset = test_random_below(3);
    view->has_strides = true;
    for (unsigned *axis = order; axis < order + view->rank; axis++) {
        bool reversed = test_random_below(3) == 0;
        view->strides[*axis] = reversed ? -(ptrdiff_t)stride : (ptrdiff_t)stride;
        view->offset += reversed ? (view->shape[*axis] - 1) * stride : 0;
        stride = stride * view->shape[*axis] + step * (pads_all || test_random() % 2);
    }
    return stride + 3;
}

// Where each element lies in the whole array, row after row. `last` is the axis that runs fastest.
static size_t *list_places(const oclet_view_desc *view, unsigned last) {
    size_t count = count_of(view), *places = allocate(count, sizeof *places);
    size_t listed = 1;
    places[0] = view->offset;
    for (unsigned turn = view->rank + 1; turn-- > 0;) {
        if (turn == last)
            continue;
        unsigned axis = turn == view->rank ? last : turn;
        for (size_t i = listed; i < listed * view->shape[axis]; i++)
            places[i] = places[i - listed] + (size_t)view->strides[axis];
        listed *= view->shape[axis];
    }
    return places;
}

static size_t *counting(size_t count) {
    size_t *numbers = allocate(count, sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = i;
    return numbers;
}

// For each of the listed places, the one among them whose key belongs there.
static size_t *model_sort(const trial *asked, const column *keys, const size_t *places) {
    size_t count = asked->rows * asked->length, *sorted = counting(count);
    char *packed = allocate(count, keys->bytes);
    for (size_t i = 0; i < count; i++)
        memcpy(packed + i * keys->bytes, keys->before + places[i] * keys->bytes, keys->bytes);
    comparing.asked = asked;
    comparing.keys = packed;
    for (size_t row = 0; row < asked->rows; row++)
        qsort(sorted + row * asked->length, asked->length, sizeof *sorted, compare_places);
    comparing.asked = NULL;
    comparing.keys = NULL;
    free(packed);
    return sorted;
}

static trial choose_order(oclet_type type) {
    trial asked = {type, .descending = test_random() % 2};
    for (unsigned digit = 0; digit < 8 && test_random() % 2; digit++)
        asked.fixed_bits |= UINT64_C(0xff) << 8 * test_random_below(oclet_type_size(type));
    if (test_random_below(3) == 0)
        asked.fixed_bits |= UINT64_C(0x7e7e7e7e7e7e7e7e);
    if (!oclet_type_is_float(type) && test_random_below(4) == 0)
        asked.key_bits = (unsigned)between(1, 8 * oclet_type_size(type));
    return asked;
}

static void check_one(const family *kind, unsigned number) {
    unsigned axis;
    oclet_view_desc views[2] = {choose_sizes(kind, &axis)}; // of the keys and of the values
    size_t count = count_of(&views[0]), bytes = oclet_type_size(kind->type);
    if (affordable(count / 4) < count / 4)
        return;
    trial asked = choose_order(kind->type);
    asked.length = kind->rows_are == ALL_TOGETHER ? count : views[0].shape[axis];
    asked.rows = count / asked.length;

    bool interleaves = kind->value_bytes == bytes && number % 3 == 1, flat_values = number % 3 == 2;
    size_t arrays = kind->value_bytes && !interleaves ? 2 : 1;
    column columns[2];
    size_t total = scatter_axes(&views[0], interleaves ? 2 : 1, kind->is_deep);
    columns[0] = make_column(kind->type, bytes, total, 0, asked.fixed_bits);
    views[1] = views[0];
    views[1].offset += interleaves;
    if (arrays == 2) {
        total = flat_values ? count : scatter_axes(&views[1], 1, false);
        columns[1] = make_column(OCLET_STRUCT, kind->value_bytes, total, 0, 0);
    }
    if (flat_values) {
        views[1].offset = 0;
        for (size_t each = views[1].rank, stride = 1; each-- > 0; stride *= views[1].shape[each])
            views[1].strides[each] = (ptrdiff_t)stride;
    }

    oclet_sort_desc desc = {MADE(oclet_buffer_view(columns[0].whole, &views[0])), .descending = asked.descending,
                            .key_bits = asked.key_bits,
                            .row_length = kind->rows_are == BY_ROW_LENGTH ? asked.length : 0};
    oclet_buffer *value_view = kind->value_bytes ? MADE(oclet_buffer_view(columns[arrays - 1].whole, &views[1])) : NULL;
    desc.values = value_view && flat_values ? columns[1].whole : value_view;
    int named = test_random() % 2 ? (int)axis : (int)axis - (int)views[0].rank;
    desc.axes = kind->rows_are == ALONG_AN_AXIS ? OCLET_AXIS(named) : 0;
    assert_ok(oclet_sort(test_queue(), &desc, NULL));
    oclet_release(desc.keys);
    oclet_release(value_view);

    unsigned last = desc.axes ? axis : views[0].rank - 1;
    size_t *places[] = {list_places(&views[0], last), list_places(&views[1], last)};
    size_t *sorted = model_sort(&asked, &columns[0], places[0]), wrong[2] = {SIZE_MAX, SIZE_MAX};
    for (size_t array = 0; array < arrays; array++) {
        size_t *origins = counting(columns[array].total);
        for (size_t view = array; view <= array + interleaves; view++)
            for (size_t i = 0; i < count; i++)
                origins[places[view][i]] = places[view][sorted[i]];
        wrong[array] = settle_column(&columns[array], origins);
        free(origins);
    }
    free(places[0]);
    free(places[1]);
    free(sorted);
    if (wrong[0] != SIZE_MAX || wrong[1] != SIZE_MAX)
        fail_msg("trial %u, of %zu rows of %zu %s along axis %u of %u with values of %zu bytes, is wrong at %td of the "
                 "keys' array and %td of the values'",
                 number, asked.rows, asked.length, oclet_type_name(kind->type), last, views[0].rank, kind->value_bytes,
                 (ptrdiff_t)wrong[0], (ptrdiff_t)wrong[1]);
}

// An exhaustive run goes on with other types, and with the other ways to make rows.
static void check_family(family kind) {
    static const oclet_type types[] = {OCLET_CHAR, OCLET_UCHAR, OCLET_SHORT, OCLET_USHORT, OCLET_HALF,  OCLET_INT,
                                       OCLET_UINT, OCLET_FLOAT, OCLET_LONG,  OCLET_ULONG,  OCLET_DOUBLE};
    static const size_t value_sizes[] = {0, 1, 3, 4, 8, 12, 16, 40};
    for (unsigned round = 0; round < (is_exhaustive() ? 4 : 1); round++) {
        for (unsigned number = 0; number < (is_oclgrind() ? 3 : kind.trials); number++)
            check_one(&kind, number);
        kind.type = types[test_random_below(COUNT_OF(types))];
        kind.value_bytes = value_sizes[test_random_below(COUNT_OF(value_sizes))];
        kind.rows_are = (division)((kind.rows_are + 1) % 3);
    }
}

#define CHECK_FAMILY(...) check_family((family){__VA_ARGS__})

TEST(short_lines) {
    CHECK_FAMILY(OCLET_FLOAT, 4, ALONG_AN_AXIS, 33, 64, 2, 150, .trials = 90);
}

TEST(short_lines_among_many_axes) {
    CHECK_FAMILY(OCLET_SHORT, 3, ALONG_AN_AXIS, 2, 4, 16, 500, .is_deep = true, .trials = 30);
}

// A GPU merges these, unless its groups are small.
TEST(lines_of_a_group_each) {
    CHECK_FAMILY(OCLET_INT, 4, ALONG_AN_AXIS, 1100, 1300, 1, 40, .trials = 30);
}

// These are too long to merge on any device, and too many for few of them to be worth sharing. Their values are too
// wide to be packed.
TEST(many_lines_of_a_tile_or_so) {
    CHECK_FAMILY(OCLET_INT, 20, ALONG_AN_AXIS, 8800, 9000, 3 * test_device()->compute_units,
                 3 * test_device()->compute_units + 20, .trials = 4);
}

TEST(lines_that_groups_share) {
    CHECK_FAMILY(OCLET_INT, 4, ALONG_AN_AXIS, 12000, 30000, 1, 5, .trials = 12);
    CHECK_FAMILY(OCLET_INT, 4, ALONG_AN_AXIS, 270000, 280000, 1, 1, .trials = 3);
    CHECK_FAMILY(OCLET_INT, 4, ALONG_AN_AXIS, 270000, 280000, 3, 3, .trials = 3);
}

TEST(rows_that_cross_axes) {
    CHECK_FAMILY(OCLET_INT, 4, BY_ROW_LENGTH, 12000, 14000, 2, 6, .trials = 9);
    CHECK_FAMILY(OCLET_INT, 4, ALL_TOGETHER, 700, 900, 16, 30, .trials = 9);
}

// With over 8,192 keys for each compute unit, slabs of them are packed first.
TEST(lines_that_are_packed_in_slabs) {
    size_t lines = 9000 / 100 * test_device()->compute_units;
    CHECK_FAMILY(OCLET_SHORT, 3, ALONG_AN_AXIS, 100, 120, lines, 2 * lines, .trials = 9);
    CHECK_FAMILY(OCLET_FLOAT, 0, BY_ROW_LENGTH, 50 * lines, 51 * lines, 2, 7, .trials = 9);
}

static void skip_unless_builds_are_affordable(void) {
    skip_unless(is_exhaustive() || test_device()->type != OCLET_DEVICE_CPU, "a CPU takes long to build it");
}

TEST(wide_keys_with_values_of_several_words) {
    skip_unless_builds_are_affordable();
    CHECK_FAMILY(OCLET_DOUBLE, 12, BY_ROW_LENGTH, 12000, 14000, 2, 6, .trials = 9);
}

TEST(one_long_row_among_many_axes) {
    skip_unless_builds_are_affordable();
    CHECK_FAMILY(OCLET_UINT, 0, ALL_TOGETHER, 4200, 4300, 64, 81, .is_deep = true, .trials = 2);
}

TEST(any_small_shape) {
    skip_unless(is_exhaustive(), "it builds many programs");
    for (division rows_are = ALONG_AN_AXIS; rows_are <= ALL_TOGETHER; rows_are++)
        CHECK_FAMILY(OCLET_UCHAR, 1, rows_are, 1, 70, 1, 20, .trials = 60);
}
