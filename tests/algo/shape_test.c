/* The algorithms against a model on the host, over random ranks, strides, axes and types. Each kind of kernel is a
 * program to compile, so the tests whose names end in "_further" run only when exhaustive.
 */
#include "array.h"

typedef struct setting {
    oclet_type in, out;
    oclet_op op;
    bool is_custom, is_inclusive;
    unsigned most_axes; // over four take the wide walk
    bool is_narrow;     // only contiguous matrices of a few long columns
} setting;

// Composes maps of the form x -> scale * x + shift, modulo 2^16, so that the order matters.
#define COMPOSE "(a >> 16) * (b >> 16) << 16 | ((a & 0xffff) * (b >> 16) + b) & 0xffff"
#define NO_CHANGE 0x10000

typedef struct total {
    uint64_t value, best, count;
} total;

static total start(const setting *how) {
    return (total){how->is_custom ? NO_CHANGE : how->op == OCLET_ARGMAX ? OCLET_NO_INDEX : 0};
}

static void add(const setting *how, total *sum, uint64_t item) {
    uint32_t a = (uint32_t)sum->value, b = (uint32_t)item;
    if (how->is_custom)
        sum->value = (a >> 16) * (b >> 16) << 16 | (((a & 0xffff) * (b >> 16) + b) & 0xffff);
    else if (how->op == OCLET_SUM)
        sum->value += item;
    else if (sum->count == 0 || item > sum->best)
        sum->best = item, sum->value = how->op == OCLET_MAX ? item : sum->count;
    sum->count++;
}

// Half the trials are of contiguous arrays alone, which take other kernels.
typedef struct trial {
    sizes shape;
    layout reading, writing;
    array x, y;
} trial;

static trial begin_trial(const setting *how, size_t round) {
    trial self = {random_sizes(how->most_axes, affordable(round % 8 == 0 ? 150000 : 3000))};
    if (how->is_narrow) {
        size_t columns = (2 + test_random_below(16)) * (one_in(3) ? 4 : 1);
        size_t rows = 2 + test_random_below(count_of(&self.shape) / columns + 90);
        self.shape = (sizes){3, {1 + test_random_below(11), rows, columns}};
    }
    bool is_plain = how->is_narrow || one_in(2);
    self.reading = is_plain ? CONTIGUOUS : MAY_REPEAT;
    self.writing = is_plain ? CONTIGUOUS : ANY_STRIDES;
    self.x = random_array(self.shape, how->in, self.reading, how->is_custom ? UINT32_MAX : 40);
    sizes part = is_plain ? self.shape : random_part(&self.shape);
    // One element would be a scalar, which is another program.
    self.y = random_array(count_of(&part) == 1 ? self.shape : part, how->in, self.reading, 40);
    return self;
}

// An odd scale keeps every item's part in the result.
static const char *expression_for(const setting *how) {
    return how->is_custom ? "(x + y) | 0x10000" : "x + y";
}

static uint64_t item_of(const setting *how, const trial *self, const size_t *indices) {
    uint64_t sum = *element(&self->x, &self->shape, indices) + *element(&self->y, &self->shape, indices);
    return how->is_custom ? sum | NO_CHANGE : sum;
}

static void end_trial(trial *self, array *out, unsigned axes) {
    bool is_right = is_as_expected(out);
    if (!is_right) {
        print_array("x", &self->x);
        print_array("y", &self->y);
        print_array("out", out);
    }
    if (out != &self->x)
        array_free(out);
    array_free(&self->x);
    array_free(&self->y);
    if (!is_right)
        fail_msg("the result is wrong, with the axes %#x", axes);
}

static size_t rounds(void) {
    return is_exhaustive() ? 500 : is_oclgrind() ? 25 : 200;
}

static void check_evaluate(setting how) {
    for (size_t round = 0; round < rounds(); round++) {
        trial self = begin_trial(&how, round);
        array out = random_array(self.shape, how.out, self.writing, 40);
        for (size_t i = 0, at[OCLET_MAX_RANK]; i < count_of(&self.shape); i++) {
            unravel(&self.shape, i, at);
            *element(&out, &self.shape, at) =
                2 * *element(&self.x, &self.shape, at) + *element(&self.y, &self.shape, at);
        }
        assert_ok(EVALUATE(.out = out.view, .expression = "2 * x + y",
                           OCLET_INPUTS(OCLET_INPUT("x", self.x.view), OCLET_INPUT("y", self.y.view))));
        end_trial(&self, &out, 0);
    }
}

// Each axis is given from the start or from the end.
static oclet_axes spell_axes(unsigned axes, unsigned rank) {
    oclet_axes spelt = 0;
    for (int axis = 0; axis < (int)rank; axis++) {
        int named = one_in(2) ? axis : axis - (int)rank;
        spelt |= axes >> axis & 1 ? OCLET_AXIS(named) : 0;
    }
    return spelt;
}

