/* Sorting by segments, by an expression and by a comparator, and the indices that would sort; against qsort. */
#include "algo/array.h"
#include "reference.h"

// The model's entry for a key. It sorts by all of these in turn.
typedef struct entry {
    size_t segment;
    int64_t order;
    size_t origin;
} entry;

static int compare_entries(const void *first, const void *second) {
    const entry *a = first, *b = second;
    return a->segment != b->segment ? COMPARE(a->segment, b->segment)
           : a->order != b->order   ? COMPARE(a->order, b->order)
                                    : COMPARE(a->origin, b->origin);
}

typedef enum cutting { WHOLE, BY_ROWS, BY_STARTS, BY_RUNS } cutting;

typedef struct flat_trial {
    size_t count;
    uint32_t *keys;
    entry *entries;
    oclet_sort_desc desc;
} flat_trial;

// Lengths are tiny, up to a run that a GPU merges or just past it, about a tile, or mostly 0; and one segment may have
// nearly everything.
static size_t random_length(size_t style, size_t count) {
    static const size_t longest[] = {3, 18, 20, 40, 137, 139, 300, 3000, 40000};
    if (style < COUNT_OF(longest))
        return test_random_below(longest[style]);
    if (style == COUNT_OF(longest))
        return ((size_t)1 << (4 + test_random_below(12))) + test_random_below(3) - 1;
    return one_in(2000) ? count - count / 9 : one_in(50);
}

static void cut_segments(flat_trial *self, cutting how) {
    size_t most = self->count + 3000, used = 1, style = test_random_below(11);
    uint32_t *starts = allocate(most, sizeof *starts), *ids = allocate(self->count, sizeof *ids);
    size_t end = self->count - (one_in(2) ? test_random_below(self->count / 8 + 1) : 0);
    starts[0] = one_in(2) ? (uint32_t)test_random_below(end / 8 + 1) : 0;
    for (; used < most && (starts[used - 1] < end || !one_in(5)); used++) {
        size_t next = starts[used - 1] + random_length(style, self->count);
        starts[used] = (uint32_t)(next < end ? next : end);
    }
    for (size_t i = 0, segment = 0; i < self->count; i++) {
        size_t before = segment;
        while (segment < used && starts[segment] <= i)
            segment++;
        self->entries[i].segment = segment;
        ids[i] = i == 0 ? 0 : (ids[i - 1] + (segment != before)) % 2;
    }
    if (how == BY_STARTS)
        self->desc.starts = test_buffer(OCLET_UINT, used, starts);
    else
        self->desc.runs = test_buffer(OCLET_UINT, self->count, ids);
    free(starts);
    free(ids);
}

// The counts lie around the tiles of each path.
static flat_trial begin_flat(size_t round, cutting how, bool has_values) {
    static const size_t counts[] = {0, 1, 2, 33, 1088, 1089, 4096, 4353, 9000, 32769, 70001, 150000};
    static const uint32_t bounds[] = {1, 3, 1000, UINT32_MAX};
    flat_trial self = {affordable(counts[round % COUNT_OF(counts)])};
    if (how == BY_ROWS) {
        self.desc.row_length = 1 + random_length(test_random_below(10), self.count) % (self.count + 1);
        self.count -= self.count % self.desc.row_length;
    }
    self.keys = allocate(self.count, sizeof *self.keys);
    self.entries = allocate(self.count, sizeof *self.entries);
    uint32_t bound = bounds[test_random_below(COUNT_OF(bounds))];
    for (size_t i = 0; i < self.count; i++) {
        self.keys[i] = (uint32_t)test_random_below(bound);
        self.entries[i] = (entry){how == BY_ROWS ? i / self.desc.row_length : 0, self.keys[i], i};
    }
    self.desc.keys = test_buffer(OCLET_UINT, self.count, self.keys);
    if (has_values) {
        uint32_t *numbers = allocate(self.count, sizeof *numbers);
        for (size_t i = 0; i < self.count; i++)
            numbers[i] = (uint32_t)i;
        self.desc.values = test_buffer(OCLET_UINT, self.count, numbers);
        free(numbers);
    }
    if (how >= BY_STARTS)
        cut_segments(&self, how);
    return self;
}

