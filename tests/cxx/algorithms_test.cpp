// Each algorithm beside the standard library's. Their own tests cover what they compute; these cover the way there.
#include "support.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace {

struct particle {
    float mass;
    int kind;
};

std::vector<int> random_ints(size_t count, size_t bound) {
    std::vector<int> items(count);
    std::ranges::generate(items, [&] { return static_cast<int>(test_random_below(bound)); });
    return items;
}

} // namespace

template <> inline constexpr const char *oclet::struct_name_of<particle> = "particle";

TEST(inputs_are_numbers_buffers_tables_and_structs) {
    const oclet::context ctx;
    const oclet::queue q{ctx};
    const oclet::buffer particles{ctx, std::vector<particle>{{2, 1}, {3, 0}}};
    const oclet::buffer charges{ctx, std::array{10.0f, 20.0f}};
    const oclet::buffer<float> out{ctx, 2}, masses{ctx, 2};
    const std::vector<oclet::input> made_at_run_time{{"p", particles}, {"a", 0.5f}, oclet::table("charge", charges)};
    oclet::event_list done;
    oclet::evaluate_many(q, {{out, "a * p.mass + charge(p.kind)"}, {masses, "p.mass"}}, made_at_run_time,
                         {.preamble = "typedef struct { float mass; int kind; } particle;"}, {.signal = &done});
    assert_int_equal(done.size(), 1);
    assert_elements(out, 21, 11.5);
    assert_elements(masses, 2, 3);

    oclet::evaluate(q, {.out = out, .expression = "a * x"}, {{"a", 2}, {"x", masses.slice(0, 1, 2, -1)}});
    assert_elements(out, 6, 4);
    assert_throws(oclet::evaluate(q, {.out = out, .expression = "missing"}), OCLET_ERROR_BUILD, "missing");
}

TEST(a_result_has_the_type_that_is_asked_for) {
    const oclet::context ctx;
    const oclet::queue q{ctx};
    const oclet::buffer bytes{ctx, std::vector<cl_uchar>(1000, 200)};
    assert_int_equal(oclet::reduce<uint64_t>(q, {.in = bytes}), 200000);
    assert_true(oclet::reduce<bool>(q, {.in = bytes}));
    assert_invalid(oclet::reduce<int8_t>(q, {.in = bytes, .op = OCLET_MAX}), "200");

    const oclet::buffer x{ctx, {2, 3}, std::array{1, 2, 3, 4, 5, 6}};
    const oclet::buffer<int> sums{ctx, 2};
    oclet::reduce(q, {.in = x, .out = sums, .axes = OCLET_AXIS(1)});
    assert_elements(sums, 6, 15);
}

TEST(scan_select_sort_and_top_agree_with_the_standard_library) {
    const oclet::context ctx;
    const oclet::queue q{ctx};
    std::vector<int> items = random_ints(200, 50), expected(items.size());
    const oclet::buffer x{ctx, items};
    const oclet::buffer<int> out{ctx, x.size()};

    oclet::scan(q, {.in = x, .out = out, .inclusive = true});
    std::inclusive_scan(items.begin(), items.end(), expected.begin());
    assert_true(q.read(out) == expected);

    const auto kept = oclet::select<size_t>(q, {.in = x, .out = out, .predicate = "x > limit"}, {{"limit", 30}});
    expected = items;
    std::erase_if(expected, [](int item) { return item <= 30; });
    assert_true(q.read(out.view(0, kept)) == expected);

    oclet::top(q, {.in = x, .out = out.view(0, 3)});
    oclet::sort(q, {.keys = x, .descending = true});
    std::ranges::sort(items, std::greater{});
    assert_true(q.read(x) == items);
    assert_elements(out.view(0, 3), items[0], items[1], items[2]);
}

TEST(a_sort_takes_inputs_too) {
    const oclet::context ctx;
    const oclet::queue q{ctx};
    const oclet::buffer x{ctx, std::array{1, 9, 6, 4}};
    oclet::sort(q, {.keys = x, .less = "abs(a - aim) < abs(b - aim)"}, {{"aim", 7}});
    assert_elements(x, 6, 9, 4, 1);
}

TEST(random_search_histogram_and_scatter_agree_with_the_standard_library) {
    const oclet::context ctx;
    const oclet::queue q{ctx};
    const std::array edges{10, 20, 40};
    const oclet::buffer<int> x{ctx, 100}, places{ctx, 100}, counts{ctx, 4}, sums{ctx, 4};
    oclet::random(q, {.out = x, .seed = 1, .range = OCLET_BELOW(50)});
    oclet::search(q, {.sorted = oclet::buffer{ctx, edges}, .in = x, .out = places});
    oclet::histogram(q, {.in = places, .out = counts});
    oclet::scatter(q, {.in = x, .indices = places, .out = sums, .combines = true});

    std::vector<int> expected_counts(4), expected_sums(4);
    for (int item : q.read(x)) {
        const auto place = static_cast<size_t>(std::ranges::lower_bound(edges, item) - edges.begin());
        expected_counts[place]++;
        expected_sums[place] += item;
    }
    assert_true(std::ranges::min(expected_counts) > 0);
    assert_true(q.read(counts) == expected_counts && q.read(sums) == expected_sums);
}