// The items' shape, with 1 for each of those axes.
static sizes kept_sizes(sizes shape, unsigned axes) {
    for (unsigned axis = 0; axis < shape.rank; axis++)
        shape.of[axis] = axes >> axis & 1 ? 1 : shape.of[axis];
    return shape;
}

static total *totals_for(const setting *how, const sizes *kept) {
    total *totals = calloc(count_of(kept) + 1, sizeof *totals);
    for (size_t i = 0; i < count_of(kept); i++)
        totals[i] = start(how);
    return totals;
}

static size_t line_of(const sizes *kept, const size_t *indices) {
    size_t line = 0;
    for (unsigned axis = 0; axis < kept->rank; axis++)
        line = line * kept->of[axis] + (kept->of[axis] > 1 ? indices[axis] : 0);
    return line;
}

static sizes without_axes(const sizes *shape, unsigned axes) {
    sizes rest = {0};
    for (unsigned axis = 0; axis < shape->rank; axis++)
        if (!(axes >> axis & 1))
            rest.of[rest.rank++] = shape->of[axis];
    return rest.rank > 0 ? rest : (sizes){1, {1}};
}

#define OPERATOR(how)                                                                                                  \
    .op = (how).op, .combine = (how).is_custom ? COMPOSE : NULL, .identity = (how).is_custom ? "0x10000" : NULL

static void check_reduce(setting how) {
    for (size_t round = 0; round < rounds(); round++) {
        trial self = begin_trial(&how, round);
        unsigned axes = 1 + (unsigned)test_random_below((1u << self.shape.rank) - 1);
        const sizes kept = kept_sizes(self.shape, axes);
        array out = random_array(one_in(2) ? kept : without_axes(&kept, axes), how.out, self.writing, 40);
        total *totals = totals_for(&how, &kept);
        for (size_t i = 0, at[OCLET_MAX_RANK]; i < count_of(&self.shape); i++) {
            unravel(&self.shape, i, at);
            add(&how, &totals[line_of(&kept, at)], item_of(&how, &self, at));
        }
        for (size_t line = 0; line < count_of(&kept); line++)
            *element_at(&out, line) = totals[line].value;
        free(totals);
        assert_ok(REDUCE(.in = self.x.view, .out = out.view, .axes = spell_axes(axes, kept.rank), OPERATOR(how),
                         .expression = expression_for(&how), OCLET_INPUTS(OCLET_INPUT("y", self.y.view))));
        end_trial(&self, &out, axes);
    }
}

static void check_scan(setting how) {
    for (size_t round = 0; round < rounds(); round++) {
        trial self = begin_trial(&how, round);
        unsigned axes = one_in(8) ? 0 : 1u << test_random_below(self.shape.rank);
        axes = how.is_narrow ? 1u << 1 : axes;
        const sizes kept = kept_sizes(self.shape, axes ? axes : ~0u);
        bool is_in_place = how.in == how.out && !oclet_buffer_get_info(self.x.view)->repeats_elements && one_in(4);
        array apart = is_in_place ? self.x : random_array(self.shape, how.out, self.writing, 40);
        total *totals = totals_for(&how, &kept);
        for (size_t i = 0, at[OCLET_MAX_RANK]; i < count_of(&self.shape); i++) {
            unravel(&self.shape, i, at);
            total *sum = &totals[line_of(&kept, at)], before = *sum;
            add(&how, sum, item_of(&how, &self, at));
            *element(&apart, &self.shape, at) = how.is_inclusive ? sum->value : before.value;
        }
        free(totals);
        assert_ok(SCAN(.in = self.x.view, .out = apart.view, .axes = spell_axes(axes, kept.rank), OPERATOR(how),
                       .inclusive = how.is_inclusive, .expression = expression_for(&how),
                       OCLET_INPUTS(OCLET_INPUT("y", self.y.view))));
        end_trial(&self, is_in_place ? &self.x : &apart, axes);
    }
}

static void check_select(setting how) {
    for (size_t round = 0; round < rounds(); round++) {
        trial self = begin_trial(&how, round);
        array out = random_array(self.shape, how.out, self.writing, 40);
        size_t passed = 0, found;
        for (size_t i = 0, at[OCLET_MAX_RANK]; i < count_of(&self.shape); i++) {
            unravel(&self.shape, i, at);
            if (*element(&self.x, &self.shape, at) > *element(&self.y, &self.shape, at))
                *element_at(&out, passed++) = i;
        }
        assert_ok(SELECT(.in = self.x.view, .out = out.view, .predicate = "x > y", .expression = "i",
                         .result = OCLET_RESULT(found), OCLET_INPUTS(OCLET_INPUT("y", self.y.view))));
        assert_int_equal(found, passed);
        end_trial(&self, &out, 0);
    }
}