static void end_flat(flat_trial *self) {
    oclet_buffer *buffers[] = {self->desc.keys, self->desc.values, self->desc.starts, self->desc.runs,
                               self->desc.indices};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        oclet_release(buffers[i]);
    free(self->keys);
    free(self->entries);
}

static void check_flat(flat_trial *self) {
    const oclet_sort_desc *desc = &self->desc;
    assert_ok(oclet_sort(test_queue(), desc, NULL));
    for (size_t i = 0; desc->descending && i < self->count; i++)
        self->entries[i].order *= -1;
    qsort(self->entries, self->count, sizeof *self->entries, compare_entries);
    uint32_t *expected = allocate(self->count, sizeof *expected);
    for (size_t i = 0; i < self->count; i++)
        expected[i] = self->keys[desc->indices ? i : self->entries[i].origin];
    assert_words(desc->keys, expected, self->count);
    for (size_t i = 0; i < self->count; i++)
        expected[i] = (uint32_t)(desc->row_length && desc->indices ? self->entries[i].origin % desc->row_length
                                                                   : self->entries[i].origin);
    if (desc->values || desc->indices)
        assert_words(desc->values ? desc->values : desc->indices, expected, self->count);
    free(expected);
    end_flat(self);
}

static size_t rounds(void) {
    return is_exhaustive() ? 1200 : is_oclgrind() ? 9 : 60;
}

TEST(segments_of_keys) {
    for (size_t round = 0; round < rounds(); round++) {
        flat_trial self = begin_flat(round, BY_STARTS, false);
        self.desc.descending = one_in(2);
        check_flat(&self);
    }
}

TEST(segments_of_pairs) {
    for (size_t round = 0; round < rounds(); round++) {
        flat_trial self = begin_flat(round, one_in(3) ? BY_RUNS : BY_STARTS, true);
        self.desc.descending = one_in(2);
        self.desc.key_bits = one_in(4) ? 5 : 0;
        for (size_t i = 0; self.desc.key_bits && i < self.count; i++)
            self.entries[i].order %= 32;
        check_flat(&self);
    }
}

static void order_by_remainder(flat_trial *self, uint32_t divisor) {
    for (size_t i = 0; i < self->count; i++)
        self->entries[i].order %= divisor;
}

TEST(by_a_comparator) {
    for (size_t round = 0; round < rounds(); round++) {
        flat_trial self = begin_flat(round, (cutting)test_random_below(BY_RUNS), true);
        const uint32_t divisor = one_in(2) ? 7 : 100003;
        const oclet_input input = OCLET_INPUT("n", divisor);
        order_by_remainder(&self, divisor);
        self.desc.less = "a % n < b % n";
        self.desc.inputs = &input;
        self.desc.input_count = 1;
        check_flat(&self);
    }
}

TEST(by_an_expression_and_into_indices) {
    for (size_t round = 0; round < rounds(); round++) {
        size_t kind = test_random_below(4);
        flat_trial self = begin_flat(round, one_in(2) ? BY_STARTS : one_in(2) ? BY_ROWS : WHOLE, kind == 0);
        self.desc.indices = kind >= 2 ? test_buffer(OCLET_UINT, self.count, NULL) : NULL;
        self.desc.descending = one_in(2);
        self.desc.expression = kind < 3 ? "x % 11" : NULL;
        if (self.desc.expression)
            order_by_remainder(&self, 11);
        check_flat(&self);
    }
}

// Each key stays in its segment, and beside its value.
static void check_permutation(flat_trial *self) {
    uint32_t *origins = allocate(2 * self->count, sizeof *origins), *keys = origins + self->count;
    assert_ok(oclet_read(test_queue(), self->desc.values, 0, self->count, origins, NULL));
    for (size_t i = 0; i < self->count; i++) {
        assert_true(origins[i] < self->count && self->entries[origins[i]].order >= 0);
        assert_int_equal(self->entries[origins[i]].segment, self->entries[i].segment);
        self->entries[origins[i]].order = -1;
        keys[i] = self->keys[origins[i]];
    }
    assert_words(self->desc.keys, keys, self->count);
    free(origins);
    end_flat(self);
}

// The odd answers are rare in some rounds, so that only a late pass meets one.
TEST(a_comparator_that_is_no_order_loses_nothing) {
    for (size_t round = 0; round < rounds(); round++) {
        flat_trial self = begin_flat(round, (cutting)test_random_below(BY_RUNS), true);
        const oclet_input input = OCLET_INPUT("rarity", (uint32_t)1 << (1 + test_random_below(12)));
        self.desc.less = "(a < b) != ((a * 2654435761u + b * 40503u >> 7) % rarity == 0)";
        self.desc.inputs = &input;
        self.desc.input_count = 1;
        assert_ok(oclet_sort(test_queue(), &self.desc, NULL));
        check_permutation(&self);
    }
}

static void check_lines(array *keys, array *other, oclet_sort_desc desc, int axis) {
    size_t count = count_of(&keys->shape), indices[OCLET_MAX_RANK], inner = 1;
    size_t length = axis < 0 ? count : keys->shape.of[axis];
    for (unsigned after = (unsigned)(axis + 1); axis >= 0 && after < keys->shape.rank; after++)
        inner *= keys->shape.of[after];
    entry *entries = allocate(count, sizeof *entries);
    uint64_t *before = allocate(2 * count, sizeof *before);
    for (size_t i = 0; inner > 0 && length > 0 && i < count; i++) {
        before[i] = *element_at(keys, i), before[count + i] = *element_at(other, i);
        size_t line_start = i - i / inner % length * inner;
        entries[i] = (entry){line_start, (int64_t)(desc.expression || desc.less ? before[i] / 4 : before[i]), i};
    }
    qsort(entries, count, sizeof *entries, compare_entries);
    for (size_t i = 0; inner > 0 && length > 0 && i < count; i++) {
        size_t origin = entries[i].origin;
        unravel(&keys->shape, entries[i].segment + i % length * inner, indices);
        if (!desc.indices)
            *element(keys, &keys->shape, indices) = before[origin];
        *element(other, &keys->shape, indices) = desc.indices ? origin / inner % length : before[count + origin];
    }
    free(entries);
    free(before);
    desc.keys = keys->view;
    desc.axes = axis < 0 ? 0 : OCLET_AXIS(axis);
    assert_ok(oclet_sort(test_queue(), &desc, NULL));
}

TEST(strided_lines) {
    for (size_t round = 0; round < rounds(); round++) {
        const sizes shape = random_sizes(4, affordable(is_oclgrind() ? 600 : 20000));
        size_t kind = round % 3;
        array keys = random_array(shape, OCLET_UINT, kind == 0 ? MAY_REPEAT : ANY_STRIDES, 50);
        array other = random_array(shape, OCLET_UINT, ANY_STRIDES, 1000);
        const oclet_sort_desc kinds[] = {{.indices = other.view},
                                         {.values = other.view, .expression = "x / 4"},
                                         {.values = other.view, .less = "a / 4 < b / 4"}};
        check_lines(&keys, &other, kinds[kind], (int)test_random_below(shape.rank + 1) - 1);
        assert_true(is_as_expected(&keys));
        assert_true(is_as_expected(&other));
        array_free(&keys);
        array_free(&other);
    }
}

TEST(segments_of_floats_keep_their_bits) {
    const uint16_t nan = 0xfe01, minus_zero = 0x8000, one = 0x3c00, minus_one = 0xbc00;
    oclet_buffer *halves = BUFFER(OCLET_HALF, uint16_t, nan, 0, one, minus_zero, minus_one, one, nan, minus_one);
    assert_ok(SORT(.keys = halves, .starts = BUFFER(OCLET_LONG, int64_t, 0, 5, 5, 8), .descending = true));
    assert_holds(halves, uint16_t, one, 0, minus_zero, minus_one, nan, one, minus_one, nan);
}