// Each program that is compiled becomes an entry of the cache, so a new cache counts them.
static void check_with_few_programs(void (*check)(setting how), setting how, size_t most) {
    oclet_cache_info cache;
    const char *outer = getenv("OCLET_CACHE_DIR");
    char *kept = outer ? strdup(outer) : NULL;
    setenv("OCLET_CACHE_DIR", test_folder(), 1);
    check(how);
    assert_ok(test_close_context());
    assert_ok(oclet_cache_query(NULL, &cache));
    kept ? setenv("OCLET_CACHE_DIR", kept, 1) : unsetenv("OCLET_CACHE_DIR");
    free(kept);
    assert_in_range(cache.entry_count, 0, most);
}

TEST(evaluate) {
    check_with_few_programs(check_evaluate, (setting){OCLET_UINT, OCLET_FLOAT, .most_axes = 4}, 5);
}

TEST(reduce) {
    check_with_few_programs(check_reduce, (setting){OCLET_FLOAT, OCLET_FLOAT, OCLET_SUM, .most_axes = 4}, 13);
}

TEST(scan) {
    check_with_few_programs(check_scan, (setting){OCLET_UINT, OCLET_UINT, .is_custom = true, .most_axes = 4}, 13);
}

// Where lanes can shuffle, a warp takes several of their rows at once.
TEST(scan_a_few_long_columns) {
    skip_unless_the_path_is_open();
    check_scan((setting){OCLET_UINT, OCLET_UINT, .is_custom = true, .most_axes = 1, .is_narrow = true});
    check_scan(
        (setting){OCLET_FLOAT, OCLET_UINT, OCLET_ARGMAX, .is_inclusive = true, .most_axes = 1, .is_narrow = true});
}

TEST(select_items) {
    check_with_few_programs(check_select, (setting){OCLET_UINT, OCLET_UINT, .most_axes = 4}, 8);
}

static void go_further(void) {
    skip_unless(is_exhaustive(), "OCLET_TEST_EXHAUSTIVE is not set");
}

static void check_transpose(oclet_type type, size_t rows, size_t columns) {
    array in = random_array((sizes){2, {columns, rows}}, type, CONTIGUOUS, 250);
    array out = random_array((sizes){2, {rows, columns}}, type, CONTIGUOUS, 9);
    for (size_t i = 0; i < rows * columns; i++)
        *element_at(&out, i) = *element_at(&in, i % columns * rows + i / columns);
    oclet_buffer *turned = MADE(oclet_buffer_transpose(in.view, NULL, 0));
    assert_ok(EVALUATE(.out = out.view, .expression = "x", OCLET_INPUTS(OCLET_INPUT("x", turned))));
    if (!is_as_expected(&out))
        fail_msg("%zu x %zu of %s is wrong", rows, columns, oclet_type_name(type));
    oclet_release(turned);
    array_free(&in);
    array_free(&out);
}

// A CPU turns squares of 8 x 8 words, with code for each size of word.
TEST(transposes_end_anywhere_in_a_square) {
    static const oclet_type types[] = {OCLET_UCHAR, OCLET_USHORT, OCLET_FLOAT, OCLET_ULONG};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        for (size_t columns = 2; columns <= 17; columns += is_oclgrind() ? 15 : 1)
            for (size_t rows = 63; rows <= 72; rows += is_oclgrind() ? 9 : 1)
                check_transpose(types[i], rows, columns);
}

TEST(evaluate_further) {
    go_further();
    check_evaluate((setting){OCLET_UCHAR, OCLET_USHORT, .most_axes = 8});
    check_evaluate((setting){OCLET_ULONG, OCLET_UCHAR, .most_axes = 3});
}

TEST(reduce_further) {
    go_further();
    check_reduce((setting){OCLET_UINT, OCLET_UINT, .is_custom = true, .most_axes = 8});
    check_reduce((setting){OCLET_FLOAT, OCLET_UINT, OCLET_ARGMAX, .most_axes = 4});
    check_reduce((setting){OCLET_UCHAR, OCLET_ULONG, OCLET_SUM, .most_axes = 3});
}

TEST(scan_further) {
    go_further();
    check_scan((setting){OCLET_FLOAT, OCLET_FLOAT, OCLET_SUM, .is_inclusive = true, .most_axes = 8});
    check_scan((setting){OCLET_USHORT, OCLET_ULONG, OCLET_ARGMAX, .is_inclusive = true, .most_axes = 3});
}

TEST(select_further) {
    go_further();
    check_select((setting){OCLET_UCHAR, OCLET_ULONG, .most_axes = 8});
}