// On a CPU these take a pass for each digit in which the keys differ, whether that number is odd or even.
TEST(long_segments_of_other_types) {
    CHECK_SORT(OCLET_HALF, 3001, 3, .by_starts = true, .descending = true, .margin = 1);
    CHECK_SORT(OCLET_HALF, 256, 2, .by_starts = true);
    CHECK_SORT(OCLET_LONG, 3001, 3, .by_starts = true, .value_bytes = 12);
    CHECK_SORT(OCLET_LONG, 3001, 3, .by_starts = true, .value_bytes = 12, .fixed_bits = 0xff00fffffcf0);
}

typedef struct card {
    char name[6];
    uint16_t year;
    float weight;
} card;

#define CARD                                                                                                           \
    "typedef struct { char name[6]; ushort year; float weight; } card;\n"                                              \
    "bool before(card a, card b) {\n"                                                                                  \
    "    int i = 0;\n"                                                                                                 \
    "    while (a.name[i] && a.name[i] == b.name[i]) i++;\n"                                                           \
    "    return a.name[i] < b.name[i];\n"                                                                              \
    "}"

TEST(structs) {
    const card oak = {"oak", 1990, 2}, ash = {"ash", 2001, 1}, aspen = {"aspen", 1990, 4}, young = {"oak", 2020, 3};
    const card cards[] = {young, aspen, oak, ash};
    oclet_buffer *keys =
        MADE(NEW_BUFFER(.element_bytes = sizeof(card), .count = 4, .data = cards, .struct_name = "card"));
    assert_ok(SORT(.keys = keys, .less = "before(a, b)", .preamble = CARD, .descending = true));
    assert_holds(keys, card, young, oak, aspen, ash);
    assert_ok(SORT(.keys = keys, .expression = "x.year", .preamble = CARD));
    assert_holds(keys, card, oak, aspen, ash, young);

    oclet_buffer *places = test_buffer(OCLET_LONG, 4, NULL);
    assert_ok(SORT(.keys = keys, .less = "before(a, b)", .preamble = CARD, .indices = places));
    assert_holds(places, int64_t, 2, 1, 0, 3);
    assert_holds(keys, card, oak, aspen, ash, young);

    typedef struct wide {
        uint32_t words[5];
    } wide;
    const wide rows[] = {{{1, 0, 0, 0, 5}}, {{2, 0, 0, 0, 6}}, {{3, 0, 0, 0, 7}}};
    oclet_buffer *values = MADE(NEW_BUFFER(.element_bytes = sizeof(wide), .count = 3, .data = rows));
    assert_ok(SORT(.keys = BUFFER(OCLET_UINT, uint32_t, 9, 8, 1), .values = values,
                   .starts = BUFFER(OCLET_UINT, uint32_t, 0, 2, 3)));
    assert_holds(values, wide, rows[1], rows[0], rows[2]);
}

// The table is the keys themselves, and is seen as it was before the sort.
TEST(a_comparator_reads_tables) {
    oclet_buffer *keys = BUFFER(OCLET_INT, int, 2, 3, 1, 0);
    assert_ok(SORT(.keys = keys, .less = "t(a) < t(b)", OCLET_INPUTS(OCLET_TABLE("t", keys))));
    assert_holds(keys, int, 3, 2, 0, 1);

    oclet_buffer *bad = BUFFER(OCLET_INT, int, 1, 7, 0);
    assert_ok(SORT(.keys = bad, .less = "t(a) < t(b)", OCLET_INPUTS(OCLET_TABLE("t", keys))));
    assert_refused(oclet_queue_finish(test_queue()), "oclet_sort: less reads the table t at index 7, but it has 4");
    assert_holds(bad, int, 7, 1, 0);
}

// Each way has another last kernel. The keys are a view, with an element on either side.
TEST(bad_starts_fail_the_command_and_lose_nothing) {
    const size_t count = affordable(50000);
    const uint32_t *words = random_words(count + 2), cases[][3] = {{0, 900, 800}, {0, 5, 50001}, {0, 1, UINT32_MAX}};
    enum { PACKED, REVERSED, BY_EXPRESSION, WITH_VALUES, FOR_INDICES, WAYS };
    for (size_t way = 0; way < WAYS; way++) {
        oclet_buffer *all = test_buffer(OCLET_UINT, count + 2, words), *other = test_buffer(OCLET_UINT, count, words);
        oclet_buffer *keys = MADE(way == REVERSED ? NEW_VIEW(all, .offset = count, OCLET_SHAPE(count), .strides = {-1})
                                                  : NEW_VIEW(all, .offset = 1, .count = count));
        assert_ok(SORT(.keys = keys, .starts = test_buffer(OCLET_UINT, 3, cases[way % COUNT_OF(cases)]),
                       .expression = way == BY_EXPRESSION || way == WITH_VALUES ? "~x" : NULL,
                       .values = way == WITH_VALUES ? other : NULL, .indices = way == FOR_INDICES ? other : NULL));
        uint32_t first;
        assert_refused(oclet_read(test_queue(), way >= WITH_VALUES ? other : keys, 0, 1, &first, NULL),
                       "oclet_sort: element 2 of starts");
        assert_words(all, words, count + 2);
        if (way == FOR_INDICES)
            assert_refused(oclet_read(test_queue(), other, 0, 1, &first, NULL), "has not been overwritten");
        else
            assert_words(other, words, count);
    }
}

// An index out of range reads as 0.
TEST(an_expression_that_overruns_a_table_fails_and_loses_nothing) {
    oclet_buffer *keys = BUFFER(OCLET_INT, int, 1, 7, 0), *values = BUFFER(OCLET_INT, int, 10, 70, 0);
    assert_ok(SORT(.keys = keys, .values = values, .starts = BUFFER(OCLET_INT, int, 0, 3), .expression = "t(x)",
                   OCLET_INPUTS(OCLET_TABLE("t", BUFFER(OCLET_INT, int, 5, 6)))));
    assert_refused(oclet_queue_finish(test_queue()), "oclet_sort: item 1 reads the table t at index 7");
    assert_holds(keys, int, 7, 0, 1);
    assert_holds(values, int, 70, 0, 10);
}

TEST(mistakes_are_refused_and_change_nothing) {
    oclet_buffer *keys = BUFFER(OCLET_INT, int, 3, 1, 2), *other = BUFFER(OCLET_INT, int, 0, 1, 3);
    oclet_buffer *pairs = test_buffer(OCLET_FLOAT2, 3, NULL), *two = test_buffer(OCLET_INT, 2, NULL);
    assert_refused(SORT(.keys = keys, .starts = other, .row_length = 3), "only one of starts, runs");
    assert_refused(SORT(.keys = keys, .expression = "x", .less = "a < b"), "expression and less");
    assert_refused(SORT(.keys = keys, .less = "a < b", .key_bits = 3), "key_bits");
    assert_refused(SORT(.keys = keys, OCLET_INPUTS(OCLET_INPUT("y", other))), "neither expression nor less");
    assert_refused(SORT(.keys = keys, .less = "a < y", OCLET_INPUTS(OCLET_INPUT("y", other))), "cannot read y",
                   "table");
    assert_refused(SORT(.keys = keys, .less = "a < b", OCLET_INPUTS(OCLET_INPUT("b", 1))), "\"b\" is taken");
    assert_refused(SORT(.keys = keys, .indices = other, .values = other), "no values");
    assert_refused(SORT(.keys = keys, .indices = two), "2 elements for 3 keys");
    assert_refused(SORT(.keys = keys, .indices = pairs), "indices must hold", "float2");
    assert_refused(SORT(.keys = keys, .runs = two), "keys has the shape (3)", "runs has (2)");
    assert_refused(SORT(.keys = keys, .starts = keys), "starts overlaps keys");
    assert_refused(SORT(.keys = pairs, .starts = other), "give expression or less");
    assert_refused(SORT(.keys = pairs, .expression = "x"), "must hold scalars");
    assert_fails(SORT(.keys = keys, .less = "a < i", .indices = other), OCLET_ERROR_BUILD, "less: a < i",
                 "inputs: int a, int b;");
    assert_holds(keys, int, 3, 1, 2);
    assert_holds(other, int, 0, 1, 3);
}
